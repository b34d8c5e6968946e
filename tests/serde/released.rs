//! What release 0.1.0 wrote, and could read back, in every format and place.
//!
//! Each line of the two files has a sample's name, the format, the place, and the text or the bytes
//! in hex. They are never written again.

use crate::formats::everywhere;
use crate::samples::{self, Cases};

fn bytes(hex: &str) -> Vec<u8> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

#[test]
fn it_still_loads_and_is_still_written() {
    assert_eq!(check(include_str!("released.txt"), &samples::released().unwrap()), 733);
}

#[test]
fn so_do_its_later_keys() {
    assert_eq!(check(include_str!("released-later.txt"), &samples::later().unwrap()), 298);
}

/// Gives the number of lines.
fn check(file: &str, cases: &Cases) -> usize {
    for line in file.lines() {
        let (name, rest) = line.split_once(' ').unwrap();
        let (_, case) = cases.iter().find(|(other, _)| *other == name).unwrap();
        let (format, place, data) = everywhere()
            .find_map(|(f, p)| Some((f, p, rest.strip_prefix(&format!("{f:?} {p:?} "))?)))
            .unwrap();
        let stored = if format.is_text() { data.into() } else { bytes(data) };
        assert_eq!(case.is_in(format, place, &stored), Ok(true), "{line}");
        assert_eq!(case.write(format, place), Ok(stored), "{line}");
    }
    file.lines().count()
}
