//! What steps and replays report.

use hitlock as rs;
use rs::{Event, TaskId, UnitId};

use super::Contact;
use crate::defs::Shape;
use crate::status::Status;
use crate::values::{Angle, Bool, Fx, Opt, Vec2};
use crate::words::{EndReason, ExitReason, Refusal, optional_number};

/// What happened. Later versions may add kinds.
pub type EventKind = u32;
/// A task hit a unit.
pub const HL_EVENT_KIND_HIT: EventKind = 0;
/// A unit came into an aura.
pub const HL_EVENT_KIND_ENTER: EventKind = 1;
/// A unit is no longer in an aura.
pub const HL_EVENT_KIND_EXIT: EventKind = 2;
/// A task ended.
pub const HL_EVENT_KIND_END: EventKind = 3;
/// A command changed nothing.
pub const HL_EVENT_KIND_REFUSED: EventKind = 4;
/// A projectile was reflected by a blocker.
pub const HL_EVENT_KIND_BOUNCE: EventKind = 5;
/// A knockback was stopped by a body.
pub const HL_EVENT_KIND_BUMP: EventKind = 6;

/// Something that happened in a step. Fields that do not apply to its kind are zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SimEvent {
    /// What happened.
    pub kind: EventKind,
    /// Whether it is a hit of the task's burst.
    pub is_burst: Bool,
    /// The part of the tick that had passed, 0 to 1.
    pub time: Fx,
    /// The task that it is about.
    pub task: u64,
    /// That task's user value.
    pub task_user: u64,
    /// The unit that was hit, entered, exited or was knocked back, or that a refused command names.
    pub unit: u64,
    /// That unit's user value.
    pub unit_user: u64,
    /// The task's caster, for a hit, an enter, a bounce or a block.
    pub caster: Opt<u64>,
    /// The body that ended or reflected a projectile, or stopped a knockback.
    pub blocker: Opt<u64>,
    /// That body's user value.
    pub blocker_user: u64,
    /// Of a swept hit or enter, a block, a bounce or a bump.
    pub contact: Opt<Contact>,
    /// For a hit of a burst, the signed distance from its origin to the unit's edge.
    pub edge_distance: Opt<Fx>,
    /// Where a projectile ended.
    pub position: Opt<Vec2>,
    /// Why the task ended.
    pub end_reason: EndReason,
    /// Why the unit exited.
    pub exit_reason: ExitReason,
    /// Why the command was refused.
    pub refusal: Refusal,
    /// The error that the command was refused with.
    pub error: Status,
    /// The refused command's place among the step's, from 0.
    pub command: u64,
    /// For later versions.
    pub reserved: [u64; 4],
}

impl From<&Event> for SimEvent {
    fn from(event: &Event) -> Self {
        let mut own = Self {
            time: event.time().into(),
            task: event.task().map_or(0, TaskId::get),
            task_user: event.task_user().unwrap_or(0),
            unit: event.unit().map_or(0, UnitId::get),
            unit_user: event.unit_user().unwrap_or(0),
            contact: event.contact().into(),
            ..Self::default()
        };
        own.kind = match event {
            Event::Hit(strike) => own.struck(strike, HL_EVENT_KIND_HIT),
            Event::Enter(strike) => own.struck(strike, HL_EVENT_KIND_ENTER),
            Event::Bounce(strike) => {
                own.blocked(strike);
                HL_EVENT_KIND_BOUNCE
            }
            Event::Exit { reason, .. } => {
                own.exit_reason = optional_number(Some(*reason), rs::ExitReason::code);
                HL_EVENT_KIND_EXIT
            }
            Event::End { reason, position, blocker, .. } => {
                blocker.iter().for_each(|strike| own.blocked(strike));
                own.end_reason = optional_number(Some(*reason), rs::EndReason::code);
                own.position = (*position).into();
                HL_EVENT_KIND_END
            }
            Event::Refused { command, reason, error, .. } => {
                own.refusal = optional_number(Some(*reason), rs::Refusal::code);
                (own.command, own.error) = (*command as u64, error.code());
                HL_EVENT_KIND_REFUSED
            }
            Event::Bump(bump) => {
                own.blocker = Some(bump.blocker().get()).into();
                own.blocker_user = bump.blocker_user();
                HL_EVENT_KIND_BUMP
            }
            _ => EventKind::MAX,
        };
        own
    }
}

