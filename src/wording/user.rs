//! What the user is told while a turn runs. The chat shows only the first line of a row until it is
//! opened, so that line carries the point.

use super::{Language, basis, say};
use crate::event::{Cause, Cut, Remedy, Rung, Stop};
use crate::guard::{Channel, Shape};
use crate::text::{head, one_line};

/// How much of a loop `/cot-guard last` shows.
const EXCERPT_CHARS: usize = 200;

pub fn cause(language: Language, cause: Cause) -> String {
    match cause {
        Cause::Ceiling => say!(language, "思考超过上限", "thinking past the ceiling"),
        Cause::MaxTokens => {
            say!(language, "思考用完了 maxTokens", "thinking that used up maxTokens")
        }
        Cause::Manual => say!(language, "你指出的循环", "the loop you pointed out"),
        Cause::CallStorm => say!(language, "同样的调用反复发出", "the same calls over and over"),
        Cause::NoAnswer => say!(language, "没有内容的回复", "a reply that said nothing"),
        Cause::Loop(Shape::Chant) => {
            say!(language, "短句反复重复", "short phrases repeated over and over")
        }
        Cause::Loop(Shape::Cycle) => say!(language, "原样循环", "an exact cycle"),
        Cause::Loop(Shape::Shuffle) => say!(language, "句子乱序重复", "repeated sentences"),
        Cause::Loop(Shape::Flood) => say!(language, "字符刷屏", "a flood of characters"),
        Cause::Loop(Shape::Churn) => {
            say!(language, "换着说法绕圈", "the same thoughts in other words")
        }
        Cause::Loop(Shape::Counter) => say!(language, "计数失控", "a runaway counter"),
        Cause::Loop(Shape::PseudoCall) => {
            say!(language, "写成文字的工具调用", "a tool call written as text")
        }
        Cause::Loop(Shape::Transition) => {
            say!(language, "回头重想", "second thoughts on a conclusion")
        }
        Cause::Loop(Shape::Phrases) => say!(language, "你列出的口头禅", "your listed phrases"),
    }
}

pub fn channel(language: Language, channel: Channel) -> String {
    match channel {
        Channel::Reasoning => say!(language, "思考", "reasoning"),
        Channel::Text => say!(language, "回复", "reply"),
        Channel::Arguments => say!(language, "调用参数", "arguments of a call"),
    }
}

fn place(language: Language, cut: &Cut) -> String {
    match cut.summary {
        true => say!(language, "历史摘要", "summary of the history"),
        false => channel(language, cut.channel),
    }
}

/// The row for a cut, which `/cot-guard last` shows again.
pub fn cut(language: Language, cut: &Cut, rung: Option<Rung>, observed: bool) -> String {
    let (what, part) = (cause(language, cut.cause), place(language, cut));
    let next = match cut.summary {
        true => say!(language, "历史保持不变", "the history stays as it was"),
        false => next_try(language, rung),
    };
    let mut lines = vec![match observed {
        true => say!(
            language,
            "仅观察，未作改动：{part}中出现{what}。",
            "Only observed, nothing changed: {what} in the {part}."
        ),
        false => {
            say!(language, "已截断{part}（{what}），{next}。", "Cut {what} in the {part}; {next}.")
        }
    }];
    if cut.channel == Channel::Arguments && !observed {
        lines.push(say!(language, "这条回复中的调用都没有执行。", "No call of that reply ran."));
    }
    lines.extend(cut.basis.map(|it| basis::basis(language, it)));
    let setting = cut.cause.setting();
    lines.push(say!(language, "由 {setting} 控制。", "Governed by {setting}."));
    lines.join("\n")
}

/// A further line for `/cot-guard last`, on the text after the onset.
pub fn excerpt(language: Language, repeated: &str, observed: bool) -> String {
    let excerpt = one_line(head(repeated, EXCERPT_CHARS));
    match observed {
        _ if excerpt.is_empty() => excerpt,
        true => say!(language, "\n重复部分的开头：{excerpt}", "\nIt begins: {excerpt}"),
        false => say!(language, "\n删除部分的开头：{excerpt}", "\nIt removed: {excerpt}"),
    }
}

pub fn unanswered(language: Language, rung: Option<Rung>) -> String {
    let next = next_try(language, rung);
    say!(language, "模型的回复没有实际内容，{next}。", "The model's reply was no answer; {next}.")
}

