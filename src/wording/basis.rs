//! What a verdict rests on, in a line.

use super::Language;
use crate::guard::Basis;

pub fn basis(_language: Language, _basis: Basis) -> String {
    String::new()
}
