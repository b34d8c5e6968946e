//! Writing a tick's queries. Thousands may differ in caster and offset alone, so they share a form.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::{Cursor, expected_distance, expected_id};
use crate::id::UnitId;
use crate::math::Vec2;
use crate::replay::tick::RecordedHit;
use crate::replay::wire::codec::{Output, Wire};
use crate::replay::wire::mask::PutFields;
use crate::replay::wire::numbers::{minus, offset};
use crate::world::{Hits, Query};

/// Where to look for a unit's own query, from the one that is due.
const NEARBY: [isize; 12] = [0, 1, -1, 2, -2, 3, -3, 4, 5, 6, 7, 8];
/// How many of a tick's latest kinds of query are tried as a base.
const KINDS: usize = 16;
/// How many of the latest forms a new query is compared with. It changes no byte.
const FORMS: usize = 8;

/// Of the query's caster only its presence counts, and its offset does not.
#[derive(Clone, Debug, PartialEq)]
struct Form {
    name: Option<Arc<str>>,
    query: Query,
}

#[derive(Clone, Debug)]
struct Entry {
    form: usize,
    caster: Option<UnitId>,
    offset: Vec2,
    phase: u64,
    is_refused: bool,
    hits: Range<usize>,
}

/// A copy of a tick's queries and their hits, to be written.
#[derive(Clone, Debug, Default)]
pub(crate) struct QueryLog {
    forms: Vec<Form>,
    entries: Vec<Entry>,
    hits: Vec<RecordedHit>,
}

/// An entry, with its form and hits.
type Logged<'a> = (&'a Entry, &'a Form, &'a [RecordedHit]);

impl QueryLog {
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.forms.clear();
        self.entries.clear();
        self.hits.clear();
    }

    pub(crate) fn add(
        &mut self,
        name: Option<&str>,
        phase: u64,
        query: &Query,
        is_refused: bool,
        hits: &Hits,
    ) {
        let (form, first) = (self.form_of(name, query), self.hits.len());
        hits.iter().for_each(|hit| self.hits.push(RecordedHit::new(hit)));
        let (Query { caster, offset, .. }, hits) = (query, first..self.hits.len());
        self.entries.push(Entry {
            form,
            caster: *caster,
            offset: *offset,
            phase,
            is_refused,
            hits,
        });
    }

    fn form_of(&mut self, name: Option<&str>, query: &Query) -> usize {
        let mut shared_name = None;
        for (index, form) in self.forms.iter_mut().enumerate().rev().take(FORMS) {
            if form.name.as_deref() == name {
                form.query.caster = form.query.caster.map(|old| query.caster.unwrap_or(old));
                form.query.offset = query.offset;
                if form.query == *query {
                    return index;
                }
                shared_name = form.name.as_ref();
            }
        }
        let name = shared_name.cloned().or_else(|| name.map(Arc::from));
        self.forms.push(Form { name, query: query.clone() });
        self.forms.len() - 1
    }

    #[inline]
    fn get(&self, index: usize) -> Option<Logged<'_>> {
        let entry = self.entries.get(index)?;
        Some((entry, &self.forms[entry.form], &self.hits[entry.hits.clone()]))
    }

    fn iter(&self) -> impl Iterator<Item = Logged<'_>> {
        (0..).map_while(|index| self.get(index))
    }

    /// `earlier` are those that were last written.
    pub(crate) fn put(&mut self, earlier: &Self, out: &mut Output) {
        // From here on, forms that are alike are equal.
        for Form { query, .. } in &mut self.forms {
            (query.caster, query.offset) = (query.caster.map(|_| UnitId::new(0)), Vec2::ZERO);
        }
        (self.entries.len() as u64).put(out);
        let cursor = Cursor::new(earlier.entries.len());
        let mut encoder = Encoder { earlier, own: self, cursor, kinds: Vec::new() };
        self.iter().enumerate().for_each(|(index, logged)| encoder.put(index, logged, out));
    }
}

/// Writes each query against the best base that it finds.
struct Encoder<'a> {
    earlier: &'a QueryLog,
    own: &'a QueryLog,
    cursor: Cursor,
    /// The numbers of those that were written whole.
    kinds: Vec<usize>,
}

impl<'a> Encoder<'a> {
    /// Of this tick's queries, the first `done` can be bases.
    #[inline]
    fn base(&self, done: usize, number: usize) -> Option<Logged<'a>> {
        match number.checked_sub(self.earlier.entries.len()) {
            None => self.earlier.get(number),
            Some(index) => self.own.get(index).filter(|_| index < done),
        }
    }

    /// A base of the same form: the unit's own, if that is near.
    #[inline]
    fn find_base(&self, done: usize, entry: &Entry, form: &Form) -> Option<usize> {
        let is_like = |number: &usize| self.base(done, *number).is_some_and(|base| base.1 == form);
        let nearby = NEARBY.iter().filter_map(|&by| self.cursor.due.checked_add_signed(by));
        let earlier = &self.earlier.entries;
        nearby
            .filter(|&number| earlier.get(number).is_some_and(|base| base.caster == entry.caster))
            .find(is_like)
            .or_else(|| Some(self.cursor.default_base(done)).filter(is_like))
            .or_else(|| self.kinds.iter().rev().take(KINDS).copied().find(is_like))
    }

    fn put(&mut self, index: usize, (entry, form, hits): Logged<'_>, out: &mut Output) {
        let (like, cursor) = (self.find_base(index, entry, form), &self.cursor);
        let default = cursor.default_base(index);
        let number = like.unwrap_or(default);
        let base = self.base(index, number);
        let (old, known) = (like.and(base).map_or(entry, |base| base.0), base.map(|base| base.2));
        let reuses_hits = !hits.is_empty() && cursor.may_reuse(number) && known == Some(hits);
        let has_contacts = !reuses_hits && hits.iter().any(|hit| hit.contact.is_some());
        let (caster, phases) = (entry.caster.map_or(0, UnitId::get), entry.phase - cursor.phase);
        PutFields::new(out)
            .with(number != default, |out| out.step(default as u64, number as u64))
            .with(like.is_none(), |out| {
                Query { caster: entry.caster, offset: entry.offset, ..form.query.clone() }.put(out);
                PutFields::new(out).option(&form.name);
            })
            .with(entry.caster != old.caster, |out| out.step(cursor.caster, caster))
            .nonzero(&offset(old.offset, entry.offset))
            .flag(&reuses_hits)
            .with(!reuses_hits && !hits.is_empty(), |out| {
                put_hits(caster, hits, known.unwrap_or_default(), out);
            })
            .flag(&(phases == 1))
            .with(phases > 1, |out| phases.put(out))
            .flag(&entry.is_refused)
            .with(has_contacts, |out| {
                hits.iter().flat_map(|hit| hit.contact).for_each(|own| own.put(out));
            });
        if like.is_none() {
            self.kinds.push(self.earlier.entries.len() + index);
        }
        self.cursor.advance(number, reuses_hits, entry.caster, entry.phase);
    }
}

fn put_hits(caster: u64, hits: &[RecordedHit], known: &[RecordedHit], out: &mut Output) {
    let (mut before, mut known) = (caster, known.iter());
    out.list(hits, |hit, out| {
        let known = known.next();
        out.step(expected_id(known, before), hit.id.get());
        minus(hit.distance, expected_distance(known, hit.id)).put(out);
        before = hit.id.get();
    });
}
