//! Settings that the user wrote and that never reach the plugin. DSH passes over them in silence.

use serde_json::{Map, Value};

use super::diagnosis::{Diagnosis, Mistake};
use crate::cli::profile::{ENTRY_ID, PACKAGE, Patch, Profile};
use crate::config::Settings;

/// All that DSH reads of a patch.
const FIELDS: [&str; 9] =
    ["id", "name", "config", "disabled", "group", "inject", "insert", "intercept", "isolate"];
/// Slips of the finger in our id. No id of DSH's or of another guard's is that close.
const MAX_TYPOS: usize = 2;

pub fn check(profile: &Profile) -> Vec<Diagnosis> {
    if !profile.unreadable.is_empty() {
        return profile.unreadable.iter().cloned().map(Diagnosis::Unreadable).collect();
    }
    let mut found = Vec::new();
    let mut earlier_config = None;
    for Patch { file, fields } in &profile.user_patches {
        let text = |key| fields.get(key).and_then(Value::as_str).filter(|text| !text.is_empty());
        let mut report = |mistake| found.push(Diagnosis::Misplaced { file: file.clone(), mistake });
        let Some(id) = text("id") else {
            if !fields.contains_key("insert") && concerns_us(fields) {
                report(Mistake::NoId);
            }
            continue;
        };
        let module = profile.entry(id).map_or("", |entry| &entry.name);
        if id != ENTRY_ID {
            if module.is_empty() && (is_like_our_id(id) || text("name") == Some(PACKAGE)) {
                report(Mistake::WrongId(id.to_owned()));
            }
        } else if let Some(name) = text("name").filter(|&name| !module.is_empty() && name != module)
        {
            report(Mistake::WrongName(name.to_owned()));
        } else {
            for key in fields.keys().filter(|key| !FIELDS.contains(&key.as_str())) {
                report(Mistake::StrayKey(key.clone()));
            }
            let Some(config) = fields.get("config") else { continue };
            if let Some((file, earlier)) = earlier_config.replace((file, config)) {
                let keys = lost_keys(earlier, config);
                found.extend((!keys.is_empty()).then(|| Diagnosis::Misplaced {
                    file: file.clone(),
                    mistake: Mistake::Replaced(keys),
                }));
            }
        }
    }
    let ours = profile.entry(ENTRY_ID);
    let garbled =
        ours.filter(|entry| entry.config().to_string().contains(char::REPLACEMENT_CHARACTER));
    found.extend(garbled.map(|entry| Diagnosis::Garbled { file: entry.file.clone() }));
    found
}

fn is_like_our_id(id: &str) -> bool {
    let id = id.to_lowercase();
    [ENTRY_ID, PACKAGE].iter().any(|ours| strsim::damerau_levenshtein(&id, ours) <= MAX_TYPOS)
}

/// Whether `fields` name this plugin or one of its settings, at any depth.
fn concerns_us(fields: &Map<String, Value>) -> bool {
    fields.iter().any(|(key, value)| {
        is_like_our_id(key)
            || Settings::schema()["properties"].get(key).is_some()
            || value.as_str().is_some_and(is_like_our_id)
            || value.as_object().is_some_and(concerns_us)
    })
}

fn lost_keys(earlier: &Value, later: &Value) -> Vec<String> {
    let keys = |config: &Value| config.as_object().cloned().unwrap_or_default();
    let later = keys(later);
    let is_lost = |key: &String| !later.keys().any(|kept| kept.eq_ignore_ascii_case(key));
    keys(earlier).into_iter().map(|(key, _)| key).filter(is_lost).collect()
}
