//! JSON strings as JavaScript writes them: one may end, or begin, with half of a surrogate pair.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, SeqAccess, Visitor};

/// A string, or a list of strings joined. Held as WTF-8, so that two halves can still meet.
#[derive(Default)]
pub struct JsonText {
    pub bytes: Vec<u8>,
    /// How many strings it was made of.
    pub pieces: usize,
}

impl JsonText {
    pub fn append(&mut self, mut more: Self) {
        self.pieces += more.pieces;
        if self.bytes.is_empty() {
            self.bytes = more.bytes;
        } else {
            self.bytes.append(&mut more.bytes);
        }
    }

    /// A half that stays alone becomes one U+FFFD, as it does in the live plugin.
    pub fn into_string(self) -> String {
        String::from_utf8(self.bytes)
            .unwrap_or_else(|error| String::from_utf16_lossy(&utf16_units(error.as_bytes())))
    }
}

fn utf16_units(mut wtf8: &[u8]) -> Vec<u16> {
    let mut units = Vec::new();
    while let Some(chunk) = wtf8.utf8_chunks().next() {
        units.extend(chunk.valid().encode_utf16());
        // All that is not UTF-8 here is a surrogate, in three bytes.
        let &[_, high, low, ref rest @ ..] = &wtf8[chunk.valid().len()..] else { break };
        units.push(0xd000 | u16::from(high & 0x3f) << 6 | u16::from(low & 0x3f));
        wtf8 = rest;
    }
    units
}

impl<'de> Deserialize<'de> for JsonText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut text = Self::default();
        Appender(&mut text).deserialize(deserializer)?;
        Ok(text)
    }
}

struct Appender<'a>(&'a mut JsonText);

impl<'de> DeserializeSeed<'de> for Appender<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_bytes(self)
    }
}

impl<'de> Visitor<'de> for Appender<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<(), E> {
        self.0.bytes.extend_from_slice(bytes);
        self.0.pieces += 1;
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pieces: A) -> Result<(), A::Error> {
        while pieces.next_element_seed(Appender(self.0))?.is_some() {}
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_of_a_pair_meet_across_pieces_and_a_lone_one_counts_once() {
        let read = |json| serde_json::from_str::<JsonText>(json).unwrap().into_string();
        assert_eq!(read(r#"["好\ud83c", "\udf89", "!"]"#), "好🎉!");
        assert_eq!(read(r#""a\ud83c b\udf89""#), "a\u{fffd} b\u{fffd}");
    }
}
