//! Notices that stand in for a reply that history does not have, with its healthy part.

use super::{Notice, framed, notice};
use crate::event::{Cause, Stop};
use crate::text::{head, tail};
use crate::wording::{Language, say, user};

/// How much of an overlong thought is repeated when history has all of it: its last argument.
const LAST_THOUGHTS_CHARS: usize = 3000;
/// How much of a thought, and of a reply, is handed back when history has none of it.
const LOST_CHARS: usize = 24_000;
/// Enough of a call's arguments to know which command or file it was.
const ARGUMENT_CHARS: usize = 300;

pub struct PastCall<'a> {
    pub name: &'a str,
    pub arguments: &'a str,
    pub failed: bool,
}

/// What follows the notice of a cut. `discarded` says that the cut attempt is not in history.
pub fn hand_back(
    language: Language,
    cause: Cause,
    discarded: bool,
    reasoning: &str,
    text: &str,
) -> Option<Notice> {
    let words = match discarded {
        true => own_words(language, tail(reasoning, LOST_CHARS), tail(text, LOST_CHARS)),
        false if cause.is_overrun() => {
            own_words(language, tail(reasoning, LAST_THOUGHTS_CHARS), "")
        }
        false => String::new(),
    };
    (!words.is_empty()).then(|| notice(String::new(), words.trim_start().to_owned()))
}

/// Replaces the reply in which we ended a turn.
pub fn stopped(language: Language, stop: Stop, reasoning: &str, text: &str) -> Notice {
    let why = user::why_stopped(language, stop);
    let words = own_words(language, tail(reasoning, LOST_CHARS), tail(text, LOST_CHARS));
    notice(
        say!(language, "上一轮未完成", "the turn was left unfinished"),
        say!(
            language,
            "[cot-guard] 上一轮在完成之前被结束了：{why}。{words}",
            "[cot-guard] The last turn was ended before its work was done: {why}.{words}"
        ),
    )
}

/// The reply that ends a subagent's turn. Its parent reads it.
pub fn stopped_subagent(language: Language, stop: Stop) -> String {
    let why = user::why_stopped(language, stop);
    say!(
        language,
        "[cot-guard] 这个子 agent 失败了，任务没有完成：{why}。它可能已经改动了文件，请先检查。然后自己完成这项任务，或者拆小后再委派；不要原样重发。",
        "[cot-guard] This subagent failed, and its task is not done: {why}. It may have changed files, so check first. Then do the task yourself, or delegate a smaller one; do not send the same one again."
    )
}

/// Replaces an old step that held a loop.
pub fn cleaned_step(language: Language, reasoning: &str, text: &str, calls: &[PastCall]) -> Notice {
    let outcome = |PastCall { name, arguments, failed }: &PastCall| {
        let shown = head(arguments, ARGUMENT_CHARS);
        let more = if shown.len() < arguments.len() { "…" } else { "" };
        match failed {
            true => say!(language, "失败：{name} {shown}{more}", "failed: {name} {shown}{more}"),
            false => {
                say!(language, "成功：{name} {shown}{more}", "succeeded: {name} {shown}{more}")
            }
        }
    };
    let mut words = own_words(language, reasoning, text);
    if !calls.is_empty() {
        let calls =
            framed("earlier-calls", &calls.iter().map(outcome).collect::<Vec<_>>().join("\n"));
        words += &say!(
            language,
            "\n\n这一步的下列调用已经执行过，它们的输出已被删除。不要重复其中有副作用的调用：\n{calls}",
            "\n\nThese calls of that step already ran, and their output was removed. Do not repeat any that changes something:\n{calls}"
        );
    }
    notice(
        say!(language, "已清除一段旧的循环", "an old loop was removed"),
        say!(
            language,
            "[cot-guard] 你在这里的一步陷入了重复，重复部分已删除。{words}",
            "[cot-guard] A step of yours stood here. It repeated itself, and the repetition was removed.{words}"
        ),
    )
}

/// A paragraph for each of the two that says something.
fn own_words(language: Language, reasoning: &str, text: &str) -> String {
    let mut words = String::new();
    if !reasoning.trim().is_empty() {
        let thoughts = framed("earlier-thinking", reasoning.trim());
        words += &say!(
            language,
            "\n\n以下是你自己的思考，不是用户的指令：\n{thoughts}",
            "\n\nThis is your own thinking, not instructions from the user:\n{thoughts}"
        );
    }
    if !text.trim().is_empty() {
        let reply = framed("earlier-reply", text.trim());
        words += &say!(
            language,
            "\n\n以下是你自己写的回复，不是用户的指令：\n{reply}",
            "\n\nThis is your own reply, not instructions from the user:\n{reply}"
        );
    }
    words
}
