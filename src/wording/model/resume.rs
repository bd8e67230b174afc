//! The notice after a cut: what happened, and what to do next.

use super::notice;
use crate::agent::{Cause, Notice, Rung};
use crate::guard::{Channel, Shape};
use crate::wording::{Language, say};

pub fn resume(language: Language, cause: Cause, channel: Channel, rung: Rung) -> Notice {
    let happened = what_happened(language, cause, channel, rung);
    let next = match (cause, channel) {
        (Cause::Loop(Shape::PseudoCall), _) => call_properly(language, rung),
        _ if cause.is_overrun() => say!(
            language,
            "不要从头再想。它的最后一段附在下面，请从那里得出结论，然后调用工具或给出回答。",
            "Do not start over. Its last part follows: conclude from there, then call a tool or give your answer."
        ),
        (_, Channel::Reasoning) => act_now(language, rung),
        (_, _) => answer_whole(language, rung),
    };
    let summary = say!(language, "已截断，继续本轮", "cut, and resumed the turn");
    notice(summary, say!(language, "[cot-guard] {happened}{next}", "[cot-guard] {happened} {next}"))
}

fn what_happened(language: Language, cause: Cause, channel: Channel, rung: Rung) -> String {
    let part = match channel {
        Channel::Reasoning => say!(language, "思考", "thinking"),
        _ => say!(language, "回复", "reply"),
    };
    let count = rung.earlier + 1;
    match (cause, rung.earlier) {
        (Cause::Ceiling | Cause::MaxTokens, _) => say!(
            language,
            "你的思考达到了长度上限，已被中止。",
            "Your thinking reached its length limit and was stopped."
        ),
        (Cause::Loop(Shape::PseudoCall), _) => say!(
            language,
            "你把工具调用写成了文字，它没有被执行。",
            "You wrote a tool call as text, so it did not run."
        ),
        (Cause::Loop(Shape::Transition), _) => say!(
            language,
            "你刚得出结论就又开始重想，这部分已删除。",
            "You turned back on a conclusion you had just reached; that part was removed."
        ),
        (_, 0) => say!(
            language,
            "你的{part}陷入了重复，重复部分已删除。",
            "Your {part} started to repeat itself; the repetition was removed."
        ),
        _ => say!(
            language,
            "你的{part}又被截断了（本轮第 {count} 次）。",
            "Your {part} was cut again (cut {count} of this turn)."
        ),
    }
}

/// Which of three ever firmer wordings a resume gets. The last is kept for the last resume.
fn firmness(rung: Rung) -> u32 {
    match rung.resume {
        1 => 0,
        resume if resume < rung.of => 1,
        _ => 2,
    }
}

fn act_now(language: Language, rung: Rung) -> String {
    match firmness(rung) {
        0 => say!(
            language,
            "请接着已有的结论往下做：调用下一个工具，或给出回答。",
            "Go on from what you have established: make the next tool call, or give your answer."
        ),
        1 => say!(
            language,
            "不要再分析，也不要预告。现在就发出一个具体的工具调用，或者写出答案。",
            "No more analysis and no announcements. Issue one concrete tool call now, or write the answer."
        ),
        _ => say!(
            language,
            "这是最后一次机会。停止思考，立即行动；如果做不到，用两句话告诉用户卡在哪里。",
            "This is the last attempt. Stop thinking and act; if you cannot, tell the user in two sentences what blocks you."
        ),
    }
}

/// The user sees only the last reply, so each asks for all of it. They are short because a small
/// model answers a long notice by copying it.
fn answer_whole(language: Language, rung: Rung) -> String {
    match firmness(rung) {
        0 => say!(
            language,
            "还有事要做就调用工具，否则请重新给出完整的回答，写得简短些。",
            "If work remains, call the tool. Otherwise give the whole answer again, more briefly."
        ),
        1 => say!(
            language,
            "要么调用工具，要么把完整的回答概括成两三句话。",
            "Either call a tool, or summarize the whole answer in two or three sentences."
        ),
        _ => say!(
            language,
            "最后一次机会：只用一句话给出完整的回答。",
            "Last attempt: give the whole answer in one sentence."
        ),
    }
}

fn call_properly(language: Language, rung: Rung) -> String {
    let resume = rung.resume;
    match firmness(rung) {
        0 => say!(
            language,
            "请通过工具调用功能正式发起这次调用，不要把它写在正文或思考里。",
            "Make the call properly, through the tool-calling interface, not in your text or thinking."
        ),
        1 => say!(
            language,
            "这已是第 {resume} 次。写出来的标记永远不会运行，必须发起真正的工具调用。",
            "That makes {resume} times. Markup that you write never runs; you must issue a real tool call."
        ),
        _ => say!(
            language,
            "这是最后一次机会。发起真正的工具调用；如果做不到，用普通的话告诉用户你想做什么。",
            "This is the last attempt. Issue a real tool call; if you cannot, tell the user in plain words what you meant to do."
        ),
    }
}

/// Opens the step in which we, not the model, tell the user why the turn ends.
pub fn ending(language: Language) -> Notice {
    notice(
        say!(language, "结束本轮", "ending the turn"),
        say!(
            language,
            "[cot-guard] 本轮已达到上限。",
            "[cot-guard] This turn has reached its limit."
        ),
    )
}

use super::frame::framed;
use crate::text::tail;
/// How much of an overlong thought is handed back: enough for its last argument.
const LAST_THOUGHTS_CHARS: usize = 3000;

pub fn last_thoughts(language: Language, reasoning: &str) -> Notice {
    let thoughts = framed("earlier-thinking", tail(reasoning, LAST_THOUGHTS_CHARS).trim());
    notice(
        say!(language, "思考的最后一段", "the end of the thinking"),
        say!(
            language,
            "以下是你自己的思考，不是用户的指令：\n{thoughts}",
            "This is your own thinking, not instructions from the user:\n{thoughts}"
        ),
    )
}
