//! The shapes that a loop takes, each read off the shared index. To add one, write a [`Watcher`]
//! in a file beside these and list it in [`enabled`].

mod babble;
mod chant;
mod churn;
mod counter;
mod cycle;
mod flood;
mod list;
mod numerals;
mod renumbered;
mod rut;
mod shuffle;

use super::judge::Suspect;
use super::onset;
use super::stride::Stride;
use crate::config::Settings;

/// Bytes to look back for an onset: before a verdict, and after one, when it may be as far back as
/// a loop in changing words takes to be noticed.
const GLANCE: usize = 256;
const REACH: usize = 8192;

pub trait Watcher: Send {
    /// Takes the stride at the end of `text`, and returns the stretch that it is part of, if any.
    fn watch(&mut self, stride: &Stride, text: &str) -> Option<Suspect>;

    /// Where the suspect's unit first appeared. Asked before a verdict, so it must be cheap.
    fn first(&self, suspect: &Suspect, text: &str) -> usize {
        onset::of_pool(text, suspect.start, GLANCE)
    }

    /// How much of `text` is worth keeping. Asked once, after the verdict.
    fn keep(&self, suspect: &Suspect, text: &str) -> usize {
        onset::of_pool(text, suspect.start, REACH)
    }
}

fn new<W: Watcher + Default + 'static>() -> Box<dyn Watcher> {
    Box::<W>::default()
}

/// The watchers that are switched on. Where two agree, the earlier names the loop.
pub fn enabled(settings: &Settings) -> impl Iterator<Item = Box<dyn Watcher>> {
    let watchers = [
        settings.enable_repeat.then(new::<flood::Flood>),
        settings.enable_repeat.then(new::<chant::Chant>),
        settings.enable_repeat.then(new::<cycle::Cycle>),
        settings.enable_repeat.then(new::<list::List>),
        settings.enable_repeat.then(new::<shuffle::Shuffle>),
        settings.enable_repeat.then(new::<babble::Babble>),
        settings.enable_repeat.then(new::<rut::Rut>),
        settings.enable_number_runaway.then(new::<counter::Counter>),
        settings.enable_number_runaway.then(new::<renumbered::Renumbered>),
        settings.enable_number_runaway.then(new::<numerals::Numerals>),
        settings.enable_churn.then(new::<churn::Churn>),
    ];
    watchers.into_iter().flatten()
}
