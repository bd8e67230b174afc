//! A finding as a line of `--json`.

use std::path::Path;

use serde_json::{Value, json};

use crate::replay::{Finding, Kind, Progress, Replayed};

pub fn as_json(path: &Path, session: &Replayed, finding: &Finding) -> Value {
    let own = match &finding.kind {
        Kind::Excess(excess) => {
            // Only a loop has `at`, `keep` and `length`, which is how scripts know one.
            let [at, keep, length] = match excess.cause.is_overrun() {
                false => ["at", "keep", "length"],
                true => ["readChars", "keptChars", "blockChars"],
            };
            json!({
                "kind": excess.cause, "channel": excess.channel,
                at: excess.at, keep: excess.keep, length: excess.length,
                "savedChars": excess.saved_chars(), "savedTokens": excess.saved_tokens,
                "wastedTokens": excess.wasted_tokens, "excerpt": excess.excerpt,
            })
        }
        Kind::Stall { steps, same, stopped } => {
            json!({"kind": "stalled", "steps": steps, "same": json!(same)["same"], "stopped": stopped})
        }
        Kind::MaxSteps { steps } => json!({"kind": "max-steps", "steps": steps}),
        Kind::Silence { steps } => json!({"kind": "no-conclusion-streak", "steps": steps}),
        Kind::Cut(cut) => json!({
            "kind": "cut", "shape": cut.cause, "channel": cut.channel,
            "readChars": cut.read, "keptChars": cut.kept, "remedy": cut.remedy,
            "recovered": cut.progress != Progress::None, "recoveredAtOnce": cut.progress == Progress::Next,
            "excerpt": cut.excerpt,
        }),
        Kind::RefusedSummary(cause) => json!({"kind": "refused-summary", "shape": cause}),
        Kind::Stop { reason } => json!({"kind": "stop", "reason": reason}),
    };
    let place = json!({"session": session.session, "turn": finding.turn, "step": finding.step});
    let time = finding.time().map(|time| time.to_string());
    let model = Some(&*finding.model).filter(|model| !model.is_empty());
    let origin = json!({"model": model, "time": time, "file": path.to_string_lossy()});
    let fields = |part| if let Value::Object(fields) = part { Some(fields) } else { None };
    [place, own, origin].into_iter().filter_map(fields).flatten().collect()
}
