//! Settings as users write them. A bad key costs that key alone, never the guard.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{RENAMED, Settings};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "problem", rename_all = "kebab-case")]
pub enum Problem {
    NotAMap,
    UnknownKey { key: String, nearest: String },
    BadValue { key: String, expected: Expected, found: Value, default: Value },
}

/// The values that one key takes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expected {
    Boolean,
    Integer { min: u64, max: u64 },
    Text,
    Texts,
    OneOf(Vec<String>),
}

impl Expected {
    fn of(property: &Value) -> Self {
        if let Ok(choices) = Vec::deserialize(&property["enum"]) {
            return Self::OneOf(choices);
        }
        match property["type"].as_str() {
            Some("boolean") => Self::Boolean,
            Some("integer") => Self::Integer {
                min: property["minimum"].as_u64().unwrap_or(0),
                max: property["maximum"].as_u64().unwrap_or(u32::MAX.into()),
            },
            Some("array") => Self::Texts,
            _ => Self::Text,
        }
    }

    /// The value as [`Settings`] spells it, if it is a valid one.
    fn admit(&self, value: &Value) -> Option<Value> {
        let valid = match self {
            Self::Boolean => value.is_boolean(),
            Self::Integer { min, max } => (*min..=*max).contains(&value.as_u64()?),
            Self::Text => value.is_string(),
            Self::Texts => value.as_array()?.iter().all(Value::is_string),
            Self::OneOf(choices) => {
                let word = value.as_str()?.trim();
                return choices.iter().find(|c| c.eq_ignore_ascii_case(word)).map(|c| json!(c));
            }
        };
        valid.then(|| value.clone())
    }
}

impl Settings {
    pub fn schema() -> Value {
        schemars::schema_for!(Self).to_value()
    }

    /// Reads a `config:` block. Each key that has a problem takes its default.
    pub fn read(config: &Value) -> (Self, Vec<Problem>) {
        let given = match config {
            Value::Object(given) if !given.is_empty() => given,
            Value::Object(_) | Value::Null => return (Self::default(), Vec::new()),
            _ => return (Self::default(), vec![Problem::NotAMap]),
        };
        let schema = Self::schema();
        let properties = schema["properties"].as_object().expect("settings are a struct");
        let mut valid = Map::new();
        let mut problems = Vec::new();
        for (written, value) in given {
            let known = properties.iter().find(|(key, _)| key.eq_ignore_ascii_case(written));
            let Some((key, property)) = known else {
                let nearest = nearest(written, properties);
                problems.push(Problem::UnknownKey { key: written.clone(), nearest });
                continue;
            };
            let expected = Expected::of(property);
            match expected.admit(value) {
                Some(value) => drop(valid.insert(key.clone(), value)),
                // YAML reads a key that was left blank as null.
                None if value.is_null() => {}
                None => problems.push(Problem::BadValue {
                    key: key.clone(),
                    expected,
                    found: value.clone(),
                    default: property["default"].clone(),
                }),
            }
        }
        (Self::deserialize(valid).expect("each value passed its schema"), problems)
    }
}

fn nearest(written: &str, properties: &Map<String, Value>) -> String {
    if let Some((_, ours)) = RENAMED.iter().find(|(old, _)| old.eq_ignore_ascii_case(written)) {
        return (*ours).to_owned();
    }
    let written = written.to_lowercase();
    let likeness =
        |key: &str| strsim::normalized_damerau_levenshtein(&written, &key.to_lowercase());
    let best = properties.keys().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    best.cloned().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Mode;

    #[test]
    fn a_bad_key_takes_its_default_and_the_others_apply() {
        let (settings, problems) =
            Settings::read(&json!({"maxResume": 1, "threshold": 0, "cooldownSteps": 7}));
        assert_eq!(settings, Settings { cooldown_steps: 7, ..Settings::default() });
        assert_eq!(
            problems,
            [
                Problem::UnknownKey { key: "maxResume".into(), nearest: "maxResumes".into() },
                Problem::BadValue {
                    key: "threshold".into(),
                    expected: Expected::Integer { min: 1, max: u32::MAX.into() },
                    found: json!(0),
                    default: json!(3),
                },
            ]
        );
    }

    #[test]
    fn letter_case_and_blank_values_are_no_problem() {
        let (settings, problems) = Settings::read(&json!({"Mode": "Observe", "logPath": null}));
        assert_eq!((settings.mode, problems), (Mode::Observe, vec![]));
    }

    #[test]
    fn an_old_key_points_to_its_new_name() {
        let (_, problems) = Settings::read(&json!({"fragments": ["好。"]}));
        assert!(
            matches!(&problems[..], [Problem::UnknownKey { nearest, .. }] if nearest == "phrases")
        );
    }

    #[test]
    fn no_value_of_any_key_is_fatal() {
        let values = json!([true, -1, 1.5, 1e30, 4_294_967_296_u64, "", "x", [], [1], {"a": 1}]);
        for key in Settings::schema()["properties"].as_object().unwrap().keys() {
            for value in values.as_array().unwrap() {
                let (settings, problems) = Settings::read(&json!({key: value}));
                let applied = serde_json::to_value(&settings).unwrap()[key] == *value;
                assert_eq!(applied, problems.is_empty(), "{key}: {value}");
            }
        }
        assert_eq!(Settings::read(&json!([1])).1, [Problem::NotAMap]);
    }
}
