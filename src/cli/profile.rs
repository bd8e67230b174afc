//! A DSH profile: its bundles, and the entries that its layers of patches leave.
//!
//! DSH's own bundles are not read, as its single-file builds keep them to themselves. A patch for
//! an unknown id is therefore taken to address one of their entries.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::home::{Home, is_package};
use super::yaml;
use crate::config::old_plugins::is_module_of;

pub const PACKAGE: &str = "dsh-cot-guard";
pub const ENTRY_ID: &str = "cot-guard";
const PATCH_FILE: &str = "cordis.patch.yml";
const DSH_SCOPE: &str = "@deepseek-ai/";

#[derive(Default)]
pub struct Profile {
    pub folder: PathBuf,
    pub bundles: Vec<String>,
    /// The packages that pnpm installed.
    pub dependencies: Vec<String>,
    pub entries: Vec<Entry>,
    /// Those of the profile's own file, then those of the home's.
    pub user_patches: Vec<Patch>,
    /// Patch files that keep DSH from starting.
    pub unreadable: Vec<Unreadable>,
}

pub struct Patch {
    pub file: PathBuf,
    pub fields: Map<String, Value>,
}

pub struct Entry {
    pub id: String,
    /// The module. Empty if no layer that we read inserts this entry.
    pub name: String,
    pub fields: Map<String, Value>,
    /// The bundle that inserts it, unless the user does.
    pub bundle: Option<String>,
    /// The last file that spoke of it.
    pub file: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Unreadable {
    pub file: PathBuf,
    pub flaw: Flaw,
}

#[derive(Clone, Debug)]
pub enum Flaw {
    Io(Rc<io::Error>),
    Utf16,
    ByteOrderMark,
    Syntax {
        line: usize,
        detail: String,
    },
    /// Entries were added to the file that DSH creates, and its `[]` is still there.
    LeftoverBrackets {
        line: usize,
    },
    NotAList,
}

impl Entry {
    pub fn config(&self) -> &Value {
        self.fields.get("config").unwrap_or(&Value::Null)
    }

    /// DSH takes any text for true, "no" and "off" too. An expression could be either.
    pub fn is_disabled(&self) -> bool {
        self.fields.get("disabled").is_some_and(|value| {
            !yaml::is_computed(value)
                && ![json!(null), json!(false), json!(0), json!("")].contains(value)
        })
    }

    /// Whether its module is `package`, by name or by a path into it.
    pub fn is_from(&self, package: &str) -> bool {
        is_module_of(&self.name, package)
    }
}

impl Profile {
    /// `None` if there is no such profile.
    pub fn named(home: &Home, name: &str) -> Option<Result<Self, Unreadable>> {
        let folder = home.profiles().join(name);
        (!name.contains(['/', '\\']) && is_package(&folder)).then(|| Self::load(home, folder))
    }

    fn load(home: &Home, folder: PathBuf) -> Result<Self, Unreadable> {
        let manifest = read_manifest(&folder)?;
        let bundles = Vec::deserialize(&manifest["dsh"]["profile"]["bundles"]).unwrap_or_default();
        let dependencies = manifest["dependencies"].as_object().into_iter().flat_map(Map::keys);
        let dependencies = dependencies.cloned().collect();
        let mut profile = Self { folder, bundles, dependencies, ..Self::default() };
        let mut layers = Vec::new();
        for bundle in profile.bundles.iter().filter(|bundle| !bundle.starts_with(DSH_SCOPE)) {
            let files = profile.resolve(bundle).map(|folder| bundle_patches(&folder));
            layers.extend(files.into_iter().flatten().map(|file| (file, Some(bundle.clone()))));
        }
        layers.extend([(profile.patch_file(), None), (home.0.join(PATCH_FILE), None)]);
        for (file, bundle) in layers {
            if let Err(flaw) = profile.apply(&file, bundle.as_deref()) {
                profile.unreadable.push(Unreadable { file, flaw });
            }
        }
        Ok(profile)
    }

    pub fn patch_file(&self) -> PathBuf {
        self.folder.join(PATCH_FILE)
    }

    /// The user's file in which our `config:` takes effect.
    pub fn settings_file(&self) -> PathBuf {
        let sets_ours = |Patch { fields, .. }: &&Patch| {
            fields.get("id").is_some_and(|id| id == ENTRY_ID) && fields.contains_key("config")
        };
        let last = self.user_patches.iter().rfind(sets_ours);
        last.map_or_else(|| self.patch_file(), |patch| patch.file.clone())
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

    fn apply(&mut self, file: &Path, bundle: Option<&str>) -> Result<(), Flaw> {
        let Some(patches) = read_yaml(file)? else { return Ok(()) };
        let patches =
            Vec::<Map<String, Value>>::deserialize(patches).map_err(|_| Flaw::NotAList)?;
        for mut patch in patches {
            if bundle.is_none() {
                self.user_patches.push(Patch { file: file.to_owned(), fields: patch.clone() });
            }
            if let Some(inserted) = patch.remove("insert") {
                self.insert(inserted, file, bundle);
                continue;
            }
            let patch = entry(patch, file, None);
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

    fn insert(&mut self, entries: Value, file: &Path, bundle: Option<&str>) {
        for fields in Vec::deserialize(entries).unwrap_or_default() {
            let entry = entry(fields, file, bundle);
            if entry.fields.get("group") == Some(&Value::Bool(true)) && !entry.is_disabled() {
                self.insert(entry.config().clone(), file, bundle);
            }
            self.entries.push(entry);
        }
    }
}

fn entry(mut fields: Map<String, Value>, file: &Path, bundle: Option<&str>) -> Entry {
    let mut text = |key| String::deserialize(fields.shift_remove(key)?).ok();
    let (id, name) = (text("id").unwrap_or_default(), text("name").unwrap_or_default());
    Entry { id, name, fields, bundle: bundle.map(str::to_owned), file: file.to_owned() }
}

/// The patch file that the package in `folder` declares, or its list of them.
pub fn bundle_patches(folder: &Path) -> Vec<PathBuf> {
    let manifest = read_manifest(folder).unwrap_or_default();
    let declared = &manifest["dsh"]["bundle"]["patch"];
    let files = declared.as_array().map_or(std::slice::from_ref(declared), Vec::as_slice);
    files.iter().filter_map(Value::as_str).map(|file| folder.join(file)).collect()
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
    let text = match read(file) {
        Err(Flaw::Io(error)) if error.kind() == ErrorKind::NotFound => return Ok(None),
        text => text?,
    };
    yaml::parse(&text).map(Some).map_err(|error| {
        match text.lines().position(|line| line.trim_start_matches('\u{feff}').starts_with("[]")) {
            Some(at) => Flaw::LeftoverBrackets { line: at + 1 },
            None => Flaw::Syntax { line: error.marker().line(), detail: error.info().to_owned() },
        }
    })
}

/// DSH takes every file for UTF-8, and a check of its files must not be more forgiving than that.
fn read(file: &Path) -> Result<String, Flaw> {
    let bytes = std::fs::read(file).map_err(|error| Flaw::Io(error.into()))?;
    if bytes.contains(&0) {
        Err(Flaw::Utf16)
    } else {
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}
