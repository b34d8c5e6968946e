//! Recording a simulation, or a world that the game moves itself.

use std::fs::File;

use hitlock::replay::{self, Labels, Options, WorldRecorder};
use hitlock::{Event, Explanation, GameFields, GameValue, Step};

use super::query::with_hits;
use super::sim::Sim;
use super::world::{self, World};
use crate::defs::{QueryDef, RecorderDef};
use crate::handles;
use crate::pointers::with_ids;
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
            State::Finished(_) => Err(misuse("it is finished")),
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
            State::Finished(bytes) => (bytes, 0),
        };
        self.state = State::Finished(bytes);
        Ok(left_out)
    }
}

fn edit(recorder: *mut Recorder, body: impl FnOnce(&mut Recorder) -> Result) -> Result {
    handles::write(recorder, |own| match own.state {
        State::Finished(_) => Err(misuse("it is finished")),
        _ => body(own),
    })
}

fn options(def: Option<&RecorderDef>, header: &[u8]) -> Result<Options> {
    Ok(def.copied().unwrap_or_default().build()?.with_game_header(header))
}

fn label(recorder: *mut Recorder, labels: Labels) -> Result {
    edit(recorder, |own| {
        either!(&mut own.state, |recorder| {
            recorder.add_labels(labels);
            Ok(())
        })
    })
}

unsafe fn report<T: Copy>(
    recorder: *mut Recorder,
    name: &str,
    (ids, values): (*const u64, &[T]),
    convert: fn(T) -> GameValue,
) -> Result {
    edit(recorder, |Recorder { fields, .. }| {
        if let (true, &[value]) = (ids.is_null(), values) {
            fields.game().set(name, convert(value));
            return Ok(());
        }
        for (id, value) in with_ids(ids, values)? {
            fields.unit(id).set(name, convert(value));
        }
        Ok(())
    })
}

