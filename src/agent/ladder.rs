//! The resume ladder: each cut without progress is a rung, and the top one ends the turn.

use std::collections::HashSet;

use super::event::{Cause, Stop};

#[derive(Default)]
pub struct Ladder {
    /// Cuts since the last progress.
    cuts: u32,
    /// The last step was cut for thinking too long.
    overran: bool,
    /// Cuts of the whole turn. They pick the notice's words, so that no two in a row are alike.
    notices: u32,
    /// Fingerprints of the calls and remarks made so far.
    done: HashSet<u64>,
}

/// Where a resume stands, for its wording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rung {
    /// From 1, since the last progress.
    pub resume: u32,
    pub of: u32,
    /// Notices before this one in the turn.
    pub earlier: u32,
}

impl Ladder {
    pub fn climb(&mut self, cause: Cause, max_resumes: u32) -> Result<Rung, Stop> {
        let again = std::mem::replace(&mut self.overran, cause.is_overrun());
        self.cuts += 1;
        if again && cause.is_overrun() {
            return Err(Stop::Overrun { cause });
        }
        if self.cuts > max_resumes {
            return Err(Stop::MaxResumes { resumes: max_resumes });
        }
        self.notices += 1;
        Ok(Rung { resume: self.cuts, of: max_resumes, earlier: self.notices - 1 })
    }

    pub fn step_passed(&mut self) {
        self.overran = false;
    }

    /// Whether this call or remark is made for the first time.
    pub fn is_new(&mut self, fingerprint: u64) -> bool {
        self.done.insert(fingerprint)
    }

    /// Progress was made. Returns how many cuts it followed.
    pub fn renew(&mut self) -> u32 {
        std::mem::take(&mut self.cuts)
    }
}
