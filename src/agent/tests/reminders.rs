use serde_json::json;

use super::*;

/// Plays steps with new calls: `s` silent, `L` long and silent, `C` long with a conclusion, `w` white
/// space for a conclusion, `-` calls alone, `U` a message from the user. Returns the reminders' steps.
fn reminded(config: Value, pattern: &str) -> Vec<u64> {
    let inputs = pattern.chars().zip('a'..).flat_map(|(kind, name)| {
        let (reasoning, text) = match kind {
            'U' => return vec![prompt("And look at the tests too.")],
            's' => ("hm", ""),
            'L' => (THOUGHT, ""),
            'C' => (THOUGHT, "The cache is cleared too early."),
            'w' => ("hm", "a b c d e f g h i j k"),
            _ => ("", ""),
        };
        step(reasoning, text, &format!("cat {name}.go"), false)
    });
    let events = events(&run(&mut session(config), inputs));
    events
        .iter()
        .filter(|event| event["streak"].is_u64())
        .map(|event| event["step"].as_u64().unwrap())
        .collect()
}

#[test]
fn reminders_follow_the_counting_rules() {
    for (pattern, expected) in
        [("ssCssC", &[][..]), ("www", &[3]), ("s--s--s", &[7]), ("LCL", &[1, 3])]
    {
        assert_eq!(
            reminded(json!({"maxReasoningCharsPerStep": 20}), pattern),
            expected,
            "{pattern}"
        );
    }
}

#[test]
fn a_limit_of_zero_is_off() {
    let config = json!({"maxStepsWithoutConclusion": 0, "maxReasoningCharsPerStep": 0});
    assert!(reminded(config, "LLLLL").is_empty());
}

#[test]
fn a_message_from_the_user_starts_afresh() {
    assert_eq!(reminded(json!({"maxRemindersPerTurn": 1}), "sssssssUsss"), [3, 10]);
}