export!(
    /// Begins to record every step of a simulation, until it is finished or destroyed. It writes to a file,
    /// or to memory if `path` is null. `def` may be null, and `header` is any bytes of the game's own.
    fn hl_recorder_create(
        sim: *const Sim,
        def: Option<&RecorderDef>,
        path: Option<&str>,
        header: &[u8],
        recorder: Out<*mut Recorder>,
    ) {
        let (options, source) = (options(def, header)?, sim.addr());
        handles::write(sim.cast_mut(), |own| {
            if own.is_recording()? {
                return Err(misuse("the simulation has one already: finish that first"));
            }
            let state = match path {
                Some(path) => State::SimToFile(replay::Recorder::create(path, &own.sim, options)?),
                None => State::SimToMemory(replay::Recorder::new(Vec::new(), &own.sim, options)?),
            };
            own.recorder = handles::add(Recorder::new(state, source));
            recorder.put(std::ptr::without_provenance_mut(own.recorder))
        })
    }

    /// The same for a world that the game moves itself. Each end of a tick stores what has changed.
    fn hl_recorder_create_for_world(
        world: *const World,
        def: Option<&RecorderDef>,
        path: Option<&str>,
        header: &[u8],
        recorder: Out<*mut Recorder>,
    ) {
        let options = options(def, header)?;
        let state = world::read(world, |world| {
            Ok(match path {
                Some(path) => State::WorldToFile(WorldRecorder::create(path, world, options)?),
                None => State::WorldToMemory(WorldRecorder::new(Vec::new(), world, options)?),
            })
        })?;
        handles::create(Recorder::new(state, world.addr()), &recorder)
    }

    /// Frees a recorder. A file that is not finished stays, truncated, with `.partial` in its name.
    fn hl_recorder_destroy(recorder: *mut Recorder) {
        handles::destroy(recorder)
    }

    /// Runs a query on the recorder's world, and records it with its result. `name`, for tools to show,
    /// may be null. A query whose hits do not fit is not recorded.
    fn hl_recorder_query(
        recorder: *mut Recorder,
        name: Option<&str>,
        query: &QueryDef,
        hits: Buffer<Hit>,
    ) {
        edit(recorder, |own| {
            let world = own.world();
            with_hits(query, |query, found| {
                world::read(world, |world| {
                    let most = query.limit().map_or(usize::MAX, |limit| limit as usize);
                    let may_not_fit = most.min(world.len()) > hits.capacity;
                    if may_not_fit && world.query(query, found).is_ok() {
                        hits.reserve(found.len())?;
                    }
                    Ok(())
                })?;
                macro_rules! ask {
                    ($recorder:ident, $source:expr) => {
                        Ok(match name {
                            Some(name) => $recorder.named_query(name, $source, query, found),
                            None => $recorder.query($source, query, found),
                        }?)
                    };
                }
                either!(
                    &mut own.state,
                    |recorder| handles::read(world.cast::<Sim>(), |sim| ask!(recorder, &sim.sim)),
                    world::read(world, |world| ask!(recorder, world))
                )?;
                hits.fill(found.iter().map(Hit::new))
            })
        })
    }

    /// Stores a player's input for the next step, in bytes of the game's own. Several for one player
    /// keep their order. A tick that is rolled back loses its inputs.
    fn hl_recorder_input(recorder: *mut Recorder, player: u32, bytes: &[u8]) {
        edit(recorder, |own| either!(&mut own.state, |recorder| Ok(recorder.input(player, bytes)?)))
    }

    /// Names a unit, for tools to show.
    fn hl_recorder_name_unit(recorder: *mut Recorder, unit: u64, name: &str) {
        label(recorder, Labels::new().with_unit(unit.into(), name))
    }

    /// Names a task.
    fn hl_recorder_name_task(recorder: *mut Recorder, task: u64, name: &str) {
        label(recorder, Labels::new().with_task(task.into(), name))
    }

    /// Names a tag, by the number of its bit.
    fn hl_recorder_name_tag(recorder: *mut Recorder, bit: u32, name: &str) {
        match bit {
            ..64 => label(recorder, Labels::new().with_tag(bit as u8, name)),
            _ => Err(Failure::bad_argument("bit", "tags are numbered 0 to 63")),
        }
    }

    /// Reports a field of the game's own for each of these units, so that a desync can name it. With
    /// null `ids`, one value is the game's as a whole. Fields last until the tick ends.
    #[csharp = "Report"]
    fn hl_recorder_report_ints(
        recorder: *mut Recorder,
        name: &str,
        ids: *const u64,
        values: &[i64],
    ) {
        report(recorder, name, (ids, values), GameValue::from)
    }

    /// The same for fixed-point values.
    #[csharp = "Report"]
    fn hl_recorder_report_fxs(recorder: *mut Recorder, name: &str, ids: *const u64, values: &[Fx]) {
        report(recorder, name, (ids, values), |value| GameValue::Fx(value.into()))
    }

    /// Ends the tick, with the fields that were reported, and a checksum of the game's own state unless
    /// that is null. A step ends the tick before it too, but a game with rollback or fields must call this.
    fn hl_recorder_end_tick(recorder: *mut Recorder, game_checksum: Option<&u64>) {
        edit(recorder, |own| {
            let (world, sum) = (own.world(), game_checksum.copied());
            let ended = either!(
                &mut own.state,
                |recorder| Ok(recorder.end_tick_with(sum, &own.fields)),
                world::read(world, |world| Ok(recorder.end_tick_with(world, sum, &own.fields)))
            )?;
            own.fields.clear();
            Ok(ended?)
        })
    }

    /// With rollback: writes the ticks that have ended, up to and including this one.
    fn hl_recorder_confirm(recorder: *mut Recorder, tick: u64) {
        edit(recorder, |own| either!(&mut own.state, |recorder| Ok(recorder.confirm(tick)?)))
    }

    /// With rollback, for a world: forgets the ticks after this one. A simulation is just restored.
    fn hl_recorder_rewind(recorder: *mut Recorder, tick: u64) {
        let needless = || Err(misuse("it records a simulation: restore that, and step again"));
        edit(recorder, |own| {
            either!(&mut own.state, |recorder| needless(), Ok(recorder.rewind(tick)?))
        })
    }

    /// Gives the number of ticks that wait to be confirmed.
    fn hl_recorder_unconfirmed_ticks(recorder: *const Recorder, ticks: Out<u64>) {
        handles::read(recorder, |own| either!(&own.state, |it| ticks.put(it.unconfirmed_ticks())))
    }

    /// Ends the replay, and gives a file its name. Ticks that are not confirmed are left out, and it
    /// fails if that is all of them. The recorder is finished even if this fails.
    fn hl_recorder_finish(recorder: *mut Recorder) {
        edit(recorder, |own| own.finish().map(drop))
    }

    /// Ends the replay, and gives the number of ticks that were not confirmed, and are left out.
    #[csharp = "Finish"]
    fn hl_recorder_finish_counted(recorder: *mut Recorder, left_out: Out<u64>) {
        edit(recorder, |own| left_out.put(own.finish()?))
    }

    /// Gives the bytes of a finished replay that was written to memory.
    #[csharp = "ToBytes"]
    fn hl_recorder_bytes(recorder: *const Recorder, bytes: Buffer<u8>) {
        handles::read(recorder, |own| match &own.state {
            State::Finished(Some(replay)) => bytes.fill(replay.iter().copied()),
            _ => Err(misuse("only one that wrote to memory, and is finished, has bytes")),
        })
    }
);
