//! Plain values and tables, with errors that point at them.

use std::fmt::Display;
use std::format;
use std::ops::RangeInclusive;
use std::prelude::rust_2024::*;

use super::names::Names;
use super::number::{self, NotWhole};
use crate::scene::error::{Excerpt, suggestion};
use crate::scene::syntax::{Kind, Value};
use crate::scene::{Scene, SceneError};
use crate::text::{Fault, Known, Source};
use crate::{Faction, Fx, ParseFxError, Tags, UnitId, Vec2};

pub(super) type Read<T> = Result<T, SceneError>;

impl Source for Value<'_> {
    type Error = SceneError;
    type Names = Names;

    fn flag(self) -> Read<bool> {
        let known = self.is_word("true") || self.is_word("false");
        known.then(|| self.is_word("true")).ok_or_else(|| self.expected("true or false"))
    }

    fn whole(self, max: u64) -> Read<u64> {
        self.whole_in(0..=max)
    }

    fn fx(self) -> Read<Fx> {
        number::fixed(self.text()).map_err(|error| match error {
            ParseFxError::OutOfRange => self.error(format!(
                "{} is out of range: keep it within ±{}",
                Excerpt(self.text()),
                Fx::LIMIT
            )),
            _ => self.expected("a finite number, like 12, -0.5 or 1.5e3"),
        })
    }

    /// `[x, y]`, or a plain 0 for `[0, 0]`.
    fn vec2(self) -> Read<Vec2> {
        if self.is_scalar() && number::whole(self.text()) == Ok(0) {
            return Ok(Vec2::ZERO);
        }
        let (x, y) = self.pair("[x, y]")?;
        Ok(Vec2::new(x.fx()?, y.fx()?))
    }

    fn tags(self, names: &mut Names) -> Read<Tags> {
        names.tags(self)
    }

    fn task_id(self, names: &Names) -> Read<u64> {
        names.task_id(self)
    }

    fn is_word(self, word: &str) -> bool {
        self.text().trim().eq_ignore_ascii_case(word)
    }

    fn list<T>(self, read: impl FnMut(Self) -> Read<T>) -> Read<Vec<T>> {
        self.entries()?.map(read).collect()
    }

    fn is_table(self) -> bool {
        self.kind() == Kind::Table
    }

    fn known_entries(self, known: Known<'_>) -> Read<Vec<(usize, Self)>> {
        if !self.is_table() {
            return Err(self.expected("a table of keys and values"));
        }
        let (mut seen, mut entries) = (0_u128, Vec::new());
        for child in self.children() {
            let key = child.key();
            let Some(index) = known.place(key.as_bytes(), |it| it.eq_ignore_ascii_case(key)) else {
                return Err(child.error(format!("unknown key: {}", suggestion(key, known.names()))));
            };
            if seen & 1 << index != 0 {
                return Err(child.error("duplicate key: it is in this table already"));
            }
            seen |= 1 << index;
            entries.extend((child.kind() != Kind::Null).then_some((index, child)));
        }
        Ok(entries)
    }

    /// JSON's `null` counts as absent.
    fn get(self, key: &str) -> Option<Self> {
        self.child(key).filter(|value| value.kind() != Kind::Null)
    }

    fn error(self, cause: impl Display) -> SceneError {
        Value::error(self, cause)
    }

    fn expected(self, what: &str) -> SceneError {
        let found = match self.kind() {
            Kind::List => format!("a list of {}", self.len()),
            Kind::Table => "a table".into(),
            Kind::String => format!("\"{}\"", Excerpt(self.text())),
            _ => format!("`{}`", Excerpt(self.text())),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    fn unknown_word(self, known: impl Iterator<Item = &'static str> + Clone) -> SceneError {
        let unknown =
            |text| format!("unknown word \"{}\": {}", Excerpt(text), suggestion(text, known));
        self.string().map_or_else(|error| error, |text| self.error(unknown(text)))
    }

    fn missing(self, key: &'static str) -> SceneError {
        self.error(format!("the key `{key}` is missing"))
    }

    fn blame(self, Fault { path, error, .. }: Fault) -> SceneError {
        path.iter()
            .rev()
            .fold(self, |value, key| value.child(key).unwrap_or(value))
            .place(error.into())
    }
}

impl<'t> Value<'t> {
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
        self.whole(u64::MAX)
    }

    pub(super) fn tick(self) -> Read<u64> {
        self.whole_in(1..=Scene::MAX_TICKS)
    }

    pub(super) fn id(self) -> Read<UnitId> {
        self.u64().map(UnitId::new)
    }

    pub(super) fn faction(self) -> Read<Faction> {
        self.check(Faction::try_from(self.u64()?))
    }

    /// A string, or a number that serves as a name.
    pub(super) fn string(self) -> Read<&'t str> {
        let is_number = self.kind() == Kind::Number
            && (number::fixed(self.text()).is_ok() || number::whole(self.text()).is_ok());
        let fits = self.kind() == Kind::String || is_number;
        fits.then(|| self.text()).ok_or_else(|| self.expected("a string in quotes"))
    }

    pub(super) fn entries(self) -> Read<impl Iterator<Item = Self>> {
        (self.kind() == Kind::List).then(|| self.children()).ok_or_else(|| self.expected("a list"))
    }

    /// A list of two, which messages describe as `form`.
    pub(super) fn pair(self, form: &str) -> Read<(Self, Self)> {
        let mut entries = self.children();
        let pair = entries.next().zip(entries.next());
        pair.filter(|_| self.kind() == Kind::List && self.len() == 2)
            .ok_or_else(|| self.expected(form))
    }

    /// Reads the value of a key, if there is one.
    pub(super) fn optional<T>(
        self,
        key: &str,
        read: impl FnOnce(Self) -> Read<T>,
    ) -> Read<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub(super) fn required<T>(
        self,
        key: &'static str,
        read: impl FnOnce(Self) -> Read<T>,
    ) -> Read<T> {
        self.optional(key, read)?.ok_or_else(|| self.missing(key))
    }

    /// Passes the key's value, if there is one, to a `with_*` setter of `target`.
    pub(super) fn set<T, V>(
        self,
        target: T,
        key: &str,
        read: impl FnOnce(Self) -> Read<V>,
        setter: impl FnMut(T, V) -> T,
    ) -> Read<T> {
        Ok(self.optional(key, read)?.into_iter().fold(target, setter))
    }

    /// The tables of `[[key]]`. A lone `[key]` counts as a list of one.
    pub(super) fn tables(self, key: &str) -> Read<Vec<Self>> {
        match self.get(key) {
            Some(value) if !value.is_table() => value.list(Ok),
            lone => Ok(lone.into_iter().collect()),
        }
    }

    pub(super) fn check<T>(self, result: Result<T, impl Into<SceneError>>) -> Read<T> {
        result.map_err(|error| self.place(error.into()))
    }

    /// Places a refusal at the key that it names, within this value.
    fn place(self, error: SceneError) -> SceneError {
        let (key, cause) = (error.key().unwrap_or_default(), error.cause());
        let nested = || self.children().find_map(|child| child.child(key));
        let cause =
            cause.strip_prefix(key).and_then(|rest| rest.strip_prefix(": ")).unwrap_or(cause);
        self.child(key).or_else(nested).unwrap_or(self).error(cause)
    }
}
