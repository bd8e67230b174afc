//! A reply that may not stand: what history keeps of it, and whether the turn resumes or is given up.

use super::input::{Adapter, BlockKind};
use super::ladder::Setback;
use super::output::Output;
use super::reply::{Block, Reply, State, Verdict};
use super::session::Session;
use super::turn::{Next, Resume, Stopping};
use crate::event::{Action, Cause, Event, Remedy, Rung, Stop};
use crate::guard::Channel;
use crate::wording::{model, user};

/// Stands in for a block of which nothing is kept, as providers reject an empty one.
const NOTHING_KEPT: &str = "…";

impl Session {
    pub(super) fn cut(&mut self, mut reply: Reply, verdict: Verdict) {
        if reply.summary {
            self.describe_cut(&reply, verdict, None);
            return self.refuse_summary();
        }
        let (cut, found) = (reply.measure(verdict), verdict.found);
        let healthy = |block: &Block| block.kind.channel() != Channel::Arguments;
        let others = reply.blocks.iter().filter(|block| healthy(block) && block.index != cut.block);
        let setback = Setback {
            cause: cut.cause,
            channel: cut.channel,
            may_be_wanted: found.is_some_and(|found| found.may_be_wanted),
            read_chars: cut.read_chars,
            healthy_chars: others.map(|block| block.text.chars().count()).sum::<usize>()
                + cut.kept_chars,
        };
        let outcome = self.climb(&setback);
        self.describe_cut(&reply, verdict, outcome.ok());
        if let Some(found) = found.filter(|found| found.may_be_wanted) {
            self.allowance.grant_second_try(&found);
        }

        let block = &mut reply.blocks[verdict.block];
        let beyond_editing = block.state == State::Closed && verdict.keep < block.text.len();
        block.text.truncate(verdict.keep);
        let can_keep = reply.calls == 0 && !beyond_editing;
        match outcome {
            Ok(rung) => {
                let thought = reply.blocks.iter().any(|block| block.kind == BlockKind::Reasoning);
                let misread = thought && reply.adapter == Adapter::PiAi;
                let discarded = !can_keep || misread || rung.remedy == Remedy::Retry;
                if !discarded {
                    self.close_open(&reply);
                    self.outputs.push(Output::Finish);
                }
                self.resume(
                    &reply,
                    Resume { cause: cut.cause, channel: cut.channel, rung, discarded },
                );
            }
            Err(stop) if can_keep => {
                self.close_open(&reply);
                self.give_up(&reply, stop);
            }
            Err(stop) => {
                self.course().stop = Some(Stopping::Due(stop));
                self.outputs
                    .push(Output::Discard { message: user::failure(self.language(), stop) });
            }
        }
    }

    /// The reply is whole and signed, so it is kept as it is or not at all.
    pub(super) fn resume_unanswered(&mut self, reply: &Reply) {
        let (cause, channel) = (Cause::NoAnswer, Channel::Text);
        let healthy_chars = reply.said(BlockKind::Reasoning).map(|text| text.chars().count()).sum();
        let outcome = self.climb(&Setback {
            cause,
            channel,
            may_be_wanted: false,
            read_chars: 0,
            healthy_chars,
        });
        let text = user::unanswered(self.language(), outcome.ok());
        self.tell(Action::Unanswered { remedy: outcome.ok().map(|rung| rung.remedy) }, text);
        match outcome {
            Ok(rung) => {
                let discarded = rung.remedy == Remedy::Retry;
                self.resume(reply, Resume { cause, channel, rung, discarded });
            }
            Err(stop) => self.give_up(reply, stop),
        }
    }

    fn climb(&mut self, setback: &Setback) -> Result<Rung, Stop> {
        let can_fall_back = self.routing.can_fall_back(&self.settings);
        let course = &mut self.turn.get_or_insert_default().course;
        let steps = course.steps + 1;
        if steps == self.settings.max_steps_per_turn {
            return Err(Stop::MaxSteps { steps });
        }
        course.ladder.climb(setback, &self.settings, can_fall_back)
    }

    fn resume(&mut self, reply: &Reply, resume: Resume) {
        if resume.discarded {
            self.outputs.push(Output::Discard { message: user::discarded(self.language()) });
        }
        self.course().resuming = Some(resume.rung);
        self.commit(reply, Next::Resume(resume), 0);
    }

    pub(super) fn describe_cut(&mut self, reply: &Reply, verdict: Verdict, rung: Option<Rung>) {
        let (language, observed) = (self.language(), !self.acts());
        let mut cut = reply.measure(verdict);
        cut.remedy = rung.map(|rung| rung.remedy);
        let repeated = &reply.blocks[verdict.block].text[verdict.keep..verdict.at];
        let text = user::cut(language, &cut, rung, observed);
        self.outputs
            .push(Output::Print { line: user::console_line(language, &cut, rung, observed) });
        self.record.last_cut = Some(text.clone() + &user::excerpt(language, repeated, observed));
        if observed {
            self.report(Event::Action(Action::Cut(cut)));
        } else {
            self.tell(Action::Cut(cut), text);
        }
    }

    fn close_open(&mut self, reply: &Reply) {
        self.outputs
            .extend(reply.blocks.iter().filter(|block| block.state != State::Closed).map(kept));
    }

    /// Ends `reply`, whose blocks are all closed, with the reason for the stop. The user keeps that
    /// text, but history gets a notice in its place, so that the model does not take it for its own.
    pub(super) fn give_up(&mut self, reply: &Reply, stop: Stop) {
        let language = self.language();
        let [reasoning, said] =
            [BlockKind::Reasoning, BlockKind::Text].map(|kind| reply.joined(kind));
        // The host joins a reply's text blocks with nothing between them.
        let has_text = reply.blocks.iter().any(|block| block.kind == BlockKind::Text);
        let reason = match self.subagent {
            true => model::stopped_subagent(language, stop),
            false => user::stopped(language, stop, self.context_is_large()),
        };
        let text = format!("{}{reason}", if has_text { "\n\n" } else { "" });
        self.outputs.extend([
            Output::Add { index: reply.free_index(), text: text.clone() },
            Output::Finish,
        ]);
        let notice = model::stopped(language, stop, &reasoning, &said);
        self.deferred.push(Output::Retract { text, notice });
        let turn = self.turn();
        (turn.course.stop, turn.course.resuming) = (Some(Stopping::Told(stop)), None);
        (turn.step, turn.step_is_over) = (None, true);
        self.report_as(Event::Stopped(stop), false);
    }
}

/// The end of a block whose text we have changed.
pub(super) fn kept(block: &Block) -> Output {
    let text = if block.text.trim().is_empty() { NOTHING_KEPT } else { &block.text };
    Output::Close { index: block.index, kind: block.kind, text: Some(text.to_owned()) }
}
