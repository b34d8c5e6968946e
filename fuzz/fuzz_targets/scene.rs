//! Any bytes as a scene file. What is accepted must run, and read back the same once written.
#![no_main]

use hitlock::scene::Scene;
use hitlock::{Hits, Sim};

const MOST_TICKS: u64 = 8;

fn play(scene: &Scene) -> (Vec<Hits>, u64) {
    let mut found = vec![Hits::new(); scene.queries().len()];
    for (entry, hits) in scene.queries().iter().zip(&mut found) {
        scene.world().query(entry.query(), hits).expect("a scene's queries are checked");
    }
    let (mut sim, mut events) = (Sim::new(scene.world().clone()), Vec::new());
    for tick in 1..=scene.ticks().min(MOST_TICKS) {
        sim.step(scene.commands(tick), &mut events);
    }
    (found, sim.checksum())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let scene = match Scene::parse(bytes) {
        Ok(scene) => scene,
        Err(error) => {
            let message = error.to_string();
            return assert!(
                !message.contains(|c: char| c.is_control() && c != '\n'),
                "{message:?}"
            );
        }
    };
    let text = if bytes.len().is_multiple_of(2) { scene.to_toml() } else { scene.to_json() };
    let again = Scene::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(scene.world().units().eq(again.world().units()), "{text}");
    assert_eq!(scene.queries(), again.queries(), "{text}");
    assert!(scene.unit_expects().eq(again.unit_expects()), "{text}");
    assert_eq!(scene.world().settings(), again.world().settings(), "{text}");
    assert!(scene.tasks().eq(again.tasks()), "{text}");
    assert_eq!(play(&scene), play(&again), "{text}");
});
