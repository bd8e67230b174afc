//! The machine, as plain sequences of events.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::config::Settings;
use crate::guard::Channel;
use crate::progress::ToolResult;
use crate::wording::Language;

const CONCLUSION: &str = "The cache is cleared too early.";

/// A turn in which every step calls a tool.
struct Run {
    session: Session,
    now_ms: u64,
    steps: u32,
}

impl Run {
    fn new(config: Value) -> Self {
        let (settings, problems) = Settings::read(&config);
        assert_eq!(problems, []);
        let mut session = Session::new(Arc::new(settings), Language::En);
        session.enter_turn(1);
        Self { session, now_ms: 0, steps: 0 }
    }

    fn reply(&mut self) -> Reply {
        match self.session.begin_reply() {
            Opening::Watch(reply) => *reply,
            _ => panic!("the model is not asked"),
        }
    }

    fn step(&mut self, reasoning: &str, text: &str, arguments: &str, took_ms: u64) {
        self.steps += 1;
        let mut reply = self.reply();
        for (index, channel, text) in [(0, Channel::Reasoning, reasoning), (1, Channel::Text, text)]
        {
            reply.focus(index, channel);
            assert!(!reply.push(text));
        }
        reply.start_call();
        assert_eq!(self.session.finish(&mut reply, Finish::Normal, self.now_ms), None);
        self.now_ms += took_ms;
        let now_ms = self.now_ms;
        self.session.tool_result(&ToolResult {
            name: "bash",
            arguments,
            text: "ok",
            attachments: &[],
            is_error: false,
            now_ms,
        });
        self.session.next_step(false, None);
    }

    /// Steps with new calls: `s` silent, `L` long and silent, `C` long with a conclusion, `w` white
    /// space for a conclusion, `-` calls alone.
    fn steps(&mut self, pattern: &str) -> &mut Self {
        for kind in pattern.chars() {
            let long = format!("thought {} is long enough", self.steps);
            let (reasoning, text) = match kind {
                's' => ("hm", ""),
                'L' => (&*long, ""),
                'C' => (&*long, CONCLUSION),
                'w' => ("hm", "a b c d e f g h i j k"),
                _ => ("", ""),
            };
            self.step(reasoning, text, &self.steps.to_string(), 0);
        }
        self
    }

    /// The events since the last look, each as its kind and step.
    fn events(&mut self) -> String {
        let shown = self.session.drain_events().into_iter().map(|report| {
            let kind = match report.event {
                Event::NoConclusionStreak(_) => "streak",
                Event::ReasoningOverBudget(_) => "length",
                Event::Stalled(_) => "stalled",
                Event::Stopped(_) => "stopped",
                _ => "other",
            };
            format!("{kind}@{}", report.step)
        });
        shown.collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn reminders_follow_the_counting_rules() {
    for (pattern, expected) in [
        ("ssCssC", ""),
        ("www", "streak@3"),
        ("s--s--s", "streak@7"),
        ("sss-s", "streak@3 streak@5"),
        ("LCL", "length@1 length@3"),
        ("LLLLLL", "length@1 streak@3 length@4 streak@5 length@6"),
        ("LLLLLLLLL", "length@1 streak@3 length@4 streak@5 length@6"),
    ] {
        let mut run = Run::new(json!({"maxReasoningCharsPerStep": 20}));
        assert_eq!(run.steps(pattern).events(), expected, "{pattern}");
    }
}

#[test]
fn a_conclusion_does_not_clear_the_cooldown() {
    let mut run = Run::new(json!({"maxStepsWithoutConclusion": 1, "cooldownSteps": 3}));
    assert_eq!(run.steps("sCss").events(), "streak@1 streak@4");
}

#[test]
fn a_cap_of_zero_is_unlimited_and_a_limit_of_zero_is_off() {
    let mut run = Run::new(json!({"maxRemindersPerTurn": 0}));
    assert_eq!(run.steps(&"s".repeat(20)).events().matches("streak").count(), 9);
    let mut run = Run::new(json!({"maxStepsWithoutConclusion": 0, "maxReasoningCharsPerStep": 0}));
    assert_eq!(run.steps("LLLLL").events(), "");
}

#[test]
fn a_message_from_the_user_starts_afresh() {
    let mut run = Run::new(json!({"maxRemindersPerTurn": 1}));
    assert_eq!(run.steps("sssss").events(), "streak@3");
    run.session.user_message("And look at the tests too.");
    assert_eq!(run.steps("sss").events(), "streak@8");
}

fn stalls(step: impl Fn(&mut Run, u32)) -> String {
    let mut run = Run::new(
        json!({"maxStalledSteps": 8, "enableThinkBudget": false, "enableToolInject": false}),
    );
    let mut events = Vec::new();
    for n in 0..30 {
        step(&mut run, n);
        events.extend(Some(run.events()).filter(|events| !events.is_empty()));
        if events.last().is_some_and(|last| last.starts_with("stopped")) {
            assert!(matches!(run.session.begin_reply(), Opening::Answer(_)));
            break;
        }
    }
    events.join(" ")
}

#[test]
fn the_same_call_stalls_whatever_its_label_and_the_order_of_its_keys() {
    let call = |n: u32| match n % 2 {
        0 => format!(r#"{{"command":"ls","cwd":"a","description":"try {n}"}}"#),
        _ => r#"{"cwd":"a","command":"ls"}"#.to_owned(),
    };
    let events = stalls(|run, n| run.step("", "", &call(n), 0));
    assert_eq!(events, "stalled@3 stalled@5 stalled@7 stopped@9");
}

#[test]
fn a_whole_thought_had_again_stalls_but_a_habit_does_not() {
    let thought = "The import may be wrong, so the next thing to look at is where the module is resolved from at run time.";
    assert!(stalls(|run, n| run.step(thought, "", &n.to_string(), 0)).ends_with("stopped@9"));
    assert_eq!(stalls(|run, n| run.step("Next file.", "", &n.to_string(), 0)), "");
}

#[test]
fn waiting_and_tests_between_edits_do_not_stall() {
    assert_eq!(stalls(|run, _| run.step("", "", "sleep", 5000)), "");
    let edit_or_test =
        |n: u32| if n.is_multiple_of(2) { format!("edit {n}") } else { "test".into() };
    assert_eq!(stalls(|run, n| run.step("", "", &edit_or_test(n), 0)), "");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// The oracle weighs every character; the ceiling weighs only when it must.
    #[test]
    fn the_ceiling_falls_on_the_same_character_in_any_chunks(
        blocks in prop::collection::vec("[a-z一-龥🎉-🎓é ]{0,60}", 1..4),
        limit in 1u32..40,
        size in 1usize..70,
    ) {
        let mut weight = 0;
        let expected = blocks.concat().chars().position(|c| {
            weight += if ('一'..='龥').contains(&c) { 6 } else { 3 };
            weight > limit * 10
        });
        let mut run = Run::new(json!({"maxReasoningTokens": limit}));
        let mut reply = run.reply();
        let mut before = 0;
        let cut = blocks.iter().zip(0..).find_map(|(block, index)| {
            reply.focus(index, Channel::Reasoning);
            let chars: Vec<char> = block.chars().collect();
            if !chars.chunks(size).any(|chunk| reply.push(&String::from_iter(chunk))) {
                before += chars.len();
                return None;
            }
            run.session.interrupt(&mut reply)?;
            let Event::Cut(cut) = run.session.drain_events()[0].event else { return None };
            Some(before + cut.kept_chars)
        });
        prop_assert_eq!(cut, expected);
    }
}
