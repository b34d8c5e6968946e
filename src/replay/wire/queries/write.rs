//! Writing a tick's queries. Thousands may differ in caster and offset alone, so they share a form.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::{BareHit, Cursor, expected_distance, expected_id};
use crate::id::UnitId;
use crate::math::Vec2;
use crate::narrow::Contact;
use crate::replay::wire::codec::{Output, Wire};
use crate::replay::wire::mask::PutFields;
use crate::replay::wire::numbers::{minus, offset};
use crate::world::{Hit, Hits, Query};

/// Where to look for a unit's own query, from the one that is due.
const NEARBY: [isize; 12] = [0, 1, -1, 2, -2, 3, -3, 4, 5, 6, 7, 8];
/// How many of a tick's latest kinds of query are tried as a base.
const KINDS: usize = 16;
/// How many of the latest forms a new query is compared with. It changes no byte.
const FORMS: usize = 8;
/// How many hits wait for their distances.
const LATEST: usize = 32;

/// Of the query's caster only its presence counts, and its offset does not.
#[derive(Clone, Debug, PartialEq)]
struct Form {
    name: Option<Arc<str>>,
    query: Query,
}

/// What else a query often shares with the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Setting {
    offset: Vec2,
    phase: u64,
    is_refused: bool,
}

/// A query, with the numbers of its parts in its log.
#[derive(Clone, Debug)]
struct Entry {
    /// Zero if its form has none.
    caster: u64,
    form: u32,
    setting: u32,
    hits: Range<u32>,
}

/// A copy of a tick's queries and their hits, to be written.
#[derive(Clone, Debug, Default)]
pub(crate) struct QueryLog {
    forms: Vec<Form>,
    settings: Vec<Setting>,
    entries: Vec<Entry>,
    hits: Vec<BareHit>,
    /// The hits that follow those. Their roots are taken together, so that none waits for the last.
    latest: Vec<Hit>,
    /// By hit, up to the last that has one.
    contacts: Vec<Option<Contact>>,
}

impl Form {
    /// Whether it is that of a query, whose caster and offset it may take.
    #[inline(always)]
    fn fits(&mut self, name: Option<&str>, query: &Query) -> bool {
        self.query.caster = self.query.caster.map(|old| query.caster.unwrap_or(old));
        self.query.offset = query.offset;
        self.name.as_deref() == name && self.query == *query
    }
}

impl QueryLog {
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.forms.clear();
        self.settings.clear();
        self.entries.clear();
        self.hits.clear();
        self.latest.clear();
        self.contacts.clear();
    }

    #[inline(always)]
    pub(crate) fn add(
        &mut self,
        name: Option<&str>,
        phase: u64,
        query: &Query,
        is_refused: bool,
        hits: &Hits,
    ) {
        let is_as_last = self.forms.last_mut().is_some_and(|form| form.fits(name, query));
        let form = if is_as_last { self.forms.len() - 1 } else { self.form_of(name, query) };
        let (setting, first) = (
            Setting { offset: query.offset, phase, is_refused },
            self.hits.len() + self.latest.len(),
        );
        if self.settings.last() != Some(&setting) {
            self.settings.push(setting);
        }
        for hit in hits {
            self.latest.push(hit);
        }
        if self.latest.len() >= LATEST {
            self.settle();
        }
        self.entries.push(Entry {
            caster: query.caster.map_or(0, UnitId::get),
            form: form as u32,
            setting: self.settings.len() as u32 - 1,
            hits: first as u32..(first + hits.len()) as u32,
        });
    }

    #[inline(never)]
    fn settle(&mut self) {
        for (index, hit) in
            (self.hits.len()..).zip(&self.latest).filter(|it| it.1.contact().is_some())
        {
            self.contacts.resize(index, None);
            self.contacts.push(hit.contact());
        }
        self.hits.extend(self.latest.iter().map(|hit| (hit.id(), hit.distance())));
        self.latest.clear();
    }

    /// For a query that the last form does not fit.
    #[inline(never)]
    fn form_of(&mut self, name: Option<&str>, query: &Query) -> usize {
        let mut latest = self.forms.iter_mut().enumerate().rev().take(FORMS).skip(1);
        if let Some(index) =
            latest.find_map(|(index, form)| form.fits(name, query).then_some(index))
        {
            return index;
        }
        let mut names = self.forms.iter().rev().take(FORMS).flat_map(|form| &form.name);
        let name = name
            .map(|name| names.find(|own| ***own == *name).map_or_else(|| name.into(), Arc::clone));
        self.forms.push(Form { name, query: query.clone() });
        self.forms.len() - 1
    }

    /// `earlier` are those that were last written.
    pub(crate) fn put(&mut self, earlier: &Self, out: &mut Output) {
        self.settle();
        // From here on, forms that are alike are equal.
        for Form { query, .. } in &mut self.forms {
            (query.caster, query.offset) = (query.caster.map(|_| UnitId::new(0)), Vec2::ZERO);
        }
        (self.entries.len() as u64).put(out);
        let cursor = Cursor::new(earlier.entries.len());
        let mut encoder = Encoder { earlier, own: self, cursor, kinds: Vec::new(), alike: None };
        (0..self.entries.len()).for_each(|index| encoder.put(index, out));
    }
}

/// An entry in its log.
#[derive(Clone, Copy)]
struct Logged<'a>(&'a Entry, &'a QueryLog);

