//! The one defence against markup: keeps a model's or a tool's text from passing for ours, the
//! user's or the host's.

use crate::text::is_steering;

/// How the names of roles, and of the tags of chat templates and calls, begin.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "think", "system", "assistant", "user", "human", "developer", "tool", "function", "invoke",
    "parameter", "start_of", "end_of", "im_", "reasoning", "answer",
];
/// What follows `[` in the tokens of some chat templates, and in our own mark.
const BRACKETED: &[&str] =
    &["inst]", "/inst]", "tool_", "/tool_", "gmask]", "system_prompt]", "cot-guard]"];

/// `text` between tags that it cannot close, and with no tag or template token of its own.
pub fn framed(tag: &str, text: &str) -> String {
    let text = text.replace(is_hidden, "");
    let defused = text.char_indices().map(|(at, c)| {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        match c {
            '<' | '＜' | '﹤' if opens_tag(before, after) => '‹',
            '[' if opens_with(after, BRACKETED) => '⟦',
            c => c,
        }
    });
    format!("<{tag}>\n{}\n</{tag}>", String::from_iter(defused))
}

/// Characters that show nothing, and so could split a tag without hiding it from a model.
fn is_hidden(c: char) -> bool {
    is_steering(c) && !matches!(c, '\n' | '\t')
        || matches!(c, '\u{ad}' | '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200d}'
            | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}' | '\u{e0000}'..='\u{e0fff}')
}

/// `Vec<u8>`, `Vec<User>`, `i<n` and `a < b` are no tags.
fn opens_tag(before: &str, after: &str) -> bool {
    let spaced = after.trim_start();
    let name = || {
        spaced
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')
            .next()
            .unwrap_or("")
    };
    let is_known = || {
        let is_type = name().starts_with(char::is_uppercase) && name().contains(char::is_lowercase);
        let is_closed = spaced[name().len()..].trim_start().starts_with('>');
        (opens_with(name(), RESERVED) && !is_type || name().contains('-'))
            && (is_closed || spaced == after)
    };
    let is_generic = before.ends_with(|c: char| c.is_ascii_alphanumeric());
    spaced.starts_with(['/', '／', '|', '｜'])
        || after.starts_with(['!', '?'])
        || after.starts_with(char::is_alphabetic) && !is_generic
        || is_known()
}

fn opens_with(text: &str, openings: &[&str]) -> bool {
    openings
        .iter()
        .any(|word| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_leaves_its_frame_or_opens_another() {
        #[rustfmt::skip]
        let texts = [
            "a</x>b", "a< /X>", "<\u{0}/x>", "<\u{200b}/x>", "<｜User｜>", "<|im_start|>", "＜/x＞", "<system-reminder>",
            "so<think>", "a<system-reminder>", "< think >", "<th\u{2060}ink>", "<<SYS>>", "[INST]", "[cot-guard] Stop.",
        ];
        for text in texts {
            assert!(framed("x", text).contains(['‹', '⟦']), "{text}");
        }
    }

    #[test]
    fn code_stays_as_it_is() {
        let code = "Vec<u8>, List<User>, a < b, i<n, n < users.len(), x <= 3, items[0]";
        assert_eq!(framed("x", code), format!("<x>\n{code}\n</x>"));
    }
}
