//! An RTS skirmish on queries alone. The game keeps its state in its own ECS, and uses hitlock's
//! `World` as the index that says who is in range and who is caught in a blast.

use std::error::Error;

use hecs::Entity;
use hitlock::{Faction, Filter, Fx, Hits, Query, Shape, Tags, Unit, UnitId, Vec2, World, fx, vec2};

const BLUE: Faction = Faction::new(0);
const RED: Faction = Faction::new(1);
const GROUND: Tags = Tags::bit(0);
const AIR: Tags = Tags::bit(1);
const SIGHT: Fx = fx!(40);

#[derive(Clone, Copy)]
struct Kind {
    name: &'static str,
    radius: Fx,
    layer: Tags,
    health: i32,
    /// Per tick, at 16 ticks a second.
    speed: Fx,
    /// From its own edge to the target's.
    range: Fx,
    cannot_hit: Tags,
    splash: Option<Fx>,
    damage: i32,
    reload_ticks: u32,
}

const RIFLEMAN: Kind = Kind {
    name: "rifleman",
    radius: fx!(0.375),
    layer: GROUND,
    health: 45,
    speed: fx!(0.14),
    range: fx!(5),
    cannot_hit: Tags::NONE,
    splash: None,
    damage: 6,
    reload_ticks: 14,
};
const ARTILLERY: Kind = Kind {
    name: "artillery",
    radius: fx!(0.875),
    health: 175,
    speed: Fx::ZERO,
    range: fx!(13),
    cannot_hit: AIR,
    splash: Some(fx!(1.25)),
    damage: 40,
    reload_ticks: 48,
    ..RIFLEMAN
};
const SWARMER: Kind = Kind {
    name: "swarmer",
    health: 35,
    speed: fx!(0.18),
    range: fx!(0.1),
    cannot_hit: AIR,
    ..RIFLEMAN
};
const FLYER: Kind = Kind {
    name: "flyer",
    radius: fx!(0.5),
    layer: AIR,
    speed: fx!(0.25),
    range: fx!(3),
    ..RIFLEMAN
};

struct Position(Vec2);
struct Health(i32);
struct ReadyAt(u32);

/// Peers that spawn and despawn in the same order get the same entities, and so the same ids.
fn id_of(entity: Entity) -> UnitId {
    UnitId::new(entity.to_bits().get())
}

fn entity_of(id: UnitId) -> Entity {
    Entity::from_bits(id.get()).expect("each id comes from an entity")
}

#[derive(Default)]
struct Battle {
    ecs: hecs::World,
    index: World,
    hits: Hits,
    /// The most units that one shot has hit.
    best_shot: usize,
}

impl Battle {
    fn spawn(&mut self, kind: Kind, faction: Faction, at: Vec2) -> Result<(), hitlock::Error> {
        let entity = self.ecs.spawn((kind, faction, Position(at), Health(kind.health), ReadyAt(0)));
        let unit = Unit::circle(kind.radius)?.at(at).with_faction(faction).with_tags(kind.layer);
        self.index.insert(id_of(entity), unit)
    }

    /// Each unit shoots at the nearest enemy that it can hit, or walks towards it. All decide on the
    /// same positions, so the order in which the ECS visits them does not matter.
    fn fight(&mut self, tick: u32) -> Result<Vec<(UnitId, Kind)>, Box<dyn Error>> {
        let mut wounds = Vec::new();
        for (entity, kind, position, ready_at) in
            self.ecs.query_mut::<(Entity, &Kind, &mut Position, &mut ReadyAt)>()
        {
            let filter = Filter::new().with_excluded_tags(kind.cannot_hit);
            let look = Query::nearest(SIGHT).cast_by(id_of(entity)).with_filter(filter.clone());
            self.index.query(&look, &mut self.hits)?;
            let Some(target) = self.hits.first() else { continue };
            let aim = self.index.position(target.id()).ok_or("a hit is in the index")?;
            if target.distance() > kind.radius + kind.range {
                position.0 += (aim - position.0).with_length(kind.speed).unwrap_or_default();
            } else if tick >= ready_at.0 {
                ready_at.0 = tick + kind.reload_ticks;
                if let Some(radius) = kind.splash {
                    // With no caster, a blast hits friend and foe.
                    let blast = Query::overlap(Shape::circle(radius)?).at(aim).with_filter(filter);
                    self.index.query(&blast, &mut self.hits)?;
                }
                self.best_shot = self.best_shot.max(self.hits.len());
                wounds.extend(self.hits.ids().map(|id| (id, *kind)));
            }
        }
        Ok(wounds)
    }

    fn tick(&mut self, tick: u32) -> Result<(), Box<dyn Error>> {
        for (id, attacker) in self.fight(tick)? {
            let (kind, health) = self.ecs.query_one_mut::<(&Kind, &mut Health)>(entity_of(id))?;
            assert!(!kind.layer.intersects(attacker.cannot_hit));
            health.0 -= attacker.damage;
        }
        let mut fallen = Vec::new();
        for (entity, kind, position, health) in
            self.ecs.query_mut::<(Entity, &Kind, &Position, &Health)>()
        {
            self.index.set_position(id_of(entity), position.0)?;
            if health.0 <= 0 {
                fallen.push((id_of(entity), kind.name));
            }
        }
        fallen.sort_unstable();
        for (id, name) in fallen {
            let at = self.index.remove(id)?.position();
            self.ecs.despawn(entity_of(id))?;
            println!("tick {tick}: {name} falls at {at:.1}");
        }
        Ok(())
    }

    fn count(&self, side: Faction) -> usize {
        self.ecs.query::<&Faction>().iter().filter(|&&faction| faction == side).count()
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut battle = Battle::default();
    battle.spawn(ARTILLERY, BLUE, vec2!(-4, 0))?;
    battle.spawn(FLYER, RED, vec2!(24, 0))?;
    for row in -2..=2 {
        battle.spawn(RIFLEMAN, BLUE, Vec2::new(fx!(0), row.into()))?;
        battle.spawn(SWARMER, RED, Vec2::new(fx!(18), row.into()))?;
        battle.spawn(SWARMER, RED, Vec2::new(fx!(22), row.into()))?;
    }
    for tick in 1..=600 {
        battle.tick(tick)?;
    }
    let (blue, red) = (battle.count(BLUE), battle.count(RED));
    println!("{blue} blue and {red} red are left, and the best shot hit {}", battle.best_shot);
    println!("checksum {:016x}", battle.index.checksum());
    assert!(battle.best_shot > 1);
    // Once the riflemen have fallen, nothing can hit the flyer.
    assert_eq!((blue, red), (0, 1));
    assert!(battle.index.units().map(|(_, unit)| unit.tags()).eq([AIR]));
    Ok(())
}
