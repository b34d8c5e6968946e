//! The world, and changes to it.

use alloc::vec::Vec;
use core::mem;

use super::{
    Faction, JournalPosition, Meter, Rules, Settings, Slot, Unit, UnitChange, Units, page_slots,
};
use crate::error::{Error, check_count, check_vector, require};
use crate::id::UnitId;
use crate::math::{Fx, Vec2};
use crate::shape::Bounds;
use crate::world::storage::store::Store;

/// For each faction, a bit for each of its allies. It is always its own.
pub(crate) type Alliances = [u64; Faction::COUNT as usize];

pub(crate) fn check_alliance(a: Faction, b: Faction, allied: bool) -> Result<(), Error> {
    require(
        a != Faction::NONE && b != Faction::NONE,
        "factions",
        "an alliance needs two factions",
    )?;
    require(allied || a != b, "factions", "a faction cannot be its own enemy")
}

/// Units, alliances and a spatial index. There is no map size to declare and nothing to sync:
/// a query sees every earlier change.
///
/// ```
/// use hitlock::{Faction, Hits, Query, Shape, Unit, UnitId, World, fx, vec2};
///
/// let (hero, creep) = (UnitId::new(1), UnitId::new(2));
/// let mut world = World::new();
/// world.insert(hero, Unit::point())?;
/// world.insert(creep, Unit::circle(fx!(1))?.at(vec2!(9, 0)).with_faction(Faction::new(1)))?;
///
/// let stomp = Query::overlap(Shape::circle(fx!(3))?).cast_by(hero);
/// assert_eq!(world.explain(&stomp, creep)?.to_string(), "missed: 5 too far");
///
/// let mut hits = Hits::new();
/// world.set_position(creep, vec2!(4, 0))?;
/// world.query(&stomp, &mut hits)?;
/// assert!(hits.ids().eq([creep]));
/// # Ok::<(), hitlock::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) tolerance: Fx,
    pub(crate) rules: Rules,
    pub(crate) bounds: Option<Bounds>,
    pub(crate) allies: Alliances,
    pub(crate) store: Store,
    pub(crate) meter: Meter,
}

/// A world without its indexes, with the units in no particular order.
#[derive(Clone, Debug)]
pub(crate) struct WorldState {
    pub(crate) tolerance: Fx,
    pub(crate) rules: Rules,
    pub(crate) bounds: Option<Bounds>,
    pub(crate) allies: Alliances,
    pub(crate) units: Units,
    /// The journal's.
    pub(in crate::world) pages: Vec<JournalPosition>,
    /// Where the journal was at the save, and the count of the units' [edits](Units::edits).
    saved_at: (JournalPosition, u64),
}

