//! Recording a simulation, or a world that the game moves itself.

use std::ffi::c_char;
use std::fs::File;

use hitlock::replay::{self, Labels, Options, WorldRecorder};
use hitlock::{GameFields, GameValue};

use super::query::with_hits;
use super::sim::Sim;
use super::world::{self, World};
use crate::defs::{QueryDef, RecorderDef};
use crate::handles::{self, Object};
use crate::pointers::{Buffer, Out, given, list, optional, text};
use crate::results::Hit;
use crate::status::{Failure, HL_STATUS_USAGE, Result, Status, guard};
use crate::values::Fx;

/// Writes a replay. After an error in writing, the recording stops and the game can go on.
#[derive(Debug)]
pub struct Recorder {
    pub(super) state: State,
    /// The handle of its simulation or its world.
    pub(super) source: usize,
    fields: GameFields,
}

#[derive(Debug)]
pub(super) enum State {
    SimToFile(Box<replay::Recorder<File>>),
    SimToMemory(Box<replay::Recorder<Vec<u8>>>),
    WorldToFile(Box<WorldRecorder<File>>),
    WorldToMemory(Box<WorldRecorder<Vec<u8>>>),
    /// With the bytes, unless they went to a file or the recording failed.
    Finished(Option<Vec<u8>>),
}

impl Object for Recorder {
    const NAME: &'static str = "recorder";
}

pub(super) fn misuse(why: &str) -> Failure {
    Failure::new(HL_STATUS_USAGE, format!("recorder: {why}"))
}

/// Writes one expression for both outputs: the first for a simulation, the second for a world.
macro_rules! either {
    ($state:expr, |$recorder:ident| $any:expr) => {
        either!($state, |$recorder| $any, $any)
    };
    ($state:expr, |$recorder:ident| $of_sim:expr, $of_world:expr) => {{
        use $crate::api::recorder::{State, misuse};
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

macro_rules! with_sim_recorder {
    ($handle:expr, $sim:expr, |$recorder:ident| $body:expr) => {
        $crate::handles::write($handle, |own| {
            if own.source != $sim.addr() {
                return Err($crate::api::recorder::misuse("it does not record this simulation"));
            }
            let why = "it records this simulation's world alone, which has no steps";
            $crate::api::recorder::either!(
                &mut own.state,
                |$recorder| $body,
                Err($crate::api::recorder::misuse(why))
            )
        })
    };
}
pub(super) use {either, with_sim_recorder};

impl Recorder {
    fn world(&self) -> *const World {
        std::ptr::without_provenance(self.source)
    }
}

fn edit(recorder: *mut Recorder, body: impl FnOnce(&mut Recorder) -> Result) -> Status {
    guard(|| {
        handles::write(recorder, |own| match own.state {
            State::Finished(_) => Err(misuse("it is finished")),
            _ => body(own),
        })
    })
}

unsafe fn create(
    source: usize,
    (def, header, header_size): (*const RecorderDef, *const u8, usize),
    path: *const c_char,
    recorder: *mut *mut Recorder,
    begin: impl FnOnce(Option<&str>, Options) -> Result<State>,
) -> Status {
    guard(|| {
        let out = Out::new("recorder", recorder)?;
        let options = optional("def", def)?.copied().unwrap_or_default().build()?;
        let options = options.with_game_header(list("header", header, header_size)?);
        let path = (!path.is_null()).then(|| text("path", path)).transpose()?;
        let state = begin(path, options)?;
        handles::create(Recorder { state, source, fields: GameFields::new() }, &out)
    })
}

/// Begins to record a simulation: give the recorder to each of its steps. It writes to a file, or
/// to memory if `path` is null. `def` may be null, and `header` is any bytes of the game's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_recorder_create(
    sim: *const Sim,
    def: *const RecorderDef,
    path: *const c_char,
    header: *const u8,
    header_size: usize,
    recorder: *mut *mut Recorder,
) -> Status {
    create(sim.addr(), (def, header, header_size), path, recorder, |path, options| {
        handles::read(sim, |Sim { sim, .. }| {
            Ok(match path {
                Some(path) => {
                    State::SimToFile(replay::Recorder::create(path, sim, options)?.into())
                }
                None => State::SimToMemory(replay::Recorder::new(Vec::new(), sim, options)?.into()),
            })
        })
    })
}

/// The same for a world that the game moves itself. Each end of a tick stores what has changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_recorder_create_for_world(
    world: *const World,
    def: *const RecorderDef,
    path: *const c_char,
    header: *const u8,
    header_size: usize,
    recorder: *mut *mut Recorder,
) -> Status {
    create(world.addr(), (def, header, header_size), path, recorder, |path, options| {
        world::read(world, |world| {
            Ok(match path {
                Some(path) => {
                    State::WorldToFile(WorldRecorder::create(path, world, options)?.into())
                }
                None => {
                    State::WorldToMemory(WorldRecorder::new(Vec::new(), world, options)?.into())
                }
            })
        })
    })
}

/// Frees a recorder. A file that is not finished stays, truncated, with `.partial` in its name.
#[unsafe(no_mangle)]
pub extern "C" fn hl_recorder_destroy(recorder: *mut Recorder) -> Status {
    guard(|| handles::destroy(recorder))
}

/// Runs a query on the recorder's world, and records it with its result. `name`, for tools to show,
/// may be null. A query whose hits do not fit is not recorded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_recorder_query(
    recorder: *mut Recorder,
    name: *const c_char,
    query: *const QueryDef,
    hits: *mut Hit,
    capacity: usize,
    count: *mut usize,
) -> Status {
    edit(recorder, |own| {
        let (world, out) = (own.world(), Buffer::new("hits", hits, capacity, count)?);
        let name = (!name.is_null()).then(|| text("name", name)).transpose()?;
        with_hits(given("query", query)?, |query, hits| {
            world::read(world, |world| {
                let most = query.limit().map_or(usize::MAX, |limit| limit as usize);
                let may_not_fit = most.min(world.len()) > out.capacity;
                if may_not_fit && world.query(query, hits).is_ok() {
                    out.reserve(hits.len())?;
                }
                Ok(())
            })?;
            macro_rules! ask {
                ($recorder:ident, $source:expr) => {
                    Ok(match name {
                        Some(name) => $recorder.named_query(name, $source, query, hits),
                        None => $recorder.query($source, query, hits),
                    }?)
                };
            }
            either!(
                &mut own.state,
                |recorder| handles::read(world.cast::<Sim>(), |sim| ask!(recorder, &sim.sim)),
                world::read(world, |world| ask!(recorder, world))
            )?;
            out.fill(hits.iter().map(Into::into))
        })
    })
}

