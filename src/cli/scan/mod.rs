//! `scan`: replays session logs, and reports what the guard did in them and what it would do.

mod export;
mod find;
mod json;
mod progress;
mod report;
mod summary;
mod totals;
mod words;

use std::cmp::Reverse;
use std::io::ErrorKind;
use std::num::NonZero;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use export::Export;
pub use find::{find_logs, format_of, is_jsonl};
use jiff::tz::TimeZone;
use report::Report;

use super::args::Scan;
use super::faults;
use super::home::Home;
use super::status::{Refusal, Status};
use super::terminal::{Terminal, json_line, shown};
use crate::config::Settings;
use crate::replay::{Fault, Passage, Replayed, Replayer};

/// Logs read at once. Each keeps several cores busy, and each may hold a line of the largest size.
const READERS: usize = 2;

/// The logs, and all that their readers share.
struct Job {
    logs: Vec<find::Log>,
    next: AtomicUsize,
    replayer: Replayer,
    export: Option<Export>,
}

type Outcome = Result<Replayed, Fault>;

pub fn run(args: &Scan, terminal: &mut Terminal) -> Result<(), Refusal> {
    let (language, home) = (terminal.language, Home::find());
    let settings = args.settings.settings(terminal)?;
    let roots = if args.paths.is_empty() { vec![home.sessions()] } else { args.paths.clone() };
    if let Some(file) = &args.export {
        export::check_target(file, &home, language)?;
    }
    let (mut logs, missed) = find_logs(&roots);
    // An earlier export in a scanned folder is about to be written again.
    let target = args.export.as_ref().and_then(|file| file.canonicalize().ok());
    logs.retain(|log| target.is_none() || log.path.canonicalize().ok() != target);
    for (path, fault) in &missed {
        let never_used = matches!(fault, Fault::Io(error) if error.kind() == ErrorKind::NotFound);
        if !(args.paths.is_empty() && never_used) {
            terminal.fault(path, fault);
        }
    }

    let export = args.export.as_ref().map(|file| {
        Export::create(file, args.all).map_err(|error| {
            Refusal(Status::Failed, words::export_failed(language, &shown(file), &error))
        })
    });
    let since_ms = args.since.map_or(0, |since| since.as_millisecond().max(0).unsigned_abs());
    let (job, outcomes) = replay_all(logs, &settings, since_ms, export.transpose()?, terminal)?;
    let mut sessions: Vec<(PathBuf, Replayed)> = Vec::new();
    for (log, outcome) in job.logs.iter().zip(outcomes) {
        match outcome {
            Ok(replayed) => {
                replayed.faults.iter().for_each(|fault| terminal.fault(&log.path, fault));
                sessions.push((log.path.clone(), replayed));
            }
            Err(Fault::NotALog) if log.bytes == 0 => {}
            Err(Fault::OtherJsonl) if !log.expected => {}
            Err(fault) => terminal.fault(&log.path, &fault),
        }
    }
    let read_all = !terminal.has_failed();
    if sessions.is_empty() {
        if read_all {
            let places = roots.iter().map(|root| shown(root)).collect::<Vec<_>>().join(", ");
            terminal.note(&words::no_logs(language, &places));
        }
        return Ok(());
    }
    sessions.retain(|(_, session)| args.since.is_none() || session.steps > 0);
    print(&sessions, args, terminal);
    if let Some(export) = job.export {
        export.finish(read_all, terminal);
    }
    Ok(())
}

fn print(sessions: &[(PathBuf, Replayed)], args: &Scan, terminal: &mut Terminal) {
    let mut findings = Vec::new();
    for (path, session) in sessions {
        findings.extend(session.findings.iter().map(|finding| (path, session, finding)));
    }
    findings.sort_by_key(|(.., finding)| Reverse(finding.severity()));
    if args.json {
        for (path, session, finding) in findings {
            terminal.line(&json_line(&json::as_json(path, session, finding)));
        }
        return;
    }
    let report = Report {
        sessions: sessions.iter().map(|(_, session)| session).collect(),
        findings: findings.into_iter().map(|(_, session, finding)| (session, finding)).collect(),
        since: args.since,
        zone: TimeZone::system(),
    };
    if args.list { report.print_long(terminal) } else { report.print_short(terminal) }
}

/// The outcomes are in the order of the logs.
fn replay_all(
    logs: Vec<find::Log>,
    settings: &Settings,
    since_ms: u64,
    export: Option<Export>,
    terminal: &Terminal,
) -> Result<(Job, Vec<Outcome>), Refusal> {
    // One reader keeps an export in the order of the logs.
    let readers = if export.is_some() { 1 } else { READERS.min(logs.len()) };
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(readers + cores)
        .build()
        .map_err(|error| Refusal(Status::Failed, faults::io(terminal.language, &error)))?;
    let bytes = logs.iter().map(|log| log.bytes).sum();
    let replayer = Replayer::new(settings, since_ms, runtime.handle().clone());
    let job = Arc::new(Job { logs, next: AtomicUsize::new(0), replayer, export });

    let start = |_| {
        let job = Arc::clone(&job);
        runtime.spawn_blocking(move || job.read())
    };
    let tasks: Vec<_> = (0..readers).map(start).collect();
    let join = |task| runtime.block_on(task);
    let joined = progress::showing(terminal.language, &job.replayer.progress, bytes, || {
        tasks.into_iter().map(join).collect::<Result<Vec<_>, _>>()
    });
    let joined = joined.unwrap_or_else(|error| resume_unwind(error.into_panic()));
    let mut outcomes: Vec<_> = joined.into_iter().flatten().collect();
    outcomes.sort_by_key(|&(at, _)| at);
    let job = Arc::into_inner(job).expect("the readers have ended");
    Ok((job, outcomes.into_iter().map(|(_, outcome)| outcome).collect()))
}

impl Job {
    /// Takes logs until none is left.
    fn read(&self) -> Vec<(usize, Outcome)> {
        let seen = |passage: Passage| self.export.iter().for_each(|export| export.write(&passage));
        let positions = std::iter::repeat_with(|| self.next.fetch_add(1, Ordering::Relaxed));
        let replay =
            |at| Some((at, self.replayer.replay(&self.logs.get::<usize>(at)?.path, &seen)));
        positions.map_while(replay).collect()
    }
}
