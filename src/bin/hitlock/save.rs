//! Never writing a file over one of another kind.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use hitlock::scene::Scene;

use crate::failure::Failure;

/// How much of a file is read to tell its kind.
const HEAD_BYTES: u64 = 4096;

/// What a command writes.
#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Replay,
    Picture,
    Report,
}

impl FileKind {
    fn of(head: &[u8]) -> Option<Self> {
        if head.starts_with(b"\x89HLR") {
            return Some(Self::Replay);
        }
        // The name of the root, which comes after any declaration, doctype and comments.
        let text = String::from_utf8_lossy(head);
        let tags = text.trim_start_matches('\u{feff}').trim_start().strip_prefix('<')?;
        let root = tags.split('<').find(|tag| !tag.starts_with(['?', '!']))?;
        let roots = [("svg", Self::Picture), ("testsuite", Self::Report)];
        roots.into_iter().find(|(name, _)| root.starts_with(name)).map(|(_, kind)| kind)
    }

    /// Its name, the option that writes it, and its usual extension.
    const fn words(self) -> [&'static str; 3] {
        match self {
            Self::Replay => ["a replay", "--record", "hlr"],
            Self::Picture => ["a picture", "--svg", "svg"],
            Self::Report => ["a report", "--junit", "xml"],
        }
    }

    /// Refuses a path that holds anything else, as when an option has taken the input's name.
    pub fn check_place(self, path: &Path) -> Result<(), Failure> {
        if self == Self::Replay && path == Path::new("-") {
            return Err(Failure::unusable(
                "--record needs a file: standard output has the results",
            ));
        }
        if !fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() > 0) {
            return Ok(());
        }
        let (mut head, shown) = (Vec::new(), path.display());
        let read = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
        read.map_err(|error| Failure::unusable(format!("cannot replace {shown}: {error}")))?;
        let (found, [own, option, extension]) = (Self::of(&head), self.words());
        let (old, is_input) = match found {
            Some(kind) if kind == self => return Ok(()),
            Some(kind) => (kind.words()[0], kind == Self::Replay),
            None if Scene::load(path).is_ok() => ("a scene", self != Self::Report),
            None => ("a file of another kind", false),
        };
        let other = Some(path.with_extension(extension)).filter(|other| other != path);
        let hint = match other.filter(|_| is_input) {
            Some(other) => format!("did you mean `{shown} {option} {}`?", other.display()),
            None => "name another file, or remove that one first".into(),
        };
        Err(Failure::unusable(format!(
            "{shown} is {old}, which {option} would replace with {own}: {hint}"
        )))
    }
}
