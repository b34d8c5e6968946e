//! Writing a file under another name, and giving it its own only once it is whole.

use alloc::format;
use alloc::string::String;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file that is being written beside its place.
#[derive(Clone, Debug)]
pub(crate) struct PartialFile {
    pub(crate) path: PathBuf,
    place: PathBuf,
}

impl PartialFile {
    /// Opens `NAME.partial.EXT`. A device or pipe cannot be replaced, and is written directly.
    pub(crate) fn create(place: &Path) -> io::Result<(File, Option<Self>)> {
        let existing = fs::metadata(place).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return Ok((File::options().write(true).open(place)?, None));
        }
        if existing.as_ref().is_some_and(|found| found.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let is_folder = place.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
        let followed = if place.is_symlink() { fs::canonicalize(place).ok() } else { None };
        let place = followed.unwrap_or_else(|| place.to_path_buf());
        if is_folder || place.file_stem().is_none() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the path names no file"));
        }
        // What an earlier crash left behind may be the only record of it.
        let mut attempt = 1;
        loop {
            let path = partial_name(&place, attempt);
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                file => return Ok((file?, Some(Self { path, place }))),
            }
        }
    }

    /// Moves the file, which must have been synced, into its place.
    pub(crate) fn commit(&self) -> io::Result<()> {
        if let Ok(replaced) = fs::metadata(&self.place) {
            // Not every system has permissions.
            _ = fs::set_permissions(&self.path, replaced.permissions());
        }
        fs::rename(&self.path, &self.place)
    }

    /// Removes a file that holds nothing of use. The error that led here is the one to report.
    pub(crate) fn discard(&self) {
        _ = fs::remove_file(&self.path);
    }
}

/// Writes beside the file and then renames, so that a failure leaves the old file as it was.
/// A link is followed, and a device or a pipe is written to directly.
///
/// # Errors
/// If writing fails.
pub fn replace_file(place: &Path, bytes: &[u8]) -> io::Result<()> {
    let (mut file, partial) = PartialFile::create(place)?;
    let written = file.write_all(bytes);
    let Some(partial) = partial else { return written };
    let synced = written.and_then(|()| file.sync_all());
    drop(file);
    synced.and_then(|()| partial.commit()).inspect_err(|_| partial.discard())
}

fn partial_name(place: &Path, attempt: u64) -> PathBuf {
    let mut name = place.file_stem().unwrap_or_default().to_os_string();
    name.push(if attempt == 1 { String::from(".partial") } else { format!(".partial-{attempt}") });
    if let Some(extension) = place.extension() {
        name.push(".");
        name.push(extension);
    }
    place.with_file_name(name)
}
