//! What the user is told while a turn runs.

use super::{Language, say};
use crate::agent::{Cause, Event, Report, Rung, Stop};
use crate::guard::{Channel, Shape};

pub fn cause(language: Language, cause: Cause) -> String {
    match cause {
        Cause::Ceiling => say!(language, "思考超过上限", "thinking past the ceiling"),
        Cause::MaxTokens => {
            say!(language, "思考用完了 maxTokens", "thinking that used up maxTokens")
        }
        Cause::Manual => say!(language, "你指出的循环", "the loop you pointed out"),
        Cause::Loop(Shape::Chant) => say!(language, "短句复读", "a chant"),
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
        Channel::Arguments => say!(language, "调用参数", "arguments of a call"),
        Channel::Text => say!(language, "回复", "reply"),
    }
}

/// The line of reasoning that shows a cut in the chat.
pub fn resuming(language: Language, why: Cause, rung: Rung) -> String {
    let (what, Rung { resume, of, .. }) = (cause(language, why), rung);
    say!(
        language,
        "[cot-guard] 检测到{what}，已截断并自动继续（{resume}/{of}）。",
        "[cot-guard] Cut {what}; resuming ({resume}/{of})."
    )
}

/// The reply that ends a turn: why, and what the user can do.
pub fn stopped(language: Language, stop: Stop) -> String {
    let why = match stop {
        Stop::MaxResumes { resumes } => say!(
            language,
            "模型陷入循环，自动续跑 {resumes} 次后仍无进展。可以把任务拆小或换个说法、换一个模型，或新开会话。如果这些重复正是你要的，输入 /cot-guard off（命令行下设置 DSH_COT_GUARD=off）后重试。",
            "the model kept looping, with no progress after {resumes} resumes. Try a smaller or reworded task, another model, or a new session. If you wanted the repetition, type /cot-guard off (headless: set DSH_COT_GUARD=off) and ask again."
        ),
        Stop::Overrun { cause } => {
            let setting = cause.setting();
            say!(
                language,
                "模型连续两次思考到上限，仍没有结论。可以把任务拆小、降低思考强度，或调高 {setting}。",
                "the model thought up to its limit twice in a row without concluding. Try a smaller task or a lower reasoning effort, or raise {setting}."
            )
        }
        Stop::Stalled { steps } => say!(
            language,
            "连续 {steps} 步没有任何新进展。请看一下最近的工具结果，告诉模型换什么做法；如果这是预期的，调高 maxStalledSteps。",
            "{steps} steps in a row brought nothing new. Look at the last tool results and tell the model what to try instead, or raise maxStalledSteps if this was expected."
        ),
        Stop::MaxSteps { steps } => say!(
            language,
            "已达到 {steps} 步的上限。发送“继续”可以接着做，或调高 maxStepsPerTurn。",
            "it reached the cap of {steps} steps. Send \"continue\" to go on, or raise maxStepsPerTurn."
        ),
    };
    say!(language, "[cot-guard] 本轮已停止：{why}", "[cot-guard] This turn was stopped: {why}")
}

/// The line on standard error for an event, if it gets one.
pub fn console_line(language: Language, report: &Report) -> Option<String> {
    let Event::Cut(cut) = &report.event else { return None };
    let (what, part) = (cause(language, cut.cause), channel(language, cut.channel));
    let (read, kept) = (cut.read_chars, cut.kept_chars);
    Some(if report.observed {
        say!(
            language,
            "仅观察：{part}中出现{what}，本会在第 {read} 个字符处截断，保留 {kept} 个。",
            "observing: would cut {what} in the {part} at {read} characters, keeping {kept}."
        )
    } else {
        say!(
            language,
            "{part}中出现{what}，已在第 {read} 个字符处截断，保留 {kept} 个。",
            "cut {what} in the {part} at {read} characters, keeping {kept}."
        )
    })
}

/// A warning, if any of the plugins that we replace are loaded too.
pub fn old_plugins(language: Language, loaded: &[&str]) -> Option<String> {
    let names = loaded.join(" ");
    (!names.is_empty()).then(|| {
        say!(
            language,
            "同时加载了 {names}，两边会重复截断和提醒。移除方法：dsh plugin --profile <名称> remove {names}",
            "also loaded: {names}, so cuts and reminders will come twice. To remove: dsh plugin --profile <name> remove {names}"
        )
    })
}

pub fn log_failed(language: Language, path: &str, error: &str) -> String {
    say!(
        language,
        "无法写入事件日志 {path}：{error}。防护不受影响。",
        "cannot write the event log {path}: {error}. The guard is not affected."
    )
}
