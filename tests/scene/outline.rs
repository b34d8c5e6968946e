//! Walls that are given as a polygon.

use hitlock::scene::{Scene, SceneError};
use hitlock::{Faction, Stops, Tags, UnitId};

use crate::is_refused;

fn outline(keys: &str) -> Result<Scene, SceneError> {
    Scene::parse(format!("[[outline]]\nfirst_id = 100\n{keys}"))
}

#[test]
fn the_manuals_outline_gives_three_walls_that_take_the_keys_of_a_unit() {
    let manual = include_str!("../../docs/scene-format.md");
    let example = manual.split("```toml").find(|text| text.trim().starts_with("[[outline]]"));
    let keys = example.unwrap().split("```").next().unwrap();
    let scene =
        Scene::parse(format!("{keys}tags = 'water'\nwall = 'units'\nname = 'moat'")).unwrap();
    let walls: Vec<_> = scene.world().units().collect();
    assert!(walls.iter().map(|(id, _)| id.get()).eq(2000..2003));
    for (_, wall) in &walls {
        let kind = (wall.wall(), wall.tags(), wall.faction());
        assert_eq!(kind, (Stops::UNITS, Tags::bit(0), Faction::NONE));
    }
    assert_eq!(scene.unit_name(UnitId::new(2002)), Some("moat"));
    assert!(Scene::parse(scene.to_toml()).unwrap().world().units().eq(walls));
}

#[test]
fn a_bad_outline_is_refused() {
    let crossing = "edge 2, from (0, 0) to (2, 2), meets edge 4, from (2, 0) to (0, 2)";
    let many: Vec<_> = (0..100_000).map(|x| [x, x % 2]).collect();
    for (keys, line, key, cause) in [
        ("points = [[0, 0], [0, 0], [2, 2], [2, 0], [0, 2]]", 3, "outline.points", crossing),
        ("points = [[0, 0], [1, 1], [3, 3]]", 3, "outline.points", "no area"),
        ("points = []", 3, "outline.points", "no area"),
        ("points = [[0, 0], [1, 0], [0, 1e8]]", 3, "outline.points", "range"),
        ("points = [[0, 0], [1, 0], [0, 1]]\nfacing = 3", 4, "outline.facing", "unknown key"),
        ("wall = true", 1, "outline", "`points` is missing"),
        (&format!("points = {many:?}"), 3, "outline.points", "limit of 10000"),
    ] {
        is_refused(outline(keys), line, key, cause);
    }
}
