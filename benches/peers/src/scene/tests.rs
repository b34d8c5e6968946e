use super::*;

fn first_tick(kind: Kind) -> Tick {
    Scene::new(kind, Spread::Full).next_tick()
}

#[test]
fn scenes_have_their_stated_sizes() {
    let expected = [
        [10_000, 10_000, 2000, 2000, 10_000],
        [100_000, 100_000, 20_000, 20_000, 100_000],
        [500, 278, 300, 300, 300],
        [10_000, 10_000, 2000, 2000, 10_000],
        [10_204, 10_004, 2000, 2000, 10_204],
        [21_000, 21_000, 4000, 4000, 21_000],
        [10_000, 100, 2000, 2000, 10_000],
        [10_000, 0, 2000, 2000, 10_000],
        [10_000, 10_000, 0, 2000, 0],
        [10_000, 10_000, 2000, 2000, 10_000],
        [27_406, 10_000, 2000, 2000, 10_000],
    ];
    for (kind, expected) in Kind::ALL.into_iter().zip(expected) {
        let tick = first_tick(kind);
        let sizes = [
            Scene::new(kind, Spread::Full).units().len(),
            tick.update.len(),
            tick.overlap.queries.len(),
            tick.sweep.queries.len(),
            tick.nearest.queries.len(),
        ];
        assert_eq!(sizes, expected, "{kind:?}");
    }
}

#[test]
fn positions_and_motions_are_on_the_lattice_and_in_range() {
    for kind in Kind::ALL {
        let tick = first_tick(kind);
        let moves = tick.update.iter().chain(&tick.nearest.moves).map(|m| m.to);
        let sweeps = tick.sweep.queries.iter().flat_map(|s| [s.origin, s.motion]);
        for number in moves.chain(sweeps).flatten() {
            assert_eq!((number * 65_536.0).fract(), 0.0, "{kind:?}");
            assert!(number.abs() < 16_777_216.0, "{kind:?}");
        }
    }
}

#[test]
fn interleaved_queries_are_cast_from_the_unit_just_moved() {
    let Batch { moves, queries } = first_tick(Kind::Interleaved).overlap;
    let origins = queries.iter().map(|query| query.origin);
    assert!(moves.iter().map(|step| step.to).eq(origins));
}

#[test]
fn folding_changes_no_offset_between_neighbours() {
    let neighbours = |spread| {
        let mut scene = Scene::new(Kind::Sparse, spread);
        scene.next_tick();
        let units = scene.units();
        let mut found = Vec::new();
        for from in units.iter().step_by(20) {
            for (id, to) in units.iter().enumerate() {
                let offset = [0, 1].map(|axis| to.position[axis] - from.position[axis]);
                if offset.iter().all(|along| along.abs() < 16.0) {
                    found.push((id, offset));
                }
            }
        }
        found
    };
    assert!(neighbours(Spread::Full) == neighbours(Spread::Folded));
}
