//! Exact hit detection.
#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::disallowed_types, clippy::float_arithmetic)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod broad;
mod error;
mod id;
mod math;
pub mod narrow;
#[cfg(feature = "replay")]
pub mod replay;
#[cfg(feature = "scene")]
pub mod scene;
mod shape;
mod sim;
mod world;

pub use error::Error;
pub use id::{TaskId, UnitId};
pub use math::{Angle, Fx, ParseFxError, Pose, Rng, Vec2};
pub use narrow::Contact;
pub use shape::{Bounds, Outline, PlacedBody, PlacedShape, Shape, ShapeKind};
pub use sim::{
    Command, Decision, EndReason, Event, ExitReason, Refusal, Sim, Snapshot, Strike, SyncError,
    SyncTest, Task, TaskState,
};
pub use world::{
    Explanation, Faction, Filter, Funnel, Height, Hit, HitIter, Hits, Order, Query, QueryKind,
    Reason, Rules, Settings, Space, Stage, Tags, TargetRadius, Targets, Unit, UnitChange, Verdict,
    World,
};
