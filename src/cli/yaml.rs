//! YAML as DSH reads it, as JSON values.

use saphyr::{Scalar, ScanError, Yaml, YamlLoader};
use saphyr_parser::Parser;
use serde_json::{Value, json};

/// The key under which DSH, too, holds a `!!js` expression that it has not run yet.
pub const EXPRESSION: &str = "__jsExpr";

/// Several documents, which DSH rejects, read as none.
pub fn parse(text: &str) -> Result<Value, ScanError> {
    let mut loader = YamlLoader::<Yaml>::default();
    // Scalars that are parsed early lose their tags.
    loader.early_parse(false);
    Parser::new_from_str(text.trim_start_matches('\u{feff}')).load(&mut loader, true)?;
    if let Some(error) = loader.error() {
        return Err(error.clone());
    }
    Ok(<[Yaml; 1]>::try_from(loader.into_documents()).map_or(Value::Null, |[only]| value(only)))
}

/// Whether only DSH can tell what `value` is.
pub fn is_computed(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(is_computed),
        _ => value.get(EXPRESSION).is_some(),
    }
}

fn value(node: Yaml) -> Value {
    match node {
        Yaml::Representation(code, _, Some(tag)) if tag.suffix == "js" => json!({EXPRESSION: code}),
        Yaml::Representation(text, style, tag) => {
            match Scalar::parse_from_cow_and_metadata(text, style, tag.as_ref()) {
                Some(Scalar::Boolean(flag)) => flag.into(),
                Some(Scalar::Integer(number)) => number.into(),
                // JavaScript does not tell 3.0 from 3.
                Some(Scalar::FloatingPoint(number)) if number.fract() == 0.0 => {
                    (number.0 as i64).into()
                }
                Some(Scalar::FloatingPoint(number)) => number.0.into(),
                Some(Scalar::String(text)) => text.into(),
                Some(Scalar::Null) | None => Value::Null,
            }
        }
        Yaml::Sequence(items) => items.into_iter().map(value).collect(),
        Yaml::Mapping(pairs) => pairs.into_iter().map(|(k, v)| (key(k), value(v))).collect(),
        Yaml::Tagged(_, node) => value(*node),
        _ => Value::Null,
    }
}

fn key(node: Yaml) -> String {
    match value(node) {
        Value::String(key) => key,
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_are_those_of_json_and_expressions_are_kept_apart() {
        let text = "\u{feff}a: yes\r\nb: False\r\nc: 1e3\r\nd: '3'\r\ne:\r\nf: !!js '1 + 1'\r\n";
        let read = parse(text).unwrap();
        let plain = json!(["yes", false, 1000, "3", null]);
        assert_eq!(json!(["a", "b", "c", "d", "e"].map(|key| &read[key])), plain);
        assert!(is_computed(&read["f"]) && !is_computed(&read["d"]));
    }

    #[test]
    fn a_key_given_twice_is_an_error_as_it_is_for_dsh() {
        assert_eq!(parse("a: 1\nb: 2\na: 3\n").unwrap_err().marker().line(), 3);
    }
}