fn next_try(language: Language, rung: Option<Rung>) -> String {
    let Some(Rung { resume, of, remedy, .. }) = rung else {
        return say!(language, "不再继续", "giving up");
    };
    let how = match remedy {
        Remedy::Notice | Remedy::Compact => {
            say!(language, "提醒模型后自动继续", "told the model and resumed")
        }
        Remedy::Retry => {
            say!(language, "丢弃这次输出并重新请求", "discarded the attempt and asked again")
        }
        Remedy::SecondTry => say!(
            language,
            "如果任务需要这样的重复，第二次会放行",
            "if the task needs that repetition, a second try goes through"
        ),
        Remedy::Fallback => say!(language, "改试备用模型", "trying the fallback model"),
    };
    say!(language, "{how}（{resume}/{of}）", "{how} ({resume}/{of})")
}

pub fn cleaned(language: Language, steps: usize, chars: usize) -> String {
    match steps {
        0 => say!(
            language,
            "模型看到的历史中没有可清除的循环。",
            "The history that the model sees has no loop to remove."
        ),
        _ => say!(
            language,
            "已从模型看到的历史中清除 {chars} 个字符的旧循环，涉及 {steps} 步。\n聊天记录和会话日志保留原文。",
            "Removed {chars} characters of old loops from what the model sees (steps: {steps}).\nThe chat and the session's log keep the originals."
        ),
    }
}

pub fn compacted(language: Language, succeeded: bool) -> String {
    match succeeded {
        true => say!(
            language,
            "模型在很长的上下文中再次复发，已让 DSH 压缩较早的历史（compactOnRelapse）。",
            "The model relapsed in a long context, so DSH compacted the older history (compactOnRelapse)."
        ),
        false => say!(
            language,
            "DSH 未能压缩历史（compactOnRelapse），历史保持不变。",
            "DSH could not compact the history (compactOnRelapse), so it stays as it was."
        ),
    }
}

pub fn falling_back(language: Language, model: &str) -> String {
    let model = one_line(model);
    say!(
        language,
        "最后一次尝试改用 {model}，之后会换回你的模型。",
        "The last try goes to {model}; your own model returns afterwards."
    )
}

pub fn fallback_failed(language: Language, model: &str) -> String {
    let model = one_line(model);
    say!(
        language,
        "fallbackModel {model} 不存在或请求失败，已跳过，改用你的模型。请检查 fallbackModel 和 fallbackProvider。",
        "fallbackModel {model} does not exist or failed, so your own model gets the try. Check fallbackModel and fallbackProvider."
    )
}

/// The errors with which we end a request. DSH logs them, and may show them.
pub fn discarded(language: Language) -> String {
    say!(language, "cot-guard 丢弃了这次输出", "cot-guard discarded this attempt")
}

pub fn bad_summary(language: Language) -> String {
    say!(language, "cot-guard 拒绝了陷入循环的摘要", "cot-guard refused a summary that loops")
}

pub fn why_stopped(language: Language, stop: Stop) -> String {
    match stop {
        Stop::MaxResumes { cause: Cause::Loop(Shape::PseudoCall), .. } => {
            say!(
                language,
                "模型一再把工具调用写成文字",
                "the model kept writing tool calls as text"
            )
        }
        Stop::MaxResumes { cause: Cause::NoAnswer, .. } => {
            say!(
                language,
                "模型始终没有给出有内容的回答",
                "the model kept replying without an answer"
            )
        }
        Stop::MaxResumes { cause: Cause::CallStorm, .. } => {
            say!(language, "模型一再重复发出同样的调用", "the model kept making the same calls")
        }
        Stop::MaxResumes { cause: Cause::Manual, .. } => {
            say!(language, "你截断了它，而续跑次数已用完", "you cut it, and no resume was left")
        }
        Stop::MaxResumes { cause: Cause::Loop(Shape::Transition), .. } => {
            say!(
                language,
                "模型一再推翻自己的结论",
                "the model kept turning back on its conclusions"
            )
        }
        Stop::MaxResumes { cause: Cause::Loop(_), .. } => {
            say!(language, "模型一再陷入循环", "the model kept looping")
        }
        Stop::MaxResumes { .. } | Stop::Overrun { .. } => {
            say!(
                language,
                "模型思考到上限仍没有结论",
                "the model thought up to its limit without concluding"
            )
        }
        Stop::Endless => {
            say!(language, "模型的重复输出始终不结束", "the model's repetitive output did not end")
        }
        Stop::OnlyThought => say!(
            language,
            "模型两次都只思考而不回答",
            "the model only thought, twice, and gave no answer"
        ),
        Stop::Stalled { steps } => {
            say!(
                language,
                "连续 {steps} 步没有任何新进展",
                "{steps} steps in a row brought nothing new"
            )
        }
        Stop::MaxSteps { steps } => {
            say!(language, "已达到 {steps} 步的上限", "it reached the cap of {steps} steps")
        }
    }
}

