//! Whether DSH will find the plugin in a profile, and whether that copy loads.

use std::path::Path;
use std::process::Command;

use super::diagnosis::Diagnosis;
use super::host::{self, Process};
use crate::cli::profile::{ENTRY_ID, PACKAGE, Profile, bundle_patches, read_manifest};

pub fn check(profile: &Profile, process: &Process) -> Vec<Diagnosis> {
    if !profile.has_bundle(PACKAGE) {
        return vec![Diagnosis::NotBundled];
    }
    let mut inserted = profile
        .entries
        .iter()
        .filter(|entry| entry.is_from(PACKAGE) && (entry.id == ENTRY_ID || !entry.is_disabled()));
    let listed = match inserted.nth(1) {
        Some(second) => Diagnosis::InsertedTwice { file: second.file.clone() },
        None => Diagnosis::Bundled,
    };
    let resolved = match profile.resolve(PACKAGE) {
        None => Diagnosis::DoesNotResolve,
        Some(folder) => match load(&folder, process) {
            Ok(version) => Diagnosis::Resolves { folder, version },
            Err(reason) => Diagnosis::Broken { folder, reason },
        },
    };
    vec![listed, resolved]
}

/// The version of the copy in `folder`, or what keeps it from loading. It need not be the copy
/// that runs this command, so its entry and its binary are loaded in a process of their own.
fn load(folder: &Path, process: &Process) -> Result<String, String> {
    let manifest = read_manifest(folder).map_err(|_| "package.json")?;
    bundle_patches(folder).into_iter().find(|patch| patch.is_file()).ok_or("dsh.bundle.patch")?;
    let run = |script: &serde_json::Value, args: &[&str]| {
        let script = folder.join(script.as_str().ok_or("package.json")?);
        let output = host::output(Command::new(&process.node_path).arg(script).args(args));
        let output = output.map_err(|error| error.to_string())?;
        let errors = String::from_utf8_lossy(&output.stderr);
        // Node prints the failing line of source before the error.
        let reason =
            errors.lines().find(|line| line.contains("Error: ") || line.contains("Error ["));
        let reason =
            reason.or(errors.lines().next()).map_or(output.status.to_string(), str::to_owned);
        output.status.success().then_some(()).ok_or(reason)
    };
    run(&manifest["main"], &[])?;
    run(&manifest["bin"][PACKAGE], &["--version"])?;
    Ok(manifest["version"].as_str().unwrap_or_default().to_owned())
}
