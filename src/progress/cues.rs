//! What the guard guesses from words.

use crate::pattern::patterns;

// In results.
patterns! {
    /// What differs between two runs of the same thing: clocks, durations, process ids, counts of
    /// attempts, temporary paths, the id of a new job, and the part of a file that is shown.
    NOISE = r#"
        (\d{4}[-/]\d\d[-/]\d\d[T\ ]|\b) \d\d?:\d\d (:\d\d)? ([.,]\d+)?
        | \b 1[5-9]\d{8} (\d{3}|\.\d+)? \b
        | \b (\d[\d.,]* \ ? ((n|u|µ|m)?s|(milli)?sec(ond)?s?|m|min(ute)?s?|h|hours?|d))+ \b
        | \d[\d.]* \ ? (毫秒|秒|分钟|小时)
        | (\b (p?pid|tid|process(.?id)?|thread|goroutine|node:|seed|attempts?|retry|retries|try
              |elapsed\w*|duration\w*|uptime\w*|took|time(stamp)?) | 进程(号|\ ?id)? | 耗时 | 用时 | 重试 | 尝试)
          (["':=\#\ (]|：|第){0,4} \d[\d./]*
        | [/\\] (te?mp|var/folders) [/\\] [^\s"':,)]+
        | \b showing\ lines\ \d .* | \b started\ (background|subagent)\ .*
    "#;
    /// How DSH's shells end the result of a command that failed.
    EXITED_BADLY = r"
        (\[|,\ ) (exit\ code:\ -?[1-9]\d* | timed\ out\ after [^\]]* | killed\ by\ signal [^\]]*) \] \s* $
    ";
    FAILURE = r#"
        (?-i: \b (FAIL|FAILED|ERROR|ERR) \b ) | \b not\ ok \b | (error|exception|fatal) "? : \ ? "? [a-z]
        | \b [1-9]\d* \ (failed|failing|failures?|errors?) \b | \b fail(ed|ures)?:?\ [1-9]
        | \b (traceback|panicked|[a-z]+\ failed|failed\ to|not\ found|denied|refused) \b
        | (失败|错误|异常) (：|:)? \ ? ([^0\ :\xEF]|$)
    "#;
    FINISHED = r"\b (pass(ed|ing)?|ok|done|built|completed?|finished|succe\w+|exited|killed) \b | 完成 | 成功 | 通过";
    /// A count of work, which is worth following even in the report of a failure.
    WORK_COUNT = r"
        \d \ ? (of|/) \ ? \d | \d% | \d \ ([a-z]+s|[kmg]i?b|left|remaining|passed|failed) \b
        | \b (step|epoch|batch|page|row|offset|checkpoint|remaining|\w+(ted|ssed|ied|ded)) [:=\ ]+ \d
        | 已 | 剩 | \d \ ? (条|行|个|项)
    ";
    /// How DSH's own tools report a job or a subagent that is at work.
    HOST_RUNNING = r"\[ (status:\ )? (running|stopping) \]";
    /// A failure that is expected to pass.
    NOT_YET = r"
        \b (not\ (yet|ready)|starting\ up|try\ again\ (later|in)|rate.?limit\w*|too\ many\ requests
            |(temporarily|service)\ unavailable) \b | 稍后 | 尚未 | 未就绪
    ";
    UNDER_WAY = r#"
        \b (pending|queued|in.?progress|waiting|scheduled|submitted|busy|still|unfinished|incomplete|not\ started) \b
        | (runn|start|creat|process|build|deploy|provision|initiali[sz]|load|install|compil|sync|work) ing
          (\ ? [^\w\ ] | \ \  | \ (on|for|since|in) \b | $)
        | \w ing \b [^\n]{0,60} (\.\.\.|…) | (done|ready|finished|completed?) \W{1,4} false
        | (?-i: ^ \W* [A-Z]\w+(ing|ING) \W* $)
        | 正在 | 等待 | 排队 | 未完成 | 未开始 | 中 (\s|["',.]|，|。|…|$)
    "#;
    PERCENT = r"\b \d\d? (\.\d+)? %";
    STATUS_OVER = r#"(^|status|state|状态) (["':=\ ]|：)* (complet|succe|done|finish|kill|exit|已完成|成功)"#;
    /// A status field, which counts wherever it stands in a long result.
    STATUS_UNDER_WAY = r#"
        (status|state|phase|状态) (["':=\ ]|：){1,6} (\w+ing \b|queued|in.?progress|[^\x00-\x7f]{3,12}中)
    "#;
}

// In calls.
patterns! {
    /// An argument that labels a call or limits its time, and does not change what it does.
    INCIDENTAL_KEY = r"^ (description|justification|explanation|timeout.*) $";
    /// An argument that picks the part of a text to show.
    WINDOW_KEY = r"^ (offset|limit|view_range|(start|end|max)_?lines?|lines|count) $";
    /// The same in a shell command.
    WINDOW = r"(\b (head|tail|sed\ -n) | -(tail|first|last|skip|totalcount)) \ + (-[nc]\ ?)? ['+-]* \d[\d,]*";
    SLEEP = r"\b (sleep|timeout\ /t) [\ (]+ (-\w+\ +)? \d[\d.]*";
    TIMEOUT = r"\b (timeout|max-time) [\ =] \d+";
    /// A whole command that neither looks at anything nor changes it.
    NO_OP = r"^ (\s* (echo|printf|write-(output|host)|true|:|date|exit) (\ [^>|;&$`(\n]*)? (;|&&)?)+ \s* $";
    WRITING_TOOL = r"(^|_|multi) (edit|write|replace|patch|insert)";
    READING_TOOL = r"^ (read|view|grep|glob) $ | (read|view|open)_?(text_?)?file";
    READING_COMMAND = r"
        (^|&&|;) \s* (cat|sed|head|tail|nl|type|get-content|gc|grep|rg|select-string|view|git\ (diff|show|log)) \b
    ";
    SOURCE_FILE = r"\. ([cm]?[jt]sx?|py|rs|go|java|kt|c|cc|cpp|h|cs|rb|php|swift|vue|sql|md|html|css) \b";
    LOG_FILE = r"\. (log|out) \b | \b logs \b | journalctl";
    ASKS_STATUS = r"status|poll|wait|progress|job|health|kubectl\ get|docker\ ps|squeue|gh\ (run|pr\ checks)";
}

// In the task.
patterns! {
    ASKS_TO_WAIT = r"
        \b (wait\ (for|until|till)|poll|keep\ an\ eye|keep\ (checking|polling|retrying|refreshing)) \b
        | \b (re-?run|retry|repeat|refresh|watch|monitor|keep\ running) \b [^.\n]{0,80} \b (until|till) \b
        | \b until\ \w+\ (fails|breaks|crashes)
        | 轮询 | 盯着 | 等到 | 等它 | (反复|重复|重试|一直|不断|刷新) [^\n]{0,60} (直到|为止)
    ";
    /// A number of repetitions. With `told` or `ratio`, it is a report or a ratio and not a request.
    TIMES = r"
        (?<told> (failed|fails|tried|ran|happened|crashed)\ (it\ )? | 了\ ?)?
        (?<count> \d[\d,]* | (零|一|二|两|三|四|五|六|七|八|九|十|百|千)+
            | \b ((one|two|three|four|five|six|seven|eight|nine|twenty|thirty|forty|fifty|sixty|seventy
                  |eighty|ninety|hundred|thousand|dozen) [\ -])+ )
        \ ? ((more|consecutive|separate)\ )?
        ((times|x|(re)?runs|rounds|iterations|repetitions|attempts|trials|samples) \b | 次 | 遍 | 轮 | 回)
        (?<ratio> \ (faster|slower|as) \b)?
    ";
}
