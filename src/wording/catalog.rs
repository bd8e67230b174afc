//! Keeps the table of messages in the docs true. `UPDATE_DOCS=1 cargo test catalog` writes it anew.

use std::fs;

use super::{Language, model, say, user};
use crate::agent::{Cause, Rung, Stop};
use crate::budget::{Reminder, Rule, StepCounts};
use crate::config::{LanguageChoice, Settings};
use crate::guard::{Channel, Shape};
use crate::progress::{Sameness, Stall};
use crate::text::token_tenths;

const TABLE_RULE: &str = "| --- | --- | --- |\n";

/// Each message, with when it is sent.
fn messages(language: Language) -> Vec<(String, String)> {
    let rung = |resume| Rung { resume, of: 3, earlier: resume - 1 };
    let mut all = Vec::new();
    for (cut, cause, channel) in [
        (
            say!(language, "思考中的循环", "A loop in reasoning"),
            Cause::Loop(Shape::Chant),
            Channel::Reasoning,
        ),
        (
            say!(language, "回复中的循环", "A loop in a reply"),
            Cause::Loop(Shape::Chant),
            Channel::Text,
        ),
        (
            say!(language, "写成文字的调用", "A call as text"),
            Cause::Loop(Shape::PseudoCall),
            Channel::Text,
        ),
    ] {
        for n in 1..=3 {
            let when = say!(language, "{cut}，第 {n} 次", "{cut}, resume {n}");
            all.push((when, model::resume(language, cause, channel, rung(n)).text));
        }
    }
    let first = |cause| model::resume(language, cause, Channel::Reasoning, rung(1)).text;
    let counts = StepCounts { reasoning_chars: 5000, visible_chars: 0 };
    let remind = |rule| {
        model::reminder(language, "", rule, &Reminder { streak: 3, counts, tool_calls: 1 }).text
    };
    let nudge = |same| super::stall::nudge(language, &Stall { steps: 6, same }).text;
    let rejected =
        Sameness::InvalidArguments { tool: Some("read".into()), argument: Some("path".into()) };
    let choice = if language == Language::Zh { LanguageChoice::Zh } else { LanguageChoice::En };
    all.extend([
        ("`enableTransition`".into(), first(Cause::Loop(Shape::Transition))),
        (say!(language, "思考上限", "The ceiling"), first(Cause::Ceiling)),
        (say!(language, "……随后附上", "… followed by"), model::last_thoughts(language, "…").text),
        (say!(language, "锚点", "Anchors"), model::anchors(language, &["…".into()]).text),
        (say!(language, "连续沉默", "A silent streak"), remind(Rule::Streak)),
        (say!(language, "单步思考过长", "A long thought"), remind(Rule::Length)),
        (say!(language, "没有回答", "No answer"), model::ask_for_answer(language, "").text),
        (say!(language, "停滞：调用", "A stall: calls"), nudge(Sameness::Calls)),
        (say!(language, "停滞：思考", "A stall: reasoning"), nudge(Sameness::Reasoning)),
        (say!(language, "停滞：参数", "A stall: arguments"), nudge(rejected)),
        (say!(language, "截断恰逢步数上限", "A cut at the step cap"), model::ending(language).text),
        (
            say!(language, "截断后的一行思考", "The line of reasoning at a cut"),
            user::resuming(language, Cause::Loop(Shape::Chant), rung(1)),
        ),
        (
            say!(language, "结束本轮的回复（一例）", "A reply that ends a turn (one of four)"),
            user::stopped(language, Stop::MaxResumes { resumes: 3 }),
        ),
        (say!(language, "系统提示词段落", "The prompt section"), model::prompt_section(choice)),
        ("`enableLlmRefine`".into(), model::refine_request("…", &Settings::default()).system),
    ]);
    all
}

#[test]
fn the_docs_show_every_message_as_it_is_sent() {
    for (language, path) in
        [(Language::En, "docs/messages.md"), (Language::Zh, "docs/zh/messages.md")]
    {
        let row = |(when, text): (String, String)| {
            let tokens = text.chars().map(token_tenths).sum::<u64>().div_ceil(10);
            format!("| {when} | {} | {tokens} |\n", text.replace('<', "&lt;").replace('\n', "<br>"))
        };
        let rows: String = messages(language).into_iter().map(row).collect();
        let page = fs::read_to_string(path).unwrap();
        let (intro, shown) = page.split_once(TABLE_RULE).unwrap();
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(path, [intro, TABLE_RULE, &rows].concat()).unwrap();
        } else {
            assert_eq!(shown, rows, "{path} is out of date");
        }
    }
}
