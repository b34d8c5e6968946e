//! States with valid checksums that no simulation could be in.

use hitlock::replay::{Error, ErrorKind};
use hitlock::{Sim, Snapshot};

use crate::bytes::{File, ONE, SNAPSHOT, chunk, fields, le, list};

type Fields = Vec<(u32, Vec<u8>)>;

/// At tick 5, units 1 and 2, and task 1: a projectile since tick 3 that hit unit 2 in tick 4.
#[derive(Clone)]
struct State {
    tick: u64,
    tolerance: i64,
    allies: Vec<Vec<u8>>,
    units: Vec<Vec<u8>>,
    task_ids: Vec<u64>,
    first_tick: u64,
    options: Fields,
    progress: Fields,
    marks: Vec<Vec<u8>>,
}

fn flight(x: i64, range_left: Option<i64>) -> Vec<u8> {
    le![x, 0_i64, 0_i64, fields(&Fields::from_iter(range_left.map(|left| (1, le![left]))))]
}

fn mark(owner: (u8, u64), unit: u64, tick: u64) -> Vec<u8> {
    le![owner.0, owner.1, unit, tick]
}

fn unit(id: u64, present: &[(u32, Vec<u8>)]) -> Vec<u8> {
    le![id, fields(present)]
}

fn set(fields: &mut Fields, bit: u32, bytes: Vec<u8>) {
    fields.retain(|field| field.0 != bit);
    fields.push((bit, bytes));
    fields.sort();
}

impl State {
    fn valid() -> Self {
        Self {
            tick: 5,
            tolerance: 0,
            allies: Vec::new(),
            units: vec![unit(1, &[]), unit(2, &[])],
            task_ids: vec![1],
            first_tick: 3,
            options: vec![(8, le![ONE, 0_i64]), (9, le![9 * ONE])],
            progress: vec![(1, le![1_u64]), (4, flight(3 * ONE, Some(6 * ONE)))],
            marks: vec![mark((0, 1), 2, 4)],
        }
    }

    fn load(&self) -> Result<Snapshot, Error> {
        let task = le![0_u8, 0_u8, 0_u32, fields(&self.options)];
        let progress = fields(&[vec![(0, task)], self.progress.clone()].concat());
        let tasks = self.task_ids.iter().map(|&id| le![id, self.first_tick, progress]);
        let state = fields(&[
            (0, le![self.tolerance]),
            (1, list(&self.allies)),
            (3, list(&self.units)),
            (5, list(&tasks.collect::<Vec<_>>())),
            (7, list(&self.marks)),
        ]);
        let chunks = vec![chunk(b'S', le![self.tick, state]), chunk(b'E', le![self.tick, 0_u32])];
        Snapshot::from_bytes(&File::new(SNAPSHOT, 0, chunks).seal(), 0)
    }
}

#[track_caller]
fn refused(why: &str, change: impl FnOnce(&mut State)) {
    let mut state = State::valid();
    change(&mut state);
    let error = state.load().expect_err("a refusal");
    assert_eq!(error.kind(), ErrorKind::Invalid);
    assert!(error.to_string().contains(why), "{error}");
}

#[test]
fn the_state_that_the_others_spoil_is_valid() {
    let mut sim = Sim::from(&State::valid().load().unwrap());
    sim.step(&[], &mut Vec::new());
    assert_eq!((sim.tick(), sim.world().len(), sim.tasks().next().unwrap().hits()), (6, 2, 1));
}

#[test]
fn impossible_worlds() {
    refused("2^62", |state| state.tick = u64::MAX - 1);
    refused("tolerance", |state| state.tolerance = -1);
    refused("one way", |state| state.allies = vec![le![0_u8, 3_u64]]);
    refused("own enemy", |state| state.allies = vec![le![5_u8, 0_u64]]);
    refused("faction", |state| state.allies = vec![le![64_u8, 0_u64]]);
    refused("units are out of order", |state| state.units.reverse());
    refused("twice", |state| state.units.push(unit(2, &[])));
    for (why, bit, bytes) in [
        ("negative", 0, le![1_u8, -1_i64]),
        ("sector cannot be a body", 0, le![2_u8, ONE, ONE, 0_i64]),
        ("no area", 0, le![5_u8, 0_u64]),
        ("longer than its message", 0, le![5_u8, u64::MAX]),
        ("no shape with the code 6", 0, le![6_u8]),
        ("position", 1, le![i64::MAX, 0_i64]),
        ("half turn", 2, le![181 * ONE]),
        ("velocity", 3, le![0_i64, i64::MIN]),
        ("not 0 or 1", 6, le![2_u8]),
        ("height", 8, le![ONE, 0_i64]),
        ("does not know", 10, Vec::new()),
    ] {
        refused(why, |state| state.units[0] = unit(1, &[(bit, bytes)]));
    }
}

#[test]
fn impossible_tasks() {
    refused("tasks are out of order", |state| state.task_ids = vec![2, 1]);
    refused("twice", |state| state.task_ids = vec![1, 1]);
    refused("no step can have started it", |state| state.first_tick = 0);
    refused("no step can have started it", |state| state.first_tick = 6);
    refused("too early", |state| {
        state.first_tick = 6;
        set(&mut state.options, 1, le![2_u64]);
    });
    refused("duration has run out", |state| set(&mut state.options, 2, le![3_u64]));
    refused("at least 1", |state| set(&mut state.options, 5, le![0_u32]));
    refused("more hits", |state| set(&mut state.options, 5, le![1_u32]));
    refused("more hits", |state| set(&mut state.progress, 1, le![u64::MAX]));
    refused("lost its target", |state| set(&mut state.options, 14, le![3_u32, ONE]));
    refused("caster is not its own", |state| set(&mut state.progress, 2, le![1_u64]));
    refused("target is not its own", |state| {
        (state.options, state.progress) = (vec![(2, le![99_u64])], vec![(3, le![1_u64])]);
    });
    refused("have a flight", |state| state.options = vec![(2, le![99_u64])]);
    refused("have a flight", |state| state.progress.truncate(1));
    refused("out of range", |state| set(&mut state.progress, 4, flight(i64::MAX, Some(ONE))));
    for left in [None, Some(0), Some(-ONE), Some(9 * ONE + 1)] {
        refused("range left", |state| set(&mut state.progress, 4, flight(0, left)));
    }
}

#[test]
fn impossible_marks() {
    refused("marks are out of order", |state| state.marks.push(mark((0, 1), 1, 4)));
    refused("twice", |state| state.marks.push(mark((0, 1), 2, 5)));
    for (why, mark) in [
        ("0 or in the future", mark((0, 1), 2, 0)),
        ("0 or in the future", mark((0, 1), 2, 6)),
        ("cannot have it now", mark((0, 1), 2, 2)),
        ("no such unit", mark((0, 1), 3, 4)),
        ("no owner", mark((0, 2), 2, 4)),
        ("no owner", mark((1, 1), 2, 4)),
    ] {
        refused(why, |state| state.marks = vec![mark]);
    }
    refused("no owner", |state| set(&mut state.options, 4, le![1_u64]));
    refused("cannot have it now", |state| set(&mut state.options, 3, le![2_u64]));
}
