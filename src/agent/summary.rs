//! DSH's summary of the history, which replaces that history unless its request fails.

use super::answer;
use super::input::BlockKind;
use super::output::Output;
use super::reply::Reply;
use super::session::Session;
use crate::wording::user;

/// Summaries in a row that may loop before DSH's own further tries are refused unasked.
const SUMMARY_TRIES: u32 = 2;

impl Session {
    /// With no turn under way, the user has typed `/compact`, which always gets its try.
    pub(super) fn refuses_summaries(&self) -> bool {
        self.bad_summaries >= SUMMARY_TRIES && self.turn.is_some() && self.acts()
    }

    /// A summary has ended by itself with no loop in it.
    pub(super) fn judge_summary(&mut self, reply: &Reply) {
        let is_filler = |text| answer::is_filler(text, &self.settings);
        let text = reply.joined(BlockKind::Text);
        if self.acts() && self.settings.guard_replies && !text.is_empty() && is_filler(&text) {
            return self.refuse_summary();
        }
        (self.bad_summaries, self.context_tokens) = (0, 0);
        if let Some(turn) = &mut self.turn {
            turn.reasoning_lost = true;
        }
    }

    pub(super) fn refuse_summary(&mut self) {
        self.bad_summaries += 1;
        self.outputs.push(Output::Discard { message: user::bad_summary(self.language()) });
        // No boundary follows a summary that the user asked for.
        if self.turn.is_none() {
            self.outputs.append(&mut self.deferred);
        }
    }
}
