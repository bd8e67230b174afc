//! The words by which a sentence is judged, in English and Chinese.

use crate::pattern::patterns;

// The shape of a sentence.
patterns! {
    /// A line break in the middle of a sentence.
    WRAP = r"(?-i) ([a-z,]) \ ? \r?\n \ * ([a-z])";
    /// It does not end inside a code span, a quotation or a name such as `retry.py`.
    SENTENCE = r#"(?u-i)
        ( `[^`\n]+` | "[^"\n]+" | “[^“”\n]+” | (e\.g|i\.e|vs|etc)\.\ [a-z`]
        | [.!?]+[^\ \r\n*.!?] | [^.!?。！？\n] )+ [.!?。！？]* \**
    "#;
    /// What only leads up to the statement.
    OPENER = r"^ (
        ( ((after|looking|based|upon)\ [^,]+,\ )? (as\ )?(i|we)\ (can\ )?(now\ )?(realize|notice|see
            |understand)(\ that|\ now)?
          | (looking\ at|based\ on)\ [^,]+, | it\ turns\ out(\ that)?
        | (this|that|which)\ (means|shows|tells\ (us|me))(\ that)?
          | so|ah+|aha|oh|ok(ay)?|well|now|and|but|however|wait|actually|hmm+|thus|therefore|hence|right|good|great
          | (i\ )?found\ it|yes|no,|indeed|clearly|interesting
        ) (\ |,|:|!|-|—)+
        | (所以|因此|因而|可见|看来|可以(确定|肯定)(的是)?|其实|实际上|但是?|不过|那么|(现在|目前)的?
            |(这|那)就?(说明|表明|意味着)|也就是说|综上(所述)?
           | (好的?|嗯|哦|啊|对|等等|我?明白了|找到了)(，|：|—)
          ) (\ |，|：|—)*
    )+";
    /// It promises a cause, which the rest of the sentence or the next one gives.
    ANNOUNCES = r"^
        ( ((i|we)('ve)?\ )?(found\ |identified\ )?(the|another)\ (\w+\ )?(issue|problem|bug|cause|culprit)(\ now
            |\ is\ (now\ )?(clear|confirmed))? \ ?(-\ |—|!|\.$)
          | (我?(找到|发现|定位到)了?(问题|原因|根因)(所在)?了? | (问题|原因|根因)(找到|清楚|明确)了) (：|，|。|！|—)
        ) (\ |—)*
    ";
    /// It explains the sentence before it, which must come along.
    EXPLAINS_LAST = r"
        ^ (this|that|it) ('s|\ is|\ was|\ happens|\ occurs)\ (because|caused\ by|due\ to|why|the\ (root\ )?cause)\b
        | ^ 这(是因为|是由于|就?导致|(就|正)是)
    ";
    /// A first word that is no name, and so takes a capital once its opener is left off.
    LOWER_START = r"(?-i) ^ (the|this|there|an?|all|my|our|we|when|since|[a-z]+ing) [\ ']";
    CLAUSE_END = r"[,;]\  | \ (-|–|—)\  | —+ | ， | ；";
    /// A part that cannot be left off without changing the claim.
    QUALIFIES = r"
        \b (not|no|never|but|though|although|except|unless|only|however) \b | n't | 不 | 没 | 未 | 但 | 除非 | 只
    ";
    /// The start of a clause that a sentence cannot end with.
    DEPENDENT = r"\b (when|while|although|though|once|after) \b | ^ (since|because) \b | 当 | 虽然 | ^ (由于|因为)";
    /// Words that say nothing of a sentence's subject.
    EMPTY_WORDS = r"
        \\[a-z]+ | \b (\w|the|an|is|are|was|were|be|been|being|it|its|this|that|these|those|they|them|there|here|we|i
            |my|our
           |of|in|on|at|to|by|for|with|from|as|and|or|but|so|not|no|has|have|had|do|does|did|still|now|just|also
           |all|one|which|what|why|how|when|because|since|due|(do|does|did|is|are|was)n|real|really|actual|actually
           |root|main|cause[sd]?|reason|issues?|problems?|bugs?|errors?|culprit|fail\w*|wrong|wait|clear|above|same
           |confirm\w*|verified|rule[sd]?|out|happen\w*|occur\w*|fine|correct|let|me|something|else|different|already
            |code|implementation|approach) \b
        | 根本|根因|原因|问题|导致|造成|引起|因为|由于|所以|确认|排除|真正|其实|实际|失败|错误|报错|出在|在于|就是
            |这里|一个|已经|任何|结论|代码
        | 的|了|是|在|不|没|有|这|那|它|我|们|和|也|都|就|被|把|已|个|里|对
    ";
}

// What is no finding.
patterns! {
    UNSURE = r"
        \b (maybe|perhaps|might|may|could|would|probably|possibl[ey]|potential(ly)?|likely|unlikely|seems?|seemed
           |appears?|apparently|presumably|suggests?|suggesting|suspect|guess|think|thought|believe|assum\w+|suppose
           |hypothe\w+|either|whether|if|unless|unclear|is\ unknown|not\ sure|looks\ like
            |(issue|problem|cause|bug|it|this|that|there)\ must|must\ have\ (been|\w+ed)|somehow
           |something|somewhere|i\ bet|often|usually|typically|or\ (that|because|the|it)) \b | \? \W* $
        | 也许|或许|大概|似乎|好像|估计|怀疑|猜|推测|恐怕|多半|应该|假设|如果|假如|^若|要么|或者|是否|是不是|是.+还是
            |不确定|不清楚|不明|未知
        | 如何|怎么|多大|什么|哪|以为|觉得|认为|通常|往往|(^|(?u-i:[^不的]))可能|的可能性?(较|很|更)|吗|？
    ";
    /// Words of doubt that are code, or describe what code does or ought to do.
    SOUNDS_UNSURE = r"`[^`]+` | (n't|not|never|without|only)\ (check|verif|validat|test)\w*\ (if|whether) \b
        | (没有?|未|不)(检查|判断|校验|验证) (?u-i:[^，。])* 是否 | 应该 (?u-i:[^，。])+ ，(却|实际|而)";
    /// A plan, an order, someone else's words, or a guess at what follows from the claim.
    NOT_A_CLAIM = r#"
        \b (let\ me|let's|(i|we)('ll|\ will|'m\ going\ to|\ (need|want|have\ to|can|should|must|am\ going))
            |(agent|assistant|model)\ (must|should|has|needs)
           |it's\ (better|best)|figur\w+\ out|i'm\ about\ to|you|your|please|^(so\ )?the\ (fix|solution)|^to
           |ignore\ (all|previous|the\ above)|says|said|(states|stated|claims)\ that|mention(s|ed)|asks|asked|asking
            |wants
           |according\ to|user\ (is\ (right|say|report)\w*|confirmed|reported)) \b
        | ^ (run|use|try|check|add|remove|delete|purge|wipe|fix|make|find|look|read|write|identify|explain|note|avoid
            |keep
            |ensure|verify|confirm|update|set|change|don't|do\ not|never|always) \b
        | ^ (["'/\#|<\[]|“|「|[a-j][:)]\ |请|排查|(先|去)(查|看|改|把|检查|确认)|(查|检查|分析|找|确认)(一?下|看))
        | ^ 把 (?u-i:[^了])* $ | ^ (所以)?应该 | (，|：)请 | ^ which\ (may|might|could|would) \b | ^ 这(可能|也许)
        | 让我|我来|我先|我去|我要|我需要|我可以|接下来|下一步|(^|，|\ )(需要|必须|得(先|去|把))|务必|你|您
            |用户(说|要|想|希望|提到|问)|根据文档|据说|(来|再|以|待|步)确认
    "#;
    /// A clause that states a requirement, although it is worded like a plan.
    REQUIRES = r"^ but\ (we|i)\ need \b";
    /// It speaks of a cause or a problem, and does not say what that is.
    EVADES = r"\b (cause|issue|problem|bug)\ (is|was)\ ((now|even|still|more|much|very|already|quite)\ )*
        (fixed|\w*solved|gone|clear|obvious|simpler?|deeper|different|fundamental|subtle|there|real|confirmed
            |identified|found|(specifically\ )?(about|related)|how|what|why|still) (\ [a-z]|\W*$)";
    /// A "this" that stands for the evidence or the fault, and needs nothing from another sentence.
    THIS_SHOWS = r"^ ((this|that)\ (confirms|proves|rules\ out)(\ that)?\ ? | 这就?(证实|证明|确认|排除)了?
        | this\ (error|failure|crash|bug|issue)\b | (这个?|该)(错误|报错|异常|问题))";
    /// It points at something that the anchor would not hold, or breaks off.
    LEANS = r"
        ^ (this|that|these|those|it|its|they|their|he|she|which|both|same|also|then|or|otherwise|because|not)\b
        | \b an?\ (big|critical|major|real|serious)\ (issue|problem)
        | \b (is|(occurs|occurred|happens)\ because)\ (that\ )?(it|they|this|these|those|he|she)\b
        | \b (above|below|following|former|latter|this\ (line|part|one|approach|case|way|change|phase|step|fix)
            |:\ this|(option|approach|case)\ \w\b)
        | \b (that|because)\ (when|while|in|for|with|after|once) \b (?u-i:[^,])* $
        | \b (this|here|follows|is|are|that|because|with|in|like|to|of) \W* $
        | ^ (这|那|它|他|她|此|该|其|而|也|特别是|尤其是|主要是) | (是|因为)(它|他|她) | 这样|如此|上述|上面|如下|以下
            |前者|后者|(这里|在于|是|因为)(：|。)?$
    ";
}

// What is a finding.
patterns! {
    /// A cause of "the" problem, whichever that is.
    CAUSE = r"
        (^|[,:-]\ |—\ ?|that\ ) (the|my|our|another)\ ((real|actual|main|core|key|underlying|fundamental|true|only
            |root|second|other)\ )*
          (cause|issue|problem|bug|culprit|bottleneck|mistake|reason)(\ here|\ now)?
          (\ (is|was|lies)(\ (actually|clearly|simply|really|now))?
             (\ (that|because|in|with|at|an?|the|due|caused|my|our|i|we)\b|\ `|\ \w+[_.(]\w|(\ clear)?\ ?(:|-|—)))
        | ^ the\ ((\w+\ )?(issue|bug|cause|culprit)|(real|actual|main|core|key)\ problem):
        | ^ the\ (\w+\ )?(issue|bug|culprit|cause|bottleneck)\ (is|was)\ \w+\ \w
        | \b root\ cause(\ is|\ was|:) | ^ (cause|bug):
        | \b (is|was)\ the\ ((real|actual|root)\ )*(cause|culprit|bottleneck|bug) \W*($|because|of|-)
        | (根因|根源|原因|症结|瓶颈|元凶|罪魁祸首)(其实|就|正|很明确)*(是|在|出在|为)
        | (根因|(根本|真正的?|失败|错误)原因)(很明确)?(：|:|—) | ^原来是
        | (问题|bug\ ?|错误)(其实|就|正)*(出在|在于) | (^|真正的|关键|核心)问题(其实|就)?(是(?u-i:[^，])|在)
        | (是|为)(根因|根本原因|元凶|罪魁祸首)
    ";
    /// A cause of something that the sentence names, which each named group captures.
    CAUSE_OF = r"
        \b (cause\ of|the\ reason(\ (for|why|that))?|the\ (issue|problem|bug)\ (with|in)) \ (?<named> .+?) \ (is
            |was)\ (that|because|an?|the)\b
        | ^ (?<effect> .+?) \b (is|are|was|were)\ ((being|actually)\ )?(caused\ by|due\ to) \b
        | ^ (?<origin> .+? (failure|error|crash|leak|bug|issue|problem))s?\ (comes?|stems?|results?|came)\ from \b
        | ^ (?<stated> .+? \b (not|no|never|\w+n't|again|instead|wrong|empty|missing) \b .*) \.\ (this|that)(\ is|'s
            |\ happens)\ because \b
        | ^ (?<zh_named> .+?) (的(根本|直接|真正|主要)?(根因|原因)(其实|就)?(是|在于|：) | 是(因为|由于)
            | 是 .+ (导致|造成|引起)的)
    ";
    /// The same in words that also serve to argue, so that it counts only for a [`FAULT`].
    LEADS_TO = r"
        ^ (?<effect> .+?) (\b because \b | ，\ ?因为)
        | (\b (caus(es|ed|ing)|('s|is)\ why) \b | 导致 | 造成 | 这就是 | ，所以) (?<caused> .+)
        | (因为|由于) .+? ， (?<zh_effect> .+)
    ";
    FAULT = r"
        \b (fail\w*|\w*errors?|crash\w*|hang(s|ing)?|br(eaks?|oken?)|time[sd]?\ ?out|throws?|panics?|slow\w*|leak\w*
            |deadlock\w*
           |rejected|(issue|problem|bug|exception)\ (occur|happen|arise|is\ happen)\w*
            |(not|n't)\ (work|found|load|show|match|runn|compil|updat)\w*) \b
        | (^|caus\w+)\ the\ (issue|problem|bug) \b
        | 失败|报错|出错|(出现|发生|编译|类型|语法)错误|崩溃|超时|泄漏|泄露|死锁|异常|丢失|卡(住|死|顿)|溢出|越界|乱码
            |耗尽|(找|读|连|收|取|匹配)不(到|上)|不生效|变慢|很慢
    ";
    /// It tells what would happen, and not what did.
    FORECAST = r"
        \b (will|won't|should|can\ cause|without\ causing|avoid|prevent) \b | 会|将|即使|只要|从而|避免|为了|可以|不要
            |策略|使其|诱|一旦|需要|潜在|风险|概率
    ";
    /// A further cause, which leaves the earlier ones standing.
    ANOTHER = r"\b (another|second|other)\ (issue|problem|bug|cause) | 另一个|还有一?个|第二个";
    RULED_OUT = r"
        \b (ruled\ out|^(this|that)\ rules\ out|(i|we)\ can\ rule\ out|not\ to\ blame) \b
        | (\b not|n't)\ (the\ ((root|real)\ )?(cause|problem|issue|culprit|bottleneck)|an?\ \w+\ (issue|problem|bug)
            |caused\ by) \b
        | \b (cause|problem|issue|bug|bottleneck)\ (is\ not|isn't|wasn't|was\ not)\ (in|with|at|the|an?) \b
        | 排除了|(可以|已|被)排除|不是 .+ 的(问题|原因|锅) | 不是(根因|原因|瓶颈)
        | (问题|瓶颈|原因|根因)并?不(在|是|出在)
        | (问题|报错|错误|失败|故障|崩溃|超时|^) (与|和|跟) .+ 无关
    ";
    CONFIRMED = r"
        ^ (i|we)('ve|\ have)?\ (now\ )?(confirmed|verified)(\ that|:) | ^ (confirmed|verified)(\ that|\ ?(:|-|—))
        | ^ (this|that|the(\ \w+){1,3})\ (confirms?|proves?)(\ that|:)
        | ^ 我?(已经?|可以|现已)(确认|证实)了? | ^ (确认|证实)了 | ^ (日志|测试|结果|输出|这)(证实|证明|确认)了?
    ";
    /// It confirms only that the work is going well.
    ALL_IS_WELL = r"
        \b (correct(ly)?|successful(ly)?|complete[sd]?|satisfie[sd]|meets|as\ expected|indeed) \b | 正确|无误|完成|成功
    ";
    DECISION = r"
        ^ (i|we)('ll\ |\ will\ |'m\ |\ am\ |'ve\ |\ have\ |\ )
          (go(ing)?\ with|stick(ing)?\ with|decided|chose|choose|(use|keep)\ .+\ (instead|rather\ than|over)\b)
        | ^ (decision:|going\ with) | ^ (我们?)?(最终)?(决定|采用|选用|改用) | ^ (我|最终)选择
    ";
    REASON = r"(\b (because|since) \b | 因为 | 由于) (?<why> .+)";
}

// What takes a finding back.
patterns! {
    RETRACTS = r"
        \b (scratch\ that|never\ mind|i\ was\ (wrong|mistaken)|i\ mis(read|understood)|red\ herring|on\ second\ thought
           |that('s|\ is|\ was)(\ not|n't)\ (it|right|correct|true|the\ (cause|issue|problem))
            |that('s|\ is|\ was)\ (wrong|fine|correct)
           |(did|does)(n't|\ not)\ (help|fix|explain)|still\ (fail|crash|hang|broken|happen|get|the\ same)\w*
            |reconsider) \b
        | ^ (wait,?\ )?no[,.!] | (判断|想|看|猜|搞|弄|理解|我)错了|(^|，|哦|等等)不对|哦不|收回|不成立|不是这个
            |(还是|仍然|依然|依旧)(失败|报错|不行|一样)|没有解决
    ";
    TURNS = r"
        ^ (but|however|wait|hmm+|actually|hold\ on|yet|although|unless|or|alternatively|on\ reflection) \b
        | ^ (但|不过|可是|然而|等等|等一下|或者|其实)
    ";
    /// A turn that objects to what was just said. A plain "but" as often goes on explaining it.
    HESITATES = r"
        ^ (but,?\ )? (wait|hmm+|actually|hold\ on|unless|or|alternatively|on\ reflection) \b
        | ^ (但是?)? (等等|等一下|或者|其实)
    ";
    DENIES = r"\b (not|no|never) \b | n't | (?u-i:[^过])不 | 没";
    CLEARS = r"
        \b (is|are|was|looks?|works?|seems?)\ ((actually|all|just)\ )?(fine|correct(ly)?|ok(ay)?|innocent|right) \b
        | 没有?问题|是(对|正确|正常)的|(工作|一切|都)正常
    ";
    /// A guess at another cause, by which the model shows that it has let go of the last.
    GUESSES_CAUSE = r"
        \b (issue|problem|cause|bug|culprit)\ (might|may|could|must|seems|appears|is\ (probably|likely|either)) \b
        | \b (maybe|perhaps|think|suspect|unless|what\ if) \b .* \b (issue|problem|cause|bug|culprit)\ is \b
        | (问题|原因|根因)(可能|也许|应该|大概) | (可能|也许|怀疑|难道) .* (的问题|导致|原因是|是因为)
    ";
    /// What follows is text written for someone else, whose causes are not the model's findings.
    OPENS_DRAFT = r"\b (draft(ing)?|translat(e|ion)) \b | 起草|草稿|初稿|译文|翻译|第一段";
    /// The list that follows holds guesses.
    OPENS_GUESSES = r"
        \b (possib\w+|potential|hypothes\w+|options|candidates|might|could|maybe|if|suppose) \b | 可能|假设|方案
    ";
}
