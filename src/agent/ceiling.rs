//! The ceiling on one step's reasoning.

use crate::text::token_tenths;

/// No byte of UTF-8 weighs more than this, so text that is short enough need not be weighed yet.
const MAX_TENTHS_PER_BYTE: u64 = 3;

pub struct Ceiling {
    /// Tenths of a token left, with the block being written weighed up to `weighed`.
    left: u64,
    weighed: usize,
}

impl Ceiling {
    pub fn new(max_tokens: u32) -> Self {
        let left = if max_tokens == 0 { u64::MAX } else { u64::from(max_tokens) * 10 };
        Self { left, weighed: 0 }
    }

    /// Where `text`, the block being written, passes the ceiling.
    #[inline]
    pub fn passed_at(&mut self, text: &str) -> Option<usize> {
        let unweighed = (text.len() - self.weighed) as u64;
        if unweighed * MAX_TENTHS_PER_BYTE <= self.left { None } else { self.weigh(text) }
    }

    /// The model leaves one block of reasoning for another, all of which was counted.
    pub fn change_block(&mut self, left: &str, entered: &str) {
        self.weigh(left);
        self.weighed = entered.len();
    }

    #[cold]
    fn weigh(&mut self, text: &str) -> Option<usize> {
        for c in text[self.weighed..].chars() {
            let Some(left) = self.left.checked_sub(token_tenths(c)) else {
                return Some(self.weighed);
            };
            self.left = left;
            self.weighed += c.len_utf8();
        }
        None
    }
}
