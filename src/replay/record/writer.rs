//! Writing the ticks that are final, with as much state as the level asks for.

use alloc::vec::Vec;
use core::mem;
use std::io::Write;

use super::pending::PendingTick;
use super::{Level, Options};
use crate::game::GameFields;
use crate::replay::delta::Delta;
use crate::replay::field_changes::FieldChange;
use crate::replay::labels::Named;
use crate::replay::wire::{
    END, End, FileKind, Keyframe, OPENING, Opening, STATE, Sink, TICK, TickCodec,
};
use crate::replay::{Error, Labels};
use crate::sim::{Sim, Snapshot};

#[derive(Debug)]
pub(super) struct Writer<W> {
    pub(super) sink: Sink<W>,
    codec: TickCodec,
    /// A world alone stores its changes, whatever the level that its opening names.
    pub(super) level: Level,
    keyframe_ticks: u64,
    pub(super) world_only: bool,
    pub(super) first_tick: u64,
    /// The number of the first tick that is not written.
    pub(super) next_tick: u64,
    /// That of the last tick that is written.
    pub(super) checksum: u64,
    /// The state at the last tick that came with one.
    pub(super) state: Snapshot,
    /// The same state, for a simulation at [`Level::Changes`], in a form that can be searched.
    mirror: Sim,
    /// As they were last reported.
    fields: GameFields,
    /// The names from ticks, which keyframes repeat.
    labels: Labels,
}

impl<W: Write> Writer<W> {
    pub(super) fn new(
        output: W,
        start: Snapshot,
        options: Options,
        world_only: bool,
    ) -> Result<Self, Error> {
        let Options { level, keyframe_ticks, content, labels, game_header, .. } = options;
        let mut sink = Sink::new(output, FileKind::REPLAY, start.world.rules, content)?;
        sink.send(OPENING, &Opening { level, world_only, labels, game_header })?;
        let has_mirror = level == Level::Changes && !world_only;
        let mut writer = Self {
            sink,
            codec: TickCodec::default(),
            level: if world_only { Level::Changes } else { level },
            keyframe_ticks,
            world_only,
            first_tick: start.tick,
            next_tick: start.tick,
            checksum: 0,
            mirror: if has_mirror { Sim::from(&start) } else { Sim::default() },
            state: start,
            fields: GameFields::new(),
            labels: Labels::new(),
        };
        writer.write_keyframe(writer.first_tick).map(|()| writer)
    }

    pub(super) fn is_keyframe(&self, tick: u64) -> bool {
        self.level != Level::Checksums
            && tick > self.first_tick
            && tick.is_multiple_of(self.keyframe_ticks)
    }

    /// Leaves in `pending` only what is of no more use.
    pub(super) fn write(&mut self, pending: &mut PendingTick) -> Result<(), Error> {
        let is_keyframe = self.is_keyframe(self.next_tick);
        self.add_changes(pending);
        let PendingTick { tick, logs, .. } = pending;
        if self.level != Level::Checksums && self.keyframe_ticks > 0 {
            self.labels.extend(&tick.labels);
        }
        tick.inputs.sort_by_key(|input| input.0);
        self.sink.send_with(TICK, |out| self.codec.encode(tick, logs, out))?;
        (self.next_tick, self.checksum) = (self.next_tick + 1, tick.checksum);
        if is_keyframe {
            self.write_keyframe(self.next_tick - 1)?;
        }
        Ok(())
    }

    fn add_changes(&mut self, pending: &mut PendingTick) {
        let PendingTick { tick, state, has_state, fields, .. } = pending;
        if *has_state {
            if self.level == Level::Changes && !self.world_only {
                tick.changes = Some(Delta::between(&self.mirror, state));
                self.mirror.restore(state);
            }
            mem::swap(&mut self.state, state);
        }
        if tick.fields_checksum.is_some() && self.level != Level::Checksums {
            tick.field_changes = FieldChange::between(&self.fields, fields);
            mem::swap(&mut self.fields, fields);
        }
    }

    fn write_keyframe(&mut self, tick: u64) -> Result<(), Error> {
        let state = Delta::whole(&self.state);
        if self.labels.outnumber(state.units.len() + state.tasks.len()) {
            self.labels.0.retain(|&(kind, id), _| match kind {
                Named::Unit => state.units.binary_search_by_key(&id, |unit| unit.0.get()).is_ok(),
                Named::Task => state.tasks.binary_search_by_key(&id, |task| task.id.get()).is_ok(),
                Named::Tag => true,
            });
        }
        let game_fields = FieldChange::between(&GameFields::new(), &self.fields);
        let labels = self.labels.clone();
        let mut keyframe = Keyframe { tick, state, game_fields, labels, ..Keyframe::default() };
        self.codec.restart(&mut keyframe, self.level == Level::Changes);
        Ok(self.sink.send(STATE, &keyframe)?)
    }

    pub(super) fn end(&mut self) -> Result<(), Error> {
        Ok(self.sink.send(END, &self.ending())?)
    }

    fn ending(&self) -> End {
        let last_tick = self.next_tick - 1;
        let is_stored = last_tick == self.first_tick || self.is_keyframe(last_tick);
        let keyframe =
            (self.level == Level::Keyframes && !is_stored).then(|| Delta::whole(&self.state));
        End { last_tick, keyframe }
    }
}

impl Writer<Vec<u8>> {
    /// What is written, as if it ended here.
    pub(super) fn ended_copy(&self) -> Result<Vec<u8>, Error> {
        if self.next_tick == self.first_tick {
            return Err(Error::usage(
                "no tick is written yet: end one, and with rollback confirm it",
            ));
        }
        let mut sink = self.sink.clone();
        sink.send(END, &self.ending())?;
        Ok(sink.output)
    }
}
