//! Writing a whole file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Writes beside the file and then renames, so that a failure leaves the old file as it was.
/// A link is followed, and a device or a pipe is written to directly.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        return fs::write(path, text);
    }
    let place = path.canonicalize().unwrap_or_else(|_| path.into());
    let draft = place.with_file_name(format!(".hitlock-{}.partial", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let written = file.write_all(text.as_bytes()).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, place)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
