#![doc = include_str!("../README.md")]

mod abilities;
mod body;
mod drawing;
mod error;
mod handler;
mod messages;
mod orders;
mod plugin;
mod recording;
#[cfg(feature = "ggrs")]
mod rollback;
mod state;
mod step;
mod sync;

pub use abilities::Abilities;
pub use body::Body;
pub use drawing::{Follows, Layout, Overstep};
pub use error::Error;
pub use handler::{HitHandlerApp, Landing};
pub use hitlock;
pub use messages::{Hit, Refused, Report};
pub use orders::Orders;
pub use plugin::{HitlockPlugin, HitlockSystems};
pub use recording::Recording;
#[cfg(feature = "ggrs")]
pub use rollback::Confirmed;
pub use state::Hitlock;

/// The everyday names. Those of hitlock's that Bevy has too are renamed.
pub mod prelude {
    pub use hitlock::{
        Angle, Command as SimCommand, Decision, Event as SimEvent, Faction, Filter, Fx, HitLists,
        Hits, Query as HitQuery, Rng, Rules, Shape, Stops, Tags, Task, TaskId, Unit, UnitChange,
        UnitId, Vec2 as FxVec2, fx, vec2,
    };

    #[cfg(feature = "ggrs")]
    pub use crate::Confirmed;
    pub use crate::{
        Abilities, Body, Follows, Hit, HitHandlerApp, Hitlock, HitlockPlugin, HitlockSystems,
        Landing, Orders, Recording, Refused, Report,
    };
}
