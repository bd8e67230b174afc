//! The command line's way in.

use std::path::Path;

use napi_derive::napi;

use crate::cli::{self, Process};
use crate::wording::Language;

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

/// A line for each mistake in a profile's patch files that keeps settings from reaching the plugin.
#[napi(catch_unwind)]
pub fn settings_warnings(profile_folder: String, chinese: bool) -> Vec<String> {
    let language = if chinese { Language::Zh } else { Language::En };
    cli::settings_warnings(Path::new(&profile_folder), language)
}
