//! The types that are written and read.

use serde::de::{DeserializeSeed, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::guard::read_text;
use super::layout::{self, from_variant, to_variant};
use super::read::Reader;
use super::write::Written;
use crate::math::{Angle, Pose, Rng, Vec2};
use crate::sim::{
    Blockers, Cause, Command, Decision, EndReason, ExitReason, OnLost, Refusal, Task,
};
use crate::text::{Form, Mapped, Node, Schema, SchemaBuilder, schema};
use crate::world::{
    Faction, Filter, Height, Order, Query, RangeFrom, Reason, Space, Stage, Stops, Tags,
    TargetRadius, Targets, Unit, UnitChange,
};

/// A type that serde gets by its form.
pub(super) trait Sent: Mapped {
    /// The [variants](super::layout) that lead it in binary formats, if any do.
    const VARIANTS: Option<&'static Schema>;

    fn write<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (node, form) = match Self::VARIANTS.filter(|_| !out.is_human_readable()) {
            Some(variants) => (to_variant(self.to_node(), Self::FORM), Form::Choice(variants)),
            None => (self.to_node(), Self::FORM),
        };
        Written::new(&node, form).serialize(out)
    }

    fn read_node<'de, D: Deserializer<'de>>(input: D) -> Result<Node, D::Error> {
        match Self::VARIANTS.filter(|_| !input.is_human_readable()) {
            Some(variants) => {
                let variant = Reader::new(Form::Choice(variants)).deserialize(input)?;
                Ok(from_variant(variant, Self::FORM))
            }
            None => read_text(input, |input| Reader::new(Self::FORM).deserialize(input)),
        }
    }
}

macro_rules! sent {
    ($($(#[$doc:meta])* $type:ty $(=> $variants:expr)?,)*) => {$(
        impl Sent for $type {
            const VARIANTS: Option<&'static Schema> = sent!(@variants $($variants)?);
        }

        $(#[$doc])*
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                self.write(out)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                Self::from_node(&Self::read_node(input)?).map_err(Error::custom)
            }
        }
    )*};
    (@variants) => { None };
    (@variants $variants:expr) => {{
        static VARIANTS: Schema = $variants;
        Some(&VARIANTS)
    }};
}

sent! {
    /// `[x, y]`.
    Vec2,
    /// Its degrees.
    Angle,
    /// Its [bits](Tags::to_bits).
    Tags,
    /// Its [state](Rng::to_bits), which is not its seed.
    Rng,
    /// Its number, or `"none"`.
    Faction,
    /// As a scene's `wall`. In binary formats, its [bits](Stops::to_bits).
    Stops,
    /// `[low, high]` or `"any"`. In binary formats, an optional pair.
    Height,
    /// As in scene files.
    TargetRadius,
    /// The keys of a scene's `unit`, all optional, without `id`, `name` and `expect`. Tags are
    /// their bits, or [names](crate::Named).
    Unit => schema!("Layout", layout::of_record::<Unit>()),
    /// The keys of a [`Unit`] that it changes.
    UnitChange => schema!("Layout", layout::of_record::<UnitChange>()),
    /// The keys of a scene's `query` from `targets` to `height`, all optional. Tags are their bits,
    /// or [names](crate::Named).
    Filter => schema!("Layout", layout::of_record::<Filter>()),
    /// The keys of a scene's `query`, without `name` and `expect`. Tags are their bits, or
    /// [names](crate::Named). Reading one does not [check](Query::check) it, so it can be given a
    /// caster later.
    Query => schema!("Layout", layout::of_record::<Query>()),
    /// The keys of a scene's `task`, without `name` and `expect`, and with a `delay` in ticks in
    /// place of `start`. Tags are their bits, or [names](crate::Named). Reading one does not
    /// [check](Task::check) it.
    Task => schema!("Layout", layout::of_record::<Task>()),
    /// A scene's `command` without its `tick`, such as `{ despawn = 7 }`. A `stop` and a `steer`
    /// have the task's id, and a `start` has an `id` and the keys of a [`Task`].
    ///
    /// A command that a step would refuse reads back as it is, so that every peer refuses it.
    Command => schema!("Command", layout::of_command()),
}

// Each is a variant that has its word as its name.
sent!(Space, Order, Targets, RangeFrom, OnLost, Blockers,);
sent!(Stage, Reason, Decision, EndReason, ExitReason, Refusal, Cause,);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Pose", expecting = "Pose", deny_unknown_fields)]
struct PoseKeys {
    position: Vec2,
    #[serde(default)]
    facing: Angle,
}

/// `{ position, facing }`, where the facing may be left out.
impl Serialize for Pose {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        PoseKeys { position: self.position(), facing: self.facing() }.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Pose {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        read_text(input, PoseKeys::deserialize).map(|keys| Self::new(keys.position, keys.facing))
    }
}