/// The one line with which the turn fails.
pub fn failure(language: Language, stop: Stop) -> String {
    let why = why_stopped(language, stop);
    say!(language, "[cot-guard] 本轮已停止：{why}。", "[cot-guard] This turn was stopped: {why}.")
}

/// The reply that ends a turn: why, and what the user can do.
pub fn stopped(language: Language, stop: Stop, large_context: bool) -> String {
    let advice = match stop {
        Stop::MaxResumes { cause, .. } | Stop::Overrun { cause } if cause.is_overrun() => {
            let setting = cause.setting();
            say!(
                language,
                "可以把任务拆小、降低思考强度，或调高 {setting}。",
                "Try a smaller task or a lower reasoning effort, or raise {setting}."
            )
        }
        Stop::MaxResumes { resumes, cause: Cause::Loop(shape) } if shape != Shape::PseudoCall => {
            say!(
                language,
                "自动续跑 {resumes} 次后仍无进展。可以把任务拆小或换个说法、换一个模型，或新开会话。如果这些重复正是你要的，输入 /cot-guard off（命令行下设置 DSH_COT_GUARD=off）后重试。",
                "There was no progress after {resumes} resumes. Try a smaller or reworded task, another model, or a new session. If you wanted the repetition, type /cot-guard off (headless: set DSH_COT_GUARD=off) and ask again."
            )
        }
        Stop::MaxResumes { .. } | Stop::Overrun { .. } | Stop::OnlyThought => say!(
            language,
            "可以换个说法再问一次、换一个模型，或新开会话。",
            "Ask again in other words, or try another model or a new session."
        ),
        Stop::Endless => say!(
            language,
            "如果确实需要这么多内容，请让模型写一个脚本来生成。",
            "If you do need that much, ask for a script that generates it."
        ),
        Stop::Stalled { .. } => say!(
            language,
            "请看一下最近的工具结果，告诉模型换什么做法；如果这是预期的，调高 maxStalledSteps。",
            "Look at the last tool results and tell the model what to try instead, or raise maxStalledSteps if this was expected."
        ),
        Stop::MaxSteps { .. } => say!(
            language,
            "发送“继续”可以接着做，或调高 maxStepsPerTurn。",
            "Send \"continue\" to go on, or raise maxStepsPerTurn."
        ),
    };
    let compact = match large_context && !matches!(stop, Stop::MaxSteps { .. }) {
        true => say!(
            language,
            "上下文已经很长，这常常是原因：可以先输入 /compact。",
            " The context is long, which is a common cause: try /compact first."
        ),
        false => String::new(),
    };
    let failure = failure(language, stop);
    say!(language, "{failure}{advice}{compact}", "{failure} {advice}{compact}")
}

/// The line on standard error for a cut.
pub fn console_line(language: Language, cut: &Cut, rung: Option<Rung>, observed: bool) -> String {
    let (what, part) = (cause(language, cut.cause), place(language, cut));
    let (read, kept) = (cut.read_chars, cut.kept_chars);
    let next = rung.map(|_| next_try(language, rung));
    let next = next.map_or_else(String::new, |next| say!(language, "；{next}", "; {next}"));
    match observed {
        true => say!(
            language,
            "仅观察：{part}中出现{what}，本会在第 {read} 个字符处截断，前 {kept} 个正常。",
            "observing: would cut {what} in the {part} at {read} characters, of which {kept} were healthy."
        ),
        false => say!(
            language,
            "{part}中出现{what}，已在第 {read} 个字符处截断，前 {kept} 个正常{next}。",
            "cut {what} in the {part} at {read} characters, of which {kept} were healthy{next}."
        ),
    }
}
