//! What the text of a type looks like.

use alloc::vec::Vec;

use super::{Mapped, Node};
use crate::math::{Fx, Vec2};
use crate::world::Tags;

/// The kinds of value that text has.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// Of a choice that is only its word.
    Nothing,
    Flag,
    /// A whole number of 32 bits.
    Count,
    /// A whole number of 64 bits.
    Whole,
    /// A number, or `"none"`.
    Faction,
    /// A task's id, or in a scene its name.
    TaskId,
    /// Ticks, or `"forever"`.
    Duration,
    Fx,
    Vec2,
    /// `[low, high]`, or `"any"`.
    Height,
    Tags,
    /// Tags, or `true` for all.
    TagsOrAll,
    /// A flag for all or nothing, or some of `"units"`, `"shots"` and `"sight"`.
    Stops,
    Word(&'static [&'static str]),
    Pair(&'static Form),
    List(&'static Form),
    Table(&'static Schema),
    /// A table with just one of these keys.
    Choice(&'static Schema),
    /// A table whose `kind` is one of these keys, and which has the keys of that one's table.
    Shape(&'static Schema),
}

impl Form {
    /// The keys of a table, a choice or the kinds of shape. Any other form has none.
    pub fn schema(self) -> &'static Schema {
        static EMPTY: Schema = schema!("", SchemaBuilder::NEW);
        match self {
            Self::Table(schema) | Self::Choice(schema) | Self::Shape(schema) => schema,
            _ => &EMPTY,
        }
    }

    /// The default of a key that cannot be unset.
    pub fn default_node(self) -> Node {
        match self {
            Self::Flag | Self::Stops => Node::Flag(false),
            Self::Count | Self::Whole => Node::Whole(0),
            Self::Fx => Node::Fx(Fx::ZERO),
            Self::Vec2 => Node::Vec2(Vec2::ZERO),
            Self::Height => Node::Word("any"),
            Self::Tags | Self::TagsOrAll => Node::Tags(Tags::NONE),
            Self::Word(words) => Node::Word(words[0]),
            Self::Choice(schema) => Node::Word(schema.keys[0].name),
            Self::List(_) => Node::List(Vec::new()),
            _ => Node::None,
        }
    }
}

/// One key of a table.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub form: Form,
    /// Whether text must have it.
    pub is_required: bool,
    /// Whether serde has it in an `Option`.
    pub is_option: bool,
    /// Whether it came after serde's first binary layout, which has no place for it.
    pub is_later: bool,
}

impl Key {
    /// The key of a `T`, which is required unless that is an `Option`.
    pub(crate) const fn of<T: Mapped>(name: &'static str) -> Self {
        let is_option = T::IS_OPTION;
        Self { name, form: T::FORM, is_required: !is_option, is_option, is_later: false }
    }

    pub(super) const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// For a key whose absence stands for its [default](Form::default_node).
    pub(super) const fn defaulted(self) -> Self {
        Self { is_required: false, is_option: false, ..self }
    }

    pub(crate) const fn later(self) -> Self {
        Self { is_later: true, ..self }
    }
}

/// The keys of a table.
#[derive(Debug)]
pub struct Schema {
    pub name: &'static str,
    /// Text is flat: a task has the keys of a query, and a query those of a filter.
    pub base: Option<&'static Schema>,
    /// Those of the base, and then its own. They are read in this order, and new tags get their
    /// bits so.
    pub keys: &'static [Key],
    /// The same keys in serde's order, which never changes: those of the first binary layout, its
    /// own before its base's, and then the later ones.
    pub names: &'static [&'static str],
    /// How many of the names are of the first layout.
    pub first_len: usize,
    /// Whether it has the many keys of a table of fields, most of them unused.
    pub is_record: bool,
    /// How many of its keys are required.
    pub(crate) required: usize,
    /// A hash table of the keys' places, which are [`FREE`] where it has none.
    pub(crate) places: [u8; 128],
}

const FREE: u8 = u8::MAX;

/// Where the search for a name begins, whatever its case.
const fn bucket(name: &[u8]) -> usize {
    let (Some(&first), Some(&last)) = (name.first(), name.last()) else { return 0 };
    (31 * name.len() + 7 * (first | 32) as usize + (last | 32) as usize) % 128
}

impl Schema {
    pub fn key(&self, name: &str) -> Option<&'static Key> {
        self.place(name.as_bytes(), |known| known == name).map(|place| &self.keys[place])
    }

    /// The place of a name among the keys. `is_it` may take no notice of case.
    #[inline]
    pub(super) fn place(&self, name: &[u8], is_it: impl Fn(&str) -> bool) -> Option<usize> {
        let places = (bucket(name)..).map(|at| self.places[at % 128]);
        let mut places = places.take_while(|&place| place != FREE).map(usize::from);
        places.find(|&place| is_it(self.keys[place].name))
    }
}

