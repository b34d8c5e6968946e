//! Writing a tick's queries, each against the best base that is found.

use alloc::vec::Vec;

use super::log::{Entry, Form, QueryLog, Setting};
use super::{BareHit, Cursor, expected_distance, expected_id};
use crate::id::UnitId;
use crate::math::Vec2;
use crate::narrow::Contact;
use crate::replay::wire::codec::{Output, Wire};
use crate::replay::wire::mask::PutFields;
use crate::replay::wire::numbers::{minus, offset};
use crate::world::{Query, QueryKind};

/// Where to look for a unit's own query, from the one that is due.
const NEARBY: [isize; 12] = [0, 1, -1, 2, -2, 3, -3, 4, 5, 6, 7, 8];
/// How many of a tick's latest kinds of query are tried as a base.
const KINDS: usize = 16;
/// The masks of a query that differs from its base in its hits at most.
const NO_HITS: u8 = 0;
const SAME_HITS: u8 = 1 << 4;
const NEW_HITS: u8 = 1 << 5;

/// `earlier` are those that were last written.
pub(crate) fn put_queries(earlier: &QueryLog, own: &mut QueryLog, out: &mut Output) {
    own.take_root();
    (own.entries.len() as u64).put(out);
    let cursor = Cursor::new(earlier.entries.len());
    let mut encoder = Encoder { earlier, own, cursor, kinds: Vec::new(), alike: None };
    let mut done = 0;
    while done < own.entries.len() {
        done += encoder.put(done, out);
    }
}

/// A query, by its place in a log.
#[derive(Clone, Copy)]
struct Logged<'a>(usize, &'a QueryLog);

