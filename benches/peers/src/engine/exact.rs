//! hitlock, through its public API and with its default settings. Each query is built inside the timing,
//! and hidden from the optimiser, which could not fold its checks away for a caller from C.

use std::hint::black_box;

use hitlock::{
    Angle, Contact, Faction, Filter, Fx, Hits, Order, Query, Shape, Stops, TargetRadius, UnitId,
    Vec2, World,
};

use super::Engine;
use crate::scene::{self, Area, Block, Body, Spread, Xy};

pub const VALID: &str = "the scenes keep within hitlock's range";

pub fn fx(value: f64) -> Fx {
    Fx::from_f64(value).expect(VALID)
}

pub fn vec2([x, y]: Xy) -> Vec2 {
    Vec2::new(fx(x), fx(y))
}

pub fn xy(vector: Vec2) -> Xy {
    [vector.x.to_f64(), vector.y.to_f64()]
}

fn angle(degrees: f64) -> Angle {
    Angle::from_degrees(fx(degrees))
}

/// The world of a scene's units.
pub fn world(units: &[scene::Unit]) -> World {
    let mut world = World::new();
    for (unit, id) in units.iter().zip(0..) {
        let shape = match unit.body {
            Body::Circle { radius } => Shape::circle(fx(radius)),
            Body::Box { half_extents } => Shape::rect(vec2(half_extents)),
            Body::Capsule { half_length, radius } => {
                Shape::capsule(vec2([-half_length, 0.0]), vec2([half_length, 0.0]), fx(radius))
            }
        };
        let body = shape.and_then(hitlock::Unit::new).expect(VALID);
        let placed = body.at(vec2(unit.position)).with_facing(angle(unit.facing));
        world
            .insert(UnitId::new(id), placed.with_faction(Faction::new(unit.faction)))
            .expect(VALID);
    }
    world
}

/// A world of walls, with ids from 0.
pub fn walled(walls: &[Block]) -> World {
    let mut world = World::new();
    for (wall, id) in walls.iter().zip(0..) {
        let body = Shape::rect(vec2(wall.half_extents)).and_then(hitlock::Unit::new).expect(VALID);
        world
            .insert(UnitId::new(id), body.at(vec2(wall.centre)).with_wall(Stops::ALL))
            .expect(VALID);
    }
    world
}

pub struct Move(pub UnitId, pub Vec2);

impl From<scene::Move> for Move {
    fn from(step: scene::Move) -> Self {
        Self(UnitId::new(step.id.into()), vec2(step.to))
    }
}

enum Size {
    Circle(Fx),
    Sector { radius: Fx, arc: Fx },
    Box { half_extents: Vec2, ahead: Vec2 },
}

pub struct Overlap {
    faction: Faction,
    origin: Vec2,
    facing: Angle,
    size: Size,
}

impl From<scene::Overlap> for Overlap {
    fn from(query: scene::Overlap) -> Self {
        let size = match query.area {
            Area::Circle { radius } => Size::Circle(fx(radius)),
            Area::Sector { radius, arc } => Size::Sector { radius: fx(radius), arc: fx(arc) },
            Area::Box { half_extents, ahead } => {
                Size::Box { half_extents: vec2(half_extents), ahead: vec2([ahead, 0.0]) }
            }
        };
        Self {
            faction: Faction::new(query.faction),
            origin: vec2(query.origin),
            facing: angle(query.facing),
            size,
        }
    }
}

impl Overlap {
    #[inline(always)]
    pub fn query(&self) -> Query {
        let (shape, ahead) = match self.size {
            Size::Circle(radius) => (Shape::circle(radius), Vec2::ZERO),
            Size::Sector { radius, arc } => (Shape::sector(radius, arc), Vec2::ZERO),
            Size::Box { half_extents, ahead } => {
                (Shape::rect(half_extents), ahead.rotate(self.facing))
            }
        };
        let centre = self.origin + ahead;
        Query::overlap(shape.expect(VALID))
            .at(centre)
            .with_rotation(self.facing)
            .with_filter(Filter::enemies_of(self.faction))
            .with_order(Order::Id)
    }
}

pub struct Sweep {
    faction: Faction,
    origin: Vec2,
    facing: Angle,
    radius: Fx,
    motion: Vec2,
}

impl From<scene::Sweep> for Sweep {
    fn from(query: scene::Sweep) -> Self {
        Self {
            faction: Faction::new(query.faction),
            origin: vec2(query.origin),
            facing: angle(query.facing.unwrap_or(0.0)),
            radius: fx(query.radius),
            motion: vec2(query.motion),
        }
    }
}

impl Sweep {
    #[inline(always)]
    pub fn query(&self) -> Query {
        Query::sweep(Shape::circle(self.radius).expect(VALID), self.motion)
            .at(self.origin)
            .with_rotation(self.facing)
            .with_filter(Filter::enemies_of(self.faction))
            .with_limit(1)
    }
}

pub struct Nearest {
    other_army: Faction,
    origin: Vec2,
    range: Fx,
    rule: TargetRadius,
}

impl From<scene::Nearest> for Nearest {
    fn from(query: scene::Nearest) -> Self {
        Self {
            other_army: Faction::new(1 - query.faction),
            origin: vec2(query.origin),
            range: fx(query.range),
            rule: if query.is_by_body { TargetRadius::Body } else { TargetRadius::Center },
        }
    }
}

impl Nearest {
    #[inline(always)]
    pub fn query(&self) -> Query {
        Query::nearest(self.range)
            .at(self.origin)
            .with_filter(Filter::allies_of(self.other_army))
            .with_target_radius(self.rule)
    }
}

pub struct Hitlock {
    world: World,
    hits: Hits,
}

impl Hitlock {
    #[inline(always)]
    fn run(&mut self, query: &Query) -> &Hits {
        self.world.query(black_box(query), &mut self.hits).expect(VALID);
        &self.hits
    }
}

impl Engine for Hitlock {
    const NAME: &str = "hitlock";
    const SPREAD: Spread = Spread::Full;

    type Move = Move;
    type Overlap = Overlap;
    type Sweep = Sweep;
    type Nearest = Nearest;
    type Contact = (UnitId, Contact);

    fn new(units: &[scene::Unit]) -> Self {
        Self { world: world(units), hits: Hits::new() }
    }

    fn update(&mut self, moves: &[Move]) {
        moves.iter().for_each(|step| self.move_one(step));
    }

    #[inline(always)]
    fn move_one(&mut self, &Move(id, to): &Move) {
        self.world.set_position(id, to).expect(VALID);
    }

    fn overlap(&mut self, query: &Overlap) -> impl Iterator<Item = u32> {
        self.run(&query.query()).ids().map(|id| id.get() as u32)
    }

    fn sweep(&mut self, query: &Sweep) -> Option<Self::Contact> {
        let hit = self.run(&query.query()).first()?;
        Some((hit.id(), hit.contact()?))
    }

    fn nearest(&mut self, query: &Nearest) -> Option<u32> {
        self.run(&query.query()).ids().next().map(|id| id.get() as u32)
    }

    fn time((_, contact): &Self::Contact) -> f64 {
        contact.time().to_f64()
    }
}
