//! A call's arguments, which stream as JSON that may never be finished. With their escapes undone
//! the strings read as the files and commands that they are, and what lies between them stays, so
//! that an endless array of short strings is seen too.

use super::character::Kind;
use super::excerpt::last_bytes;
use super::{Basis, Loop, Shape};

/// Bytes under which arguments hold no loop worth losing the call for.
pub const SHORTEST: usize = 1024;
/// Bytes that no real path has, and the folders that they make at the least.
const PATH: usize = 2048;
const FOLDERS: usize = 16;

#[derive(Default)]
pub struct Unescaped {
    pub text: String,
    /// Bytes of the raw text that have been read.
    read: usize,
}

impl Unescaped {
    /// Reads what is new in `raw`, but for an escape that is not whole yet.
    pub fn read(&mut self, raw: &str) {
        while let Some((piece, bytes)) = next(&raw[self.read..], &mut [0; 4]) {
            self.text.push_str(piece);
            self.read += bytes;
        }
    }
}

/// The offset in `raw` of what is at `offset` once unescaped.
pub fn raw_offset(raw: &str, mut offset: usize) -> usize {
    let mut at = 0;
    while let Some((piece, bytes)) = next(&raw[at..], &mut [0; 4]) {
        if offset < piece.len() {
            break;
        }
        (at, offset) = (at + bytes, offset - piece.len());
    }
    at + offset
}

/// What the start of `raw` stands for, and its length: one escape, or the text up to the next.
fn next<'a>(raw: &'a str, buffer: &'a mut [u8; 4]) -> Option<(&'a str, usize)> {
    let (c, bytes) = match raw.as_bytes() {
        [] | [b'\\'] => return None,
        [b'\\', b'n', ..] => ('\n', 2),
        [b'\\', b'r', ..] => ('\r', 2),
        [b'\\', b't', ..] => ('\t', 2),
        [b'\\', mark @ (b'"' | b'\\' | b'/'), ..] => (char::from(*mark), 2),
        [b'\\', b'u', rest @ ..] => {
            let hex = str::from_utf8(rest.get(..4)?).unwrap_or_default();
            u32::from_str_radix(hex, 16).map_or(('\\', 1), |unit| (code_unit(unit), 6))
        }
        [_, rest @ ..] => {
            let plain = 1 + memchr::memchr(b'\\', rest).unwrap_or(rest.len());
            return Some((&raw[..plain], plain));
        }
    };
    Some((c.encode_utf8(buffer), bytes))
}

/// Half of a surrogate pair becomes a symbol of its own, which repeats just as the pair does.
fn code_unit(unit: u32) -> char {
    char::from_u32(unit).or(char::from_u32(unit + 0x800)).unwrap_or_default()
}

/// A path that grows for ever. Its folders may all be new, so the model cannot see it.
pub fn runaway_path(text: &str) -> Option<Loop> {
    let in_path = |c| Kind::of(c).is_word() || c.is_ascii_digit() || "/\\_-.~@".contains(c);
    let end = last_bytes(text, PATH);
    if end.len() + 4 < PATH || !end.chars().rev().all(in_path) {
        return None;
    }
    // Source code has long strings of escapes such as `\u00e9`, `\xff` and `\177`.
    let is_escape = |piece: &str| {
        let code = piece.trim_start_matches(['u', 'U', 'x']).as_bytes();
        code.len() < 24 && code.iter().take(2).all(u8::is_ascii_hexdigit)
    };
    let folders = end.split('/').filter(|piece| !piece.is_empty()).count()
        + end.split('\\').filter(|piece| !is_escape(piece)).count();
    // Base64 has slashes too, and far more capitals.
    let capitals = end.bytes().filter(u8::is_ascii_uppercase).count();
    (folders >= FOLDERS && 4 * capitals < PATH).then(|| {
        let keep = text.trim_end_matches(in_path).len();
        let basis = Basis::Path { characters: text[keep..].chars().count() };
        Loop::new(Shape::Cycle, text.len(), keep, basis)
    })
}
