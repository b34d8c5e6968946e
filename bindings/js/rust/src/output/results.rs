//! The objects that calls give back. Each has all its fields, with `null` where one does not apply.

use hitlock::replay::{
    self, Diff, Difference, ErrorKind, Level, Part, RecordedQuery, StoredShape, Tick, Verification,
};
use hitlock::{
    Angle, Bounds, Cause, Command, Contact, Course, Decision, Event, Explanation, Faction, Funnel,
    Fx, Hit, Hits, Intercept, Meeting, Outline, Overlap, PlacedShape, Pose, Query, Reason, Shape,
    Stage, Stops, Strike, Tags, TaskId, TaskState, TaskVerdict, Unit, UnitId, Vec2, Verdict,
    WalkOrder, narrow::Separation,
};

use super::{Big, Definition, Out, Reals, TagsOrAll, Tape, Wholes};
use crate::calls::queries::Columns;
use crate::calls::replay::Reader;
use crate::input::Bytes;
use crate::tape::RECORD;
use crate::typescript::syntax::{interface, key};

pub struct Stepped<'a>(pub &'a [Event], pub Option<Explanation>);
pub struct Slid<'a>(pub Vec2, pub &'a [Meeting]);
pub struct Running<'a>(pub &'a TaskState, pub Option<PlacedShape>);

