//! Many positions in one call.

use hitlock::{Error, Fx, Query, Unit, UnitId, Vec2, World, fx, vec2};

use crate::brute::ask;

#[test]
fn a_bulk_move_is_all_or_nothing() {
    let (mut world, [a, b, missing]) = (World::new(), [1, 2, 3].map(UnitId::new));
    [a, b].into_iter().for_each(|id| world.insert(id, Unit::point()).unwrap());
    let (there, beyond) = (vec2!(50, 0), Vec2::new(Fx::LIMIT + Fx::ULP, Fx::ZERO));
    assert!(matches!(
        world.set_positions(&[a, missing], &[there; 2]),
        Err(Error::UnknownUnit { .. })
    ));
    assert!(matches!(
        world.set_positions(&[a, b], &[there, beyond]),
        Err(Error::OutOfRange { .. })
    ));
    assert!(world.set_positions(&[a, b], &[there]).is_err());
    assert_eq!(world.position(a), Some(Vec2::ZERO));

    world.set_positions(&[b, a, b], &[vec2!(9, 9), vec2!(0, 7), there]).unwrap();
    assert_eq!(ask(&world, &Query::nearest(fx!(1)).at(there))[0].0, b);
    let mut read = [Vec2::X; 2];
    assert!(world.read_positions(&[a, missing], &mut read).is_err());
    assert!(world.read_positions(&[a], &mut read).is_err());
    assert_eq!(read, [Vec2::X; 2]);
    world.read_positions(&[b, a], &mut read).unwrap();
    assert_eq!(read, [there, vec2!(0, 7)]);
}
