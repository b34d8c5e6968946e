//! The one mapping between values and their keys, which scenes, serde, dumps and JavaScript share.
//!
//! A [`Mapped`] type has a [`Form`], which says what its text looks like, and converts to and from a
//! [`Node`]. A format only turns nodes into its own text and back: it knows no record's keys.
//!
//! This is public for hitlock's own bindings, and may change in any release.

mod command;
mod form;
mod node;
mod read;
mod records;
mod results;
mod shape;
mod tags;
mod values;

pub use form::{Form, Key, Schema};
#[cfg(feature = "serde")]
pub(crate) use form::{SchemaBuilder, schema};
pub use node::{Fault, Mapped, Node};
pub use read::{Besides, Known, Source, read, read_choice, read_node};
pub use results::{bump, refusal};
#[cfg(feature = "serde")]
pub(crate) use shape::with_shapes;
pub use tags::{find_tag, is_same_tag, repeated_tag};

pub use crate::fields::{Field, Kind, Record, Value};
pub use crate::printable::{is_unprintable, printable};
