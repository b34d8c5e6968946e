//! The built-in fight.

use hitlock::Event;
use hitlock::scene::Scene;

use crate::support::{Ran, command, hitlock, play};

#[test]
fn it_runs_from_any_folder_and_its_scene_gives_the_same_fight() {
    let folder = tempfile::tempdir().unwrap();
    let demo = Ran::from(command(&["demo"]).current_dir(&folder).output().unwrap());
    let scene = Scene::parse(hitlock(&["demo", "--scene"]).exits(0).stdout).unwrap();
    let ticks = play(&scene);
    assert_eq!(scene.world().len(), 1000);
    let events = || ticks.iter().flat_map(|(_, events)| events);
    assert!(events().filter(|event| matches!(event, Event::Hit(_))).count() > 500);
    assert!(events().all(|event| event.kind() != "refused"));
    demo.exits(0)
        .prints("1000 in the scene → ")
        .prints("outside the arc")
        .prints("not yet due again")
        .prints(&format!("checksum {:016x}", ticks.last().unwrap().0));
}

#[test]
fn another_seed_gives_another_fight() {
    let [a, b] =
        ["1", "2"].map(|seed| hitlock(&["demo", "--scene", "json", "--seed", seed]).json());
    assert_ne!(a["unit"], b["unit"]);
}
