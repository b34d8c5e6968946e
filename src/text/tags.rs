//! The names of tags.

use crate::world::Tags;

/// Names match in either ASCII case, and without the spaces around them.
pub fn is_same_tag(a: &str, b: &str) -> bool {
    a.trim().eq_ignore_ascii_case(b.trim())
}

/// The tag of a name, among a game's names for its tags by bit. An empty one skips a bit.
pub fn find_tag(known: &[impl AsRef<str>], name: &str) -> Option<Tags> {
    let bit = known.iter().take(64).position(|other| is_same_tag(other.as_ref(), name))?;
    (!name.trim().is_empty()).then(|| Tags::from_bits(1 << bit))
}

/// The first of at most 64 such names that an earlier tag has too.
pub fn repeated_tag(known: &[impl AsRef<str>]) -> Option<&str> {
    let mut names = known.iter().map(AsRef::as_ref).enumerate();
    names.find(|&(bit, name)| find_tag(&known[..bit], name).is_some()).map(|(_, name)| name)
}
