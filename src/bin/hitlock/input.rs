//! Scenes and replays, from files and from standard input.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use hitlock::debug::Moment;
use hitlock::debug::tools::Timeline;
use hitlock::scene::Scene;

use crate::failure::Failure;
use crate::output;
use crate::progress::Progress;

/// How replays and snapshots begin. No text does.
const MAGIC: &[u8] = b"\x89HL";

type Bytes = Box<dyn Read + Send>;

enum Input {
    Scene(Box<Scene>),
    /// From its first byte.
    Replay(Bytes),
}

/// A stream, which can be played forwards but not again.
struct Pipe(Bytes);

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Pipe {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::Error::other("a pipe cannot be read twice: save the replay as a file"))
    }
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

/// Opens a scene or a replay, whichever it is.
pub fn timeline(path: &Path) -> Result<Timeline, Failure> {
    let timeline = match open(path)? {
        Input::Scene(scene) => Ok(Timeline::of_scene(scene)),
        Input::Replay(_) if is_file(path) => {
            Timeline::of_replay(File::open(path).map_err(|error| unusable(path, error))?)
        }
        Input::Replay(bytes) => Timeline::of_replay(Pipe(bytes)),
    };
    timeline.map_err(|error| unusable(path, error))
}

/// Gives one tick, by default the first, to `action`. The rest of a replay is read after that:
/// the whole ticks of a broken one are usable, but it never passes for a sound one.
pub fn at_tick(
    path: &Path,
    tick: Option<u64>,
    action: impl FnOnce(&mut Timeline, &Moment) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut timeline = timeline(path)?;
    let tick = tick.unwrap_or(timeline.first_tick());
    let moment = Progress::during(&mut timeline, Some(tick), |timeline| timeline.moment(tick));
    let moment = moment.map_err(|error| unusable(path, error))?;
    if moment.is_desynced() {
        let text = "this machine has desynced from the replay by this tick: see `hitlock verify`";
        output::warn(text);
    }
    action(&mut timeline, &moment)?;
    timeline.finish().map_err(|error| unusable(path, error))
}

/// It reads nothing twice, so pipes work.
fn open(path: &Path) -> Result<Input, Failure> {
    let unreadable = |error: io::Error| unusable(path, format!("cannot read the file: {error}"));
    let mut source: Bytes = if is_stdin(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(unreadable)?)
    };
    let mut bytes = Vec::new();
    source.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes == MAGIC {
        return Ok(Input::Replay(Box::new(Cursor::new(bytes).chain(source))));
    }
    // A file's size can be checked without reading it.
    let scene = if is_file(path) {
        Scene::load(path)
    } else {
        source.take(Scene::MAX_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        Scene::parse(bytes).map_err(|error| error.in_file(shown(path)))
    };
    Ok(Input::Scene(scene?.into()))
}

/// Whether it can be read more than once.
pub fn is_file(path: &Path) -> bool {
    path.is_file() && !is_stdin(path)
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