impl Default for WorldState {
    fn default() -> Self {
        let World { tolerance, rules, bounds, allies, .. } = World::new();
        let (units, pages, saved_at) = Default::default();
        Self { tolerance, rules, bounds, allies, units, pages, saved_at }
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl World {
    /// The most units that a world holds: 2^26.
    pub const MAX_UNITS: usize = 1 << 26;

    /// An empty world with the default [`Settings`].
    pub fn new() -> Self {
        let Settings { tolerance, rules, .. } = Settings::new();
        Self {
            tolerance,
            rules,
            bounds: None,
            allies: core::array::from_fn(|faction| 1 << faction),
            store: Store::default(),
            meter: Meter::default(),
        }
    }

    /// An empty world that is pinned to a version of the rules, for a game that has shipped.
    pub fn with_rules(rules: Rules) -> Self {
        Self { rules, ..Self::new() }
    }

    /// An empty world.
    ///
    /// # Errors
    /// If the tolerance or the cell size is negative or out of range, the cell size is 0, or the
    /// bounds are out of range or have no area.
    pub fn with_settings(settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        let Settings { tolerance, rules, cell_size, bounds } = settings;
        let mut world = Self { tolerance, rules, bounds, ..Self::new() };
        world.store.cell_size = cell_size;
        Ok(world)
    }

    /// Its settings.
    pub fn settings(&self) -> Settings {
        let Self { tolerance, rules, bounds, .. } = *self;
        Settings { tolerance, rules, bounds, cell_size: self.store.cell_size }
    }

    /// Adds a unit.
    ///
    /// # Errors
    /// If the id is taken, the position or velocity is out of range, or the world is full.
    pub fn insert(&mut self, id: UnitId, unit: Unit) -> Result<(), Error> {
        if self.contains(id) {
            return Err(Error::DuplicateUnit { id });
        }
        unit.check_under(self.rules)?;
        check_count("unit", self.len() + 1, Self::MAX_UNITS)?;
        self.store.push(id, unit);
        Ok(())
    }

    /// Takes a unit out.
    ///
    /// # Errors
    /// If there is no such unit.
    pub fn remove(&mut self, id: UnitId) -> Result<Unit, Error> {
        Ok(self.store.remove(self.slot(id)?))
    }

    /// Moves a unit: the fast way to keep up with a game's own positions.
    ///
    /// # Errors
    /// If there is no such unit, or the position is out of range.
    #[inline(always)]
    pub fn set_position(&mut self, id: UnitId, position: Vec2) -> Result<(), Error> {
        let slot = self.slot(id)?;
        check_vector("position", position)?;
        self.store.set_position(slot, position);
        Ok(())
    }

    /// Changes any of a unit's fields.
    ///
    /// # Errors
    /// If there is no such unit, or the position or velocity is out of range.
    pub fn update(&mut self, id: UnitId, change: &UnitChange) -> Result<(), Error> {
        let slot = self.slot(id)?;
        // A new course is most of what a game changes.
        if let Some(velocity) = change.velocity.filter(|_| change.count() == 1) {
            check_vector("velocity", velocity)?;
            self.store.set_velocity(slot, velocity);
            return Ok(());
        }
        let unit = change.applied_to(self.get(slot).to_unit());
        unit.check_under(self.rules)?;
        self.store.replace(slot, unit);
        Ok(())
    }

    /// Makes two factions allies, or enemies again. It goes both ways, and does not spread to
    /// their other allies.
    ///
    /// # Errors
    /// If it would make a faction its own enemy, or either is [none](Faction::NONE).
    pub fn set_allied(&mut self, a: Faction, b: Faction, allied: bool) -> Result<(), Error> {
        check_alliance(a, b, allied)?;
        for (of, with) in [(a, b), (b, a)] {
            let allies = &mut self.allies[usize::from(of.get())];
            *allies = if allied { *allies | with.bit() } else { *allies & !with.bit() };
        }
        Ok(())
    }

    /// Whether two factions are allies. Each is its own.
    pub fn are_allied(&self, a: Faction, b: Faction) -> bool {
        self.allies_of(a) & b.bit() != 0
    }

    /// A bit for each.
    #[inline]
    pub(crate) fn allies_of(&self, faction: Faction) -> u64 {
        self.allies.get(usize::from(faction.get())).copied().unwrap_or(0)
    }

    /// A copy of a unit.
    #[inline]
    pub fn unit(&self, id: UnitId) -> Option<Unit> {
        self.store.find(id).map(|slot| self.get(slot).to_unit())
    }

    /// Where a unit stands.
    #[inline]
    pub fn position(&self, id: UnitId) -> Option<Vec2> {
        self.store.find(id).map(|slot| self.store.units.hot[slot as usize].position)
    }

    /// Whether there is a unit with this id.
    #[inline]
    pub fn contains(&self, id: UnitId) -> bool {
        self.store.find(id).is_some()
    }

    /// Copies of all units, by id. It allocates, to sort them.
    pub fn units(&self) -> impl ExactSizeIterator<Item = (UnitId, Unit)> {
        self.slots_by_id()
            .into_iter()
            .map(|slot| (self.store.units.hot[slot as usize].id, self.get(slot).to_unit()))
    }

    /// The number of units, living or dead.
    pub fn len(&self) -> usize {
        self.store.units.len()
    }

    /// Whether there are no units.
    pub fn is_empty(&self) -> bool {
        self.store.units.len() == 0
    }

    pub(crate) fn slots_by_id(&self) -> Vec<Slot> {
        let mut slots: Vec<Slot> = (0..self.len() as Slot).collect();
        slots.sort_unstable_by_key(|&slot| self.store.units.hot[slot as usize].id);
        slots
    }

    #[inline]
    pub(crate) fn slot(&self, id: UnitId) -> Result<Slot, Error> {
        self.store.find(id).ok_or(Error::UnknownUnit { id })
    }

    pub(crate) fn save_state(&self, state: &mut WorldState) {
        (state.tolerance, state.rules, state.allies) = (self.tolerance, self.rules, self.allies);
        state.bounds = self.bounds;
        let (Store { units, journal, .. }, kept) = (&self.store, state.units.len().min(self.len()));
        let (then, edits) = mem::replace(&mut state.saved_at, (journal.position(), units.edits()));
        // The count of another world says nothing of this one.
        let edits = if journal.position().is_after(then) { edits } else { 0 };
        for (page, (old, new)) in state.pages.iter().zip(&journal.pages).enumerate() {
            if old != new {
                state.units.copy(units, page_slots(page, kept), edits);
            }
        }
        state.units.fit(units);
        state.pages.clone_from(&journal.pages);
    }

    pub(crate) fn restore_state(&mut self, state: &WorldState) {
        (self.tolerance, self.rules, self.allies) = (state.tolerance, state.rules, state.allies);
        self.bounds = state.bounds;
        self.store.restore(state);
    }
}
