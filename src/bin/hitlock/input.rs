//! Scenes and replays, from files and from standard input.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use hitlock::replay::Reader;
use hitlock::scene::Scene;

use crate::failure::Failure;

/// How replays and snapshots begin. No text does.
const MAGIC: &[u8] = b"\x89HL";

pub type Replay = Reader<Box<dyn Read>>;

pub enum Input {
    Scene(Box<Scene>),
    Replay(Box<Replay>),
}

/// Loads a scene. The path `-` means standard input.
pub fn scene(path: &Path) -> Result<Scene, Failure> {
    match open(path)? {
        Input::Scene(scene) => Ok(*scene),
        Input::Replay(_) => {
            Err(unusable(path, "this is a replay, not a scene: try `hitlock verify`"))
        }
    }
}

/// Opens a scene or a replay, whichever it is. It reads nothing twice, so pipes work.
pub fn open(path: &Path) -> Result<Input, Failure> {
    let unreadable = |error: io::Error| unusable(path, format!("cannot read the file: {error}"));
    let mut source: Box<dyn Read> = if is_stdin(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(unreadable)?)
    };
    let mut bytes = Vec::new();
    source.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes == MAGIC {
        let replay = Replay::new(Box::new(Cursor::new(bytes).chain(source)));
        return Ok(Input::Replay(replay.map_err(|error| unusable(path, error))?.into()));
    }
    // A file's size can be checked without reading it.
    let scene = if path.is_file() && !is_stdin(path) {
        Scene::load(path)
    } else {
        source.take(Scene::MAX_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        Scene::parse(bytes).map_err(|error| error.in_file(shown(path)))
    };
    Ok(Input::Scene(scene?.into()))
}

/// The failure of a file.
pub fn unusable(path: &Path, cause: impl Display) -> Failure {
    Failure::unusable(format!("{}: {cause}", shown(path).display()))
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn shown(path: &Path) -> &Path {
    if is_stdin(path) { Path::new("<stdin>") } else { path }
}
