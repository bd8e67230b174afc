//! Loops in other words and with other separators than the cases have.

use super::*;
use crate::guard::Shape;

/// Asserts that the loop is cut mid-stream within `delay` characters, and trimmed to its onset.
#[track_caller]
fn assert_cut(lead: &str, body: &str, shape: Shape, delay: usize) {
    let text = [lead, body].concat();
    for channel in CHANNELS {
        let found = asked("", channel, &text).expect("a cut");
        let read = text[lead.len()..found.at].chars().count();
        assert_eq!(found.shape, shape, "{channel:?} {}", &text[..found.at]);
        assert!(found.at < text.len() && read <= delay, "{channel:?} read {read} of {body:.40}");
        assert!(found.keep.abs_diff(lead.len()) <= 100, "{channel:?} kept {}", &text[..found.keep]);
    }
}

#[test]
fn a_chant_is_cut_with_any_separator() {
    for separator in ["。", "。\r\n", "！\n\n", "……"] {
        assert_cut(THOUGHT, &chant(300, FILLERS, separator), Shape::Chant, 300);
    }
    for separator in ["", " ", "／", "～", "\t"] {
        assert_cut(THOUGHT, &chant(500, FILLERS, separator), Shape::Chant, 1000);
    }
    let fillers = ["OK", "Go", "Write it", "Now", "Calling the tool"];
    assert_cut(ENGLISH_THOUGHT, &chant(300, &fillers, ".\r\n"), Shape::Chant, 500);
    assert_cut(ENGLISH_THOUGHT, &chant(900, &fillers, " ").to_lowercase(), Shape::Chant, 4500);
}

#[test]
fn bare_fillers_one_a_line_pass_for_values_only_for_a_while() {
    let text = [THOUGHT, &chant(400, &["好", "执行", "写"], "\n")].concat();
    let found = thinking(json!({}), &text).unwrap();
    assert_eq!((found.shape, found.keep), (Shape::Chant, THOUGHT.len()));
    let read = text[found.keep..found.at].chars().count();
    assert!((150..800).contains(&read), "{read}");
}

#[test]
fn stray_lines_do_not_hide_a_chant() {
    let body = pieces(400, |number, dice| match number % 15 {
        0 => dice.ideographs(14) + "。\n",
        _ => [dice.pick(FILLERS), "。\n"].concat(),
    });
    assert_cut(THOUGHT, &body, Shape::Chant, 600);
}

#[test]
fn what_an_agent_says_before_it_acts_is_cut_soon() {
    for line in ["Let me re-read parse_args() in src/cli.rs:42.\n", "Here is the updated code:\n\n"]
    {
        assert!(asked("", Channel::Text, &line.repeat(25)).is_some(), "{line}");
        assert!(asked("", Channel::Reasoning, &line.repeat(25)).is_some(), "{line}");
    }
    let lines = chant(300, &["Let me run it:", "Running:", "Now:"], "\n");
    assert_cut(ENGLISH_THOUGHT, &lines, Shape::Chant, 400);
    assert_cut(ENGLISH_THOUGHT, &pieces(250, |n, _| format!("{n}. Apple\n")), Shape::Shuffle, 1200);
}

#[test]
fn a_long_cycle_is_cut_in_its_fourth_copy_and_keeps_the_first() {
    let unit = Dice(1).ideographs(12_000);
    assert_cut(&[THOUGHT, &unit].concat(), &unit.repeat(3), Shape::Cycle, 27_000);
}

#[test]
fn a_fence_delays_a_cycle_and_does_not_hide_it() {
    let unit = "\tif err := db.Close(); err != nil {\n\t\treturn err\n\t}\n";
    assert_cut(&[THOUGHT, "```go\n", unit].concat(), &unit.repeat(200), Shape::Cycle, 4200);
}

