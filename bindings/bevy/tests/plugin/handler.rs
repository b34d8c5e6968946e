//! The hit handler.

use bevy_hitlock::hitlock::replay::{Options, verify};

use crate::support::*;

#[derive(Component)]
enum Trait {
    Nimble,
    Frail,
    Brittle,
    Springy,
}

#[test]
fn it_decides_with_the_games_components_and_its_changes_are_for_the_next_step() {
    fn decide(
        mut landing: Landing,
        mut bodies: Query<(&Trait, &mut Body)>,
        mut orders: ResMut<Orders>,
        mut commands: Commands,
    ) -> Result<Decision> {
        let entity = landing.entity().ok_or("no entity")?;
        let (kind, mut body) = bodies.get_mut(entity)?;
        match kind {
            Trait::Nimble => return Ok(landing.dodge()),
            Trait::Frail => landing.kill(body.id())?,
            Trait::Brittle => commands.entity(entity).despawn(),
            Trait::Springy => {
                body.set_facing(Angle::from_degrees(fx!(90)));
                orders.push(SimCommand::knock_back_to(body.id(), vec2!(16, 7)));
                let task = landing.strike().task();
                landing.end_task(task)?;
            }
        }
        Ok(Decision::Accept)
    }
    let mut app = app();
    app.set_hit_handler(decide);
    let traits = [Trait::Nimble, Trait::Frail, Trait::Brittle, Trait::Springy];
    let spawn = |(id, kind)| app.spawn((Body::new(id, ball(4 * id as i32, 0)), kind));
    let entities: Vec<_> = (1..).zip(traits).map(spawn).collect();
    app.orders().start(1, bolt());
    app.update();
    let hit: Vec<_> = app.drain::<Hit>().iter().map(|hit| hit.entity).collect();
    assert!(!hit.contains(&entities[0]) && hit.ends_with(&entities[2..]), "{hit:?}");
    assert!(!app.body(entities[1]).is_alive() && app.hitlock().tasks().len() == 0);

    app.update();
    let world = app.hitlock().world();
    assert!(!world.contains(3.into()));
    assert_eq!(world.unit(4.into()), Some(ball(16, 7).with_facing(Angle::from_degrees(fx!(90)))));
    assert!(errors().is_empty());
}

#[test]
fn a_failure_takes_the_step_back_and_the_game_can_go_on() {
    fn fails(landing: Landing) -> Result<Decision> {
        match landing.strike().unit().get() {
            1 => Ok(Decision::Kill),
            _ => Err("out of mana".into()),
        }
    }
    fn calls_back(_: Landing, _: Res<Hitlock>) -> Decision {
        Decision::Accept
    }
    let mut app = app();
    let first = app.spawn(Body::new(1, ball(4, 0).with_velocity(vec2!(0, 0.1))));
    app.spawn(Body::new(2, ball(8, 0)));
    app.insert_resource(Recording::in_memory(app.hitlock(), Options::new()).unwrap());
    app.update();
    let (before, body) = (app.hitlock().checksum(), app.body(first).clone());
    app.orders().start(1, bolt());

    app.set_hit_handler(fails).update();
    assert!(matches!(&errors()[..], [error] if error.contains("out of mana")));
    app.set_hit_handler(calls_back).update();
    assert!(matches!(&errors()[..], [error] if error.contains("cannot take `Hitlock`")));
    assert_eq!((app.hitlock().checksum(), app.body(first).clone()), (before, body));
    assert!(app.drain::<Report>().is_empty());

    app.set_hit_handler(|_: Landing| Decision::Accept).update();
    assert_eq!((app.drain::<Hit>().len(), app.hitlock().tick()), (2, 2));
    let replay = app.world_mut().remove_resource::<Recording>().unwrap().finish().unwrap().unwrap();
    assert_eq!(verify(&replay[..]).checksum(), Some(app.hitlock().checksum()));
}

#[test]
fn a_wall_goes_to_its_own_handler() {
    let mut app = app();
    app.set_hit_handler(|_: Landing| Decision::Kill);
    let wall = app.spawn(Body::new(1, ball(4, 0).with_wall(Stops::ALL)));
    let behind = app.spawn(Body::new(2, ball(8, 0)));
    app.orders().start(1, bolt());
    app.update();
    assert!(app.body(wall).is_alive() && app.body(behind).is_alive());

    app.set_blocker_handler(|_: Landing| Decision::Decline);
    app.orders().start(2, bolt());
    app.update();
    assert!(app.body(wall).is_alive() && !app.body(behind).is_alive());
}

#[test]
fn it_runs_under_pinned_rules() {
    let mut app = app_under(Rules::V1);
    app.set_hit_handler(|_: Landing| Decision::Accept).update();
    assert_eq!((errors(), app.hitlock().tick()), (Vec::new(), 1));
}
