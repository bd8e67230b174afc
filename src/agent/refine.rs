//! The side request in which a model writes the anchors.

use serde::Serialize;

use crate::config::Settings;
use crate::text::tail;
use crate::wording::model;

/// How much of a step's reasoning the model reads. Conclusions come late.
const INPUT_CHARS: usize = 12_000;
/// A shorter thought is not worth a request.
const LEAST_CHARS: u32 = 250;
/// How long the turn may wait for its answer.
const TIMEOUT_MS: u32 = 8000;

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RefineRequest {
    /// Empty follows the session, as does `model`.
    provider: String,
    model: String,
    system: String,
    prompt: String,
    /// The effort to ask for, if the model offers it.
    effort: &'static str,
    max_tokens: u32,
    timeout_ms: u32,
}

pub fn request(reasoning: &str, settings: &Settings) -> Option<RefineRequest> {
    let long_enough =
        || reasoning.chars().count() >= settings.min_reasoning_chars.max(LEAST_CHARS) as usize;
    (settings.enable_llm_refine && long_enough()).then(|| RefineRequest {
        provider: settings.refine_provider.clone(),
        model: settings.refine_model.clone(),
        system: model::refine_instructions(settings),
        prompt: model::framed("reasoning", tail(reasoning, INPUT_CHARS)),
        effort: "off",
        // No language takes more than a token a character; the rest is for a model that must think.
        max_tokens: settings.max_anchors * settings.max_anchor_chars + 1024,
        timeout_ms: TIMEOUT_MS,
    })
}
