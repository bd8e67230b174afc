use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

fn command(input: &str) -> Input {
    Input::Command { input: input.into(), warnings: vec![] }
}

fn calls(count: usize, kinds: usize) -> Vec<Input> {
    let calls: Vec<_> = (0..count)
        .map(|n| format!(r#"{{"command":"cat {}.go","description":"look {n}"}}"#, n % kinds))
        .collect();
    reply("", "", &Vec::from_iter(calls.iter().map(String::as_str)))
}

#[test]
fn a_storm_is_discarded_but_many_calls_and_asked_for_runs_are_not() {
    assert_eq!(actions(&mut session(json!({})), calls(600, 9)), "discard");
    assert_eq!(actions(&mut session(json!({})), calls(120, 40)), "");
    assert_eq!(actions(&mut session(json!({"guardReplies": false})), calls(600, 9)), "");
    let session = &mut session(json!({}));
    run(session, [prompt("Run the test 30 times.")]);
    assert_eq!(actions(session, calls(30, 1)), "");
}

#[test]
fn reasoning_after_a_call_is_judged_and_nothing_runs() {
    let inputs =
        [request(), delta(0, BlockKind::ToolCall, "{}"), delta(1, BlockKind::Reasoning, &chant())];
    assert_eq!(actions(&mut session(json!({})), inputs), "discard");
}

#[test]
fn a_loop_that_was_let_through_is_cut_when_the_guard_is_switched_on() {
    for switch in ["off", "observe"] {
        let session = &mut session(json!({}));
        let inputs = [command(switch), request(), delta(0, BlockKind::Reasoning, &chant())];
        assert_eq!(actions(session, inputs), "answer");
        assert_eq!(actions(session, [command("on")]), "close finish answer");
    }
}

#[test]
fn an_unloaded_plugin_cuts_nothing_but_resumes_what_it_has_cut() {
    let looping = || [request(), delta(0, BlockKind::Reasoning, &chant())];
    let session = &mut session(json!({}));
    run(session, looping().into_iter().chain([Input::Configure(None)]));
    assert_eq!(actions(session, boundary(Place::Stopping)), "tell say");
    assert_eq!(actions(session, looping()), "");
}

#[test]
fn a_summary_that_always_loops_is_tried_twice_until_something_changes() {
    let summary = || {
        [
            Input::Request { summary: true, adapter: Adapter::Deepseek },
            delta(0, BlockKind::Text, &chant()),
        ]
    };
    let asks_model = |session: &mut Session| {
        let outputs = run(session, summary());
        assert!(outputs.iter().any(|output| matches!(output, Output::Discard { .. })));
        outputs.contains(&Output::Watch)
    };
    let session = &mut session(json!({}));
    for change in [prompt("Go on."), Input::RequestFailed { context_full: true }, Input::Idle {}] {
        assert_eq!([(); 3].map(|()| asks_model(session)), [true, true, false]);
        run(session, [change]);
    }
    assert!(asks_model(session));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// The oracle weighs every character; the ceiling weighs only when it must.
    #[test]
    fn the_ceiling_falls_on_the_same_character_in_any_chunks(
        blocks in prop::collection::vec("[a-z一-龥🎉-🎓é ]{0,60}", 1..4),
        limit in 1u32..40,
        size in 1usize..70,
    ) {
        let mut weight = 0;
        let expected = blocks.concat().chars().position(|c| {
            weight += if ('一'..='龥').contains(&c) { 6 } else { 3 };
            weight > limit * 10
        });
        let mut session = session(json!({"maxReasoningTokens": limit}));
        session.handle(request());
        let mut before = 0;
        let cut = blocks.iter().zip(0..).find_map(|(block, index)| {
            session.handle(Input::BlockStart { index, kind: BlockKind::Reasoning });
            let chars: Vec<char> = block.chars().collect();
            let outputs: Vec<_> = chars.chunks(size).flat_map(|chunk| session.push(&String::from_iter(chunk))).collect();
            let kept = events(&outputs).first().map(|cut| before + cut["keptChars"].as_u64().unwrap() as usize);
            before += chars.len();
            kept
        });
        prop_assert_eq!(cut, expected);
    }

    #[test]
    fn inputs_in_any_order_leave_no_end_held_and_end_a_stream_once(picks in prop::collection::vec((0..15u8, 0..3u32), 0..40)) {
        let mut session = session(json!({"maxResumes": 1}));
        let (mut held, mut streaming) = (std::collections::HashSet::new(), false);
        for (pick, index) in picks {
            let input = match pick {
                0 | 1 => request(),
                2 => delta(index, BlockKind::Reasoning, &chant()),
                3 => delta(index, BlockKind::Reasoning, "Hm.\n好。\n好。\n"),
                4 => delta(index, BlockKind::Text, "I read it.\n<tool_call>\n{\"name\": \"a\", \"arguments\": {}}\n</tool_call>"),
                5 => delta(index, BlockKind::ToolCall, "{}"),
                6 | 7 => Input::BlockEnd { index },
                8 | 9 => finish(),
                10 => command(["on", "off", "cut"][index as usize]),
                11 => Input::RequestFailed { context_full: false },
                12 => prompt("Go on."),
                _ => boundary([Place::NextStep, Place::Stopping, Place::Retry][index as usize]).into_iter().last().unwrap(),
            };
            let (opens, finishes) = (pick <= 1, matches!(pick, 8 | 9));
            if pick == 11 {
                held.clear();
            }
            for output in session.handle(input) {
                match output {
                    Output::Watch => streaming = true,
                    Output::Hold { index } => prop_assert!(held.insert(index)),
                    Output::Close { index, .. } => drop(held.remove(&index)),
                    Output::Finish | Output::Discard { .. } => {
                        prop_assert!(std::mem::take(&mut streaming) || opens);
                        prop_assert!(held.is_empty() || output != Output::Finish);
                        held.clear();
                    }
                    _ => {}
                }
            }
            prop_assert!(!finishes || held.is_empty());
        }
    }
}
