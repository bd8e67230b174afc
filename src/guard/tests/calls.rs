//! Tool calls written as text.

use super::*;
use crate::guard::{Basis, Shape};

const DSML: &str = "<｜DSML｜invoke name=\"read\">\n\
    <｜DSML｜parameter name=\"path\" string=\"true\">a.go</｜DSML｜parameter>\n</｜DSML｜invoke>\n";
const JSON: &str = r#"{"name": "read", "arguments": {"path": "package.json"}}"#;

#[test]
fn a_block_that_stops_at_a_call_is_trimmed_to_before_it() {
    let calls = [
        DSML,
        &DSML.replace('｜', "|"),
        &DSML.replace("DSML｜", "DSML｜ "),
        &DSML.replace("a.go", "# Title\n```sh\nls\n"),
        &DSML.replace("</", ENGLISH_THOUGHT),
        &[DSML, "等结果出来再继续。"].concat(),
        "<tool_call>\n<function=bash>\n<parameter=command>\nls\n</parameter>\n</function>\n</tool_call>",
        "<tool_call>bash\n<arg_key>command</arg_key>\n<arg_value>ls</arg_value>\n</tool_call>",
        "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>bash<｜tool▁sep｜>{}<｜tool▁call▁end｜>",
        JSON,
        "[\n  {\n    \"tool\": \"bash\",\n    \"args\": {\"command\": \"ls\"}\n  }\n]",
        r#"{"tool_calls": [{"id": "1", "function": {"name": "ls", "arguments": "{}"}}]}"#,
    ];
    for lead in ["我来读文件。", "Let me read package.json:\n\n"] {
        for call in calls {
            let text = [lead, call].concat();
            let found = Loop::new(Shape::PseudoCall, text.len(), lead.len(), Basis::Call);
            assert_eq!(asked("fix package.json", Channel::Text, &text), Some(found), "{text}");
        }
    }
}

#[test]
fn a_drafted_call_is_no_verdict_before_the_end() {
    let mut detector = Detector::new(&Arc::default(), Channel::Reasoning, &Allowance::default());
    assert_eq!(detector.advance(&[THOUGHT, DSML].concat()), None);
}

#[test]
fn a_call_written_without_end_is_named_a_call() {
    let text = [THOUGHT, &DSML.repeat(100)].concat();
    let found = asked("", Channel::Text, &text).unwrap();
    assert_eq!((found.shape, found.keep), (Shape::PseudoCall, THOUGHT.len()));
    assert!(found.at < text.len() / 2);
}

#[test]
fn a_misspelt_call_goes_with_the_result_that_is_made_up_for_it() {
    let call =
        [THOUGHT, "<｜DSML｜call_tool>read\n\n```json\n{\"path\": \"a.go\"}\n```\n"].concat();
    for text in [call.clone(), [&call, "\n```go\n", &"\tdefer db.Close()\n".repeat(600)].concat()] {
        let found = asked("", Channel::Text, &text).unwrap();
        assert_eq!((found.shape, found.keep), (Shape::PseudoCall, THOUGHT.len()));
        assert!(!found.may_be_wanted);
    }
}

#[test]
fn markup_that_is_quoted_or_discussed_is_spared() {
    let texts = [
        ["A call looks like this:\n\n", DSML].concat(),
        ["```xml\n", DSML, "```"].concat(),
        ["```\n", JSON].concat(),
        ["模型输出了 DSML 标记。\n\n原文如下。\n\n", DSML].concat(),
        ["The model emits\n", DSML, ENGLISH_THOUGHT].concat(),
        ["Use `<tool_call>", JSON, "</tool_call>`"].concat(),
        "The parser looks for <tool_call> and </tool_call>".into(),
        "<function>\n<name>main</name>\n</function>".into(),
        r#"{"name": "Alice", "age": 3}"#.into(),
        r#"{"name": "read", "parameters": {"type": "object", "properties": {}}}"#.into(),
    ];
    for text in texts {
        assert_eq!(asked("", Channel::Text, &text), None, "{text}");
    }
    assert_eq!(asked("Give me the JSON for a read call", Channel::Text, JSON), None);
}