impl<'a> Logged<'a> {
    #[inline(always)]
    fn form(self) -> &'a Form {
        &self.1.forms[self.0.form as usize]
    }

    #[inline(always)]
    fn setting(self) -> &'a Setting {
        &self.1.settings[self.0.setting as usize]
    }

    #[inline(always)]
    fn hits(self) -> &'a [BareHit] {
        &self.1.hits[self.0.hits.start as usize..self.0.hits.end as usize]
    }

    /// Each of its hits has one, or none has.
    #[inline(always)]
    fn contacts(self) -> impl Iterator<Item = &'a Contact> {
        let all = self.1.contacts.get(self.0.hits.start as usize..self.0.hits.end as usize);
        all.unwrap_or_default().iter().map_while(Option::as_ref)
    }
}

/// Writes each query against the best base that it finds.
struct Encoder<'a> {
    earlier: &'a QueryLog,
    own: &'a QueryLog,
    cursor: Cursor,
    /// The numbers of those that were written whole.
    kinds: Vec<usize>,
    /// A form of this tick and one of the earlier, which were last found to be equal.
    alike: Option<(u32, u32)>,
}

impl<'a> Encoder<'a> {
    /// Of this tick's queries, the first `done` can be bases.
    #[inline]
    fn base(&self, done: usize, number: usize) -> Option<Logged<'a>> {
        match number.checked_sub(self.earlier.entries.len()) {
            None => Some(Logged(&self.earlier.entries[number], self.earlier)),
            Some(index) => Some(Logged(self.own.entries[..done].get(index)?, self.own)),
        }
    }

    /// A base of the same form: the unit's own, if that is near.
    #[inline(never)]
    fn find_base(&mut self, done: usize, query: Logged<'_>) -> Option<usize> {
        let is_like = |number: &usize| {
            self.base(done, *number).is_some_and(|base| base.form() == query.form())
        };
        let nearby = NEARBY.iter().filter_map(|&by| self.cursor.due.checked_add_signed(by));
        let earlier = &self.earlier.entries;
        let found = nearby
            .filter(|&number| earlier.get(number).is_some_and(|base| base.caster == query.0.caster))
            .find(is_like)
            .or_else(|| Some(self.cursor.default_base(done)).filter(is_like))
            .or_else(|| self.kinds.iter().rev().take(KINDS).copied().find(is_like))?;
        self.alike = earlier.get(found).map(|base| (query.0.form, base.form)).or(self.alike);
        Some(found)
    }

    #[inline(always)]
    fn put(&mut self, index: usize, out: &mut Output) {
        let (query, due) = (Logged(&self.own.entries[index], self.own), self.cursor.due);
        match self.earlier.entries.get(due) {
            // Most units ask the same as in the tick before, and in the same order.
            Some(base)
                if base.caster == query.0.caster
                    && self.alike == Some((query.0.form, base.form)) =>
            {
                self.put_against(query, [due; 2], (Some(Logged(base, self.earlier)), true), out);
            }
            _ => self.put_any(index, query, out),
        }
    }

    #[inline(never)]
    fn put_any(&mut self, index: usize, query: Logged<'_>, out: &mut Output) {
        let (like, default) = (self.find_base(index, query), self.cursor.default_base(index));
        let number = like.unwrap_or(default);
        self.put_against(query, [default, number], (self.base(index, number), like.is_some()), out);
        if like.is_none() {
            self.kinds.push(self.earlier.entries.len() + index);
        }
    }

    /// With the numbers of the default base and of this one, and whether this has the same form.
    #[inline(always)]
    fn put_against(
        &mut self,
        query: Logged<'_>,
        [default, number]: [usize; 2],
        (base, is_like): (Option<Logged<'_>>, bool),
        out: &mut Output,
    ) {
        let (cursor, form, setting, hits) =
            (&self.cursor, query.form(), query.setting(), query.hits());
        let (old, known) =
            (base.filter(|_| is_like).unwrap_or(query), base.map_or(&[][..], Logged::hits));
        let reuses_hits = !hits.is_empty()
            && known == hits
            && cursor.may_reuse(number)
            && base.is_some_and(|base| base.contacts().eq(query.contacts()));
        let (caster, phases) = (query.0.caster, setting.phase - cursor.phase);
        let own_caster = form.query.caster.map(|_| UnitId::new(caster));
        PutFields::new(out)
            .with(number != default, |out| out.step(default as u64, number as u64))
            .with(!is_like, |out| {
                Query { caster: own_caster, offset: setting.offset, ..form.query.clone() }.put(out);
                PutFields::new(out).option(&form.name);
            })
            .with(caster != old.0.caster, |out| out.step(cursor.caster, caster))
            .nonzero(&offset(old.setting().offset, setting.offset))
            .flag(&reuses_hits)
            .with(!reuses_hits && !hits.is_empty(), |out| put_hits(caster, hits, known, out))
            .flag(&(phases == 1))
            .with(phases > 1, |out| phases.put(out))
            .flag(&setting.is_refused)
            .with(!reuses_hits && query.contacts().next().is_some(), |out| {
                query.contacts().for_each(|own| own.put(out));
            });
        self.cursor.advance(number, reuses_hits, own_caster, setting.phase);
    }
}

#[inline(always)]
fn put_hits(caster: u64, hits: &[BareHit], known: &[BareHit], out: &mut Output) {
    let (mut before, mut known) = (caster, known.iter());
    out.list(
        hits,
        #[inline(always)]
        |&(id, distance), out| {
            let known = known.next().copied();
            out.step(expected_id(known, before), id.get());
            minus(distance, expected_distance(known, id)).put(out);
            before = id.get();
        },
    );
}
