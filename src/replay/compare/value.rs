//! Stored data as a [tree](crate::text::Node), and how dumps and differences show that.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::{Serialize, Serializer};

use crate::broad::ones;
pub(super) use crate::text::Node as Value;

pub(super) trait Describe {
    fn describe(&self) -> Value;
}

/// A table of `key: value`. Fields that are `None` are left out.
macro_rules! map {
    ($($key:ident: $value:expr),* $(,)?) => {
        $crate::replay::compare::value::Value::table([$((stringify!($key), $value.describe())),*])
    };
}
pub(super) use map;

/// The numbers of the set bits.
pub(super) fn bits(set: u64) -> Value {
    Value::List(ones(set).map(|bit| Value::Whole(bit as u64)).collect())
}

impl Value {
    pub(super) fn hex(checksum: u64) -> Self {
        Self::Text(format!("{checksum:016x}"))
    }

    /// Two hexadecimal digits for each.
    pub(super) fn bytes(bytes: &[u8]) -> Self {
        Self::Text(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// The path to the first place where two values differ, and what each has there.
    pub(super) fn first_difference<'a>(
        &'a self,
        other: &'a Self,
    ) -> Option<(String, [&'a Self; 2])> {
        let inside = |step: String, a: Option<&'a Self>, b: Option<&'a Self>| {
            let (path, values) =
                a.unwrap_or(&Self::None).first_difference(b.unwrap_or(&Self::None))?;
            Some((step + &path, values))
        };
        match (self, other) {
            _ if self == other => None,
            (Self::Table(a), Self::Table(b)) => a.iter().chain(b).find_map(|(key, _)| {
                inside(format!(".{key}"), Some(self.get(key)), Some(other.get(key)))
            }),
            // A vector or a set of tags reads best whole.
            (Self::List(a), Self::List(b))
                if matches!(a.first().or(b.first()), Some(Self::Table(_))) =>
            {
                (0..a.len().max(b.len())).find_map(|i| inside(format!("[{i}]"), a.get(i), b.get(i)))
            }
            _ => Some((String::new(), [self, other])),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("none"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Whole(number) => number.fmt(f),
            Self::Signed(number) => number.fmt(f),
            Self::Fx(number) => number.fmt(f),
            Self::Vec2(vector) => write!(f, "[{}, {}]", vector.x, vector.y),
            Self::Tags(tags) => bits(tags.to_bits()).fmt(f),
            Self::Word(word) => f.write_str(word),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Table(fields) => {
                let fields = fields.iter().map(|(key, value)| format!("{key} = {value}"));
                write!(f, "{{ {} }}", fields.collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None => serializer.serialize_none(),
            Self::Flag(flag) => serializer.serialize_bool(*flag),
            Self::Whole(number) => serializer.serialize_u64(*number),
            Self::Signed(number) => serializer.serialize_i64(*number),
            Self::Fx(_) | Self::Word(_) | Self::Text(_) => serializer.collect_str(self),
            Self::Vec2(vector) => serializer.collect_seq([vector.x, vector.y].map(Self::Fx)),
            Self::Tags(tags) => bits(tags.to_bits()).serialize(serializer),
            Self::List(items) => serializer.collect_seq(items),
            Self::Table(fields) => {
                serializer.collect_map(fields.iter().map(|(key, value)| (key, value)))
            }
        }
    }
}

impl<T: Describe> Describe for Option<T> {
    fn describe(&self) -> Value {
        self.as_ref().map_or(Value::None, T::describe)
    }
}

impl<T: Describe> Describe for [T] {
    fn describe(&self) -> Value {
        Value::List(self.iter().map(T::describe).collect())
    }
}

impl<T: Describe + ?Sized> Describe for &T {
    fn describe(&self) -> Value {
        T::describe(self)
    }
}
