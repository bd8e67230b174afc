//! A scan's findings, worst first: for people, or as JSON.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::totals::Totals;
use super::words;
use crate::cli::bar;
use crate::cli::terminal::{BOLD, DIM, Terminal, json_line, paint};
use crate::replay::{Finding, Kind, Replayed};
use crate::text::one_line;
use crate::wording::Language;

/// Silent streaks are common, and all of them would push the loops off the screen.
const LISTED_SILENCES: usize = 5;

pub fn print(sessions: &[(PathBuf, Replayed)], json: bool, terminal: &mut Terminal) {
    let language = terminal.language;
    let mut findings: Vec<_> = sessions
        .iter()
        .flat_map(|session| session.1.findings.iter().map(move |finding| (session, finding)))
        .collect();
    findings.sort_by_key(|(_, finding)| Reverse(finding.severity()));
    let mut silences = 0;
    for ((path, session), finding) in findings {
        if !terminal.is_open() {
            return;
        }
        if !json && matches!(finding.kind, Kind::Silence { .. }) {
            silences += 1;
            if silences > LISTED_SILENCES {
                continue;
            }
        }
        terminal.line(&match json {
            true => json_line(&as_json(path, session, finding)),
            false => as_text(language, session, finding),
        });
    }
    if silences > LISTED_SILENCES {
        terminal.line(&words::unlisted_silences(language, silences - LISTED_SILENCES));
    }
    if !json {
        let totals = Totals::of(sessions);
        if totals.loops + totals.overruns > 0 {
            terminal.line(&bar::legend(language));
        }
        terminal.line(&words::totals(language, &totals));
    }
}

fn time(finding: &Finding) -> Option<Timestamp> {
    Timestamp::from_millisecond(finding.time_ms.try_into().ok().filter(|&ms| ms > 0)?).ok()
}

fn as_text(language: Language, session: &Replayed, finding: &Finding) -> String {
    let what = paint(BOLD, &words::finding(language, &finding.kind));
    let place = words::place(language, &one_line(&session.session), finding);
    let date = time(finding).map(|time| time.strftime("%F %R UTC").to_string());
    let context = [date.unwrap_or_default(), session.title.clone()].join("  ");
    let mut lines = vec![what, format!("  {place}")];
    if !context.trim().is_empty() {
        lines.push(format!("  {}", paint(DIM, context.trim())));
    }
    match &finding.kind {
        Kind::Excess(excess) => lines.push(bar::explain(language, excess)),
        Kind::Cut { read, kept, excerpt, .. } => {
            lines.push(format!("  {}", words::real_offsets(language, *read, *kept)));
            lines.extend((!excerpt.is_empty()).then(|| format!("  > {excerpt}")));
        }
        _ => {}
    }
    lines.join("\n") + "\n"
}

fn as_json(path: &Path, session: &Replayed, finding: &Finding) -> Value {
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
                "excerpt": excess.excerpt,
            })
        }
        Kind::Stall { steps, same, stopped } => {
            json!({"kind": "stalled", "steps": steps, "same": json!(same)["same"], "stopped": stopped})
        }
        Kind::MaxSteps { steps } => json!({"kind": "max-steps", "steps": steps}),
        Kind::Silence { steps } => json!({"kind": "no-conclusion-streak", "steps": steps}),
        Kind::Cut { cause, channel, read, kept, excerpt, recovered } => json!({
            "kind": "cut", "shape": cause, "channel": channel, "readChars": read, "keptChars": kept,
            "recovered": recovered, "excerpt": excerpt,
        }),
    };
    let place = json!({"session": session.session, "turn": finding.turn, "step": finding.step});
    let time = time(finding).map(|time| time.to_string());
    let origin = json!({"time": time, "file": path.to_string_lossy()});
    let fields = |part| if let Value::Object(fields) = part { Some(fields) } else { None };
    [place, own, origin].into_iter().filter_map(fields).flatten().collect()
}