macro_rules! results {
    ($(
        $(#[doc = $doc:literal])*
        $name:ident($it:pat_param in $type:ty) {
            $($(#[doc = $key_doc:literal])* $key:ident: $kind:ty = $value:expr,)*
        }
    )*) => {
        $(impl Out for $type {
            fn ts() -> String {
                // src/values.ts tells events apart by their kind.
                stringify!($name).replace("AnyEvent", "SimEvent")
            }

            fn put(&self, tape: &mut Tape<'_>) {
                let $it = self;
                tape.word(RECORD, stringify!($name));
                $(<$kind as Out>::put(&$value, tape);)*
            }
        })*

        pub const READERS: &str = concat!($(
            stringify!($name), ": { make: (next) => ({", $(stringify!($key), ": next(),",)* "}), fill(next, it) {",
            $("it.", stringify!($key), " = next(it.", stringify!($key), ");",)* "}},\n",
        )*);

        pub fn types() -> String {
            [$(interface(stringify!($name), &[$($doc),*], &[], &[
                $(key(stringify!($key), &[$($key_doc),*], <$kind>::ts(), false)),*
            ])),*].concat()
        }
    };
}

/// Those that the engine describes for all its outputs.
pub mod shared {
    use super::*;

    hitlock::with_results!(results, it, {
        /// A sentence, such as `missed: 0.43 outside the arc`. Its wording may change.
        text: String = it.to_string(),
    });
}

results! {
    /// A unit as it is now.
    UnitState((id, unit) in (UnitId, Unit)) {
        id: UnitId = *id,
        shape: Definition<Shape> = Definition(unit.shape()),
        position: Vec2 = unit.position(),
        facing: Angle = unit.facing(),
        velocity: Vec2 = unit.velocity(),
        faction: Definition<Faction> = Definition(unit.faction()),
        tags: Tags = unit.tags(),
        alive: bool = unit.is_alive(),
        invulnerable: bool = unit.is_invulnerable(),
        /// Null for any height.
        height: Option<[Fx; 2]> = unit.height().ends().map(Into::into),
        user: u64 = unit.user(),
        blocked_by: Tags = unit.blocked_by(),
        mass: Fx = unit.mass(),
        wall: Definition<Stops> = Definition(unit.wall()),
        through_walls: TagsOrAll = TagsOrAll(unit.through_walls()),
        holds: bool = unit.holds(),
    }
    /// Where a unit was told to walk.
    WalkOrder(it in WalkOrder) {
        position: Vec2 = it.position(),
        speed: Fx = it.speed(),
        /// The points of the way that are still ahead.
        via: &[Vec2] = it.via(),
        arrived: bool = it.has_arrived(),
    }
    /// What a sweep met.
    Swept(it in Hits) {
        hits: Vec<Hit> = it.iter().collect(),
        /// The wall that ended it. That is among the hits only if it is a target.
        blocker: Option<Hit> = it.blocker(),
    }
    /// The hits of many queries, in columns. Those that were not asked for are empty.
    BatchHits(it in Columns) {
        /// The hits of query `i` are those from `starts[i]` up to `starts[i + 1]`.
        starts: Wholes = Wholes(&it.starts),
        ids: Wholes = Wholes(&it.ids),
        distances: Reals = Reals(&it.distances),
        edge_distances: Reals = Reals(&it.edge_distances),
        /// This and the next two are 0 for a query that is no sweep.
        times: Reals = Reals(&it.times),
        /// An x and a y for each hit.
        points: Reals = Reals(&it.points),
        normals: Reals = Reals(&it.normals),
        /// One for each query: the wall that ended its sweep, or null.
        blockers: &[Option<Hit>] = &it.blockers[..],
    }
    /// How far apart two things are.
    Separation(it in Separation) {
        /// Negative if they overlap.
        gap: Fx = it.gap(),
        point: Vec2 = it.point(),
        normal: Vec2 = it.normal(),
    }
    /// Two units that overlap.
    Overlap(it in Overlap) {
        units: [UnitId; 2] = it.units(),
        separation: Separation = it.separation(),
    }
    /// Where something stands, and which way it faces.
    Stance(it in Pose) {
        position: Vec2 = it.position(),
        facing: Angle = it.facing(),
    }
    /// What to draw for a shape. Points are in the world's axes, and relative to `position`.
    Outline(it in PlacedShape) {
        position: Vec2 = it.pose().position(),
        facing: Angle = it.pose().facing(),
        bounds: Bounds = it.bounds(),
        /// Unless it is a sector: one point, a segment, or a counter-clockwise polygon.
        points: Vec<Vec2> = match it.outline() {
            Outline::Rounded { points, .. } => points.into(),
            Outline::Tapered { from, to, .. } => vec![from, to],
            _ => Vec::new(),
        },
        /// How far it reaches beyond those points, or a sector's radius.
        radius: Fx = match it.outline() {
            Outline::Rounded { radius, .. } | Outline::Tapered { radius, .. } => radius,
            Outline::Sector { radius, .. } => radius,
            _ => Fx::ZERO,
        },
        /// For a tapered capsule, the radius at its second point.
        end_radius: Option<Fx> =
            if let Outline::Tapered { end_radius, .. } = it.outline() { Some(end_radius) } else { None },
        /// For a sector or a ring.
        inner_radius: Option<Fx> =
            if let Outline::Sector { inner_radius, .. } = it.outline() { Some(inner_radius) } else { None },
        /// A sector lies counter-clockwise from the first of these directions to the second.
        sides: Option<[Vec2; 2]> = if let Outline::Sector { sides, .. } = it.outline() { sides } else { None },
    }
    /// Why each unit was hit or missed.
    Explanation(it in Explanation) {
        pose: Pose = it.pose(),
        outline: Option<&PlacedShape> = it.shape(),
        /// Of a sweep, in the world's axes.
        motion: Option<Vec2> = it.motion(),
        bounds: Option<Bounds> = it.bounds(),
        funnel: Funnel = it.funnel(),
        verdicts: &[Verdict] = it.verdicts(),
    }
    /// A body that a moving one meets, or a unit that pushes it.
    Meeting(it in Meeting) {
        unit: UnitId = it.unit(),
        contact: Contact = it.contact(),
        push: bool = it.is_push(),
    }
    /// Where a body ends, and what it met on the way.
    Slide(Slid(position, meetings) in Slid<'_>) {
        position: Vec2 = *position,
        meetings: &[Meeting] = *meetings,
    }
    /// Why a unit ends a tick where it does.
    Course(it in Course) {
        /// The motion that it asks for.
        wish: Vec2 = it.wish(),
        motion: Vec2 = it.motion(),
        meetings: &[Meeting] = it.meetings(),
    }
    /// How a shot meets a moving target.
    Intercept(it in Intercept) {
        time: Fx = it.time(),
        /// The point to aim at.
        point: Vec2 = it.point(),
        velocity: Vec2 = it.velocity(),
    }
    /// A step, with why one task did or did not hit each unit.
    ExplainedStep(Stepped(events, explanation) in Stepped<'_>) {
        events: &[Event] = *events,
        /// Null if the task did not act in this step.
        explanation: Option<&Explanation> = explanation.as_ref(),
    }
    /// A task that is running or waiting.
    TaskState(Running(it, shape) in Running<'_>) {
        id: TaskId = it.id(),
        user: u64 = it.task().user(),
        caster: Option<UnitId> = it.task().query().caster(),
        first_tick: u64 = it.first_tick(),
        hits: u64 = it.hits(),
        bounces: u32 = it.bounces(),
        /// The unit that a projectile homes on now.
        target: Option<UnitId> = it.target(),
        /// Of a projectile that has been launched.
        position: Option<Vec2> = it.position(),
        velocity: Option<Vec2> = it.velocity(),
        /// Null if its caster is gone.
        outline: Option<&PlacedShape> = shape.as_ref(),
    }
    /// The result of playing a replay again.
    Verification(it in Verification) {
        ok: bool = it.is_ok(),
        /// Where the replay and this build first disagree.
        mismatch: Option<&Difference> = it.mismatch(),
        error: Option<&replay::Error> = it.error(),
        first_tick: Option<u64> = it.first_tick(),
        last_tick: Option<u64> = it.last_tick(),
        checksum: Option<Big> = it.checksum().map(Big),
    }
    /// Why a replay cannot be read to its end.
    ReplayFault(it in replay::Error) {
        kind: ErrorKind = it.kind(),
        message: String = it.to_string(),
        last_good_tick: Option<u64> = it.last_good_tick(),
    }
    /// One value that differs.
    Difference(it in Difference) {
        text: String = it.to_string(),
        tick: u64 = it.tick(),
        part: Part = it.part(),
        unit: Option<UnitId> = it.unit(),
        task_id: Option<TaskId> = it.task(),
        field: String = it.field().into(),
        left: String = it.left().into(),
        right: String = it.right().into(),
    }
    /// Where two replays first part.
    Diff(it in Diff) {
        /// Whether they agree in all the ticks that both have.
        agree: bool = it.agrees(),
        /// Whether they also have the same ticks.
        same: bool = it.is_same(),
        tick: Option<u64> = it.tick(),
        differences: &[Difference] = it.differences(),
        left_error: Option<&replay::Error> = it.left().error(),
        right_error: Option<&replay::Error> = it.right().error(),
    }
    /// What a replay says of itself.
    ReplayHeader(it in Reader) {
        format: u32 = it.format(),
        rules: u32 = it.rules().get(),
        content: u64 = it.content(),
        level: Level = it.level(),
        /// Whether it is of a `World`, and so has no steps.
        world_only: bool = it.is_world_only(),
        tags: Vec<String> = crate::calls::replay::tag_names(it),
        game_header: Bytes = Bytes(it.game_header().into()),
    }
    /// One recorded tick.
    ReplayTick(it in Tick) {
        tick: u64 = it.number(),
        checksum: Big = Big(it.checksum()),
        game_checksum: Option<Big> = it.game_checksum().map(Big),
        inputs: Vec<(u32, &[u8])> = it.inputs().collect(),
        commands: Vec<Definition<Command>> = it.commands().iter().cloned().map(Definition).collect(),
        /// What the handler decided, in order, where it did not simply accept.
        decisions: Vec<(TaskId, UnitId, Decision)> = it.decisions().collect(),
        events: &[Event] = it.events(),
        queries: &[RecordedQuery] = it.queries(),
    }
    /// A handler's decision on one contact.
    RecordedDecision((task, unit, decision) in (TaskId, UnitId, Decision)) {
        task_id: TaskId = *task,
        unit: UnitId = *unit,
        /// `"accept"`, `"decline"` or `"kill"`. A dodge is a decline.
        decision: &'static str = decision.as_str(),
    }
    /// A query that was asked through a recorder.
    RecordedQuery(it in RecordedQuery) {
        name: Option<String> = it.name().map(Into::into),
        query: Definition<Query> = Definition(it.query().clone()),
        refused: bool = it.is_refused(),
        ids: Vec<UnitId> = it.ids().collect(),
    }
    /// A unit's body or a task's shape, in a snapshot of another content version.
    StoredShape(it in StoredShape) {
        /// The version that it was saved under.
        content: u64 = it.content(),
        unit: Option<UnitId> = it.unit(),
        task_id: Option<TaskId> = it.task(),
        user: u64 = it.user(),
        shape: Definition<Shape> = Definition(it.shape().clone()),
    }
    /// A player's input, in bytes of the game's own.
    PlayerInput((player, bytes) in (u32, &[u8])) {
        player: u32 = *player,
        bytes: Bytes = Bytes(bytes.to_vec()),
    }
}
