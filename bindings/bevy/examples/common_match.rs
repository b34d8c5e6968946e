//! The match of bindings/match/README.md, as a Bevy game.

use bevy::prelude::*;
use bevy_hitlock::hitlock::{Sim, Snapshot};
use bevy_hitlock::prelude::*;
use hitlock_match::{SOLDIERS, SQUADS, TICKS};

#[derive(Component, Clone, Copy)]
struct Health(Fx);

#[derive(Resource, Clone, Default, Deref, DerefMut)]
struct State(hitlock_match::State);

fn think(
    hitlock: Res<Hitlock>,
    abilities: Res<Abilities>,
    mut soldiers: Query<(&mut Body, &mut Health)>,
    mut orders: ResMut<Orders>,
    mut state: ResMut<State>,
    mut seen: Local<HitLists>,
) -> Result {
    // Bodies become units in the first step, and until then all are dead.
    let first_squad =
        || (0..SOLDIERS).step_by(SQUADS as usize).map(|id| (id.into(), None)).collect();
    let squad =
        if hitlock.tick() == 0 { first_squad() } else { hitlock_match::look(&hitlock, &mut seen)? };
    let mut soldiers = Vec::from_iter(&mut soldiers);
    soldiers.sort_by_key(|(body, _)| body.id());
    for (id, target) in squad {
        let (body, health) = &mut soldiers[id.get() as usize];
        if health.0 > Fx::ZERO {
            let tasks = abilities.iter().map(|(_, task)| task);
            state.think((id, target), tasks, &hitlock, &mut *orders)?;
        } else {
            body.set(UnitChange::new().with_alive(true));
            orders.push(state.revive(id, &mut health.0));
        }
    }
    Ok(())
}

fn decide(
    mut landing: Landing,
    mut healths: Query<&mut Health>,
    mut state: ResMut<State>,
) -> Result<Decision> {
    let mut health = healths.get_mut(landing.entity().ok_or("a soldier has an entity")?)?;
    Ok(state.wound(landing.strike(), &mut health.0).unwrap_or_else(|| landing.dodge()))
}

fn score(hitlock: Res<Hitlock>, mut state: ResMut<State>, mut recording: ResMut<Recording>) {
    hitlock.events().iter().for_each(|event| state.count(event));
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

fn play(abilities: &Abilities) -> hitlock_match::Result<(u64, Vec<u8>, Snapshot)> {
    let mut app = App::new();
    app.add_plugins(HitlockPlugin::default().in_schedule(Update))
        .insert_resource(abilities.clone())
        .init_resource::<State>()
        .set_hit_handler(decide)
        .add_systems(Update, think.before(HitlockSystems::Step))
        .add_systems(Update, score.after(HitlockSystems::Step).before(HitlockSystems::Record));
    let bodies = (0..).zip(hitlock_match::units()?).map(|(id, unit)| Body::new(id, unit));
    let mut soldiers: Vec<_> = app.world_mut().spawn_batch(bodies).collect();
    soldiers.truncate(SOLDIERS as usize);
    let parts = |&soldier| (soldier, (Health(Fx::ZERO), Transform::default()));
    app.world_mut().insert_batch(soldiers.iter().map(parts));
    let options = hitlock_match::recorder_options();
    app.insert_resource(Recording::in_memory(app.world().resource::<Hitlock>(), options)?);
    for tick in 0..TICKS {
        if tick % 100 == 50 {
            mispredict(&mut app, &soldiers);
        }
        app.update();
        app.world_mut().resource_mut::<Recording>().confirm(tick + 1)?;
    }

    let recording = app.world_mut().remove_resource::<Recording>().ok_or("no recording")?;
    let (hitlock, state) = (app.world().resource::<Hitlock>(), app.world().resource::<State>());
    let checksum = state.checksum(hitlock, healths(&app, &soldiers).iter().map(|health| health.0));
    Ok((checksum, recording.finish()?.ok_or("no replay")?, hitlock.snapshot()))
}

fn resume(sim: Sim) -> u64 {
    let mut app = App::new();
    app.add_plugins(HitlockPlugin::from_sim(&sim).in_schedule(Update));
    (0..10).for_each(|_| app.update());
    app.world().resource::<Hitlock>().checksum()
}

fn main() -> hitlock_match::Result<()> {
    hitlock_match::host("bevy", Abilities::parse, play, resume)
}
