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
    /// The step of the last reminder, by [`Rule`].
    last_given: [Option<u32>; 2],
}

impl Budget {
    pub fn count(&mut self, step: StepCounts, settings: &Settings) {
        if !step.is_wordless() {
            self.streak = if step.concludes(settings) { 0 } else { self.streak + 1 };
        }
    }

    pub fn streak(&self) -> u32 {
        self.streak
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
        let limit = settings.max_reasoning_chars_per_step as usize;
        let too_long = limit > 0 && step.reasoning_chars > limit;
        let cooled = |rule: Rule| {
            self.last_given[rule as usize]
                .is_none_or(|last| number - last >= settings.cooldown_steps)
        };
        let rules = [(Rule::Streak, self.is_silent(settings)), (Rule::Length, too_long)];
        let (rule, _) = rules.into_iter().find(|&(rule, broken)| broken && cooled(rule))?;
        self.given += 1;
        self.last_given[rule as usize] = Some(number);
        Some(rule)
    }
}
