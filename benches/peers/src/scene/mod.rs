//! The scenes, in no engine's types.
//!
//! Every number is a multiple of 2^-16 below 2^24, so it is exact in `f64` and in `I32F32`.
//! Angles are degrees, counter-clockwise from +x.

mod dice;
mod layout;
mod script;
#[cfg(test)]
mod tests;
mod tiles;

pub(crate) use dice::{Dice, on_lattice};
pub use script::Scene;
pub use tiles::{Block, Tiles};

/// A position, a size or a motion, as `[x, y]`.
pub type Xy = [f64; 2];

pub(crate) fn distance(a: Xy, b: Xy) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

/// The faction of walls. The two armies are 0 and 1.
pub const WALLS: u8 = 2;

/// One of the scenes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// 10,000 moving circles, uniform on 256 x 256.
    Battle,
    /// Ten times `Battle`, at the same density.
    Battle100k,
    /// A tenth of `Battle`, for rollbacks. It is not among [`ALL`](Self::ALL).
    Battle1k,
    /// 300 units and 200 walls, with rotated queries.
    Moba,
    /// Two dense armies meeting on a mostly empty map.
    Clumped,
    /// `Battle` with buildings and four huge bodies.
    Giants,
    /// Two battles ten million apart, and strays between them.
    Sparse,
    /// `Battle` with 1% of the units moving.
    Static,
    /// `Battle` with a move before every query.
    Interleaved,
    /// `Battle`'s units, swept from corner to corner.
    LongRays,
    /// The armies in eight bases far apart, with searches across the whole map.
    Bases,
    /// `Battle` on 256 x 256 tiles, of which each wall is a body.
    Tiles,
}

impl Kind {
    /// Every scene, in the order of the report.
    pub const ALL: [Self; 11] = [
        Self::Battle,
        Self::Battle100k,
        Self::Moba,
        Self::Clumped,
        Self::Giants,
        Self::Sparse,
        Self::Static,
        Self::Interleaved,
        Self::LongRays,
        Self::Bases,
        Self::Tiles,
    ];

    /// The name in reports and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Battle => "battle",
            Self::Battle100k => "battle-100k",
            Self::Battle1k => "battle-1k",
            Self::Moba => "moba",
            Self::Clumped => "clumped",
            Self::Giants => "giants",
            Self::Sparse => "sparse",
            Self::Static => "static",
            Self::Interleaved => "interleaved",
            Self::LongRays => "long-rays",
            Self::Bases => "bases",
            Self::Tiles => "tiles",
        }
    }

    /// How many ticks are timed by default: fewer where a tick is slow.
    pub fn ticks(self) -> u32 {
        match self {
            Self::Battle100k => 10,
            Self::Moba => 500,
            Self::Battle => 200,
            _ => 100,
        }
    }
}

/// How far apart the groups of `sparse` lie. No other scene depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// The true distances.
    Full,
    /// With the empty space cut out, for `f32`, whose step at ten million is a whole unit.
    /// The groups stay out of each other's reach, so every answer is the same.
    Folded,
}

/// A unit's outline around its position, with +x along its facing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Body {
    Circle { radius: f64 },
    Box { half_extents: Xy },
    Capsule { half_length: f64, radius: f64 },
}

/// A unit before the first tick. Its id is its index, and only its position ever changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub faction: u8,
    pub body: Body,
    pub position: Xy,
    pub facing: f64,
}

/// Puts a unit at a new position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub id: u32,
    pub to: Xy,
}

/// The outline of an overlap query, with +x along its facing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Area {
    Circle {
        radius: f64,
    },
    /// Has its apex at the origin, and spans `arc` in all: less than 180.
    Sector {
        radius: f64,
        arc: f64,
    },
    /// Has its centre `ahead` of the origin, along the facing.
    Box {
        half_extents: Xy,
        ahead: f64,
    },
}

/// Asks for every body of another faction, walls too, that touches the area, sorted by id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    pub faction: u8,
    pub origin: Xy,
    /// Must stay an angle until the timing starts.
    pub facing: f64,
    pub area: Area,
}

/// Asks for the first body of another faction, walls too, that a moving circle touches,
/// with the time, point and normal. Starting in contact is a hit at time 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    pub faction: u8,
    pub origin: Xy,
    pub radius: f64,
    pub motion: Xy,
    /// If present, `motion` is to be rotated by this angle, inside the timing.
    pub facing: Option<f64>,
}

/// Asks for the closest unit of the other army, never a wall, within `range`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    pub faction: u8,
    pub origin: Xy,
    pub range: f64,
    /// Whether distances are to bodies, and negative inside one, or to centres. With the first,
    /// the armies are all circles.
    pub is_by_body: bool,
}

/// The queries of one phase.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch<Query> {
    /// Empty, or one for each query, to be made just before it.
    pub moves: Vec<Move>,
    pub queries: Vec<Query>,
}

/// The work of one tick, in order. A phase with nothing to do is not reported.
#[derive(Clone, Debug, PartialEq)]
pub struct Tick {
    pub update: Vec<Move>,
    pub overlap: Batch<Overlap>,
    pub sweep: Batch<Sweep>,
    pub nearest: Batch<Nearest>,
    /// With a range that covers the map.
    pub far: Batch<Nearest>,
}
