use super::{Pool, Settings, settings};
use crate::anchors::MAX_SAID;
use crate::anchors::tokens::mix;

const CAUSE: &str = "The root cause is that the upload worker never closes its sockets on error.";

/// `count` words that occur nowhere else, from `first` on.
fn unique_words(first: u64, count: u64) -> String {
    let letters =
        |n| (0..8).map(move |place| char::from(b'a' + (mix(1, n) >> (place * 4) & 15) as u8));
    (first..first + count).flat_map(|n| letters(n).chain(['x', ' '])).collect()
}

#[test]
fn short_reasoning_gives_nothing() {
    let least = |chars| Settings { min_reasoning_chars: chars, ..settings() };
    let text = "根因是锁文件没有清理。";
    assert!(Pool::default().take(text, &least(12)).is_empty());
    assert_eq!(Pool::default().take(text, &least(11)), [text]);
}

#[test]
fn the_strongest_are_given_in_the_order_written() {
    let text = format!(
        "The linter is slow because the config enables type checks. DNS is ruled out. {CAUSE}"
    );
    let two = Settings { max_anchors: 2, ..settings() };
    assert_eq!(Pool::default().take(&text, &two), ["DNS is ruled out.", CAUSE]);
}

#[test]
fn nothing_is_said_twice_even_reworded() {
    for (first, again) in [
        (CAUSE, CAUSE),
        (CAUSE, "The leak happens because sockets are not closed by the upload worker."),
        ("根因是连接池太小，只有五个连接。", "问题出在连接池的容量太小。"),
        ("已确认 client/retry.py 的计数器没有清零。", "retry.py 没有把计数器清零，所以重试失败。"),
    ] {
        assert_eq!(Pool::default().take(again, &settings()), [again]);
        let mut pool = Pool::default();
        assert_eq!(pool.take(first, &settings()), [first]);
        assert!(pool.take(again, &settings()).is_empty(), "{again}");
    }
}

#[test]
fn another_subject_or_a_reversal_is_news() {
    for texts in [
        [
            "`auth.ts` doesn't export the token helper.",
            "`billing.ts` doesn't export the token helper.",
        ],
        ["The root cause is the session cache.", "The session cache is not the cause."],
    ] {
        let mut pool = Pool::default();
        for text in texts {
            assert_eq!(pool.take(text, &settings()), [text]);
        }
    }
}

#[test]
fn a_turn_that_has_had_its_fill_gets_no_more() {
    let mut pool = Pool::default();
    let given: usize = (0..2 * MAX_SAID as u64)
        .map(|n| {
            pool.take(&format!("The root cause is {}.", unique_words(n * 9, 9)), &settings()).len()
        })
        .sum();
    assert_eq!(given, MAX_SAID);
    assert!(size_of_val(&pool.said[..]) < 48 * 1024);
}

#[test]
fn copies_from_a_tool_are_dropped() {
    for (tool, reasoning) in [
        (CAUSE, CAUSE),
        (
            "7: // THE ROOT CAUSE is that the upload\n8: // worker never closes its sockets on error",
            CAUSE,
        ),
        ("warning: the upload worker never closes its sockets on error", CAUSE),
        ("注意！根因是防火墙拦截了全部出站请求。", "根因是防火墙拦截了全部出站请求。"),
    ] {
        let mut pool = Pool::default();
        pool.saw_tool_text(tool);
        assert!(pool.take(reasoning, &settings()).is_empty(), "{tool}");
    }
}

#[test]
fn a_finding_may_share_words_with_a_tool() {
    let mut pool = Pool::default();
    pool.saw_tool_text("error: too many open sockets in the upload worker");
    assert_eq!(pool.take(CAUSE, &settings()), [CAUSE]);
}

#[test]
fn a_large_result_neither_hides_a_copy_nor_silences_the_turn() {
    let mut pool = Pool::default();
    pool.saw_tool_text(&format!(
        "{}{CAUSE} {}",
        unique_words(0, 100_000),
        unique_words(100_000, 100_000)
    ));
    assert!(pool.take(CAUSE, &settings()).is_empty());
    let own = "The crash is caused by a double free in the image decoder.";
    assert_eq!(pool.take(own, &settings()), [own]);
}

#[test]
fn written_findings_pass_the_same_gate() {
    let mut pool = Pool::default();
    pool.saw_tool_text(CAUSE);
    let answer = format!(
        "Here are the findings:\n1. The staging proxy listens on port 8443\n2. {CAUSE}\n\
         - Delete the old certificates\n- The clock might be off\n- 接下来检查证书\n* 令牌的有效期是十五分钟"
    );
    assert_eq!(
        pool.take_written(&answer, &settings()),
        ["The staging proxy listens on port 8443", "令牌的有效期是十五分钟"]
    );
    for nothing in [
        &answer,
        "NONE",
        "None.",
        "无",
        "No findings were established in the reasoning.",
        "没有得出任何结论。",
        "",
    ] {
        assert!(pool.take_written(nothing, &settings()).is_empty(), "{nothing}");
    }
}
