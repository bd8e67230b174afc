//! All that the machine can ask of its host. The shim gets these as JSON, and does them in order.

use serde::Serialize;

use super::input::BlockKind;
use super::refine::RefineRequest;
use crate::budget::Route;
use crate::event::Report;
use crate::wording::model::Notice;

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Output {
    /// Send this request's chunks. With neither this nor `Finish`, the request is left alone.
    Watch,
    /// Keep this block's end from the host until `Close`.
    Hold {
        index: u32,
    },
    /// End a block with `text`, or else with the end that was held.
    Close {
        index: u32,
        kind: BlockKind,
        text: Option<String>,
    },
    /// A whole new block of text.
    Add {
        index: u32,
        text: String,
    },
    /// The provider's finish passes, but its signatures no longer fit the reply.
    Unsign,
    /// End the stream normally, in place of the provider, and abort the request.
    Finish,
    /// End it with an error, so that nothing enters history and no call runs.
    Discard {
        message: String,
    },

    /// Ask the failed step again.
    Retry,
    Say(Notice),
    /// Fail the turn, whatever the retry policy, and halt the goal that it works for.
    Fail {
        message: String,
    },
    /// A failed turn leaves queued prompts waiting: start them.
    Wake,
    /// Replace the last reply by a notice, if that reply ends in `text`.
    Retract {
        text: String,
        notice: Notice,
    },

    /// Send `Input::LookedUp` with what the model of `route` offers.
    LookUp {
        current: Route,
        route: Route,
    },
    Model(Route),
    Temperature {
        value: Option<f64>,
    },
    /// Send `Input::History`. Replies up to `after` were read before, and need no text.
    ReadHistory {
        after: u64,
        asked: bool,
    },
    /// Replace these messages of history by a notice.
    Replace {
        seqs: Vec<u64>,
        notice: Notice,
    },
    /// Have the host compact this range of history, and send `Input::Compacted`.
    Compact {
        first: u64,
        last: u64,
    },
    Refine(RefineRequest),

    /// Show `text` as a row of `/cot-guard input`, which the model never sees.
    Tell {
        input: String,
        text: String,
    },
    /// The answer to the user's command.
    Answer {
        text: String,
    },
    /// A line for standard error.
    Print {
        line: String,
    },
    Report(Report),
}
