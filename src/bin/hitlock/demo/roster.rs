//! The demo's units and abilities. Sizes, speeds and ranges are those of shipped games; hit points
//! and damage are made up.

use hitlock::{Error, Filter, Fx, Query, Shape, Tags, Targets, Task, UnitId, Vec2, fx};

pub const TICKS_PER_SECOND: u64 = 30;
pub const AIR: Tags = Tags::bit(0);
pub const STRUCTURE: Tags = Tags::bit(1);
pub const WALL: Tags = Tags::bit(2);
pub const TAG_NAMES: [&str; 3] = ["air", "structure", "wall"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weapon {
    None,
    /// A swing at the ground in front.
    Claw,
    /// A homing shot, at ground or air.
    Gun,
    /// A shell that bursts on the ground, among friend and foe.
    Shell,
}

pub struct Kind {
    pub name: &'static str,
    pub radius: Fx,
    /// Per second.
    pub speed: Fx,
    pub weapon: Weapon,
    /// From edge to edge.
    pub range: Fx,
    pub tags: Tags,
    pub hit_points: u64,
}

const fn kind(
    name: &'static str,
    [radius, speed, range]: [Fx; 3],
    weapon: Weapon,
    hit_points: u64,
) -> Kind {
    Kind { name, radius, speed, weapon, range, tags: Tags::NONE, hit_points }
}

const fn tagged(kind: Kind, tags: Tags) -> Kind {
    Kind { tags, ..kind }
}

const FUSILIER: Kind = kind("fusilier", [fx!(0.375), fx!(2.25), fx!(5)], Weapon::Gun, 4);
const SKITTER: Kind = kind("skitter", [fx!(0.375), fx!(2.953125), fx!(0.1)], Weapon::Claw, 3);
const STRIDER: Kind = kind("strider", [fx!(0.625), fx!(2.953125), fx!(6)], Weapon::Gun, 8);
const MORTAR: Kind = kind("mortar", [fx!(0.875), fx!(2.25), fx!(13)], Weapon::Shell, 10);
const KITE: Kind = tagged(kind("kite", [fx!(0.5), fx!(4), fx!(3)], Weapon::Gun, 6), AIR);
const MAULER: Kind = kind("mauler", [fx!(1), fx!(2.953125), fx!(1)], Weapon::Claw, 20);
pub const BASTION: Kind =
    tagged(kind("bastion", [fx!(2.75), fx!(0), fx!(0)], Weapon::None, 500), STRUCTURE);
pub const TOWER: Kind =
    tagged(kind("tower", [fx!(2.25), fx!(0), fx!(0)], Weapon::None, 200), STRUCTURE);
pub const HERO: Kind = kind("hero", [fx!(0.375), fx!(0), fx!(0)], Weapon::None, 200);

/// An army's ranks, from the front.
pub const RANKS: [&Kind; 14] = [
    &SKITTER, &SKITTER, &SKITTER, &MAULER, &FUSILIER, &FUSILIER, &FUSILIER, &MORTAR, &FUSILIER,
    &FUSILIER, &STRIDER, &STRIDER, &KITE, &KITE,
];

/// A MOBA's lengths on the scale of an RTS, so that a hero of radius 24 is a fusilier's size.
pub fn length(moba_units: i32) -> Fx {
    Fx::from_int(moba_units) / fx!(64)
}

pub fn per_tick(per_second: Fx) -> Fx {
    per_second / Fx::from_int(TICKS_PER_SECOND as i32)
}

pub struct Ability {
    pub name: &'static str,
    pub tick: u64,
    pub damage: u64,
    pub task: fn(&Aim) -> Result<Task, Error>,
}

/// A unit, and the enemy that it aims at.
pub struct Aim {
    pub caster: UnitId,
    pub target: UnitId,
    /// Where the target stands.
    pub spot: Vec2,
}

impl Aim {
    fn circle(&self, radius: Fx) -> Result<Query, Error> {
        Ok(Query::overlap(Shape::circle(radius)?).cast_by(self.caster))
    }

    fn missile(&self, radius: Fx, speed: i32) -> Result<Task, Error> {
        let velocity = Vec2::new(per_tick(length(speed)), Fx::ZERO);
        let task = Task::new(self.circle(radius)?).aimed_at(self.spot);
        Ok(task.with_velocity(velocity))
    }
}

pub fn cone(hero: UnitId) -> Result<Query, Error> {
    Ok(Query::overlap(Shape::sector(length(500), fx!(140))?).cast_by(hero))
}

/// One for each hero of an army.
pub const ABILITIES: [Ability; 8] = [
    Ability {
        name: "grapple",
        tick: 3,
        damage: 5,
        task: |aim| Ok(aim.missile(length(50), 1600)?.with_range(length(1300)).with_max_hits(1)),
    },
    Ability {
        name: "whipline",
        tick: 8,
        damage: 5,
        task: |aim| Ok(aim.missile(length(125), 6000)?.with_range(length(3000)).with_max_hits(1)),
    },
    Ability {
        name: "skewer",
        tick: 15,
        damage: 2,
        task: |aim| Ok(aim.missile(length(125) / fx!(2), 3000)?.with_range(length(3000))),
    },
    Ability {
        name: "cleave",
        tick: 20,
        damage: 2,
        task: |aim| Ok(Task::new(cone(aim.caster)?).aimed_at(aim.spot)),
    },
    Ability {
        name: "ember-breath",
        tick: 40,
        damage: 2,
        task: |aim| {
            let growth = per_tick(length(1050)) * fx!(100) / fx!(750);
            let breath = aim.missile(length(150), 1050)?.with_range(length(750));
            Ok(breath.with_growth(growth).with_max_growth(length(100)))
        },
    },
    Ability {
        name: "spark-orb",
        tick: 25,
        damage: 2,
        task: |aim| {
            let orb = aim.missile(length(8), 850)?.with_duration_ticks(4 * TICKS_PER_SECOND);
            Ok(orb.with_homing(aim.target).with_chain(10, length(550)))
        },
    },
    Ability {
        name: "whirl",
        tick: 1,
        damage: 1,
        task: |aim| {
            let whirl =
                Task::new(aim.circle(length(260))?).with_duration_ticks(5 * TICKS_PER_SECOND);
            Ok(whirl.with_interval_ticks(TICKS_PER_SECOND / 5))
        },
    },
    Ability {
        name: "war-drum",
        tick: 1,
        damage: 0,
        task: |aim| {
            let allies =
                aim.circle(length(700))?.with_filter(Filter::new().with_targets(Targets::Allies));
            Ok(Task::new(allies).with_aura(true).with_duration_ticks(Task::FOREVER))
        },
    },
];
