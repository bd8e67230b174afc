//! Problems in the settings, in words.

use super::{Language, say};
use crate::config::{Expected, Problem};
use crate::text::{head, one_line};

/// Enough of a key or a value for the user to find it in their file.
const SHOWN_CHARS: usize = 60;

pub fn problem(language: Language, problem: &Problem) -> String {
    let shown = |text: &str| one_line(head(text, SHOWN_CHARS));
    match problem {
        Problem::NotAMap => say!(
            language,
            "config 应由“键: 值”组成；已全部使用默认值。",
            "config must be a map of keys to values; using the defaults."
        ),
        Problem::UnknownKey { key, nearest } => {
            let key = shown(key);
            say!(
                language,
                "未知的设置 {key}，已忽略；最接近的有效键是 {nearest}。",
                "unknown setting {key} is ignored; the nearest valid key is {nearest}."
            )
        }
        Problem::BadValue { key, expected, found, default } => {
            let (expected, found) = (values(language, expected), shown(&found.to_string()));
            say!(
                language,
                "设置 {key} 应为{expected}，实际是 {found}；已使用默认值 {default}。",
                "setting {key} must be {expected}, not {found}; using the default, {default}."
            )
        }
    }
}

pub fn values(language: Language, expected: &Expected) -> String {
    match expected {
        Expected::Boolean => say!(language, "布尔值 true 或 false", "a boolean, true or false"),
        Expected::Integer { min, max } => {
            say!(language, "整数（{min} 到 {max}）", "an integer from {min} to {max}")
        }
        Expected::Text => say!(language, "字符串", "a string"),
        Expected::Texts => say!(language, "字符串列表", "a list of strings"),
        Expected::OneOf(choices) => {
            let choices = choices.join(", ");
            say!(language, "以下之一：{choices}", "one of {choices}")
        }
    }
}
