use super::{assert_gives, assert_silent};

#[test]
fn a_claim_taken_back_is_dropped() {
    assert_silent(&[
        "The root cause is the stale cache. Let me read the logs. They look normal. Scratch that.",
        "The bug is caused by the date parser. I ran ten inputs. I was mistaken about the parser.",
        "The bug is caused by the date parser. On reflection, the parser is fine.",
        "The crash is caused by the logger. However, the logger isn't even loaded in this build.",
        "The root cause is the stale cache. Wait, let me reconsider.",
        "问题出在日期解析函数。我用十组输入跑了一遍，结果都对。看来刚才的判断错了。",
        "问题出在日期解析函数。不过再看一遍，日期解析其实是对的。",
        "原因是连接池配置得太小。哦不，连接池有 200 个连接，够用了。",
    ]);
}

#[test]
fn a_retraction_spares_the_other_findings() {
    assert_gives(&[
        (
            "The root cause is that nginx caps request bodies. Next I'll raise the cap. Maybe the \
             client has one too. The timeout is caused by the database pool. Wait, that's wrong, \
             the pool is idle.",
            "The root cause is that nginx caps request bodies.",
        ),
        (
            "根因是令牌被刷新了两次。我一开始以为是缓存的问题，其实不对。接下来给刷新加锁。",
            "根因是令牌被刷新了两次。",
        ),
        (
            "The root cause is a cookie with no expiry. Actually, let me also run the linter.",
            "The root cause is a cookie with no expiry.",
        ),
    ]);
}

#[test]
fn the_real_cause_replaces_the_earlier_one() {
    assert_gives(&[
        (
            "The root cause is the stale cache. The real cause is a loader with the wrong path.",
            "The real cause is a loader with the wrong path.",
        ),
        ("根因是缓存过期。真正的原因是加载器读错了目录。", "真正的原因是加载器读错了目录。"),
    ]);
}

#[test]
fn a_step_of_a_long_deliberation_lapses() {
    let step = "The second route is cheaper because the toll bridge is closed. ";
    assert_gives(&[(step, step.trim_end())]);
    let musing = "Maybe a ferry runs. ".repeat(40);
    assert_silent(&[&format!("{step}{musing}")]);
    let cause = "The root cause is a stale timetable.";
    assert_gives(&[(&format!("{cause} {musing}"), cause)]);
}
