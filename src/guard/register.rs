//! What kind of writing a repetitive stretch is, and so how normal repetition is in it.

use super::census::Census;
use super::excerpt::{has_open_quote, last_bytes, last_line};
use super::fences::Fences;
use super::judge::Suspect;

/// From where repetition is least normal to where it is most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Register {
    /// The model's own sentences.
    Prose,
    /// Words that may not be its own voice: a quotation, a list of values, a message with figures.
    Cited,
    /// Code, logs, tables and notation.
    Code,
    /// Grids, dumps and rows of figures.
    Data,
}

/// Bytes of a stretch, from its end, that stand for all of it.
const SAMPLE: usize = 768;
/// Bytes of white space across which a colon still introduces a stretch.
const GAP: usize = 16;
/// Bytes without a space that separate an encoding from a long word.
const ENCODED: usize = 32;

/// Whether the sample is part of base64 or the like, in which silence and blank pixels repeat.
fn is_encoded(before: &str, sample: &str) -> bool {
    let unspaced = |text: &str| text.is_ascii() && !text.contains(' ');
    let lead = last_bytes(before, ENCODED);
    let has = |test: fn(&u8) -> bool| lead.as_bytes().iter().any(test);
    let cipher = unspaced(lead) && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    let continues = cipher && !lead.ends_with('\n');
    let in_alphabet = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=-_\r\n".contains(&byte);
    (continues || sample.starts_with("AAAA")) && sample.bytes().all(in_alphabet)
}

/// Whether the text from here on is announced as someone else's, by a colon or an open quote.
fn is_introduced(before: &str) -> bool {
    let line = last_line(before);
    let ends_in_colon = |text| last_bytes(text, GAP).trim_end().ends_with([':', '：']);
    has_open_quote(line)
        || ends_in_colon(before)
        || ends_in_colon(&before[..before.len() - line.len()])
}

impl Register {
    /// The register of a suspect at the end of `text`. `first` finds where its unit first appeared.
    pub fn of(
        text: &str,
        suspect: &Suspect,
        fences: &mut Fences,
        first: impl FnOnce() -> usize,
    ) -> Self {
        let sample = last_bytes(text, SAMPLE.min(text.len() - suspect.start));
        let before = &text[..text.floor_char_boundary(suspect.start.saturating_sub(suspect.unit))];
        let register = Census::of(sample).register(sample);
        if fences.cover(text, text.len() - sample.len()) || is_encoded(before, sample) {
            register.max(Self::Code)
        } else if register == Self::Prose && is_introduced(&text[..first()]) {
            Self::Cited
        } else {
            register
        }
    }
}
