//! DSH's home folder, found as DSH finds it.

use std::env;
use std::path::{Path, PathBuf};

pub struct Home(pub PathBuf);

impl Home {
    pub fn find() -> Self {
        let user = || env::home_dir().unwrap_or_default();
        let given =
            env::var_os("DSH_HOME").filter(|path| !path.to_string_lossy().trim().is_empty());
        Self(match given.map(PathBuf::from) {
            Some(path) => path.strip_prefix("~").map_or(path.clone(), |rest| user().join(rest)),
            None => user().join(".dsh"),
        })
    }

    pub fn sessions(&self) -> PathBuf {
        self.0.join("sessions")
    }

    /// Where DSH before 0.2 saves its settings page. 0.2 imports it at the next start.
    pub fn settings_file(&self) -> PathBuf {
        self.0.join("settings.yaml")
    }

    pub fn profiles(&self) -> PathBuf {
        self.0.join("profiles")
    }

    /// In alphabetical order.
    pub fn profile_names(&self) -> Vec<String> {
        let folders = self.profiles().read_dir().into_iter().flatten().flatten();
        let profiles = folders.filter(|folder| is_package(&folder.path()));
        let mut names: Vec<_> =
            profiles.flat_map(|folder| folder.file_name().into_string()).collect();
        names.sort();
        names
    }
}

pub fn is_package(folder: &Path) -> bool {
    folder.join("package.json").is_file()
}
