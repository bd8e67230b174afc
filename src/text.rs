//! Measures and excerpts of text. "Characters" are Unicode code points.

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// DeepSeek's rule of thumb, in tenths of a token.
pub fn token_tenths(c: char) -> u64 {
    if is_han(c) { 6 } else { 3 }
}

/// The first `chars` characters.
pub fn head(text: &str, chars: usize) -> &str {
    &text[..text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at)]
}

/// The last `chars` characters.
pub fn tail(text: &str, chars: usize) -> &str {
    &text[text.char_indices().rev().take(chars).last().map_or(text.len(), |(at, _)| at)..]
}

/// Whether a character can move a terminal's cursor or reorder the text around it.
pub fn is_steering(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Someone else's text as one line that is safe on a terminal.
pub fn one_line(text: &str) -> String {
    let shown = |c| match c {
        '\n' => '↵',
        '\t' => ' ',
        c if is_steering(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().filter(|&c| c != '\r').map(shown).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn excerpts_count_code_points() {
        assert_eq!((head("a好🎉b", 3), tail("a好🎉b", 2)), ("a好🎉", "🎉b"));
        assert_eq!((head("ab", 9), tail("ab", 9), tail("ab", 0)), ("ab", "ab", ""));
    }

    #[test]
    fn a_line_holds_no_control_character() {
        assert_eq!(one_line("a\r\n\u{1b}[2J\u{202e}b"), "a↵\u{fffd}[2J\u{fffd}b");
    }
}
