//! Numbers, words, lists and the other small values.

use hitlock::replay::Level;
use hitlock::text::{Source, find_tag, repeated_tag};
use hitlock::{Angle, Faction, Fx, Rules, Tags, TaskId, UnitId, Vec2};

use super::{In, Value, excerpt};
use crate::fault::{Fault, Result};
use crate::tape::MAX_SAFE;

pub struct Bytes(pub Vec<u8>);

/// A game's names for its tags, by bit.
pub struct TagNames(pub Vec<String>);

/// An object, or else the other.
pub enum Either<O, T> {
    Object(O),
    Other(T),
}

/// A row has a type, its TypeScript, and how it is read.
macro_rules! readers {
    ($($type:ty as $ts:literal = |$value:ident| $read:expr;)*) => {$(
        impl $crate::input::In for $type {
            fn ts() -> String {
                $ts.into()
            }

            #[inline]
            fn read($value: $crate::input::Value<'_>) -> $crate::fault::Result<Self> {
                $read
            }
        }
    )*};
}
pub(crate) use readers;

readers! {
    bool as "boolean" = |value| value.flag().map_or_else(|| value.refuse("true or false"), Ok);
    String as "string" = |value| value.text().map_or_else(|| value.refuse("a string"), |it| Ok(it.into()));
    i32 as "number" = |value| whole(value, "a whole number of 32 bits");
    u32 as "number" = |value| whole(value, "a whole number from 0 to 2^32 - 1");
    i64 as "Whole" = |value| whole(value, "a safe integer, or a bigint of 64 bits");
    u64 as "Whole" = |value| whole(value, "a safe integer from 0 up, or a bigint of 64 bits");
    UnitId as "Whole" = |value| u64::read(value).map(Self::new);
    TaskId as "Whole" = |value| u64::read(value).map(Self::new);
    Faction as "number" = |value| Ok(u64::read(value)?.try_into()?);
    Rules as "number" = |value| Ok(whole::<u32>(value, "the number of a version of the rules")?.try_into()?);
    Fx as "Fixed" = |value| fx(value).map_or_else(|| value.refuse("a number between ±2^31"), Ok);
    Angle as "Fixed" = |value| Fx::read(value).map(Self::from_degrees);
    Vec2 as "Vector" = |value| vec2(value);
    Tags as "Tags" = |value| tags(value);
    [Vec2; 2] as "readonly [Vector, Vector]" = |value| {
        Vec::read(value)?.try_into().or_else(|_| value.refuse("a list of two points"))
    };
    TagNames as "readonly string[]" = |value| tag_names(value);
    Bytes as "Uint8Array | ArrayBuffer" = |value| {
        value.bytes().map_or_else(|| value.refuse("a Uint8Array"), |bytes| Ok(Self(bytes.into())))
    };
    Level as "Level" = |value| {
        let known = value.text().and_then(|word| word.parse().ok());
        known.ok_or_else(|| value.unknown_word(Self::ALL.iter().map(|level| level.as_str())))
    };
}

fn whole<T: TryFrom<i128>>(value: Value<'_>, expected: &str) -> Result<T> {
    let is_safe = |number: &f64| number.trunc() == *number && number.abs() <= MAX_SAFE as f64;
    let number = value.number().filter(is_safe).map(|number| i128::from(number as i64));
    let whole = number.or_else(|| value.bigint()).and_then(|whole| whole.try_into().ok());
    whole.map_or_else(|| value.refuse(expected), Ok)
}

#[inline]
fn fx(value: Value<'_>) -> Option<Fx> {
    if let Some(number) = value.number() {
        // `Fx::from_f64`, in three instructions: scaling by a power of two is exact.
        let (bits, end) = ((number * (1_u64 << 32) as f64).round_ties_even(), (1_u64 << 63) as f64);
        return (-end..end).contains(&bits).then(|| Fx::from_bits(bits as i64));
    }
    match value.bigint() {
        Some(bits) => bits.try_into().ok().map(Fx::from_bits),
        None => value.text()?.parse().ok(),
    }
}

#[inline]
fn vec2(value: Value<'_>) -> Result<Vec2> {
    let part = |index, part| Fx::read(part).map_err(|fault| fault.at(index));
    match value.items().map(|mut items| [items.next(), items.next(), items.next()]) {
        Some([Some(x), Some(y), None]) => Ok(Vec2::new(part(0, x)?, part(1, y)?)),
        _ => value.refuse("a list of two"),
    }
}

fn tags(value: Value<'_>) -> Result<Tags> {
    match (value.text(), value.items()) {
        (Some(name), _) => tag(name, value.tag_names),
        (_, Some(mut names)) => names.try_fold(Tags::NONE, |tags, name| {
            let Some(text) = name.text() else { return name.refuse("the name of a tag") };
            Ok(tags | tag(text, value.tag_names)?)
        }),
        _ => whole(value, "the name of a tag, a list of names, or their bits").map(Tags::from_bits),
    }
}

/// `#5` is bit 5, as results spell a tag that has no name.
fn tag(name: &str, known: &[String]) -> Result<Tags> {
    let numbered = || name.trim().strip_prefix('#')?.parse().ok().filter(|&bit| bit < 64);
    find_tag(known, name).or_else(|| numbered().map(Tags::bit)).ok_or_else(|| {
        Fault::argument(format_args!(
            "unknown tag {}: the `tags` that were named are {known:?}",
            excerpt(name.as_bytes())
        ))
    })
}

fn tag_names(value: Value<'_>) -> Result<TagNames> {
    let names = Vec::<String>::read(value)?;
    if names.len() > 64 {
        return value.refuse("at most 64 names");
    }
    let numbered = names.iter().map(String::as_str).find(|name| name.trim().starts_with('#'));
    if let Some(name) = repeated_tag(&names).or(numbered) {
        let name = excerpt(name.as_bytes());
        return Err(Fault::argument(format_args!("{name} comes twice, or starts with #")));
    }
    Ok(TagNames(names))
}

impl<T: In> In for Option<T> {
    const IS_OPTIONAL: bool = true;

    fn ts() -> String {
        T::ts()
    }

    fn read(value: Value<'_>) -> Result<Self> {
        if value.is_none() { Ok(None) } else { T::read(value).map(Some) }
    }
}

impl<T: In> In for Vec<T> {
    fn ts() -> String {
        format!("ArrayLike<{}>", T::ts())
    }

    fn read(value: Value<'_>) -> Result<Self> {
        Source::list(value, T::read)
    }
}

impl<O: In, T: In> In for Either<O, T> {
    fn ts() -> String {
        format!("{} | {}", O::ts(), T::ts())
    }

    fn read(value: Value<'_>) -> Result<Self> {
        if value.is_table() {
            O::read(value).map(Self::Object)
        } else {
            T::read(value).map(Self::Other)
        }
    }
}