impl<'a> Logged<'a> {
    fn entry(self) -> &'a Entry {
        &self.1.entries[self.0]
    }

    fn setting(self) -> &'a Setting {
        &self.1.settings[self.entry().setting as usize]
    }

    fn form(self) -> &'a Form {
        &self.1.forms[self.setting().form as usize]
    }

    fn hits(self) -> &'a [BareHit] {
        self.1.hits_of(self.entry())
    }

    fn contacts(self) -> impl Iterator<Item = &'a Contact> {
        self.1.contacts_of(self.entry())
    }
}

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
    fn base(&self, done: usize, number: usize) -> Option<Logged<'a>> {
        match number.checked_sub(self.earlier.entries.len()) {
            None => Some(Logged(number, self.earlier)),
            Some(index) => (index < done).then_some(Logged(index, self.own)),
        }
    }

    /// A base of the same form: the unit's own, if that is near.
    fn find_base(&mut self, query: Logged<'_>) -> Option<usize> {
        let (done, earlier, caster) = (query.0, &self.earlier.entries, query.entry().caster);
        let forms = |number: usize| {
            let base = (number < earlier.len()).then_some(Logged(number, self.earlier))?;
            Some((query.setting().form, base.setting().form))
        };
        let is_like = |&number: &usize| {
            let fits = |form: &Form| query.form().fits(form.name.as_deref(), &form.query);
            self.alike.is_some() && self.alike == forms(number)
                || self.base(done, number).is_some_and(|base| fits(base.form()))
        };
        let nearby = NEARBY.iter().filter_map(|&by| self.cursor.due.checked_add_signed(by));
        let found = nearby
            .filter(|&number| earlier.get(number).is_some_and(|base| base.caster == caster))
            .find(is_like)
            .or_else(|| Some(self.cursor.default_base(done)).filter(is_like))
            .or_else(|| self.kinds.iter().rev().take(KINDS).copied().find(is_like))?;
        self.alike = forms(found).or(self.alike);
        Some(found)
    }

    /// Writes the query at this place, and any [repeats](Self::put_repeats) that follow it. Says
    /// how many queries that makes.
    fn put(&mut self, index: usize, out: &mut Output) -> usize {
        let query = Logged(index, self.own);
        let (like, default) = (self.find_base(query), self.cursor.default_base(index));
        let number = like.unwrap_or(default);
        let base = self.base(index, number);
        let (cursor, form, setting, hits) =
            (&self.cursor, query.form(), query.setting(), query.hits());
        let (old, known) = (like.and(base).unwrap_or(query), base.map_or(&[][..], Logged::hits));
        let reuses_hits = !hits.is_empty()
            && known == hits
            && cursor.may_reuse(number)
            && base.is_some_and(|base| base.contacts().eq(query.contacts()));
        let (caster, phases) = (query.entry().caster, setting.phase - cursor.phase);
        let own_caster = form.query.caster.map(|_| UnitId::new(caster));
        let shift = offset(old.setting().offset, setting.offset);
        PutFields::new(out)
            .with(number != default, |out| out.step(default as u64, number as u64))
            .with(like.is_none(), |out| {
                Query { caster: own_caster, offset: setting.offset, ..form.query.clone() }.put(out);
                PutFields::new(out).option(&form.name);
            })
            .with(caster != old.entry().caster, |out| out.step(cursor.caster, caster))
            .nonzero(&shift)
            .flag(&reuses_hits)
            .with(!reuses_hits && !hits.is_empty(), |out| put_hits(caster, hits, known, out))
            .flag(&(phases == 1))
            .with(phases > 1, |out| phases.put(out))
            .flag(&setting.is_refused)
            .with(!reuses_hits && query.contacts().next().is_some(), |out| {
                query.contacts().for_each(|own| own.put(out));
            });
        self.cursor.advance(number, reuses_hits, own_caster, setting.phase);
        if like.is_none() {
            self.kinds.push(self.earlier.entries.len() + index);
        }
        let next = self.own.entries.get(index + 1);
        let may_repeat = next.is_some_and(|next| next.setting == query.entry().setting)
            && like.is_some()
            && self.cursor.may_reuse(number + 1)
            && shift == Vec2::ZERO
            && !setting.is_refused
            && !matches!(form.query.kind, QueryKind::Sweep { .. });
        1 + if may_repeat { self.put_repeats(query, old, out) } else { 0 }
    }

    /// Most units ask the same as in the tick before, and in the same order. So this goes on from a
    /// query and its base, as long as the next of each has the same setting, and both the same
    /// caster. Only their hits are left to compare, and those have no contacts.
    #[inline(never)]
    fn put_repeats(&mut self, query: Logged<'_>, base: Logged<'_>, out: &mut Output) -> usize {
        let (mut number, settings) = (base.0, (query.entry().setting, base.entry().setting));
        let (own, earlier) = (&self.own.entries[query.0..], &self.earlier.entries[base.0..]);
        for (next, next_base) in own[1..].iter().zip(&earlier[1..]) {
            if next.caster != next_base.caster || (next.setting, next_base.setting) != settings {
                break;
            }
            number += 1;
            let (hit, old) = (next.only, next_base.only);
            // One hit, on the same unit, at another distance.
            if (next.list, next_base.list) == (None, None) && hit.0 == old.0 && hit.1 != old.1 {
                out.bytes.extend_from_slice(&[NEW_HITS, 1, 0]);
                minus(hit.1, old.1).put(out);
            } else {
                self.put_other_hits(next, number, out);
            }
        }
        let caster = query.form().query.caster.map(|_| UnitId::new(own[number - base.0].caster));
        self.cursor.advance(number, false, caster, self.cursor.phase);
        number - base.0
    }

    /// Those of a repeat, against the earlier query of this number.
    #[inline(never)]
    fn put_other_hits(&mut self, entry: &Entry, number: usize, out: &mut Output) {
        match (self.own.hits_of(entry), Logged(number, self.earlier).hits()) {
            ([], _) => NO_HITS.put(out),
            (hits, known) if hits == known => {
                SAME_HITS.put(out);
                self.cursor.reusable = number + 1;
            }
            (hits, known) => {
                NEW_HITS.put(out);
                put_hits(entry.caster, hits, known, out);
            }
        }
    }
}

#[inline(never)]
fn put_hits(caster: u64, hits: &[BareHit], known: &[BareHit], out: &mut Output) {
    let (mut before, mut known) = (caster, known.iter());
    out.list(hits, |&(id, distance), out| {
        let known = known.next().copied();
        out.step(expected_id(known, before), id.get());
        minus(distance, expected_distance(known, id)).put(out);
        before = id.get();
    });
}
