//! Everything said to the model or the user, in Chinese and English.

pub mod basis;
#[cfg(test)]
mod catalog;
mod language;
pub mod model;
pub mod settings;
pub mod stall;
pub mod status;
pub mod user;

pub use language::Language;

/// `format!` in the given language: the Chinese first, then the English.
macro_rules! say {
    ($language:expr, $zh:literal, $en:literal $(,)?) => {
        match $language {
            $crate::wording::Language::Zh => format!($zh),
            $crate::wording::Language::En => format!($en),
        }
    };
}
pub(crate) use say;
