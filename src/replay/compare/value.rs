//! A tree of named values: one description of stored data, for both dumps and differences.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::{Serialize, Serializer};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    None,
    Flag(bool),
    Number(u64),
    Signed(i64),
    Text(String),
    List(Vec<Value>),
    Map(Vec<(&'static str, Value)>),
}

pub(super) trait Describe {
    fn describe(&self) -> Value;
}

/// A map of `key: value`. Fields that are `None` are left out.
macro_rules! map {
    ($($key:ident: $value:expr),* $(,)?) => {
        $crate::replay::compare::value::Value::map([$((stringify!($key), $value.describe())),*])
    };
}
pub(super) use map;

impl Value {
    pub(super) fn map<const N: usize>(fields: [(&'static str, Self); N]) -> Self {
        Self::Map(fields.into_iter().filter(|(_, value)| *value != Self::None).collect())
    }

    pub(super) fn hex(checksum: u64) -> Self {
        Self::Text(format!("{checksum:016x}"))
    }

    /// Two hexadecimal digits for each.
    pub(super) fn bytes(bytes: &[u8]) -> Self {
        Self::Text(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// This map, followed by the fields of another that it does not have.
    pub(super) fn and(mut self, more: Self) -> Self {
        if let (Self::Map(fields), Self::Map(more)) = (&mut self, more) {
            for field in more {
                if fields.iter().all(|own| own.0 != field.0) {
                    fields.push(field);
                }
            }
        }
        self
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
            (Self::Map(a), Self::Map(b)) => a.iter().chain(b).find_map(|(key, _)| {
                let [a, b] = [a, b].map(|fields| fields.iter().find(|(own, _)| own == key));
                inside(format!(".{key}"), a.map(|field| &field.1), b.map(|field| &field.1))
            }),
            // A vector or a set of tags reads best whole.
            (Self::List(a), Self::List(b))
                if matches!(a.first().or(b.first()), Some(Self::Map(_))) =>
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
            Self::Number(number) => number.fmt(f),
            Self::Signed(number) => number.fmt(f),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Map(fields) => {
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
            Self::Number(number) => serializer.serialize_u64(*number),
            Self::Signed(number) => serializer.serialize_i64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(fields) => {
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
