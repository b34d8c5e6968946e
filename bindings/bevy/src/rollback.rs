//! Rollback through `bevy_ggrs`.

use std::collections::VecDeque;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ConfirmedFrameCount, ResourceSnapshotPlugin, RollbackApp,
    RollbackDespawnCommandExtension, RollbackFrameCount, RollbackFrameRate, SaveWorld,
    SnapshotPlugin, Strategy,
};
use bevy_time::Time;
use hitlock::{Event, Sim, Snapshot};

use crate::body::SyncedAs;
use crate::{Body, Follows, Hitlock, HitlockSystems, Orders, Overstep, Recording, messages};

/// An event that no rollback can take back. Each comes once, in order, in [`PostUpdate`], and all
/// peers get the same ones.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Confirmed {
    /// The simulation's tick after the step.
    pub tick: u64,
    /// What happened.
    pub event: Event,
}

pub(crate) fn build(app: &mut App) {
    assert!(app.is_plugin_added::<SnapshotPlugin>(), "add GgrsPlugin before HitlockPlugin");
    app.add_plugins(ResourceSnapshotPlugin::<BySnapshot>::default())
        .checksum_resource::<Hitlock>(|hitlock| hitlock.checksum())
        .rollback_resource_with_clone::<Orders>()
        .rollback_component_with_clone::<Body>()
        .rollback_component_with_copy::<SyncedAs>()
        .rollback_component_with_copy::<Follows>()
        .require_rollback::<Body>()
        .init_resource::<Predicted>()
        .insert_resource(Overstep(0.0))
        .add_message::<Confirmed>()
        .add_systems(
            AdvanceWorld,
            (
                (messages::clear, begin_frame).chain().in_set(AdvanceWorldSystems::First),
                end_frame.in_set(AdvanceWorldSystems::Last),
            ),
        )
        .add_systems(SaveWorld, note_save)
        .add_systems(PostUpdate, (confirm, follow_frames.before(HitlockSystems::Interpolate)));
}

/// With rollback, an entity is only hidden until its frame is confirmed, and so can come back with
/// the components that do not roll back, such as its sprite. Says whether it did that.
pub(crate) fn despawn(world: &mut World, entity: Entity) -> bool {
    let rolls_back = world.contains_resource::<Predicted>();
    if rolls_back {
        world.commands().entity(entity).despawn_rollback();
        world.flush();
    }
    rolls_back
}

struct BySnapshot;

impl Strategy for BySnapshot {
    type Target = Hitlock;
    type Stored = (Snapshot, Vec<Event>);

    fn store(hitlock: &Hitlock) -> Self::Stored {
        (hitlock.snapshot(), hitlock.events.clone())
    }

    fn load((snapshot, events): &Self::Stored) -> Hitlock {
        Hitlock { events: events.clone(), ..Hitlock::new(Sim::from(snapshot)) }
    }

    fn update(hitlock: &mut Hitlock, (snapshot, events): &Self::Stored) {
        hitlock.sim.restore(snapshot);
        hitlock.events.clone_from(events);
        hitlock.explanation = None;
    }
}

/// The frames that may yet be rolled back.
#[derive(Resource, Default)]
struct Predicted {
    frames: VecDeque<Frame>,
    /// The frames that a rollback could start from, in order.
    saves: VecDeque<i32>,
    /// The tick at which the present frame began. A paused game takes no step in it.
    began_at: u64,
}

struct Frame {
    number: i32,
    tick: u64,
    events: Vec<Event>,
}

/// A rollback brings entities that the game despawned back as new ones. They are looked up in every
/// frame, so that a peer that has rolled back sees the same as one that has not.
fn begin_frame(
    mut hitlock: ResMut<Hitlock>,
    mut predicted: ResMut<Predicted>,
    bodies: Query<(Entity, &SyncedAs), With<Body>>,
) {
    let now = hitlock.tick();
    let linked = |(entity, synced): (Entity, &SyncedAs)| {
        synced.0.filter(|&(_, tick)| tick == now).map(|(id, _)| (id, entity))
    };
    hitlock.entities = bodies.iter().filter_map(linked).collect();
    predicted.began_at = now;
}

fn end_frame(
    hitlock: Res<Hitlock>,
    frame: Res<RollbackFrameCount>,
    mut predicted: ResMut<Predicted>,
) {
    predicted.frames.retain(|earlier| earlier.number < frame.0);
    if hitlock.tick() != predicted.began_at {
        let events = hitlock.events.clone();
        predicted.frames.push_back(Frame { number: frame.0, tick: hitlock.tick(), events });
    }
}

fn note_save(frame: Res<RollbackFrameCount>, mut predicted: ResMut<Predicted>) {
    predicted.saves.retain(|&earlier| earlier < frame.0);
    predicted.saves.push_back(frame.0);
}

fn confirm(
    confirmed: Res<ConfirmedFrameCount>,
    mut predicted: ResMut<Predicted>,
    mut messages: MessageWriter<Confirmed>,
    recording: Option<ResMut<Recording>>,
) -> Result {
    // With sparse saving, confirmed frames are played again from the last save before them.
    while predicted.saves.get(1).is_some_and(|&next| next <= confirmed.0) {
        predicted.saves.pop_front();
    }
    let settled = predicted.saves.front().map_or(confirmed.0, |&save| save.min(confirmed.0));
    let mut last = None;
    while let Some(frame) = predicted.frames.pop_front_if(|frame| frame.number <= settled) {
        let tick = frame.tick;
        messages.write_batch(frame.events.into_iter().map(|event| Confirmed { tick, event }));
        last = Some(tick);
    }
    let Some((tick, mut recording)) = last.zip(recording) else { return Ok(()) };
    let status = recording.confirm(tick);
    recording.check(status)
}

/// `bevy_ggrs` keeps its leftover time to itself, so this keeps the same account.
fn follow_frames(
    time: Res<Time>,
    rate: If<Res<RollbackFrameRate>>,
    frame: Res<RollbackFrameCount>,
    mut last_frame: Local<i32>,
    mut overstep: ResMut<Overstep>,
) {
    let advanced = frame.0 - std::mem::replace(&mut *last_frame, frame.0);
    let passed = time.delta_secs() * rate.0.0 as f32;
    overstep.0 = (overstep.0 + passed - advanced as f32).clamp(0.0, 1.0);
}
