//! A scene in the making.

use std::collections::BTreeSet;

use super::claim::{Case, Claim, is_by_handler};
use super::query::{allies_of, tags_of, world_of};
use crate::debug::played_tick::standing_at;
use crate::debug::prelude::*;
use crate::debug::tools::{names, with_expectations};
use crate::debug::{Moment, Subject};
use crate::scene::{Scene, SceneTask};
use crate::{
    Blockers, Command, CommandKind, EndReason, Event, Faction, Filter, Fx, Query, Reason, Shape,
    Stops, Tags, TargetRadius, Targets, Task, TaskId, Unit, UnitChange, UnitId,
};

#[derive(Clone)]
pub(super) struct Draft {
    pub(super) units: Vec<(UnitId, Unit)>,
    pub(super) allies: Vec<(Faction, Faction)>,
    /// With their ticks.
    pub(super) commands: Vec<(u64, Command)>,
    /// It starts in tick 1.
    pub(super) task: Option<Task>,
    pub(super) ticks: u64,
}

/// The units that the game's handler has kept from a task's hits, in any tick so far.
#[derive(Default)]
pub(super) struct Spared(BTreeSet<UnitId>);

impl Draft {
    /// The world before a tick, with no tick yet.
    pub(super) fn beginning(moment: &Moment, task: Option<Task>) -> Self {
        let world = moment.before.world();
        let walks = moment.before.walk_orders().filter(|(_, order)| !order.has_arrived());
        let walks =
            walks.map(|(id, it)| (1, Command::walk_to(id, it.position(), it.speed(), it.via())));
        Self {
            units: world.units().collect(),
            allies: allies_of(world),
            commands: walks.collect(),
            task,
            ticks: 0,
        }
    }

    /// Adds a tick, with its commands for units and those that steer `steered`.
    pub(super) fn add_tick(&mut self, moment: &Moment, steered: Option<TaskId>) {
        self.ticks += 1;
        let commands = moment.script.applied(moment.events()).filter(|own| match own.kind() {
            CommandKind::Steer { id, .. } => Some(id) == steered,
            _ => own.task_id().is_none(),
        });
        self.commands.extend(commands.map(|command| (self.ticks, command.clone())));
        // A task needs only the motions of a crowd that walks, and those can be said exactly.
        if self.task.is_some() && moment.after().walk_orders().next().is_some() {
            self.pin_motions(moment);
        }
    }

    /// Gives each unit of a crowd the very motion that it made, and takes it out of the crowd.
    fn pin_motions(&mut self, moment: &Moment) {
        let (start, end) = (moment.start(), moment.after());
        let is_steered = |id, unit: &Unit| unit.mass() > Fx::ZERO || end.walk_order(id).is_some();
        for (id, unit) in end.world().units().filter(|(id, unit)| is_steered(*id, unit)) {
            let free = UnitChange::new().with_mass(Fx::ZERO).with_blocked_by(Tags::NONE);
            let free =
                free.with_through_walls(Tags::ALL).at(start.position(id).unwrap_or_default());
            let pinned = [Command::set(id, free), Command::move_to(id, unit.position())];
            self.commands.extend(pinned.map(|command| (self.ticks, command)));
        }
    }

    /// Lets those that the handler killed in the tick just added be dead from the next.
    pub(super) fn add_deaths(&mut self, moment: &Moment) {
        self.commands.extend(killed(moment).map(|id| (self.ticks + 1, death(id))));
    }

    /// Makes those that the handler spared in the tick just added invulnerable for that tick. One
    /// that dodged stays so for as long as the task remembers it, and so does one that its group hit.
    pub(super) fn spare(
        &mut self,
        ever: &mut Spared,
        moment: &Moment,
        task: TaskId,
        but: Option<UnitId>,
    ) {
        let mut decisions = moment.record().into_iter().flat_map(|record| record.decisions());
        let has_group = self.task.as_ref().is_some_and(|task| task.group().is_some());
        if !has_group && ever.0.is_empty() && !decisions.any(|(own, ..)| own == task) {
            return;
        }
        let look = moment.look(Some(Subject::Task(task)));
        for verdict in look.explanation().iter().flat_map(|all| all.verdicts()) {
            let id = verdict.unit();
            let is_remembered =
                verdict.reason() == Some(Reason::Interval) && (has_group || ever.0.contains(&id));
            if (is_by_handler(verdict) || is_remembered) && Some(id) != but {
                let set = |is| Command::set(id, UnitChange::new().with_invulnerable(is));
                self.commands.extend([(self.ticks, set(true)), (self.ticks + 1, set(false))]);
                ever.0.insert(id);
            }
        }
    }

