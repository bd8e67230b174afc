//! Keeps the table of messages in the docs true. `UPDATE_DOCS=1 cargo test catalog` writes it anew.

use std::fs;

use super::{Language, model, say};
use crate::budget::{Reminder, Rule, StepCounts};
use crate::config::{LanguageChoice, Settings};
use crate::event::{Cause, Remedy, Rung, Stop};
use crate::guard::{Channel, Shape};
use crate::progress::{Sameness, Stall};
use crate::text::token_tenths;

const TABLE_RULE: &str = "| --- | --- | --- |\n";

/// Each message, with when it is sent.
fn messages(language: Language) -> Vec<(String, String)> {
    let rung = |resume| Rung {
        resume,
        of: 3,
        earlier: resume - 1,
        ignored: resume > 1,
        remedy: Remedy::Notice,
    };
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
            all.push((when, model::resume(language, cause, channel, rung(n), false).text));
        }
    }
    let first = |cause| model::resume(language, cause, Channel::Reasoning, rung(1), false).text;
    let in_call = |cause| model::resume(language, cause, Channel::Arguments, rung(1), true).text;
    let second_try = |shape, channel| {
        model::resume(
            language,
            Cause::Loop(shape),
            channel,
            Rung { remedy: Remedy::SecondTry, ..rung(1) },
            false,
        )
        .text
    };
    let call = model::PastCall { name: "bash", arguments: "{…}", failed: false };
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
        (
            say!(language, "调用参数中的循环", "A loop in a call"),
            in_call(Cause::Loop(Shape::Chant)),
        ),
        (say!(language, "反复发出同样的调用", "A storm of calls"), in_call(Cause::CallStorm)),
        (
            say!(language, "交还的思考和回复", "What is handed back after these"),
            model::hand_back(language, Cause::Manual, true, "…", "…").unwrap().text,
        ),
        (
            say!(language, "第二次放行：回复", "A second try: a reply"),
            second_try(Shape::Counter, Channel::Text),
        ),
        (
            say!(language, "第二次放行：思考", "A second try: reasoning"),
            second_try(Shape::Counter, Channel::Reasoning),
        ),
        (
            say!(language, "第二次放行：调用", "A second try: a call"),
            second_try(Shape::Counter, Channel::Arguments),
        ),
        (
            say!(language, "第二次放行：示例调用", "A second try: a sample call"),
            second_try(Shape::PseudoCall, Channel::Text),
        ),
        (say!(language, "口头禅或复述", "A filler or an echo"), first(Cause::NoAnswer)),
        (say!(language, "只预告了下一步", "An announced step"), model::go_on(language).text),
        (
            say!(language, "替代旧的循环", "In place of an old loop"),
            model::cleaned_step(language, "", "", &[call]).text,
        ),
        (say!(language, "锚点", "Anchors"), model::anchors(language, &["…".into()]).text),
        (say!(language, "连续沉默", "A silent streak"), remind(Rule::Streak)),
        (say!(language, "单步思考过长", "A long thought"), remind(Rule::Length)),
        (say!(language, "之后的提醒", "Later reminders"), model::short_reminder(language, "").text),
        (say!(language, "没有回答", "No answer"), model::ask_for_answer(language, "").text),
        (say!(language, "停滞：调用", "A stall: calls"), nudge(Sameness::Calls)),
        (say!(language, "停滞：失败", "A stall: failures"), nudge(Sameness::Failure)),
        (say!(language, "停滞：重读", "A stall: rereading"), nudge(Sameness::Text)),
        (say!(language, "停滞：空操作", "A stall: no-ops"), nudge(Sameness::NoOp)),
        (say!(language, "停滞：等待", "A stall: waiting"), nudge(Sameness::Waiting)),
        (say!(language, "停滞：参数", "A stall: arguments"), nudge(rejected)),
        (
            say!(language, "替代结束本轮的回复", "In place of the reply that ends a turn"),
            model::stopped(language, Stop::OnlyThought, "", "").text,
        ),
        (
            say!(language, "给上级 agent", "To a parent agent"),
            model::stopped_subagent(language, Stop::OnlyThought),
        ),
        (say!(language, "系统提示词段落", "The prompt section"), model::prompt_section(choice)),
        ("`enableLlmRefine`".into(), model::refine_instructions(&Settings::default())),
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
