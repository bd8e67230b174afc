//! What the think budget says.

use super::Notice;
use super::notice;
use crate::budget::{Reminder, Rule};
use crate::config::LanguageChoice;
use crate::wording::{Language, say};

fn bracketed(language: Language, tag: &str) -> String {
    match tag.trim() {
        "" => say!(language, "[思考节拍]", "[Think budget]"),
        tag => format!("[{tag}]"),
    }
}

pub fn reminder(language: Language, tag: &str, rule: Rule, reminder: &Reminder) -> Notice {
    let tag = bracketed(language, tag);
    let (streak, chars) = (reminder.streak, reminder.counts.reasoning_chars);
    let why = match rule {
        Rule::Streak => say!(
            language,
            "你已连续 {streak} 步没有写出可见的结论。",
            "You have gone {streak} steps without a visible conclusion."
        ),
        Rule::Length => say!(
            language,
            "你上一步思考了 {chars} 个字符，却没有写出可见的结论。",
            "Your last step thought for {chars} characters and wrote no visible conclusion."
        ),
    };
    notice(
        say!(language, "请写出目前的结论", "asked for a visible conclusion"),
        say!(
            language,
            "{tag} {why}请用一两句话写出来（“还不确定”也可以），并在同一条回复里接着调用工具：只写文字会结束本轮。",
            "{tag} {why} State it briefly (\"not sure yet\" will do), in the same reply as your next tool call: text alone ends the turn."
        ),
    )
}

/// Every reminder after a turn's first.
pub fn short_reminder(language: Language, tag: &str) -> Notice {
    let tag = bracketed(language, tag);
    notice(
        say!(language, "请写出目前的结论", "asked for a visible conclusion"),
        say!(
            language,
            "{tag} 写一句目前的结论，并接着调用工具。",
            "{tag} State your conclusion so far, with your next call."
        ),
    )
}

pub fn ask_for_answer(language: Language, tag: &str) -> Notice {
    let tag = bracketed(language, tag);
    notice(
        say!(language, "请给出回答", "asked for the answer"),
        say!(
            language,
            "{tag} 你只思考了，用户还没有看到回答。请现在写出回答；如果还有事要做，就调用工具。",
            "{tag} You only thought, and the user has seen no answer. Write it now, or call a tool if work remains."
        ),
    )
}

/// The section of the system prompt. It depends on the settings alone, so the prefix cache holds.
pub fn prompt_section(choice: LanguageChoice) -> String {
    let section = |language| {
        say!(
            language,
            "工作时让用户看到进展：每隔几步、以及每次长时间思考之后，用一两句可见的话写出目前的结论，并在同一条回复里发起下一个工具调用。已经确定的事不要重新推导。",
            "Keep your progress visible: every few steps, and after any long thought, state your present conclusion in one or two visible sentences, in the same reply as your next tool call. Do not derive again what you have established."
        )
    };
    match choice {
        LanguageChoice::Auto => section(Language::En) + "\n" + &section(Language::Zh),
        choice => section(Language::chosen(choice, Language::En)),
    }
}
