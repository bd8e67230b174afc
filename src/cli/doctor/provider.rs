//! Whether the provider leaves room for our ceiling, and for an answer after it.

use std::path::PathBuf;

use serde_json::Value;

use super::diagnosis::Diagnosis;
use crate::cli::home::Home;
use crate::cli::profile::{Profile, read_yaml};

const DEFAULT_PROVIDER: &str = "deepseek-official";
/// What DSH's DeepSeek adapters ask for unless they are told otherwise.
const DEEPSEEK_MAX_TOKENS: u64 = 256_000;

/// An entry's settings. Those saved from DSH's settings page outrank the patches, key by key.
struct Sources<'a> {
    profile: &'a Profile,
    saved: Value,
    saved_file: PathBuf,
}

impl Sources<'_> {
    /// The value at `path` in the settings of entry `id`, and the file that it is in.
    fn get(&self, id: &str, path: &[&str]) -> Option<(&Value, &PathBuf)> {
        let patched = self.profile.entry(id).map(|entry| (entry.config(), &entry.file));
        let layers = [(&self.saved[id], &self.saved_file)].into_iter().chain(patched);
        layers
            .map(|(config, file)| (path.iter().fold(config, |value, key| &value[key]), file))
            .find(|(value, _)| !value.is_null())
    }

    /// The limit in a list of models. DSH's default model differs by version, so where none is
    /// chosen, the lowest limit counts.
    fn listed(&self, id: &str, path: &[&str], model: Option<&str>) -> Option<(&Value, &PathBuf)> {
        let (models, file) = self.get(id, path)?;
        let chosen =
            models.as_array()?.iter().filter(|each| model.is_none_or(|id| each["id"] == id));
        Some((
            chosen.filter_map(|each| each.get("maxTokens")).min_by_key(|max| max.as_u64())?,
            file,
        ))
    }
}

pub fn check(profile: &Profile, home: &Home, ceiling: u32) -> Diagnosis {
    let saved_file = home.settings_file();
    let saved = read_yaml(&saved_file).ok().flatten().unwrap_or_default();
    let sources = Sources { profile, saved, saved_file };
    let route =
        |key| sources.get("agent-default-model", &[key]).and_then(|(value, _)| value.as_str());
    let (provider, model) = (route("provider").unwrap_or(DEFAULT_PROVIDER), route("model"));

    let deepseek = match provider {
        DEFAULT_PROVIDER => Some("llm-deepseek"),
        "deepseek-account" => Some("llm-deepseek-account"),
        _ => None,
    };
    let default = (&Value::from(DEEPSEEK_MAX_TOKENS), &profile.patch_file());
    let limit = match deepseek {
        Some(id) => sources
            .listed(id, &["models"], model)
            .or(sources.get(id, &["maxTokens"]))
            .or(Some(default)),
        None => {
            sources.listed("llm-pi-ai", &["providers", provider, "models"], model).or_else(|| {
                sources.get(
                    "llm-pi-ai",
                    &["providers", provider, "modelOverrides", model?, "maxTokens"],
                )
            })
        }
    };
    let provider = provider.to_owned();
    match limit.and_then(|(value, file)| Some((value.as_u64()?, file.clone()))) {
        None => Diagnosis::UnknownProvider { provider, ceiling },
        Some((max_tokens, _)) if max_tokens > ceiling.into() => {
            Diagnosis::RoomyProvider { provider, max_tokens, ceiling }
        }
        Some((max_tokens, file)) => {
            Diagnosis::TightProvider { provider, max_tokens, ceiling, file }
        }
    }
}
