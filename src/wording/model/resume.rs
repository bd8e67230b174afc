//! The notice after a cut: what happened, and what to do next.

use super::{Notice, notice};
use crate::event::{Cause, Remedy, Rung};
use crate::guard::{Channel, Shape};
use crate::wording::{Language, say};

/// `calls` is whether the cut reply had begun to make calls, which then did not run.
pub fn resume(
    language: Language,
    cause: Cause,
    channel: Channel,
    rung: Rung,
    calls: bool,
) -> Notice {
    let summary = say!(language, "已截断并继续", "cut and resumed");
    if rung.remedy == Remedy::SecondTry {
        return notice(summary, format!("[cot-guard] {}", second_try(language, cause, channel)));
    }
    let happened = what_happened(language, cause, channel, rung);
    let next = match (cause, channel) {
        _ if calls => call_again(language, rung),
        (Cause::NoAnswer, _) => act_now(language, rung),
        (Cause::Loop(Shape::PseudoCall), _) => call_properly(language, rung),
        _ if cause.is_overrun() => say!(
            language,
            "不要从头再想。它的最后一段附在下面，请从那里得出结论，然后调用工具或给出回答。",
            "Do not start over. Its last part follows: conclude from there, then call a tool or give your answer."
        ),
        (_, Channel::Reasoning) => act_now(language, rung),
        (_, _) => answer_whole(language, rung),
    };
    notice(summary, say!(language, "[cot-guard] {happened}{next}", "[cot-guard] {happened} {next}"))
}

fn what_happened(language: Language, cause: Cause, channel: Channel, rung: Rung) -> String {
    let part = match channel {
        Channel::Reasoning => say!(language, "思考", "thinking"),
        Channel::Text => say!(language, "回复", "reply"),
        Channel::Arguments => say!(language, "调用参数", "call"),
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
        (Cause::CallStorm, _) => say!(
            language,
            "你在一条回复里反复发出同样的调用。",
            "You made the same calls over and over in one reply."
        ),
        (Cause::NoAnswer, _) => {
            say!(language, "你上一条回复没有回答用户。", "Your last reply did not answer the user.")
        }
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
        _ if !rung.ignored => 0,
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

/// After a reply that only announced its next step.
pub fn go_on(language: Language) -> Notice {
    notice(
        say!(language, "请继续或收尾", "asked to go on or finish"),
        say!(
            language,
            "[cot-guard] 你预告了下一步，但没有调用工具，本轮会就此结束。还有事要做就现在调用工具。如果工作已完成，或者下一步需要用户同意，就到此为止：不要调用工具，给出最终回答。",
            "[cot-guard] You announced a next step and made no call, which ends the turn. If work remains, make the call now. If the work is done, or the step waits for the user's consent, stop: make no call, and give your final answer."
        ),
    )
}

/// It never asks for less, as the cut may have been wrong.
fn second_try(language: Language, cause: Cause, channel: Channel) -> String {
    match (cause, channel) {
        (Cause::Loop(Shape::PseudoCall), _) => say!(
            language,
            "你写出了一个工具调用，它没有被执行。如果你是想调用工具，请通过工具调用功能发起；如果它是给用户看的示例，请把完整的回答再写一遍。",
            "You wrote out a tool call, and it did not run. If you meant to call a tool, use the tool-calling interface. If it was a sample for the user, write the whole answer again."
        ),
        (_, Channel::Arguments) => say!(
            language,
            "你的调用因参数重复度很高而被中断，那条回复中的调用都没有执行。如果任务确实需要这些内容，请完整地重新发起调用，这次不会被中断。",
            "Your call was interrupted because its arguments were very repetitive, and no call of that reply ran. If the task needs that content, make the call again in full; it will not be interrupted."
        ),
        (_, Channel::Text) => say!(
            language,
            "你的回复因重复度很高而被中断。如果任务确实需要这些内容，请从头完整地再写一遍，不要省略，这次不会被中断。",
            "Your reply was interrupted because it was very repetitive. If the task needs that content, write it all again from the start, leaving nothing out; it will not be interrupted."
        ),
        (_, Channel::Reasoning) => say!(
            language,
            "你的思考因重复度很高而被中断。如果任务确实需要，可以照样继续，这次不会被中断；否则请调用工具或给出回答。",
            "Your thinking was interrupted because it was very repetitive. If the task needs that, go on as you were; it will not be interrupted. Otherwise call a tool or give your answer."
        ),
    }
}

fn call_again(language: Language, rung: Rung) -> String {
    match firmness(rung) {
        0 => say!(
            language,
            "那条回复中的调用都没有执行。请重新发起需要的调用，每个只发一次，参数只写必要的内容。",
            "No call of that reply ran. Make the calls that you need again, each once, with only what belongs in its arguments."
        ),
        _ => say!(
            language,
            "那条回复中的调用都没有执行。这次只发起一个调用，参数里不要写思考过程。",
            "No call of that reply ran. This time make a single call, and keep your thinking out of its arguments."
        ),
    }
}
