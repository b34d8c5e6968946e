//! The values that are one or two numbers.

use serde::{Deserialize, Serialize};

use super::mirror::{Mirror, Pair, mirrored, mirrors};
use crate::error::Error;
use crate::math::{Angle, Fx, Pose, Rng, Vec2};
use crate::world::{Faction, Tags};

mirrored! {
    /// `[x, y]`.
    Vec2 as Pair<Fx>
}
mirrored! {
    /// Its degrees.
    Angle as Fx
}
mirrored! {
    /// `{ position, facing }`, where the facing may be left out.
    Pose as PoseKeys
}
mirrored! {
    /// Its [state](Rng::to_bits), which is not its seed.
    Rng as u64
}
mirrored! {
    /// Its [bits](Tags::to_bits).
    Tags as u64
}
mirrored! {
    /// Its number.
    Faction as u64, u8
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Pose", expecting = "Pose", deny_unknown_fields)]
struct PoseKeys {
    position: Vec2,
    #[serde(default)]
    facing: Angle,
}

mirrors! {
    Vec2 as Pair<Fx>: |vector| Pair([vector.x, vector.y]), |Pair([x, y])| Ok(Vec2::new(x, y));
    Angle as Fx: |angle| angle.degrees(), |degrees| Ok(Angle::from_degrees(degrees));
    Rng as u64: |rng| rng.to_bits(), |bits| Ok(Rng::from_bits(bits));
    Tags as u64: |tags| tags.to_bits(), |bits| Ok(Tags::from_bits(bits));
    Faction as u8: |faction| faction.get(), |number| u64::from(number).try_into();
    Faction as u64: |faction| faction.get().into(), |number| number.try_into();
    Pose as PoseKeys:
        |pose| PoseKeys { position: pose.position(), facing: pose.facing() },
        |keys| Ok(Pose::new(keys.position, keys.facing));
}
