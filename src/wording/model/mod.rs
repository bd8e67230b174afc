//! What the model is sent. No notice quotes a loop or comes twice in a row in the same words:
//! either would start the next loop.

mod frame;
mod notes;
mod progress;
mod refine;
mod resume;

pub use notes::{anchors, last_thoughts};
pub use progress::{ask_for_answer, ending, nudge, prompt_section, reminder};
pub use refine::{RefineRequest, refine_request, says_none};
pub use resume::resume;

use crate::agent::Notice;

fn notice(summary: String, text: String) -> Notice {
    Notice { text, summary }
}
