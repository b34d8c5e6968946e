//! Decides who is hit in a lockstep RTS or MOBA, with the same bits on every machine.
//!
//! ```
//! use hitlock::{Faction, Hits, Query, Shape, Unit, UnitId, World, fx, vec2};
//!
//! let (hero, creep) = (UnitId::new(1), UnitId::new(2));
//! let mut world = World::new();
//! world.insert(hero, Unit::circle(fx!(0.5))?)?;
//! world.insert(creep, Unit::circle(fx!(0.5))?.at(vec2!(2, 0)).with_faction(Faction::new(1)))?;
//!
//! let cleave = Query::overlap(Shape::sector(fx!(3.5), fx!(90))?).cast_by(hero);
//! let mut hits = Hits::new();
//! world.query(&cleave, &mut hits)?;
//! assert!(hits.ids().eq([creep]));
//! assert_eq!(world.explain(&cleave, creep)?.to_string(), "hit: 2 away, 0° off the facing");
//! # Ok::<(), hitlock::Error>(())
//! ```
//!
//! - [`Fx`], [`Vec2`], [`Angle`] and [`Rng`] are the maths, for a game's own use too.
//! - A [`World`] of [`Unit`]s answers a [`Query`], and [explains](World::explain) any miss.
//! - A [`Sim`] takes [`Command`]s, runs [`Task`]s and reports [`Event`]s, tick by tick. It rolls back
//!   to a [`Snapshot`].
//! - [`narrow`] tests one pair, for games with their own index.
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | quicker hashing, with the same digests. The core needs only `alloc` |
//! | `replay` | the module `replay`: recording, verifying and comparing; snapshots as bytes |
//! | `scene` | the module `scene`: scene files in TOML and JSON |
//! | `serde` | `Serialize` and `Deserialize` for the value types |
//! | `debug` | the module `debug`: the viewer's pictures, for a game's own debug view |
//! | `mint` | conversions from [`Vec2`] to float vectors, for renderers |
//! | `rayon` | `World::query_batch`; a step and `query_each` on several threads, with the same bits |
//! | `cli` | the `hitlock` command |
#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::disallowed_types, clippy::float_arithmetic)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod accessors;
mod broad;
#[cfg(feature = "debug")]
pub mod debug;
mod error;
#[doc(hidden)]
mod fields;
mod game;
mod id;
mod math;
mod movement;
pub mod narrow;
mod parallel;
mod prefetch;
mod printable;
#[cfg(feature = "replay")]
pub mod replay;
mod rules;
#[cfg(feature = "scene")]
pub mod scene;
#[cfg(feature = "serde")]
mod serde;
mod shape;
mod sim;
#[cfg(any(feature = "replay", feature = "scene", feature = "serde"))]
#[doc(hidden)]
pub mod text;
mod words;
mod world;

#[cfg(feature = "serde")]
pub use self::serde::*;
pub use error::Error;
pub use game::*;
pub use id::{TaskId, UnitId};
pub use math::*;
pub use movement::*;
pub use narrow::Contact;
pub use shape::{Bounds, Outline, PlacedBody, PlacedShape, Shape, ShapeKind};
pub use sim::*;
pub use world::*;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/concepts.md")]
struct Concepts;

#[cfg(doctest)]
#[doc = include_str!("../docs/walls.md")]
struct Walls;

#[cfg(doctest)]
#[doc = include_str!("../docs/crowds.md")]
struct Crowds;
