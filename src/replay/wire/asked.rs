//! A tick's queries and their hits. In format 2 each is told by an earlier one, its base: units ask
//! the same in every tick, and ask what their fellows ask.

use alloc::vec::Vec;

use super::codec::{Input, Output, Wire};
use super::mask::{PutFields, TakeFields};
use super::numbers::{minus, plus};
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::replay::error::ensure;
use crate::replay::tick::RecordedHit;
use crate::replay::{Error, RecordedQuery};
use crate::world::Query;

/// Where the writer looks for a unit's own query, from the one that is due.
const NEARBY: [isize; 12] = [0, 1, -1, 2, -2, 3, -3, 4, 5, 6, 7, 8];
/// How many of a tick's latest kinds of query the writer tries as a base.
const KINDS: usize = 16;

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

/// As format 1 has it.
impl Wire for RecordedQuery {
    fn put(&self, out: &mut Output) {
        self.query.put(out);
        PutFields::new(out)
            .nonzero(&self.phase)
            .flag(self.is_refused)
            .nonzero(&self.hits)
            .option(&self.name);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let query = input.take()?;
        let mut fields = TakeFields::new(input, "a recorded query", [4; 2])?;
        Ok(Self {
            query,
            phase: fields.nonzero()?,
            is_refused: fields.flag(),
            hits: fields.nonzero()?,
            name: fields.option()?,
        })
    }
}

/// Where writer and reader are in a tick's queries. The bases are numbered: first those of the
/// last tick that had any, and then this tick's so far.
struct Cursor<'a> {
    earlier: &'a [RecordedQuery],
    /// The base after the last one that was taken from `earlier`.
    due: usize,
    /// The bases from here on may lend their hits. Each does once at most, so that a few bytes
    /// cannot stand for more hits than the earlier tick had.
    unlent: usize,
    /// Those of the query before.
    caster: u64,
    phase: u64,
}

impl<'a> Cursor<'a> {
    const fn new(earlier: &'a [RecordedQuery]) -> Self {
        Self { earlier, due: 0, unlent: 0, caster: 0, phase: 0 }
    }

    /// The base of a query that names none, with `done` queries before it.
    fn default_base(&self, done: usize) -> usize {
        if self.due < self.earlier.len() {
            self.due
        } else {
            (self.earlier.len() + done).saturating_sub(1)
        }
    }

    fn base<'b>(&self, done: &'b [RecordedQuery], number: usize) -> Option<&'b RecordedQuery>
    where
        'a: 'b,
    {
        self.earlier.get(number).or_else(|| done.get(number - self.earlier.len()))
    }

    fn may_lend(&self, number: usize) -> bool {
        (self.unlent..self.earlier.len()).contains(&number)
    }

    fn advance(&mut self, base: usize, has_lent: bool, asked: &RecordedQuery) {
        if base < self.earlier.len() {
            self.due = base + 1;
        }
        if has_lent {
            self.unlent = base + 1;
        }
        self.caster = asked.query.caster.map_or(self.caster, UnitId::get);
        self.phase = asked.phase;
    }

    /// A base that differs in its caster and offset at most: the unit's own, if that is near.
    fn find_base(
        &self,
        done: &[RecordedQuery],
        kinds: &[usize],
        asked: &RecordedQuery,
    ) -> Option<usize> {
        let nearby = NEARBY.iter().filter_map(|&by| self.due.checked_add_signed(by));
        let own = nearby.filter(|&number| {
            self.earlier.get(number).is_some_and(|base| base.query.caster == asked.query.caster)
        });
        own.chain([self.default_base(done.len())])
            .chain(kinds.iter().rev().take(KINDS).copied())
            .find(|&number| self.base(done, number).is_some_and(|base| is_like(base, asked)))
    }
}

fn is_like(base: &RecordedQuery, asked: &RecordedQuery) -> bool {
    let (old, new) = (&base.query, &asked.query);
    base.name == asked.name
        && old.caster.is_some() == new.caster.is_some()
        && (old == new || *old == Query { caster: old.caster, offset: old.offset, ..new.clone() })
}

