//! Recording the match.

use std::fs::File;
use std::path::Path;

use bevy_app::AppExit;
use bevy_ecs::prelude::*;
use hitlock::replay::{self, ErrorKind, Labels, Options, Recorder};
use hitlock::{Event, Explanation, GameFields, Hits, Query, Sim, Step};

use crate::Error;

/// While this resource exists, each step is recorded, with the handler's decisions.
///
/// Remove it and call [`finish`](Self::finish) to end the replay; an [`AppExit`] does so too. If
/// the recording stops, as on a full disk or with too many ticks unconfirmed,
/// Bevy's error handler hears of it once, as an error to log, and the game goes on.
///
/// With `bevy_ggrs`, give it [`Options::with_rollback`] and insert it before the session starts.
#[derive(Resource, Debug)]
#[must_use = "insert it as a resource"]
pub struct Recording {
    output: Output,
    checksum: Option<u64>,
    fields: GameFields,
    /// Whether a step has been taken, and its tick not ended.
    is_open: bool,
    has_failed: bool,
}

#[derive(Debug)]
enum Output {
    File(Recorder<File>),
    Memory(Recorder<Vec<u8>>),
}

/// Evaluates an expression on the recorder, whatever it writes to.
macro_rules! with_recorder {
    ($recording:expr, $recorder:ident => $call:expr) => {
        match &mut $recording.output {
            Output::File($recorder) => $call,
            Output::Memory($recorder) => $call,
        }
    };
}

impl Recording {
    /// Records to a file, as [`Recorder::create`] does.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn create(
        path: impl AsRef<Path>,
        sim: &Sim,
        options: Options,
    ) -> Result<Self, replay::Error> {
        Recorder::create(path, sim, options).map(Output::File).map(Self::new)
    }

    /// Records to memory.
    ///
    /// # Errors
    /// As for [`Recorder::new`].
    pub fn in_memory(sim: &Sim, options: Options) -> Result<Self, replay::Error> {
        Recorder::new(Vec::new(), sim, options).map(Output::Memory).map(Self::new)
    }

    fn new(output: Output) -> Self {
        let fields = GameFields::new();
        Self { output, checksum: None, fields, is_open: false, has_failed: false }
    }

    /// A checksum of the game's own state, for the tick that ends next.
    pub const fn set_game_checksum(&mut self, checksum: u64) {
        self.checksum = Some(checksum);
    }

    /// The game's own state as named values, for the tick that ends next. Each tick starts empty.
    pub const fn fields(&mut self) -> &mut GameFields {
        &mut self.fields
    }

    /// See [`Recorder::input`]. Several for one player keep their order.
    ///
    /// # Errors
    /// If the recording has stopped.
    pub fn input(&mut self, player: u32, bytes: &[u8]) -> Result<(), replay::Error> {
        with_recorder!(self, recorder => recorder.input(player, bytes))
    }

    /// See [`Recorder::named_query`]. Peers that compare replays must ask in the same order.
    ///
    /// # Errors
    /// The query's own.
    pub fn query(
        &mut self,
        name: &str,
        sim: &Sim,
        query: &Query,
        hits: &mut Hits,
    ) -> Result<(), hitlock::Error> {
        with_recorder!(self, recorder => recorder.named_query(name, sim, query, hits))
    }

    /// See [`Recorder::add_labels`].
    pub fn add_labels(&mut self, labels: Labels) {
        with_recorder!(self, recorder => recorder.add_labels(labels));
    }

    /// See [`Recorder::confirm`]. With `bevy_ggrs`, the plugin does this.
    ///
    /// # Errors
    /// If the recording has stopped.
    pub fn confirm(&mut self, tick: u64) -> Result<(), replay::Error> {
        with_recorder!(self, recorder => recorder.confirm(tick))
    }

    /// Ends the replay, and gives its bytes if it is in memory. Ticks that are not confirmed are
    /// left out, with a warning in the log.
    ///
    /// # Errors
    /// If the recording has stopped, writing fails now, or every tick would be left out.
    pub fn finish(self) -> Result<Option<Vec<u8>>, replay::Error> {
        let (bytes, left_out) = self.finish_counted()?;
        if left_out > 0 {
            log::warn!("the replay leaves out {left_out} ticks that were not confirmed");
        }
        Ok(bytes)
    }

    /// [`finish`](Self::finish), which gives the number of ticks that it left out, and logs nothing.
    ///
    /// # Errors
    /// As for that.
    pub fn finish_counted(self) -> Result<(Option<Vec<u8>>, u64), replay::Error> {
        match self.output {
            Output::File(own) => own.finish_counted().map(|(_, ticks)| (None, ticks)),
            Output::Memory(own) => own.finish_counted().map(|(bytes, ticks)| (Some(bytes), ticks)),
        }
    }

    pub(crate) fn run(
        &mut self,
        sim: &mut Sim,
        step: Step<'_>,
        events: &mut Vec<Event>,
    ) -> Result<Option<Explanation>, replay::Error> {
        let outcome = with_recorder!(self, recorder => recorder.run(sim, step, events));
        self.is_open |= !matches!(&outcome, Err(error) if error.kind() == ErrorKind::HandlerFailed);
        outcome
    }

    /// Passes on the first failure alone: a recorder that has stopped repeats it in each call.
    pub(crate) fn check(&mut self, status: Result<(), replay::Error>) -> Result {
        match status {
            Err(error) if !std::mem::replace(&mut self.has_failed, true) => Err(stopped(error)),
            _ => Ok(()),
        }
    }
}

fn stopped(error: replay::Error) -> BevyError {
    BevyError::error(Error::Recording(error))
}

pub(crate) fn end_tick(mut recording: If<ResMut<Recording>>) -> Result {
    let recording = &mut **recording;
    if !std::mem::take(&mut recording.is_open) {
        return Ok(());
    }
    let (checksum, fields) = (recording.checksum.take(), &recording.fields);
    let status = with_recorder!(recording, recorder => recorder.end_tick_with(checksum, fields));
    recording.fields.clear();
    recording.check(status)
}

pub(crate) fn finish_on_exit(world: &mut World) -> Result {
    let is_exiting = world.get_resource::<Messages<AppExit>>().is_some_and(|all| !all.is_empty());
    // One in memory is left for the game to take.
    let is_file = |recording: &Recording| matches!(recording.output, Output::File(_));
    if is_exiting && world.get_resource().is_some_and(is_file) {
        world.remove_resource().map(Recording::finish).transpose().map_err(stopped)?;
    }
    Ok(())
}
