//! Funnels and verdicts tell the story of the very query that ran.

use hitlock::{Funnel, Fx, Hits, QueryKind, Reason, Stage};

use crate::brute::{ask, rows};
use crate::dice::cases;
use crate::layout::Game;

fn counts(funnel: Funnel) -> [usize; 5] {
    [funnel.scene(), funnel.broad(), funnel.filtered(), funnel.tested(), funnel.hit()]
}

#[test]
fn tracing_and_explaining_agree_with_the_query() {
    cases(60, |dice| {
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
