//! `walk`: circles that slide along the walls of a tiled map, and do not meet each other.
//!
//! All engines get the same wishes. Each keeps its own positions, so that its errors add up.

#[cfg(feature = "peers")]
mod box2d;
mod exact;
#[cfg(feature = "peers")]
mod rapier;

use std::hint::black_box;

use crate::clock::{Clock, Row};
use crate::run::turns;
use crate::scene::{Block, Dice, Tiles, Xy, distance};

const WARM_UP_TICKS: u32 = 10;
/// The most that a walker wishes to move in a tick, on each axis.
const SPEED: f64 = 0.25;
/// It keeps a wish for so many ticks, and so leans on the walls that it meets.
const COURSE_TICKS: usize = 32;
/// The share by which the engines' walkers may differ in the distance that they cover.
const TOLERANCE: f64 = 0.02;

/// A character controller. Only `slide` is timed.
trait Mover: 'static {
    type Vector: Copy;
    type Body;

    fn new(walls: &[Block]) -> Self;
    fn body(radius: f64) -> Self::Body;
    fn vector(xy: Xy) -> Self::Vector;
    fn xy(vector: Self::Vector) -> Xy;

    /// Where a body ends.
    fn slide(
        &mut self,
        body: &Self::Body,
        start: Self::Vector,
        motion: Self::Vector,
    ) -> Self::Vector;
}

/// Plays a tick of wishes, and gives the new positions.
type Play = Box<dyn FnMut(&[Xy], &mut Clock) -> Vec<Xy>>;
type Start = fn(&[Block], &[(Xy, f64)]) -> Play;

fn start<M: Mover>(walls: &[Block], walkers: &[(Xy, f64)]) -> Play {
    let mut mover = M::new(walls);
    let mut walkers: Vec<_> =
        walkers.iter().map(|&(at, radius)| (M::vector(at), M::body(radius))).collect();
    Box::new(move |wishes, clock| {
        let wishes: Vec<_> = wishes.iter().copied().map(M::vector).collect();
        clock.time("move", || {
            for ((position, body), &wish) in walkers.iter_mut().zip(&wishes) {
                *position = mover.slide(black_box(body), *position, wish);
            }
        });
        walkers.iter().map(|(position, _)| M::xy(*position)).collect()
    })
}

const MOVERS: &[(&str, Start)] = &[
    ("hitlock", start::<exact::Hitlock>),
    #[cfg(feature = "peers")]
    ("rapier2d", start::<rapier::Rapier>),
    #[cfg(feature = "peers")]
    ("box2d", start::<box2d::Box2d>),
];

pub fn engines() -> Vec<&'static str> {
    MOVERS.iter().map(|mover| mover.0).collect()
}

/// The same ground either way.
#[derive(Clone, Copy, Debug)]
pub enum Walls {
    Merged,
    EachTile,
}

impl Walls {
    pub const ALL: [Self; 2] = [Self::Merged, Self::EachTile];

    pub fn scene(self) -> &'static str {
        match self {
            Self::Merged => "walk",
            Self::EachTile => "walk-tiles",
        }
    }
}

struct Walking {
    engine: &'static str,
    play: Play,
    clock: Clock,
    positions: Vec<Xy>,
    covered: f64,
    deepest: f64,
}

/// Times `ticks` ticks of `count` walkers. Each engine's tick notes how deep any of them ever ended
/// in a wall, and what share of the wished distance they covered.
///
/// # Errors
/// Says which engine's walkers covered another distance than the first's.
pub fn measure(
    walls: Walls,
    count: usize,
    engines: &[&str],
    ticks: u32,
) -> Result<Vec<Row>, String> {
    let (scene, mut dice) = (walls.scene(), Dice::new(1));
    let tiles = Tiles::standard(&mut dice);
    let blocks = match walls {
        Walls::Merged => tiles.merged(),
        Walls::EachTile => tiles.each(),
    };
    let walker = |_| {
        let radius = dice.between(0.375, 1.0);
        (tiles.open_spot(radius, &mut dice), radius)
    };
    let walkers: Vec<_> = (0..count).map(walker).collect();
    let chosen = MOVERS.iter().filter(|mover| engines.contains(&mover.0));
    let begin = |&(engine, start): &(_, Start)| Walking {
        engine,
        play: start(&blocks, &walkers),
        clock: Clock::after(WARM_UP_TICKS),
        positions: walkers.iter().map(|walker| walker.0).collect(),
        covered: 0.0,
        deepest: 0.0,
    };
    let mut sides: Vec<_> = chosen.map(begin).collect();
    let mut wishes: Vec<_> = (0..count).map(|_| dice.around([0.0; 2], SPEED)).collect();
    let mut wished = 0.0;
    for tick in 0..WARM_UP_TICKS + ticks {
        let turning = wishes.iter_mut().skip(tick as usize % COURSE_TICKS).step_by(COURSE_TICKS);
        turning.for_each(|wish| *wish = dice.around([0.0; 2], SPEED));
        wished += wishes.iter().map(|&wish| distance(wish, [0.0; 2])).sum::<f64>();
        for index in turns(tick, sides.len()) {
            let side = &mut sides[index];
            let ends = (side.play)(&wishes, &mut side.clock);
            side.clock.end_tick();
            for ((start, &end), (_, radius)) in side.positions.iter_mut().zip(&ends).zip(&walkers) {
                side.covered += distance(std::mem::replace(start, end), end);
                side.deepest = side.deepest.max(tiles.depth(end, *radius));
            }
        }
    }
    let percent = |side: &Walking| 100.0 * side.covered / wished;
    if let Some(odd) =
        sides.iter().find(|side| (side.covered / sides[0].covered - 1.0).abs() > TOLERANCE)
    {
        let [first, odd] =
            [&sides[0], odd].map(|side| format!("{:.1}% in {}", percent(side), side.engine));
        return Err(format!("{scene}: of the wished distance, walkers covered {first} and {odd}"));
    }
    let rows = sides.iter().flat_map(|side| {
        let notes = [("deepest", side.deepest), ("percent covered", percent(side))];
        side.clock.rows(scene, side.engine, &notes)
    });
    Ok(rows.collect())
}
