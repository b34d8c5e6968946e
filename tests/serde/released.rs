//! What release 0.1.0 wrote, and could read back, in every format and place.
//!
//! Each line of released.txt has a sample's name, the format, the place, and the text or the bytes
//! in hex. The file is never written again.

use crate::formats::everywhere;
use crate::samples;

fn bytes(hex: &str) -> Vec<u8> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

#[test]
fn it_still_loads_and_is_still_written() {
    let (cases, mut count) = (samples::released().unwrap(), 0);
    for line in include_str!("released.txt").lines() {
        let (name, rest) = line.split_once(' ').unwrap();
        let (_, case) = cases.iter().find(|(other, _)| *other == name).unwrap();
        let (format, place, data) = everywhere()
            .find_map(|(f, p)| Some((f, p, rest.strip_prefix(&format!("{f:?} {p:?} "))?)))
            .unwrap();
        let stored = if format.is_text() { data.into() } else { bytes(data) };
        assert_eq!(case.is_in(format, place, &stored), Ok(true), "{line}");
        assert_eq!(case.write(format, place), Ok(stored), "{line}");
        count += 1;
    }
    assert_eq!(count, 733);
}
