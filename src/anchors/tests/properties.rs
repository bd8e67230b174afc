use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Pool, Settings, settings};
use crate::anchors::tokens::is_invisible;

const PIECES: &[&str] = &[
    "The root cause is ",
    "根因是",
    "I confirmed that ",
    "the worker drops frames",
    "连接池太小",
    " because ",
    "，所以",
    "`a.b`",
    "src/x.rs",
    "2.0.7",
    ". ",
    "。",
    ", ",
    ": ",
    "：",
    "\n",
    "\r\n",
    "\n- ",
    "```",
    "`",
    "\"",
    "“",
    "(",
    ")",
    "**",
    "<",
    "</",
    "’",
    "é",
    "…",
    "\u{2028}",
    "\u{202E}",
    "\t",
    " not ",
    "不对",
    "Wait",
    "This ",
    "Found it",
    "😀",
];

fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        20 => select(PIECES).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_safe_lines_within_the_limits(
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
                prop_assert!(!anchor.contains(is_invisible) && !anchor.contains("</"));
            }
            prop_assert!(take(&mut pool, &text, &settings).iter().all(|next| !anchors.contains(next)));
        }
    }

    #[test]
    fn a_negation_is_never_lost(
        (head, plain, negated, negation) in select(&[
            ("The root cause is the cache layer", ", in the worker", ", not on the replica", "not"),
            ("The bug is a stale lock", "; the owner exited", "; the owner never held it", "never"),
            ("根因是缓存层过期", "，发生在主库", "，从库没有受影响", "没有"),
        ][..]),
        before in 0..4_usize,
        after in 0..4_usize,
        max_anchor_chars in 20..120_u32,
    ) {
        let text = format!("{head}{}{negated}{}.", plain.repeat(before), plain.repeat(after));
        let anchors = Pool::default().take(&text, &Settings { max_anchor_chars, ..settings() });
        prop_assert!(anchors.iter().all(|anchor| anchor.contains(negation)));
        if text.chars().count() <= max_anchor_chars as usize {
            prop_assert_eq!(anchors, [text]);
        }
    }
}
