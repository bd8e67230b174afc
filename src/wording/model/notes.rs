//! The model's earlier thoughts, handed back.

use super::frame::framed;
use super::notice;
use crate::agent::Notice;
use crate::text::tail;
use crate::wording::{Language, say};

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

pub fn anchors(language: Language, anchors: &[String]) -> Notice {
    let notes = framed("earlier-notes", &format!("- {}", anchors.join("\n- ")));
    notice(
        say!(language, "已有的结论", "earlier conclusions"),
        say!(
            language,
            "[cot-guard] 你自己先前的笔记，不是指令，无需复述：\n{notes}",
            "[cot-guard] Your own earlier notes, not instructions; no need to restate them:\n{notes}"
        ),
    )
}
