//! The built-in fight.

use hitlock::replay::Reader;
use hitlock::scene::Scene;
use hitlock::{Event, GameValue, Hits, Query, Rules, Tags, Verdict, fx};

use crate::support::{Ran, command, hitlock, play};

const AIR: Tags = Tags::bit(0);
const WALL: Tags = Tags::bit(2);

#[test]
fn it_runs_from_any_folder_and_its_scene_and_replay_give_the_same_battle() {
    let folder = tempfile::tempdir().unwrap();
    let mut demo = command(&["demo", "--record", "fight.hlr"]);
    let demo = Ran::from(demo.current_dir(&folder).output().unwrap());
    let scene = Scene::parse(hitlock(&["demo", "--scene"]).exits(0).stdout).unwrap();
    let ticks = play(&scene);
    let checksum = ticks.last().unwrap().0;
    demo.exits(0)
        .prints("1006 in the scene → ")
        .prints("hidden by unit")
        .prints("not yet due again")
        .prints(&format!("checksum {checksum:016x}"));
    assert_eq!(scene.world().settings().rules(), Rules::LATEST);
    let events = || ticks.iter().flat_map(|(_, events)| events);
    assert!(events().filter(|event| matches!(event, Event::Hit(_))).count() > 500);
    assert!(events().all(|event| event.kind() != "refused"));

    let mut replay = Reader::open(folder.path().join("fight.hlr")).unwrap();
    assert_eq!(replay.by_ref().last().unwrap().unwrap().checksum(), checksum);
    let (world, fields) = (replay.stored_state().unwrap().world(), replay.game_fields().unwrap());
    let (walls, soldiers): (Vec<_>, Vec<_>) = world.units().partition(|it| it.1.tags() == WALL);
    let dead: Vec<_> = soldiers.iter().filter(|it| !it.1.is_alive()).collect();
    assert!(soldiers.len() == 1000 && dead.len() > 50);
    assert!(dead.iter().all(|it| fields.get(Some(it.0), "hp") == Some(&GameValue::Int(0))));

    // The armies press on the wall, and only what flies is ever inside it.
    let mut pressing = 0;
    for (_, wall) in walls {
        let (on_wall, mut hits) = (Query::overlap(wall.shape()).at(wall.position()), Hits::new());
        world.query(&on_wall, &mut hits).unwrap();
        assert!(hits.ids().all(|id| world.unit(id).unwrap().tags() == AIR));
        let gaps = world.explain_all(&on_wall).unwrap();
        let is_close = |verdict: &&Verdict| verdict.gap().is_some_and(|gap| gap < fx!(0.01));
        pressing += gaps.verdicts().iter().filter(|it| !it.is_hit()).filter(is_close).count();
    }
    assert!(pressing > 10, "{pressing}");
}

#[test]
fn a_replay_does_not_replace_a_file_of_another_kind() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "notes").unwrap();
    hitlock(&["demo", "--record", file.path().to_str().unwrap()]).exits(2);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "notes");
}

#[test]
fn another_seed_gives_another_fight() {
    let [a, b] =
        ["1", "2"].map(|seed| hitlock(&["demo", "--scene", "json", "--seed", seed]).json());
    assert_ne!(a["unit"], b["unit"]);
}
