//! What wasm-bindgen exports: the objects that own memory, and a way into each table of calls.

use std::cell::Cell;
use std::io::Cursor;

use hitlock::replay::{ErrorKind, Options, Recorder, StoredShape, WorldRecorder};
use hitlock::text::is_same_tag;
use hitlock::{Event, Inquest, Rng, Shape, Sim, Snapshot, Step, TaskId, World};
use wasm_bindgen::prelude::*;

use crate::calls::maths::{angle, fx, pair, pose, vec2};
use crate::calls::queries::Buffers;
use crate::calls::recorder::Recording;
use crate::calls::{
    arguments, edits, inquest, queries, recorder, replay, rng, sim, snapshot, tools,
};
use crate::fault::{Fault, Result, note_panic};
use crate::handler::Handler;
use crate::input::arguments::{LoadOptions, RecordOptions, Settings};
use crate::input::commands::Commands;
use crate::input::{Bytes, In};
use crate::output::results::Stepped;
use crate::output::{Reply, reply};

pub fn known(reply: Option<Reply>) -> Result<Reply> {
    reply.ok_or_else(|| {
        Fault::argument("the JavaScript and the WebAssembly are of different builds")
    })
}

/// The reply of the first group that has the call.
macro_rules! first_of {
    ($($run:expr),*) => {{
        $(if let Some(reply) = $run? {
            return Ok(reply);
        })*
        known(None)
    }};
}

fn only<T: In>(name: &str, bytes: &[u8]) -> Result<T> {
    T::read_as(name, arguments(bytes, &[]).take_one())
}

fn record_options(is_recording: bool, bytes: &[u8], tag_names: &[String]) -> Result<Options> {
    if is_recording {
        return Err(Fault::usage("it has a recorder already: finish that first"));
    }
    Ok(only::<RecordOptions>("options", bytes)?.build(tag_names))
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| note_panic(&panic.to_string())));
}

#[wasm_bindgen]
pub fn call(call: &[u8]) -> Result<Reply> {
    first_of!(
        fx::run(call, &[]),
        vec2::run(call, &[]),
        angle::run(call, &[]),
        pose::run(call, &[]),
        pair::run(call, &[]),
        tools::run(call, &[])
    )
}

/// The state of the generator of a seed.
#[wasm_bindgen]
pub fn seed(bytes: &[u8]) -> Result<u64> {
    Ok(Rng::new(only("seed", bytes)?).to_bits())
}

thread_local!(static DRAWN: Cell<u64> = const { Cell::new(0) });

/// JavaScript keeps a generator's state, which then needs no freeing.
#[wasm_bindgen]
pub fn draw(state: u64, call: &[u8]) -> Result<Reply> {
    let mut generator = Rng::from_bits(state);
    let reply = known(rng::run(&mut generator, call, &[])?)?;
    DRAWN.set(generator.to_bits());
    Ok(reply)
}

/// The state that the latest draw left.
#[wasm_bindgen]
pub fn drawn() -> u64 {
    DRAWN.get()
}

#[wasm_bindgen]
pub struct RawWorld {
    world: World,
    tag_names: Vec<String>,
    buffers: Buffers,
    recorder: Option<WorldRecorder<Vec<u8>>>,
}

#[wasm_bindgen]
impl RawWorld {
    pub fn create(bytes: &[u8]) -> Result<Self> {
        let settings: Settings = only("settings", bytes)?;
        let world = World::with_settings(settings.build())?;
        let tag_names = settings.tags.map(|it| it.0).unwrap_or_default();
        Ok(Self { world, tag_names, buffers: Buffers::default(), recorder: None })
    }

    pub fn call(&mut self, call: &[u8]) -> Result<Reply> {
        let Self { world, tag_names, buffers, recorder } = self;
        first_of!(
            queries::run(world, buffers, call, tag_names),
            edits::run(world, call, tag_names),
            recorder::run(
                Recording::World(recorder, world),
                &mut buffers.full_hits,
                call,
                tag_names
            )
        )
    }

    pub fn simulate(&self) -> RawSim {
        RawSim::new(Sim::new(self.world.clone()), &self.tag_names)
    }

