//! The switches, the sensitivity and the rules that are off by default.

use super::*;
use crate::guard::{Basis, Shape};

#[test]
fn the_switch_that_a_verdict_names_turns_it_off() {
    let texts = [
        chant(100, FILLERS, "。\n"),
        "！".repeat(1000),
        pieces(2000, |n, _| format!("{n}, ")),
        r#"{"name": "bash", "arguments": {}}"#.into(),
    ];
    for text in texts {
        let shape = thinking(json!({}), &text).unwrap().shape;
        assert_eq!(thinking(json!({shape.setting(): false}), &text), None, "{shape:?}");
    }
}

#[test]
fn a_higher_sensitivity_cuts_sooner() {
    for text in ["Rebuilding it now. ".repeat(100), pieces(3000, |n, _| format!("{n}, "))] {
        let at = |level| thinking(json!({"sensitivity": level}), &text).unwrap().at;
        assert!(at("high") < at("normal") && at("normal") < at("low"));
    }
}

#[test]
fn listed_phrases_are_cut_when_enough_come_in_a_row() {
    let settings = || json!({"phrases": ["好。", "Let me go."], "threshold": 2});
    let lead = "好。\n先看日志。\n";
    let text = [lead, " LET ME GO. \r\n好。\n"].concat();
    let found = Loop::new(Shape::Phrases, text.len(), lead.len(), Basis::Listed { lines: 2 });
    assert_eq!(thinking(settings(), &[&text, THOUGHT].concat()), Some(found));
    assert_eq!(thinking(settings(), text.trim_end()).unwrap().keep, lead.len());
    assert_eq!(thinking(settings(), "好。\n\n好。\n好。那就这样。\n"), None);
    assert_eq!(stream(settings(), Channel::Text, &Allowance::default(), &text, []), None);
}

#[test]
fn turning_back_on_a_fresh_conclusion_is_cut_only_on_request() {
    let settings = || json!({"enableTransition": true});
    for (conclusion, turn) in [
        ("所以问题出在时区。", "等等，我再想想。"),
        ("I think the answer is 42.", " Wait, let me reconsider."),
    ] {
        let text = [conclusion, turn].concat();
        let found = Loop::new(Shape::Transition, text.len(), conclusion.len(), Basis::TurnedBack);
        assert_eq!(thinking(settings(), &text), Some(found));
        assert_eq!(thinking(json!({}), &text), None);
        assert_eq!(thinking(settings(), &[conclusion, THOUGHT, turn].concat()), None);
    }
}
