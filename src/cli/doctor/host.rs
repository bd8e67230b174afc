//! Which DSH and Node this is, and how other programs are asked.

use std::io;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use super::diagnosis::Diagnosis;
use crate::cli::home::Home;
use crate::cli::profile::read_manifest;
use crate::cli::scan::{find_logs, format_of};

/// Separates a slow first start, under a virus scanner, from a program that hangs.
const PATIENCE: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_millis(5);

/// What the Node process that runs the command knows about itself.
pub struct Process {
    pub locale: String,
    pub node_path: String,
    pub node_version: String,
    pub platform: String,
}

pub fn identify(home: &Home, process: &Process) -> Diagnosis {
    // npm installs a batch file on Windows, which is only found by its full name.
    let on_path = ["dsh", "dsh.cmd"].into_iter().find_map(|program| {
        let output = output(Command::new(program).arg("--version")).ok()?;
        let version = String::from_utf8_lossy(&output.stdout).lines().next()?.trim().to_owned();
        output.status.success().then_some(version)
    });
    // DSH before 0.2 leaves its packages here at every start.
    let base = read_manifest(&home.profiles().join("node_modules/@deepseek-ai/dsh-base"));
    let last_run = base.ok().and_then(|base| base["version"].as_str().map(str::to_owned));
    let log_format =
        find_logs(&[home.sessions()]).0.iter().filter_map(|log| format_of(&log.path)).max();
    Diagnosis::Host { node: process.node_version.clone(), on_path, last_run, log_format }
}

/// As [`Command::output`], for a program that says little, but never waits for ever.
pub fn output(command: &mut Command) -> io::Result<Output> {
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let started = Instant::now();
    while child.try_wait()?.is_none() {
        if started.elapsed() > PATIENCE {
            child.kill()?;
            return Err(io::ErrorKind::TimedOut.into());
        }
        std::thread::sleep(POLL);
    }
    child.wait_with_output()
}
