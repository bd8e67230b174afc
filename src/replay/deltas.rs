//! A shortcut through runs of deltas, which are most of a log's JSON values.
//!
//! A parser pays for every value, and a delta is a few bytes. So `"dt":[1,2],"texts":["a","b","c"]`
//! becomes `"dt":[],"texts":["a","bc"]` before it is parsed. Any other layout is left to the parser.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memchr;
use memchr::memmem::Finder;

/// Within a string its quotes would be escaped, so this is always a key.
const GAPS: &[u8] = br#""dt":["#;
/// What follows the gaps in a run of text, and in one of a call.
const RUNS: [&[u8]; 2] = [br#"],"texts":[""#, br#"],"args":[""#];
const SEPARATOR: &[u8] = br#"",""#;

static GAPS_FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(GAPS));

/// The first delta of a run stays apart, so that one piece can still be told from many.
pub fn joined(line: &[u8]) -> Cow<'_, [u8]> {
    let (mut short, mut rest) = (Vec::new(), line);
    while let Some(gaps) = GAPS_FINDER.find(rest).map(|at| at + GAPS.len())
        && let Some(length) = memchr(b']', &rest[gaps..])
    {
        short.reserve(rest.len());
        short.extend_from_slice(&rest[..gaps]);
        rest = &rest[gaps + length..];
        if let Some(key) = RUNS.into_iter().find(|key| rest.starts_with(key)) {
            short.extend_from_slice(key);
            rest = join_strings(&rest[key.len()..], &mut short);
        }
    }
    if short.is_empty() {
        return line.into();
    }
    short.extend_from_slice(rest);
    short.into()
}

/// `rest` starts inside the first string. Returns what is left from the last one's closing quote.
fn join_strings<'a>(mut rest: &'a [u8], short: &mut Vec<u8>) -> &'a [u8] {
    let mut separator = SEPARATOR;
    loop {
        rest = match rest {
            [b'"', b',', b'"', after @ ..] => {
                if !separator.is_empty() {
                    short.extend_from_slice(std::mem::take(&mut separator));
                }
                after
            }
            [b'\\', escaped, after @ ..] => {
                short.extend([b'\\', *escaped]);
                after
            }
            [] | [b'"', ..] => return rest,
            [byte, after @ ..] => {
                short.push(*byte);
                after
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    proptest! {
        #![proptest_config(crate::replay::tests::seeded())]

        #[test]
        fn joining_keeps_the_text_and_all_around_it(
            texts in prop::collection::vec(r#"(\\|"|,|\]|\n|好|a|"dt":\[){0,4}"#, 1..6),
        ) {
            let run = |dt: Value, texts: Value| json!({"before": texts[0], "dt": dt, "texts": texts, "after": [1]});
            let others = (texts.len() > 1).then(|| texts[1..].concat());
            let expected = run(json!([]), texts[..1].iter().cloned().chain(others).collect());
            let given = run(json!([3, 14]), json!(texts));
            let line = json!([given, given]).to_string();
            let found: Value = serde_json::from_slice(&joined(line.as_bytes())).unwrap();
            prop_assert_eq!(found, json!([expected, expected]));
        }
    }
}
