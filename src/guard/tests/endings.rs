//! What is said of a block once it has ended.

use super::*;
use crate::guard::without_fillers;

fn ended(channel: Channel, text: &str) -> Endings {
    let mut detector = Detector::new(&Arc::default(), channel, &Allowance::default());
    assert_eq!(detector.advance(text), None, "{text}");
    detector.finish(text)
}

#[test]
fn a_short_chant_is_a_loop_only_if_the_thought_ends_in_it() {
    let text = [THOUGHT, &chant(18, &["好", "执行", "写"], "。\n")].concat();
    let found = ended(Channel::Reasoning, &text).stopped.unwrap();
    assert_eq!((found.keep, found.at), (THOUGHT.len(), text.len()));
    assert_eq!(ended(Channel::Text, &text).stopped, None);
    assert_eq!(ended(Channel::Reasoning, &(text + "那就加个索引。")), Endings::default());
}

#[test]
fn a_reply_that_runs_out_of_tokens_while_it_repeats_needs_little_more() {
    let items = ["Use a timer", "Keep a diary", "Take a short walk", "Drink some water"];
    let bodies = [
        pieces(60, |n, dice| format!("{n}. {}\n", dice.pick(&items))),
        chant(40, &items, " every single day.\n"),
        ["```\n", &"retry(connect, 3);\n".repeat(45)].concat(),
    ];
    for body in bodies {
        let text = [ENGLISH_THOUGHT, &body].concat();
        let Endings { stopped, out_of_tokens } = ended(Channel::Text, &text[..text.len() - 5]);
        assert_eq!(stopped, None, "{body}");
        assert!(out_of_tokens.expect(&body).keep.abs_diff(ENGLISH_THOUGHT.len()) < 150, "{body}");
    }
}

#[test]
fn rows_that_advance_may_run_out_of_tokens() {
    let rows = pieces(120, |n, _| format!("CREATE TABLE t_{n} LIKE t_template;\n"));
    for text in [&rows[..rows.len() - 9], &include_str!("../request.rs")[..5000]] {
        assert_eq!(ended(Channel::Text, text), Endings::default());
    }
}

#[test]
fn twenty_fillers_draw_no_cut_and_leave_one_round() {
    let pools = [&FILLERS[..2], &FILLERS[..4], FILLERS, &["OK", "Now", "Let me edit", "Go"]];
    for (pool, separator) in pools.into_iter().zip(["。", "。\r\n", "。\n\n", ".\n"]) {
        for (before, after) in [(THOUGHT, ""), ("", ""), (ENGLISH_THOUGHT, THOUGHT)] {
            let text = [before, &chant(20, pool, separator), after].concat();
            ended(Channel::Reasoning, &text);
            let cleaned = without_fillers(&text).unwrap();
            let round = cleaned.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
            for filler in pool {
                let once = usize::from(text.contains(filler));
                assert_eq!(round.unwrap().matches(filler).count(), once, "{cleaned}");
            }
        }
    }
}

#[test]
fn short_lines_that_say_something_stay() {
    let thoughts = [
        THOUGHT.repeat(3),
        pieces(9, |_, dice| format!("{}. No unsafe. Tests exist. Good. Next.\n", dice.name())),
        pieces(20, |n, _| format!("{n}. Yes.\n")),
        pieces(20, |_, dice| dice.ideographs(20) + "。\n好。\n"),
        chant(30, &["true", "false"], "\n"),
        ["```\n", &chant(20, FILLERS, "。\n"), "```"].concat(),
        ["The log that the user pasted says:\n", &"Retrying.\n".repeat(15), THOUGHT].concat(),
    ];
    for thought in thoughts {
        assert_eq!(without_fillers(&thought), None, "{thought}");
    }
}
