//! The plugins that we replace.

const OLD_PLUGINS: [&str; 3] = ["dsh-repeat-guard", "dsh-cot-anchor", "dsh-think-budget"];

/// Their keys whose setting has another name here.
pub const RENAMED: [(&str, &str); 5] = [
    ("fragments", "phrases"),
    ("maxPoints", "maxAnchors"),
    ("maxPointChars", "maxAnchorChars"),
    ("llmRefineProvider", "refineProvider"),
    ("llmRefineModel", "refineModel"),
];

/// Those that are among `plugins`, which are package names or paths.
pub fn old_plugins_among(plugins: &[String]) -> Vec<&'static str> {
    let parts = || plugins.iter().flat_map(|plugin| plugin.split(['/', '\\']));
    OLD_PLUGINS.into_iter().filter(|&old| parts().any(|part| part == old)).collect()
}
