//! The named values that a game reports for one tick.

use alloc::borrow::Cow;
#[cfg(feature = "replay")]
use alloc::borrow::ToOwned;
use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use twox_hash::XxHash3_64;

use super::GameValue;
use crate::id::UnitId;

/// A value and whose it is: a unit's, or the match's.
pub(crate) type Entry = (Option<UnitId>, GameValue);

/// A field that differs between two reports, with its value in each in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Disagreement {
    pub(crate) unit: Option<UnitId>,
    pub(crate) name: String,
    pub(crate) values: [String; 2],
}

/// A game's own state as named values, for the match and for each unit. With it, a desync has a
/// name: "tick 120, creep 480, hp: 61 against 60".
///
/// Report all of it for each tick, in any order. A later value for the same field replaces the
/// earlier one. The units need not be in the world.
///
/// ```
/// use hitlock::{GameFields, GameValue, UnitId, vec2};
///
/// let mut fields = GameFields::new();
/// fields.game().set("score", 12).set("phase", "night");
/// fields.unit(UnitId::new(480)).set("hp", 61).set("goal", vec2!(3, 4));
/// assert_eq!(fields.get(Some(UnitId::new(480)), "hp"), Some(&GameValue::Int(61)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct GameFields {
    columns: Vec<Column>,
    /// The index of each name's column.
    names: BTreeMap<Arc<str>, usize>,
    /// The column that was set last.
    latest: usize,
}

/// All the values of one name.
#[derive(Clone, Debug)]
struct Column {
    name: Arc<str>,
    entries: Vec<Entry>,
    /// Whether the owners ascend strictly, as they do when a game reports its units by id.
    is_sorted: bool,
    /// The column that was set after this one. Units report the same names in the same order.
    next: usize,
}

impl Column {
    /// By owner, with the last value of each.
    fn sorted(&self) -> Cow<'_, [Entry]> {
        if self.is_sorted {
            return Cow::Borrowed(&self.entries);
        }
        Cow::Owned(self.in_order().into_iter().cloned().collect())
    }

    fn in_order(&self) -> Vec<&Entry> {
        let mut entries: Vec<&Entry> = self.entries.iter().rev().collect();
        entries.sort_by_key(|entry| entry.0);
        entries.dedup_by_key(|entry| entry.0);
        entries
    }

    fn get(&self, owner: Option<UnitId>) -> Option<&GameValue> {
        let index = if self.is_sorted {
            self.entries.binary_search_by_key(&owner, |entry| entry.0).ok()
        } else {
            self.entries.iter().rposition(|entry| entry.0 == owner)
        };
        Some(&self.entries[index?].1)
    }
}

/// Sets the fields of one unit, or of the match.
#[derive(Debug)]
pub struct Reporter<'a> {
    fields: &'a mut GameFields,
    owner: Option<UnitId>,
}

impl Reporter<'_> {
    /// Sets one field.
    #[inline]
    pub fn set(&mut self, name: &str, value: impl Into<GameValue>) -> &mut Self {
        let column = self.fields.column_mut(name);
        column.is_sorted &= column.entries.last().is_none_or(|last| last.0 < self.owner);
        column.entries.push((self.owner, value.into()));
        self
    }
}

impl GameFields {
    /// No fields.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets the values and keeps their room, for the next tick's report.
    pub fn clear(&mut self) {
        // Names that are made up as the match goes on must not pile up.
        let unused = self.columns.iter().filter(|column| column.entries.is_empty()).count();
        if unused > self.columns.len() / 2 + 64 {
            *self = Self::new();
        }
        for column in &mut self.columns {
            column.entries.clear();
            column.is_sorted = true;
        }
    }