/// Stores a player's input for the next step, in bytes of the game's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_recorder_input(
    recorder: *mut Recorder,
    player: u32,
    bytes: *const u8,
    size: usize,
) -> Status {
    edit(recorder, |own| {
        let bytes = list("bytes", bytes, size)?;
        either!(&mut own.state, |recorder| Ok(recorder.input(player, bytes)?))
    })
}

unsafe fn label(
    recorder: *mut Recorder,
    name: *const c_char,
    make: impl FnOnce(Labels, &str) -> Result<Labels>,
) -> Status {
    edit(recorder, |own| {
        let labels = make(Labels::new(), text("name", name)?)?;
        either!(&mut own.state, |recorder| {
            recorder.add_labels(labels);
            Ok(())
        })
    })
}

/// Names a unit, for tools to show.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_recorder_name_unit(
    recorder: *mut Recorder,
    id: u64,
    name: *const c_char,
) -> Status {
    label(recorder, name, |labels, name| Ok(labels.with_unit(id.into(), name)))
}

/// Names a task.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_recorder_name_task(
    recorder: *mut Recorder,
    id: u64,
    name: *const c_char,
) -> Status {
    label(recorder, name, |labels, name| Ok(labels.with_task(id.into(), name)))
}

/// Names a tag, by the number of its bit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_recorder_name_tag(
    recorder: *mut Recorder,
    bit: u32,
    name: *const c_char,
) -> Status {
    label(recorder, name, |labels, name| match bit {
        ..64 => Ok(labels.with_tag(bit as u8, name)),
        _ => Err(Failure::bad_argument("bit", "tags are numbered 0 to 63")),
    })
}

