//! The resume ladder: each cut without progress is a rung with a remedy, and the top one ends the turn.

use std::collections::HashSet;

use crate::config::Settings;
use crate::event::{Cause, Event, Remedy, Rung, Stop};
use crate::guard::{Channel, Shape};

/// Healthy characters up to which an attempt is cheap to write again.
const LITTLE_CHARS: usize = 2000;
/// A second try runs at least this far, so one that is cut later did not end.
pub const SECOND_TRY_CHARS: usize = 100_000;
/// The cut of a turn that is its second relapse.
const SECOND_RELAPSE: u32 = 3;

#[derive(Default)]
pub struct Ladder {
    /// Resumes since the last progress.
    resumes: u32,
    /// Those of them that followed a cut.
    cuts: u32,
    last_remedy: Option<Remedy>,
    /// The last attempt was cut for thinking too long.
    overran: bool,
    /// Notices of the whole turn. They pick the next one's words, so that no two in a row are alike.
    notices: u32,
    /// One of them came since the last progress.
    told: bool,
    /// Cuts of loops in the whole turn.
    loops: u32,
    /// Fingerprints of the remarks made so far.
    remarks: HashSet<u64>,
}

/// What went wrong with an attempt.
pub struct Setback {
    pub cause: Cause,
    pub channel: Channel,
    pub may_be_wanted: bool,
    pub read_chars: usize,
    /// What discarding the attempt would lose.
    pub healthy_chars: usize,
}

impl Ladder {
    /// `can_fall_back` is whether there is another model to try.
    pub fn climb(
        &mut self,
        setback: &Setback,
        settings: &Settings,
        can_fall_back: bool,
    ) -> Result<Rung, Stop> {
        let Setback { cause, may_be_wanted, .. } = *setback;
        let again = std::mem::replace(&mut self.overran, cause.is_overrun());
        self.resumes += 1;
        self.cuts += u32::from(cause != Cause::NoAnswer);
        self.loops += u32::from(cause != Cause::NoAnswer && !cause.is_overrun() && !may_be_wanted);
        let (resume, of) = (self.resumes, settings.max_resumes);
        if again && cause.is_overrun() {
            return Err(Stop::Overrun { cause });
        } else if may_be_wanted && setback.read_chars >= SECOND_TRY_CHARS && self.notices > 0 {
            return Err(Stop::Endless);
        } else if resume > of {
            return Err(Stop::MaxResumes { resumes: of, cause });
        }
        let remedy = if may_be_wanted {
            Remedy::SecondTry
        } else if resume == of && can_fall_back {
            Remedy::Fallback
        } else if self.suits_retry(setback) {
            Remedy::Retry
        } else {
            Remedy::Notice
        };
        self.last_remedy = Some(remedy);
        let rung = Rung { resume, of, earlier: self.notices, ignored: self.told, remedy };
        if remedy != Remedy::Retry {
            (self.notices, self.told) = (self.notices + 1, true);
        }
        Ok(rung)
    }

    /// A retry tells the model nothing, so it suits only a fault that other sampling can cure.
    fn suits_retry(&self, setback: &Setback) -> bool {
        let by_chance = match setback.cause {
            Cause::Loop(Shape::PseudoCall | Shape::Transition) => false,
            Cause::Loop(_) | Cause::Manual | Cause::NoAnswer => true,
            Cause::Ceiling | Cause::MaxTokens | Cause::CallStorm => false,
        };
        // Told of a loop in its reply, a model tends to copy what was kept, so there a retry goes first.
        let is_due = match setback.channel {
            Channel::Arguments => false,
            Channel::Reasoning => self.resumes > 1,
            Channel::Text => true,
        };
        let alternates = self.last_remedy != Some(Remedy::Retry);
        by_chance && is_due && alternates && setback.healthy_chars <= LITTLE_CHARS
    }

    pub fn has_relapsed_twice(&self) -> bool {
        self.loops >= SECOND_RELAPSE
    }

    /// The context was compacted for the coming request.
    pub fn compacted(&mut self) {
        self.last_remedy = self.last_remedy.max(Some(Remedy::Compact));
    }

    /// The coming request does not go to `fallbackModel` after all.
    pub fn skip_fallback(&mut self) {
        self.last_remedy = Some(Remedy::Notice);
    }

    /// Counts a cut that a log recorded, whose remedy was not ours to choose.
    pub fn note_cut(&mut self) {
        self.cuts += 1;
    }

    pub fn step_passed(&mut self) {
        self.overran = false;
    }

    /// Whether this remark is made for the first time.
    pub fn is_new(&mut self, fingerprint: u64) -> bool {
        self.remarks.insert(fingerprint)
    }

    /// Progress was made, so the ladder starts from its foot again.
    pub fn renew(&mut self) -> Option<Event> {
        (self.resumes, self.told) = (0, false);
        let (cuts, remedy) = (std::mem::take(&mut self.cuts), self.last_remedy.take());
        (cuts > 0).then_some(Event::Recovered { cuts, remedy })
    }
}
