//! Definitions from text, and checks of replays.

use hitlock::replay::{self, Diff, Reader, Verification};
use hitlock::{Command, Query, Task, Unit, scene};

use super::calls;
use crate::input::{Bytes, TagNames, readers};
use crate::output::{ByName, Definition, Named};

calls! {
    /// Functions that the package exports one by one.
    tools();

    /// Reads a file of abilities, in TOML or JSON: a `[[task]]` with a `name` for each. `tags` are the
    /// names that it may use, in any order. Spread one into a `start`, with an id and a caster.
    fn parse_abilities(text: Text, tags: Option<TagNames>) -> Named<ByName<Definition<Task>>> {
        let abilities = scene::parse_abilities(text.0, &names(&tags))?;
        Named(ByName(abilities.into_iter().map(|(name, task)| (name, Definition(task))).collect()), tags)
    }
    /// Reads the keys of one task, in TOML or JSON.
    fn parse_task(text: Text, tags: Option<TagNames>) -> Named<Definition<Task>> {
        Named(Definition(scene::parse_task(text.0, &names(&tags))?), tags)
    }
    /// Reads the keys of one query, in TOML or JSON.
    fn parse_query(text: Text, tags: Option<TagNames>) -> Named<Definition<Query>> {
        Named(Definition(scene::parse_query(text.0, &names(&tags))?), tags)
    }
    /// Reads the keys of one unit, in TOML or JSON.
    fn parse_unit(text: Text, tags: Option<TagNames>) -> Named<Definition<Unit>> {
        Named(Definition(scene::parse_unit(text.0, &names(&tags))?), tags)
    }
    /// Reads one command, in TOML or JSON.
    fn parse_command(text: Text, tags: Option<TagNames>) -> Named<Definition<Command>> {
        Named(Definition(scene::parse_command(text.0, &names(&tags))?), tags)
    }
    /// Plays a replay again and compares every tick. A broken file is a result, not an exception.
    fn verify(replay: Bytes) -> Verification { replay::verify(&replay.0[..]) }
    /// Finds the first tick at which two peers' replays differ, and what differs in it.
    fn diff(left: Bytes, right: Bytes) -> Diff {
        replay::diff(&mut Reader::new(&left.0[..])?, &mut Reader::new(&right.0[..])?)
    }
}

fn names(tags: &Option<TagNames>) -> Vec<&str> {
    tags.iter().flat_map(|tags| &tags.0).map(String::as_str).collect()
}

/// A string, or a file's bytes.
struct Text(Vec<u8>);

readers! {
    Text as "string | Uint8Array | ArrayBuffer" = |value| {
        let bytes = value.text().map(str::as_bytes).or(value.bytes());
        bytes.map_or_else(|| value.refuse("a string or a Uint8Array"), |it| Ok(Self(it.into())))
    };
}
