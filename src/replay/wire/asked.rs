//! Reading a tick's queries. In format 2 each is told by an earlier one, its base: units ask
//! the same in every tick, and ask what their fellows ask.

use alloc::vec::Vec;

use super::codec::{Format, Input, Output, Wire};
use super::mask::{PutFields, TakeFields};
use super::numbers::{moved, plus};
use crate::id::UnitId;
use crate::math::Fx;
use crate::replay::error::ensure;
use crate::replay::tick::RecordedHit;
use crate::replay::{Error, RecordedQuery};
use crate::world::Query;

impl Wire for RecordedHit {
    fn put(&self, out: &mut Output) {
        (self.id, self.distance).put(out);
        PutFields::new(out).option(&self.contact);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let (id, distance) = input.take()?;
        let contact = TakeFields::new(input, "a query's hit", [1; 2])?.option()?;
        Ok(Self { id, distance, contact })
    }
}

fn take_in_format_1(input: &mut Input<'_>) -> Result<RecordedQuery, Error> {
    let query = input.take()?;
    let mut fields = TakeFields::new(input, "a recorded query", [4; 2])?;
    Ok(RecordedQuery {
        query,
        phase: fields.nonzero()?,
        is_refused: fields.flag(),
        hits: fields.nonzero()?,
        name: fields.option()?,
    })
}

/// Where writer and reader are in a tick's queries. The bases are numbered: first those of the
/// last tick that had any, and then this tick's so far.
pub(super) struct Cursor {
    /// How many that last tick had.
    earlier: usize,
    /// The base after the last one that was taken from those.
    pub(super) due: usize,
    /// The bases from here on may lend their hits. Each does once at most, so that a few bytes
    /// cannot stand for more hits than the earlier tick had.
    unlent: usize,
    /// Those of the query before.
    pub(super) caster: u64,
    pub(super) phase: u64,
}

impl Cursor {
    pub(super) const fn new(earlier: usize) -> Self {
        Self { earlier, due: 0, unlent: 0, caster: 0, phase: 0 }
    }

    /// The base of a query that names none, with `done` queries before it.
    pub(super) const fn default_base(&self, done: usize) -> usize {
        if self.due < self.earlier { self.due } else { (self.earlier + done).saturating_sub(1) }
    }

    pub(super) fn may_lend(&self, number: usize) -> bool {
        (self.unlent..self.earlier).contains(&number)
    }

    pub(super) fn advance(
        &mut self,
        base: usize,
        has_lent: bool,
        caster: Option<UnitId>,
        phase: u64,
    ) {
        if base < self.earlier {
            self.due = base + 1;
        }
        if has_lent {
            self.unlent = base + 1;
        }
        (self.caster, self.phase) = (caster.map_or(self.caster, UnitId::get), phase);
    }
}

pub(super) fn take_queries(
    earlier: &[RecordedQuery],
    input: &mut Input<'_>,
) -> Result<Vec<RecordedQuery>, Error> {
    if input.format == Format::One {
        return input.list(take_in_format_1);
    }
    let (mut cursor, mut queries) = (Cursor::new(earlier.len()), Vec::new());
    for _ in 0..input.count()? {
        let asked = take_query(&mut cursor, earlier, &queries, input)?;
        queries.push(asked);
    }
    Ok(queries)
}

fn take_query(
    cursor: &mut Cursor,
    earlier: &[RecordedQuery],
    done: &[RecordedQuery],
    input: &mut Input<'_>,
) -> Result<RecordedQuery, Error> {
    let mut fields = TakeFields::new(input, "a recorded query", [10; 2])?;
    let default = cursor.default_base(done.len());
    let number = fields.with(|input| input.step(default as u64))?;
    let number = number.map_or(default, |number| number.try_into().unwrap_or(usize::MAX));
    let base = earlier.get(number).or_else(|| done.get(number - earlier.len()));
    let whole = fields.with(|input| {
        Ok((input.take::<Query>()?, TakeFields::new(input, "a query's name", [1; 2])?.option()?))
    })?;
    let form = whole.or_else(|| base.map(|base| (base.query.clone(), base.name.clone())));
    let (mut query, name) = form.ok_or_else(|| Error::invalid("a query has no base"))?;
    query.caster =
        fields.with(|input| input.step(cursor.caster))?.map(UnitId::new).or(query.caster);
    query.offset = moved(query.offset, fields.nonzero()?);

    let (borrows, known) = (fields.flag(), base.map_or(&[][..], |base| &base.hits));
    ensure(!borrows || cursor.may_lend(number), "a query borrows hits that it may not")?;
    let hits = fields.with(|input| take_hits(query.caster, known, input))?;
    let mut hits = hits.unwrap_or_else(|| if borrows { known.to_vec() } else { Vec::new() });
    let phase = cursor.phase.saturating_add(fields.flag().into()).saturating_add(fields.nonzero()?);
    let is_refused = fields.flag();
    fields.with(|input| {
        hits.iter_mut().try_for_each(|hit| input.take().map(|own| hit.contact = Some(own)))
    })?;
    cursor.advance(number, borrows, query.caster, phase);
    Ok(RecordedQuery { query, phase, is_refused, hits, name })
}

/// What a hit is told by: the id of the base's hit at the same place, or else the id before.
pub(super) fn expected_id(known: Option<&RecordedHit>, before: u64) -> u64 {
    known.map_or(before, |known| known.id.get())
}

pub(super) fn expected_distance(known: Option<&RecordedHit>, id: UnitId) -> Fx {
    known.filter(|known| known.id == id).map_or(Fx::ZERO, |known| known.distance)
}

fn take_hits(
    caster: Option<UnitId>,
    known: &[RecordedHit],
    input: &mut Input<'_>,
) -> Result<Vec<RecordedHit>, Error> {
    let (mut before, mut known) = (caster.map_or(0, UnitId::get), known.iter());
    input.list(|input| {
        let known = known.next();
        before = input.step(expected_id(known, before))?;
        let id = UnitId::new(before);
        let distance = plus(expected_distance(known, id), input.take()?);
        Ok(RecordedHit { id, distance, contact: None })
    })
}
