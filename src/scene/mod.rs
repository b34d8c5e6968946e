//! Scene files: units, named queries, tasks and commands, as TOML or JSON. [`parse_task`] and its
//! like read single values in the same spelling.
//!
//! ```
//! use hitlock::scene::Scene;
//! use hitlock::{Event, Sim};
//!
//! let scene = Scene::parse(
//!     r#"
//!     ticks = 5
//!     unit = [{ id = 1, position = [9.5, 0], radius = 0.25 }]
//!     task = [{ name = "bolt", shape = { kind = "point" }, velocity = [3, 0], range = 10 }]
//!     "#,
//! )?;
//! let (mut sim, mut events) = (Sim::new(scene.world().clone()), Vec::new());
//! for tick in 1..=4 {
//!     sim.step(scene.commands(tick), &mut events);
//! }
//! assert!(matches!(events[0], Event::Hit(_)));
//! # Ok::<(), hitlock::scene::SceneError>(())
//! ```

mod build;
mod entry;
mod error;
mod names;
mod read;
mod schedule;
mod state;
mod syntax;
mod warnings;
mod write;

pub use entry::{SceneQuery, SceneTask};
pub use error::SceneError;
pub use read::{parse_abilities, parse_command, parse_query, parse_task, parse_unit};
pub use state::Scene;
