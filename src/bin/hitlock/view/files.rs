//! The files that are open, as they were when they were last read.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hitlock::debug::Picture;
use hitlock::debug::tools::Timeline;
use hitlock::replay::{self, Diff, Reader};
use hitlock::scene::Scene;

use super::Error;
use super::desync::{self, Desync};
use super::document::{Document, Shown};
use super::request::View;
use crate::failure::Failure;
use crate::input;
use crate::progress::Progress;

/// Their leading comments are their lessons.
const LESSONS: [(&str, &str); 4] = [
    ("normal", include_str!("scenes/normal.toml")),
    ("boundary", include_str!("scenes/boundary.toml")),
    ("failure", include_str!("scenes/failure.toml")),
    ("walls", include_str!("scenes/walls.toml")),
];
const HINT: &str = "Drag a unit to move it, the blue knob to turn the shape, and the ground to pan. \
    Scroll to zoom.";

/// For quick jumps in a long replay. Two peers have half each.
const CACHE_BYTES: usize = 256 << 20;

/// A file's length and time of change.
type Stamp = Option<(u64, SystemTime)>;

/// The page is of other files, so no value in its request is at fault.
#[derive(Debug)]
pub struct Outdated;

impl fmt::Display for Outdated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("this page shows a file that has changed or is no longer open: reload it")
    }
}

impl std::error::Error for Outdated {}

pub struct OpenFiles {
    paths: Vec<PathBuf>,
    stamps: Vec<Stamp>,
    /// Tells this reading of the files from any other, by any server.
    pub edition: String,
    pub documents: Vec<Document>,
    /// For each, by tick: where two replays part, and its own desync from this machine.
    pub desyncs: Vec<Vec<Desync>>,
    /// Where two replays part.
    parting: Option<Desync>,
    diff: Option<Diff>,
}

impl OpenFiles {
    /// Without paths, the lessons.
    pub fn open(paths: Vec<PathBuf>) -> Result<Self, Failure> {
        let stamps = stamps(&paths);
        let mut documents: Vec<_> = match paths.len() {
            0 => LESSONS.into_iter().map(lesson).collect::<Result<_, _>>()?,
            _ => paths.iter().map(|path| read(path, &paths)).collect::<Result<_, _>>()?,
        };
        let diff = match &paths[..] {
            [a, b] => {
                let open = |path| Reader::open(path).map_err(|error| input::unusable(path, error));
                Some(replay::diff(&mut open(a)?, &mut open(b)?))
            }
            _ => None,
        };
        let parting = diff.as_ref().and_then(|diff| desync::between(diff, &mut documents));
        let of_document = |document: &mut Document| {
            let mut all: Vec<_> =
                parting.clone().into_iter().chain(desync::within(document)).collect();
            all.sort_by_key(|desync| desync.tick);
            all.dedup_by_key(|desync| desync.tick);
            all
        };
        let desyncs = documents.iter_mut().map(of_document).collect();
        let edition = format!("{:016x}", RandomState::new().hash_one(SystemTime::now()));
        Ok(Self { paths, stamps, edition, documents, desyncs, parting, diff })
    }

    pub fn is_stale(&self) -> bool {
        stamps(&self.paths) != self.stamps
    }

    /// Reads the files again if they have changed. If they cannot be read, all stays as it was.
    pub fn refresh(&mut self) -> Result<(), Failure> {
        if self.is_stale() {
            *self = Self::open(self.paths.clone())?;
        }
        Ok(())
    }

    pub const fn has_peers(&self) -> bool {
        self.diff.is_some()
    }

    /// The first tick, or where two replays part.
    pub fn start(&self) -> View {
        let tick = self.documents[0].timeline.first_tick();
        self.parting.as_ref().map_or(View { tick, ..View::default() }, Desync::view)
    }

