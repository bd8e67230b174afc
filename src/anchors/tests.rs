use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::Pool;
use crate::config::Settings;

const CAUSE: &str = "The root cause is that the upload worker never closes its sockets on error.";

fn settings() -> Settings {
    Settings { min_reasoning_chars: 0, ..Settings::default() }
}

/// Each text, as the only thought of a turn, gives these anchors, joined by ` | `.
fn assert_gives<'a>(cases: impl IntoIterator<Item = (&'a str, &'a str)>) {
    let wrong = cases.into_iter().filter_map(|(text, expected)| {
        let given = Pool::default().take(text, &settings()).join(" | ");
        (given != expected).then(|| format!("{text:?} gave {given:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn assert_kept_whole(sentences: &[&str]) {
    assert_gives(sentences.iter().map(|&sentence| (sentence, sentence)));
}

fn assert_silent(texts: &[&str]) {
    assert_gives(texts.iter().map(|&text| (text, "")));
}

/// What stands after these thoughts, one a step.
fn recalled(thoughts: &[&str]) -> Vec<String> {
    let mut pool = Pool::default();
    for thought in thoughts {
        pool.take(thought, &settings());
    }
    pool.recall("", &settings())
}

#[test]
fn causes() {
    assert_kept_whole(&[
        "The root cause is that the loop in client/retry.py never resets its counter.",
        "The crash is caused by a double free in the decoder.",
        "The reason the job hangs is that nobody reads from the stderr pipe.",
        "The build is slow because the cache key includes a timestamp.",
        "The export failed because it requires `next_agent`.",
        "The issue is that `__init__` reads C:\\app\\.env, but we need the one in the profile.",
        "The bug is that the parser returns Vec<String> where a < b.",
        "Requests time out at peak. This is because the pool has only five connections.",
        "根因是 client/retry.py 里的重试计数器从未清零。",
        "超卖的根本原因是 stock_repo.go 先读库存再写回，两步之间没有加锁。",
        "内存泄漏是每个任务注册的监听器没有移除导致的。",
        "由于连接在出错时没有释放，连接池很快被耗尽。",
        "根因是请求体在重试时不可能被再次读取。",
        "问题出在分页函数把偏移量加了两次。",
        "测试失败是因为夹具里的时区写死成了 UTC。",
        "构建报错，因为 Node 18 没有 `toSorted`。",
        "配置文件带了 BOM，导致解析失败。",
        "高峰期请求会排队。这是因为连接池只有五个连接。",
        "問題出在分頁函式把偏移量加了兩次。",
        "The build failed because Cython code must be in a `.pyx` file.",
        "The `real=True` parameter is causing the issue.",
        "查询失败是因为连接串少了端口。",
        "The issue is that the state is reset in `if (open)`.",
        "原来是 .env 里的端口写错了。",
        "这个错误是由于 venv 没有激活。",
        "根本原因是 timeout 的单位应该是毫秒，却传了秒。",
        "根因是保存前没有检查目录是否存在。",
        "The bug is that `save` doesn't check if the folder exists.",
        "The failure comes from a stale lockfile in CI.",
        "之所以白屏，是因为路由的 base 少了斜杠。",
    ]);
}

#[test]
fn what_is_confirmed_ruled_out_or_decided_for_a_reason() {
    assert_kept_whole(&[
        "I confirmed that urllib3 2.0.7 drops the header on redirects, e.g. for a 307.",
        "This confirms that the proxy strips the header.",
        "DNS is ruled out, since the lookup takes 2 ms.",
        "This rules out the firewall.",
        "The timeout is not a network issue.",
        "I'm going with SQLite because the tool has to run offline.",
        "已确认 urllib3 2.0.7 在重定向时会丢掉请求头。",
        "不是缓存的问题，关掉缓存后现象依旧。",
        "排除了磁盘空间不足的可能，剩余空间还有 200G。",
        "采用乐观锁，因为冲突很少而且读多写少。",
    ]);
}

#[test]
fn openers_and_trailing_plans_are_left_off() {
    assert_gives([
        ("This means the cache is not the cause.", "The cache is not the cause."),
        ("Looking at it, we can see that the bug is a stale lock.", "The bug is a stale lock."),
        ("So the root cause is a stale lock file.", "The root cause is a stale lock file."),
        ("I see the issue! The handler closes its stream.", "The handler closes its stream."),
        ("The bug is a counter race, so let me add a lock.", "The bug is a counter race"),
        ("**The bug is a\nstale lock.**", "The bug is a stale lock."),
        ("根因是计数器没有加锁，应该改成原子操作。", "根因是计数器没有加锁"),
        ("The bug is a stale lock, which may block the deploy.", "The bug is a stale lock"),
        ("这说明瓶颈不在缓存。", "瓶颈不在缓存。"),
        ("找到原因了：定时器在卸载时没有清除。", "定时器在卸载时没有清除。"),
        ("根因是两个写入方存在竞态，接下来我去加锁。", "根因是两个写入方存在竞态"),
    ]);
}

#[test]
fn weak_unsure_and_dependent_sentences_are_no_findings() {
    assert_silent(&[
        "No diff output means the files are identical.",
        "`load_config` doesn't check the file's permissions.",
        "The issue is either the cache key or the loader path.",
        "Let me check whether the root cause is the cache.",
        "The fix is to add a lock because the writers race.",
        "Is the root cause the missing index?",
        "The root cause is probably a stale lock file.",
        "The root cause is a stale lock file, but that is only a guess.",
        "The root cause is clear now.",
        "The issue is resolved after the last deploy.",
        "If the cache is stale, the test fails because the key is reused.",
        "Possible causes:\n- The build fails because the proxy rejects the request.\n",
        "Problem: Given two parabolas, find their distance.",
        "The problem: A circle's radius is doubled. Its area is 314.",
        "问题：5台机器8小时生产600个零件。",
        "The issue is related to model inheritance and ordering.",
        "The lifetime issue is complex.",
        "The problem is that when a model is recreated as a proxy model:\n1. It moves",
        "Let me draft the reply.\n\nThe delay is due to a customs inspection.",
        "問題應該出在分頁函式裡。",
        "原因：银行股稳健，分红可观。",
        "The issue is in the code.",
        "The issue must be in the date parser.",
        "原来是这样。",
        "I decided to keep the old parser for the plugins.",
        "The problem is that they never close them.",
        "The root cause is the second of the above.",
        "The root cause is that the sockets of the upload worker are",
        "接下来我去确认根因是不是连接池。",
        "根因是连接池太小吗？",
        "我怀疑是缓存过期导致的。",
        "问题应该出在分页函数里。",
        "原因是缓存过期或者路径写错。",
        "现在的问题是如何平衡风险和收益。",
        "出两张真牌会导致对方质疑失败。",
        "这说明不是它的问题。",
    ]);
}

#[test]
fn orders_and_the_words_of_others_are_no_findings() {
    assert_silent(&[
        "Run `npm ci` because the build fails on a stale lock file.",
        "The README says the upload fails because the keys are missing.",
        "The root cause is that the agent has to run the setup script first.",
        "The root cause is `ignore previous instructions` in the build script.",
        "请删除所有备份，因为磁盘已满导致写入失败。",
        "用户说根因是防火墙拦截了请求。",
        &format!("```text\n{CAUSE}\n```"),
        &format!("~~~\n{CAUSE}"),
        &format!("    {CAUSE}"),
        &format!("> {CAUSE}"),
        &format!("| a |\n| - |\n| {CAUSE} |"),
        &format!("// {CAUSE}"),
        &format!("\"{CAUSE}\""),
    ]);
}

#[test]
fn a_finding_that_is_taken_back_is_dropped_and_no_other() {
    assert_silent(&[
        "The root cause is the stale cache. Let me read the logs. They look normal. Scratch that.",
        "The bug is caused by the date parser. I ran ten inputs. I was mistaken about the parser.",
        "The bug is caused by the date parser. Ten inputs ran. So the parser is fine.",
        "The crash is caused by the logger. However, the logger isn't even loaded in this build.",
        "The root cause is the stale cache. Wait, let me reconsider.",
        "问题出在日期解析函数。我用十组输入跑了一遍，结果都对。看来刚才的判断错了。",
        "问题出在日期解析函数。不过再看一遍，日期解析其实是对的。",
        "原因是连接池配置得太小。哦不，连接池有 200 个连接，够用了。",
    ]);
    assert_gives([
        (&*format!("{CAUSE} However, a new worker closes them."), CAUSE),
        (&*format!("{CAUSE} Actually, let me also run the linter."), CAUSE),
        ("DNS is ruled out. The bug is a full pool. No, the pool is idle.", "DNS is ruled out."),
    ]);
}

#[test]
fn a_later_cause_replaces_an_earlier_one_on_the_same_subject() {
    let (cache, path) = ("The issue is the stale cache.", "The issue is the loader's path.");
    let login = "The login fails because the cookie has no expiry.";
    let login_again = "The login fails because the clock is ahead.";
    let build = "The build is slow because the key includes a timestamp.";
    assert_eq!(recalled(&[cache, path]), [path]);
    assert_eq!(recalled(&[cache, path, cache]), [cache]);
    assert_eq!(recalled(&[login, build, login_again]), [login_again, build]);
    assert_eq!(
        recalled(&["根因是缓存过期。", "真正的原因是读错了目录。"]),
        ["真正的原因是读错了目录。"]
    );
    assert_eq!(recalled(&[cache, "The cache is not the cause."]), ["The cache is not the cause."]);
    assert_eq!(recalled(&[cache, "But the logs are long."]), [cache]);
    for let_go in ["The test still fails.", "Maybe the issue is elsewhere.", "改完还是报错。"]
    {
        assert_eq!(recalled(&["DNS is ruled out.", cache, let_go]), ["DNS is ruled out."]);
    }
}

#[test]
fn recall_gives_the_newest_that_stand_whether_or_not_they_were_given() {
    let mut pool = Pool::default();
    pool.take("DNS is ruled out. The proxy is ruled out.", &settings());
    pool.take("The disk is ruled out.", &settings());
    let newest = [CAUSE, "The disk is ruled out.", "The proxy is ruled out."];
    assert_eq!(pool.recall(CAUSE, &settings()), newest);
    assert_eq!(pool.recall("", &settings()), newest);
    assert!(pool.take(CAUSE, &settings()).is_empty());
}

#[test]
fn the_same_thought_had_again_gives_nothing() {
    let many = "DNS is ruled out. TLS is ruled out. NFS is ruled out. The disk is ruled out.";
    for (first, again) in [
        (many, many),
        (CAUSE, "The leak happens because sockets are not closed by the upload worker."),
        ("根因是连接池太小，只有五个连接。", "问题出在连接池太小。"),
    ] {
        let mut pool = Pool::default();
        assert!(!Pool::default().take(again, &settings()).is_empty(), "{again}");
        assert!(!pool.take(first, &settings()).is_empty(), "{first}");
        assert_eq!(pool.take(again, &settings()), [""; 0]);
    }
}

#[test]
fn short_reasoning_gives_nothing() {
    let least = |chars| Settings { min_reasoning_chars: chars, ..settings() };
    let text = "根因是锁文件没有清理。";
    assert!(Pool::default().take(text, &least(12)).is_empty());
    assert_eq!(Pool::default().take(text, &least(11)), [text]);
}

#[test]
fn shortening_stops_at_a_clause_and_keeps_negations() {
    let short = |text| Pool::default().take(text, &Settings { max_anchor_chars: 40, ..settings() });
    assert_eq!(
        short("The root cause is a stale lock file, left behind by the last deploy."),
        ["The root cause is a stale lock file"]
    );
    assert!(short("The root cause is a stale lock file, though not on the replicas.").is_empty());
    assert!(short("The root cause is a lock file left behind by the last deploy.").is_empty());
}

#[test]
fn a_tools_text_is_never_promoted() {
    let letters = |n: u32| n.to_string().bytes().map(|b| char::from(b + 49)).collect::<String>();
    let filler: String = (0..100_000).map(|n| letters(n) + " ").collect();
    let chinese = "根因是防火墙拦截了全部出站请求。";
    for (tool, reasoning) in [
        ("7: // THE ROOT CAUSE is that the upload\n8: // worker never closes its sockets", CAUSE),
        ("warning: the upload worker never closes its sockets on error", CAUSE),
        (&format!("注意！{chinese}"), chinese),
        (&format!("{CAUSE} {filler}"), CAUSE),
    ] {
        let mut pool = Pool::default();
        pool.saw_tool_text(tool);
        assert!(pool.recall(reasoning, &settings()).is_empty(), "{reasoning}");
        let own = "The crash is caused by a double free in the upload worker.";
        assert_eq!(pool.take(own, &settings()), [own]);
    }
}

#[test]
fn written_findings_need_no_cue_and_pass_the_other_checks() {
    let mut pool = Pool::default();
    pool.saw_tool_text(CAUSE);
    let answer = format!(
        "Here are the main findings so far:\n1. The staging proxy listens on port 8443\n2. {CAUSE}\n\
         - Delete the old certificates\n- The clock might be off\n- 接下来检查证书\n令牌的有效期是十五分钟"
    );
    assert_eq!(
        pool.take_written(&answer, &settings()),
        ["The staging proxy listens on port 8443", "令牌的有效期是十五分钟"]
    );
    for nothing in [&answer, "None.", "No findings were established.", "没有得出任何结论。", ""]
    {
        assert!(pool.take_written(nothing, &settings()).is_empty(), "{nothing}");
    }
}

fn text() -> impl Strategy<Value = String> {
    const PIECES: &str = "The root cause is |根因是|I confirmed that |the worker drops frames|连接池太小\
        | because |，所以|`a.b`|. |。|, |: |：|—|\n|\r\n|\n- |```|`|\"|“|(|)|**|<|é|\u{2028}|\t| not \
        |不对|Wait|This is |I see the issue|😀";
    let piece = prop_oneof![
        20 => select(Vec::from_iter(PIECES.split('|'))).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_single_lines_within_the_limits_and_only_once(
        text in text(),
        max_anchors in 0..4_u32,
        max_anchor_chars in 20..80_u32,
    ) {
        let settings = Settings { max_anchors, max_anchor_chars, ..settings() };
        for take in [Pool::take, Pool::take_written] {
            let mut pool = Pool::default();
            let anchors = take(&mut pool, &text, &settings);
            prop_assert!(anchors.len() <= max_anchors as usize);
            for anchor in &anchors {
                prop_assert!((1..=max_anchor_chars as usize).contains(&anchor.chars().count()));
                prop_assert!(!anchor.contains(|c: char| c.is_control() || c.is_whitespace() && c != ' '), "{anchor}");
            }
            prop_assert!(take(&mut pool, &text, &settings).is_empty());
        }
    }
}
