//! Plain values and tables, with errors that point at them.

use std::format;
use std::ops::RangeInclusive;
use std::prelude::rust_2024::*;

use super::number::{self, NotWhole};
use crate::scene::error::{Excerpt, suggestion};
use crate::scene::syntax::{Kind, Value};
use crate::scene::{Scene, SceneError};
use crate::{Angle, Error, Faction, Fx, Height, ParseFxError, UnitId, Vec2};

pub(super) type Read<T> = Result<T, SceneError>;

impl<'t> Value<'t> {
    pub(super) fn expected(self, what: &str) -> SceneError {
        let found = match self.kind() {
            Kind::List => format!("a list of {}", self.len()),
            Kind::Table => "a table".into(),
            Kind::String => format!("\"{}\"", Excerpt(self.text())),
            _ => format!("`{}`", Excerpt(self.text())),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    /// Blames the core's refusal on the key that it names, within this value.
    pub(super) fn refused(self, error: Error) -> SceneError {
        let what = error.what();
        let nested = || self.children().find_map(|child| child.child(what));
        let cause = error.to_string();
        let cause =
            cause.strip_prefix(what).and_then(|rest| rest.strip_prefix(": ")).unwrap_or(&cause);
        self.child(what).or_else(nested).unwrap_or(self).error(cause)
    }

    pub(super) fn fx(self) -> Read<Fx> {
        number::fixed(self.text()).map_err(|error| match error {
            ParseFxError::OutOfRange => self.error(format!(
                "{} is out of range: keep it within ±{}",
                Excerpt(self.text()),
                Fx::LIMIT
            )),
            _ => self.expected("a finite number, like 12, -0.5 or 1.5e3"),
        })
    }

    pub(super) fn whole_in(self, range: RangeInclusive<u64>) -> Read<u64> {
        match number::whole(self.text()) {
            Ok(number) if range.contains(&number) => Ok(number),
            Err(NotWhole::NotANumber | NotWhole::Fraction) => Err(self.expected("a whole number")),
            _ => Err(self.error(format!(
                "{} is out of range: use a whole number from {} to the limit of {}",
                Excerpt(self.text()),
                range.start(),
                range.end()
            ))),
        }
    }

    pub(super) fn u64(self) -> Read<u64> {
        self.whole_in(0..=u64::MAX)
    }

    pub(super) fn u32(self) -> Read<u32> {
        Ok(self.whole_in(0..=u32::MAX.into())? as u32)
    }

    pub(super) fn tick(self) -> Read<u64> {
        self.whole_in(1..=Scene::MAX_TICKS)
    }

    pub(super) fn id(self) -> Read<UnitId> {
        self.u64().map(UnitId::new)
    }

    pub(super) fn faction(self) -> Read<Faction> {
        Ok(Faction::new(self.whole_in(0..=u64::from(Faction::COUNT) - 1)? as u8))
    }

    pub(super) fn angle(self) -> Read<Angle> {
        self.fx().map(Angle::from_degrees)
    }

    pub(super) fn is_word(self, word: &str) -> bool {
        self.text().trim().eq_ignore_ascii_case(word)
    }

    pub(super) fn bool(self) -> Read<bool> {
        let known = self.is_word("true") || self.is_word("false");
        known.then(|| self.is_word("true")).ok_or_else(|| self.expected("true or false"))
    }

    /// A string, or a number that serves as a name.
    pub(super) fn string(self) -> Read<&'t str> {
        let is_number = self.kind() == Kind::Number
            && (number::fixed(self.text()).is_ok() || number::whole(self.text()).is_ok());
        let fits = self.kind() == Kind::String || is_number;
        fits.then(|| self.text()).ok_or_else(|| self.expected("a string in quotes"))
    }

    /// The meaning of one of some words.
    pub(super) fn word<T>(
        self,
        words: impl IntoIterator<Item = (&'static str, T), IntoIter: Clone>,
    ) -> Read<T> {
        let (text, words) = (self.string()?, words.into_iter());
        let found = words.clone().find(|(word, _)| self.is_word(word));
        found.map(|(_, meaning)| meaning).ok_or_else(|| {
            let hint = suggestion(text, words.map(|(word, _)| word));
            self.error(format!("unknown word \"{}\": {hint}", Excerpt(text)))
        })
    }

    pub(super) fn entries(self) -> Read<impl Iterator<Item = Self>> {
        (self.kind() == Kind::List).then(|| self.children()).ok_or_else(|| self.expected("a list"))
    }

    pub(super) fn list<T>(self, read: impl FnMut(Self) -> Read<T>) -> Read<Vec<T>> {
        self.entries()?.map(read).collect()
    }

    /// A list of two, which messages describe as `form`.
    pub(super) fn pair(self, form: &str) -> Read<(Self, Self)> {
        let mut entries = self.children();
        let pair = entries.next().zip(entries.next());
        pair.filter(|_| self.kind() == Kind::List && self.len() == 2)
            .ok_or_else(|| self.expected(form))
    }

    /// `[x, y]`, or a plain 0 for `[0, 0]`.
    pub(super) fn vec2(self) -> Read<Vec2> {
        if self.is_scalar() && number::whole(self.text()) == Ok(0) {
            return Ok(Vec2::ZERO);
        }
        let (x, y) = self.pair("[x, y]")?;
        Ok(Vec2::new(x.fx()?, y.fx()?))
    }

    pub(super) fn height(self) -> Read<Height> {
        if self.is_word("any") {
            return Ok(Height::ANY);
        }
        let (low, high) = self.pair("[low, high]")?;
        Height::new(low.fx()?, high.fx()?).map_err(|error| self.refused(error))
    }

    /// A table whose keys are all among these, and come once each.
    pub(super) fn table(
        self,
        keys: impl IntoIterator<Item = &'static str, IntoIter: Clone>,
    ) -> Read<Table<'t>> {
        if self.kind() != Kind::Table {
            return Err(self.expected("a table of keys and values"));
        }
        let known = keys.into_iter();
        let mut seen = 0_u128; // no table has 128 known keys
        for child in self.children() {
            let key = child.key();
            let Some(index) = known.clone().position(|known| known.eq_ignore_ascii_case(key))
            else {
                return Err(child.error(format!("unknown key: {}", suggestion(key, known))));
            };
            if seen & 1 << index != 0 {
                return Err(child.error("duplicate key: it is in this table already"));
            }
            seen |= 1 << index;
        }
        Ok(Table(self))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Table<'t>(pub(super) Value<'t>);

impl<'t> Table<'t> {
    /// JSON's `null` counts as absent.
    pub(super) fn value(self, key: &str) -> Option<Value<'t>> {
        self.0.child(key).filter(|value| value.kind() != Kind::Null)
    }

    pub(super) fn get<T>(
        self,
        key: &str,
        read: impl FnOnce(Value<'t>) -> Read<T>,
    ) -> Read<Option<T>> {
        self.value(key).map(read).transpose()
    }

    pub(super) fn need<T>(self, key: &str, read: impl FnOnce(Value<'t>) -> Read<T>) -> Read<T> {
        self.get(key, read)?.ok_or_else(|| self.0.error(format!("the key `{key}` is missing")))
    }

    /// Passes the key's value, if there is one, to a `with_*` setter of `target`.
    pub(super) fn set<T, V>(
        self,
        target: T,
        key: &str,
        read: impl FnOnce(Value<'t>) -> Read<V>,
        setter: impl FnOnce(T, V) -> T,
    ) -> Read<T> {
        Ok(match self.get(key, read)? {
            Some(value) => setter(target, value),
            None => target,
        })
    }

    /// The one of some rival keys that is there, if any is.
    pub(super) fn one_of<'k>(self, keys: &[&'k str]) -> Read<Option<(&'k str, Value<'t>)>> {
        let mut present = keys.iter().filter_map(|&key| Some((key, self.value(key)?)));
        match (present.next(), present.next()) {
            (Some((first, _)), Some((second, value))) => {
                Err(value.error(format!("use either `{first}` or `{second}`, not both")))
            }
            (first, _) => Ok(first),
        }
    }

    /// The tables of `[[key]]`. A lone `[key]` counts as a list of one.
    pub(super) fn tables(self, key: &str) -> Read<Vec<Value<'t>>> {
        match self.value(key) {
            Some(value) if value.kind() != Kind::Table => value.list(Ok),
            lone => Ok(lone.into_iter().collect()),
        }
    }

    pub(super) fn check<T>(self, result: Result<T, Error>) -> Read<T> {
        result.map_err(|error| self.0.refused(error))
    }
}
