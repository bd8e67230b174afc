//! A model's reasoning efforts, and which of them is a lower one.

use serde::{Deserialize, Serialize};

/// How many efforts of the scale turn thinking off. Doing so mid-task replays tool calls without
/// reasoning, which DeepSeek rejects.
const OFF_RANKS: usize = 2;
/// The efforts that providers name, lowest first. A model lists its own in any order.
const SCALE: [&str; 8] = ["off", "none", "minimal", "low", "medium", "high", "xhigh", "max"];

fn rank(effort: &str) -> Option<usize> {
    SCALE.iter().position(|known| known.eq_ignore_ascii_case(effort))
}

fn is_off(effort: &str) -> bool {
    rank(effort).is_some_and(|rank| rank < OFF_RANKS)
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    pub provider: String,
    pub model: String,
    /// `None` is the model's default.
    #[serde(rename = "reasoningEffort", skip_serializing_if = "Option::is_none")]
    pub effort: Option<String>,
}

/// The efforts of a model.
#[derive(Debug, Deserialize)]
pub struct Offer {
    pub efforts: Vec<String>,
    pub default: Option<String>,
}

impl Offer {
    /// The effort to use for `wanted`, if the model has it and it is below the user's.
    pub fn lower(&self, wanted: &str, users: Option<&str>) -> Option<&String> {
        let mut thinking = self.efforts.iter().filter(|effort| !is_off(effort));
        let low = if is_off(wanted) {
            thinking.filter(|effort| rank(effort).is_some()).min_by_key(|effort| rank(effort))
        } else {
            thinking.find(|effort| effort.eq_ignore_ascii_case(wanted))
        }?;
        let users = users.or(self.default.as_deref()).and_then(rank);
        rank(low).zip(users).is_none_or(|(low, users)| low < users).then_some(low)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_effort_is_never_raised_unknown_or_off() {
        let efforts = ["off", "low", "high", "max"].map(Into::into).into();
        let offer = Offer { efforts, default: Some("high".into()) };
        assert_eq!(offer.lower("low", Some("off")), None);
        assert_eq!(offer.lower("max", None), None);
        assert_eq!(offer.lower("minimal", Some("high")), None);
        assert_eq!(offer.lower("OFF", Some("high")).unwrap(), "low");
    }
}
