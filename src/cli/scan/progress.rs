//! A line of progress on standard error, for a person who waits.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::words;
use crate::wording::Language;

/// A scan that is over sooner shows nothing.
const REDRAW: Duration = Duration::from_millis(100);

/// Runs `work`, and meanwhile shows how far `done` is from `total` bytes.
pub fn showing<T>(language: Language, done: &AtomicU64, total: u64, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut line = String::new();
            while ended.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                // A log that is being written outgrows the total.
                line = words::progress(language, done.load(Ordering::Relaxed).min(total), total);
                let _ = write!(io::stderr(), "\r{line}");
            }
            // Spaces erase on every console, and no character is wider than it has bytes.
            let _ = write!(io::stderr(), "\r{}\r", " ".repeat(line.len()));
        });
        let result = work();
        drop(working);
        result
    })
}
