//! A built-in loop, run through the machine with the profile's settings.

use super::diagnosis::Diagnosis;
use crate::cli::profile::{ENTRY_ID, Entry, Profile};
use crate::config::{Mode, Settings};
use crate::replay::Sample;

const THOUGHT: &str = "两次扣减读到了同一个库存，所以要改成带条件的更新。\n";
const CHANT: &str = "好。\n执行。\n（写）\n";
/// Long enough for the lowest sensitivity.
const ROUNDS: usize = 400;

pub fn switched_off(profile: &Profile, settings: &Settings) -> Option<Diagnosis> {
    let variable = std::env::var("DSH_COT_GUARD").unwrap_or_default();
    let switches = [
        (profile.entry(ENTRY_ID).is_some_and(Entry::is_disabled), "disabled: true"),
        (!settings.enabled, "enabled: false"),
        (variable.trim().eq_ignore_ascii_case("off"), "DSH_COT_GUARD=off"),
    ];
    switches.into_iter().find(|&(off, _)| off).map(|(_, setting)| Diagnosis::Off { setting })
}

pub fn cut(settings: &Settings) -> Diagnosis {
    match Sample::reasoning("", THOUGHT.to_owned() + &CHANT.repeat(ROUNDS)).cut(settings) {
        Some(_) if settings.mode == Mode::Observe => Diagnosis::OnlyObserves,
        Some(cut) => Diagnosis::Cuts(cut),
        None if !settings.enable_repeat => Diagnosis::Off { setting: "enableRepeat: false" },
        None => Diagnosis::DoesNotCut,
    }
}
