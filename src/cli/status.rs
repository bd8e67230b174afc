//! How a command ends.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Ran = 0,
    /// A check failed, or an input could not be read.
    Failed = 1,
    WrongCall = 2,
}

/// Why a command cannot start or go on, in the user's language.
pub struct Refusal(pub Status, pub String);
