//! The shapes that a loop takes, each read off the shared index. To add one, write a [`Watcher`]
//! in a file beside these and list it at the end of this one.

use super::index::Stride;
use super::judge::Suspect;
use super::onset;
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

macro_rules! shapes {
    ($($file:ident::$watcher:ident if $switch:ident,)*) => {
        $(mod $file;)*

        /// The watchers that are switched on. Where two agree, the earlier names the loop.
        pub fn enabled(settings: &Settings) -> Vec<Box<dyn Watcher>> {
            let mut watchers = Vec::<Box<dyn Watcher>>::new();
            $(if settings.$switch {
                watchers.push(Box::<$file::$watcher>::default());
            })*
            watchers
        }
    };
}

shapes! {
    flood::Flood if enable_repeat,
    chant::Chant if enable_repeat,
    cycle::Cycle if enable_repeat,
    list::List if enable_repeat,
    shuffle::Shuffle if enable_repeat,
    babble::Babble if enable_repeat,
    rut::Rut if enable_repeat,
    counter::Counter if enable_number_runaway,
    churn::Churn if enable_churn,
}
