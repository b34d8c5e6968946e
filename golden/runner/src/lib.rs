//! The files of a golden folder. A file's name says how it is made.

mod game;
mod gameplay;
mod handler;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use hitlock::replay::{Level, verify};
use hitlock::scene::Scene;
use twox_hash::XxHash3_64;

use crate::game::Result;

const NAMES: &str = "name it SCENE.checksums.hlr, SCENE.keyframes.hlr, SCENE.changes.hlr, \
                     SCENE.world.hlr, SCENE.TICK.hls or TABLE.txt";

/// The subfolder of the rules that may still change. Their release sets this to `None`.
const UNRELEASED: Option<&str> = Some("rules-2");

/// What checking a folder found.
pub struct Report {
    pub files: usize,
    /// Of the bytes that this machine made, not of those that are stored.
    pub digest: u64,
    pub faults: Vec<String>,
}

fn name_parts(path: &Path) -> Vec<&str> {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default().split('.').collect()
}

fn scene_of(path: &Path) -> Result<Scene> {
    Ok(Scene::load(path.with_file_name(name_parts(path)[0]).with_extension("toml"))?)
}

/// The bytes that this machine makes for a file of this name.
pub fn make(path: &Path) -> Result<Vec<u8>> {
    let scene = || scene_of(path).and_then(|scene| game::check_expects(&scene).map(|()| scene));
    match name_parts(path)[..] {
        [_, "checksums", "hlr"] => game::record(&scene()?, Level::Checksums),
        [_, "keyframes", "hlr"] => game::record(&scene()?, Level::Keyframes),
        [_, "changes", "hlr"] => game::record(&scene()?, Level::Changes),
        [_, "world", "hlr"] => game::record_world(&scene()?),
        [_, tick, "hls"] => Ok(game::snapshot(&scene()?, tick.parse().map_err(|_| NAMES)?)),
        [name, "txt"] => Ok(tables::table(name).ok_or("there is no such table")?.into_bytes()),
        _ => Err(NAMES.into()),
    }
}

/// Verifies a stored file, makes it again and compares.
fn check_file(path: &Path, digest: &mut u64) -> Result<()> {
    let stored = fs::read(path)?;
    match name_parts(path)[..] {
        [.., "hlr"] => {
            let found = verify(&stored[..]);
            found.error().map_or(Ok(()), |error| Err(error.clone()))?;
            found.mismatch().map_or(Ok(()), |mismatch| Err(mismatch.to_string()))?;
        }
        [.., "hls"] => game::join(&scene_of(path)?, &stored)?,
        _ => {}
    }
    let made = make(path)?;
    *digest = XxHash3_64::oneshot_with_seed(*digest, &made);
    if made != stored {
        let offset = made.iter().zip(&stored).take_while(|(a, b)| a == b).count();
        return Err(format!("made again, it differs from byte {offset} on").into());
    }
    Ok(())
}

/// What is in a folder and in its `rules-N` subfolders, in one order on every platform.
pub fn paths(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        match name_parts(&path)[..] {
            [name] if name.starts_with("rules-") => found.extend(paths(&path)?),
            _ => found.push(path),
        }
    }
    found.sort();
    Ok(found)
}

/// Checks every replay, snapshot and table, and that each scene has a replay. It writes nothing.
pub fn check(folder: &Path) -> Result<Report> {
    let paths = paths(folder)?;
    let (mut files, mut digest, mut faults) = (0, 0, Vec::new());
    for path in &paths {
        let result = match name_parts(path)[..] {
            [.., "hlr" | "hls" | "txt"] => {
                files += 1;
                check_file(path, &mut digest)
            }
            [scene, .., "toml"] => {
                let beside = paths.iter().filter(|other| other.parent() == path.parent());
                let mut names = beside.map(|other| name_parts(other));
                let has_replay =
                    names.any(|name| matches!(name[..], [own, _, "hlr"] if own == scene));
                if has_replay { Ok(()) } else { Err("it has no replay".into()) }
            }
            _ => Ok(()),
        };
        faults.extend(result.err().map(|error| format!("{}: {error}", path.display())));
    }
    if files == 0 {
        return Err("the folder has no golden files".into());
    }
    Ok(Report { files, digest, faults })
}

/// Makes a new file. One that exists is a promise, and is never replaced.
pub fn add(path: &Path) -> Result<()> {
    if path.try_exists()? {
        return Err("it exists, and golden files are never replaced".into());
    }
    Ok(fs::write(path, make(path)?)?)
}

/// Makes the files of the unreleased rules again, and gives those that changed. If one cannot be
/// made, none is written.
pub fn remake(folder: &Path) -> Result<Vec<PathBuf>> {
    let unreleased = folder.join(UNRELEASED.ok_or("all rules have been released")?);
    let mut changed = Vec::new();
    for path in paths(&unreleased)? {
        if matches!(name_parts(&path)[..], [.., "hlr" | "hls" | "txt"]) {
            let made = make(&path).map_err(|error| format!("{}: {error}", path.display()))?;
            if made != fs::read(&path)? {
                changed.push((path, made));
            }
        }
    }
    changed.into_iter().map(|(path, made)| Ok(fs::write(&path, made).map(|()| path)?)).collect()
}
