//! The match of bindings/match/README.md, as a Bevy game.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, fs};

use bevy::prelude::*;
use bevy_hitlock::hitlock::replay::Options;
use bevy_hitlock::hitlock::{Sim, Snapshot};
use bevy_hitlock::prelude::*;

const WALL: Tags = Tags::bit(0);
const SOLDIER: Tags = Tags::bit(1);
const SOLDIERS: u64 = 1000;
const SQUADS: u64 = 20;
const CONTENT: u64 = 1;
const SPEED: Fx = fx!(0.125);

#[derive(Component, Clone, Copy)]
struct Health(Fx);

#[derive(Resource, Clone)]
struct State {
    score: Fx,
    rng: Rng,
}

fn spawn_arena(world: &mut World) -> Result<Vec<Entity>> {
    let is_wall = |x, y| x % 31 == 0 || y % 31 == 0 || (x % 6 == 3 && y % 8 > 3);
    let walls = Unit::walls_from_grid(vec2!(-64, -64), fx!(4), [32, 32], is_wall)?;
    for (id, wall) in (SOLDIERS..).zip(walls) {
        world.spawn(Body::new(id, wall.with_tags(WALL)));
    }
    let soldier = Unit::circle(fx!(0.5))?.with_tags(SOLDIER).with_blocked_by(WALL);
    let soldier = soldier.with_mass(Fx::ONE).with_alive(false);
    let spawn = |id| {
        let unit = soldier.clone().with_faction(Faction::new((id % 2) as u8));
        world.spawn((Body::new(id, unit), Health(Fx::ZERO), Transform::default())).id()
    };
    Ok((0..SOLDIERS).map(spawn).collect())
}

fn think(
    hitlock: Res<Hitlock>,
    abilities: Res<Abilities>,
    mut soldiers: Query<(&mut Body, &mut Health)>,
    mut orders: ResMut<Orders>,
    mut state: ResMut<State>,
    mut hits: Local<Hits>,
) -> Result {
    let (tick, rng) = (hitlock.tick(), &mut state.rng);
    let mut squad: Vec<_> =
        soldiers.iter_mut().filter(|(body, _)| body.id().get() % SQUADS == tick % SQUADS).collect();
    squad.sort_by_key(|(body, _)| body.id());
    for (mut body, mut health) in squad {
        let id = body.id();
        if health.0 <= Fx::ZERO {
            health.0 = fx!(100);
            let spot = FxVec2::new(rng.fx(fx!(-58)..fx!(58)), rng.fx(fx!(-58)..fx!(58)));
            body.set(UnitChange::new().with_alive(true));
            orders.push(SimCommand::place(id, spot, fx!(8)));
            continue;
        }
        let look = HitQuery::nearest(fx!(6)).cast_by(id).with_occluded_by(WALL);
        let look = look.with_filter(Filter::new().with_required_tags(SOLDIER));
        hitlock.world().query(&look, &mut hits)?;
        let velocity = match hits.ids().next() {
            None => Angle::from_degrees(rng.fx(fx!(0)..fx!(360))).direction() * SPEED,
            Some(target) => {
                let aim = hitlock.world().position(target).ok_or("a hit is in the world")?;
                let number = rng.int(0..=4) as usize;
                let (_, ability) = abilities.iter().nth(number).ok_or("too few abilities")?;
                let task = ability.clone().cast_by(id).aimed_at(aim);
                let task = if number == 0 { task.with_homing(target) } else { task };
                orders.start(tick * SOLDIERS + id.get(), task);
                (aim - body.position()).clamp_length(SPEED)
            }
        };
        body.set_velocity(velocity);
    }
    Ok(())
}

fn decide(
    mut landing: Landing,
    mut healths: Query<&mut Health>,
    mut state: ResMut<State>,
) -> Result<Decision> {
    if landing.is_blocker() {
        return Ok(Decision::Accept);
    }
    if state.rng.chance(fx!(0.125)) {
        return Ok(landing.dodge());
    }
    let strike = landing.strike();
    let damage = Fx::from_int(strike.task_user() as i32) * state.rng.fx(fx!(0.5)..fx!(1.5));
    let mut health = healths.get_mut(landing.entity().ok_or("a soldier has an entity")?)?;
    health.0 -= if strike.is_burst() { damage / fx!(3) } else { damage };
    Ok(if health.0 > Fx::ZERO { Decision::Accept } else { Decision::Kill })
}

