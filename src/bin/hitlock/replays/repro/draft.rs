//! A scene in the making.

use std::collections::BTreeSet;

use hitlock::scene::{Scene, SceneTask};
use hitlock::{
    Command, Decision, Event, Faction, Filter, Fx, Query, Reason, Shape, Sim, TargetRadius,
    Targets, Task, TaskId, Unit, UnitChange, UnitId, World,
};

use super::moment::Moment;
use super::{naming, remake};
use crate::names::Names;

#[derive(Clone)]
pub struct Draft {
    pub units: Vec<(UnitId, Unit)>,
    pub allies: Vec<(Faction, Faction)>,
    pub commands: Vec<Command>,
    pub task: Task,
}

impl Draft {
    /// The whole tick with this task alone. What the handler did is put in a few ways.
    pub fn all(moment: &Moment) -> Vec<Self> {
        let (whole, unit) = (Self::whole(moment), moment.verdict.unit());
        let is_dead = moment.verdict.reason() == Some(Reason::Dead);
        let kills = moment.tick.decisions().filter(|&(_, _, decision)| decision == Decision::Kill);
        let killed: BTreeSet<UnitId> =
            kills.map(|(_, id, _)| id).filter(|&id| id != unit).collect();
        // Walls that died in this tick may have done so before or after they were reached.
        let blocker = moment.events.iter().find_map(|event| match event {
            Event::End { task, blocker, .. } if *task == moment.id => blocker.map(|by| by.unit()),
            _ => None,
        });
        let is_wall = |id: &UnitId| Some(*id) != blocker && Some(*id) != moment.task.homing();
        let walls = killed.iter().copied().filter(is_wall).collect();
        let with_dead = |others: BTreeSet<UnitId>| {
            let mut draft = whole.clone();
            let die = |id| Command::set(id, UnitChange::new().with_alive(false));
            draft.commands.extend(others.into_iter().chain(is_dead.then_some(unit)).map(die));
            draft
        };
        let mut drafts = vec![with_dead(BTreeSet::new()), with_dead(walls)];
        // A target that is dead from the start would not be steered at.
        let mut steered = with_dead(BTreeSet::new());
        let pose = moment.explanation.pose();
        let query = whole.task.query().clone().at(pose.position()).with_rotation(pose.facing());
        steered.task = remake::unguided(&whole.task, query);
        drafts.push(steered);
        drafts
    }

    fn whole(moment: &Moment) -> Self {
        let world = moment.before.world();
        let factions = || (0..Faction::COUNT).map(Faction::new);
        let pairs = factions().flat_map(|a| factions().map(move |b| (a, b)));
        let refused = moment.events.iter().filter_map(|event| match event {
            Event::Refused { command, .. } => Some(*command),
            _ => None,
        });
        let refused: BTreeSet<usize> = refused.collect();
        let commands = moment.tick.commands().iter().enumerate();
        let commands =
            commands.filter(|(place, own)| own.task_id().is_none() && !refused.contains(place));
        Self {
            units: world.units().collect(),
            allies: pairs.filter(|&(a, b)| a < b && world.are_allied(a, b)).collect(),
            commands: commands.map(|(_, command)| command.clone()).collect(),
            task: passing_over_the_spared(moment),
        }
        .with_a_caster()
    }

    /// A projectile for its caster alone hits nobody once that is gone, but cannot start so.
    fn with_a_caster(mut self) -> Self {
        let query = self.task.query().clone();
        if query.caster().is_none() && query.filter().targets() == Some(Targets::Caster) {
            let ordered = self.commands.iter().filter_map(Command::unit_id);
            let taken: BTreeSet<_> = self.units.iter().map(|(id, _)| *id).chain(ordered).collect();
            let free = (0..u64::MAX).map(UnitId::new).find(|id| !taken.contains(id));
            let id = free.expect("there are more ids than units");
            self.units.push((id, Unit::point().with_invulnerable(true)));
            self.task = remake::with_query(&self.task, query.cast_by(id));
        }
        self
    }

    pub fn holds(&self, moment: &Moment) -> bool {
        self.to_scene(moment).is_some_and(|scene| moment.recurs_in(&scene))
    }

    /// `None` if it is not a valid scene.
    fn to_scene(&self, moment: &Moment) -> Option<Scene> {
        let mut world = World::with_settings(moment.before.world().settings()).ok()?;
        self.units.iter().try_for_each(|(id, unit)| world.insert(*id, unit.clone())).ok()?;
        self.allies.iter().try_for_each(|&(a, b)| world.set_allied(a, b, true)).ok()?;
        let mut scene = Scene::new(world);
        scene.set_ticks(1).ok()?;
        self.commands.iter().try_for_each(|command| scene.push_command(1, command.clone())).ok()?;
        let (name, mut task) = (moment.labels.task_label(moment.id), self.task.clone());
        if moment.verdict.reason() == Some(Reason::Interval) {
            task = task.with_group(1);
            let earlier = earlier_hit(moment.verdict.unit()).with_group(1);
            scene
                .insert_task(SceneTask::new(format!("{name} (its earlier hit)"), earlier, 1))
                .ok()?;
        }
        scene.insert_task(SceneTask::new(name, task, 1)).ok()?;
        Some(scene)
    }

    /// The scene, with the replay's names and the hits to expect.
    pub fn to_named_scene(&self, moment: &Moment) -> Option<Scene> {
        let (mut scene, filter) = (self.to_scene(moment)?, self.task.query().filter());
        let spawned = self.commands.iter().filter_map(Command::unit_id);
        let ids = self.units.iter().map(|(id, _)| *id).chain(spawned);
        let tags = filter.required_tags() | filter.excluded_tags() | self.task.blocked_by();
        naming::lend(&moment.labels, &mut scene, ids, tags);
        let (id, entry) = scene.tasks().last()?;
        let entry = entry.clone().with_expect(hits(&scene, id));
        scene.insert_task(entry).ok()?;
        Some(scene)
    }
}

/// The task, without the other units that it touched but that used up none of its hits.
fn passing_over_the_spared(moment: &Moment) -> Task {
    let (query, unit) = (moment.task.query(), moment.verdict.unit());
    let spared = moment.explanation.verdicts().iter().filter(|verdict| {
        let is_spared =
            matches!(verdict.reason(), Some(Reason::Interval | Reason::Declined | Reason::Dead));
        is_spared && verdict.unit() != unit
    });
    let excluded = query.filter().excluded_units().iter().copied();
    let filter =
        query.filter().clone().with_excluded_units(excluded.chain(spared.map(|own| own.unit())));
    remake::with_query(&moment.task, query.clone().with_filter(filter))
}

/// A task that hits this unit, and no other, at the very start of the tick.
fn earlier_hit(unit: UnitId) -> Task {
    let filter = Filter::new()
        .with_targets(Targets::Caster)
        .with_include_dead(true)
        .with_include_invulnerable(true);
    let query = Query::overlap(Shape::point()).cast_by(unit).with_filter(filter);
    Task::new(query.with_target_radius(TargetRadius::Fixed(Fx::ONE))).with_swept(true)
}

fn hits(scene: &Scene, task: TaskId) -> Vec<(u64, UnitId)> {
    let mut events = Vec::new();
    Sim::new(scene.world().clone()).step(scene.commands(1), &mut events);
    let strikes = events.iter().filter_map(|event| match event {
        Event::Hit(strike) | Event::Enter(strike) => Some(strike),
        _ => None,
    });
    strikes.filter(|strike| strike.task() == task).map(|strike| (1, strike.unit())).collect()
}
