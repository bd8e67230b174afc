//! Splits the prose of a Markdown text into sentences. Code, tables, block quotes and open
//! tasks are left out.

/// Words whose full stop ends no sentence.
const ABBREVIATIONS: [&str; 12] =
    ["e.g", "i.e", "vs", "cf", "approx", "mr", "mrs", "dr", "st", "fig", "inc", "al"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Paragraph,
    ListItem,
    Heading,
}

/// A line of prose without its bullet, number or heading marks.
pub struct Line<'a> {
    pub text: &'a str,
    pub layout: Layout,
    pub after_blank: bool,
    pub after_code: bool,
    /// The text ends here or goes on as code, so a last sentence with no full stop may lack its
    /// end.
    pub breaks_off: bool,
}

pub fn prose_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut fence: Option<&str> = None;
    let (mut blank, mut skipped) = (true, false);
    unwrapped_lines(text).filter_map(move |(raw, rest)| {
        let line = raw.trim();
        let after_blank = std::mem::replace(&mut blank, line.is_empty());
        let after_code = skipped;
        skipped |= !blank;
        if let Some(open) = fence {
            if line.contains(open) {
                fence = None;
            }
            return None;
        }
        let (line, opened) = before_fence(line);
        fence = opened;
        let (text, layout) = strip_marker(line);
        let indented = raw.starts_with("    ") || raw.starts_with('\t');
        let code = layout == Layout::Paragraph && indented
            || text.starts_with(['|', '>', '{', '}', '+', '@', '#'])
            || ["//", "/*", "-- ", "$ ", "[ ]"].iter().any(|sign| text.starts_with(sign))
            || text.ends_with(['{', '}'])
            || text.ends_with(");");
        if code || text.is_empty() {
            return None;
        }
        skipped = false;
        let next = rest.trim_start();
        let breaks_off = fence.is_some() || next.is_empty() || next.starts_with("```");
        Some(Line { text, layout, after_blank, after_code, breaks_off })
    })
}

/// Each line and the text after it. A sentence that was wrapped stays on one line.
fn unwrapped_lines(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    /// Bytes under which a line ended by choice and not for lack of room.
    const MIN_WRAPPED: usize = 50;
    std::iter::from_fn(move || {
        let mut start = 0;
        let end = memchr::memchr_iter(b'\n', rest.as_bytes()).find(|&end| {
            let line = rest[std::mem::replace(&mut start, end + 1)..end].trim_end();
            let continues = line.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ',')
                && rest[start..].starts_with(|c: char| c.is_ascii_lowercase());
            line.len() < MIN_WRAPPED || !continues
        });
        let line;
        (line, rest) = rest.split_at(end.map_or(rest.len(), |end| end + 1));
        (!line.is_empty()).then_some((line, rest))
    })
}

/// The text before a fence, and the fence if it stays open. Models also open one in mid-line.
fn before_fence(line: &str) -> (&str, Option<&str>) {
    let tildes = line.starts_with("~~~").then_some(0);
    let Some(start) = tildes.or_else(|| memchr::memmem::find(line.as_bytes(), b"```")) else {
        return (line, None);
    };
    let rest = line[start..].trim_start_matches(['`', '~']);
    let fence = &line[start..line.len() - rest.len()];
    (line[..start].trim_end(), (!rest.contains(fence)).then_some(fence))
}

fn strip_marker(line: &str) -> (&str, Layout) {
    if let Some(title) = line.strip_prefix('#') {
        return (title.trim_start_matches('#').trim_start(), Layout::Heading);
    }
    let numbered =
        line.trim_start_matches(['(', '（']).trim_start_matches(|c: char| c.is_ascii_digit());
    let item = if numbered.len() < line.len() {
        numbered
            .strip_prefix(['.', ')', '、', '）'])
            .filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    } else {
        line.strip_prefix(['-', '*', '•', '·']).filter(|rest| {
            rest.starts_with(char::is_whitespace)
                || !line.starts_with('*') && !rest.starts_with('-')
        })
    };
    item.map_or((line, Layout::Paragraph), |item| (item.trim_start(), Layout::ListItem))
}

/// The byte ranges of a line's sentences, each with its closing punctuation.
pub fn sentences(line: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = line[end..].trim_start();
        let start = line.len() - rest.len();
        end = start + first_sentence(rest);
        (end > start).then_some(start..end)
    })
}

/// The first bytes of the marks that [`first_sentence`] looks at. A table takes one branch a byte.
const STARTS_MARK: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = matches!(byte as u8, b'`' | b'"' | b'.' | b'!' | b'?' | 0xE2 | 0xE3 | 0xEF);
        byte += 1;
    }
    table
};

fn first_sentence(text: &str) -> usize {
    let (mut code, mut quoted) = (false, false);
    for (at, byte) in text.bytes().enumerate() {
        if !STARTS_MARK[usize::from(byte)] {
            continue;
        }
        let mut chars = text[at..].chars();
        let mark = chars.next();
        let rest = chars.as_str();
        let ends = match mark {
            Some('`') => {
                code = !code;
                false
            }
            _ if code => false,
            Some('"' | '“' | '”' | '「' | '」') => {
                quoted = !quoted;
                !quoted && text[..at].ends_with(['.', '!', '?', '。']) && starts_anew(rest)
            }
            _ if quoted => false,
            Some('。' | '！' | '？') => true,
            Some('!' | '?') => starts_anew(rest),
            Some('.') => starts_anew(rest) && !is_abbreviation(&text[..at], rest),
            _ => false,
        };
        if ends {
            return text.len() - rest.trim_start_matches(['*', ')', '）']).len();
        }
    }
    text.len()
}

fn starts_anew(rest: &str) -> bool {
    let next = rest.trim_start_matches(['*', ')']).chars().next();
    next.is_none_or(|c| c.is_whitespace() || c >= '\u{4E00}')
}

fn is_abbreviation(before: &str, rest: &str) -> bool {
    let stem = before.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '.');
    let word = &before[stem.len()..];
    let initial = word.len() <= 3
        && word.ends_with(|c: char| c.is_ascii_uppercase())
        && (word.contains('.')
            || word.len() == 1 && rest.trim_start().starts_with(|c: char| c.is_ascii_lowercase()));
    let numero = word == "No" && rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
    initial || numero || ABBREVIATIONS.iter().any(|short| short.eq_ignore_ascii_case(word))
}
