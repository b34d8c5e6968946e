//! Values whose tags are given by name.

use alloc::string::String;
use core::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::types::Sent;
use crate::accessors::getters;
use crate::sim::{Command, Task};
use crate::text::{Fault, Mapped, Node, find_tag};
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
pub struct Named<T> {
    node: Node,
    build: fn(&Node) -> Result<T, Fault>,
}

impl<T> Named<T> {
    /// The value, where the first of `tags` names [`Tags::bit(0)`](Tags::bit), and so on. Names
    /// match in either ASCII case, and without the spaces around them.
    ///
    /// # Errors
    /// If the value has a name that is not among the first 64.
    pub fn resolve(&self, tags: &[&str]) -> Result<T, UnknownTag> {
        let known = &tags[..tags.len().min(64)];
        let node = resolved("tags", &self.node, &|key, name| {
            let unknown = || UnknownTag { key, name: name.into(), known: known.join(", ") };
            find_tag(known, name).ok_or_else(unknown)
        })?;
        Ok((self.build)(&node).expect("it was built when it was read, and any tags will do"))
    }
}

impl<T> fmt::Debug for Named<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Named").finish_non_exhaustive()
    }
}

/// The value of a key, with tags in place of each list of names. No other list has text.
fn resolved<E>(
    key: &'static str,
    node: &Node,
    look_up: &impl Fn(&'static str, &str) -> Result<Tags, E>,
) -> Result<Node, E> {
    let add = |tags, name: &Node| match name {
        Node::Text(name) => Ok(tags | look_up(key, name)?),
        _ => Ok(tags),
    };
    match node {
        Node::List(names) if matches!(names[..], [Node::Text(_), ..]) => {
            names.iter().try_fold(Tags::NONE, add).map(Node::Tags)
        }
        Node::Table(entries) => {
            let entry = |&(key, ref value)| Ok((key, resolved(key, value, look_up)?));
            entries.iter().map(entry).collect::<Result<_, _>>().map(Node::Table)
        }
        _ => Ok(node.clone()),
    }
}

macro_rules! named {
    ($($type:ty),*) => {$(
        impl<'de> Deserialize<'de> for Named<$type> {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let (node, build) = (<$type>::read_node(input)?, <$type>::from_node);
                // Any other fault is reported now, while the format can still say where it is.
                build(&resolved("tags", &node, &|_, _| Ok(Tags::NONE))?).map_err(D::Error::custom)?;
                Ok(Self { node, build })
            }
        }
    )*};
}

named!(Task, Query, Filter, Unit, UnitChange, Command, Tags);

getters! {
    /// A [`Named`] value has a tag that is not among the first 64 of the game's names.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct UnknownTag {
        /// The key that has it, such as `blocked_by`.
        key: &'static str,
        /// The tag's name.
        name: String as &str,
    }
    private {
        known: String,
    }
}

impl fmt::Display for UnknownTag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: unknown tag {:?}: the tags are [{}]", self.key, self.name, self.known)
    }
}

impl core::error::Error for UnknownTag {}
