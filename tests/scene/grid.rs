//! Walls that are drawn as rows of text.

use hitlock::scene::Scene;
use hitlock::{
    Faction, Filter, Fx, Hits, Query, Rng, Shape, Stops, Tags, Unit, UnitId, Vec2, vec2,
};

use crate::is_refused;

fn grid(keys: &str) -> Result<Scene, hitlock::scene::SceneError> {
    Scene::parse(format!("ticks = 0\n[[grid]]\nfirst_id = 100\n{keys}"))
}

#[test]
fn walls_stand_where_they_are_drawn() {
    let mut rng = Rng::new(3);
    for _ in 0..20 {
        let mut row = |_| (0..9).map(|_| if rng.int(0..=2) == 0 { '.' } else { '#' }).collect();
        let rows: Vec<String> = (0..6).map(&mut row).collect();
        let scene = grid(&format!("origin = [-3, 10]\ncell_size = 2\nrows = {rows:?}")).unwrap();
        let typed = Unit::walls_from_rows(vec2!(-3, 10), Fx::from_int(2), &rows).unwrap();
        assert!(scene.world().units().map(|(_, wall)| wall).eq(typed));
        let (probe, mut hits) = (
            Query::overlap(Shape::point()).with_filter(Filter::new().with_include_walls(true)),
            Hits::new(),
        );
        for (y, row) in (0..).zip(&rows) {
            for (x, cell) in (0..).zip(row.chars()) {
                let centre = vec2!(-2, 21) + Vec2::new(Fx::from_int(2 * x), Fx::from_int(-2 * y));
                scene.world().query(&probe.clone().at(centre), &mut hits).unwrap();
                assert_eq!(hits.len(), usize::from(cell == '#'), "{rows:?} {x} {y}");
            }
        }
    }
}

#[test]
fn runs_are_merged_and_take_the_keys_of_a_unit() {
    let scene =
        grid("rows = ['###', '#..', '#..']\ntags = 'wall'\nfaction = 9\nname = 'rock'").unwrap();
    let walls: Vec<_> = scene.world().units().collect();
    let places = walls.iter().map(|(id, wall)| (id.get(), wall.position()));
    assert!(places.eq([(100, vec2!(0.5, 1)), (101, vec2!(1.5, 2.5))]));
    assert!(
        walls.iter().all(|(_, it)| (it.tags(), it.faction()) == (Tags::bit(0), Faction::new(9)))
    );
    assert_eq!(scene.unit_name(UnitId::new(101)), Some("rock"));
    assert!(Scene::parse(scene.to_toml()).unwrap().world().units().eq(walls));
}

#[test]
fn under_old_rules_a_grid_gives_walls_only_if_it_says_so() {
    for (rules, keys, stops, faction) in [
        ("", "", Stops::ALL, Faction::NONE),
        ("", "wall = 'units'", Stops::UNITS, Faction::NONE),
        ("", "wall = false", Stops::NONE, Faction::NONE),
        ("", "faction = 0", Stops::ALL, Faction::new(0)),
        ("version = 1", "", Stops::NONE, Faction::new(0)),
        ("rules = 2", "faction = 3", Stops::NONE, Faction::new(3)),
        ("rules = 2", "wall = true", Stops::ALL, Faction::NONE),
    ] {
        let scene =
            Scene::parse(format!("{rules}\n[[grid]]\nfirst_id = 1\nrows = '#'\n{keys}")).unwrap();
        let wall = scene.world().unit(UnitId::new(1)).unwrap();
        assert_eq!((wall.wall(), wall.faction()), (stops, faction), "{rules} {keys}");
        assert_eq!(Scene::parse(scene.to_toml()).unwrap().world().unit(UnitId::new(1)), Some(wall));
    }
}

#[test]
fn all_ways_to_draw_agree() {
    let clean = grid("rows = ['##.', '.#.']").unwrap().to_toml();
    for keys in [
        "rows = '''\n    ##.\n    .#.  \n  '''",
        "rows = \"\"\"\r\n\t##.\r\n\t.#.\r\n\"\"\"",
        "rows = ['█X~', '·█#']\nblocked = 'X█'",
    ] {
        assert_eq!(grid(keys).unwrap().to_toml(), clean, "{keys}");
    }
}

#[test]
fn a_bad_grid_is_refused() {
    for (keys, line, key, cause) in [
        ("rows = [\n'##',\n'#']", 6, "grid.rows", "row 2 has 1 cells, and row 1 has 2"),
        ("rows = ['#X']", 4, "grid.rows", "row 1 has 'X'"),
        ("rows = ['# #']\nblocked = '#'", 4, "grid.rows", "row 1 has ' '"),
        ("rows = ['']", 4, "grid.rows", "row 1 is empty"),
        ("rows = []", 4, "grid.rows", "no cell is blocked"),
        ("rows = '..'", 4, "grid.rows", "no cell is blocked"),
        ("rows = '#'\nblocked = ''", 5, "grid.blocked", "1 to 64 signs"),
        ("rows = '#'\ncell_size = 0", 5, "grid.cell_size", "above 0"),
        ("rows = '##'\ncell_size = 1e7", 5, "grid.cell_size", "reaches beyond"),
        ("rows = '#'\nposition = [1, 1]", 5, "grid.position", "unknown key"),
        ("rows = '#.#'\n[[unit]]\nid = 101\nposition = 0", 3, "grid.first_id", "100 to 101"),
        ("rows = '#'\n[[grid]]\nrows = '#'", 5, "grid", "`first_id` is missing"),
        (
            "rows = '#'\n[[grid]]\nrows = '#.#'\nfirst_id = 18446744073709551615",
            7,
            "grid.first_id",
            "range",
        ),
        (&format!("rows = '{}'", "#".repeat((1 << 22) + 1)), 4, "grid.rows", "limit of 4194304"),
    ] {
        is_refused(grid(keys), line, key, cause);
    }
}

#[test]
fn the_manuals_grid_is_centred() {
    let manual = include_str!("../../docs/scene-format.md");
    let example = manual.split("```toml").find(|text| text.trim().starts_with("[[grid]]")).unwrap();
    let scene = Scene::parse(example.split("```").next().unwrap()).unwrap();
    let places: Vec<_> = scene.world().units().map(|(_, wall)| wall.position()).collect();
    assert_eq!(places, [vec2!(0, -3), vec2!(-6, 0), vec2!(6, 0), vec2!(0, 1), vec2!(0, 3)]);
}
