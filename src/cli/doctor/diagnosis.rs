//! What the checks can find.

use std::path::PathBuf;

use serde_json::{Map, Value};

use crate::cli::profile::Unreadable;
use crate::config::Problem;
use crate::replay::Excess;

/// The outcome of one check.
#[derive(Debug)]
pub enum Diagnosis {
    Loads {
        platform: String,
    },
    Host {
        node: String,
        on_path: Option<String>,
        last_run: Option<String>,
        log_format: Option<u32>,
    },
    NoProfile {
        name: Option<String>,
        folder: PathBuf,
        known: Vec<String>,
    },
    /// Profiles without the plugin, where others have it.
    NotChecked {
        names: Vec<String>,
    },
    Unreadable(Unreadable),

    Bundled,
    NotBundled,
    InsertedTwice {
        file: PathBuf,
    },
    Resolves {
        folder: PathBuf,
        version: String,
    },
    DoesNotResolve,
    Broken {
        folder: PathBuf,
        reason: String,
    },

    ValidSettings {
        keys: usize,
    },
    BadSetting {
        file: PathBuf,
        problem: Problem,
    },
    Misplaced {
        file: PathBuf,
        mistake: Mistake,
    },
    Garbled {
        file: PathBuf,
    },
    Computed {
        key: String,
    },

    RoomyProvider {
        provider: String,
        max_tokens: u64,
        ceiling: u32,
    },
    TightProvider {
        provider: String,
        max_tokens: u64,
        ceiling: u32,
        file: PathBuf,
    },
    UnknownProvider {
        provider: String,
        ceiling: u32,
    },

    Alone,
    Neighbours(Migration),

    Cuts(Excess),
    OnlyObserves,
    /// `setting` is what turns it off.
    Off {
        setting: &'static str,
    },
    DoesNotCut,
}

/// Why a patch that is meant for us has no effect.
#[derive(Debug)]
pub enum Mistake {
    NoId,
    WrongId(String),
    /// DSH skips a patch whose `name` is not that of the entry's module.
    WrongName(String),
    /// A key beside `config:`, or a misspelling of it.
    StrayKey(String),
    /// A later `config:` replaces this one, and lacks these keys.
    Replaced(Vec<String>),
}

/// The way from other guards to this one.
#[derive(Debug, Default)]
pub struct Migration {
    pub names: Vec<&'static str>,
    pub removals: Vec<Removal>,
    /// Our whole `config:` with their settings in it. Empty if they have none to carry over.
    pub config: Map<String, Value>,
    /// Where `config` belongs.
    pub file: PathBuf,
    pub left_out: Vec<(String, Value, Reason)>,
}

#[derive(Debug)]
pub enum Removal {
    Uninstall(String),
    /// A bundle that was installed by hand.
    Unlist(String),
    /// A module that the user inserts.
    DeleteInsert(String),
    /// An entry that comes with a bundle of other plugins.
    Disable {
        id: String,
        bundle: String,
    },
}

/// Why a setting of another guard is not carried over.
#[derive(Debug, PartialEq)]
pub enum Reason {
    NoEquivalent,
    LeavesLoops,
    LeavesSubagents,
    CutsHealthyWork,
    CutsElsewhere,
    Invalid(Box<Problem>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Pass,
    /// Could not be told, or is a choice that the user should know of.
    Note,
    Fail,
}

impl Diagnosis {
    pub fn grade(&self) -> Grade {
        match self {
            Self::Host { on_path: None, last_run: None, .. }
            | Self::NotChecked { .. }
            | Self::Computed { .. }
            | Self::UnknownProvider { .. }
            | Self::OnlyObserves => Grade::Note,
            Self::Loads { .. }
            | Self::Host { .. }
            | Self::Bundled
            | Self::Resolves { .. }
            | Self::ValidSettings { .. }
            | Self::RoomyProvider { .. }
            | Self::Alone
            | Self::Cuts(_) => Grade::Pass,
            _ => Grade::Fail,
        }
    }
}
