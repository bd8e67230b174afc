//! The command line.

use std::io::{self, BufRead, BufReader, Write};

use clap::{Arg, ArgAction, Command};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::json;

use crate::config::Settings;
use crate::replay::Sample;

/// Runs one command and returns the exit status.
pub fn run(args: Vec<String>) -> u8 {
    let check = Command::new("check")
        .arg(Arg::new("FILE").required(true).num_args(1..))
        .arg(Arg::new("json").long("json").required(true).action(ArgAction::SetTrue));
    let command = Command::new("dsh-cot-guard").no_binary_name(true).subcommand_required(true);
    let matches = match command.subcommand(check).try_get_matches_from(args) {
        Ok(matches) => matches,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    let files = matches.subcommand().and_then(|(_, check)| check.get_many::<String>("FILE"));
    for file in files.into_iter().flatten() {
        if let Err(error) = check_records(file) {
            eprintln!("{file}: {error}");
            return 1;
        }
    }
    0
}

fn check_records(path: &str) -> io::Result<()> {
    let file = std::fs::File::open(path)?;
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let settings = Settings::default();
    for line in BufReader::new(text).lines() {
        let sample: Sample = serde_json::from_str(&line?)?;
        let cut = sample.cut(&settings);
        let cut = cut.map(|c| json!({"at": c.read_chars, "keep": c.kept_chars, "kind": c.cause}));
        writeln!(io::stdout(), "{}", json!({"id": sample.id, "cut": cut}))?;
    }
    Ok(())
}
