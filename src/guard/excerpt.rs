//! Small questions about a string, for the paths that look back at the text.

use super::character::Kind;

/// At most the last `bytes` of `text`.
pub fn last_bytes(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// What follows the last line break, up to the length of a long paragraph.
pub fn last_line(text: &str) -> &str {
    const LONGEST: usize = 1024;
    let near = last_bytes(text, LONGEST);
    near.rsplit('\n').next().unwrap_or(near)
}

pub fn mentions(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

/// Ignores the case of ASCII letters.
pub fn opens_with(text: &str, openings: &[&str]) -> bool {
    openings.iter().any(|opening| {
        text.get(..opening.len()).is_some_and(|start| start.eq_ignore_ascii_case(opening))
    })
}

/// Whether a line ends inside quotes or inline code.
pub fn has_open_quote(line: &str) -> bool {
    let open = line.chars().fold(None, |open, c| match (open, c) {
        (None, '"' | '`') => Some(c),
        (None, '“') => Some('”'),
        (None, '「') => Some('」'),
        _ => open.filter(|&closing| closing != c),
    });
    open.is_some()
}

pub fn phrases(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_inclusive(|c| Kind::of(c).ends_phrase())
}

/// Each run of letters and digits, and each ideograph.
pub fn words(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    let spelt = |c| matches!(Kind::of(c), Kind::Letter | Kind::Digit);
    std::iter::from_fn(move || {
        let rest = text.trim_start_matches(|c| !spelt(c) && !Kind::of(c).is_word());
        let run = rest.len() - rest.trim_start_matches(spelt).len();
        let (word, after) = rest.split_at(run.max(rest.chars().next()?.len_utf8()));
        text = after;
        Some(word)
    })
}
