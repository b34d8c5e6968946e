//! The messages other than ticks.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::codec::{Format, Input, Output, Wire, codes, stored_as};
use super::mask::{PutFields, TakeFields};
use super::motions::Habits;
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

impl Wire for Opening {
    fn put(&self, out: &mut Output) {
        self.level.put(out);
        PutFields::new(out).flag(self.world_only).nonzero(&self.labels).nonzero(&self.game_header);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let level = input.take()?;
        let mut fields = TakeFields::new(input, "the opening", [2, 3])?;
        Ok(Self {
            level,
            world_only: fields.flag(),
            labels: fields.nonzero()?,
            game_header: fields.nonzero()?,
        })
    }
}

/// A whole state. In format 2 it has all that a reader needs to go on from there.
#[derive(Debug, Default)]
pub(crate) struct Keyframe {
    pub(crate) tick: u64,
    pub(crate) state: Delta,
    /// Those of the commands' moves, and of the stored state's.
    pub(crate) habits: [Habits; 2],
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
        if out.format == Format::Two {
            PutFields::new(out)
                .nonzero(&self.habits[0])
                .nonzero(&self.habits[1])
                .nonzero(&self.game_fields)
                .nonzero(&self.labels);
        }
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let (tick, state) = input.take()?;
        if input.format == Format::One {
            return Ok(Self::new(tick, state));
        }
        let mut fields = TakeFields::new(input, "a keyframe", [4; 2])?;
        let habits = [fields.nonzero()?, fields.nonzero()?];
        Ok(Self { tick, state, habits, game_fields: fields.nonzero()?, labels: fields.nonzero()? })
    }
}

/// A file's last message.
#[derive(Debug)]
pub(crate) struct End {
    pub(crate) last_tick: u64,
    /// The state at the last tick.
    pub(crate) keyframe: Option<Delta>,
}

impl Wire for End {
    fn put(&self, out: &mut Output) {
        self.last_tick.put(out);
        PutFields::new(out).option(&self.keyframe);
    }

    fn take(input: &mut Input<'_>) -> Result<Self, Error> {
        let last_tick = input.take()?;
        Ok(Self { last_tick, keyframe: TakeFields::new(input, "the end", [1; 2])?.option()? })
    }
}
