//! Values whose tags are given by name.

use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::buffered::read_text;
use super::command;
use super::entry::Entry;
use super::keys::Keys;
use super::mirror::Mirror;
use super::records::Flat;
use super::tags::{NEEDS_NAMED, TagList, UnknownTag, look_up};
use crate::error::Error;
use crate::fields::Value;
use crate::sim::{Command, Task};
use crate::world::{Filter, Query, Tags, Unit, UnitChange};

/// A value from a game's data file, whose tags may be names, as in scenes: `blocked_by = "wall"`.
///
/// It is read from any format, anywhere in the game's own types, and then
/// [resolved](Self::resolve). `T` is a [`Task`], [`Query`], [`Filter`], [`Unit`], [`UnitChange`],
/// [`Command`] or [`Tags`]. Bits are read too, and are all that a binary format has.
///
/// ```
/// use hitlock::{Named, Tags, Task};
///
/// #[derive(serde::Deserialize)]
/// struct Ability {
///     damage: u32,
///     task: Named<Task>,
/// }
///
/// let hook: Ability = toml::from_str(
///     r#"
///     damage = 90
///     task = { shape = { kind = "point" }, velocity = [3, 0], range = 13, blocked_by = "wall" }
///     "#,
/// )?;
/// let task = hook.task.resolve(&["air", "wall"])?;
/// assert_eq!(task.blocked_by(), Tags::bit(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Named<T>(Arc<Resolve<T>>);

type Resolve<T> = dyn Fn(&[&str]) -> Result<T, UnknownTag> + Send + Sync;

impl<T> Named<T> {
    /// The value, where the first of `tags` names [`Tags::bit(0)`](Tags::bit), and so on. Names
    /// match in either ASCII case.
    ///
    /// # Errors
    /// If the value has a name that is not among the first 64.
    pub fn resolve(&self, tags: &[&str]) -> Result<T, UnknownTag> {
        (self.0)(tags)
    }
}

impl<T> fmt::Debug for Named<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Named").finish_non_exhaustive()
    }
}

/// Gives the tags for a key's names.
type LookUp<'a> = &'a dyn Fn(&'static str, &[String]) -> Result<Tags, UnknownTag>;

/// A mirror that may hold names.
trait Draft: Clone + Send + Sync + 'static {
    fn replace_names(&mut self, look_up: LookUp<'_>) -> Result<(), UnknownTag>;

    fn built<T>(&self, look_up: LookUp<'_>) -> Result<Result<T, Error>, UnknownTag>
    where
        Self: Mirror<T>,
    {
        let mut draft = self.clone();
        draft.replace_names(look_up).map(|()| draft.build())
    }
}

impl Draft for Keys {
    fn replace_names(&mut self, look_up: LookUp<'_>) -> Result<(), UnknownTag> {
        for (key, entry) in &mut self.given {
            match entry {
                Entry::Names(names) => *entry = Entry::Value(Value::Tags(look_up(key, names)?)),
                Entry::Query(keys) => keys.replace_names(look_up)?,
                Entry::Value(_) | Entry::Nearest(_) => {}
            }
        }
        Ok(())
    }
}

impl<T: Clone + 'static> Draft for Flat<T> {
    fn replace_names(&mut self, look_up: LookUp<'_>) -> Result<(), UnknownTag> {
        self.0.replace_names(look_up)
    }
}

impl Draft for command::Text {
    fn replace_names(&mut self, look_up: LookUp<'_>) -> Result<(), UnknownTag> {
        match self {
            Self::Spawn(keys) => keys.replace_names(look_up),
            Self::Set(keys) => keys.replace_names(look_up),
            Self::Start(keys) => keys.replace_names(look_up),
            _ => Ok(()),
        }
    }
}

impl Draft for TagList {
    fn replace_names(&mut self, look_up: LookUp<'_>) -> Result<(), UnknownTag> {
        if let Self::Names(names) = self {
            *self = Self::Bits(look_up("tags", names)?);
        }
        Ok(())
    }
}

impl Mirror<Tags> for TagList {
    fn of(tags: &Tags) -> Self {
        Self::Bits(*tags)
    }

    fn build(self) -> Result<Tags, Error> {
        match self {
            Self::Bits(tags) => Ok(tags),
            Self::Names(_) => Err(Error::Invalid { what: "tags", why: NEEDS_NAMED }),
        }
    }
}

fn read<'de, T, M, D>(input: D) -> Result<Named<T>, D::Error>
where
    T: Deserialize<'de> + Clone + Send + Sync + 'static,
    M: Deserialize<'de> + Mirror<T> + Draft,
    D: Deserializer<'de>,
{
    if !input.is_human_readable() {
        let value = T::deserialize(input)?;
        return Ok(Named(Arc::new(move |_| Ok(value.clone()))));
    }
    let draft = read_text(input, M::deserialize)?;
    // Any other fault is reported now, while the format can still say where it is.
    if let Ok(Err(error)) = draft.built::<T>(&|_, _| Ok(Tags::NONE)) {
        return Err(D::Error::custom(error));
    }
    Ok(Named(Arc::new(move |known| {
        let built = draft.built(&|key, names| look_up(key, names, known))?;
        Ok(built.expect("it was built when it was read, and any tags will do"))
    })))
}

macro_rules! named {
    ($($type:ty as $draft:ty),*) => {$(
        impl<'de> Deserialize<'de> for Named<$type> {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                read::<$type, $draft, D>(input)
            }
        }
    )*};
}

named!(
    Task as Flat<Task>,
    Query as Flat<Query>,
    Filter as Flat<Filter>,
    Unit as Flat<Unit>,
    UnitChange as Flat<UnitChange>,
    Command as command::Text,
    Tags as TagList
);
