//! Smooth `Transform`s between ticks. Nothing here feeds the simulation.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2, Vec3};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use hitlock::{Command, CommandKind, Event, Pose, Sim, TaskId, UnitId};

use crate::{Body, Hitlock};

/// Moves an entity's [`Transform`] with a task's shape, to draw a projectile or an area. When a
/// projectile ends, the entity stays where it stopped, for the game to despawn.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[require(Poses)]
pub struct Follows(pub TaskId);

/// How the simulation's plane lies in Bevy's space. The plugin writes the rotation and two axes of
/// the translation. The third axis and the scale are the game's.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// For 2D: x is x, and y is y.
    Upright {
        /// Bevy's units for one of the simulation's.
        scale: f32,
    },
    /// For 3D: x is x, and y is -z, so that nothing is mirrored when seen from above.
    Ground {
        /// Bevy's units for one of the simulation's.
        scale: f32,
    },
}

impl Default for Layout {
    fn default() -> Self {
        Self::Upright { scale: 1.0 }
    }
}

/// How far this frame lies between the last two ticks, from 0 to 1. The plugin sets it in a fixed
/// schedule and with `bevy_ggrs`. Elsewhere it stays 1 unless the game sets it.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Overstep(pub f32);

/// The poses before and after the last step.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Poses {
    /// Without it, there was no motion to draw.
    from: Option<Pose>,
    to: Option<Pose>,
}

/// What an entity is drawn as.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Unit(UnitId),
    Task(TaskId),
}

impl Subject {
    fn pose(self, sim: &Sim) -> Option<Pose> {
        match self {
            Self::Unit(id) => sim.world().unit(id).map(|unit| unit.pose()),
            Self::Task(id) => sim.task_shape(id).map(|shape| shape.pose()),
        }
    }
}

/// Visits all `Poses`, even without a `Transform`, so that one can be added at any time.
fn update_poses(world: &mut World, update: impl Fn(&mut Poses, Subject, &Sim)) {
    world.resource_scope(|world, hitlock: Mut<Hitlock>| {
        let mut query = world.query::<(&mut Poses, Option<&Body>, Option<&Follows>)>();
        for (mut poses, body, follows) in query.iter_mut(world) {
            let unit = body.map(|body| Subject::Unit(body.id()));
            if let Some(subject) = unit.or(follows.map(|follows| Subject::Task(follows.0))) {
                update(&mut poses, subject, &hitlock);
            }
        }
    });
}

/// Before a step with these commands. The start comes from the simulation and not from the last
/// poses, so a rollback need not restore those.
pub(crate) fn begin(world: &mut World, commands: &[Command]) {
    let before = world.resource::<Hitlock>().world();
    let jump = |command: &Command| match command.kind() {
        CommandKind::Spawn { id, unit, .. } => Some((Subject::Unit(id), Some(unit.pose()))),
        CommandKind::Set { id, change, .. } => change.position().map(|_| (Subject::Unit(id), None)),
        CommandKind::Place { id, .. } => Some((Subject::Unit(id), None)),
        CommandKind::Start { id, task, .. } => {
            Some((Subject::Task(id), before.pose_of(task.query()).ok()))
        }
        _ => None,
    };
    let jumps: BTreeMap<_, _> = commands.iter().filter_map(jump).collect();
    update_poses(world, |poses, subject, sim| {
        poses.from = jumps.get(&subject).copied().unwrap_or_else(|| subject.pose(sim));
    });
}

/// After the step.
pub(crate) fn end(world: &mut World) {
    let stop = |event: &Event| match *event {
        Event::End { task, position, .. } => Some((Subject::Task(task), position?)),
        _ => None,
    };
    let stops: BTreeMap<_, _> =
        world.resource::<Hitlock>().events().iter().filter_map(stop).collect();
    update_poses(world, |poses, subject, sim| {
        let last = poses.from.or(poses.to);
        let facing = last.map(Pose::facing).unwrap_or_default();
        let stop = stops.get(&subject).map(|&position| Pose::new(position, facing));
        poses.to = subject.pose(sim).or(stop).or(last);
    });
}

/// After a jump to another state, or a step that was taken back.
pub(crate) fn snap(world: &mut World) {
    update_poses(world, |poses, subject, sim| *poses = Poses { from: None, to: subject.pose(sim) });
}

pub(crate) fn follow_fixed_time(time: If<Res<Time<Fixed>>>, mut overstep: ResMut<Overstep>) {
    overstep.0 = time.overstep_fraction();
}

pub(crate) fn interpolate(
    mut drawn: Query<(&mut Transform, &Poses, Option<&Body>)>,
    layout: Res<Layout>,
    overstep: Res<Overstep>,
) {
    let part = overstep.0.clamp(0.0, 1.0);
    for (mut transform, poses, body) in &mut drawn {
        // A body is drawn where it was put until its first step.
        let Some(to) = poses.to.or(body.map(|body| body.pose())) else { continue };
        let ends = [poses.from.unwrap_or(to), to];
        let [from, to] = ends.map(|pose| Vec2::from(pose.position().to_f32()));
        let Vec2 { x, y } = from + (to - from) * part;
        let old = transform.translation;
        let (translation, axis) = match *layout {
            Layout::Upright { scale } => (Vec3::new(x * scale, y * scale, old.z), Vec3::Z),
            Layout::Ground { scale } => (Vec3::new(x * scale, old.y, -y * scale), Vec3::Y),
        };
        let [from, to] =
            ends.map(|pose| Quat::from_axis_angle(axis, pose.facing().to_radians_f32()));
        let rotation = if from == to { to } else { from.slerp(to, part) };
        transform.set_if_neq(Transform { translation, rotation, scale: transform.scale });
    }
}
