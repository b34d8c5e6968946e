//! Reading a value from a document that can be walked at will, as a scene or a JavaScript object can.

use alloc::vec::Vec;
use core::fmt::Display;

use super::{Fault, Form, Key, Mapped, Node, Schema};
use crate::math::{Fx, Vec2};
use crate::world::{Stops, Tags};

/// One value of a document. It knows how its format spells plain values, and where its errors are.
pub trait Source: Copy {
    type Error;
    /// What names stand for.
    type Names;

    fn flag(self) -> Result<bool, Self::Error>;
    fn whole(self, max: u64) -> Result<u64, Self::Error>;
    fn fx(self) -> Result<Fx, Self::Error>;
    fn vec2(self) -> Result<Vec2, Self::Error>;
    fn tags(self, names: &mut Self::Names) -> Result<Tags, Self::Error>;
    fn task_id(self, names: &Self::Names) -> Result<u64, Self::Error>;
    fn is_word(self, word: &str) -> bool;

    /// Reads each entry of a list.
    fn list<T>(
        self,
        read: impl FnMut(Self) -> Result<T, Self::Error>,
    ) -> Result<Vec<T>, Self::Error>;

    fn is_table(self) -> bool;
    /// Refuses all but a table of known keys. Gives a bit for each that it has, by its place.
    fn keys(self, known: impl Iterator<Item = &'static str> + Clone) -> Result<u128, Self::Error>;
    fn get(self, key: &str) -> Option<Self>;

    fn error(self, cause: impl Display) -> Self::Error;
    fn expected(self, what: &str) -> Self::Error;
    fn unknown_word(self, known: impl Iterator<Item = &'static str> + Clone) -> Self::Error;
    fn missing(self, key: &'static str) -> Self::Error;
    fn blame(self, fault: Fault) -> Self::Error;

    /// Notes the key that led to an error, for a format whose values do not know their place.
    fn within(error: Self::Error, _key: &'static str) -> Self::Error {
        error
    }
}

/// How the keys of a table differ from its schema's, in one place of one format.
#[derive(Clone, Copy, Debug, Default)]
pub struct Besides<'a> {
    /// Those that the caller reads itself.
    pub own: &'a [&'static str],
    /// Those that are refused here.
    pub hidden: &'a [&'static str],
}

impl<'a> Besides<'a> {
    pub const NONE: Self = Self::own(&[]);

    pub const fn own(own: &'a [&'static str]) -> Self {
        Self { own, hidden: &[] }
    }

    /// Checks the table's keys. Gives each of the schema's that is to be read, with any value.
    fn values<S: Source>(
        self,
        table: S,
        schema: &'static Schema,
    ) -> Result<impl Iterator<Item = (&'static Key, Option<S>)>, S::Error> {
        let is_read =
            move |key: &&Key| !self.own.iter().chain(self.hidden).any(|&it| it == key.name);
        let keys =
            schema.keys.iter().filter(is_read).filter(|key| !matches!(key.form, Form::Nothing));
        let present =
            table.keys(keys.clone().map(|key| key.name).chain(self.own.iter().copied()))?;
        Ok(keys.enumerate().map(move |(place, key)| {
            (key, if present >> place & 1 == 1 { table.get(key.name) } else { None })
        }))
    }
}

pub fn read<T: Mapped, S: Source>(
    source: S,
    besides: Besides<'_>,
    names: &mut S::Names,
) -> Result<T, S::Error> {
    T::from_node(&read_node(source, T::FORM, besides, names)?).map_err(|fault| source.blame(fault))
}

