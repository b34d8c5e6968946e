//! Recording a simulation, or a world that the game moves itself.

use std::fs::File;

use hitlock::replay::{self, Labels, Options, WorldRecorder};
use hitlock::{Event, Explanation, GameFields, GameValue, Hits, Query, Step};

use super::query::ask;
use super::sim::Sim;
use super::world::{self, World};
use crate::defs::{QueryDef, RecorderDef};
use crate::handles;
use crate::pointers::{Buffer, with_ids};
use crate::results::Hit;
use crate::status::{Failure, HL_STATUS_USAGE, Result};
use crate::values::Fx;

#[derive(Debug)]
pub struct Recorder {
    state: State,
    /// The handle of its simulation or its world.
    source: usize,
    fields: GameFields,
}

#[derive(Debug)]
#[allow(clippy::large_enum_variant)] // it is behind a handle, and never moves
enum State {
    SimToFile(replay::Recorder<File>),
    SimToMemory(replay::Recorder<Vec<u8>>),
    WorldToFile(WorldRecorder<File>),
    WorldToMemory(WorldRecorder<Vec<u8>>),
    /// With the bytes, unless they went to a file or the recording failed.
    Finished(Option<Vec<u8>>),
}

fn misuse(why: &str) -> Failure {
    Failure::new(HL_STATUS_USAGE, format!("recorder: {why}"))
}

/// Writes one expression for both outputs: the first for a simulation, the second for a world.
macro_rules! either {
    ($state:expr, |$recorder:ident| $any:expr) => {
        either!($state, |$recorder| $any, $any)
    };
    ($state:expr, |$recorder:ident| $of_sim:expr, $of_world:expr) => {{
        #[allow(unused_variables)]
        match $state {
            State::SimToFile($recorder) => $of_sim,
            State::SimToMemory($recorder) => $of_sim,
            State::WorldToFile($recorder) => $of_world,
            State::WorldToMemory($recorder) => $of_world,
            State::Finished(_) => return Err(misuse("it is finished")),
        }
    }};
}

impl Recorder {
    fn new(state: State, source: usize) -> Self {
        Self { state, source, fields: GameFields::new() }
    }

    fn world(&self) -> *const World {
        std::ptr::without_provenance(self.source)
    }

    /// Takes a step, and records it unless this is finished.
    pub(super) fn run(
        &mut self,
        sim: &mut hitlock::Sim,
        step: Step<'_>,
        events: &mut Vec<Event>,
    ) -> Result<Option<Explanation>> {
        Ok(match &mut self.state {
            State::SimToFile(own) => own.run(sim, step, events)?,
            State::SimToMemory(own) => own.run(sim, step, events)?,
            _ => sim.run(step, events)?,
        })
    }

    pub(super) const fn is_finished(&self) -> bool {
        matches!(self.state, State::Finished(_))
    }

    /// Gives the number of ticks that are left out.
    fn finish(&mut self) -> Result<u64> {
        let (bytes, left_out) = match std::mem::replace(&mut self.state, State::Finished(None)) {
            State::SimToFile(own) => (None, own.finish_counted()?.1),
            State::WorldToFile(own) => (None, own.finish_counted()?.1),
            State::SimToMemory(own) => own.finish_counted().map(|it| (Some(it.0), it.1))?,
            State::WorldToMemory(own) => own.finish_counted().map(|it| (Some(it.0), it.1))?,
            State::Finished(bytes) => {
                self.state = State::Finished(bytes);
                return Err(misuse("it is finished"));
            }
        };
        self.state = State::Finished(bytes);
        Ok(left_out)
    }

    fn label(&mut self, labels: Labels) -> Result {
        either!(&mut self.state, |it| it.add_labels(labels));
        Ok(())
    }

    unsafe fn report<T: Copy>(
        &mut self,
        name: &str,
        ids: *const u64,
        values: &[T],
        convert: fn(T) -> GameValue,
    ) -> Result {
        either!(&self.state, |it| ());
        match values {
            &[value] if ids.is_null() => _ = self.fields.game().set(name, convert(value)),
            _ => with_ids(ids, values)?
                .for_each(|(id, it)| _ = self.fields.unit(id).set(name, convert(it))),
        }
        Ok(())
    }

