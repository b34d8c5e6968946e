//! What the viewer draws, for a game's own debug view.
//!
//! A [`Moment`] is one tick of a game. A [`Look`] is what one task or query did in it, and a
//! [`Picture`] is that as lines to draw. An [`Exposure`] gathers many ticks in one picture, and a
//! [`Film`] animates them.
//!
//! ```
//! use hitlock::debug::{Moment, Subject};
//! use hitlock::{Command, Query, Shape, Sim, Task, TaskId, Unit, UnitId, fx, vec2};
//!
//! let (mut sim, nova, creep) = (Sim::default(), TaskId::new(1), UnitId::new(1));
//! let commands = [
//!     Command::spawn(creep, Unit::point().at(vec2!(3, 4))),
//!     Command::start(nova, Task::new(Query::overlap(Shape::circle(fx!(4.5))?))),
//! ];
//! let look = Moment::new(&sim, &commands).look(Some(Subject::Task(nova)));
//! sim.step(&commands, &mut Vec::new());
//!
//! assert_eq!(look.verdict(creep).unwrap().gap(), Some(fx!(0.5)));
//! for line in look.picture().lines() {
//!     println!("{:?} in {:?}", line.points(), line.colour());
//! }
//! # Ok::<(), hitlock::Error>(())
//! ```

mod detours;
mod look;
mod picture;
mod played_tick;
mod script;
mod task_path;
#[doc(hidden)]
pub mod tools;

pub use look::{Look, Subject};
pub use picture::{Exposure, Film, Line, Picture, Role};
pub use played_tick::Moment;

/// What a module of `std` would have without asking.
mod prelude {
    pub(super) use std::prelude::rust_2024::*;
    pub(super) use std::{format, vec};
}
