//! The files of a golden folder. A file's name says how it is made.

mod game;
mod gameplay;
mod handler;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use hitlock::Rules;
use hitlock::replay::{Level, Reader, diff, verify};
use hitlock::scene::Scene;
use twox_hash::XxHash3_64;

use crate::game::Result;

const NAMES: &str = "name it SCENE.checksums.hlr, SCENE.keyframes.hlr, SCENE.changes.hlr, \
                     SCENE.world.hlr, SCENE.TICK.hls or TABLE.txt";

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

/// A scene in `rules-N` plays by those rules, and one outside by the first.
fn scene_of(path: &Path) -> Result<Scene> {
    let folder = path.parent().map(name_parts).unwrap_or_default().concat();
    let rules = Rules::try_from(folder.strip_prefix("rules-").map_or(Ok(1), str::parse::<u32>)?)?;
    let text = fs::read(path.with_file_name(name_parts(path)[0]).with_extension("toml"))?;
    Ok(Scene::parse_with_default_rules(text, rules)?)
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

/// Makes a stored file again, and compares. The writer's format may be newer than the file's, so
/// replays and snapshots are compared by what they hold.
fn check_file(path: &Path, digest: &mut u64) -> Result<()> {
    let (stored, made) = (fs::read(path)?, make(path)?);
    *digest = XxHash3_64::oneshot_with_seed(*digest, &made);
    match name_parts(path)[..] {
        [_, level, "hlr"] => {
            [&stored, &made].into_iter().try_for_each(|own| game::passed(&verify(&own[..])))?;
            let found = diff(&mut Reader::new(&stored[..])?, &mut Reader::new(&made[..])?);
            if let Some(difference) = found.differences().first() {
                return Err(format!("made again, it differs: {difference}").into());
            }
            game::play_back(&scene_of(path)?, &stored, level == "world")
        }
        [.., "hls"] => [stored, made].iter().try_for_each(|own| game::join(&scene_of(path)?, own)),
        _ if made != stored => {
            let offset = made.iter().zip(&stored).take_while(|(a, b)| a == b).count();
            Err(format!("made again, it differs from byte {offset} on").into())
        }
        _ => Ok(()),
    }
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
