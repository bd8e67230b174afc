//! Other loop guards in a profile, and their settings in our terms.

use serde_json::{Map, Value, json};

use super::Diagnosis;
use crate::cli::home::Home;
use crate::cli::profile::{ENTRY_ID, Profile, read_yaml};
use crate::config::{RENAMED, Settings};

struct Guard {
    package: &'static str,
    id: &'static str,
    /// Keys that mean what ours do, under the same name or one in [`RENAMED`].
    same: &'static [&'static str],
    /// Where its own settings page saves, which outranks its entry.
    saved: fn(&Home) -> Option<Value>,
}

const GUARDS: [Guard; 5] = [
    Guard {
        package: "dsh-repeat-guard",
        id: "dsh-repeat-guard",
        same: &["fragments", "threshold"],
        saved: |home| read_yaml(&home.settings_file()).ok()??.get("repeat-guard").cloned(),
    },
    Guard {
        package: "dsh-think-budget",
        id: "think-budget",
        same: &[
            "maxReasoningCharsPerStep",
            "maxStepsWithoutConclusion",
            "minConclusionChars",
            "cooldownSteps",
            "maxRemindersPerTurn",
            "systemPromptSection",
            "downgradeReasoningEffort",
            "reminderTag",
            "logPath",
        ],
        saved: |_| None,
    },
    Guard {
        package: "dsh-cot-anchor",
        id: "dsh-cot-anchor",
        same: &[
            "enableToolInject",
            "enablePseudoTool",
            "enableNumberRunaway",
            "enableChurn",
            "enableRepeat",
            "minReasoningChars",
            "enableLlmRefine",
            "maxPoints",
            "maxPointChars",
            "llmRefineProvider",
            "llmRefineModel",
        ],
        saved: |home| read_yaml(&home.0.join("storages/cot-anchor.json")).ok()?,
    },
    Guard { package: "dsh-loop-rescue", id: "dsh-loop-rescue", same: &[], saved: |_| None },
    Guard { package: "dsh-loop-guard", id: "dsh-loop-guard", same: &[], saved: |_| None },
];

pub fn check(profile: &Profile, home: &Home) -> Diagnosis {
    let (mut packages, mut ours, mut dropped) = (Vec::new(), Map::new(), Vec::new());
    for guard in &GUARDS {
        let Some(theirs) = guard.settings(profile, home) else { continue };
        packages.push(guard.package);
        dropped.extend(guard.translate(theirs, &mut ours));
    }
    if packages.is_empty() {
        return Diagnosis::Alone;
    }
    // The block replaces our `config:` whole, so it must carry what is there already.
    if !ours.is_empty() {
        ours.extend(profile.config(ENTRY_ID).as_object().cloned().unwrap_or_default());
    }
    Diagnosis::Neighbours { packages, ours, dropped }
}

impl Guard {
    /// `None` if this guard does not run in the profile.
    fn settings(&self, profile: &Profile, home: &Home) -> Option<Map<String, Value>> {
        let inserted = profile.entries.iter().rfind(|entry| entry.is_from(self.package));
        let entries = || inserted.into_iter().chain(profile.entry(self.id));
        let installed = inserted.is_some() || profile.has_bundle(self.package);
        if !installed || entries().any(|entry| entry.is_disabled()) {
            return None;
        }
        let layers = entries().map(|entry| entry.config().clone()).chain((self.saved)(home));
        Some(layers.filter_map(|layer| layer.as_object().cloned()).flatten().collect())
    }

    /// Adds `theirs` to `ours`, and returns the keys that have no place there.
    fn translate(&self, theirs: Map<String, Value>, ours: &mut Map<String, Value>) -> Vec<String> {
        let (mut dropped, mut switches) = (Vec::new(), Map::new());
        for (key, value) in theirs {
            let same = self.same.contains(&key.as_str());
            let renamed = RENAMED.iter().find(|(old, _)| *old == key).map_or(&*key, |(_, new)| new);
            let config = if same { json!({renamed: value}) } else { self.switch(&key, &value) };
            match config.as_object().filter(|_| Settings::read(&config).1.is_empty()) {
                Some(config) if same => ours.extend(config.clone()),
                Some(config) => switches.extend(config.clone()),
                None => dropped.push(key),
            }
        }
        // A master switch that is off outranks the keys below it.
        ours.extend(switches);
        dropped
    }

    /// Our keys for one of its master switches, or null.
    fn switch(&self, key: &str, value: &Value) -> Value {
        match (self.id, key) {
            ("think-budget", "enabled") => json!({"enableThinkBudget": value}),
            ("dsh-cot-anchor", "enableSoftCut") if *value == false => json!({
                "enableRepeat": false, "enableChurn": false, "enableNumberRunaway": false,
                "enablePseudoTool": false, "enableTransition": false, "maxReasoningTokens": 0,
            }),
            ("dsh-cot-anchor", "enableSoftCut") => json!({}),
            ("dsh-cot-anchor", "anchorInjectionMode") if *value == "disable" => {
                json!({"enableToolInject": false})
            }
            ("dsh-cot-anchor", "anchorInjectionMode") if *value == "default" => json!({}),
            _ => Value::Null,
        }
    }
}
