//! All that can happen to an agent. The shim sends these as JSON.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::budget::{Offer, Route};
use crate::config::Settings;
use crate::guard::Channel;
use crate::record::Switch;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Input {
    /// The plugin was loaded again with these settings or, with `None`, unloaded.
    #[serde(skip)]
    Configure(Option<Arc<Settings>>),
    /// This is a subagent, and `parent` the switch of the agent above it.
    #[serde(skip)]
    Inherit {
        parent: Option<Switch>,
    },
    /// What the session's log holds from before the plugin met this agent.
    Restore {
        past: Vec<Past>,
    },
    /// What follows belongs to this turn.
    Turn {
        number: u32,
    },
    Message {
        author: Author,
        text: String,
    },
    /// The user typed `/cot-guard`. `warnings` is all that is wrong with this load of the plugin.
    Command {
        input: String,
        warnings: Vec<String>,
    },

    /// A step or an attempt is over. The outputs ask for what the coming boundary needs.
    StepEnded {
        place: Place,
    },
    /// The moment to speak to the model.
    Boundary {
        place: Place,
        now_ms: u64,
        /// One of the agent's jobs or subagents is alive.
        busy: bool,
        /// DSH's own repeat-tool-reminder speaks here.
        host_reminds: bool,
    },
    /// The model and effort that the coming request is about to get.
    Model {
        current: Route,
    },
    /// The temperature that it is about to get.
    Temperature {
        current: Option<f64>,
    },

    /// A request goes to the model. A retry is a new one.
    Request {
        /// It asks for DSH's summary of the history.
        summary: bool,
        adapter: Adapter,
    },
    BlockStart {
        index: u32,
        kind: BlockKind,
    },
    /// `tool` is the name of the call that this text is the arguments of.
    Delta {
        index: u32,
        kind: BlockKind,
        text: String,
        tool: Option<String>,
    },
    BlockEnd {
        index: u32,
    },
    Usage {
        input_tokens: u64,
    },
    Finish {
        ending: Ending,
        /// The provider signed the reply, and will check an edit against that.
        signed: bool,
        now_ms: u64,
    },
    RequestFailed {
        context_full: bool,
    },
    ToolResult {
        name: String,
        /// As JSON.
        arguments: String,
        text: String,
        /// The ids of what is not text, such as pictures.
        attachments: Vec<String>,
        is_error: bool,
        now_ms: u64,
    },
    /// The agent's work is over, whether it finished, failed or was stopped.
    Idle {},

    /// Answers `Output::LookUp`. There is no offer for a model that the host does not know.
    LookedUp {
        current: Route,
        offer: Option<Offer>,
    },
    /// Answers `Output::ReadHistory`.
    History {
        nodes: Vec<Node>,
        tokens: u64,
        asked: bool,
    },
    /// Answers `Output::Compact`.
    Compacted {
        succeeded: bool,
    },
    /// Answers `Output::Refine`, unless that request failed.
    Refined {
        answer: String,
    },
}

/// Who wrote a message, by the name of its source in DSH.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "String")]
pub enum Author {
    User,
    /// A goal, a schedule or a parent agent, which set a task as the user does.
    Task,
    /// A notice of ours, as a log recorded it.
    Guard,
    Other,
}

impl From<String> for Author {
    fn from(source: String) -> Self {
        match source.as_str() {
            "user" => Self::User,
            "goal" | "schedule" | "coordinator" | "agent-message" => Self::Task,
            "cot-guard" => Self::Guard,
            _ => Self::Other,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Place {
    NextStep,
    /// The turn ends unless we speak.
    Stopping,
    /// An attempt was discarded, and its step is about to be asked again.
    Retry,
}

/// The code that talks to the provider. It decides what becomes of an edited thought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Adapter {
    /// Sends it as reasoning, signed or not.
    Deepseek,
    /// Takes it for another model's, and drops it or sends it as the visible answer.
    PiAi,
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BlockKind {
    Reasoning,
    Text,
    ToolCall,
    #[default]
    #[serde(other)]
    Other,
}

impl BlockKind {
    pub fn channel(self) -> Channel {
        match self {
            Self::Reasoning => Channel::Reasoning,
            Self::Text => Channel::Text,
            Self::ToolCall | Self::Other => Channel::Arguments,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    Normal,
    MaxTokens,
    /// The request failed, or the host stopped reading it.
    Failed,
    /// The plugin that was loaded when this reply was recorded cut it.
    #[serde(skip)]
    Cut,
}

/// One entry of the session's log.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Past {
    Message {
        author: Author,
        text: String,
    },
    /// A run of `/cot-guard`, by the user or by us.
    Command {
        input: String,
        answer: String,
    },
    Notice {
        summary: String,
    },
    /// A request took this route.
    Route(Route),
    /// A turn failed with this message.
    Failure {
        message: String,
    },
}

/// One message of the history that the model sees.
#[derive(Debug, Deserialize)]
pub struct Node {
    /// Its position in the log.
    pub seq: u64,
    /// About how many characters it has.
    pub size: usize,
    #[serde(flatten)]
    pub role: Role,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "role", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Role {
    System,
    Message {
        author: Author,
        text: String,
    },
    /// `unfinished` is true of a reply that ran out of tokens or that the user stopped.
    Reply {
        reasoning: String,
        text: String,
        calls: Vec<Call>,
        unfinished: bool,
    },
    Result {
        call_id: String,
        is_error: bool,
    },
    Other,
}

#[derive(Debug, Deserialize)]
pub struct Call {
    pub id: String,
    pub name: String,
    pub arguments: String,
}
