//! The loop detector: text in, a verdict out. `docs/detection.md` explains the method.
//!
//! [`signals`] measure what is new in the text, the fitted [`model`] scores them, and
//! [`repetition`] adds up the scores. [`sample`] and [`onset`] then describe the loop, and the
//! user's [`allowance`] may spare it. [`pseudo_call`], [`opt_in`] and [`fillers`] go by rules.

mod allowance;
pub mod arguments;
mod character;
mod cycle;
mod excerpt;
mod fences;
mod fillers;
mod memory;
pub mod model;
mod numbers;
mod onset;
mod opt_in;
mod pseudo_call;
mod repetition;
mod request;
mod sample;
pub mod signals;
#[cfg(test)]
mod tests;
pub mod tokens;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::allowance::Allowance;
use self::arguments::Unescaped;
pub use self::fillers::without_fillers;
use self::model::Model;
use self::opt_in::OptIn;
use self::repetition::Repetition;
use crate::config::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    Reasoning,
    Text,
    /// The JSON text of one call.
    Arguments,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    Chant,
    Cycle,
    Shuffle,
    Flood,
    Churn,
    Counter,
    PseudoCall,
    Transition,
    Phrases,
}

impl Shape {
    /// The key of the setting that governs this shape.
    pub fn setting(self) -> &'static str {
        match self {
            Self::Chant | Self::Cycle | Self::Shuffle | Self::Flood => "enableRepeat",
            Self::Churn => "enableChurn",
            Self::Counter => "enableNumberRunaway",
            Self::PseudoCall => "enablePseudoTool",
            Self::Transition => "enableTransition",
            Self::Phrases => "phrases",
        }
    }

    fn is_enabled(self, settings: &Settings) -> bool {
        match self {
            Self::Churn => settings.enable_churn,
            Self::Counter => settings.enable_number_runaway,
            _ => settings.enable_repeat,
        }
    }
}

/// A verdict. Both offsets are in bytes, on character boundaries, and `keep <= at`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub shape: Shape,
    /// Where the verdict fell.
    pub at: usize,
    /// Where the loop began; what comes before is worth keeping.
    pub keep: usize,
    /// Such repetition can be the task: rows that advance, data, code or a sample call.
    pub may_be_wanted: bool,
    pub basis: Basis,
}

/// What a verdict rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Basis {
    /// The text ends in exact copies of one passage, of this many characters each.
    Copies {
        copies: usize,
        characters: usize,
    },
    /// Short sentences in a row, and how many different ones.
    Fillers {
        count: usize,
        pool: usize,
    },
    /// Since the onset. The percentage is of the latest words.
    LittleNew {
        characters: usize,
        percent_new: usize,
        numbers_aside: bool,
    },
    /// A path in a call's arguments.
    Path {
        characters: usize,
    },
    #[default]
    Call,
    Listed {
        lines: u32,
    },
    TurnedBack,
}

/// The verdicts on a block that has ended, by how its reply turns out to end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Endings {
    pub stopped: Option<Loop>,
    pub out_of_tokens: Option<Loop>,
}

impl Loop {
    fn new(shape: Shape, at: usize, keep: usize, basis: Basis) -> Self {
        Self { shape, at, keep, may_be_wanted: false, basis }
    }
}

/// Watches one block. The verdict is the same however the block is chunked.
pub struct Detector {
    settings: Arc<Settings>,
    channel: Channel,
    repetition: Repetition,
    opt_in: Option<OptIn>,
    arguments: Unescaped,
}

impl Detector {
    pub fn new(settings: &Arc<Settings>, channel: Channel, allowance: &Allowance) -> Self {
        Self::with_model(settings, channel, allowance, None)
    }

    /// With another model than the compiled-in one, which is how a fit is cross-validated.
    pub fn with_model(
        settings: &Arc<Settings>,
        channel: Channel,
        allowance: &Allowance,
        model: Option<&'static Model>,
    ) -> Self {
        Self {
            settings: Arc::clone(settings),
            channel,
            repetition: Repetition::new(settings, channel, allowance, model),
            opt_in: OptIn::new(settings, channel),
            arguments: Unescaped::default(),
        }
    }

    /// Reads what is new in `text`, the whole block so far. Not to be called after a verdict.
    #[inline]
    pub fn advance(&mut self, text: &str) -> Option<Loop> {
        if self.channel == Channel::Arguments {
            self.arguments.read(text);
            let found = self.repetition.advance(&self.arguments.text)?;
            return Some(self.placed(found, text));
        }
        let listed = self.opt_in.as_mut().and_then(|rules| rules.advance(&self.settings, text));
        let found = self.repetition.advance(&text[..listed.map_or(text.len(), |found| found.at)]);
        found.map(|found| self.placed(found, text)).or(listed)
    }

    /// The block has ended: gives the verdicts that need the end. They hold only if the model
    /// went on to neither a real call nor an answer.
    pub fn finish(&mut self, text: &str) -> Endings {
        let found = (self.advance(text))
            .or_else(|| self.opt_in.as_mut()?.finish(&self.settings, text))
            .or_else(|| self.pseudo_call(text, None));
        if found.is_some() {
            return Endings { stopped: found, out_of_tokens: found };
        }
        let read = if self.channel == Channel::Arguments { &self.arguments.text } else { text };
        let Endings { stopped, out_of_tokens } = self.repetition.finish(read);
        let placed = |found| self.placed(found, text);
        Endings { stopped: stopped.map(placed), out_of_tokens: out_of_tokens.map(placed) }
    }

    /// A loop as it lies in the block's own text.
    fn placed(&self, found: Loop, text: &str) -> Loop {
        if self.channel == Channel::Arguments {
            let [at, keep] = [found.at, found.keep].map(|at| arguments::raw_offset(text, at));
            return Loop { at, keep, ..found };
        }
        // A loop of calls, or after one, needs the notice about calls and not the one about loops.
        self.pseudo_call(&text[..found.at], Some(found.keep)).unwrap_or(found)
    }

    fn pseudo_call(&self, text: &str, onset: Option<usize>) -> Option<Loop> {
        if !self.settings.enable_pseudo_tool || self.channel == Channel::Arguments {
            return None;
        }
        let allowance = self.repetition.allowance();
        pseudo_call::find(text, self.channel, allowance.topics(), onset)
            .filter(|call| !(call.may_be_wanted && allowance.call_granted))
    }
}
