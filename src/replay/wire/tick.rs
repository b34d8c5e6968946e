//! The messages of a replay.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::codec::{PutFields, TakeFields, Wire, codes, stored_as, take};
use crate::replay::delta::Delta;
use crate::replay::labels::Named;
use crate::replay::tick::RecordedHit;
use crate::replay::{Error, Labels, Level, RecordedQuery, Tick};

codes!(Level, "level", { Checksums = 0, Keyframes = 1, Changes = 2 });
codes!(Named, "label", { Unit = 0, Task = 1, Tag = 2 });
stored_as!(
    Labels,
    Vec<((Named, u64), String)>,
    |labels| labels.0.clone().into_iter().collect(),
    |names| Ok(Labels(BTreeMap::from_iter(names)))
);

/// A replay's first message.
#[derive(Debug)]
pub(in crate::replay) struct Opening {
    pub(in crate::replay) level: Level,
    pub(in crate::replay) world_only: bool,
    pub(in crate::replay) labels: Labels,
}

impl Wire for Opening {
    fn put(&self, out: &mut Vec<u8>) {
        self.level.put(out);
        PutFields::new(out).flag(self.world_only).nonzero(&self.labels);
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let level = take(input)?;
        let mut fields = TakeFields::new(input, "the opening", 2)?;
        Ok(Self { level, world_only: fields.flag(), labels: fields.nonzero()? })
    }
}

/// A file's last message.
#[derive(Debug)]
pub(in crate::replay) struct End {
    pub(in crate::replay) last_tick: u64,
    /// The state at the last tick.
    pub(in crate::replay) keyframe: Option<Delta>,
}

impl Wire for End {
    fn put(&self, out: &mut Vec<u8>) {
        self.last_tick.put(out);
        PutFields::new(out).option(&self.keyframe);
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let last_tick = take(input)?;
        Ok(Self { last_tick, keyframe: TakeFields::new(input, "the end", 1)?.option()? })
    }
}

impl Wire for RecordedHit {
    fn put(&self, out: &mut Vec<u8>) {
        (self.id, self.distance).put(out);
        PutFields::new(out).option(&self.contact);
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let (id, distance) = take(input)?;
        Ok(Self { id, distance, contact: TakeFields::new(input, "a query's hit", 1)?.option()? })
    }
}

impl Wire for RecordedQuery {
    fn put(&self, out: &mut Vec<u8>) {
        self.query.put(out);
        PutFields::new(out)
            .nonzero(&self.phase)
            .flag(self.is_refused)
            .nonzero(&self.hits)
            .option(&self.name);
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let query = take(input)?;
        let mut fields = TakeFields::new(input, "a recorded query", 4)?;
        Ok(Self {
            query,
            phase: fields.nonzero()?,
            is_refused: fields.flag(),
            hits: fields.nonzero()?,
            name: fields.option()?,
        })
    }
}

/// Its number and role follow from its place in the file.
impl Wire for Tick {
    fn put(&self, out: &mut Vec<u8>) {
        self.checksum.put(out);
        PutFields::new(out)
            .option(&self.game_checksum)
            .nonzero(&self.commands)
            .nonzero(&self.decisions)
            .nonzero(&self.events)
            .nonzero(&self.edits)
            .nonzero(&self.queries)
            .option(&self.changes)
            .option(&self.keyframe)
            .nonzero(&self.labels);
    }

    fn take(input: &mut &[u8]) -> Result<Self, Error> {
        let checksum = take(input)?;
        let mut fields = TakeFields::new(input, "a tick", 9)?;
        Ok(Self {
            checksum,
            game_checksum: fields.option()?,
            commands: fields.nonzero()?,
            decisions: fields.nonzero()?,
            events: fields.nonzero()?,
            edits: fields.nonzero()?,
            queries: fields.nonzero()?,
            changes: fields.option()?,
            keyframe: fields.option()?,
            labels: fields.nonzero()?,
            ..Self::blank()
        })
    }
}
