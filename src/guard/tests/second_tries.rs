//! Repetition that may be the task, and the second try that it gets.

use super::*;

fn after(cut: &Loop, channel: Channel, text: &str) -> Endings {
    let mut allowance = Allowance::default();
    allowance.grant_second_try(cut);
    Detector::new(&Arc::default(), channel, &allowance).finish(text)
}

/// Rows up to about so many characters.
fn rows(characters: usize, row: fn(usize) -> String) -> String {
    pieces(characters / row(999).chars().count(), |n, _| row(n))
}

const ROWS: [fn(usize) -> String; 7] = [
    |n| format!("CREATE TABLE t_order_{n:03} LIKE t_order_template;\n"),
    |n| format!("{}-{:02}-{:02}\n", 2025 + n / 336, n / 28 % 12 + 1, n % 28 + 1),
    |n| format!("    [0x{n:04X}] = default_handler,\n"),
    |n| format!("{{\"id\": {n}, \"name\": \"用户{n}\", \"active\": true}}, "),
    |n| format!("{n}, "),
    |_| "0 0 0 0 0 0 0 0\n".into(),
    |_| "| none | 0 | - |\n".into(),
];

#[test]
fn rows_go_through_on_a_second_try_unless_they_never_end() {
    for (row, channel) in ROWS.into_iter().zip([Channel::Text, Channel::Arguments].iter().cycle()) {
        let endless = rows(400_000, row);
        let first = asked("", *channel, &endless).expect("a cut");
        assert!(first.may_be_wanted, "{}", row(1));
        let second = after(&first, *channel, &endless).stopped.expect("a second cut");
        let [first, second] = [first, second].map(|cut| endless[..cut.at].chars().count());
        assert!(second > 130_000 && first + second < 320_000, "{first} {second} {}", row(1));
    }
}

#[test]
fn a_second_try_may_differ_in_its_bytes_and_its_channel() {
    let first = asked("", Channel::Reasoning, &rows(60_000, ROWS[0])).unwrap();
    let sentences = rows(40_000, |n| format!("第 {n} 号机柜已巡检，状态正常。\n"));
    let columns = pieces(30, |_, dice| {
        format!("  {} int COMMENT '{}。',\n", dice.name(), dice.ideographs(9))
    });
    let tables = pieces(40, |n, _| format!("CREATE TABLE t_{n} (\n{columns});\n"));
    let handlers = "    .word Default_Handler\n".repeat(900);
    let records = "{\"enabled\": false, \"name\": \"none\"},\n".repeat(900);
    for text in [sentences, tables, handlers, records, format!("```\n{}```", "nop\n".repeat(5000))]
    {
        assert!(asked("", Channel::Text, &text).is_some());
        assert_eq!(after(&first, Channel::Text, &text), Endings::default());
    }
}

#[test]
fn a_chant_gets_no_second_try_and_is_cut_in_one() {
    let first = asked("", Channel::Text, &rows(60_000, ROWS[0])).unwrap();
    let chants = [
        chant(900, FILLERS, "。\n"),
        "Let me re-read parse_args() in src/cli.rs:42.\n".repeat(200),
        "billing-gateway ".repeat(600),
        "！".repeat(9000),
        pieces(900, |n, _| format!("{n}. Apple\n")),
        ["```\n", &"好。执行。\n".repeat(2000)].concat(),
    ];
    for text in chants {
        for channel in CHANNELS {
            let cut = asked("", channel, &text).unwrap();
            assert!(!cut.may_be_wanted, "{text:.40}");
            assert_eq!(after(&first, channel, &text).stopped, Some(cut));
        }
        let late = rows(20_000, ROWS[0]) + &text;
        assert!(after(&first, Channel::Text, &late).stopped.is_some(), "{text:.40}");
    }
}

#[test]
fn a_sample_call_stands_on_a_second_try_and_an_attempted_one_does_not() {
    let call = "<tool_call>\n{\"name\": \"get_weather\", \"arguments\": {}}\n</tool_call>";
    let sample = asked("", Channel::Text, &["It emits:\n", call].concat()).unwrap();
    for lead in ["Qwen writes this:\n", "它会输出：\n", ""] {
        assert_eq!(after(&sample, Channel::Text, &[lead, call].concat()), Endings::default());
    }
    let attempts = [
        ["I'll check the weather.\n", call],
        ["Checking the weather:\n", call],
        ["我先查一下天气。\n", call],
        ["", "<｜DSML｜invoke name=\"ls\">\n</｜DSML｜invoke>"],
    ];
    for text in attempts.map(|parts| parts.concat()) {
        let cut = after(&sample, Channel::Text, &text).stopped;
        assert!(cut.is_some_and(|cut| !cut.may_be_wanted), "{text}");
    }
}
