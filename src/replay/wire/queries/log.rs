//! A copy of a tick's queries and their hits, to be written. Thousands of queries may differ in
//! their casters alone, so they share the rest.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::num::NonZeroU32;
use core::ops::Range;
use core::slice;

use super::BareHit;
use crate::error::Error;
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::narrow::Contact;
use crate::world::{Filter, Hits, LazyDistance, Query, World};

/// How many of the latest forms a new query is compared with. It changes no byte.
const FORMS: usize = 8;

/// Of the query's caster only its presence counts, and its offset does not.
#[derive(Clone, Debug)]
pub(super) struct Form {
    pub(super) name: Option<Arc<str>>,
    pub(super) query: Query,
}

/// What a query often shares with the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Setting {
    pub(super) form: u32,
    pub(super) offset: Vec2,
    pub(super) phase: u64,
    pub(super) is_refused: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    /// Zero if its form has none.
    pub(super) caster: u64,
    pub(super) setting: u32,
    /// Which of the log's lists has its hits, from 1. Without one, it has just one hit, and no contact:
    pub(super) list: Option<NonZeroU32>,
    pub(super) only: BareHit,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct QueryLog {
    pub(super) forms: Vec<Form>,
    pub(super) settings: Vec<Setting>,
    pub(super) entries: Vec<Entry>,
    /// Places among the hits.
    lists: Vec<Range<usize>>,
    hits: Vec<BareHit>,
    /// By hit, up to the last that has one.
    contacts: Vec<Option<Contact>>,
    /// That of the last entry's only hit. Its root is taken a query late, while that query waits for memory.
    last_distance: LazyDistance,
}

impl Form {
    /// Whether it is that of a query.
    #[inline(always)]
    pub(super) fn fits(&self, name: Option<&str>, query: &Query) -> bool {
        // By name, so that a new field cannot be forgotten.
        let Query {
            kind,
            caster,
            space,
            offset: _,
            rotation,
            filter,
            target_radius,
            order,
            limit,
            min_range,
            moving_targets,
            skip_separating,
            occluded_by,
            min_depth,
            range_from,
            aim,
            through_walls,
            shift: _,
        } = query;
        let own = &self.query;
        name == self.name.as_deref()
            && *kind == own.kind
            && caster.is_some() == own.caster.is_some()
            && (*space, *rotation, *aim) == (own.space, own.rotation, own.aim)
            && (*target_radius, *order, *limit) == (own.target_radius, own.order, own.limit)
            && (*min_range, *min_depth, *range_from)
                == (own.min_range, own.min_depth, own.range_from)
            && (*moving_targets, *skip_separating) == (own.moving_targets, own.skip_separating)
            && (*occluded_by, *through_walls) == (own.occluded_by, own.through_walls)
            && is_same_filter(filter, &own.filter)
    }
}

/// `==`, which the compiler does not inline.
#[inline(always)]
fn is_same_filter(filter: &Filter, own: &Filter) -> bool {
    let Filter {
        targets,
        faction,
        require_tags,
        exclude_tags,
        any_tags,
        exclude,
        include_dead,
        include_invulnerable,
        height,
        include_walls,
        given: _,
    } = filter;
    (*targets, *faction, *height) == (own.targets, own.faction, own.height)
        && (*require_tags, *exclude_tags, *any_tags)
            == (own.require_tags, own.exclude_tags, own.any_tags)
        && (*include_dead, *include_invulnerable) == (own.include_dead, own.include_invulnerable)
        && *include_walls == own.include_walls
        && *exclude == own.exclude
}

impl QueryLog {
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.forms.clear();
        self.settings.clear();
        self.entries.clear();
        self.lists.clear();
        self.hits.clear();
        self.contacts.clear();
    }

    /// Runs a query, and adds it with its result.
    ///
    /// No call that could write comes before the query runs. So, for one that is built on the spot,
    /// the compiler knows each field: it compares constants, and the query's checks fold away.
    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        (name, phase): (Option<&str>, u64),
        world: &World,
        query: &Query,
        hits: &mut Hits,
    ) -> Result<(), Error> {
        let is_as_last = self.forms.last().is_some_and(|form| form.fits(name, query));
        let (last, Query { caster, offset, .. }) = (self.forms.len().wrapping_sub(1), query);
        let (caster, offset) = (caster.map_or(0, UnitId::get), *offset);
        let result = world.now().query(query, None, hits);
        self.take_root();
        let form = if is_as_last { last } else { self.form_of(name, query) } as u32;
        let setting = Setting { form, offset, phase, is_refused: result.is_err() };
        if self.settings.last() != Some(&setting) {
            self.settings.push(setting);
        }
        let setting = self.settings.len() as u32 - 1;
        match &hits.found[..] {
            [only] if hits.hit(only).contact().is_none() => {
                self.last_distance = hits.hit(only).lazy_distance();
                self.entries.push(Entry { caster, setting, list: None, only: (only.id, Fx::ZERO) });
            }
            _ => self.add_listed(caster, setting, hits),
        }
        result
    }

    /// Gives the last entry its distance. That must come before the log is read.
    #[inline(always)]
    pub(super) fn take_root(&mut self) {
        if let Some(Entry { list: None, only: (_, distance), .. }) = self.entries.last_mut() {
            *distance = self.last_distance.get();
        }
    }

    #[inline(never)]
    fn add_listed(&mut self, caster: u64, setting: u32, hits: &Hits) {
        let first = self.hits.len();
        self.hits.extend(hits.iter().map(|hit| (hit.id(), hit.distance())));
        if hits.first().is_some_and(|hit| hit.contact().is_some()) {
            self.contacts.resize(first, None);
            self.contacts.extend(hits.iter().map(|hit| hit.contact()));
        }
        self.lists.push(first..self.hits.len());
        let list = NonZeroU32::new(self.lists.len() as u32);
        self.entries.push(Entry { caster, setting, list, only: (UnitId::new(0), Fx::ZERO) });
    }

    #[inline]
    fn places_of(&self, entry: &Entry) -> Option<Range<usize>> {
        entry.list.map(|list| self.lists[list.get() as usize - 1].clone())
    }

    #[inline]
    pub(super) fn hits_of<'a>(&'a self, entry: &'a Entry) -> &'a [BareHit] {
        self.places_of(entry).map_or(slice::from_ref(&entry.only), |places| &self.hits[places])
    }

    /// Each of its hits has one, or none has.
    #[inline]
    pub(super) fn contacts_of(&self, entry: &Entry) -> impl Iterator<Item = &Contact> {
        let all = self.places_of(entry).and_then(|places| self.contacts.get(places));
        all.unwrap_or_default().iter().map_while(Option::as_ref)
    }

    /// For a query that the last form does not fit.
    #[inline(never)]
    fn form_of(&mut self, name: Option<&str>, query: &Query) -> usize {
        let latest = self.forms.iter().enumerate().rev().take(FORMS);
        if let Some((index, _)) = latest.clone().skip(1).find(|(_, form)| form.fits(name, query)) {
            return index;
        }
        let mut names = latest.flat_map(|(_, form)| &form.name);
        let name = name
            .map(|name| names.find(|own| ***own == *name).map_or_else(|| name.into(), Arc::clone));
        self.forms.push(Form { name, query: query.clone() });
        self.forms.len() - 1
    }
}
