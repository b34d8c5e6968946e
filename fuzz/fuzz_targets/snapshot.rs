//! Any bytes as a snapshot. What is accepted must step, and be saved and loaded without a change.
#![no_main]

use hitlock::{Shape, Sim, Snapshot};
use hitlock_fuzz::Input;

const TICKS: usize = 4;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok((snapshot, rewrites)) = Snapshot::from_bytes_migrating(bytes, 0, |stored| {
        if stored.user().is_multiple_of(2) { stored.shape().clone() } else { Shape::point() }
    }) else {
        return;
    };
    assert!(rewrites.iter().all(|rewrite| rewrite.stored().content() != 0));
    let saved = snapshot.to_bytes(0);
    let loaded = Snapshot::from_bytes(&saved, 0).unwrap();
    assert_eq!(loaded.to_bytes(0), saved);

    // The file's last checksum chooses the commands.
    let mut input = Input::new(&bytes[bytes.len() - 8..]);
    let mut games = [&snapshot, &loaded].map(|snapshot| (Sim::from(snapshot), Vec::new()));
    for _ in 0..TICKS {
        let commands = input.commands();
        games.iter_mut().for_each(|(sim, events)| sim.step(&commands, events));
        let [first, second] = games.each_ref().map(|(sim, events)| (sim.checksum(), events));
        assert_eq!(first, second);
    }
    let last = Snapshot::from_bytes(&games[0].0.snapshot().to_bytes(0), 0).unwrap();
    assert_eq!(last.checksum(), games[0].0.checksum());
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    hitlock_fuzz::mutate_file(data, size, max_size, seed)
});
