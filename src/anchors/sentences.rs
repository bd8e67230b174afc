//! The sentences of a text's own prose.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::cues::{SENTENCE, WRAP};

pub struct Sentence {
    /// One line.
    pub text: String,
    pub in_list: bool,
}

/// Leaves out code blocks, quotations, tables and headings.
pub fn sentences(markdown: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let (mut skipping, mut lists) = (0, 0);
    // Prose is taken from the source, as rendering would eat the marks of `__init__` or `C:\.git`.
    let mut prose: Option<Range<usize>> = None;
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        let (tag, depth) = match event {
            Event::Start(tag) => (Some(Tag::to_end(&tag)), 1),
            Event::End(tag) => (Some(tag), -1),
            _ => (None, 0),
        };
        let Some(block) = tag.filter(|tag| !is_inline(tag)) else {
            if skipping == 0 {
                let so_far = prose.take().unwrap_or(range.clone());
                prose = Some(so_far.start..so_far.end.max(range.end));
            }
            continue;
        };
        if let Some(range) = prose.take() {
            let joined = WRAP.replace_all(markdown[range].as_bytes(), b"$1 $2");
            sentences.extend(SENTENCE.find_iter(&joined).map(|found| Sentence {
                text: one_line(&String::from_utf8_lossy(found.as_bytes())),
                in_list: lists > 0,
            }));
        }
        match block {
            TagEnd::List(_) => lists += depth,
            TagEnd::Paragraph | TagEnd::Item => {}
            _ => skipping += depth,
        }
    }
    sentences.retain(|sentence| !sentence.text.is_empty());
    sentences
}

fn is_inline(tag: &TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image)
}

/// Single spaces and no bold marks. Code spans keep their asterisks.
fn one_line(text: &str) -> String {
    let parts = text.split('`').enumerate();
    let plain: Vec<_> = parts
        .map(|(index, part)| if index % 2 == 0 { part.replace("**", "") } else { part.to_owned() })
        .collect();
    let plain = plain.join("`");
    let words = plain.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