impl SimEvent {
    fn struck(&mut self, strike: &rs::Strike, kind: EventKind) -> EventKind {
        self.caster = strike.caster().map(UnitId::get).into();
        self.is_burst = strike.is_burst().into();
        self.edge_distance = strike.edge_distance().into();
        kind
    }

    fn blocked(&mut self, strike: &rs::Strike) {
        self.caster = strike.caster().map(UnitId::get).into();
        self.blocker = Some(strike.unit().get()).into();
        (self.blocker_user, self.unit, self.unit_user) = (strike.unit_user(), 0, 0);
    }
}

/// A task's contact with a unit, for the handler to decide on.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Strike {
    /// The task.
    pub task: u64,
    /// The task's user value.
    pub task_user: u64,
    /// The task's caster, unless it has none or that is gone.
    pub caster: Opt<u64>,
    /// The unit.
    pub unit: u64,
    /// The unit's user value.
    pub unit_user: u64,
    /// The part of the tick that has passed, 0 to 1.
    pub time: Fx,
    /// For a swept task: when and where.
    pub contact: Opt<Contact>,
    /// For a hit of a burst, the signed distance from its origin to the unit's edge.
    pub edge_distance: Opt<Fx>,
    /// Whether it is a hit of the task's burst.
    pub is_burst: Bool,
    /// Whether the unit is a blocker that the projectile has reached. To accept then stops or
    /// bounces the shot, and to decline lets it pass.
    pub is_blocker: Bool,
    /// For later versions.
    pub reserved: [u64; 4],
}

impl Strike {
    pub(crate) fn new(strike: &rs::Strike, is_blocker: bool) -> Self {
        Self {
            task: strike.task().get(),
            task_user: strike.task_user(),
            caster: strike.caster().map(UnitId::get).into(),
            unit: strike.unit().get(),
            unit_user: strike.unit_user(),
            time: strike.time().into(),
            contact: strike.contact().into(),
            edge_distance: strike.edge_distance().into(),
            is_burst: strike.is_burst().into(),
            is_blocker: is_blocker.into(),
            reserved: Default::default(),
        }
    }
}

/// A task that is running or waiting.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TaskState {
    /// Its id.
    pub id: u64,
    /// Its user value.
    pub user: u64,
    /// The first tick in which it acts.
    pub first_tick: u64,
    /// Its hits so far.
    pub hits: u64,
    /// Its bounces so far.
    pub bounces: u32,
    /// The unit that it homes on.
    pub target: Opt<u64>,
    /// A projectile's velocity, once it is launched.
    pub velocity: Opt<Vec2>,
    /// Its shape as it has grown, for drawing.
    pub shape: Shape,
    /// Where that shape stands, unless its caster is gone.
    pub position: Opt<Vec2>,
    /// How that shape is turned.
    pub facing: Angle,
    /// For later versions.
    pub reserved: [u64; 4],
}

impl TaskState {
    pub(crate) fn new(sim: &rs::Sim, state: &rs::TaskState) -> Self {
        let pose = sim.task_shape(state.id()).map(|shape| shape.pose());
        Self {
            id: state.id().get(),
            user: state.task().user(),
            first_tick: state.first_tick(),
            hits: state.hits(),
            bounces: state.bounces(),
            target: state.target().map(UnitId::get).into(),
            velocity: state.velocity().into(),
            shape: (&state.task().shape_at(sim.tick().saturating_sub(state.first_tick()))).into(),
            position: pose.map(rs::Pose::position).into(),
            facing: pose.map(|pose| pose.facing().into()).unwrap_or_default(),
            reserved: Default::default(),
        }
    }
}

/// How far a replay agrees with this machine.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VerifiedTicks {
    /// The tick that the replay begins at.
    pub first_tick: Opt<u64>,
    /// The last tick up to which all matched.
    pub last_tick: Opt<u64>,
    /// The checksum at that tick.
    pub checksum: Opt<u64>,
    /// The first tick that comes out differently.
    pub mismatch_tick: Opt<u64>,
    /// For later versions.
    pub reserved: [u64; 4],
}
