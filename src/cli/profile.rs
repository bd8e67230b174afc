//! A DSH profile: its bundles, and the entries that its layers of patches leave.
//!
//! DSH's own bundles are not read, as its single-file builds keep them to themselves. A patch for
//! an unknown id is therefore taken to address one of their entries.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::home::{Home, is_package};
use super::yaml;

pub const PACKAGE: &str = "dsh-cot-guard";
pub const ENTRY_ID: &str = "cot-guard";
const PATCH_FILE: &str = "cordis.patch.yml";
const DSH_SCOPE: &str = "@deepseek-ai/";

pub struct Profile {
    pub folder: PathBuf,
    pub bundles: Vec<String>,
    pub entries: Vec<Entry>,
    /// Patch files that keep DSH from starting.
    pub unreadable: Vec<Unreadable>,
}

#[derive(Default)]
pub struct Entry {
    pub id: String,
    /// The module. Empty if no layer that we read inserts this entry.
    pub name: String,
    pub fields: Map<String, Value>,
    /// The last file that spoke of it.
    pub file: PathBuf,
}

#[derive(Debug)]
pub struct Unreadable {
    pub file: PathBuf,
    pub flaw: Flaw,
}

#[derive(Debug)]
pub enum Flaw {
    Io(io::Error),
    Utf16,
    ByteOrderMark,
    Syntax { line: usize, detail: String },
    NotAList,
}

impl Entry {
    pub fn config(&self) -> &Value {
        self.fields.get("config").unwrap_or(&Value::Null)
    }

    pub fn is_disabled(&self) -> bool {
        self.fields.get("disabled") == Some(&Value::Bool(true))
    }

    /// Whether its module is `package`, by name or by a path into it.
    pub fn is_from(&self, package: &str) -> bool {
        self.name.split(['/', '\\']).any(|part| part == package)
    }
}

impl Profile {
    /// `None` if there is no such profile.
    pub fn load(home: &Home, name: &str) -> Option<Result<Self, Unreadable>> {
        let folder = home.profiles().join(name);
        if name.contains(['/', '\\']) || !is_package(&folder) {
            return None;
        }
        Some(read_manifest(&folder).map(|manifest| {
            let bundles =
                Vec::deserialize(&manifest["dsh"]["profile"]["bundles"]).unwrap_or_default();
            let mut profile = Self { folder, bundles, entries: Vec::new(), unreadable: Vec::new() };
            let added = profile.bundles.iter().filter(|bundle| !bundle.starts_with(DSH_SCOPE));
            let mut layers: Vec<_> =
                added.filter_map(|name| bundle_patch(&profile.resolve(name)?)).collect();
            layers.extend([profile.patch_file(), home.0.join(PATCH_FILE)]);
            for file in layers {
                if let Err(flaw) = profile.apply(&file) {
                    profile.unreadable.push(Unreadable { file, flaw });
                }
            }
            profile
        }))
    }

    pub fn patch_file(&self) -> PathBuf {
        self.folder.join(PATCH_FILE)
    }

    pub fn has_bundle(&self, package: &str) -> bool {
        self.bundles.iter().any(|bundle| bundle == package)
    }

    /// The folder of `package`, looked for as Node does.
    pub fn resolve(&self, package: &str) -> Option<PathBuf> {
        let places =
            self.folder.ancestors().map(|folder| folder.join("node_modules").join(package));
        places.into_iter().find(|place| is_package(place))
    }

    pub fn entry(&self, id: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.id == id)
    }

    pub fn config(&self, id: &str) -> &Value {
        self.entry(id).map_or(&Value::Null, Entry::config)
    }

    fn apply(&mut self, file: &Path) -> Result<(), Flaw> {
        let Some(patches) = read_yaml(file)? else { return Ok(()) };
        let patches =
            Vec::<Map<String, Value>>::deserialize(patches).map_err(|_| Flaw::NotAList)?;
        for mut patch in patches {
            if let Some(inserted) = patch.remove("insert") {
                self.insert(inserted, file);
                continue;
            }
            let patch = entry(patch, file);
            match self.entries.iter_mut().rfind(|entry| entry.id == patch.id) {
                None => self.entries.push(Entry { name: String::new(), ..patch }),
                // A field is replaced whole: a later `config` does not add to an earlier one.
                Some(target)
                    if [&patch.name, &target.name].contains(&&String::new())
                        || patch.name == target.name =>
                {
                    target.fields.extend(patch.fields);
                    target.file = patch.file;
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    fn insert(&mut self, entries: Value, file: &Path) {
        for fields in Vec::deserialize(entries).unwrap_or_default() {
            let entry = entry(fields, file);
            if entry.fields.get("group") == Some(&Value::Bool(true)) && !entry.is_disabled() {
                self.insert(entry.config().clone(), file);
            }
            self.entries.push(entry);
        }
    }
}

fn entry(mut fields: Map<String, Value>, file: &Path) -> Entry {
    let mut text = |key| String::deserialize(fields.shift_remove(key)?).ok();
    let (id, name) = (text("id").unwrap_or_default(), text("name").unwrap_or_default());
    Entry { id, name, fields, file: file.to_owned() }
}

/// The patch file that the package in `folder` declares.
pub fn bundle_patch(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(read_manifest(folder).ok()?["dsh"]["bundle"]["patch"].as_str()?))
}

pub fn read_manifest(folder: &Path) -> Result<Value, Unreadable> {
    let file = folder.join("package.json");
    let read = read(&file).and_then(|text| match text.starts_with('\u{feff}') {
        true => Err(Flaw::ByteOrderMark),
        false => serde_json::from_str(&text)
            .map_err(|error| Flaw::Syntax { line: error.line(), detail: error.to_string() }),
    });
    read.map_err(|flaw| Unreadable { file, flaw })
}

/// `None` if there is no such file.
pub fn read_yaml(file: &Path) -> Result<Option<Value>, Flaw> {
    match read(file) {
        Err(Flaw::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => yaml::parse(&text?).map(Some).map_err(|error| Flaw::Syntax {
            line: error.marker().line(),
            detail: error.info().to_owned(),
        }),
    }
}

/// DSH takes every file for UTF-8, and a check of its files must not be more forgiving than that.
fn read(file: &Path) -> Result<String, Flaw> {
    let bytes = std::fs::read(file).map_err(Flaw::Io)?;
    if bytes.contains(&0) {
        Err(Flaw::Utf16)
    } else {
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}