    pub fn record(&mut self, bytes: &[u8]) -> Result<()> {
        let options = record_options(self.recorder.is_some(), bytes, &self.tag_names)?;
        self.recorder = Some(WorldRecorder::new(Vec::new(), &self.world, options)?);
        Ok(())
    }
}

#[wasm_bindgen]
pub struct RawSim {
    sim: Sim,
    tag_names: Vec<String>,
    buffers: Buffers,
    recorder: Option<Recorder<Vec<u8>>>,
    events: Vec<Event>,
}

#[wasm_bindgen]
impl RawSim {
    fn new(sim: Sim, tag_names: &[String]) -> Self {
        let (tag_names, buffers) = (tag_names.into(), Buffers::default());
        Self { sim, tag_names, buffers, recorder: None, events: Vec::new() }
    }

    pub fn call(&mut self, call: &[u8]) -> Result<Reply> {
        let Self { sim, tag_names, buffers, recorder, .. } = self;
        first_of!(
            queries::run(sim.world(), buffers, call, tag_names),
            sim::run(sim, call, tag_names),
            recorder::run(Recording::Sim(recorder, sim), &mut buffers.full_hits, call, tag_names)
        )
    }

    pub fn tick(&self) -> f64 {
        self.sim.tick() as f64
    }

    /// The arguments are the commands, and a task to explain. It gives `None` if the handler threw,
    /// and then nothing has changed.
    pub fn step(&mut self, bytes: &[u8], handler: Option<Handler>) -> Result<Option<Reply>> {
        self.run(bytes, handler, None)
    }

    /// The same, for an inquest.
    pub fn step_for(
        &mut self,
        inquest: &mut RawInquest,
        bytes: &[u8],
        handler: Option<Handler>,
    ) -> Result<Option<Reply>> {
        self.run(bytes, handler, Some(&mut inquest.0))
    }

    fn run(
        &mut self,
        bytes: &[u8],
        handler: Option<Handler>,
        inquest: Option<&mut Inquest>,
    ) -> Result<Option<Reply>> {
        let mut arguments = arguments(bytes, &self.tag_names);
        let commands = Commands::read_as("commands", arguments.take_one())?;
        let explain: Option<TaskId> =
            arguments.next().map(|task| In::read_as("task", task)).transpose()?;
        let Self { sim, tag_names, buffers, recorder, events } = self;
        let mut handler = handler.as_ref().map(|handler| handler.for_step(buffers, tag_names));
        let step = handler.iter_mut().fold(Step::new(&commands.list), Step::with_handler);
        let step = explain.into_iter().fold(step, Step::with_explanation);
        let outcome = match (recorder, inquest) {
            (Some(_), Some(_)) => Err(Fault::usage("the Sim records, so follow a copy of it"))?,
            (None, Some(inquest)) => inquest.step(sim, step, events).map(|()| Some(None))?,
            // An error must change nothing. So the step in which a recording stops counts, and the
            // next one says why it has stopped.
            (Some(recorder), None) => {
                recorder.confirm(0).map_err(|error| {
                    Fault::usage(format_args!("{error}. To go on without the recorder, finish it"))
                })?;
                match recorder.run(sim, step, events) {
                    Err(error) if error.kind() == ErrorKind::HandlerFailed => None,
                    taken => Some(taken.unwrap_or_default()),
                }
            }
            (None, None) => sim.run(step, events).ok(),
        };
        for event in events.iter_mut() {
            if let Event::Refused { command, .. } = event {
                *command = commands.origin(*command);
            }
        }
        Ok(outcome.map(|explanation| match explain {
            Some(_) => reply(&Stepped(events, explanation), tag_names),
            None => reply(events, tag_names),
        }))
    }

    pub fn snapshot(&self) -> RawSnapshot {
        RawSnapshot { snapshot: self.sim.snapshot(), tag_names: self.tag_names.clone() }
    }

    pub fn save(&self, into: &mut RawSnapshot) {
        self.sim.save(&mut into.snapshot);
        into.tag_names.clone_from(&self.tag_names);
    }

