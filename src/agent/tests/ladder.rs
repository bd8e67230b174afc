use serde_json::json;

use super::*;
use crate::budget::{Offer, Route};

fn looping() -> Vec<Input> {
    reply(&chant(), "", &[])
}

fn failed() -> Input {
    Input::RequestFailed { context_full: false }
}

fn route(model: &str) -> Route {
    Route { provider: "p".into(), model: model.into(), effort: None }
}

#[test]
fn each_rung_changes_something_and_the_top_fails_the_turn() {
    let session = &mut session(json!({}));
    let temperature = |current| [Input::Temperature { current }];
    assert_eq!(actions(session, looping()), "close finish");
    assert_eq!(actions(session, boundary(Place::Stopping)), "tell readHistory say");
    assert_eq!(actions(session, looping()), "discard");
    assert_eq!(actions(session, [failed()]), "retry");
    assert_eq!(actions(session, boundary(Place::Retry)), "tell readHistory");
    assert_eq!(run(session, temperature(None)), [Output::Temperature { value: Some(1.0) }]);
    assert_eq!(actions(session, looping()), "close finish");
    assert_eq!(actions(session, boundary(Place::Stopping)), "tell readHistory say");
    assert_eq!(run(session, temperature(Some(1.0))), [Output::Temperature { value: None }]);
    assert_eq!(actions(session, looping()), "close add finish");
    assert_eq!(actions(session, boundary(Place::Stopping)), "tell retract fail");
    assert_eq!(actions(session, [Input::Idle {}]), "wake");
}

#[test]
fn long_healthy_thinking_is_never_discarded() {
    let session = &mut session(json!({}));
    let letters = |n: u32| {
        n.wrapping_mul(2_654_435_761).to_le_bytes().map(|byte| char::from(b'a' + byte % 26))
    };
    let long: String = (1..700).flat_map(|n| letters(n).into_iter().chain([' '])).collect();
    for _ in 0..3 {
        assert_eq!(
            actions(session, reply(&format!("{long}.\n{}", chant()), "", &[])),
            "close finish"
        );
        run(session, boundary(Place::Stopping));
    }
}

#[test]
fn only_a_call_that_gets_somewhere_renews_the_ladder() {
    for (is_error, expected) in [(false, false), (true, true)] {
        let session = &mut session(json!({"maxResumes": 1}));
        run(session, looping().into_iter().chain(boundary(Place::Stopping)));
        run(session, step("", "", "cat a.go", is_error));
        assert_eq!(actions(session, looping()).contains("add"), expected);
    }
}

#[test]
fn the_last_try_goes_to_the_fallback_and_the_users_model_returns() {
    let session = &mut session(json!({"maxResumes": 1, "fallbackModel": "big"}));
    run(session, looping().into_iter().chain(boundary(Place::Stopping)));
    let look_up = Output::LookUp { current: route("own"), route: route("big") };
    assert_eq!(run(session, [Input::Model { current: route("own") }]), [look_up]);
    let offer = Some(Offer { efforts: vec![], default: None });
    assert!(
        run(session, [Input::LookedUp { current: route("own"), offer }])
            .contains(&Output::Model(route("big")))
    );
    run(session, [Input::Idle {}]);
    assert_eq!(
        run(session, [Input::Model { current: route("big") }]),
        [Output::Model(route("own"))]
    );
    assert_eq!(run(session, [Input::Model { current: route("big") }]), []);
}

#[test]
fn a_filler_after_a_cut_is_no_answer_and_an_announcement_gets_one_request() {
    let session = &mut session(json!({"maxResumes": 5}));
    run(session, looping().into_iter().chain(boundary(Place::Stopping)));
    assert_eq!(actions(session, reply("", "好。执行。", &[])), "discard");
    run(session, [failed()].into_iter().chain(boundary(Place::Retry)));
    for expected in ["say", ""] {
        let inputs =
            reply("", "Next I'll edit cache.py.", &[]).into_iter().chain(boundary(Place::Stopping));
        assert_eq!(actions(session, inputs), expected);
    }
}

#[test]
fn a_stop_that_other_input_outruns_still_fails_the_turn() {
    let session = &mut session(json!({"maxResumes": 0}));
    run(session, looping());
    assert_eq!(actions(session, boundary(Place::NextStep)), "tell retract");
    assert_eq!(actions(session, [request(), failed()]), "discard fail");
}

#[test]
fn a_reply_that_trails_off_is_cut_only_after_a_cut_and_never_on_the_last_rung() {
    let items = (3..19).map(|n| format!("{n}. A small, rusted, wooden shelf.\n"));
    let trailing = "Things in a garage:\n\n1. A ladder.\n2. Two cans of paint.\n".to_owned()
        + &String::from_iter(items);
    assert!(!actions(&mut session(json!({})), reply("", &trailing, &[])).contains("discard"));
    for (max_resumes, is_cut) in [(3, true), (1, false)] {
        let session = &mut session(json!({"maxResumes": max_resumes}));
        run(session, looping().into_iter().chain(boundary(Place::Stopping)));
        assert_eq!(actions(session, reply("", &trailing, &[])).contains("discard"), is_cut);
    }
}
