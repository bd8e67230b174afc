//! A reply as it streams, and what follows if it ends by itself.

use super::answer::Reading;
use super::cut::kept;
use super::input::{Adapter, BlockKind, Ending};
use super::output::Output;
use super::reply::{Block, Reply, State};
use super::session::Session;
use super::turn::{Next, Resume, Step, Stopping};
use crate::budget::StepCounts;
use crate::event::{Event, Remedy, Stop};
use crate::progress::fingerprint;
use crate::record::Switch;
use crate::wording::user;

fn as_it_is(block: &Block) -> Output {
    Output::Close { index: block.index, kind: block.kind, text: None }
}

impl Session {
    pub(super) fn request(&mut self, summary: bool, adapter: Adapter) {
        // A request from within another is some plugin's own affair.
        if self.reply.is_some() {
            return;
        }
        let asked_runs = self.turn.as_ref().map_or(0, |turn| turn.course.asked_runs);
        let reply = Reply::new(&self.settings, &self.allowance, asked_runs, summary, adapter);
        let language = self.language();
        if summary {
            if self.refuses_summaries() {
                return self.outputs.push(Output::Discard { message: user::bad_summary(language) });
            }
        } else {
            let turn = self.turn();
            turn.step_number +=
                u32::from(std::mem::take(&mut turn.step_is_over) || turn.step_number == 0);
            match turn.course.stop {
                Some(Stopping::Due(stop)) => return self.give_up(&reply, stop),
                // Other input kept the turn from stopping, so this request has to fail it.
                Some(Stopping::Told(stop)) => {
                    let message = user::failure(language, stop);
                    return self.outputs.push(Output::Discard { message });
                }
                _ => {}
            }
        }
        self.reply = Some(Box::new(reply));
        self.outputs.push(Output::Watch);
    }

    pub(super) fn enter_block(
        &mut self,
        index: u32,
        kind: BlockKind,
        text: &str,
        tool: Option<String>,
    ) {
        let Some(reply) = &mut self.reply else { return };
        self.outputs.extend(reply.enter(index, kind, tool).map(as_it_is));
        reply.push(text);
        self.act_on_verdict();
    }

    pub(super) fn end_block(&mut self, index: u32) {
        let acts = self.acts();
        let Some(reply) = &mut self.reply else { return };
        let (held, released) = reply.close(index, acts && !reply.summary);
        self.outputs.extend(
            released.map(as_it_is).into_iter().chain(held.then_some(Output::Hold { index })),
        );
        self.act_on_verdict();
    }

    /// A verdict that falls while the guard is off or observing is kept, for when it is switched on.
    pub(super) fn act_on_verdict(&mut self) {
        let switch = self.switch();
        let Some(reply) = &mut self.reply else { return };
        let Some(verdict) = reply.verdict else { return };
        if switch == Switch::On {
            let reply = self.reply.take().expect("it has a verdict");
            self.cut(*reply, verdict);
        } else if switch == Switch::Observe && !std::mem::replace(&mut reply.reported, true) {
            let reply = self.reply.take().expect("it has a verdict");
            self.describe_cut(&reply, verdict, None);
            self.reply = Some(reply);
        }
    }

    pub(super) fn finish(&mut self, ending: Ending, signed: bool, now_ms: u64) {
        // On the last rung such a reply stands, as a flawed answer is better than none.
        let resuming = self.turn.as_ref().and_then(|turn| turn.course.resuming);
        let follows_cut =
            resuming.is_some_and(|rung| rung.resume < rung.of && rung.remedy != Remedy::SecondTry);
        if let Some(reply) = self.reply.as_mut().filter(|_| ending != Ending::Failed) {
            reply.verdict = reply.verdict.or_else(|| reply.last_verdict(ending, follows_cut));
            self.act_on_verdict();
        }
        let Some(mut reply) = self.reply.take() else { return };
        let safe_to_edit = reply.adapter == Adapter::Deepseek || !signed;
        self.close_held(&mut reply, ending == Ending::Normal && safe_to_edit && self.acts());
        match ending {
            Ending::Normal if reply.summary => self.judge_summary(&reply),
            _ if self.switch() == Switch::Off => {}
            Ending::Normal => self.judge_step(&reply, now_ms),
            Ending::Cut => {
                self.course().ladder.note_cut();
                self.course().exchange.we_said("");
                self.commit(&reply, Next::Nothing, now_ms);
            }
            // After `max-tokens` the host allows one more step at most, so nothing is asked of it.
            Ending::MaxTokens | Ending::Failed => {}
        }
    }

    /// Gives the host the ends that were held back, with short chants left out if we `tidy`.
    fn close_held(&mut self, reply: &mut Reply, tidy: bool) {
        for block in reply.blocks.iter_mut().filter(|block| block.state == State::Held) {
            block.state = State::Closed;
            let Some(tidied) = block.tidied.take().filter(|_| tidy) else {
                self.outputs.push(as_it_is(block));
                continue;
            };
            let chars = block.text.chars().count().saturating_sub(tidied.chars().count());
            block.text = tidied;
            self.outputs.extend([kept(block), Output::Unsign]);
            self.report(Event::FillersRemoved { chars });
        }
    }

    /// A reply has ended by itself with no loop in it. Decides whether it may end the turn.
    fn judge_step(&mut self, reply: &Reply, now_ms: u64) {
        let (acts, settings) = (self.acts(), self.settings.clone());
        let text = reply.joined(BlockKind::Text);
        let thought = reply.said(BlockKind::Reasoning).next().is_some();
        let course = self.course();
        course.ladder.step_passed();
        course.resuming = None;
        let at_cap = course.steps + 1 == settings.max_steps_per_turn;
        let reading = course.exchange.read(&text, reply.calls > 0, &settings);

        let next = if reply.calls > 0 {
            Next::Nothing
        } else if text.is_empty() && thought && settings.enable_think_budget {
            let steps = course.steps + 1;
            let again = std::mem::replace(&mut course.asked_for_answer, true);
            match (acts, again, at_cap) {
                (true, true, _) => return self.give_up(reply, Stop::OnlyThought),
                (true, _, true) => return self.give_up(reply, Stop::MaxSteps { steps }),
                _ => Next::AskForAnswer,
            }
        } else if reading == Reading::Empty && acts {
            return self.resume_unanswered(reply);
        } else if reading == Reading::Announcement && acts && !at_cap {
            Next::AskToGoOn
        } else {
            Next::Nothing
        };

        // A remark beside a call must be new, or it would renew the ladder for ever.
        let concludes = StepCounts::of("", &text).concludes(&settings);
        let progressed = reading == Reading::Answer
            && !text.is_empty()
            && (reply.calls == 0 || concludes && course.ladder.is_new(fingerprint(&text)));
        self.commit(reply, next, now_ms);
        if progressed {
            self.progress();
        }
    }

    pub(super) fn progress(&mut self) {
        self.course().asked_for_answer = false;
        if let Some(event) = self.course().ladder.renew() {
            self.report(event);
        }
    }

    pub(super) fn commit(&mut self, reply: &Reply, next: Next, ended_ms: u64) {
        let [reasoning, text] =
            [BlockKind::Reasoning, BlockKind::Text].map(|kind| reply.joined(kind));
        let turn = self.turn.get_or_insert_default();
        if !matches!(next, Next::Resume(Resume { discarded: true, .. })) {
            turn.step_is_over = true;
            turn.course.steps += 1;
            turn.course.budget.count(StepCounts::of(&reasoning, &text), &self.settings);
        }
        turn.step = Some(Step { reasoning, text, calls: reply.calls, ended_ms, next });
    }
}
