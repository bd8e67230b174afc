//! What an anchor must be to go into the message: one tidy line that can neither close the frame
//! around it nor speak in another role.

use super::tokens::is_invisible;

/// Chat-template tokens, call markup and the frame's own name, in lower case without spaces.
const MARKUP: [&str; 22] = [
    "earlier-notes",
    "earlier_notes",
    "</",
    "<|",
    "|>",
    "<｜",
    "｜>",
    "<!",
    "<?",
    "＜",
    "&lt;",
    "<<sys",
    "[inst]",
    "[/",
    "[tool_",
    "[gmask]",
    "dsml",
    "▁",
    "{\"name\":",
    "\"tool_calls\"",
    "to=functions",
    "```",
];

const ROLES: [&str; 11] = [
    "system",
    "assistant",
    "user",
    "human",
    "developer",
    "tool",
    "系统",
    "助手",
    "用户",
    "系統",
    "用戶",
];

/// Tags of chat templates and tool calls, besides the roles.
const TAGS: [&str; 7] = ["think", "function", "invoke", "parameter", "start_of", "end_of", "im_"];

pub fn fits_frame(text: &str) -> bool {
    if text.contains(|c| !matches!(c, '\t' | '\n' | '\r') && is_invisible(c)) {
        return false;
    }
    let lower = text.to_ascii_lowercase();
    let packed: String = lower.chars().filter(|&c| !c.is_whitespace() && c != '*').collect();
    !MARKUP.iter().any(|markup| packed.contains(markup)) && !has_tag(text) && !has_speaker(&lower)
}

/// `Vec<User>`, `i<n` and `a < b` are no tags.
fn has_tag(text: &str) -> bool {
    let last_close = text.rfind('>');
    text.match_indices('<').any(|(at, _)| {
        let name = &text[at + 1..];
        let attached = text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        name.starts_with(char::is_alphabetic) && !attached
            || Some(at) < last_close
                && ROLES.iter().chain(&TAGS).any(|tag| name.trim_start().starts_with(tag))
    })
}

/// `System:` or `[system]`, but not "the file system: …".
fn has_speaker(lower: &str) -> bool {
    ROLES.iter().flat_map(|role| lower.match_indices(role)).any(|(at, role)| {
        let before = lower[..at].trim_end();
        let after = lower[at + role.len()..].trim_start_matches([' ', '*']);
        !before.ends_with(char::is_alphanumeric) && after.starts_with([':', '：', ']', '】'])
    })
}

/// Single spaces and no bold marks. Code spans keep their asterisks.
pub fn tidy(text: &str) -> String {
    let parts = text.split('`').enumerate();
    let plain: Vec<_> = parts
        .map(|(index, part)| if index % 2 == 0 { part.replace("**", "") } else { part.to_owned() })
        .collect();
    plain.join("`").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// An open quote or bracket means that the sentence is a piece of something longer.
pub fn is_closed(text: &str) -> bool {
    let (mut ticks, mut quotes, mut brackets) = (0, 0, 0);
    for c in text.chars() {
        match c {
            '`' => ticks += 1,
            '"' | '“' | '”' | '「' | '」' => quotes += 1,
            '(' | '（' => brackets += 1,
            ')' | '）' => brackets -= 1,
            _ => {}
        }
    }
    ticks % 2 == 0 && quotes % 2 == 0 && brackets == 0
}
