//! The objects that calls give back. Each has all its fields, with `null` where one does not apply.

use hitlock::replay::{
    self, Diff, Difference, ErrorKind, Level, Part, RecordedQuery, StoredShape, Tick, Verification,
};
use hitlock::{
    Angle, Bounds, Command, Contact, Course, Decision, Event, Explanation, Faction, Funnel, Fx,
    Hit, Intercept, Meeting, Outline, Overlap, PlacedShape, Pose, Query, Reason, Shape, Stage,
    Strike, Tags, TaskId, TaskState, Unit, UnitId, Vec2, Verdict, narrow::Separation,
};

use super::{Big, Definition, Out, Reals, Tape, Wholes};
use crate::calls::queries::Columns;
use crate::calls::replay::Reader;
use crate::describe::{Interface, Key};
use crate::input::Bytes;
use crate::tape::RECORD;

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

        pub fn describe() -> Vec<Interface> {
            vec![$(Interface {
                name: stringify!($name),
                doc: &[$($doc),*],
                extends: Vec::new(),
                keys: vec![$(Key {
                    name: stringify!($key),
                    doc: &[$($key_doc),*],
                    ts: <$kind>::ts(),
                    is_optional: false,
                }),*],
            }),*]
        }
    };
}

results! {
    /// A unit as it is now.
    UnitState((id, unit) in (UnitId, Unit)) {
        id: UnitId = *id,
        shape: Definition<Shape> = Definition(unit.shape()),
        position: Vec2 = unit.position(),
        facing: Angle = unit.facing(),
        velocity: Vec2 = unit.velocity(),
        faction: Faction = unit.faction(),
        tags: Tags = unit.tags(),
        alive: bool = unit.is_alive(),
        invulnerable: bool = unit.is_invulnerable(),
        /// Null for any height.
        height: Option<[Fx; 2]> = unit.height().ends().map(Into::into),
        user: u64 = unit.user(),
        blocked_by: Tags = unit.blocked_by(),
        mass: Fx = unit.mass(),
    }
    /// A unit that a query found. Only a sweep has a time, point and normal.
    Hit(hit in Hit) {
        id: UnitId = hit.id(),
        distance: Fx = hit.distance(),
        /// The signed distance from the query's origin to the unit's edge, for falloff.
        edge_distance: Option<Fx> = hit.edge_distance(),
        time: Option<Fx> = hit.contact().map(|it| it.time()),
        point: Option<Vec2> = hit.contact().map(|it| it.point()),
        normal: Option<Vec2> = hit.contact().map(|it| it.normal()),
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
    }
    /// When and where two things first touch.
    Contact(it in Contact) {
        /// The part of the motion that was done, 0 to 1.
        time: Fx = it.time(),
        point: Vec2 = it.point(),
        normal: Vec2 = it.normal(),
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
    /// A box along the axes.
    Bounds(it in Bounds) {
        min: Vec2 = it.min(),
        max: Vec2 = it.max(),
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
    /// What became of one unit in one query, or in one tick of a task.
    Verdict(it in Verdict) {
        unit: UnitId = it.unit(),
        /// A sentence, such as `missed: 0.43 outside the arc`. Its wording may change.
        text: String = it.to_string(),
        /// Where it dropped out, or `"hit"`.
        stage: Stage = it.stage(),
        reason: Option<Reason> = it.reason(),
        /// The signed distance from the shape to the unit. For a sweep, the closest approach.
        gap: Option<Fx> = it.gap(),
        /// Where the unit is in the shape's frame.
        local: Vec2 = it.local(),
        distance: Fx = it.distance(),
        angle: Angle = it.angle(),
        time: Option<Fx> = it.contact().map(|it| it.time()),
        point: Option<Vec2> = it.contact().map(|it| it.point()),
        normal: Option<Vec2> = it.contact().map(|it| it.normal()),
        /// The body that hides the unit, or that stopped the projectile short of it.
        blocker: Option<UnitId> = it.blocker(),
        bounds: Bounds = it.bounds(),
    }
    /// How many units got how far.
    Funnel(it in Funnel) {
        scene: usize = it.scene(),
        broad: usize = it.broad(),
        filtered: usize = it.filtered(),
        tested: usize = it.tested(),
        hit: usize = it.hit(),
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
    /// A contact that a handler decides on.
    Strike(it in Strike) {
        task_id: TaskId = it.task(),
        task_user: u64 = it.task_user(),
        caster: Option<UnitId> = it.caster(),
        unit: UnitId = it.unit(),
        unit_user: u64 = it.unit_user(),
        /// The part of the tick that had passed, 0 to 1.
        time: Fx = it.time(),
        point: Option<Vec2> = it.contact().map(|it| it.point()),
        normal: Option<Vec2> = it.contact().map(|it| it.normal()),
        burst: bool = it.is_burst(),
        /// For a burst, the signed distance from its origin to the unit's edge.
        edge_distance: Option<Fx> = it.edge_distance(),
    }
    /// The fields that every event has.
    AnyEvent(it in Event) {
        kind: &'static str = it.kind(),
        /// The part of the tick that had passed, 0 to 1.
        time: Fx = it.time(),
        task_id: Option<TaskId> = it.task(),
        task_user: Option<u64> = it.task_user(),
        caster: Option<UnitId> = strike(it).and_then(Strike::caster),
        /// For an `end` or a `bounce`, the blocker.
        unit: Option<UnitId> = it.unit(),
        unit_user: Option<u64> = it.unit_user(),
        reason: Option<&'static str> = it.reason(),
        point: Option<Vec2> = it.contact().map(|it| it.point()),
        normal: Option<Vec2> = it.contact().map(|it| it.normal()),
        /// Where a projectile ended.
        position: Option<Vec2> = if let Event::End { position, .. } = it { *position } else { None },
        burst: bool = strike(it).is_some_and(Strike::is_burst),
        /// For a hit of a burst, the signed distance from its origin to the unit's edge.
        edge_distance: Option<Fx> = strike(it).and_then(Strike::edge_distance),
        /// The body that stopped a knockback.
        blocker: Option<UnitId> = if let Event::Bump(bump) = it { Some(bump.blocker()) } else { None },
        blocker_user: Option<u64> = if let Event::Bump(bump) = it { Some(bump.blocker_user()) } else { None },
        /// The place in the step's list of a command that was refused.
        command: Option<usize> = refusal(it).map(|it| it.0),
        /// Why it was refused, as an `ErrorCode`.
        code: Option<u32> = refusal(it).map(|it| it.1.code()),
        message: Option<String> = refusal(it).map(|it| it.1.to_string()),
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
    Ruling((task, unit, decision) in (TaskId, UnitId, Decision)) {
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

fn strike(event: &Event) -> Option<&Strike> {
    match event {
        Event::Hit(strike) | Event::Enter(strike) | Event::Bounce(strike) => Some(strike),
        Event::End { blocker, .. } => blocker.as_ref(),
        _ => None,
    }
}

fn refusal(event: &Event) -> Option<(usize, &hitlock::Error)> {
    if let Event::Refused { command, error, .. } = event { Some((*command, error)) } else { None }
}