pub fn read_node<S: Source>(
    source: S,
    form: Form,
    besides: Besides<'_>,
    names: &mut S::Names,
) -> Result<Node, S::Error> {
    Ok(match form {
        Form::Nothing => Node::None,
        Form::Flag => Node::Flag(source.flag()?),
        Form::Count => Node::Whole(source.whole(u32::MAX.into())?),
        Form::Duration if source.is_word("forever") => Node::Word("forever"),
        Form::Duration => {
            let unsuited = |_| source.expected("a whole number of ticks or \"forever\"");
            Node::Whole(source.whole(u64::MAX).map_err(unsuited)?)
        }
        Form::Faction if source.is_word("none") => Node::Word("none"),
        Form::Whole | Form::Faction => Node::Whole(source.whole(u64::MAX)?),
        Form::TaskId => Node::Whole(source.task_id(names)?),
        Form::Fx => Node::Fx(source.fx()?),
        Form::Height if source.is_word("any") => Node::Word("any"),
        Form::Height => match source.list(Ok).as_deref() {
            Ok([_, _]) => Node::Vec2(source.vec2()?),
            _ => return Err(source.expected("[low, high] or \"any\"")),
        },
        Form::Vec2 => Node::Vec2(source.vec2()?),
        Form::TagsOrAll | Form::Stops if source.flag().is_ok() => Node::Flag(source.flag()?),
        Form::Tags | Form::TagsOrAll => Node::Tags(source.tags(names)?),
        Form::Stops => {
            let stop = |entry| word(entry, Stops::WORDS.into_iter()).map(Node::Word);
            let is_one = Stops::WORDS.iter().any(|word| source.is_word(word));
            let why = "true, false, or a list of \"units\", \"shots\" and \"sight\"";
            let entries = if is_one {
                [source].into()
            } else {
                source.list(Ok).map_err(|_| source.expected(why))?
            };
            Node::List(entries.into_iter().map(stop).collect::<Result<_, _>>()?)
        }
        Form::Word(words) => Node::Word(word(source, words.iter().copied())?),
        Form::Pair(_) if source.list(Ok)?.len() != 2 => {
            return Err(source.expected("a list of two"));
        }
        Form::Pair(&item) | Form::List(&item) => {
            Node::List(source.list(|entry| read_node(entry, item, Besides::NONE, names))?)
        }
        Form::Table(schema) => table(source, schema, besides, names)?,
        Form::Choice(schema) => choice(source, schema, besides, names)?,
        Form::Shape(schema) => shape(source, schema, names)?,
    })
}

fn word<S: Source>(
    source: S,
    known: impl Iterator<Item = &'static str> + Clone,
) -> Result<&'static str, S::Error> {
    known.clone().find(|word| source.is_word(word)).ok_or_else(|| source.unknown_word(known))
}

fn entry<S: Source>(
    key: &Key,
    value: S,
    names: &mut S::Names,
) -> Result<(&'static str, Node), S::Error> {
    let node = read_node(value, key.form, Besides::NONE, names);
    Ok((key.name, node.map_err(|error| S::within(error, key.name))?))
}

fn table<S: Source>(
    source: S,
    schema: &'static Schema,
    besides: Besides<'_>,
    names: &mut S::Names,
) -> Result<Node, S::Error> {
    let (mut entries, mut missing) = (Vec::with_capacity(schema.keys.len().min(16)), None);
    for (key, value) in besides.values(source, schema)? {
        match value {
            Some(value) => entries.push(entry(key, value, names)?),
            None => missing = missing.or(key.is_required.then_some(key.name)),
        }
    }
    missing.map_or(Ok(Node::Table(entries)), |key| Err(source.missing(key)))
}

/// The one key that the table of a [`Form::Choice`] has, and its value.
pub fn read_choice<S: Source>(
    source: S,
    schema: &'static Schema,
    besides: Besides<'_>,
) -> Result<(&'static Key, S), S::Error> {
    let mut given = besides.values(source, schema)?.filter_map(|(key, value)| Some((key, value?)));
    match (given.next(), given.next()) {
        (Some(only), None) => Ok(only),
        (Some((first, _)), Some((second, value))) => {
            Err(value
                .error(format_args!("use either `{}` or `{}`, not both", first.name, second.name)))
        }
        _ => {
            let names: Vec<_> = besides.values(source, schema)?.map(|(key, _)| key.name).collect();
            Err(source.error(format_args!("it needs one of: {}", names.join(", "))))
        }
    }
}

fn choice<S: Source>(
    source: S,
    schema: &'static Schema,
    besides: Besides<'_>,
    names: &mut S::Names,
) -> Result<Node, S::Error> {
    let words = schema.keys.iter().filter(|key| matches!(key.form, Form::Nothing));
    if !source.is_table() && words.clone().next().is_some() {
        return word(source, words.map(|key| key.name)).map(Node::Word);
    }
    let (key, value) = read_choice(source, schema, besides)?;
    Ok(Node::table([entry(key, value, names)?]))
}

fn shape<S: Source>(
    source: S,
    kinds: &'static Schema,
    names: &mut S::Names,
) -> Result<Node, S::Error> {
    if !source.is_table() {
        return Err(source.expected("a shape, which is a table with a `kind`"));
    }
    let Some(kind) = source.get("kind") else {
        // It may be misspelt.
        let others = kinds.keys.iter().flat_map(|kind| kind.form.schema().names).copied();
        source.keys(["kind"].into_iter().chain(others))?;
        return Err(source.missing("kind"));
    };
    let Some(kind) = kinds.keys.iter().find(|known| kind.is_word(known.name)) else {
        return Err(S::within(kind.unknown_word(kinds.names.iter().copied()), "kind"));
    };
    let keys = read_node(source, kind.form, Besides::own(&["kind"]), names)?;
    Ok(Node::table([("kind", Node::Word(kind.name))]).and(keys))
}