    /// To set a unit's fields.
    pub fn unit(&mut self, id: UnitId) -> Reporter<'_> {
        Reporter { fields: self, owner: Some(id) }
    }

    /// To set the fields of the match as a whole, such as the score.
    pub fn game(&mut self) -> Reporter<'_> {
        Reporter { fields: self, owner: None }
    }

    /// Whether no field has a value.
    pub fn is_empty(&self) -> bool {
        self.columns.iter().all(|column| column.entries.is_empty())
    }

    /// A field of a unit, or with `None` of the match.
    pub fn get(&self, unit: Option<UnitId>, name: &str) -> Option<&GameValue> {
        self.columns[*self.names.get(name)?].get(unit)
    }

    /// One unit's fields, by name.
    pub fn of_unit(&self, id: UnitId) -> impl Iterator<Item = (&str, &GameValue)> {
        self.by_name().filter_map(move |column| Some((&*column.name, column.get(Some(id))?)))
    }

    /// All fields: the match's and then each unit's, by id and by name. It allocates, to sort them.
    pub fn iter(&self) -> impl Iterator<Item = (Option<UnitId>, &str, &GameValue)> {
        let mut all = Vec::new();
        for column in self.by_name() {
            all.extend(column.in_order().into_iter().map(|own| (own.0, &*column.name, &own.1)));
        }
        all.sort_by_key(|field| field.0);
        all.into_iter()
    }

    /// A 64-bit digest, to compare between peers. The order of reporting does not change it.
    pub fn checksum(&self) -> u64 {
        self.digest(GameValue::words)
    }

    fn digest(&self, words: impl Fn(&GameValue) -> [u64; 3]) -> u64 {
        let mut sum = 0_u64;
        for column in &self.columns {
            let name = XxHash3_64::oneshot(column.name.as_bytes());
            for (owner, value) in column.sorted().iter() {
                let [kind, low, high] = words(value);
                let (kind, id) = owner.map_or((kind, 0), |id| (kind + 256, id.get()));
                let words = [name, kind, id, low, high].map(u64::to_le_bytes);
                sum = sum.wrapping_add(XxHash3_64::oneshot(words.as_flattened()));
            }
        }
        sum
    }

    /// The first field that differs, in the order of [`iter`](Self::iter).
    pub(crate) fn first_difference(&self, other: &Self) -> Option<Disagreement> {
        let others = other.names.keys().filter(|name| !self.names.contains_key(*name));
        let differences = self.names.keys().chain(others).filter_map(|name| {
            let (left, right) = (self.column(name), other.column(name));
            let same = left.iter().zip(right.iter()).take_while(|(a, b)| a == b).count();
            let entries = [left.get(same), right.get(same)];
            let owner = entries.into_iter().flatten().map(|entry| entry.0).min()?;
            let values = entries.map(|own| own.filter(|own| own.0 == owner));
            let values = values.map(|own| own.map_or("none".into(), |own| own.1.to_string()));
            Some((owner, &**name, values))
        });
        let (unit, name, values) = differences.min_by_key(|&(owner, name, _)| (owner, name))?;
        Some(Disagreement { unit, name: name.into(), values })
    }

    /// One name's values, by owner.
    pub(crate) fn column(&self, name: &str) -> Cow<'_, [Entry]> {
        self.names.get(name).map_or(Cow::Borrowed(&[]), |&index| self.columns[index].sorted())
    }

    fn by_name(&self) -> impl Iterator<Item = &Column> {
        self.names.values().map(|&index| &self.columns[index])
    }

    #[inline]
    fn column_mut(&mut self, name: &str) -> &mut Column {
        let guess = self.columns.get(self.latest).map(|latest| latest.next);
        self.latest = match guess {
            Some(guess) if self.columns.get(guess).is_some_and(|own| *own.name == *name) => guess,
            _ => self.find_or_add(name),
        };
        &mut self.columns[self.latest]
    }

    fn find_or_add(&mut self, name: &str) -> usize {
        let index = self.names.get(name).copied().unwrap_or_else(|| {
            let (name, index) = (Arc::<str>::from(name), self.columns.len());
            self.names.insert(name.clone(), index);
            self.columns.push(Column { name, entries: Vec::new(), is_sorted: true, next: index });
            index
        });
        self.columns[self.latest].next = index;
        index
    }
}

/// What a recorder and a reader need, to keep fields as changes.
#[cfg(feature = "replay")]
impl GameFields {
    /// The checksum that older replays have, in which a whole `Fx` is no integer.
    pub(crate) fn checksum_by_type(&self) -> u64 {
        self.digest(GameValue::words_by_type)
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        let text =
            |entry: &Entry| if let GameValue::Text(text) = &entry.1 { text.len() } else { 0 };
        let of_column = |own: &Column| {
            let entries = own.entries.capacity() * size_of::<Entry>();
            2 * size_of::<Column>()
                + own.name.len()
                + entries
                + own.entries.iter().map(text).sum::<usize>()
        };
        self.columns.iter().map(of_column).sum()
    }

    /// Each name, in order, with its values by owner. Some may have none.
    pub(crate) fn columns(&self) -> impl Iterator<Item = (&Arc<str>, Cow<'_, [Entry]>)> {
        self.by_name().map(|column| (&column.name, column.sorted()))
    }

    /// Gives one name these values, whose owners must ascend strictly.
    pub(crate) fn set_column(&mut self, name: &str, entries: &[Entry]) {
        let column = self.column_mut(name);
        entries.clone_into(&mut column.entries);
        column.is_sorted = true;
        if entries.is_empty() {
            self.remove_latest();
        }
    }

    /// Becomes a sorted copy, in the room that it has.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.clear();
        for column in other.columns.iter().filter(|column| !column.entries.is_empty()) {
            self.set_column(&column.name, &column.sorted());
        }
    }

    fn remove_latest(&mut self) {
        let removed = self.columns.swap_remove(self.latest);
        self.names.remove(&removed.name);
        if let Some(moved) = self.columns.get(self.latest) {
            self.names.insert(moved.name.clone(), self.latest);
        }
        self.latest = 0;
    }
}

impl PartialEq for GameFields {
    fn eq(&self, other: &Self) -> bool {
        self.first_difference(other).is_none()
    }
}

impl Eq for GameFields {}
