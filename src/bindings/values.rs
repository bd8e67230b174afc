//! The plain objects that cross N-API, and their twins in the core.

use napi_derive::napi;

use crate::guard::Channel;
use crate::wording::model;
use crate::{agent, budget};

/// With neither key, the request is left alone.
#[napi(object, object_from_js = false)]
#[derive(Default)]
pub struct Opening {
    /// The number of the reply to feed.
    pub reply: Option<u32>,
    /// The text to reply with, instead of asking the model.
    pub answer: Option<String>,
}

#[napi(object, object_from_js = false)]
pub struct Block {
    #[napi(js_name = "type", ts_type = "'reasoning' | 'text'")]
    pub kind: &'static str,
    pub text: String,
}

impl Block {
    fn new(channel: Channel, text: String) -> Self {
        Self { kind: if channel == Channel::Reasoning { "reasoning" } else { "text" }, text }
    }
}

#[napi(object, object_from_js = false)]
pub struct KeptBlock {
    pub index: u32,
    pub block: Block,
}

/// The end of a cut reply, in place of the provider's.
#[napi(object, object_from_js = false)]
pub struct Rewrite {
    /// The blocks that are still open, each as history keeps it.
    pub kept: Vec<KeptBlock>,
    /// A new block that tells the user what happened.
    pub added: Block,
}

impl From<agent::Rewrite> for Rewrite {
    fn from(agent::Rewrite { kept, added }: agent::Rewrite) -> Self {
        let keep = |(index, channel, text)| KeptBlock { index, block: Block::new(channel, text) };
        Self { kept: kept.into_iter().map(keep).collect(), added: Block::new(added.0, added.1) }
    }
}

#[napi(object, object_from_js = false)]
pub struct Notice {
    pub text: String,
    pub summary: String,
}

impl From<agent::Notice> for Notice {
    fn from(agent::Notice { text, summary }: agent::Notice) -> Self {
        Self { text, summary }
    }
}

#[napi(object, object_to_js = false)]
pub struct ToolResult {
    pub name: String,
    /// As JSON.
    pub arguments: String,
    pub text: String,
    pub is_error: bool,
    pub now_ms: f64,
}

impl<'a> From<&'a ToolResult> for crate::progress::ToolResult<'a> {
    fn from(ToolResult { name, arguments, text, is_error, now_ms }: &'a ToolResult) -> Self {
        Self {
            name,
            arguments,
            text,
            attachments: &[],
            is_error: *is_error,
            now_ms: *now_ms as u64,
        }
    }
}

#[napi(object, object_from_js = false)]
pub struct RefineRequest {
    /// Empty follows the session, as does `model`.
    pub provider: String,
    pub model: String,
    pub system: String,
    pub prompt: String,
    /// The effort to ask for, if the model offers it.
    pub effort: &'static str,
    pub max_tokens: u32,
    pub timeout_ms: u32,
}

impl From<model::RefineRequest> for RefineRequest {
    fn from(request: model::RefineRequest) -> Self {
        let model::RefineRequest {
            provider,
            model,
            system,
            prompt,
            effort,
            max_tokens,
            timeout_ms,
        } = request;
        Self { provider, model, system, prompt, effort, max_tokens, timeout_ms }
    }
}

#[napi(object)]
pub struct Route {
    pub provider: String,
    pub model: String,
    pub reasoning_effort: Option<String>,
}

impl From<Route> for budget::Route {
    fn from(Route { provider, model, reasoning_effort }: Route) -> Self {
        Self { provider, model, effort: reasoning_effort }
    }
}

impl From<budget::Route> for Route {
    fn from(budget::Route { provider, model, effort }: budget::Route) -> Self {
        Self { provider, model, reasoning_effort: effort }
    }
}
