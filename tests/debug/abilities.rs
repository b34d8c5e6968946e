//! One of each ability that games have, among random walls and a crowd.

use hitlock::Rng;
use hitlock::scene::Scene;

use crate::melee::TICKS;

const SHOT: &str = r#"shape = { kind = "circle", radius = 0.4 }, velocity = [2.5, 0], range = 14"#;
const BLADE: &str =
    r#"shape = { kind = "capsule", from = [1, 0], to = [5, 0], radius = 0.2 }, duration = 8"#;
const BLAST: &str = r#"shape = { kind = "circle", radius = 5 }, duration = 8"#;

const TASKS: [(&str, &str); 17] = [
    (SHOT, r#"blocked_by = "wall", bounces = 2"#),
    (SHOT, r#"blocked_by = "wall", returns = true"#),
    (SHOT, "acceleration = 0.3, max_speed = 4, curve = 20"),
    (SHOT, r#"homing = 3, turn_rate = 30, on_lost = "last_position""#),
    (SHOT, "homing = 4, chain = { jumps = 3, range = 9 }"),
    (
        SHOT,
        r#"max_hits = 1, blocked_by = "wall", burst = { shape = { kind = "circle", radius = 3 }, occluded_by = "wall", limit = 2 }"#,
    ),
    (SHOT, r#"group = "volley", shielding = true, max_hits = 2, growth = 0.3"#),
    (SHOT, r#"group = "volley", shielding = true, max_hits = 2, growth = 0.4"#),
    (SHOT, r#"blocked_by = "wall", blockers = "enemies", any_tags = ["big", "wall"]"#),
    (SHOT, "returns = true, spin = 70"),
    (BLADE, "spin = 100, interval = 2"),
    (BLADE, "spin = -45, offset = [2, 0], max_hits = 3"),
    (BLAST, r#"pulse = 3, occluded_by = "wall""#),
    (BLAST, "min_depth = 0.7, limit = 2"),
    (BLAST, r#"aura = true, occluded_by = "wall""#),
    (BLAST, "swept = true, growth = 1"),
    (BLAST, r#"space = "world", offset = [1, 1], interval = 1, aim = [9, 9]"#),
];

pub fn scene(seed: u64) -> Scene {
    Scene::parse(text(seed)).unwrap()
}

/// The same among real walls of every kind, one of them a building, with half of the crowd under orders.
pub fn scene_with_walls(seed: u64) -> Scene {
    let mut text = text(seed);
    for key in [r#"blocked_by = "wall", "#, r#", occluded_by = "wall""#] {
        text = text.replace(key, "");
    }
    let kinds = [
        "wall = true",
        r#"wall = ["units", "shots"]"#,
        r#"wall = true, height = [0, 1]"#,
        "wall = true, faction = 1",
    ];
    for (id, kind) in (20..).zip(kinds) {
        text = text.replacen(&format!(r#"faction = {}, tags = "wall""#, id % 2), kind, 1);
    }
    let walk = |id| {
        format!(
            "{{ tick = 1, walk_to = {{ id = {id}, position = [0, {}], speed = 0.6 }} }},",
            id % 3
        )
    };
    let walks: String = [5, 7, 8, 9, 11, 13].map(walk).concat();
    Scene::parse(text.replace("command = [", &format!("command = [{walks}"))).unwrap()
}

fn text(seed: u64) -> String {
    let mut rng = Rng::new(seed);
    let mut number = |most: u64| (rng.next_u64() % (20 * most + 1)) as f64 / 10.0 - most as f64;
    let mut text = format!("ticks = {TICKS}\nunit = [\n");
    for id in 1..=14 {
        let (x, y, faction) = (number(7), number(7), u8::from(id > 2));
        let tags = if id % 3 == 0 { r#""big""# } else { "" };
        text += &format!(
            "{{ id = {id}, position = [{x:.1}, {y:.1}], velocity = [{:.1}, {:.1}], facing = {:.1}, radius = 0.7, faction = {faction}, tags = [{tags}], blocked_by = \"wall\", mass = {} }},\n",
            number(1),
            number(1),
            number(180),
            id % 2
        );
    }
    for id in 20..24 {
        text += &format!(
            "{{ id = {id}, position = [{:.1}, {:.1}], facing = {:.1}, faction = {}, tags = \"wall\", shape = {{ kind = \"box\", half_extents = [0.3, 3] }} }},\n",
            number(8),
            number(8),
            number(90),
            id % 2
        );
    }
    text += "]\ntask = [\n";
    for (place, (kind, options)) in TASKS.iter().enumerate() {
        let (caster, start) =
            if options.contains("volley") { (1, 1) } else { (1 + place % 2, 1 + place % 3) };
        text += &format!("{{ caster = {caster}, start = {start}, {kind}, {options} }},\n");
    }
    text += r#"]
command = [
  { tick = 3, move_to = { id = 5, position = [9, 0], slide = false } },
  { tick = 4, despawn = 3 },
  { tick = 5, steer = { task = "task-3", velocity = [0, -2] } },
  { tick = 6, place = { id = 6, position = [0, 0], range = 3 } },
  { tick = 7, despawn = 1 },
]"#;
    text
}
