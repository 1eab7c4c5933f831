//! Which files are analysed, and what their results are called.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use tsurara_kifu::Format;
use walkdir::{DirEntry, WalkDir};

use crate::output::is_same_file;

/// Comes before the extension of every result, so that none replaces a file of the user's.
const MARK: &str = "analysis";

pub struct Input {
    pub path: PathBuf,
    /// The results' path under the output folder, without any extension.
    name: PathBuf,
}

impl Input {
    /// Where a result goes. `game` numbers the games of a file that has several.
    pub fn output(&self, folder: &Path, game: Option<usize>, extension: &str) -> PathBuf {
        let mut path = OsString::from(folder.join(&self.name));
        path.push(
            game.map(|number| format!("#{number:03}"))
                .unwrap_or_default(),
        );
        path.push(format!(".{MARK}.{extension}"));
        path.into()
    }
}

/// The files that `paths` name, each once, with an error for each folder that gives none.
pub fn find(paths: &[PathBuf], out: &Path) -> Vec<Result<Input>> {
    let mut found = Vec::new();
    let (mut seen, mut names) = (HashSet::new(), HashSet::new());
    for root in paths {
        for file in files_in(root, out) {
            match file {
                Ok(path) if !seen.insert(path.canonicalize().unwrap_or(path.clone())) => {}
                Ok(path) => {
                    let name = free_name(&path, root, &mut names);
                    found.push(Ok(Input { path, name }));
                }
                Err(error) => found.push(Err(error)),
            }
        }
    }
    found
}

fn files_in(root: &Path, out: &Path) -> Vec<Result<PathBuf>> {
    if !root.is_dir() {
        return vec![Ok(root.into())];
    }
    // Hidden files include the `._` copies that macOS leaves in archives.
    let wanted = |entry: &DirEntry| {
        let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0
            || !(hidden || (entry.file_type().is_dir() && is_same_file(entry.path(), out)))
    };
    let holds_results = is_same_file(root, out);
    let entries = WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(wanted);
    let paths = entries.map(|entry| {
        entry
            .map(DirEntry::into_path)
            .context("cannot search a folder")
    });
    let is_input = |path: &PathBuf| is_record(path) && !(holds_results && is_result(path));
    let files: Vec<_> = paths
        .filter(|path| path.as_ref().map_or(true, is_input))
        .collect();
    if files.is_empty() {
        let kinds: Vec<_> = Format::ALL
            .iter()
            .map(|format| format!(".{format}"))
            .collect();
        return vec![Err(anyhow!(
            "{} has no records ({}, .txt)",
            root.display(),
            kinds.join(", ")
        ))];
    }
    files
}

/// In a folder, text files count only if they turn out to hold a record.
fn is_record(path: &Path) -> bool {
    let text = || {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
    };
    let has_moves =
        |document: tsurara_kifu::Document| document.records[0].main_line().next().is_some();
    path.is_file()
        && (Format::of_path(path).is_some()
            || (text() && crate::convert::read_records(path).is_ok_and(has_moves)))
}

fn is_result(path: &Path) -> bool {
    path.with_extension("")
        .extension()
        .is_some_and(|extension| extension == MARK)
}

/// The path below `root` without its extension, or with it and a number if that is taken.
fn free_name(path: &Path, root: &Path, taken: &mut HashSet<String>) -> PathBuf {
    let below = path
        .strip_prefix(root)
        .ok()
        .filter(|below| !below.as_os_str().is_empty());
    let whole = below
        .or(path.file_name().map(Path::new))
        .filter(|name| *name != "-")
        .unwrap_or(Path::new("stdin"));
    let mut stem = whole.with_extension("");
    if is_result(whole) {
        stem.set_extension("");
    }
    let numbered = (2_u64..).map(|number| whole.with_added_extension(number.to_string()));
    let mut names = [stem, whole.into()].into_iter().chain(numbered);
    // Windows and macOS ignore case.
    names
        .find(|name| taken.insert(name.to_string_lossy().to_lowercase()))
        .unwrap_or_default()
}