    /// A query whose hits would not fit is not recorded.
    fn query(
        &mut self,
        name: Option<&str>,
        query: &Query,
        found: &mut Hits,
        hits: &Buffer<Hit>,
    ) -> Result {
        let world = self.world();
        world::read(world, |world| {
            let most = query.limit().map_or(usize::MAX, |limit| limit as usize);
            let may_not_fit =
                most.min(world.len()) > hits.capacity && world.query(query, found).is_ok();
            hits.reserve(if may_not_fit { found.len() } else { 0 })
        })?;
        macro_rules! run {
            ($recorder:ident, $source:expr) => {
                Ok(match name {
                    Some(name) => $recorder.named_query(name, $source, query, found),
                    None => $recorder.query($source, query, found),
                }?)
            };
        }
        either!(
            &mut self.state,
            |it| handles::read(world.cast::<Sim>(), |sim| run!(it, &sim.sim)),
            world::read(world, |world| run!(it, world))
        )
    }
}

fn options(def: Option<&RecorderDef>, header: &[u8]) -> Result<Options> {
    Ok(def.copied().unwrap_or_default().build()?.with_game_header(header))
}

export! {
    /// Begins to record every step of a simulation, until it is finished or destroyed. It writes to a file,
    /// or to memory if `path` is null. `def` may be null, and `header` is any bytes of the game's own.
    fn hl_recorder_create(
        sim: *const Sim, def: Option<&RecorderDef>, path: Option<&str>, header: &[u8], recorder: Out<*mut Recorder>,
    ) {
        let options = options(def, header)?;
        let number = handles::write(sim.cast_mut(), |own| {
            let state = match path {
                _ if own.is_recording()? => Err(misuse("the simulation has one already: finish that first"))?,
                Some(path) => State::SimToFile(replay::Recorder::create(path, &own.sim, options)?),
                None => State::SimToMemory(replay::Recorder::new(Vec::new(), &own.sim, options)?),
            };
            own.recorder = handles::add(Recorder::new(state, sim.addr()));
            Ok(own.recorder)
        });
        recorder.put(std::ptr::without_provenance_mut(number?))
    }
    /// The same for a world that the game moves itself. Each end of a tick stores what has changed.
    fn hl_recorder_create_for_world(
        world: *const World, def: Option<&RecorderDef>, path: Option<&str>, header: &[u8], recorder: Out<*mut Recorder>,
    ) {
        let options = options(def, header)?;
        let state = world::read(world, |world| Ok(match path {
            Some(path) => State::WorldToFile(WorldRecorder::create(path, world, options)?),
            None => State::WorldToMemory(WorldRecorder::new(Vec::new(), world, options)?),
        }));
        recorder.create(Recorder::new(state?, world.addr()))
    }
    /// Frees a recorder. A file that is not finished stays, truncated, with `.partial` in its name.
    fn hl_recorder_destroy(recorder: *mut Recorder) { handles::destroy(recorder)? }
    /// Runs a query on the recorder's world, and records it with its result. `name`, for tools to show,
    /// may be null. A query whose hits do not fit is not recorded.
    fn hl_recorder_query(recorder: Mut<Recorder>, name: Option<&str>, query: &QueryDef, hits: Buffer<Hit>) {
        ask(query, &hits, |query, found| recorder.query(name, query, found, &hits))?
    }
    /// Stores a player's input for the next step, in bytes of the game's own. Several for one player
    /// keep their order. A tick that is rolled back loses its inputs.
    fn hl_recorder_input(recorder: Mut<Recorder>, player: u32, bytes: &[u8]) {
        either!(&mut recorder.state, |it| it.input(player, bytes))?
    }
    /// Names a unit, for tools to show.
    fn hl_recorder_name_unit(recorder: Mut<Recorder>, unit: u64, name: &str) {
        recorder.label(Labels::new().with_unit(unit.into(), name))?
    }
    /// Names a task.
    fn hl_recorder_name_task(recorder: Mut<Recorder>, task: u64, name: &str) {
        recorder.label(Labels::new().with_task(task.into(), name))?
    }
    /// Names a tag, by the number of its bit.
    fn hl_recorder_name_tag(recorder: Mut<Recorder>, bit: u32, name: &str) {
        let bit = if bit < 64 { bit as u8 } else { Err(Failure::bad_argument("bit", "tags are numbered 0 to 63"))? };
        recorder.label(Labels::new().with_tag(bit, name))?
    }
    /// Reports a field of the game's own for each of these units, so that a desync can name it. With
    /// null `ids`, one value is the game's as a whole. Fields last until the tick ends.
    fn hl_recorder_report_ints(recorder: Mut<Recorder>, name: &str, ids: *const u64, values: &[i64]) {
        recorder.report(name, ids, values, GameValue::from)?
    }
    /// The same for fixed-point values.
    fn hl_recorder_report_fxs(recorder: Mut<Recorder>, name: &str, ids: *const u64, values: &[Fx]) {
        recorder.report(name, ids, values, |value| GameValue::Fx(value.into()))?
    }
    /// Ends the tick, with the fields that were reported, and a checksum of the game's own state unless
    /// that is null. A step ends the tick before it too, but a game with rollback or fields must call this.
    fn hl_recorder_end_tick(recorder: Mut<Recorder>, game_checksum: Option<&u64>) {
        let (world, sum) = (recorder.world(), game_checksum.copied());
        let ended = either!(
            &mut recorder.state,
            |it| it.end_tick_with(sum, &recorder.fields),
            world::read(world, |world| Ok(it.end_tick_with(world, sum, &recorder.fields)))?
        );
        recorder.fields.clear();
        ended?
    }
    /// With rollback: writes the ticks that have ended, up to and including this one.
    fn hl_recorder_confirm(recorder: Mut<Recorder>, tick: u64) { either!(&mut recorder.state, |it| it.confirm(tick))? }
    /// With rollback, for a world: forgets the ticks after this one. A simulation is just restored.
    fn hl_recorder_rewind(recorder: Mut<Recorder>, tick: u64) {
        let needless = "it records a simulation: restore that, and step again";
        either!(&mut recorder.state, |it| Err(misuse(needless))?, it.rewind(tick)?)
    }
    /// Gives the number of ticks that wait to be confirmed.
    fn hl_recorder_unconfirmed_ticks(recorder: Ref<Recorder>, ticks: Out<u64>) {
        ticks.put(either!(&recorder.state, |it| it.unconfirmed_ticks()))
    }
    /// Ends the replay, and gives a file its name. Ticks that are not confirmed are left out, and it
    /// fails if that is all of them. The recorder is finished even if this fails.
    fn hl_recorder_finish(recorder: Mut<Recorder>) { recorder.finish().map(drop)? }
    /// Ends the replay, and gives the number of ticks that were not confirmed, and are left out.
    fn hl_recorder_finish_counted(recorder: Mut<Recorder>, left_out: Out<u64>) { left_out.put(recorder.finish()?) }
    /// Gives a whole replay of the ticks that are confirmed so far, from one that writes to memory and goes on.
    fn hl_recorder_replay_so_far(recorder: Ref<Recorder>, bytes: Buffer<u8>) {
        match &recorder.state {
            State::SimToMemory(own) => bytes.fill(own.replay_so_far()?.into_iter())?,
            State::WorldToMemory(own) => bytes.fill(own.replay_so_far()?.into_iter())?,
            _ => Err(misuse("it writes to a file, or is finished"))?,
        }
    }
    /// Gives the bytes of a finished replay that was written to memory.
    fn hl_recorder_bytes(recorder: Ref<Recorder>, bytes: Buffer<u8>) {
        let State::Finished(Some(replay)) = &recorder.state else {
            return Err(misuse("only one that wrote to memory, and is finished, has bytes"));
        };
        bytes.fill(replay.iter().copied())?
    }
}