    pub fn restore(&mut self, from: &RawSnapshot) -> Result<()> {
        let differ = |(own, theirs): (&String, &String)| !is_same_tag(own, theirs);
        if self.tag_names.iter().zip(&from.tag_names).any(differ) {
            return Err(Fault::argument("it has other tags, or has them in another order")
                .within("snapshot"));
        }
        self.recorder.iter().try_for_each(|recorder| recorder.check_restore(&from.snapshot))?;
        self.sim.restore(&from.snapshot);
        Ok(())
    }

    pub fn record(&mut self, bytes: &[u8]) -> Result<()> {
        let Self { sim, tag_names, recorder, .. } = self;
        let options = record_options(recorder.is_some(), bytes, tag_names)?;
        *recorder = Some(Recorder::new(Vec::new(), sim, options)?);
        Ok(())
    }
}

#[wasm_bindgen]
pub struct RawInquest(Inquest);

#[wasm_bindgen]
impl RawInquest {
    pub fn create(bytes: &[u8]) -> Result<Self> {
        Ok(Self(Inquest::new(only("task", bytes)?)))
    }

    pub fn call(&self, call: &[u8]) -> Result<Reply> {
        known(inquest::run(&self.0, call, &[])?)
    }

    pub fn settle(&mut self, sim: &RawSim) {
        self.0.settle(&sim.sim);
    }
}

#[wasm_bindgen]
pub struct RawSnapshot {
    snapshot: Snapshot,
    tag_names: Vec<String>,
}

#[wasm_bindgen]
impl RawSnapshot {
    /// What a migration is asked about. The arguments are the bytes and the options.
    pub fn stored_shapes(bytes: &[u8]) -> Result<Reply> {
        let mut arguments = arguments(bytes, &[]);
        let Bytes(bytes) = In::read_as("bytes", arguments.take_one())?;
        let LoadOptions { content, .. } = In::read_as("options", arguments.take_one())?;
        let mut all = Vec::new();
        Snapshot::from_bytes_migrating(&bytes, content.unwrap_or(0), |stored| {
            all.push(stored.clone());
            stored.shape().clone()
        })?;
        Ok(reply(&all, &[]))
    }

    /// After those two arguments, a migration's answers may follow.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        let mut arguments = arguments(bytes, &[]);
        let Bytes(bytes) = In::read_as("bytes", arguments.take_one())?;
        let LoadOptions { content, tags } = In::read_as("options", arguments.take_one())?;
        let content = content.unwrap_or(0);
        let snapshot = match Option::<Vec<Option<Shape>>>::read_as("migrate", arguments.take_one())?
        {
            None => Snapshot::from_bytes(&bytes, content)?,
            Some(shapes) => {
                let mut shapes = shapes.into_iter();
                let migrate = |stored: &StoredShape| {
                    shapes.next().flatten().unwrap_or_else(|| stored.shape().clone())
                };
                Snapshot::from_bytes_migrating(&bytes, content, migrate)?.0
            }
        };
        Ok(Self { snapshot, tag_names: tags.map(|it| it.0).unwrap_or_default() })
    }

    pub fn call(&self, call: &[u8]) -> Result<Reply> {
        known(snapshot::run(&self.snapshot, call, &[])?)
    }

    pub fn tick(&self) -> f64 {
        self.snapshot.tick() as f64
    }

    pub fn simulate(&self) -> RawSim {
        RawSim::new(Sim::from(&self.snapshot), &self.tag_names)
    }
}

#[wasm_bindgen]
pub struct RawReplay(replay::Reader);

#[wasm_bindgen]
impl RawReplay {
    pub fn open(bytes: &[u8]) -> Result<Self> {
        Ok(Self(replay::Reader::new(Cursor::new(only::<Bytes>("bytes", bytes)?.0))?))
    }

    pub fn call(&mut self, call: &[u8]) -> Result<Reply> {
        known(replay::run(&mut self.0, call, &[])?)
    }

    pub fn start(&self) -> RawSnapshot {
        self.named(&self.0.start())
    }

    pub fn seek(&mut self, bytes: &[u8]) -> Result<RawSnapshot> {
        let sim = self.0.seek(only("tick", bytes)?)?;
        Ok(self.named(&sim))
    }

    fn named(&self, sim: &Sim) -> RawSnapshot {
        RawSnapshot { snapshot: sim.snapshot(), tag_names: replay::tag_names(&self.0) }
    }
}
