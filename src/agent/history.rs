//! The history that the model sees: taking old loops out of it, and choosing what to compact.

use super::input::{Author, Call, Node, Role};
use super::ladder::SECOND_TRY_CHARS;
use super::old_loops::Search;
use super::output::Output;
use super::session::Session;
use crate::event::{Action, Event};
use crate::guard::{Allowance, Channel};
use crate::wording::model::{self, PastCall};
use crate::wording::user;

/// Replacing a step that made calls costs their output, which only a loop this long is worth.
const LOOP_WORTH_OUTPUT_CHARS: usize = 2000;
/// Tokens from which the length of the context is a likely cause of loops.
const LARGE_CONTEXT_TOKENS: u64 = 32_000;
/// Replies that a compaction leaves alone: the two that were just cut, and three before them.
const RECENT_REPLIES: usize = 5;

impl Session {
    pub(super) fn context_is_large(&self) -> bool {
        self.context_tokens >= LARGE_CONTEXT_TOKENS
    }

    /// `asked` is true for `/cot-guard clean`.
    pub(super) fn history(&mut self, nodes: &[Node], tokens: u64, asked: bool) {
        let language = self.language();
        self.context_tokens = self.context_tokens.max(tokens);
        self.searched = nodes.iter().map(|node| node.seq).max().unwrap_or(0);
        let (steps, chars) = self.clean(nodes, asked);
        let (action, text) =
            (Action::Cleaned { steps, chars }, user::cleaned(language, steps, chars));
        if let Some(turn) = &mut self.turn {
            turn.reasoning_lost |= steps > 0;
        }
        if asked {
            self.outputs.push(Output::Answer { text });
            if steps > 0 {
                self.report_as(Event::Action(action), false);
            }
        } else if steps > 0 {
            self.tell(action, text);
            // The positions have changed, so what to compact is chosen from a fresh look.
            self.outputs.push(Output::ReadHistory { after: self.searched, asked });
        } else if self.settings.compact_on_relapse
            && self.context_is_large()
            && self.course().ladder.has_relapsed_twice()
            && let Some([first, .., last] | [first @ last]) = compactable(nodes)
            && !std::mem::replace(&mut self.turn().compacted, true)
        {
            self.outputs.push(Output::Compact { first: first.seq, last: last.seq });
        }
    }

    pub(super) fn compacted(&mut self, succeeded: bool) {
        if succeeded {
            self.course().ladder.compacted();
        }
        self.tell(Action::Compacted { succeeded }, user::compacted(self.language(), succeeded));
    }

    /// Replaces each step that holds a loop. Returns how many did, and the characters of their loops.
    fn clean(&mut self, nodes: &[Node], asked: bool) -> (usize, usize) {
        let (mut steps, mut chars) = (0, 0);
        let mut allowance = Allowance::default();
        for (at, node) in nodes.iter().enumerate() {
            if let Some(text) = node.prompt() {
                allowance.merge(Allowance::of(text));
            }
            let Role::Reply { reasoning, text, calls, unfinished } = &node.role else { continue };
            let search = Search { settings: &self.settings, allowance: &allowance };
            let thought = search.without_loops(reasoning, Channel::Reasoning, false);
            // An answer that the user got stays, unless they ask.
            let answer = match self.settings.guard_replies && (asked || *unfinished) {
                true => {
                    // Rows that ran out of tokens may be a table that the user wants continued.
                    let endless =
                        *unfinished && (asked || text.chars().count() >= SECOND_TRY_CHARS);
                    search.without_loops(text, Channel::Text, !endless)
                }
                false => text.clone(),
            };
            let length =
                |texts: [&str; 2]| texts.iter().map(|text| text.chars().count()).sum::<usize>();
            let removed = length([reasoning, text]) - length([&thought, &answer]);
            if removed > if calls.is_empty() { 0 } else { LOOP_WORTH_OUTPUT_CHARS }
                && let Some(step) = nodes.get(at..=at + calls.len())
                && let Some(calls) = outcomes(calls, &step[1..])
            {
                let notice = model::cleaned_step(self.language(), &thought, &answer, &calls);
                self.outputs.push(Output::Replace {
                    seqs: step.iter().map(|node| node.seq).collect(),
                    notice,
                });
                (steps, chars) = (steps + 1, chars + removed);
            }
        }
        (steps, chars)
    }
}

impl Node {
    fn prompt(&self) -> Option<&str> {
        match &self.role {
            Role::Message { author: Author::User | Author::Task, text } => Some(text),
            _ => None,
        }
    }
}

/// Each call with whether it failed, if `results` has them all: a call is never parted from its result.
fn outcomes<'a>(calls: &'a [Call], results: &[Node]) -> Option<Vec<PastCall<'a>>> {
    let outcome = |Call { id, name, arguments }: &'a Call| {
        results.iter().find_map(|result| match &result.role {
            Role::Result { call_id, is_error } if call_id == id => {
                Some(PastCall { name, arguments, failed: *is_error })
            }
            _ => None,
        })
    };
    calls.iter().map(outcome).collect()
}

/// The larger of the stretches before and after the user's latest message, less the recent steps.
fn compactable(nodes: &[Node]) -> Option<&[Node]> {
    let size = |nodes: &[Node]| nodes.iter().map(|node| node.size).sum::<usize>();
    let is_reply = |node: &Node| matches!(node.role, Role::Reply { .. });
    let nodes = &nodes[nodes.iter().position(|node| !matches!(node.role, Role::System))?..];
    // Recent steps that are most of the context cannot all stay.
    let recent = (0..nodes.len()).rev().filter(|&at| is_reply(&nodes[at])).take(RECENT_REPLIES);
    let kept_from = recent.take_while(|&at| size(&nodes[at..]) * 2 <= size(nodes)).last();
    let older = &nodes[..kept_from.unwrap_or(nodes.len())];
    let prompt = nodes.iter().rposition(|node| node.prompt().is_some());
    let (before, after) = older.split_at(prompt.unwrap_or(0).min(older.len()));
    let after = &after[after.iter().position(is_reply).unwrap_or(after.len())..];
    [before, after].into_iter().max_by_key(|stretch| size(stretch))
}
