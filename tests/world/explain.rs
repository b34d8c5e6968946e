//! Funnels and verdicts tell the story of the very query that ran.

use hitlock::{
    Angle, Filter, Funnel, Fx, Hits, Query, QueryKind, Reason, Settings, Shape, Stage,
    TargetRadius, Targets, Unit, UnitId, World, fx, vec2,
};

use crate::brute::{ask, rows};
use crate::dice::{Dice, LIMIT, cases, vector};
use crate::layout::Game;

fn counts(funnel: Funnel) -> [usize; 5] {
    [funnel.scene(), funnel.broad(), funnel.filtered(), funnel.tested(), funnel.hit()]
}

#[test]
fn tracing_and_explaining_agree_with_the_query() {
    cases(40, |dice| {
        let mut game = Game::new(dice, 16);
        (0..20).for_each(|_| game.mutate(dice));
        let (world, mut hits) = (&game.world, Hits::new());
        for _ in 0..8 {
            let query = game.query(dice);
            let (plain, all) = (ask(world, &query), world.explain_all(&query).unwrap());
            let funnel = world.query_traced(&query, &mut hits).unwrap();
            assert_eq!(rows(&hits), plain, "{query:?}");
            assert_eq!(counts(funnel), counts(all.funnel()), "{query:?}");
            assert_eq!((funnel.scene(), funnel.hit()), (world.len(), plain.len()));
            assert_eq!(Ok(all.pose()), world.pose_of(&query));
            for verdict in all.verdicts() {
                let (id, context) = (verdict.unit(), format!("{verdict:?} of {query:?}"));
                let row = verdict.is_hit().then(|| (id, verdict.distance(), verdict.contact()));
                assert_eq!(row.as_ref(), plain.iter().find(|row| row.0 == id), "{context}");
                assert_eq!(verdict.reason().is_none(), verdict.is_hit(), "{context}");
                assert_eq!(verdict.to_string().starts_with("hit"), verdict.is_hit());
                let is_near = all.bounds().is_some_and(|bounds| bounds.overlaps(verdict.bounds()));
                assert_eq!(verdict.stage() > Stage::Broad, is_near, "{context}");
                let passes = is_near && game.model.passes(&query, id);
                assert_eq!(verdict.stage() > Stage::Filter, passes, "{context}");
                if verdict.stage() != Stage::Filter && verdict.reason() != Some(Reason::Separating)
                {
                    let touches = verdict.gap().unwrap_or(Fx::MAX) <= world.settings().tolerance();
                    assert_eq!(touches, verdict.stage() > Stage::Narrow, "{context}");
                }
                let is_sweep = matches!(query.kind(), QueryKind::Sweep { .. });
                assert!(is_sweep || verdict.contact().is_none());
            }
            if let Some(id) = plain.first().map(|row| row.0).or(game.model.any_id(dice)) {
                assert_eq!(world.explain(&query, id).ok().as_ref(), all.verdict(id));
            }
            if let Some(cut) = all.verdicts().iter().find(|verdict| verdict.stage() == Stage::Limit)
            {
                assert_eq!(world.explain(&query, cut.unit()).as_ref(), Ok(cut));
            }
        }
    });
}

#[test]
fn the_ground_between_a_wall_and_its_position_counts_in_the_funnel() {
    let mut world = World::with_settings(Settings::new().with_cell_size(Fx::ONE)).unwrap();
    let wall = Shape::capsule(vec2!(100, 0), vec2!(101, 0), Fx::ONE).unwrap();
    world.insert(UnitId::new(1), Unit::new(wall).unwrap()).unwrap();
    let query = Query::overlap(Shape::point()).at(vec2!(50, 0));
    let query = query.with_target_radius(TargetRadius::AtLeast(Fx::ONE));
    assert_eq!(counts(world.query_traced(&query, &mut Hits::new()).unwrap()), [1, 1, 1, 1, 0]);
}

/// A caster's offset and a turned motion reach beyond the range, where brute force cannot follow.
#[test]
fn nothing_overflows_with_every_number_at_its_limit() {
    let corner = |dice: &mut Dice| vector(dice.pick(&[-LIMIT, LIMIT]), dice.pick(&[-LIMIT, LIMIT]));
    let size = |dice: &mut Dice| dice.pick(&[Fx::ZERO, Fx::ULP, Fx::LIMIT]);
    let facing = |dice: &mut Dice| Angle::from_degrees(fx!(45) * Fx::from(dice.int(0, 7) as i32));
    cases(150, |dice| {
        let (a, b) = (corner(dice), corner(dice));
        let shapes = [
            Shape::circle(size(dice)),
            Shape::rect(vector(LIMIT, LIMIT)),
            Shape::capsule(a, b, size(dice)),
            Shape::polygon(&[a, -a, a.perp()]),
            Shape::tapered_capsule(a, b, size(dice), size(dice)),
            Shape::ring_sector(Fx::LIMIT, dice.pick(&[fx!(1), fx!(200)]), size(dice) / fx!(2)),
        ]
        .map(Result::unwrap);
        let mut world = World::with_settings(Settings::new().with_tolerance(size(dice))).unwrap();
        for (id, shape) in (0..).zip(&shapes[..4]) {
            let unit = Unit::new(shape.clone()).unwrap().at(corner(dice)).with_facing(facing(dice));
            world.insert(UnitId::new(id), unit.with_velocity(corner(dice))).unwrap();
        }
        let sweep = Query::sweep(dice.pick(&shapes), corner(dice)).with_moving_targets(true);
        let queries =
            [sweep.clone(), sweep, Query::overlap(dice.pick(&shapes)), Query::nearest(Fx::LIMIT)];
        let query = (dice.pick(&queries).cast_by(UnitId::new(0)))
            .with_offset(corner(dice))
            .with_rotation(facing(dice))
            .with_target_radius(TargetRadius::AtLeast(size(dice)))
            .with_filter(Filter::new().with_targets(Targets::All));
        let (plain, all) = (ask(&world, &query), world.explain_all(&query).unwrap());
        for verdict in all.verdicts() {
            assert_eq!(verdict.is_hit(), plain.iter().any(|row| row.0 == verdict.unit()));
            let touches = verdict.gap().is_some_and(|gap| gap <= world.settings().tolerance());
            assert_eq!(touches, verdict.stage() > Stage::Narrow, "{verdict:?} of {query:?}");
        }
    });
}
