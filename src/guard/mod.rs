//! The loop detectors: text in, a verdict out. `docs/detection.md` explains the method.
//!
//! [`index`] reads the text and says what is new in it; each of the [`shapes`] turns that into a
//! suspect; the [`judge`] weighs the suspect by its [`register`] and the user's [`allowance`].

mod allowance;
mod census;
mod character;
mod excerpt;
mod fences;
mod index;
mod judge;
mod numbers;
mod onset;
mod opt_in;
mod pseudo_call;
mod register;
mod request;
mod shapes;
mod stretch;
mod stride;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::allowance::Allowance;
use self::index::{Index, STRIDE};
use self::judge::{Adjourned, End, Judge};
use self::opt_in::OptIn;
use self::shapes::Watcher;
use crate::config::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    Reasoning,
    Text,
    /// The JSON text of one call.
    Arguments,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
pub struct Basis {}

/// The verdicts on a block that has ended, by how its reply turns out to end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Endings {
    pub stopped: Option<Loop>,
    pub out_of_tokens: Option<Loop>,
}

/// A finished thought without its short chants, if it has any.
pub fn without_fillers(_thought: &str) -> Option<String> {
    None
}

impl Loop {
    fn new(shape: Shape, at: usize, keep: usize) -> Self {
        Self { shape, at, keep, may_be_wanted: false, basis: Basis {} }
    }
}

/// Bytes under which a block holds no loop, so that short blocks never pay for an index.
const SHORTEST: usize = 2 * STRIDE;

/// Watches one block of reasoning or text. The verdict is the same however the block is chunked.
pub struct Detector {
    settings: Arc<Settings>,
    judge: Judge,
    opt_in: Option<OptIn>,
    watch: Option<Box<Watch>>,
    /// Bytes that the index has read.
    read: usize,
}

struct Watch {
    index: Index,
    watchers: Vec<(Box<dyn Watcher>, Adjourned)>,
}

impl Detector {
    pub fn new(settings: &Arc<Settings>, channel: Channel, allowance: &Allowance) -> Self {
        Self {
            settings: Arc::clone(settings),
            judge: Judge::new(settings.sensitivity, channel, allowance),
            opt_in: OptIn::new(settings, channel),
            watch: None,
            read: 0,
        }
    }

    /// Reads what is new in `text`, the whole block so far. Not to be called after a verdict.
    #[inline]
    pub fn advance(&mut self, text: &str) -> Option<Loop> {
        let listed = self.opt_in.as_mut().and_then(|rules| rules.advance(&self.settings, text));
        let end = listed.map_or(text.len(), |found| found.at);
        while end >= SHORTEST.max(self.read + STRIDE) {
            let found = self.step(&text[..text.ceil_char_boundary(self.read + STRIDE)], End::Open);
            if found.is_some() {
                return found;
            }
        }
        listed
    }

    /// The block has ended: gives the verdicts that need the end. They hold only if the model
    /// went on to neither a real call nor an answer.
    pub fn finish(&mut self, text: &str) -> Endings {
        let found = self.last_verdict(text);
        Endings { stopped: found, out_of_tokens: found }
    }

    fn last_verdict(&mut self, text: &str) -> Option<Loop> {
        self.advance(text)
            .or_else(|| self.opt_in.as_mut()?.finish(&self.settings, text))
            .or_else(|| self.pseudo_call(text))
            .or_else(|| {
                if text.len() < SHORTEST { None } else { self.step(text, End::of_block(text)) }
            })
    }

    /// Reads the stride at the end of `text`, and asks every shape about it.
    fn step(&mut self, text: &str, end: End) -> Option<Loop> {
        let Watch { index, watchers } = &mut **self.watch.get_or_insert_with(|| {
            let watchers = shapes::enabled(&self.settings);
            let watchers = watchers.map(|watcher| (watcher, Adjourned::default())).collect();
            Box::new(Watch { index: Index::new(), watchers })
        });
        let stride = index.read(text);
        self.read = text.len();
        let found = watchers.iter_mut().find_map(|(watcher, adjourned)| {
            let suspect = watcher.watch(stride, text)?;
            let first = || watcher.first(&suspect, text);
            self.judge.convicts(&suspect, text, end, adjourned, first).then(|| Loop {
                shape: suspect.shape,
                at: text.len(),
                keep: watcher.keep(&suspect, text),
                may_be_wanted: false,
                basis: Basis {},
            })
        })?;
        // A call written over and over needs the notice about calls, not the one about loops.
        let call =
            self.pseudo_call(text).map(|call| Loop { keep: call.keep.min(found.keep), ..call });
        call.or(Some(found))
    }

    fn pseudo_call(&self, text: &str) -> Option<Loop> {
        if !self.settings.enable_pseudo_tool {
            return None;
        }
        let keep = pseudo_call::find(text, self.judge.allowance().topics())?;
        Some(Loop::new(Shape::PseudoCall, text.len(), keep))
    }
}
