//! The model-written, model-labelled cases in `__test__/fixtures`.

use serde::Deserialize;

use super::*;

#[derive(Deserialize)]
struct Case {
    id: String,
    channel: Channel,
    prompt: Option<String>,
    onset: Option<usize>,
    period: Option<usize>,
    shape: String,
    tool: Option<String>,
    text: String,
}

#[test]
fn every_loop_is_trimmed_to_its_onset_and_nothing_else_is_cut() {
    let cases = include_str!("../../../__test__/fixtures/cases.jsonl").lines();
    for case in cases.map(|line| serde_json::from_str::<Case>(line).unwrap()) {
        let allowance = Allowance::of(&case.prompt.unwrap_or_default());
        let ends = case.text.char_indices().map(|(at, _)| at).step_by(4);
        let found = stream(json!({}), case.channel, &allowance, &case.text, ends);
        assert_eq!(found.is_some(), case.onset.is_some(), "{}: {found:?}", case.id);
        if let Some((found, onset)) = found.zip(case.onset) {
            let off = case.text[..found.keep].chars().count().abs_diff(onset);
            assert!(off <= case.period.unwrap_or(0).max(200), "{} is off by {off}", case.id);
        }
    }
}

#[test]
fn every_stream_is_cut_or_gets_through_by_its_second_try() {
    let cases = include_str!("../../../__test__/fixtures/streams.jsonl").lines();
    let cases = cases.map(|line| serde_json::from_str::<Case>(line).unwrap());
    // A whole reply of calls is judged by the agent.
    for case in cases.filter(|case| case.tool.as_deref() != Some("*")) {
        let mut allowance = Allowance::of(&case.prompt.unwrap_or_default());
        let mut found = stream(json!({}), case.channel, &allowance, &case.text, []);
        if let Some(cut) = found.filter(|_| case.shape == "wanted") {
            allowance.grant_second_try(&cut);
            found = stream(json!({}), case.channel, &allowance, &case.text, []);
        }
        assert_eq!(found.is_some(), case.onset.is_some(), "{}: {found:?}", case.id);
        if case.channel == Channel::Arguments {
            assert!(found.is_some_and(|found| !found.may_be_wanted), "{}", case.id);
        }
    }
}
