//! What the model is sent. No notice quotes a loop or comes twice in a row in the same words:
//! either would start the next loop.

mod frame;
mod notes;
mod refine;
mod reminder;
mod resume;

pub use notes::anchors;
pub use refine::{RefineRequest, refine_request, says_none};
pub use reminder::{ask_for_answer, prompt_section, reminder, short_reminder};
pub use resume::{ending, last_thoughts, resume};

pub use crate::agent::Notice;

pub fn notice(summary: String, text: String) -> Notice {
    Notice { text, summary }
}
