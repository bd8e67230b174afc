//! The think budget: when to ask for a visible conclusion.

use serde::Serialize;

use crate::config::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StepCounts {
    pub reasoning_chars: usize,
    /// White space is not counted.
    pub visible_chars: usize,
}

impl StepCounts {
    pub fn of(reasoning: &str, text: &str) -> Self {
        Self {
            reasoning_chars: if reasoning.trim().is_empty() {
                0
            } else {
                reasoning.chars().count()
            },
            visible_chars: text.chars().filter(|c| !c.is_whitespace()).count(),
        }
    }

    pub fn concludes(self, settings: &Settings) -> bool {
        self.visible_chars >= settings.min_conclusion_chars as usize
    }

    /// A step of tool calls alone neither counts nor resets.
    fn is_wordless(self) -> bool {
        self.reasoning_chars == 0 && self.visible_chars == 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reminder {
    pub streak: u32,
    #[serde(flatten)]
    pub counts: StepCounts,
    pub tool_calls: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Streak,
    Length,
}

#[derive(Default)]
pub struct Budget {
    /// Steps in a row without a conclusion.
    streak: u32,
    given: u32,
    /// Reminders since the last conclusion.
    ignored: u32,
    /// The step of the last reminder.
    last_given: Option<u32>,
}

impl Budget {
    pub fn count(&mut self, step: StepCounts, settings: &Settings) {
        if step.is_wordless() {
            return;
        }
        if step.concludes(settings) {
            (self.streak, self.ignored) = (0, 0);
        } else {
            self.streak += 1;
        }
    }

    pub fn streak(&self) -> u32 {
        self.streak
    }

    /// Reminders so far in this turn.
    pub fn given(&self) -> u32 {
        self.given
    }

    pub fn is_silent(&self, settings: &Settings) -> bool {
        let limit = settings.max_steps_without_conclusion;
        settings.enable_think_budget && limit > 0 && self.streak >= limit
    }

    /// The rule that reminds after step `number`, which was counted. The reminder counts as given.
    pub fn due(&mut self, number: u32, step: StepCounts, settings: &Settings) -> Option<Rule> {
        let cap = settings.max_reminders_per_turn;
        let spent = cap > 0 && self.given >= cap;
        if !settings.enable_think_budget || spent || step.is_wordless() || step.concludes(settings)
        {
            return None;
        }
        // Each reminder that was ignored doubles the wait for the next.
        let wait = settings.cooldown_steps.max(1).saturating_mul(2u32.saturating_pow(self.ignored));
        if self.last_given.is_some_and(|last| number - last < wait) {
            return None;
        }
        let limit = settings.max_reasoning_chars_per_step as usize;
        let too_long = limit > 0 && step.reasoning_chars > limit;
        let rule = match (self.is_silent(settings), too_long) {
            (true, _) => Rule::Streak,
            (_, true) => Rule::Length,
            _ => return None,
        };
        self.given += 1;
        self.ignored += 1;
        self.last_given = Some(number);
        Some(rule)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The steps of 200 after which a model is reminded, if it obeys from step `obeys_from` on.
    fn reminded(reasoning_chars: usize, obeys_from: u32, settings: &Settings) -> Vec<u32> {
        let (mut budget, mut reminded) = (Budget::default(), Vec::new());
        for number in 1..=200 {
            let obeys = number >= obeys_from && reminded.last() == Some(&(number - 1));
            let step = StepCounts { reasoning_chars, visible_chars: if obeys { 40 } else { 0 } };
            budget.count(step, settings);
            reminded.extend(budget.due(number, step, settings).map(|_| number));
        }
        reminded
    }

    #[test]
    fn a_model_that_obeys_is_reminded_to_the_end_of_the_turn() {
        assert_eq!(reminded(100, 0, &Settings::default()), Vec::from_iter((3..200).step_by(4)));
    }

    #[test]
    fn each_ignored_reminder_doubles_the_wait_whichever_rule_gave_it() {
        assert_eq!(reminded(100, 999, &Settings::default()), [3, 7, 15, 31, 63, 127]);
        assert_eq!(reminded(5000, 999, &Settings::default()), [1, 5, 13, 29, 61, 125]);
    }

    #[test]
    fn a_conclusion_resets_the_wait() {
        assert_eq!(reminded(100, 30, &Settings::default())[..6], [3, 7, 15, 31, 35, 39]);
    }

    #[test]
    fn a_number_that_the_user_set_caps_them() {
        let settings = Settings { max_reminders_per_turn: 2, ..Settings::default() };
        assert_eq!(reminded(100, 0, &settings), [3, 7]);
    }
}
