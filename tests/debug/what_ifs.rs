//! Whole-shot verdicts in random fights, against the same fights played without what they blame.

use std::collections::BTreeMap;

use hitlock::debug::tools::{Timeline, hits_in};
use hitlock::scene::Scene;
use hitlock::{Cause, Event, Rng, Sim, TaskId, TaskVerdict, UnitId, Vec2};

const BOLT: TaskId = TaskId::new(1);
const SHOTS: [&str; 10] = [
    "",
    "bounces = 2",
    "returns = true",
    "max_hits = 1",
    "max_hits = 2, bounces = 1",
    "curve = 12, acceleration = 0.2",
    "growth = 0.1",
    "homing = 3, turn_rate = 15",
    r#"max_hits = 1, burst = { shape = { kind = "circle", radius = 4 }, COVER }"#,
    r#"through_walls = true, burst = { shape = { kind = "circle", radius = 5 }, COVER }"#,
];
const TICKS: u64 = 24;

/// What is changed in a fight.
#[derive(Default)]
struct Without<'a> {
    /// These walls stop only units, and these units cannot be hit.
    units: &'a [UnitId],
    a_short_range: bool,
    cover: bool,
}

fn fight(seed: u64, without: &Without) -> Scene {
    let mut rng = Rng::new(seed);
    let mut number = |most: u64| (rng.next_u64() % (20 * most + 1)) as f64 / 10.0 - most as f64;
    let is_absent = |id| without.units.contains(&UnitId::new(id));
    let mut text = format!("ticks = {TICKS}\nunit = [{{ id = 1, position = [0, 0] }},\n");
    for id in 2..=13 {
        let (x, y, [across, up]) = (9.0 + number(8), number(3), [(); 2].map(|()| number(3) / 10.0));
        text += &format!(
            "{{ id = {id}, faction = 1, position = [{x:.1}, {y:.1}], velocity = [{across:.2}, {up:.2}], radius = 0.6, invulnerable = {} }},\n",
            is_absent(id)
        );
    }
    for id in 20..24 {
        let (x, y, facing) = (8.0 + number(5), number(5), number(40));
        let stops = if is_absent(id) { r#"["units"]"# } else { r#"["units", "shots"]"# };
        text += &format!(
            "{{ id = {id}, position = [{x:.1}, {y:.1}], facing = {facing:.1}, wall = {stops}, shape = {{ kind = \"box\", half_extents = [0.3, 1.2] }} }},\n"
        );
    }
    let (rotation, speed, keys) = (number(15), 3.0 + number(1), SHOTS[seed as usize % SHOTS.len()]);
    let range = if without.a_short_range { 24 } else { 12 };
    text += &format!(
        "]\ncommand = [{{ tick = 3, move_to = {{ id = 4, position = [9, 0] }} }}, {{ tick = 4, despawn = 5 }}]
        task = [{{ caster = 1, rotation = {rotation:.1}, shape = {{ kind = \"circle\", radius = 0.3 }}, velocity = [{speed:.1}, 0], range = {range}, {keys} }}]"
    );
    Scene::parse(
        text.replace(",  }", " }").replace("COVER", &format!("through_walls = {}", without.cover)),
    )
    .unwrap()
}

/// The tick of each unit's first hit.
fn first_hits(scene: &Scene) -> BTreeMap<UnitId, u64> {
    let (mut sim, mut events) = (Sim::new(scene.world().clone()), Vec::new());
    let mut hits = BTreeMap::new();
    for tick in 1..=TICKS {
        sim.step(scene.commands(tick), &mut events);
        hits_in(&events).for_each(|(_, unit)| _ = hits.entry(unit).or_insert(tick));
    }
    hits
}

fn verdicts(scene: &Scene) -> Vec<TaskVerdict> {
    let (inquest, _) = Timeline::of_scene(scene.clone()).inquest(BOLT, 1).unwrap();
    inquest.verdicts().filter(|verdict| (2..20).contains(&verdict.unit().get())).collect()
}

#[test]
fn without_what_is_blamed_the_shot_hits_and_in_the_tick_that_was_named() {
    let mut blamed = BTreeMap::<_, u32>::new();
    for seed in 0..360 {
        let scene = fight(seed, &Without::default());
        let hits = first_hits(&scene);
        for verdict in verdicts(&scene) {
            let (unit, cause) = (verdict.unit(), verdict.cause());
            assert_eq!(
                verdict.is_hit().then(|| verdict.tick()),
                hits.get(&unit).copied(),
                "{seed}"
            );
            *blamed.entry(cause.map_or("hit", Cause::as_str)).or_default() += 1;
            let is_of_a_wall =
                matches!(cause, Some(Cause::Blocked | Cause::Bounced | Cause::TurnedBack));
            assert!(!is_of_a_wall || verdict.would_hit_tick().is_some());
            if cause == Some(Cause::Cover) && verdict.is_by_burst() {
                let without = Without { cover: true, ..Without::default() };
                assert!(
                    first_hits(&fight(seed, &without)).contains_key(&unit),
                    "{seed} {verdict:?}"
                );
            }
            let Some(tick) = verdict.would_hit_tick() else { continue };
            let without = Without {
                units: verdict.blockers(),
                a_short_range: cause == Some(Cause::Range),
                cover: false,
            };
            assert_eq!(
                first_hits(&fight(seed, &without)).get(&unit),
                Some(&tick),
                "{seed} {verdict:?}"
            );
        }
    }
    for cause in ["hit", "blocked", "bounced", "turned_back", "used_up", "range", "cover", "aim"] {
        assert!(blamed.get(cause) >= Some(&5), "{cause}: {blamed:?}");
    }
}

#[test]
fn no_aim_is_blamed_if_the_shot_hits_without_the_walls() {
    let walls = [20, 21, 22, 23].map(UnitId::new);
    for seed in (0..360).filter(|seed| !SHOTS[*seed as usize % SHOTS.len()].contains("burst")) {
        let hits = first_hits(&fight(seed, &Without { units: &walls, ..Without::default() }));
        for verdict in verdicts(&fight(seed, &Without::default())) {
            let is_excused =
                !matches!(verdict.cause(), Some(Cause::Aim | Cause::Range | Cause::Ended));
            assert!(is_excused || !hits.contains_key(&verdict.unit()), "{seed} {verdict:?}");
        }
    }
}

/// By the events and the positions alone, in floats.
#[test]
fn the_gap_is_the_least_on_the_way_that_was_flown() {
    // A shot that turns back stops at a time that no event tells.
    for seed in (0..180).filter(|seed| [0, 1, 3, 4, 5, 7].contains(&(seed % 10))) {
        let scene = fight(seed, &Without::default());
        let (mut sim, mut events) = (Sim::new(scene.world().clone()), Vec::new());
        let (mut least, mut shot) = (BTreeMap::<UnitId, f64>::new(), Some([0.0; 2]));
        for tick in 1..=TICKS {
            let Some(start) = shot else { break };
            let before = sim.preview(scene.commands(tick)).world().clone();
            sim.step(scene.commands(tick), &mut events);
            shot = sim.task(BOLT).and_then(|state| state.position()).map(Vec2::to_f64);
            let corners = corners(start, &events, shot);
            for (id, unit) in sim.world().units() {
                let ends = [before.position(id).unwrap(), unit.position()].map(Vec2::to_f64);
                let gap = corners.windows(2).map(|leg| nearest(leg, ends)).fold(f64::MAX, f64::min);
                least.entry(id).and_modify(|old| *old = old.min(gap)).or_insert(gap);
            }
        }
        for verdict in verdicts(&scene).iter().filter(|it| !it.is_hit()) {
            let (gap, apart) =
                (verdict.gap().unwrap().to_f64(), verdict.origin() - verdict.position());
            assert!((gap - (least[&verdict.unit()] - 0.9)).abs() < 1e-4, "{seed} {verdict:?}");
            assert!((gap - (apart.length().to_f64() - 0.9)).abs() < 1e-4, "{seed} {verdict:?}");
        }
    }
}

type Corner = (f64, [f64; 2]);

/// The times and places at which a shot of radius 0.3 starts, bounces and stops in a tick.
fn corners(start: [f64; 2], events: &[Event], end: Option<[f64; 2]>) -> Vec<Corner> {
    let turns = events.iter().filter_map(|event| {
        let at = match *event {
            Event::End { position, .. } => position?,
            Event::Bounce(it) => it.contact()?.point() + it.contact()?.normal() * hitlock::fx!(0.3),
            _ => return None,
        };
        Some((event.time().to_f64(), at.to_f64()))
    });
    [(0.0, start)].into_iter().chain(turns).chain(end.map(|end| (1.0, end))).collect()
}

/// Between the centres of a shot on one leg and of a unit on its way through the tick.
fn nearest(leg: &[Corner], [from, to]: [[f64; 2]; 2]) -> f64 {
    let offset = |(time, at): Corner| {
        [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * time - at[axis])
    };
    let ([x, y], end) = (offset(leg[0]), offset(leg[1]));
    let [across, up] = [end[0] - x, end[1] - y];
    let part = (-(x * across + y * up) / (across * across + up * up).max(1e-18)).clamp(0.0, 1.0);
    (x + across * part).hypot(y + up * part)
}
