//! Our TOML reader and writer against the `toml` crate.

use hitlock::scene::Scene;
use hitlock::{Fx, Rng, Unit, UnitId, Vec2, World};

#[test]
fn headers_come_in_any_order() {
    let mut tables = [
        "[command]\ntick = 1\n",
        "[command.spawn]\nid = 1\nposition = [0, 0]\n",
        "[command.spawn.shape]\nkind = 'box'\nhalf_extents = [1, 2]\n",
        "[query]\nname = 'near'\n",
        "[query.nearest]\nrange = 2\n",
    ];
    let (clean, mut rng) = (Scene::parse(tables.concat()).unwrap().to_toml(), Rng::new(1));
    for _ in 0..500 {
        tables.swap(0, rng.int(0..=4) as usize);
        let text = tables.concat();
        text.parse::<toml::Table>().unwrap();
        assert_eq!(Scene::parse(&text).expect(&text).to_toml(), clean);
    }
}

#[test]
fn a_table_still_has_one_header_at_most() {
    let start = "[[command]]\ntick = 1\n[command.spawn.shape]\nkind = 'point'\n";
    let once = format!("{start}[command.spawn]\nid = 1\nposition = [0, 0]\n");
    assert_eq!(Scene::parse(once.repeat(2)).unwrap().commands(1).len(), 2);
    for text in [
        format!("{once}[command.spawn]\nuser = 1"),
        "[[command]]\ntick = 1\nspawn.id = 1\n[command.spawn]\nposition = [0, 0]".into(),
    ] {
        assert!(text.parse::<toml::Table>().is_err());
        assert!(Scene::parse(&text).unwrap_err().cause().contains("duplicate key"), "{text}");
    }
}

#[test]
fn a_round_trip_through_another_tool_changes_no_bit() {
    let (mut world, mut rng) = (World::new(), Rng::new(2));
    let drawn = (0..500).map(|turn| rng.next_u64() as i64 >> (8 + turn % 32));
    for (id, bits) in (0..).zip(drawn.chain([(4_194_304 << 32) + 1])) {
        let unit = Unit::point().at(Vec2::new(Fx::from_bits(bits), Fx::ZERO));
        world.insert(UnitId::new(id), unit).unwrap();
    }
    let scene = Scene::new(world);
    let rewritten = scene.to_toml().parse::<toml::Table>().unwrap().to_string();
    assert!(Scene::parse(rewritten).unwrap().world().units().eq(scene.world().units()));
}

#[test]
fn the_leniencies_of_the_manual_stay() {
    let clean = "unit = [{ id = 7, position = [0.5, 5], facing = -1, alive = false }]";
    for text in [
        "unit = [{ id = 007, position = [.5, 5.], facing = −1, alive = FALSE }]",
        "unit = { id = 7, position = [0.5, 5] }\nunit.facing = -1\nunit.alive = 'false'",
        "unit = []\n[[unit]]\nid = 7\nposition = [0.5, 5]\nfacing = -1\nalive = false",
    ] {
        assert!(text.parse::<toml::Table>().is_err());
        assert_eq!(Scene::parse(text).unwrap().to_toml(), Scene::parse(clean).unwrap().to_toml());
    }
}