pub(super) fn put_queries(earlier: &[RecordedQuery], queries: &[RecordedQuery], out: &mut Output) {
    let (mut cursor, mut kinds) = (Cursor::new(earlier), Vec::new());
    (queries.len() as u64).put(out);
    for (index, asked) in queries.iter().enumerate() {
        let (done, default) = (&queries[..index], cursor.default_base(index));
        let like = cursor.find_base(done, &kinds, asked);
        let number = like.unwrap_or(default);
        let base = cursor.base(done, number);
        let (query, hits) = (&asked.query, base.map_or(&[][..], |base| &base.hits));
        let old = like.and(base).map_or(query, |base| &base.query);
        let borrows = !hits.is_empty() && cursor.may_lend(number) && asked.hits == hits;
        let has_contacts = !borrows && asked.hits.iter().any(|hit| hit.contact.is_some());
        let phases = asked.phase - cursor.phase;
        PutFields::new(out)
            .with(number != default, |out| out.step(default as u64, number as u64))
            .with(like.is_none(), |out| {
                query.put(out);
                PutFields::new(out).option(&asked.name);
            })
            .with(query.caster != old.caster, |out| {
                out.step(cursor.caster, query.caster.map_or(0, UnitId::get));
            })
            .with(query.offset != old.offset, |out| {
                let (from, to) = (old.offset, query.offset);
                Vec2::new(minus(to.x, from.x), minus(to.y, from.y)).put(out);
            })
            .flag(borrows)
            .with(!borrows && !asked.hits.is_empty(), |out| put_hits(asked, hits, out))
            .flag(phases == 1)
            .with(phases > 1, |out| phases.put(out))
            .flag(asked.is_refused)
            .with(has_contacts, |out| {
                asked.hits.iter().flat_map(|hit| hit.contact).for_each(|own| own.put(out));
            });
        if like.is_none() {
            kinds.push(earlier.len() + index);
        }
        cursor.advance(number, borrows, asked);
    }
}

pub(super) fn take_queries(
    earlier: &[RecordedQuery],
    input: &mut Input<'_>,
) -> Result<Vec<RecordedQuery>, Error> {
    let (mut cursor, mut queries) = (Cursor::new(earlier), Vec::new());
    for _ in 0..input.count()? {
        let asked = take_query(&mut cursor, &queries, input)?;
        queries.push(asked);
    }
    Ok(queries)
}

fn take_query(
    cursor: &mut Cursor<'_>,
    done: &[RecordedQuery],
    input: &mut Input<'_>,
) -> Result<RecordedQuery, Error> {
    let mut fields = TakeFields::new(input, "a recorded query", [10; 2])?;
    let default = cursor.default_base(done.len());
    let number = fields.with(|input| input.step(default as u64))?;
    let number = number.map_or(default, |number| number.try_into().unwrap_or(usize::MAX));
    let base = cursor.base(done, number);
    let whole = fields.with(|input| {
        Ok((input.take::<Query>()?, TakeFields::new(input, "a query's name", [1; 2])?.option()?))
    })?;
    let form = whole.or_else(|| base.map(|base| (base.query.clone(), base.name.clone())));
    let (mut query, name) = form.ok_or_else(|| Error::invalid("a query has no base"))?;
    query.caster =
        fields.with(|input| input.step(cursor.caster))?.map(UnitId::new).or(query.caster);
    let moved: Vec2 = fields.nonzero()?;
    query.offset = Vec2::new(plus(query.offset.x, moved.x), plus(query.offset.y, moved.y));

    let (borrows, known) = (fields.flag(), base.map_or(&[][..], |base| &base.hits));
    ensure(!borrows || cursor.may_lend(number), "a query borrows hits that it may not")?;
    let hits = fields.with(|input| take_hits(query.caster, known, input))?;
    let mut hits = hits.unwrap_or_else(|| if borrows { known.to_vec() } else { Vec::new() });
    let phase = cursor.phase.saturating_add(fields.flag().into()).saturating_add(fields.nonzero()?);
    let is_refused = fields.flag();
    fields.with(|input| {
        hits.iter_mut().try_for_each(|hit| input.take().map(|own| hit.contact = Some(own)))
    })?;
    let asked = RecordedQuery { query, phase, is_refused, hits, name };
    cursor.advance(number, borrows, &asked);
    Ok(asked)
}

/// What a hit is told by: the id of the base's hit at the same place, or else the id before.
fn expected_id(known: Option<&RecordedHit>, before: u64) -> u64 {
    known.map_or(before, |known| known.id.get())
}

fn expected_distance(known: Option<&RecordedHit>, id: UnitId) -> Fx {
    known.filter(|known| known.id == id).map_or(Fx::ZERO, |known| known.distance)
}

fn put_hits(asked: &RecordedQuery, known: &[RecordedHit], out: &mut Output) {
    let (mut before, mut known) = (asked.query.caster.map_or(0, UnitId::get), known.iter());
    out.list(&asked.hits, |hit, out| {
        let known = known.next();
        out.step(expected_id(known, before), hit.id.get());
        minus(hit.distance, expected_distance(known, hit.id)).put(out);
        before = hit.id.get();
    });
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
