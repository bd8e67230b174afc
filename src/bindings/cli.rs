//! The command line's way in.

use napi_derive::napi;

use crate::cli::{self, Process};

/// Runs one command on this process's standard streams, and returns the exit status.
#[napi(catch_unwind)]
pub fn run_cli(
    args: Vec<String>,
    locale: String,
    node_path: String,
    node_version: String,
    platform: String,
) -> u8 {
    cli::run(args, &Process { locale, node_path, node_version, platform }) as u8
}
