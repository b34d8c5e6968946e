//! All that can be run, by name.

use crate::clock::Row;
use crate::engine::ENTRANTS;
use crate::scene::Kind;
use crate::{game, run, solo, walk};

/// Every engine of any scene.
pub const ENGINES: [&str; 6] = ["hitlock", "parry2d", "rapier2d", "box2d", "f32-grid", "loop"];

/// A scene or a measure, with the engines that are to play it and for how long.
pub struct Job {
    pub name: &'static str,
    pub engines: Vec<&'static str>,
    pub ticks: u32,
    work: Work,
}

enum Work {
    Match,
    Walk(walk::Walls),
    Queries(Kind),
    Solo(&'static solo::Measure),
}

/// In the order of the report.
pub fn jobs() -> Vec<Job> {
    let engines = game::ENTRANTS.iter().map(|entrant| entrant.0).collect();
    let game = Job { name: "match", engines, ticks: 200, work: Work::Match };
    let walks = walk::Walls::ALL.map(|walls| Job {
        name: walls.scene(),
        engines: walk::engines(),
        ticks: 50,
        work: Work::Walk(walls),
    });
    let scenes = Kind::ALL.map(|kind| {
        let entrants = ENTRANTS.iter().filter(|entrant| entrant.scenes.contains(&kind));
        let engines = entrants.map(|entrant| entrant.name).collect();
        Job { name: kind.name(), engines, ticks: kind.ticks(), work: Work::Queries(kind) }
    });
    let measures = solo::MEASURES.iter().map(|it| Job {
        name: it.name,
        engines: vec!["hitlock"],
        ticks: it.rounds,
        work: Work::Solo(it),
    });
    [game].into_iter().chain(walks).chain(scenes).chain(measures).collect()
}

impl Job {
    /// # Errors
    /// Says which engines disagree, and on what.
    pub fn run(&self) -> Result<Vec<Row>, String> {
        match self.work {
            Work::Match => {
                let entrants = game::ENTRANTS.iter().filter(|it| self.engines.contains(&it.0));
                game::measure(game::FRONTS, &entrants.copied().collect::<Vec<_>>(), self.ticks)
            }
            Work::Walk(walls) => walk::measure(walls, 10_000, &self.engines, self.ticks),
            Work::Queries(kind) => {
                let entrants = ENTRANTS.iter().filter(|it| self.engines.contains(&it.name));
                run::measure(kind, &entrants.collect::<Vec<_>>(), self.ticks)
            }
            Work::Solo(measure) => Ok(measure.rows(self.ticks)),
        }
    }
}