fn score(mut hits: MessageReader<Hit>, mut state: ResMut<State>, mut recording: ResMut<Recording>) {
    for hit in hits.read() {
        state.score += hit.strike.time();
    }
    recording.set_game_checksum(state.rng.to_bits());
}

fn healths(app: &App, soldiers: &[Entity]) -> Vec<Health> {
    soldiers.iter().filter_map(|&soldier| app.world().get(soldier).copied()).collect()
}

/// Plays five ticks on a wrong guess, and takes them back.
fn mispredict(app: &mut App, soldiers: &[Entity]) {
    let snapshot = app.world().resource::<Hitlock>().snapshot();
    let (state, healths) = (app.world().resource::<State>().clone(), healths(app, soldiers));
    app.world_mut().resource_mut::<State>().rng.next_u32();
    (0..5).for_each(|_| app.update());
    Hitlock::restore(app.world_mut(), &snapshot);
    app.insert_resource(state).world_mut().insert_batch(soldiers.iter().copied().zip(healths));
}

/// The checksum, the replay and the last state.
fn play(abilities: &Abilities) -> Result<(u64, Vec<u8>, Snapshot)> {
    let mut app = App::new();
    app.add_plugins(HitlockPlugin::default().in_schedule(Update))
        .insert_resource(abilities.clone())
        .insert_resource(State { score: Fx::ZERO, rng: Rng::new(16) })
        .set_hit_handler(decide)
        .add_systems(Update, think.before(HitlockSystems::Step))
        .add_systems(Update, score.after(HitlockSystems::Step).before(HitlockSystems::Record));
    let soldiers = spawn_arena(app.world_mut())?;
    let options = Options::new().with_content(CONTENT).with_rollback(true);
    app.insert_resource(Recording::in_memory(app.world().resource::<Hitlock>(), options)?);
    for tick in 0..600 {
        if tick % 100 == 50 {
            mispredict(&mut app, &soldiers);
        }
        app.update();
        app.world_mut().resource_mut::<Recording>().confirm(tick + 1)?;
    }

    let recording = app.world_mut().remove_resource::<Recording>().ok_or("no recording")?;
    let (hitlock, state) = (app.world().resource::<Hitlock>(), app.world().resource::<State>());
    let values = healths(&app, &soldiers).into_iter().map(|health| health.0).chain([state.score]);
    let fold = |sum: u64, value: Fx| sum.wrapping_mul(31).wrapping_add(value.to_bits() as u64);
    let checksum = values.fold(hitlock.checksum() ^ state.rng.to_bits(), fold);
    Ok((checksum, recording.finish()?.ok_or("no replay")?, hitlock.snapshot()))
}

fn resume(bytes: &[u8]) -> Result<u64> {
    let (sim, mut app) = (Sim::from(&Snapshot::from_bytes(bytes, CONTENT)?), App::new());
    app.add_plugins(HitlockPlugin::from_sim(&sim).in_schedule(Update));
    (0..10).for_each(|_| app.update());
    Ok(app.world().resource::<Hitlock>().checksum())
}

fn main() -> Result {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: common_match FOLDER")?);
    let abilities =
        Abilities::parse(fs::read(folder.join("abilities.toml"))?, &["wall", "soldier"])?;
    let runs: u32 = env::var("HITLOCK_MATCH_RUNS").map_or(Ok(1), |runs| runs.parse())?;
    let (mut best, mut checksum) = (Duration::MAX, 0);
    for _ in 0..runs {
        let start = Instant::now();
        let (sum, replay, snapshot) = play(&abilities)?;
        (best, checksum) = (best.min(start.elapsed()), sum);
        fs::write(folder.join("bevy.hlr"), replay)?;
        fs::write(folder.join("bevy.hls"), snapshot.to_bytes(CONTENT))?;
    }
    let resumed = resume(&fs::read(folder.join("rust.hls"))?)?;
    println!("bevy {checksum:016x} {resumed:016x} {}", best.as_micros());
    Ok(())
}
