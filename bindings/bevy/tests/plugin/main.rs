//! The plugin, used as a game uses it. One program, since each takes long to link.

mod bodies;
mod drawing;
mod handler;
#[cfg(feature = "ggrs")]
mod peers;
mod recording;
mod support;
