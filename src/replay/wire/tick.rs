//! A tick's message. Its number and role follow from its place in the file.

use alloc::vec::Vec;
use core::mem;

use super::changes::{Edit, put_change, put_edits, take_change};
use super::codec::{Format, Input, Output, Wire};
use super::commands::{CommandLog, take_commands};
use super::mask::{PutFields, TakeFields};
use super::message::Keyframe;
use super::moves::MoveTracker;
use super::numbers::Checksum;
use super::queries::{QueryLog, put_queries, take_queries};
use crate::id::UnitId;
use crate::math::Vec2;
use crate::replay::error::ensure;
use crate::replay::tick::{FieldsChecksum, join_inputs};
use crate::replay::{Error, RecordedQuery, Tick};

/// A tick's long lists, in the forms that are quick to note and to write.
#[derive(Debug, Default)]
pub(crate) struct Logs {
    pub(crate) command_log: CommandLog,
    pub(crate) edits: Vec<Edit>,
    pub(crate) query_log: QueryLog,
}

/// What a tick is stored against: the ticks since the last keyframe. Format 1 makes no use of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct TickCodec {
    commands: MoveTracker,
    state: MoveTracker,
    /// Those of the last tick that had any: a reader's, and a writer's.
    queries: Vec<RecordedQuery>,
    query_log: QueryLog,
}

fn positions(keyframe: &Keyframe) -> impl ExactSizeIterator<Item = (UnitId, Vec2)> {
    keyframe.state.units.iter().map(|(id, unit)| (*id, unit.position.unwrap_or_default()))
}

impl TickCodec {
    pub(crate) fn at(keyframe: &Keyframe) -> Result<Self, Error> {
        let commands = MoveTracker::new(positions(keyframe), &keyframe.command_moves)?;
        let state = MoveTracker::new(positions(keyframe), &keyframe.state_moves)?;
        Ok(Self { commands, state, ..Self::default() })
    }

    /// Adds to a keyframe what it keeps, and forgets the rest, as a reader will.
    pub(crate) fn restart(&mut self, keyframe: &mut Keyframe, stores_changes: bool) {
        keyframe.command_moves = self.commands.restart(positions(keyframe));
        if stores_changes {
            keyframe.state_moves = self.state.restart(positions(keyframe));
        }
        self.query_log.clear();
    }

    /// Writes a tick with these lists in place of its own. What it leaves in either is of no more use.
    pub(crate) fn encode(&mut self, tick: &mut Tick, logs: &mut Logs, out: &mut Output) {
        let Self { commands, state, query_log: earlier, .. } = self;
        let Logs { command_log, edits, query_log } = logs;
        [&mut *commands, state].into_iter().for_each(MoveTracker::begin_round);
        Checksum(tick.checksum).put(out);
        PutFields::new(out)
            .option(&tick.own_checksum.map(Checksum))
            .with(command_log.len() > 0, |out| command_log.put(commands, out))
            .nonzero(&tick.decisions)
            .nonzero(&tick.events)
            .with(!edits.is_empty(), |out| put_edits(state, edits, out))
            .with(!query_log.is_empty(), |out| put_queries(earlier, query_log, out))
            .with(tick.changes.is_some(), |out| {
                tick.changes.iter_mut().for_each(|changes| put_change(state, changes, out));
            })
            .flag(&false) // The keyframe of format 1.
            .nonzero(&tick.labels)
            .nonzero(&tick.inputs)
            .flag(&false) // The fields' checksum by type.
            .nonzero(&tick.field_changes)
            .option(&tick.fields_checksum.map(|checksum| Checksum(checksum.sum)))
            .flag(&!tick.inputs.is_sorted_by(|a, b| a.0 < b.0));
        if !query_log.is_empty() {
            mem::swap(earlier, query_log);
        }
    }

    /// About how much memory it takes, beside one tick's queries.
    pub(crate) const fn bytes(&self) -> usize {
        128 * (self.commands.len() + self.state.len())
    }

    /// After an error this must not be used.
    pub(crate) fn decode(&mut self, input: &mut Input<'_>) -> Result<Tick, Error> {
        let Self { commands, state, queries, .. } = self;
        [&mut *commands, state].into_iter().for_each(MoveTracker::begin_round);
        let (Checksum(checksum), format) = (input.take()?, input.format);
        let mut fields = TakeFields::new(input, "tick", [9, 14])?;
        let sum = |is_by_type| move |Checksum(sum)| FieldsChecksum { sum, is_by_type };
        let mut tick = Tick {
            checksum,
            own_checksum: fields.option()?.map(|Checksum(own)| own),
            commands: fields.or_default(|input| take_commands(commands, input))?,
            decisions: fields.nonzero()?,
            events: fields.nonzero()?,
            edits: fields.or_default(|input| input.list(|input| take_change(state, input)))?,
            queries: fields.or_default(|input| take_queries(queries, input))?,
            changes: fields.with(|input| take_change(state, input))?,
            keyframe: fields.option()?,
            labels: fields.nonzero()?,
            inputs: fields.nonzero()?,
            fields_checksum: fields.option()?.map(sum(true)),
            field_changes: fields.nonzero()?,
            ..Tick::default()
        };
        if let Some(by_value) = fields.option()?.map(sum(false)) {
            let by_type = tick.fields_checksum.replace(by_value);
            ensure(by_type.is_none(), "the game's fields have two checksums")?;
        }
        let may_repeat = fields.flag()?;
        let is_sorted = tick.inputs.is_sorted_by(|a, b| a.0 < b.0 || may_repeat && a.0 == b.0);
        ensure(is_sorted, "the inputs are out of order, or one is there twice")?;
        tick.joined_inputs = join_inputs(&tick.inputs);
        ensure(format == Format::One || tick.keyframe.is_none(), "a keyframe is inside a tick")?;
        if !tick.queries.is_empty() {
            queries.clone_from(&tick.queries);
        }
        Ok(tick)
    }
}
