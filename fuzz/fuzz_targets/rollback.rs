//! Any commands give the same events and state with and without rollback, and in a replay.
#![no_main]

use std::collections::BTreeSet;
use std::io::Cursor;

use hitlock::replay::{Level, Options, Reader, Recorder, verify};
use hitlock::{
    Command, Context, Decision, Event, Fx, GameFields, Hits, Query, Settings, Sim, Snapshot, Step,
    Strike, TaskId, UnitId, World,
};
use hitlock_fuzz::Input;

const MOST_TICKS: usize = 32;

struct Tick {
    commands: Vec<Command>,
    /// Two bits for each of four classes of hit.
    decisions: u8,
    /// With this, the handler takes a context.
    acts: Option<Acts>,
}

/// What a handler does through its context.
struct Acts {
    /// Two bits for each class of hit again.
    choices: u8,
    victims: Query,
    task: TaskId,
}

fn class(choices: u8, strike: &Strike) -> u8 {
    choices >> ((strike.unit().get() ^ strike.task().get()) % 4 * 2) & 3
}

impl Tick {
    fn new(input: &mut Input<'_>) -> Self {
        let (commands, decisions) = (input.commands(), input.byte());
        let acts = input.flag().then(|| Acts {
            choices: input.byte(),
            victims: input.query(),
            task: TaskId::new(input.count()),
        });
        Self { commands, decisions, acts }
    }

    fn decide(&self, strike: &Strike) -> Decision {
        match class(self.decisions, strike) {
            2 => Decision::Decline,
            3 => Decision::Kill,
            _ => Decision::Accept,
        }
    }

    fn react(&self, context: &mut Context<'_>) -> Decision {
        // Without a context, it is not asked about blockers.
        let Some(acts) = &self.acts else {
            return if context.is_blocker() {
                Decision::Accept
            } else {
                self.decide(context.strike())
            };
        };
        match class(acts.choices, context.strike()) {
            1 => return context.dodge(),
            2 => _ = context.end_task(acts.task),
            3 => {
                let mut hits = Hits::new();
                _ = context.query(&acts.victims, &mut hits);
                hits.ids().for_each(|id| context.kill(id).unwrap());
            }
            _ => {}
        }
        self.decide(context.strike())
    }

    fn play(&self, sim: &mut Sim, explained: Option<TaskId>) -> (Vec<Event>, u64) {
        let (mut handler, mut events) =
            (|context: &mut Context<'_>| self.react(context), Vec::new());
        let step = Step::new(&self.commands).with_handler(&mut handler);
        sim.run(explained.into_iter().fold(step, Step::with_explanation), &mut events).unwrap();
        (events, sim.checksum())
    }

    fn record(&self, sim: &mut Sim, recorder: &mut Recorder<Vec<u8>>) -> (Vec<Event>, u64) {
        let (commands, mut events) = (&self.commands, Vec::new());
        if let Some(acts) = &self.acts {
            let mut fields = GameFields::new();
            fields.unit(UnitId::new(acts.task.get())).set("choices", i64::from(acts.choices));
            recorder.input(acts.choices.into(), &[self.decisions]).unwrap();
            let mut handler = |context: &mut Context<'_>| self.react(context);
            recorder.run(sim, Step::new(commands).with_handler(&mut handler), &mut events).unwrap();
            recorder.named_query("victims", sim, &acts.victims, &mut Hits::new()).ok();
            recorder.end_tick_with(None, &fields).unwrap();
        } else {
            recorder
                .step_with(sim, commands, &mut events, |strike, _| self.decide(strike))
                .unwrap();
        }
        (events, sim.checksum())
    }
}

/// Each enter is followed by one exit, at the latest when its aura ends or its unit goes.
fn check_events(sim: &Sim, events: &[Event], inside: &mut BTreeSet<(TaskId, UnitId)>) {
    for event in events {
        assert!((Fx::ZERO..=Fx::ONE).contains(&event.time()), "{event:?}");
        let holds = match *event {
            Event::Enter(strike) => inside.insert((strike.task(), strike.unit())),
            Event::Exit { task, unit, .. } => inside.remove(&(task, unit)),
            Event::End { task, .. } => inside.iter().all(|(aura, _)| *aura != task),
            _ => true,
        };
        assert!(holds, "{event:?} with {inside:?} inside");
    }
    assert!(
        inside.iter().all(|&(task, unit)| sim.task(task).is_some() && sim.world().contains(unit))
    );
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let settings = input.settings();
    let start = |settings| Sim::new(World::with_settings(settings).unwrap());
    let mut straight =
        start(Settings::new().with_rules(settings.rules()).with_tolerance(settings.tolerance()));
    let mut rolling = start(settings);
    let mut history: Vec<(Snapshot, Tick, (Vec<Event>, u64))> = Vec::new();
    let mut inside = BTreeSet::new();
    let level = input.pick(&[Level::Checksums, Level::Keyframes, Level::Changes]);
    let options = Options::new().with_level(level).with_keyframe_ticks(4);
    let mut recorder = Recorder::new(Vec::new(), &straight, options).unwrap();

    while !input.is_empty() && history.len() < MOST_TICKS {
        let (tick, before) = (Tick::new(&mut input), rolling.snapshot());
        let outcome = tick.record(&mut straight, &mut recorder);
        check_events(&straight, &outcome.0, &mut inside);
        assert_eq!(tick.play(&mut rolling, None), outcome, "played on");
        history.push((before, tick, outcome));

        let from = history.len().saturating_sub(1 + usize::from(input.below(4)));
        match input.below(4) {
            0 => continue,
            1 => {
                rolling = Sim::from(&Snapshot::from_bytes(&history[from].0.to_bytes(0), 0).unwrap())
            }
            _ => {
                // A wrong prediction leaves its traces in the index and the scratch space.
                Tick::new(&mut input).play(&mut rolling, None);
                rolling.restore(&history[from].0);
            }
        }
        let watched = TaskId::new(input.count());
        for (before, tick, outcome) in &history[from..] {
            assert_eq!(rolling.checksum(), before.checksum(), "restored");
            assert_eq!(&tick.play(&mut rolling, Some(watched)), outcome, "played again");
        }
    }
    assert!(straight.world().units().eq(rolling.world().units()));
    assert!(straight.tasks().eq(rolling.tasks()));
    let replay = recorder.finish().unwrap();
    let found = verify(&replay[..]);
    assert!(found.is_ok() && found.checksum() == Some(rolling.checksum()), "{found:?}");
    let mut reader = Reader::new(Cursor::new(replay)).unwrap();
    for (before, ..) in history.iter().rev().step_by(5) {
        assert_eq!(reader.seek(before.tick() + 1).unwrap().checksum(), before.checksum(), "sought");
    }
});
