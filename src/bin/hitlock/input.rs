//! Scenes from files and from standard input.

use std::io::{self, Read};
use std::path::Path;

use hitlock::scene::Scene;

use crate::failure::Failure;

/// Loads a scene. The path `-` means standard input.
pub fn scene(path: &Path) -> Result<Scene, Failure> {
    if path != Path::new("-") {
        return Ok(Scene::load(path)?);
    }
    let mut bytes = Vec::new();
    let read = io::stdin().take(Scene::MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| Failure::unusable(format!("cannot read standard input: {error}")))?;
    Ok(Scene::parse(bytes).map_err(|error| error.in_file("<stdin>"))?)
}
