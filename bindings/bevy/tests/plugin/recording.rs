//! Replays.

use std::fs::File;
use std::{env, fs, process};

use bevy_hitlock::hitlock::GameValue;
use bevy_hitlock::hitlock::replay::{Options, Reader, verify};

use crate::support::*;

#[test]
fn a_file_is_finished_on_exit_with_the_games_own_state() {
    fn report(hitlock: Res<Hitlock>, mut recording: ResMut<Recording>) -> Result {
        recording.input(0, &[7])?;
        recording.query("look", &hitlock, &HitQuery::nearest(fx!(9)), &mut Hits::new())?;
        recording.fields().game().set("score", hitlock.tick() as i32 * 10);
        Ok(())
    }
    let path = env::temp_dir().join(format!("bevy-hitlock-{}.hlr", process::id()));
    let mut app = app();
    app.add_systems(Update, report.after(HitlockSystems::Step).before(HitlockSystems::Record));
    app.set_hit_handler(|mut landing: Landing| landing.dodge());
    app.insert_resource(Recording::create(&path, app.hitlock(), Options::new()).unwrap());
    app.spawn(Body::new(1, ball(4, 0)));
    app.orders().start(1, bolt());
    app.orders().explain(1);
    app.update();
    assert!(!app.hitlock().explanation().unwrap().verdicts()[0].is_hit());
    // As late as it can be: a command of the last schedule.
    app.add_systems(Last, |mut commands: Commands| _ = commands.write_message(AppExit::Success));
    app.update();

    assert_eq!(verify(File::open(&path).unwrap()).checksum(), Some(app.hitlock().checksum()));
    let bytes = fs::read(&path).unwrap();
    fs::remove_file(path).unwrap();
    let mut reader = Reader::new(&bytes[..]).unwrap();
    let last = reader.by_ref().last().unwrap().unwrap();
    assert_eq!((last.queries().len(), last.inputs().count()), (1, 1));
    assert_eq!(reader.game_fields().unwrap().get(None, "score"), Some(&GameValue::Int(20)));
    assert!(errors().is_empty());
}

#[test]
fn rules_1_are_recorded_and_explained() {
    let mut app = app_under(Rules::V1);
    app.insert_resource(Recording::in_memory(app.hitlock(), Options::new()).unwrap());
    app.spawn(Body::new(1, ball(4, 0)));
    app.orders().start(1, bolt());
    app.orders().explain(1);
    app.update();
    assert!(app.hitlock().explanation().unwrap().verdicts()[0].is_hit());
    let replay = app.world_mut().remove_resource::<Recording>().unwrap().finish().unwrap().unwrap();
    assert_eq!(verify(&replay[..]).checksum(), Some(app.hitlock().checksum()));
}

#[test]
fn a_recording_that_stops_says_so_once_and_the_game_goes_on() {
    let mut app = app();
    let start = app.hitlock().snapshot();
    app.insert_resource(Recording::in_memory(app.hitlock(), Options::new()).unwrap());
    (0..3).for_each(|_| app.update());
    Hitlock::restore(app.world_mut(), &start);
    (0..4).for_each(|_| app.update());
    assert!(matches!(&errors()[..], [error] if error.contains("the recording failed")));
    assert_eq!(app.hitlock().tick(), 4);
}

#[test]
fn unconfirmed_ticks_are_counted_and_bounded() {
    let record = |updates| {
        let (mut app, options) = (app(), Options::new().with_rollback(true).with_backlog_ticks(3));
        app.insert_resource(Recording::in_memory(app.hitlock(), options).unwrap());
        (0..updates).for_each(|_| app.update());
        app.world_mut().remove_resource::<Recording>().unwrap()
    };
    let mut partly = record(3);
    partly.confirm(1).unwrap();
    assert_eq!(partly.finish_counted().unwrap().1, 2);
    assert!(record(3).finish().unwrap_err().to_string().contains("all its ticks"));
    assert!(record(5).finish().is_err());
    assert!(matches!(&errors()[..], [error] if error.contains("more than 3 ticks")));
}
