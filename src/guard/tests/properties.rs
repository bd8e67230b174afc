//! What holds for any text.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::guard::{Shape, without_fillers};

/// What the detectors give a meaning to.
const PARTS: &[&str] = &[
    "好",
    "。",
    "\n",
    "\r\n",
    " ",
    "，",
    "a",
    "Go",
    ".",
    ",",
    "1",
    "99999999999",
    "十",
    "万",
    "🎉",
    "é",
    "```",
    "`",
    "\"",
    "：",
    "|",
    "<",
    ">",
    "{",
    "}",
    "<tool_call>",
    "</｜DSML｜invoke>",
    "{\"name\":",
    "1. ",
    "所以",
    "等等",
    "写",
    "遍",
    "x",
    "hundred ",
    "k ",
    "\\",
    "\\n",
    "\\u597d",
    "\\ud83c",
    "/",
];

/// Runs of repeated, counted and shuffled parts, so that most texts come close to some verdict.
fn texts() -> impl Strategy<Value = String> {
    let run =
        (vec(select(PARTS), 1..6), 1..120usize, 0..4).prop_map(|(parts, count, how)| match how {
            0 => parts.concat().repeat(count),
            1 => pieces(count, |n, _| format!("{n}{}", parts.concat())),
            2 => chant(count, &parts, ""),
            _ => parts.concat(),
        });
    vec(prop_oneof![4 => run, 1 => any::<String>()], 0..6).prop_map(|runs| runs.concat())
}

/// The naive answer: where the second copy starts in the shortest cycle that ends `text`, if the
/// cycle has come round twice and is longer than a stride.
fn second_copy(text: &[u8]) -> Option<usize> {
    (1..=text.len() / 2).find_map(|period| {
        let run =
            (period..text.len()).rev().take_while(|&at| text[at] == text[at - period]).count();
        (run >= period.max(96)).then(|| text.len() - run)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_chunking_gives_the_same_verdict(
        text in texts(),
        prompt in vec(select(PARTS), 0..12),
        sizes in vec(1..90usize, 1..5),
        channel in select(&[Channel::Reasoning, Channel::Text, Channel::Arguments][..]),
        opted_in: bool,
    ) {
        let phrases = if opted_in { vec!["好"] } else { vec![] };
        let settings = json!({"enableTransition": opted_in, "phrases": phrases});
        let allowance = Allowance::of(&prompt.concat());
        let ends = sizes.iter().cycle().scan(0, |end, size| {
            *end = text.ceil_char_boundary(*end + size);
            (*end < text.len()).then_some(*end)
        });
        let whole = stream(settings.clone(), channel, &allowance, &text, []);
        prop_assert_eq!(stream(settings, channel, &allowance, &text, ends), whole);
        if let Some(Loop { at, keep, .. }) = whole {
            prop_assert!(keep <= at && text.is_char_boundary(keep) && text.is_char_boundary(at));
        }
    }

    #[test]
    fn every_ending_and_every_cleaned_thought_lies_within_the_text(text in texts(), channel in select(&CHANNELS[..])) {
        let endings = Detector::new(&Arc::default(), channel, &Allowance::default()).finish(&text);
        if let Some(Loop { at, keep, .. }) = endings.out_of_tokens {
            prop_assert!(text.get(keep..at).is_some());
        }
        prop_assert!(endings.stopped.is_none() || endings.stopped == endings.out_of_tokens);
        prop_assert!(without_fillers(&text).is_none_or(|cleaned| cleaned.len() < text.len()));
    }

    #[test]
    fn any_text_followed_by_a_long_cycle_is_cut(
        lead in any::<String>(),
        unit in prop_oneof![texts(), any::<String>()].prop_filter("is empty", |unit| !unit.is_empty()),
        fenced: bool,
        channel in select(&CHANNELS[..]),
    ) {
        let fence = if fenced { "\n```\n" } else { "" };
        let text = [&lead, fence, &unit.repeat(6 + 24_000 / unit.len())].concat();
        let found = stream(json!({"enableChurn": false}), channel, &Allowance::default(), &text, []);
        prop_assert!(found.is_some_and(|found| found.at < text.len()));
    }

    #[test]
    fn a_cycle_keeps_what_the_naive_search_keeps(seed: u64, lead in 0..300usize, unit in 11..400usize) {
        let mut dice = Dice(seed);
        let text = dice.ideographs(lead) + &dice.ideographs(unit).repeat(20);
        let found = thinking(json!({}), &text).unwrap();
        let naive = second_copy(&text.as_bytes()[..found.at]).map(|at| text.ceil_char_boundary(at));
        prop_assert_eq!((found.shape, Some(found.keep)), (Shape::Cycle, naive));
    }
}

#[test]
fn text_that_never_repeats_is_not_cut_however_long() {
    let text = pieces(40_000, |_, dice| format!("{}，{}。", dice.ideographs(4), dice.name()));
    assert_eq!(thinking(json!({}), &text), None);
}