    /// The whole tick with the task alone. What the handler did is put in a few ways.
    pub(super) fn of_one_tick(case: &Case<'_>) -> Vec<Self> {
        let task = case.task.and_then(|(id, _)| case.moment.task(id));
        let (moment, mut whole) = (case.moment, Self::beginning(case.moment, task));
        whole.add_tick(moment, None);
        let Some((id, explanation)) = case.task else { return vec![whole] };
        let Some(task) = moment.state_of(id).map(|state| state.resumed(moment.tick())) else {
            return Vec::new();
        };
        let dodged = whole.with_a_caster(task.clone());
        let task = whole.with_a_caster(passing_over_the_spared(task, case));
        // Walls that died in this tick may have done so before or after they were reached.
        let own = moment.events().iter().filter(|event| event.task() == Some(id));
        let met = own.filter(|event| matches!(event, Event::End { .. } | Event::Bounce(_)));
        let met: BTreeSet<_> =
            met.filter_map(Event::unit).chain(task.homing()).chain(case.unit()).collect();
        let walls: Vec<_> = killed(moment).filter(|id| !met.contains(id)).collect();
        let is_dead = case.reason() == Some(Reason::Dead);
        let variant = |task: &Task, dead: &[UnitId]| {
            let mut draft = Self { task: Some(task.clone()), ..whole.clone() };
            let dead = dead.iter().copied().chain(case.unit().filter(|_| is_dead));
            draft.commands.extend(dead.flat_map(|id| dying(moment, id)).map(|own| (1, own)));
            draft
        };
        // A target that is dead from the start would not be steered at.
        let unguided = Task {
            homing: None,
            turn_rate: None,
            chain: None,
            on_lost: None,
            target_only: false,
            ..standing_at(task.clone(), explanation.pose())
        };
        // The handler may have let it through a wall.
        let mut through = variant(&task, &[]);
        let stops = |id: &UnitId, unit: &Unit| {
            let is_wall =
                unit.wall().intersects(Stops::SHOTS) || unit.tags().intersects(task.blocked_by());
            is_wall && !met.contains(id)
        };
        through.units.retain(|(id, unit)| !stops(id, unit) || Some(*id) == task.query().caster());
        let drafts =
            [variant(&task, &[]), variant(&task, &walls), variant(&unguided, &[]), through];
        // A dodge that ended the shot did so where a hit would have.
        drafts.into_iter().chain([variant(&dodged, &[])]).collect()
    }

    /// The same draft with a shot that meets no wall, for one that the handler let through them all.
    pub(super) fn through_all_walls(&self) -> Option<Self> {
        let task = self.task.clone().filter(|task| task.velocity.is_some())?;
        let query = task.query.clone().with_through_walls(Tags::ALL);
        let task =
            Task { query, blocked_by: Tags::NONE, bounces: 0, blockers: Blockers::All, ..task };
        Some(Self { task: Some(task), ..self.clone() })
    }

    /// If the handler ended the task at a hit, the same draft with that hit as its last.
    pub(super) fn ending_as_it_was_stopped(&self, case: &Case<'_>) -> Option<Self> {
        let ((id, _), events) = (case.task?, case.moment.events());
        let own = events.iter().filter(|event| event.task() == Some(id));
        own.clone().find(|event| matches!(event, Event::End { reason: EndReason::Stopped, .. }))?;
        let earlier = if self.ticks > 1 { case.moment.state_of(id)?.hits() } else { 0 };
        let hits = earlier + own.filter(|event| matches!(event, Event::Hit(_))).count() as u64;
        let task = Task {
            max_hits: Some(hits.try_into().ok()?),
            burst: None,
            burst_resets: 0,
            ..self.task.clone()?
        };
        Some(Self { task: Some(task), ..self.clone() })
    }

    /// A projectile for its caster alone hits nobody once that is gone, but cannot start so.
    fn with_a_caster(&mut self, task: Task) -> Task {
        if task.query().caster().is_some()
            || task.query().filter().targets() != Some(Targets::Caster)
        {
            return task;
        }
        let taken: BTreeSet<_> = self.ids().collect();
        let free = (0..u64::MAX).map(UnitId::new).find(|id| !taken.contains(id));
        let id = free.expect("there are more ids than units");
        self.units.push((id, Unit::point().with_invulnerable(true)));
        task.cast_by(id)
    }

    /// Of its units, and of those that its commands name.
    pub(super) fn ids(&self) -> impl Iterator<Item = UnitId> {
        let ordered = self.commands.iter().filter_map(|(_, command)| command.unit_id());
        self.units.iter().map(|(id, _)| *id).chain(ordered)
    }

    /// About what it costs to try, in units built.
    pub(super) fn cost(&self) -> usize {
        16 + self.units.len() * (1 + self.ticks as usize / 16) + self.commands.len()
    }

    pub(super) fn holds(&self, case: &Case<'_>) -> bool {
        self.to_scene(case).is_some_and(|scene| case.recurs_in(&scene))
    }

