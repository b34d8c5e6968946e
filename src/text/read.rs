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
    /// Refuses all but a table of known keys. Gives the values that it has, each with its key's place.
    fn known_entries(self, known: Known<'_>) -> Result<Vec<(usize, Self)>, Self::Error>;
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

    /// Checks the table's keys. Gives each of the schema's that it has, with its value, in the schema's order.
    fn values<S: Source>(
        self,
        table: S,
        schema: &'static Schema,
    ) -> Result<impl ExactSizeIterator<Item = (&'static Key, S)>, S::Error> {
        let mut entries = table.known_entries(Known { schema, besides: self })?;
        entries.retain(|entry| entry.0 < schema.keys.len());
        entries.sort_unstable_by_key(|entry| entry.0);
        entries.dedup_by_key(|entry| entry.0);
        Ok(entries.into_iter().map(|(place, value)| (&schema.keys[place], value)))
    }

    /// The keys of a schema that are read here.
    fn keys(self, schema: &'static Schema) -> impl Iterator<Item = &'static Key> + Clone {
        schema.keys.iter().filter(move |key| self.reads(key))
    }

    #[inline]
    fn reads(self, key: &Key) -> bool {
        !matches!(key.form, Form::Nothing)
            && !self.own.contains(&key.name)
            && !self.hidden.contains(&key.name)
    }
}

/// The keys that a table may have.
#[derive(Clone, Copy, Debug)]
pub struct Known<'a> {
    schema: &'static Schema,
    besides: Besides<'a>,
}

impl<'a> Known<'a> {
    pub fn only(keys: &'a [&'static str]) -> Self {
        Self { schema: Form::Nothing.schema(), besides: Besides::own(keys) }
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> + Clone {
        self.besides.keys(self.schema).map(|key| key.name).chain(self.besides.own.iter().copied())
    }

    /// A number below 128 for each key. `is_it` may take no notice of case.
    #[inline]
    pub fn place(self, name: &[u8], is_it: impl Fn(&str) -> bool) -> Option<usize> {
        let Self { schema, besides } = self;
        let place = schema.place(name, &is_it).filter(|&place| besides.reads(&schema.keys[place]));
        place.or_else(|| Some(schema.keys.len() + besides.own.iter().position(|own| is_it(own))?))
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
    let (values, mut required) = (besides.values(source, schema)?, 0);
    let mut entries = Vec::with_capacity(values.len());
    for (key, value) in values {
        entries.push(entry(key, value, names)?);
        required += usize::from(key.is_required);
    }
    let table = Node::Table(entries);
    let is_missing = |key: &&Key| key.is_required && table.get(key.name).is_none();
    match (required < schema.required).then(|| besides.keys(schema).find(is_missing)).flatten() {
        Some(key) => Err(source.missing(key.name)),
        None => Ok(table),
    }
}

/// The one key that the table of a [`Form::Choice`] has, and its value.
pub fn read_choice<S: Source>(
    source: S,
    schema: &'static Schema,
    besides: Besides<'_>,
) -> Result<(&'static Key, S), S::Error> {
    let mut given = besides.values(source, schema)?;
    match (given.next(), given.next()) {
        (Some(only), None) => Ok(only),
        (Some((first, _)), Some((second, value))) => {
            Err(value
                .error(format_args!("use either `{}` or `{}`, not both", first.name, second.name)))
        }
        _ => {
            let names: Vec<_> = besides.keys(schema).map(|key| key.name).collect();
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
        source.known_entries(Known::only(&Vec::from_iter(["kind"].into_iter().chain(others))))?;
        return Err(source.missing("kind"));
    };
    let Some(kind) = kinds.keys.iter().find(|known| kind.is_word(known.name)) else {
        return Err(S::within(kind.unknown_word(kinds.names.iter().copied()), "kind"));
    };
    let keys = read_node(source, kind.form, Besides::own(&["kind"]), names)?;
    Ok(Node::table([("kind", Node::Word(kind.name))]).and(keys))
}
