//! Reading a tick's queries.

use alloc::vec::Vec;

use super::{Cursor, expected_distance, expected_id};
use crate::id::UnitId;
use crate::replay::error::ensure;
use crate::replay::tick::RecordedHit;
use crate::replay::wire::codec::{Format, Input, Output, Wire};
use crate::replay::wire::mask::TakeFields;
use crate::replay::wire::numbers::{moved, plus};
use crate::replay::{Error, RecordedQuery};
use crate::world::Query;

// As format 1 has them.
record!(RecordedHit, "query's hit", 1, { id, distance; contact: option });
record!(RecordedQuery, "query", 4, {
    query; phase: nonzero, is_refused: flag, hits: nonzero, name: option,
});

pub(crate) fn take_queries(
    earlier: &[RecordedQuery],
    input: &mut Input<'_>,
) -> Result<Vec<RecordedQuery>, Error> {
    if input.format == Format::One {
        return input.take();
    }
    let (mut cursor, mut queries) = (Cursor::new(earlier.len()), Vec::new());
    for _ in 0..input.count()? {
        let query = take_query(&mut cursor, earlier, &queries, input)?;
        // What it shares with its base counts again, since a comparison spells each query out.
        input.hold::<RecordedQuery>(1)?;
        input.hold::<RecordedHit>(query.hits.len())?;
        input.hold::<UnitId>(query.query.filter.excluded_units().len())?;
        input.hold::<u8>(query.name().map_or(0, str::len))?;
        queries.push(query);
    }
    Ok(queries)
}

fn take_query(
    cursor: &mut Cursor,
    earlier: &[RecordedQuery],
    done: &[RecordedQuery],
    input: &mut Input<'_>,
) -> Result<RecordedQuery, Error> {
    let mut fields = TakeFields::new(input, "query", [10; 2])?;
    let default = cursor.default_base(done.len());
    let number = fields.with(|input| input.step(default as u64))?;
    let number = number.map_or(default, |number| number.try_into().unwrap_or(usize::MAX));
    let base = earlier.get(number).or_else(|| done.get(number - earlier.len()));
    let whole = fields.with(|input| {
        Ok((input.take::<Query>()?, TakeFields::new(input, "query's name", [1; 2])?.option()?))
    })?;
    let form = whole.or_else(|| base.map(|base| (base.query.clone(), base.name.clone())));
    let (mut query, name) = form.ok_or_else(|| Error::invalid("a query has no base"))?;
    query.caster =
        fields.with(|input| input.step(cursor.caster))?.map(UnitId::new).or(query.caster);
    query.offset = moved(query.offset, fields.nonzero()?);

    let (reuses_hits, known) = (fields.flag()?, base.map_or(&[][..], |base| &base.hits));
    ensure(!reuses_hits || cursor.may_reuse(number), "a query reuses hits that it may not")?;
    let hits = fields.with(|input| take_hits(query.caster, known, input))?;
    let mut hits = hits.unwrap_or_else(|| if reuses_hits { known.to_vec() } else { Vec::new() });
    let phase =
        cursor.phase.saturating_add(fields.flag()?.into()).saturating_add(fields.nonzero()?);
    let is_refused = fields.flag()?;
    fields.with(|input| {
        hits.iter_mut().try_for_each(|hit| input.take().map(|own| hit.contact = Some(own)))
    })?;
    cursor.advance(number, reuses_hits, query.caster, phase);
    Ok(RecordedQuery { query, phase, is_refused, hits, name })
}

fn take_hits(
    caster: Option<UnitId>,
    known: &[RecordedHit],
    input: &mut Input<'_>,
) -> Result<Vec<RecordedHit>, Error> {
    let (mut before, mut known) = (caster.map_or(0, UnitId::get), known.iter());
    input.list(|input| {
        let known = known.next().map(|known| (known.id, known.distance));
        before = input.step(expected_id(known, before))?;
        let id = UnitId::new(before);
        let distance = plus(expected_distance(known, id), input.take()?);
        Ok(RecordedHit { id, distance, contact: None })
    })
}