    /// `None` if it is not a valid scene.
    fn to_scene(&self, case: &Case<'_>) -> Option<Scene> {
        let settings = case.moment.before.world().settings();
        let mut scene =
            Scene::new(world_of(settings, self.units.iter().cloned(), &self.allies).ok()?);
        scene.set_ticks(self.ticks).ok()?;
        for (tick, command) in self
            .commands
            .iter()
            .filter(|(tick, own)| own.task_id().is_none() && *tick <= self.ticks)
        {
            scene.push_command(*tick, command.clone()).ok()?;
        }
        let (Some(mut task), Some((id, _))) = (self.task.clone(), case.task) else {
            return Some(scene);
        };
        let name = case.moment.labels.task(id).map_or_else(|| format!("task-{id}"), String::from);
        if self.ticks == 1 && matches!(case.reason(), Some(Reason::Interval | Reason::Shielded)) {
            task = task.with_group(1).with_shielding(case.reason() == Some(Reason::Shielded));
            let earlier = earlier_hit(case.moment, case.unit()?);
            scene
                .insert_task(SceneTask::new(format!("{name} (its earlier hit)"), earlier, 1))
                .ok()?;
        }
        let id = scene.insert_task(SceneTask::new(name, task, 1)).ok()?;
        for (tick, command) in &self.commands {
            if let CommandKind::Steer { velocity, homing, .. } = command.kind() {
                scene.push_command(*tick, Command::steer(id, velocity, homing)).ok()?;
            }
        }
        Some(scene)
    }

    /// The scene, with its source's names and with what to expect.
    pub(super) fn to_named_scene(&self, case: &Case<'_>) -> Option<Scene> {
        let mut scene = self.to_scene(case)?;
        let tags = self.task.iter().fold(Tags::NONE, |_, task| {
            tags_of(task.query()) | task.blocked_by() | task.burst().map_or(Tags::NONE, tags_of)
        });
        let tags = self.commands.iter().fold(tags, |tags, (_, command)| match command.kind() {
            CommandKind::Spawn { unit, .. } => tags | names::tags_of_unit(unit),
            _ => tags,
        });
        names::copy_to_scene(&case.moment.labels, &mut scene, self.ids(), tags);
        if let Claim::Move(unit, _) = case.claim
            && scene.world().contains(unit)
        {
            scene.set_unit_expect(unit, case.moment.after().world().position(unit)).ok()?;
        }
        with_expectations(&scene).ok()
    }
}

fn killed(moment: &Moment) -> impl Iterator<Item = UnitId> {
    let was_alive = |id: &UnitId| moment.start().unit(*id).is_some_and(|unit| unit.is_alive());
    moment
        .after()
        .world()
        .units()
        .filter(|(_, unit)| !unit.is_alive())
        .map(|(id, _)| id)
        .filter(was_alive)
}

/// For a unit that was killed within a tick, and so still moved in it, as the dead do not.
fn dying(moment: &Moment, id: UnitId) -> impl Iterator<Item = Command> {
    let end = moment.after().world().position(id);
    let has_moved = end != moment.start().position(id) && moment.start().rules.stills_the_dead();
    [death(id)].into_iter().chain(end.filter(|_| has_moved).map(|end| Command::move_to(id, end)))
}

fn death(id: UnitId) -> Command {
    Command::set(id, UnitChange::new().with_alive(false))
}

/// The task, without the other units that it touched but that used up none of its hits.
fn passing_over_the_spared(task: Task, case: &Case<'_>) -> Task {
    let verdicts = case.task.iter().flat_map(|(_, all)| all.verdicts());
    let spared = verdicts.filter(|verdict| {
        let is_spared = match verdict.reason() {
            Some(Reason::Interval | Reason::Dead) => true,
            // A hit can stand in for a shield, unless the claim is about the hits.
            Some(Reason::Shielded | Reason::MaxHits) => {
                task.is_shielding() && case.unit().is_none()
            }
            Some(Reason::NotTarget) => case.unit().is_none(),
            _ => is_by_handler(verdict),
        };
        is_spared && Some(verdict.unit()) != case.unit()
    });
    let (query, filter) = (task.query().clone(), task.query().filter());
    let excluded = filter.excluded_units().iter().copied().chain(spared.map(|own| own.unit()));
    let query = query.with_filter(filter.clone().with_excluded_units(excluded));
    task.with_query(query)
}

/// A task of group 1 that hits this unit, and no other, at the very start of the tick.
fn earlier_hit(moment: &Moment, unit: UnitId) -> Task {
    let is_wall = moment.unit(unit).is_some_and(|unit| unit.wall() != Stops::NONE);
    let filter = Filter::new()
        .with_targets(Targets::Caster)
        .with_include_walls(is_wall)
        .with_include_dead(true)
        .with_include_invulnerable(true);
    let query = Query::overlap(Shape::point()).cast_by(unit).with_filter(filter);
    Task::new(query.with_target_radius(TargetRadius::Fixed(Fx::ONE))).with_swept(true).with_group(1)
}
