//! Reading and writing many positions in one call.

use super::World;
use crate::error::{Error, check_vector, require};
use crate::id::UnitId;
use crate::math::Vec2;

fn check_lengths(ids: &[UnitId], positions: &[Vec2]) -> Result<(), Error> {
    require(ids.len() == positions.len(), "positions", "give one position for each id")
}

impl World {
    /// Moves each unit to the position at the same index. Of two for one unit, the later counts.
    ///
    /// ```
    /// use hitlock::{Unit, UnitId, Vec2, World, vec2};
    ///
    /// let ids = [UnitId::new(1), UnitId::new(2)];
    /// let mut world = World::new();
    /// ids.iter().try_for_each(|&id| world.insert(id, Unit::point()))?;
    /// world.set_positions(&ids, &[vec2!(1, 0), vec2!(0, 2)])?;
    ///
    /// let mut positions = [Vec2::ZERO; 2];
    /// world.read_positions(&ids, &mut positions)?;
    /// assert_eq!(positions, [vec2!(1, 0), vec2!(0, 2)]);
    /// # Ok::<(), hitlock::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the slices differ in length, a unit is missing or a position is out of range. No unit
    /// has then moved.
    pub fn set_positions(&mut self, ids: &[UnitId], positions: &[Vec2]) -> Result<(), Error> {
        check_lengths(ids, positions)?;
        for (&id, &position) in ids.iter().zip(positions) {
            self.slot(id)?;
            check_vector("position", position)?;
        }
        for (&id, &position) in ids.iter().zip(positions) {
            self.store.shift(self.slot(id)?, position);
        }
        self.store.tune();
        Ok(())
    }

    /// Writes where each unit stands to the same index of `positions`.
    ///
    /// # Errors
    /// If the slices differ in length, or a unit is missing. Nothing is then written.
    pub fn read_positions(&self, ids: &[UnitId], positions: &mut [Vec2]) -> Result<(), Error> {
        check_lengths(ids, positions)?;
        self.store.prefetching(ids).try_for_each(|id| self.slot(id).map(drop))?;
        for (&id, position) in ids.iter().zip(positions) {
            *position = self.get(self.slot(id)?).position();
        }
        Ok(())
    }
}
