//! The command line's way in.

use napi_derive::napi;

/// Runs one command on this process's standard streams, and returns the exit status.
#[napi(catch_unwind)]
pub fn run_cli(args: Vec<String>) -> u8 {
    crate::cli::run(args)
}
