//! The words after `/cot-guard`.

use super::record::Switch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Status,
    Last,
    Switch(Switch),
    Cut,
    Unknown,
}

impl Command {
    pub fn parse(input: &str) -> Self {
        match input.trim().to_lowercase().as_str() {
            "" | "status" => Self::Status,
            "last" => Self::Last,
            "on" => Self::Switch(Switch::On),
            "off" => Self::Switch(Switch::Off),
            "observe" => Self::Switch(Switch::Observe),
            "cut" => Self::Cut,
            _ => Self::Unknown,
        }
    }
}
