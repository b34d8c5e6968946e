//! Any bytes as a replay: reading, playing, seeking, explaining, verifying and comparing it.
#![no_main]

use std::io::Cursor;

use hitlock::replay::{Reader, diff, verify};

/// One of each format.
const OTHERS: [&[u8]; 2] = [
    include_bytes!("../../golden/auras.changes.hlr"),
    include_bytes!("../../golden/rules-2/context.changes.hlr"),
];

/// Plays every tick that decodes, which verifying does not once it has found a mismatch.
fn play(mut reader: Reader<&[u8]>) -> bool {
    let (mut sim, mut events) = (reader.start(), Vec::new());
    reader.all(|tick| {
        let Ok(tick) = tick else { return false };
        serde_json::to_writer(std::io::sink(), &tick).unwrap();
        let first_task = sim.tasks().next().map(|task| task.id());
        match first_task {
            Some(task) if tick.number().is_multiple_of(2) => {
                _ = tick.explain_task(&mut sim, &mut events, task)
            }
            _ => {
                let world = tick.world_of_query(&mut sim, &mut events, 0);
                _ = world.map(|world| world.explain_all(tick.queries()[0].query()));
            }
        }
        assert_eq!(sim.tick(), tick.number());
        true
    })
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let found = verify(bytes);
    let Ok(reader) = Reader::new(bytes) else { return assert!(found.error().is_some()) };
    let is_whole = play(reader);
    assert_eq!(is_whole, found.error().is_none());

    // Forwards, back, and past the end.
    let mut reader = Reader::new(Cursor::new(bytes)).unwrap();
    let first = reader.start().tick();
    for tick in [6, 2, 1 << 40].map(|later| first.saturating_add(later)) {
        if let Ok(sim) = reader.seek(tick) {
            assert!(tick - sim.tick() <= 1);
        }
    }

    let against = |other| diff(&mut Reader::new(bytes).unwrap(), &mut Reader::new(other).unwrap());
    if bytes.len().is_multiple_of(4) {
        assert_eq!(against(bytes).is_same(), is_whole);
    } else if against(OTHERS[bytes.len() % 2]).is_same() {
        assert!(is_whole);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    hitlock_fuzz::mutate_file(data, size, max_size, seed)
});
