//! The model's earlier thoughts, handed back.

use super::Notice;
use super::frame::framed;
use super::notice;
use crate::wording::{Language, say};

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
