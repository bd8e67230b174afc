//! A call's arguments.

use super::*;
use crate::guard::arguments::{Unescaped, raw_offset};

fn call(arguments: Value) -> Option<Loop> {
    asked("", Channel::Arguments, &arguments.to_string())
}

fn written(content: &str) -> Option<Loop> {
    call(json!({"file_path": "notes.md", "content": content}))
}

#[test]
fn a_chant_in_a_file_is_cut_however_it_is_escaped() {
    let content = [THOUGHT, &"# 好。执行。\n".repeat(4000)].concat();
    let plain = json!({"content": content}).to_string();
    let ascii = |unit: u16| match u8::try_from(unit) {
        Ok(byte) => char::from(byte).to_string(),
        Err(_) => format!("\\u{unit:04x}"),
    };
    for raw in [plain.encode_utf16().map(ascii).collect(), plain, content] {
        let found = asked("", Channel::Arguments, &raw).unwrap();
        assert!(!found.may_be_wanted && found.at < raw.len() / 10, "{found:?}");
        assert!((raw.find('#').unwrap()..raw.len() / 50).contains(&found.keep), "{found:?}");
    }
    assert!(!written(&"console.log(\"debug\");\n".repeat(400)).unwrap().may_be_wanted);
    assert!(!written(&chant(9000, FILLERS, "。\n# ")).unwrap().may_be_wanted);
}

#[test]
fn escapes_are_undone_as_a_json_parser_does() {
    let text = "a\n\"b\"\t\\n 好 é\r\n";
    let raw = r#"a\n\"b\"\t\\n \u597d \u00E9\r\n"#;
    assert_eq!(serde_json::from_str::<String>(&format!("\"{raw}\"")).unwrap(), text);
    let mut unescaped = Unescaped::default();
    (0..=raw.len()).for_each(|end| unescaped.read(&raw[..end]));
    assert_eq!(unescaped.text, text);
    assert_eq!(raw_offset(raw, text.find('é').unwrap()), raw.find("\\u00E9").unwrap());
}

#[test]
fn a_path_that_grows_is_cut_though_each_folder_is_new() {
    for separator in ["/", "\\"] {
        let path = pieces(900, |_, dice| dice.name() + separator);
        for arguments in [json!({"workdir": path}), json!({"command": format!("cd {path}")})] {
            let found = call(arguments).unwrap();
            assert!(!found.may_be_wanted && found.at < 3000 && found.keep < 20, "{found:?}");
        }
    }
    let found = call(json!({"path": "a/b/".repeat(3000)})).unwrap();
    assert!(!found.may_be_wanted);
}

#[test]
fn an_endless_array_of_short_strings_is_cut() {
    let todo = json!({"content": "Check the build once more.", "status": "pending"});
    assert!(call(json!({"todos": vec![todo; 400]})).is_some());
}

#[test]
fn honest_files_and_edits_are_spared() {
    let rows = pieces(1500, |n, _| format!("{n},user{n},user{n}@example.com,true\n"));
    assert_eq!(written(&rows), None);
    assert_eq!(written(&format!("[{}0],\n", "0, ".repeat(31)).repeat(32)), None);
    assert_eq!(written(r#"<tool_call>{"name": "ls", "arguments": {}}</tool_call>"#), None);
    assert_eq!(written(&"    .word Default_Handler\n".repeat(240)), None);
    assert_eq!(written(&pieces(900, |n, _| format!("\\u{:04x}-", n * 37))), None);
    let base64 = ["A", "b", "C", "d", "E", "f", "G", "h", "J", "k", "M", "3", "/"];
    assert_eq!(written(&chant(9000, &base64, "")), None);

    let old = include_str!("../request.rs");
    let new = old.replace("count", "amount");
    assert_eq!(call(json!({"old_string": old, "new_string": new})), None);
    assert_eq!(call(json!({"old_string": old, "new_string": old})), None);
}