/// Puts keys together at compile time, since serde wants `&'static [&'static str]`.
pub(crate) struct SchemaBuilder {
    pub(crate) keys: [Key; 96],
    pub(crate) names: [&'static str; 96],
    pub(crate) len: usize,
    /// All but its keys and names.
    pub(crate) schema: Schema,
    /// How many of its own keys are of the first layout.
    own_first_len: usize,
}

impl SchemaBuilder {
    pub(crate) const NEW: Self = Self {
        keys: [Key::of::<()>(""); 96],
        names: [""; 96],
        len: 0,
        schema: Schema {
            name: "",
            base: None,
            keys: &[],
            names: &[],
            first_len: 0,
            is_record: false,
            required: 0,
            places: [FREE; 128],
        },
        own_first_len: 0,
    };

    pub(super) const fn extending(base: &'static Schema) -> Self {
        let mut built = Self::NEW;
        built.schema = Schema { base: Some(base), ..*base };
        while built.len < base.keys.len() {
            built.keys[built.len] = base.keys[built.len];
            built.names[built.len] = base.names[built.len];
            built.len += 1;
        }
        built
    }

    pub(crate) const fn with(mut self, key: Key) -> Self {
        (self.keys[self.len], self.names[self.len]) = (key, key.name);
        let mut at = bucket(key.name.as_bytes());
        while self.schema.places[at] != FREE {
            at = (at + 1) % 128;
        }
        self.schema.places[at] = self.len as u8;
        self.schema.required += key.is_required as usize;
        self.len += 1;
        if key.is_later {
            return self;
        }
        let (from, to) = (self.len - 1, self.own_first_len);
        self.own_first_len += 1;
        self.schema.first_len += 1;
        self.with_name_moved(from, to)
    }

    pub(super) const fn with_name_moved(mut self, mut from: usize, to: usize) -> Self {
        while from != to {
            let next = if from < to { from + 1 } else { from - 1 };
            self.names.swap(from, next);
            from = next;
        }
        self
    }
}

/// The [`Schema`] of a name and a [`SchemaBuilder`], for a `static`.
macro_rules! schema {
    ($name:expr, $builder:expr) => {{
        const BUILT: SchemaBuilder = $builder;
        static KEYS: [$crate::text::Key; BUILT.len] = *BUILT.keys.first_chunk().unwrap();
        static NAMES: [&str; BUILT.len] = *BUILT.names.first_chunk().unwrap();
        $crate::text::Schema { name: $name, keys: &KEYS, names: &NAMES, ..BUILT.schema }
    }};
}
pub(crate) use schema;

/// Declares structs that are tables of a few keys. A row may end in `=>` and a method of [`Key`].
macro_rules! tables {
    ($($type:ident { $($key:ident: $kind:ty $(=> $($how:ident)+)?),* $(,)? })*) => {$(
        struct $type {
            $($key: $kind,)*
        }

        impl Mapped for $type {
            const FORM: Form = {
                static SCHEMA: Schema = schema!(
                    stringify!($type),
                    SchemaBuilder::NEW$(.with(Key::of::<$kind>(stringify!($key))$($(.$how())+)?))*
                );
                Form::Table(&SCHEMA)
            };

            fn to_node(&self) -> Node {
                Node::table([$((stringify!($key), self.$key.to_node())),*])
            }

            fn from_node(_node: &Node) -> Result<Self, Fault> {
                Ok(Self { $($key: _node.read(stringify!($key))?),* })
            }
        }
    )*};
}
pub(super) use tables;
