//! What the model is sent. No notice quotes a loop or comes twice in a row in the same words:
//! either would start the next loop.

mod frame;
mod notes;
mod past;
mod refine;
mod reminder;
mod resume;

pub use frame::framed;
pub use notes::anchors;
pub use past::{PastCall, cleaned_step, hand_back, stopped, stopped_subagent};
pub use refine::{refine_instructions, says_none};
pub use reminder::{ask_for_answer, prompt_section, reminder, short_reminder};
pub use resume::{go_on, resume};

/// One message to the model.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Notice {
    pub text: String,
    /// A line for the host's list of messages.
    pub summary: String,
}

impl Notice {
    /// Both as one message.
    pub fn then(self, next: Self) -> Self {
        Self { text: self.text + "\n\n" + &next.text, summary: self.summary }
    }
}

pub fn notice(summary: String, text: String) -> Notice {
    Notice { text, summary }
}
