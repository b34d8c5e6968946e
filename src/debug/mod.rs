//! What a debugger needs, for a game's own tools as for the `hitlock` command.
//!
//! A [`Timeline`] goes to any tick of a scene or a replay. A [`Moment`] is one tick, of a timeline or
//! of a running game. A [`Look`] is what one task or query did in it, and a [`Picture`] is that as
//! lines to draw. An [`Exposure`] gathers many ticks in one picture. [`Checks`] holds a scene to
//! what it expects.
//!
//! ```
//! use hitlock::debug::{Subject, Timeline};
//! use hitlock::scene::Scene;
//! use hitlock::{TaskId, UnitId};
//!
//! let scene = Scene::parse(
//!     r#"
//!     ticks = 5
//!     unit = [{ id = 1, position = [7, 1], radius = 0.5 }, { id = 2, position = [40, 0] }]
//!     task = [{ name = "bolt", shape = { kind = "point" }, velocity = [3, 0], range = 12 }]
//!     "#,
//! )?;
//! let (bolt, creep) = (Subject::Task(TaskId::new(1)), UnitId::new(1));
//! let mut timeline = Timeline::of_scene(scene);
//! let moment = timeline.moment(3)?;
//!
//! let look = moment.look(Some(bolt));
//! let verdict = look.explanation().and_then(|all| all.verdict(creep)).unwrap();
//! assert_eq!(verdict.to_string(), "missed: 0.5 outside the shape");
//! for line in look.picture().lines() {
//!     println!("{:?} in {:?}", line.points(), line.colour());
//! }
//!
//! let small = timeline.repro(&moment, Some(bolt), creep)?;
//! assert_eq!((small.world().len(), small.ticks()), (1, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoints;
mod courses;
mod edit;
mod error;
mod expect;
mod lives;
mod look;
mod moment;
mod names;
mod picture;
mod repro;
mod source;
mod timeline;
mod way;

pub use error::Error;
pub use expect::{Checks, with_expectations};
pub use look::{Look, Subject};
pub use moment::Moment;
pub use names::labels_of;
pub use picture::{Exposure, Line, Picture, Rim, Role};
pub use timeline::{Survey, Timeline};

/// What a module of `std` would have without asking.
mod prelude {
    pub(super) use std::prelude::rust_2024::*;
    pub(super) use std::{format, vec};
}