#[test]
fn a_list_that_repeats_keeps_its_distinct_items() {
    let items = ["保持良好的作息习惯。", "平时多吃新鲜的蔬菜水果。", "学会管理自己的情绪。"];
    for (open, close) in [("", ". "), ("", "、"), ("（", "）"), ("", ". **建议**：")] {
        let item = |number: usize, item| format!("{open}{number}{close}{item}\n");
        let distinct = pieces(3, |number, _| item(number, items[number - 1]));
        let body = pieces(80, |number, dice| item(number + 3, dice.pick(&items)));
        assert_cut(&["以下是一些建议：\n\n", &distinct].concat(), &body, Shape::Shuffle, 1300);
    }
}

#[test]
fn a_counter_is_cut_in_any_notation() {
    let counters: [fn(usize) -> String; 5] = [
        |n| format!("{n} "),
        |n| format!("{}, ", 90_000 - n),
        |n| format!("{}.{}, ", n / 10, n % 10),
        |n| format!("Attempt {n}: still failing, trying again.\n"),
        |n| format!("再核对第 {} 行，没有问题。\n", 5 * n),
    ];
    for counter in counters {
        assert_cut(THOUGHT, &pieces(2000, |n, _| counter(n)), Shape::Counter, 8500);
    }
}

#[test]
fn chinese_numerals_count_too() {
    let digits = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
    let body = pieces(79, |number, _| {
        let (tens, ones) = (digits[number / 10 + 2], digits[number % 10]);
        format!("《劳动法》第{tens}十{ones}条的内容是什么？\n")
    });
    assert_cut(THOUGHT, &body, Shape::Counter, 1300);
}

#[test]
fn a_flood_needs_no_period() {
    for pool in [&["😀", "🎉", "✅", "🚀"][..], &["？", "！", "…"], &["\n", " ", "\r\n"]]
    {
        assert_cut(THOUGHT, &chant(2000, pool, ""), Shape::Flood, 500);
    }
}

#[test]
fn the_same_thought_in_changing_words_is_churn() {
    let slots: [&[&str]; 8] = [
        &["话说回来", "再想一下", "仔细看", "换个角度", "平心而论"],
        &["锁的粒度", "加锁范围", "表级锁", "这把锁", "锁表的做法"],
        &["可能", "也许", "多半", "似乎", "大概", "恐怕"],
        &["才是根源，", "就是来由，", "正是症结，", "造成了瓶颈，"],
        &["所以", "那么", "看来", "因此", "这样的话"],
        &["我还是", "我得", "最好", "应该", "有必要"],
        &["重新", "再次", "从头", "回过头"],
        &["考虑方案。", "梳理思路。", "确认流程。\n\n", "评估取舍。\n\n"],
    ];
    let body = pieces(400, |_, dice| slots.map(|slot| dice.pick(slot)).concat());
    assert_cut(ENGLISH_THOUGHT, &body, Shape::Churn, 8000);
}

#[test]
fn a_cycle_of_numbered_steps_is_cut() {
    let steps = ["重启服务。\n   - 连接数：0", "发送请求。\n   - 连接数：1", "查看日志。"];
    let list: String = (0..600).map(|n| format!("{}. {}\n", n + 1, steps[n % 3])).collect();
    assert_cut(THOUGHT, &list, Shape::Shuffle, 3500);
}

#[test]
fn an_endless_line_of_numbers_is_cut_though_it_has_no_step() {
    let mut dice = Dice(5);
    let numbers: String = (0..3000).map(|_| format!("{}, ", dice.roll(1000))).collect();
    assert_cut(ENGLISH_THOUGHT, &numbers, Shape::Counter, 8500);
}

#[test]
fn a_chant_without_spaces_is_not_taken_for_an_encoding() {
    let fillers = ["**Go.**", "**Writing.**", "*now*", "**OK.**"];
    assert_cut(ENGLISH_THOUGHT, &chant(900, &fillers, "\n"), Shape::Chant, 1500);
}
