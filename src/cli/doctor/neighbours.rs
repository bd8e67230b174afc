//! Other loop guards in a profile, how each is removed, and their settings in our terms.

use serde_json::{Map, Value, json};

use super::diagnosis::{Diagnosis, Migration, Reason, Removal};
use crate::cli::home::Home;
use crate::cli::profile::{ENTRY_ID, Entry, Profile, read_yaml};
use crate::cli::yaml;
use crate::config::Settings;
use crate::config::old_plugins::{
    COT_ANCHOR, OLD_PLUGINS, OldPlugin, RENAMED, THINK_BUDGET, is_module_of,
};

pub fn check(profile: &Profile, home: &Home) -> Diagnosis {
    let mut migration = Migration::default();
    for old in &OLD_PLUGINS {
        let removals = removals(old, profile);
        if !removals.is_empty() {
            migration.names.push(old.name);
            migration.removals.extend(removals);
            translate(old, settings(old, profile, home), &mut migration);
        }
    }
    if migration.names.is_empty() {
        return Diagnosis::Alone;
    }
    // The block replaces our `config:` whole, so it must carry what is there already.
    if !migration.config.is_empty() {
        let present = profile.config(ENTRY_ID).as_object().cloned().unwrap_or_default();
        migration.config.extend(present);
    }
    migration.file = profile.settings_file();
    Diagnosis::Neighbours(migration)
}

fn entries<'a>(old: &OldPlugin, profile: &'a Profile) -> impl Iterator<Item = &'a Entry> {
    profile.entries.iter().filter(|entry| entry.is_from(old.name))
}

/// A step for each way in which `old` comes into the profile. None, if it does not run there.
fn removals(old: &OldPlugin, profile: &Profile) -> Vec<Removal> {
    let is_old = |package: &&String| is_module_of(package, old.name);
    let mut running = entries(old, profile).filter(|entry| !entry.is_disabled()).peekable();
    let mut known = entries(old, profile).chain(profile.entry(old.id));
    if running.peek().is_none() && known.any(Entry::is_disabled) {
        return Vec::new();
    }
    // pnpm refuses to remove a package that it did not install.
    let bundles = profile.bundles.iter().filter(is_old).map(|package| {
        match profile.dependencies.contains(package) {
            true => Removal::Uninstall(package.clone()),
            false => Removal::Unlist(package.clone()),
        }
    });
    let inserts = running.filter_map(|entry| match &entry.bundle {
        None => Some(Removal::DeleteInsert(entry.name.clone())),
        Some(bundle) if is_old(&bundle) => None,
        Some(bundle) => Some(Removal::Disable { id: entry.id.clone(), bundle: bundle.clone() }),
    });
    bundles.chain(inserts).collect()
}

/// What its own settings page saved outranks its entry.
fn settings(old: &OldPlugin, profile: &Profile, home: &Home) -> Map<String, Value> {
    let saved = old
        .saved
        .and_then(|(file, pointer)| read_yaml(&home.0.join(file)).ok()??.pointer(pointer).cloned());
    let entry = entries(old, profile).last().or(profile.entry(old.id));
    let layers = entry.map(|entry| entry.config().clone()).into_iter().chain(saved);
    layers.filter_map(|layer| layer.as_object().cloned()).flatten().collect()
}

fn translate(old: &OldPlugin, theirs: Map<String, Value>, migration: &mut Migration) {
    let mut switches = Map::new();
    for (key, value) in theirs {
        match counterpart(old, &key, &value) {
            Ok(Value::Object(ours)) if old.shared_keys.contains(&key.as_str()) => {
                migration.config.extend(ours);
            }
            Ok(ours) => switches.extend(ours.as_object().cloned().unwrap_or_default()),
            Err(reason) => migration.left_out.push((key, value, reason)),
        }
    }
    // A master switch that is off outranks the keys below it.
    migration.config.extend(switches);
}

/// Our settings for one of theirs. None of them may leave loops uncut, or cut healthy work:
/// what the user turned off there was that plugin's detector, often because another did the job.
fn counterpart(old: &OldPlugin, key: &str, value: &Value) -> Result<Value, Reason> {
    let ours = match (old.name, key) {
        (_, "enableSoftCut" | "enableRepeat") if *value == false => {
            return Err(Reason::LeavesLoops);
        }
        (_, "includeSubagents") if *value == false => return Err(Reason::LeavesSubagents),
        (_, "threshold") if *value == 1 => return Err(Reason::CutsHealthyWork),
        (_, "enableTransition") if *value == true => return Err(Reason::CutsElsewhere),
        (THINK_BUDGET, "enabled") => json!({"enableThinkBudget": value}),
        (COT_ANCHOR, "enableSoftCut") => json!({}),
        (COT_ANCHOR, "anchorInjectionMode") if *value == "default" => json!({}),
        (COT_ANCHOR, "anchorInjectionMode") if *value == "disable" => {
            json!({"enableToolInject": false})
        }
        _ if old.shared_keys.contains(&key) => {
            let renamed = RENAMED.iter().find(|(old, _)| *old == key).map_or(key, |(_, new)| new);
            json!({renamed: value})
        }
        _ => return Err(Reason::NoEquivalent),
    };
    match Settings::read(&ours).1.pop() {
        Some(problem) if !yaml::is_computed(value) => Err(Reason::Invalid(problem.into())),
        _ => Ok(ours),
    }
}
