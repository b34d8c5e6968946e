//! The options that text spells as words.

use serde::{Deserialize, Serialize};

use super::mirror::{Mirror, mirrored, mirrors};
use crate::error::Error;
use crate::math::Fx;
use crate::sim::Task;
use crate::world::{Order, Space, TargetRadius, Targets};

macro_rules! words {
    ($($type:ident as $mirror:ident { $($variant:ident $(($field:ident))? = $word:literal),* })*) => {$(
        #[derive(Serialize, Deserialize)]
        enum $mirror {
            $(#[serde(rename = $word)] $variant $((words!(@type $field)))?),*
        }

        mirrors! {
            $type as $mirror:
                |&value| match value {
                    $($type::$variant $(($field))? => Self::$variant $(($field))?),*
                },
                |word| Ok(match word {
                    $(Self::$variant $(($field))? => $type::$variant $(($field))?),*
                });
        }

        mirrored! {
            /// As in scene files.
            $type as $mirror
        }
    )*};
    (@type radius) => { Fx };
}

words! {
    Space as SpaceWord { Caster = "caster", World = "world" }
    Order as OrderWord { Distance = "distance", Id = "id" }
    Targets as TargetsWord {
        Enemies = "enemies", Allies = "allies", Caster = "self", Others = "others", All = "all"
    }
    TargetRadius as TargetRadiusWord {
        Body = "body", Center = "center", Fixed(radius) = "fixed", AtLeast(radius) = "at_least"
    }
}

/// A task's, in ticks.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Duration(pub(super) u64);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a duration is a number of ticks or \"forever\"")]
enum DurationText {
    Ticks(u64),
    Word(Forever),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Forever {
    Forever,
}

mirrored!(Duration as DurationText, u64);

mirrors! {
    Duration as u64: |duration| duration.0, |ticks| Ok(Duration(ticks));
    Duration as DurationText:
        |duration| match duration.0 {
            Task::FOREVER => Self::Word(Forever::Forever),
            ticks => Self::Ticks(ticks),
        },
        |text| Ok(Duration(match text {
            Self::Word(Forever::Forever) => Task::FOREVER,
            Self::Ticks(ticks) => ticks,
        }));
}
