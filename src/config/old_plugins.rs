//! The other loop guards, and what their settings are called here.

pub struct OldPlugin {
    /// Its package's name, without a scope.
    pub name: &'static str,
    /// The id of its entry in a profile.
    pub id: &'static str,
    /// Keys that we have too, under the same name or one in [`RENAMED`].
    pub shared_keys: &'static [&'static str],
    /// Where its settings page saves: a file in DSH's home, and a JSON pointer into it.
    pub saved: Option<(&'static str, &'static str)>,
}

pub const REPEAT_GUARD: &str = "dsh-repeat-guard";
pub const THINK_BUDGET: &str = "dsh-think-budget";
pub const COT_ANCHOR: &str = "dsh-cot-anchor";

pub const OLD_PLUGINS: [OldPlugin; 6] = [
    OldPlugin {
        shared_keys: &["fragments", "threshold"],
        saved: Some(("settings.yaml", "/repeat-guard")),
        ..named(REPEAT_GUARD)
    },
    OldPlugin {
        shared_keys: &[
            "enableToolInject",
            "enablePseudoTool",
            "enableNumberRunaway",
            "enableChurn",
            "enableRepeat",
            "enableTransition",
            "minReasoningChars",
            "enableLlmRefine",
            "maxPoints",
            "maxPointChars",
            "llmRefineProvider",
            "llmRefineModel",
        ],
        saved: Some(("storages/cot-anchor.json", "")),
        ..named(COT_ANCHOR)
    },
    OldPlugin {
        id: "think-budget",
        shared_keys: &[
            "maxReasoningCharsPerStep",
            "maxStepsWithoutConclusion",
            "minConclusionChars",
            "cooldownSteps",
            "maxRemindersPerTurn",
            "systemPromptSection",
            "downgradeReasoningEffort",
            "includeSubagents",
            "reminderTag",
            "logPath",
        ],
        ..named(THINK_BUDGET)
    },
    named("dsh-loop-rescue"),
    named("dsh-loop-guard"),
    named("dsh-loop-recover"),
];

/// Their keys whose setting has another name here.
pub const RENAMED: [(&str, &str); 5] = [
    ("fragments", "phrases"),
    ("maxPoints", "maxAnchors"),
    ("maxPointChars", "maxAnchorChars"),
    ("llmRefineProvider", "refineProvider"),
    ("llmRefineModel", "refineModel"),
];

const fn named(name: &'static str) -> OldPlugin {
    OldPlugin { name, id: name, shared_keys: &[], saved: None }
}

/// Whether `module`, a package's name in any scope or a path, belongs to the package `name`.
pub fn is_module_of(module: &str, name: &str) -> bool {
    module.split(['/', '\\']).any(|part| part == name)
}

/// The names of those that are among `modules`.
pub fn old_plugins_among(modules: &[String]) -> Vec<&'static str> {
    let names = OLD_PLUGINS.iter().map(|old| old.name);
    names.filter(|name| modules.iter().any(|module| is_module_of(module, name))).collect()
}
