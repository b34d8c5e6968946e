//! The messages other than ticks.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::codec::{Format, Input, Output, Wire};
use super::mask::{PutFields, TakeFields};
use super::moves::Predictions;
use crate::replay::delta::Delta;
use crate::replay::field_changes::FieldChange;
use crate::replay::labels::Named;
use crate::replay::{Error, Labels, Level};

codes!(Level, "level", 3);
codes!(Named, "label", 3);
stored_as!(
    Labels,
    Vec<((Named, u64), String)>,
    |labels| labels.0.clone().into_iter().collect(),
    |names| Ok(Labels(BTreeMap::from_iter(names)))
);

/// A replay's first message.
#[derive(Debug)]
pub(crate) struct Opening {
    pub(crate) level: Level,
    pub(crate) world_only: bool,
    pub(crate) labels: Labels,
    pub(crate) game_header: Vec<u8>,
}

record!(Opening, "opening", 2, { level; world_only: flag, labels: nonzero, game_header: nonzero });

/// A whole state. In format 2 it has all that a reader needs to go on from there.
#[derive(Debug, Default)]
pub(crate) struct Keyframe {
    pub(crate) tick: u64,
    pub(crate) state: Delta,
    /// Those of the commands' moves, and of the stored state's.
    pub(crate) predictions: [Predictions; 2],
    pub(crate) game_fields: Vec<FieldChange>,
    pub(crate) labels: Labels,
}

impl Keyframe {
    pub(crate) fn new(tick: u64, state: Delta) -> Self {
        Self { tick, state, ..Self::default() }
    }
}

impl Wire for Keyframe {
    fn put(&self, out: &mut Output) {
        self.tick.put(out);
        self.state.put(out);
        PutFields::new(out)
            .nonzero(&self.predictions[0])
            .nonzero(&self.predictions[1])
            .nonzero(&self.game_fields)
            .nonzero(&self.labels);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let (tick, state) = input.take()?;
        if input.format == Format::One {
            return Ok(Self::new(tick, state));
        }
        let mut fields = TakeFields::new(input, "keyframe", [4; 2])?;
        let predictions = [fields.nonzero()?, fields.nonzero()?];
        Ok(Self {
            tick,
            state,
            predictions,
            game_fields: fields.nonzero()?,
            labels: fields.nonzero()?,
        })
    }
}

/// A file's last message.
#[derive(Debug)]
pub(crate) struct End {
    pub(crate) last_tick: u64,
    /// The state at the last tick.
    pub(crate) keyframe: Option<Delta>,
}

record!(End, "end", 1, { last_tick; keyframe: option });
