//! What a game's handler can see and do while a hit is about to land.

use alloc::vec::Vec;

use super::waiting::Waiting;
use super::{Decision, Strike, TaskState};
use crate::error::Error;
use crate::id::{TaskId, UnitId};
use crate::math::Vec2;
use crate::world::{Hits, Query, World};

/// Something that a handler did besides deciding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Act {
    Kill(UnitId),
    End(TaskId),
    Dodge,
}

/// One contact, and the simulation at its time, for a step's [handler](crate::Step::with_handler).
///
/// ```
/// use hitlock::{Context, Decision, Hits, Query, Shape, fx};
///
/// /// A shot that sets off whatever stands within 3 of the unit that it strikes.
/// fn detonate(context: &mut Context<'_>, hits: &mut Hits) -> Result<Decision, hitlock::Error> {
///     let Some(centre) = context.position(context.strike().unit()) else {
///         return Ok(Decision::Decline);
///     };
///     context.query(&Query::overlap(Shape::circle(fx!(3))?).at(centre), hits)?;
///     hits.ids().try_for_each(|unit| context.kill(unit))?;
///     Ok(Decision::Accept)
/// }
/// ```
#[derive(Debug)]
pub struct Context<'a> {
    pub(super) strike: Strike,
    pub(super) is_blocker: bool,
    pub(super) world: &'a mut World,
    pub(super) motions: &'a [Vec2],
    pub(super) tasks: &'a [TaskState],
    pub(super) waiting: &'a Waiting,
    /// For each task, whether it has ended in this tick.
    pub(super) has_ended: &'a [bool],
    pub(super) acts: &'a mut Vec<Act>,
    pub(super) has_failed: &'a mut bool,
}

impl Context<'_> {
    /// The contact to decide on.
    pub const fn strike(&self) -> &Strike {
        &self.strike
    }

    /// Whether the strike's unit is a blocker that the projectile has reached. Then
    /// [`Accept`](Decision::Accept) stops or bounces the shot, [`Decline`](Decision::Decline) lets it
    /// pass, and [`Kill`](Decision::Kill) accepts and kills the wall. To break through a wall,
    /// [kill](Self::kill) it and decline.
    pub const fn is_blocker(&self) -> bool {
        self.is_blocker
    }

    /// The world with the deaths so far, and its units where they end the tick.
    pub fn world(&self) -> &World {
        self.world
    }

    /// Where a unit is at the strike's time.
    pub fn position(&self, unit: UnitId) -> Option<Vec2> {
        let slot = self.world.find(unit)?;
        Some(self.world.at(self.motions, self.strike.time()).position(slot))
    }

    /// [`World::query`], against the units where they are at the strike's time.
    ///
    /// # Errors
    /// As for that.
    pub fn query(&self, query: &Query, hits: &mut Hits) -> Result<(), Error> {
        self.world.at(self.motions, self.strike.time()).query(query, None, hits)
    }

    /// Makes any unit dead from now on, so that it stops no later shot.
    ///
    /// # Errors
    /// If there is no such unit.
    pub fn kill(&mut self, unit: UnitId) -> Result<(), Error> {
        let slot = self.world.slot(unit)?;
        if self.world.get(slot).is_alive() {
            self.world.kill(slot);
            self.acts.push(Act::Kill(unit));
        }
        Ok(())
    }

    /// Ends any task, with [`Stopped`](crate::EndReason::Stopped), as soon as this contact is settled.
    ///
    /// # Errors
    /// If there is no such task, or it has ended.
    pub fn end_task(&mut self, task: TaskId) -> Result<(), Error> {
        let index = self.tasks.binary_search_by_key(&task, TaskState::id);
        if !index.is_ok_and(|index| !self.has_ended[index]) && self.waiting.get(task).is_none() {
            return Err(Error::UnknownTask { id: task });
        }
        self.acts.push(Act::End(task));
        Ok(())
    }

    /// The decision that the unit dodges: return it. There is no hit, but the contact is spent, so
    /// the handler is not asked again while they touch, and a shot for that unit alone ends. For a
    /// blocker or a burst it is a plain [`Decline`](Decision::Decline).
    #[must_use]
    pub fn dodge(&mut self) -> Decision {
        if !self.acts.contains(&Act::Dodge) {
            self.acts.push(Act::Dodge);
        }
        Decision::Decline
    }

    /// The decision of a handler that cannot go on: return it. The handler is not asked again, and
    /// the whole step is taken back. What its earlier calls did to the game's own state stays.
    #[must_use]
    pub fn fail(&mut self) -> Decision {
        *self.has_failed = true;
        Decision::Decline
    }

    /// What this call of the handler has done so far.
    #[cfg(feature = "replay")]
    pub(crate) fn acts(&self) -> &[Act] {
        self.acts
    }

    /// Does again what a recording says was done.
    #[cfg(feature = "replay")]
    pub(crate) fn redo(&mut self, act: Act) -> Result<(), Error> {
        match act {
            Act::Kill(unit) => self.kill(unit),
            Act::End(task) => self.end_task(task),
            Act::Dodge => {
                let _ = self.dodge();
                Ok(())
            }
        }
    }
}