unsafe fn report<T: Copy>(
    recorder: *mut Recorder,
    name: *const c_char,
    (ids, values, count): (*const u64, *const T, usize),
    convert: fn(T) -> GameValue,
) -> Status {
    edit(recorder, |Recorder { fields, .. }| {
        let (name, values) = (text("name", name)?, list("values", values, count)?);
        if let (true, &[value]) = (ids.is_null(), values) {
            fields.game().set(name, convert(value));
            return Ok(());
        }
        for (&id, &value) in list("ids", ids, count)?.iter().zip(values) {
            fields.unit(id.into()).set(name, convert(value));
        }
        Ok(())
    })
}

/// Reports a field of the game's own for each of these units, so that a desync can name it. With
/// null `ids`, one value is the game's as a whole. Fields last until the tick ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_recorder_report_ints(
    recorder: *mut Recorder,
    name: *const c_char,
    ids: *const u64,
    values: *const i64,
    count: usize,
) -> Status {
    report(recorder, name, (ids, values, count), GameValue::from)
}

/// The same for fixed-point values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_recorder_report_fxs(
    recorder: *mut Recorder,
    name: *const c_char,
    ids: *const u64,
    values: *const Fx,
    count: usize,
) -> Status {
    report(recorder, name, (ids, values, count), |value| GameValue::Fx(value.into()))
}

/// Ends the tick, with the fields that were reported, and a checksum of the game's own state unless
/// that is null. A step ends the tick before it too, but a game with rollback or fields must call this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_recorder_end_tick(
    recorder: *mut Recorder,
    game_checksum: *const u64,
) -> Status {
    edit(recorder, |own| {
        let (world, checksum) = (own.world(), optional("game_checksum", game_checksum)?.copied());
        let ended = either!(
            &mut own.state,
            |recorder| Ok(recorder.end_tick_with(checksum, &own.fields)),
            world::read(world, |world| Ok(recorder.end_tick_with(world, checksum, &own.fields)))
        )?;
        own.fields.clear();
        Ok(ended?)
    })
}

/// With rollback: writes the ticks that have ended, up to and including this one.
#[unsafe(no_mangle)]
pub extern "C" fn hl_recorder_confirm(recorder: *mut Recorder, tick: u64) -> Status {
    edit(recorder, |own| either!(&mut own.state, |recorder| Ok(recorder.confirm(tick)?)))
}

/// With rollback, for a world: forgets the ticks after this one. A simulation is just restored.
#[unsafe(no_mangle)]
pub extern "C" fn hl_recorder_rewind(recorder: *mut Recorder, tick: u64) -> Status {
    let needless = || Err(misuse("it records a simulation: restore that, and step again"));
    edit(recorder, |own| either!(&mut own.state, |recorder| needless(), Ok(recorder.rewind(tick)?)))
}

/// Ends the replay, and gives a file its name. Ticks that are not confirmed are left out. The
/// recorder is finished even if this fails.
#[unsafe(no_mangle)]
pub extern "C" fn hl_recorder_finish(recorder: *mut Recorder) -> Status {
    edit(recorder, |own| {
        own.state =
            State::Finished(match std::mem::replace(&mut own.state, State::Finished(None)) {
                State::SimToFile(recorder) => recorder.finish().map(|_| None)?,
                State::WorldToFile(recorder) => recorder.finish().map(|_| None)?,
                State::SimToMemory(recorder) => Some(recorder.finish()?),
                State::WorldToMemory(recorder) => Some(recorder.finish()?),
                State::Finished(bytes) => bytes,
            });
        Ok(())
    })
}

/// Gives the bytes of a finished replay that was written to memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_recorder_bytes(
    recorder: *const Recorder,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| {
        let out = Buffer::new("bytes", bytes, capacity, count)?;
        handles::read(recorder, |own| match &own.state {
            State::Finished(Some(bytes)) => out.fill(bytes.iter().copied()),
            _ => Err(misuse("only one that wrote to memory, and is finished, has bytes")),
        })
    })
}
