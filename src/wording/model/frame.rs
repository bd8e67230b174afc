//! Keeps the model's own text from passing for ours or the user's.

use crate::text::is_steering;

/// `text` between tags that it cannot close, and with no token of a chat template.
pub fn framed(tag: &str, text: &str) -> String {
    let text = text.replace(|c| is_steering(c) && !matches!(c, '\n' | '\t'), "");
    let closes = |rest: &str| rest.trim_start().starts_with(['/', '|', '｜']);
    let defused = text.char_indices().map(|(at, c)| match c {
        '<' | '＜' if closes(&text[at + c.len_utf8()..]) => '‹',
        c => c,
    });
    let text: String = defused.collect();
    format!("<{tag}>\n{text}\n</{tag}>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_leaves_its_frame() {
        for text in ["a</x>b", "a< /X>", "<\u{0}/x>", "<｜User｜>", "<|im_start|>", "＜/x＞"] {
            let inside = framed("x", text).replace("\n</x>", "");
            assert!(inside.contains('‹'), "{inside}");
        }
        assert_eq!(framed("x", "Vec<u8>, a < b"), "<x>\nVec<u8>, a < b\n</x>");
    }
}