    /// What else there is to know of two replays than where they part.
    pub fn notes(&mut self) -> Vec<String> {
        let Some(diff) = &self.diff else { return Vec::new() };
        let mut notes = desync::of_headers(diff, &self.documents);
        for (document, desyncs) in self.documents.iter_mut().zip(&self.desyncs) {
            let Ok(summary) = document.timeline.summary() else { continue };
            let (name, last) = (&document.name, summary.ticks.end());
            let cut = |damage| format!("{name} can be read only as far as tick {last}: {damage}.");
            notes.extend(summary.damage.as_ref().map(cut));
            notes
                .extend(desyncs.iter().filter(|it| !it.is_between_peers).map(|it| it.text.clone()));
        }
        notes.extend(desync::of_lengths(diff, &self.documents));
        notes
    }

    pub fn warnings(&mut self) -> Vec<String> {
        let first = self.parting.as_ref().or(self.desyncs[0].first().filter(|_| !self.has_peers()));
        let mut warnings = Vec::from_iter(first.map(|it| it.text.clone()));
        warnings.extend(self.notes());
        let scenes = self.documents.iter().filter_map(|document| document.timeline.scene());
        warnings.extend(scenes.flat_map(Scene::warnings));
        warnings
    }

    /// Why a replay ends early.
    pub fn damage(&mut self) -> Option<String> {
        self.paths.iter().zip(&mut self.documents).find_map(|(path, document)| {
            document.timeline.scene().is_none().then_some(())?;
            Some(format!(
                "{}: {}",
                path.display(),
                document.timeline.summary().ok()?.damage.as_ref()?
            ))
        })
    }

    pub fn document(&mut self, view: &View) -> Result<&mut Document, Error> {
        if view.edition.as_ref().is_some_and(|edition| *edition != self.edition) {
            return Err(Outdated.into());
        }
        let document = self.documents.get_mut(view.document).ok_or("there is no such scene")?;
        document.edit(&view.edits)?;
        Ok(document)
    }

    pub fn show(&mut self, view: &View) -> Result<Shown, Error> {
        let shown = self.document(view)?.show(view);
        // A replay is read as it is needed, so one that is written over looks damaged.
        shown.map_err(|error| {
            if error.is::<replay::Error>() && self.is_stale() { Outdated.into() } else { error }
        })
    }

    /// With the units that the peer, or else the recording machine, has differently.
    pub fn picture(&mut self, view: &View, shown: &Shown) -> Picture {
        if let Some(whole) = &shown.whole {
            return whole.picture.clone();
        }
        let (picture, own) = (shown.look.picture(), &shown.moment);
        let peer =
            self.has_peers().then(|| self.documents[1 - view.document].moment(view.tick).ok());
        let other = peer.flatten().unwrap_or_else(|| own.clone());
        match other
            .recorded_world()
            .filter(|_| view.copy.is_none() && (own.is_desynced() || self.has_peers()))
        {
            Some(world) => picture.with_differences(own.after().world(), world),
            None => picture,
        }
    }
}

fn stamps(paths: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |path: &PathBuf| {
        let found = path.metadata().ok().filter(|_| input::is_file(path))?;
        Some((found.len(), found.modified().ok()?))
    };
    paths.iter().map(stamp).collect()
}

fn lesson((name, text): (&str, &str)) -> Result<Document, Failure> {
    let about: Vec<_> = text.lines().map_while(|line| line.strip_prefix("# ")).collect();
    Ok(Document::new(name.into(), about.join(" "), Timeline::of_scene(Scene::parse(text)?)))
}

/// Two peers' files may well have one name, so each goes by its path from the folder of `all`.
fn read(path: &Path, all: &[PathBuf]) -> Result<Document, Failure> {
    let is_peer = all.len() > 1;
    let mut timeline = input::timeline(path)?.with_cache_bytes(CACHE_BYTES >> u8::from(is_peer));
    match timeline.scene() {
        Some(_) if is_peer => return Err(input::unusable(path, "two files must both be replays")),
        Some(_) => {}
        None if !input::is_file(path) => {
            return Err(input::unusable(path, "the viewer needs a replay in a file"));
        }
        None => Progress::during(&mut timeline, None, |timeline| timeline.summary().map(drop))
            .map_err(|error| input::unusable(path, error))?,
    }
    let folder = path.ancestors().skip(1).find(|up| all.iter().all(|own| own.starts_with(up)));
    let name = folder.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path);
    Ok(Document::new(name.to_string_lossy().into(), HINT.into(), timeline))
}
