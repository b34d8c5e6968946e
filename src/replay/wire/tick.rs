//! A tick's message. Its number and role follow from its place in the file.

use alloc::vec::Vec;

use super::asked::take_queries;
use super::codec::{Format, Input, Output};
use super::command::{Orders, take_commands};
use super::mask::{PutFields, TakeFields};
use super::message::Keyframe;
use super::motions::Motions;
use super::numbers::Checksum;
use super::questions::Questions;
use super::state::{Edit, put_change, put_edits, take_change};
use crate::replay::error::ensure;
use crate::replay::{Error, RecordedQuery, Tick};

/// A tick's long lists, in the forms that are quick to note and to write.
#[derive(Debug, Default)]
pub(crate) struct Lists {
    pub(crate) orders: Orders,
    pub(crate) edits: Vec<Edit>,
    pub(crate) questions: Questions,
}

/// What format 2 tells a tick by: the ticks since the last keyframe. It stays empty in format 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recent {
    commands: Motions,
    state: Motions,
    /// Those of the last tick that had any: a reader's, and a writer's.
    queries: Vec<RecordedQuery>,
    questions: Questions,
}

impl Recent {
    pub(crate) fn at(format: Format, keyframe: &Keyframe) -> Result<Self, Error> {
        if format == Format::One {
            return Ok(Self::default());
        }
        let units = keyframe.state.units.iter();
        let positions = units.map(|(id, unit)| (*id, unit.position.unwrap_or_default()));
        let [commands, state] =
            keyframe.habits.each_ref().map(|habits| Motions::new(positions.clone(), habits));
        Ok(Self { commands: commands?, state: state?, ..Self::default() })
    }

    /// Adds to a keyframe what it keeps, and forgets the rest, as a reader will.
    pub(crate) fn restart(&mut self, format: Format, keyframe: &mut Keyframe) {
        let ids = keyframe.state.units.iter().map(|(id, _)| *id);
        keyframe.habits = [&self.commands, &self.state].map(|motions| motions.habits(ids.clone()));
        *self = Self::at(format, keyframe).expect("the habits are those of its units");
    }

    /// Writes a tick with these lists in place of its own, and swaps the questions for older ones.
    pub(crate) fn encode(&mut self, tick: &Tick, lists: &mut Lists, out: &mut Output) {
        let Self { commands, state, questions: earlier, .. } = self;
        let Lists { orders, edits, questions } = lists;
        [&mut *commands, state].into_iter().for_each(Motions::begin_round);
        out.encode(&Checksum(tick.checksum));
        PutFields::new(out)
            .option(&tick.own_checksum.map(Checksum))
            .with(orders.len() > 0, |out| orders.put(commands, out))
            .nonzero(&tick.rulings)
            .nonzero(&tick.events)
            .with(!edits.is_empty(), |out| put_edits(state, edits, out))
            .with(!questions.is_empty(), |out| questions.put(earlier, out))
            .with(tick.changes.is_some(), |out| {
                tick.changes.iter().for_each(|changes| put_change(state, changes, out));
            })
            .option(&tick.keyframe)
            .nonzero(&tick.labels)
            .nonzero(&tick.inputs)
            .option(&tick.fields_checksum.map(Checksum))
            .nonzero(&tick.field_changes);
        if out.format == Format::Two && !questions.is_empty() {
            core::mem::swap(earlier, questions);
        }
    }

    /// After an error it must not be used.
    pub(crate) fn decode(&mut self, format: Format, message: &[u8]) -> Result<Tick, Error> {
        [&mut self.commands, &mut self.state].into_iter().for_each(Motions::begin_round);
        let tick = Input::read(format, message, |input| self.take(input))?;
        if format == Format::Two && !tick.queries.is_empty() {
            self.queries.clone_from(&tick.queries);
        }
        ensure(format == Format::One || tick.keyframe.is_none(), "a keyframe is inside a tick")?;
        let is_sorted = tick.inputs.is_sorted_by(|a, b| a.0 < b.0);
        ensure(is_sorted, "the inputs are out of order, or one is there twice").map(|()| tick)
    }

    fn take(&mut self, input: &mut Input<'_>) -> Result<Tick, Error> {
        let Self { commands, state, queries, .. } = self;
        let Checksum(checksum) = input.take()?;
        let mut fields = TakeFields::new(input, "a tick", [9, 12])?;
        Ok(Tick {
            checksum,
            own_checksum: fields.option()?.map(|Checksum(own)| own),
            commands: fields.with(|input| take_commands(commands, input))?.unwrap_or_default(),
            rulings: fields.nonzero()?,
            events: fields.nonzero()?,
            edits: fields
                .with(|input| input.list(|input| take_change(state, input)))?
                .unwrap_or_default(),
            queries: fields.with(|input| take_queries(queries, input))?.unwrap_or_default(),
            changes: fields.with(|input| take_change(state, input))?,
            keyframe: fields.option()?,
            labels: fields.nonzero()?,
            inputs: fields.nonzero()?,
            fields_checksum: fields.option()?.map(|Checksum(own)| own),
            field_changes: fields.nonzero()?,
            ..Tick::blank()
        })
    }
}

/// What a tick of format 1 has, as its mask tells.
pub(crate) struct Sections {
    pub(crate) has_keyframe: bool,
    pub(crate) has_labels: bool,
}

impl Sections {
    pub(crate) fn of(message: &[u8]) -> Result<Self, Error> {
        let (_, mask): (Checksum, u32) = Input { bytes: message, format: Format::One }.take()?;
        Ok(Self { has_keyframe: mask >> 7 & 1 == 1, has_labels: mask >> 8 & 1 == 1 })
    }
}
