//! The machine, as plain lists of inputs and outputs.

mod ladder;
mod reminders;
mod replies;

use std::sync::Arc;

use serde_json::Value;

use super::*;
use crate::config::Settings;
use crate::wording::Language;

const THOUGHT: &str = "The price is read before the cache is cleared, so the order matters.\n";

fn chant() -> String {
    THOUGHT.to_owned() + &"OK.\nGo.\nNow.\n".repeat(200)
}

/// A machine at the start of a turn.
fn session(config: Value) -> Session {
    let (settings, problems) = Settings::read(&config);
    assert_eq!(problems, []);
    let mut session = Session::new(Arc::new(settings), Language::En);
    run(&mut session, [Input::Turn { number: 1 }, prompt("Fix the stale price.")]);
    session
}

fn run(session: &mut Session, inputs: impl IntoIterator<Item = Input>) -> Vec<Output> {
    inputs.into_iter().flat_map(|input| session.handle(input)).collect()
}

/// The outputs by their types, less those that only inform.
fn actions(session: &mut Session, inputs: impl IntoIterator<Item = Input>) -> String {
    let types = run(session, inputs)
        .into_iter()
        .map(|output| serde_json::to_value(output).unwrap()["type"].as_str().unwrap().to_owned());
    let informs = |name: &String| ["report", "print", "watch"].contains(&name.as_str());
    types.filter(|name| !informs(name)).collect::<Vec<_>>().join(" ")
}

/// The events among the outputs, as the event log has them.
fn events(outputs: &[Output]) -> Vec<Value> {
    let reports = outputs.iter().filter(|output| matches!(output, Output::Report(_)));
    reports.map(|report| serde_json::to_value(report).unwrap()).collect()
}

fn prompt(text: &str) -> Input {
    Input::Message { author: Author::User, text: text.into() }
}

fn request() -> Input {
    Input::Request { summary: false, adapter: Adapter::Deepseek }
}

fn delta(index: u32, kind: BlockKind, text: &str) -> Input {
    let tool = (kind == BlockKind::ToolCall).then(|| "bash".into());
    Input::Delta { index, kind, text: text.into(), tool }
}

fn finish() -> Input {
    Input::Finish { ending: Ending::Normal, signed: true, now_ms: 0 }
}

fn boundary(place: Place) -> [Input; 2] {
    [
        Input::StepEnded { place },
        Input::Boundary { place, now_ms: 0, busy: false, host_reminds: false },
    ]
}

/// A whole reply, each block of which closes before the next starts.
fn reply(reasoning: &str, text: &str, calls: &[&str]) -> Vec<Input> {
    let said = [(BlockKind::Reasoning, reasoning), (BlockKind::Text, text)];
    let blocks = said.into_iter().chain(calls.iter().map(|call| (BlockKind::ToolCall, *call)));
    let blocks = blocks.filter(|(_, text)| !text.is_empty()).zip(0..);
    let chunks = blocks
        .flat_map(|((kind, text), index)| [delta(index, kind, text), Input::BlockEnd { index }]);
    [request()].into_iter().chain(chunks).chain([finish()]).collect()
}

/// A step that makes one call, whose result is its own command, up to the boundary after it.
fn step(reasoning: &str, text: &str, command: &str, is_error: bool) -> Vec<Input> {
    let arguments = format!(r#"{{"command":"{command}"}}"#);
    let mut inputs = reply(reasoning, text, &[&arguments]);
    let (name, text) = ("bash".into(), command.into());
    inputs.push(Input::ToolResult {
        name,
        arguments,
        text,
        attachments: vec![],
        is_error,
        now_ms: 0,
    });
    inputs.extend(boundary(Place::NextStep));
    inputs
}
