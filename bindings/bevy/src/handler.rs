//! A system that decides on each hit as it is about to land.

use std::fmt;
use std::ops::Deref;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{RegisteredSystemError, SystemId};
use hitlock::{Context, Decision, TaskId, UnitId};

use crate::Error;
use crate::state::Entities;

/// Gives an [`App`] its handlers.
pub trait HitHandlerApp {
    /// Sets the system that decides on each hit, in the middle of the step. So a unit that it kills
    /// stops no later shot.
    ///
    /// It takes a [`Landing`] and then any parameters but [`Hitlock`](crate::Hitlock) and
    /// [`Recording`](crate::Recording). Its [`Orders`](crate::Orders) and its edits to bodies are
    /// for the next step. It returns a [`Decision`], or a [`Result`] of one. If it fails, the
    /// simulation goes back to before the step, the orders wait, and Bevy's error handler gets the
    /// cause. What its earlier calls did to the game's own state stays.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitlock::prelude::*;
    /// #[derive(Component)]
    /// struct Health(u64);
    ///
    /// fn wound(landing: Landing, mut healths: Query<&mut Health>) -> Result<Decision> {
    ///     let mut health = healths.get_mut(landing.entity().ok_or("it has no entity yet")?)?;
    ///     health.0 = health.0.saturating_sub(landing.strike().task_user());
    ///     Ok(if health.0 == 0 { Decision::Kill } else { Decision::Accept })
    /// }
    ///
    /// App::new().add_plugins(HitlockPlugin::default()).set_hit_handler(wound);
    /// ```
    fn set_hit_handler<M>(
        &mut self,
        system: impl IntoSystem<Landing<'static>, Decision, M> + 'static,
    ) -> &mut Self;

    /// The same for each wall or other blocker that a projectile reaches. To accept stops or bounces
    /// the shot. To break through, kill the blocker and decline.
    fn set_blocker_handler<M>(
        &mut self,
        system: impl IntoSystem<Landing<'static>, Decision, M> + 'static,
    ) -> &mut Self;
}

impl HitHandlerApp for App {
    fn set_hit_handler<M>(
        &mut self,
        system: impl IntoSystem<Landing<'static>, Decision, M> + 'static,
    ) -> &mut Self {
        let system = self.world_mut().register_system(system);
        self.world_mut().get_resource_or_init::<Handlers>().on_hit = Some(system);
        self
    }

    fn set_blocker_handler<M>(
        &mut self,
        system: impl IntoSystem<Landing<'static>, Decision, M> + 'static,
    ) -> &mut Self {
        let system = self.world_mut().register_system(system);
        self.world_mut().get_resource_or_init::<Handlers>().on_blocker = Some(system);
        self
    }
}

#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct Handlers {
    on_hit: Option<SystemId<Landing<'static>, Decision>>,
    on_blocker: Option<SystemId<Landing<'static>, Decision>>,
}

impl Handlers {
    pub(crate) fn decide(
        self,
        world: &mut World,
        entities: &Entities,
        context: &mut Context<'_>,
    ) -> Result<Decision, Error> {
        let system = if context.is_blocker() { self.on_blocker } else { self.on_hit };
        let Some(system) = system else { return Ok(Decision::Accept) };
        match world.run_system_with(system, Landing { context, entities }) {
            Ok(decision) => Ok(decision),
            // As Bevy skips a system whose `Single` finds nothing.
            Err(RegisteredSystemError::Skipped(_)) => Ok(Decision::Accept),
            Err(error) => Err(Error::Handler(error.to_string())),
        }
    }
}

/// The input of a [hit handler](HitHandlerApp::set_hit_handler): one contact. It reads as a
/// [`Context`], which has the strike and answers queries at its time.
pub struct Landing<'a> {
    context: &'a mut dyn AnyContext<'a>,
    entities: &'a Entities,
}

impl Landing<'_> {
    /// The entity that is struck. A unit that an order spawned in this very step has none yet.
    pub fn entity(&self) -> Option<Entity> {
        self.entity_of(self.strike().unit())
    }

    /// The entity of any unit, such as the caster.
    pub fn entity_of(&self, id: UnitId) -> Option<Entity> {
        self.entities.get(id)
    }

    /// See [`Context::kill`].
    ///
    /// # Errors
    /// If there is no such unit.
    pub fn kill(&mut self, unit: UnitId) -> Result<(), hitlock::Error> {
        self.context.kill(unit)
    }

    /// See [`Context::end_task`].
    ///
    /// # Errors
    /// If there is no such task, or it has ended.
    pub fn end_task(&mut self, task: TaskId) -> Result<(), hitlock::Error> {
        self.context.end_task(task)
    }

    /// See [`Context::dodge`].
    #[must_use]
    pub fn dodge(&mut self) -> Decision {
        self.context.dodge()
    }
}

impl<'a> Deref for Landing<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        self.context.read()
    }
}

impl fmt::Debug for Landing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Landing").field(self.strike()).finish()
    }
}

impl SystemInput for Landing<'_> {
    type Param<'i> = Landing<'i>;
    type Inner<'i> = Landing<'i>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

/// A system's input has one lifetime, and `&mut Context` has two. This hides the longer one.
trait AnyContext<'a> {
    fn read(&self) -> &Context<'a>;
    fn kill(&mut self, unit: UnitId) -> Result<(), hitlock::Error>;
    fn end_task(&mut self, task: TaskId) -> Result<(), hitlock::Error>;
    fn dodge(&mut self) -> Decision;
}

impl<'a, 'step: 'a> AnyContext<'a> for Context<'step> {
    fn read(&self) -> &Context<'a> {
        self
    }

    fn kill(&mut self, unit: UnitId) -> Result<(), hitlock::Error> {
        Context::kill(self, unit)
    }

    fn end_task(&mut self, task: TaskId) -> Result<(), hitlock::Error> {
        Context::end_task(self, task)
    }

    fn dodge(&mut self) -> Decision {
        Context::dodge(self)
    }
}
