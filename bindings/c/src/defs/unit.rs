//! Units, changes to them, and bodies that are not in the world.

use hitlock as rs;
use rs::Tags;

use super::{Height, Shape, check_reserved};
use crate::status::Result;
use crate::values::{Angle, Bool, Fx, Opt, Vec2, With};

pub(crate) fn faction(number: u32) -> Result<rs::Faction> {
    Ok(u64::from(number).try_into()?)
}

records! {
    /// A unit: by default a living point at the origin.
    #[derive(Default, PartialEq)]
    UnitDef(id: u64, unit: &rs::Unit) {
        /// The game chooses it, the same on every peer. Ties go to the lower id.
        id: u64 = id,
        /// Its body: any shape but a sector or a tapered capsule.
        shape: Shape = &unit.shape(),
        /// Where it stands.
        position: Vec2 = unit.position(),
        /// Where it looks.
        facing: Angle = unit.facing(),
        /// Its motion in each tick, in the world's axes.
        velocity: Vec2 = unit.velocity(),
        /// 0 to 63.
        faction: u32 = unit.faction().get(),
        /// A dead unit is not hit and stops nothing.
        dead: Bool = !unit.is_alive(),
        /// An invulnerable unit is not hit.
        invulnerable: Bool = unit.is_invulnerable(),
        /// A bit for each of the game's tags.
        tags: u64 = unit.tags().to_bits(),
        /// Only what shares a height with it meets it.
        height: Height = unit.height(),
        /// A value of the game's own, which comes back in events.
        user: u64 = unit.user(),
        /// The tags of bodies that it cannot enter, and slides along.
        blocked_by: u64 = unit.blocked_by().to_bits(),
        /// Above 0, a round unit pushes and is pushed in crowds.
        mass: Fx = unit.mass(),
        /// For later versions: leave it zero.
        reserved: [u64; 8],
    }
}

impl UnitDef {
    pub(crate) fn build(&self) -> Result<rs::Unit> {
        self.build_on(rs::Unit::new(self.shape.build()?)?.at(self.position.into()))
    }

    /// Gives a placed body everything else.
    pub(crate) fn build_on(&self, body: rs::Unit) -> Result<rs::Unit> {
        check_reserved("unit", &self.reserved)?;
        Ok(body
            .with_facing(self.facing.into())
            .with_velocity(self.velocity.into())
            .with_faction(faction(self.faction)?)
            .with_alive(self.dead == 0)
            .with_invulnerable(self.invulnerable != 0)
            .with_tags(Tags::from_bits(self.tags))
            .with_height(self.height.build()?)
            .with_user(self.user)
            .with_blocked_by(Tags::from_bits(self.blocked_by))
            .with_mass(self.mass.into()))
    }
}

/// New values for some of a unit's fields: by default, for none.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct UnitChange {
    /// Its body.
    pub shape: Opt<Shape>,
    /// A teleport, which swept tasks do not see as motion.
    pub position: Opt<Vec2>,
    /// Where it looks.
    pub facing: Opt<Angle>,
    /// Its motion in each tick.
    pub velocity: Opt<Vec2>,
    /// 0 to 63.
    pub faction: Opt<u32>,
    /// Kills or revives it.
    pub dead: Opt<Bool>,
    /// Whether it cannot be hit.
    pub invulnerable: Opt<Bool>,
    /// All its tags.
    pub tags: Opt<u64>,
    /// The heights that it takes up.
    pub height: Opt<Height>,
    /// The game's own value.
    pub user: Opt<u64>,
    /// The tags of bodies that it cannot enter.
    pub blocked_by: Opt<u64>,
    /// Its weight in crowds.
    pub mass: Opt<Fx>,
    /// For later versions: leave it zero.
    pub reserved: [u64; 16],
}

impl UnitChange {
    pub(crate) fn build(&self) -> Result<rs::UnitChange> {
        use rs::UnitChange as Change;

        check_reserved("change", &self.reserved)?;
        let change = match self.shape.get() {
            Some(shape) => Change::new().with_shape(shape.build()?)?,
            None => Change::new(),
        };
        Ok(change
            .with(self.position.to(), Change::at)
            .with(self.facing.to(), Change::with_facing)
            .with(self.velocity.to(), Change::with_velocity)
            .with(self.faction.to().map(faction).transpose()?, Change::with_faction)
            .with(self.dead.get().map(|&dead| dead == 0), Change::with_alive)
            .with(self.invulnerable.get().map(|&is| is != 0), Change::with_invulnerable)
            .with(self.tags.to().map(Tags::from_bits), Change::with_tags)
            .with(self.height.get().map(Height::build).transpose()?, Change::with_height)
            .with(self.user.to(), Change::with_user)
            .with(self.blocked_by.to().map(Tags::from_bits), Change::with_blocked_by)
            .with(self.mass.to(), Change::with_mass))
    }
}

/// A body to slide among a world's walls, which need not be in that world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WalkerDef {
    /// Its body.
    pub shape: Shape,
    /// The tags of bodies that it cannot enter.
    pub blocked_by: u64,
    /// Where it starts.
    pub position: Vec2,
    /// How its body is turned.
    pub facing: Angle,
    /// Only bodies that share a height with it stop it.
    pub height: Height,
    /// A unit that does not stop it, such as its own.
    pub ignoring: Opt<u64>,
    /// For later versions: leave it zero.
    pub reserved: [u64; 8],
}

impl WalkerDef {
    pub(crate) fn build(&self) -> Result<rs::Walker> {
        check_reserved("walker", &self.reserved)?;
        Ok(rs::Walker::new(self.shape.build()?, Tags::from_bits(self.blocked_by))?
            .at(self.position.into())
            .with_facing(self.facing.into())
            .with_height(self.height.build()?)
            .with(self.ignoring.to(), rs::Walker::ignoring))
    }
}
