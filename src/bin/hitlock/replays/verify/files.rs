//! Which replays to verify.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::output;

/// The Kth of N shares, from 1.
pub type Shard = (usize, usize);

pub fn shard(text: &str) -> Result<Shard, &'static str> {
    match text.split_once('/').map(|(k, n)| (k.trim().parse(), n.trim().parse())) {
        Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => Ok((number, count)),
        _ => Err("write K/N with K from 1 to N, as in 2/8"),
    }
}

pub fn is_replay(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hlr"))
}

/// The files, sorted so that every machine deals the same shards.
pub fn list(given: &[PathBuf], shard: Option<Shard>) -> Result<Vec<PathBuf>, Failure> {
    let mut paths = BTreeSet::new();
    for path in given {
        if !path.is_dir() {
            paths.insert(path.clone());
            continue;
        }
        let found = search(path)?;
        // A wrong folder must not pass a check by being empty.
        if found.is_empty() {
            return Err(Failure::unusable(format!(
                "{}: the folder has no .hlr files",
                path.display()
            )));
        }
        paths.extend(found);
    }
    let (number, count) = shard.unwrap_or((1, 1));
    Ok(paths.into_iter().skip(number - 1).step_by(count).collect())
}

/// The replays under a folder. It follows links, but enters no folder twice.
fn search(root: &Path) -> Result<Vec<PathBuf>, Failure> {
    let (mut folders, mut seen) = (BTreeSet::from([root.to_path_buf()]), BTreeSet::new());
    let mut found = Vec::new();
    while let Some(folder) = folders.pop_first() {
        let unreadable =
            |error: io::Error| Failure::unusable(format!("{}: {error}", folder.display()));
        if !seen.insert(folder.canonicalize().unwrap_or_else(|_| folder.clone())) {
            continue;
        }
        for entry in folder.read_dir().map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            if path.is_dir() {
                folders.insert(path);
            } else if is_replay(&path) && !is_resource_fork(&path) && !is_special(&path) {
                found.push(path);
            }
        }
    }
    Ok(found)
}

/// A pipe or a device, whose reader could wait for ever. A broken link is none, and is reported.
fn is_special(path: &Path) -> bool {
    let is_special = path.metadata().is_ok_and(|found| !found.is_file());
    if is_special {
        output::warn(format!("{}: skipped, as it is no regular file", path.display()));
    }
    is_special
}

/// macOS puts a `._NAME` beside each file in an archive or on a foreign disk.
fn is_resource_fork(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}
