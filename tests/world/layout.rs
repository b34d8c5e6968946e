//! Random worlds, changes and queries.

use hitlock::{
    Faction, Filter, Fx, Height, Order, Query, Settings, Shape, Space, Tags, TargetRadius, Targets,
    Unit, UnitChange, UnitId, Vec2, World,
};

use crate::brute::Model;
use crate::dice::{Dice, in_range};

/// How a world's units lie. `spread` and `size` are scales, as for [`Dice`].
#[derive(Clone, Debug)]
pub struct Layout {
    centres: Vec<Vec2>,
    spread: i64,
    size: i64,
    factions: Vec<u8>,
    /// Whether some units and queries are of any scale, anywhere.
    strays: bool,
    round_only: bool,
}

impl Layout {
    pub fn new(dice: &mut Dice) -> Self {
        let spread = dice.pick(&[0, 8, 26, 30, 34, 36, 38, 40, 44, 50, 56, 56]);
        let reach = dice.pick(&[0, 40, 56]);
        Self {
            centres: (0..dice.pick(&[1, 1, 3])).map(|_| dice.vector(reach)).collect(),
            spread,
            size: (spread - dice.pick(&[-2, 1, 3, 4, 5, 6, 12])).clamp(0, 56),
            factions: dice.pick(&[&[0][..], &[0, 1], &[0, 1], &[1, 7, 63]]).to_vec(),
            strays: dice.one_in(2),
            round_only: dice.one_in(3),
        }
    }

    fn scale(&self, dice: &mut Dice, usual: i64) -> i64 {
        if self.strays && dice.one_in(12) { dice.int(0, 60).min(56) } else { usual }
    }

    fn position(&self, dice: &mut Dice) -> Vec2 {
        let scale = self.scale(dice, self.spread);
        in_range(dice.pick(&self.centres) + dice.vector(scale))
    }

    fn step(&self, dice: &mut Dice) -> Vec2 {
        let scale = self.scale(dice, self.size);
        dice.vector(scale)
    }

    fn faction(&self, dice: &mut Dice) -> Faction {
        Faction::new(dice.pick(&self.factions))
    }

    fn body(&self, dice: &mut Dice) -> Shape {
        let scale = self.scale(dice, self.size);
        match dice.int(0, 9) {
            kind if self.round_only || kind < 5 => dice.shape_of(kind.min(1), scale),
            5 => {
                // A wall far from its position.
                let from = dice.vector(self.spread);
                Shape::capsule(from, in_range(from + self.step(dice)), dice.size(scale - 3))
                    .unwrap()
            }
            _ => dice.body(scale),
        }
    }

    pub fn unit(&self, dice: &mut Dice) -> Unit {
        Unit::new(self.body(dice))
            .unwrap()
            .at(self.position(dice))
            .with_facing(dice.angle())
            .with_velocity(if dice.one_in(2) { Vec2::ZERO } else { self.step(dice) })
            .with_faction(self.faction(dice))
            .with_tags(tags(dice))
            .with_alive(!dice.one_in(12))
            .with_invulnerable(dice.one_in(12))
            .with_height(height(dice))
    }

    /// A change, and the unit as it should then be.
    fn change(&self, dice: &mut Dice, unit: Unit) -> (UnitChange, Unit) {
        let (mut change, mut unit, new) = (UnitChange::new(), unit, self.unit(dice));
        macro_rules! maybe {
            ($($set:ident($get:ident)),*) => {$(
                if dice.one_in(4) {
                    (change, unit) = (change.$set(new.$get()), unit.$set(new.$get()));
                }
            )*};
        }
        maybe!(at(position), with_facing(facing), with_velocity(velocity), with_faction(faction));
        maybe!(with_tags(tags), with_alive(is_alive), with_invulnerable(is_invulnerable));
        maybe!(with_height(height));
        if dice.one_in(4) {
            return (
                change.with_shape(new.shape()).unwrap(),
                unit.with_shape(new.shape()).unwrap(),
            );
        }
        (change, unit)
    }

    pub fn query(&self, dice: &mut Dice, model: &Model) -> Query {
        let usual = dice.pick(&[self.size, self.size + 2, self.spread - 1]).clamp(0, 56);
        let (scale, far) = (self.scale(dice, usual), dice.pick(&[usual, self.spread + 1, 56]));
        let mut query = match dice.int(0, 5) {
            0 | 1 => Query::overlap(dice.shape(scale)),
            2 | 3 => {
                let shape =
                    if dice.one_in(3) { Shape::point() } else { dice.shape(scale - scale / 16) };
                Query::sweep(shape, dice.vector(far))
                    .with_moving_targets(dice.one_in(2))
                    .with_skip_separating(dice.one_in(3))
            }
            4 => Query::nearest(dice.size(far)),
            _ => {
                let (a, b) = (dice.size(far), dice.size(scale));
                Query::nearest(a.max(b)).with_min_range(a.min(b))
            }
        };
        query = match model.any_id(dice).filter(|_| !dice.one_in(3)) {
            Some(id) if dice.one_in(2) => query.cast_by(id),
            Some(id) if dice.one_in(2) => query.cast_by(id).with_offset(self.step(dice)),
            Some(id) => query.cast_by(id).with_space(Space::World).with_offset(self.position(dice)),
            None => query.at(self.position(dice)),
        };
        if dice.one_in(2) {
            query = query.with_limit(dice.pick(&[0, 1, 1, 1, 2, 3, 10, u32::MAX]));
        }
        let scale = self.scale(dice, self.size + 1);
        let (circle, body) = (dice.size(scale), TargetRadius::Body);
        let rules =
            [TargetRadius::Center, TargetRadius::Fixed(circle), TargetRadius::AtLeast(circle)];
        let filter = self.filter(dice, model, query.caster().is_some());
        query
            .with_rotation(dice.angle())
            .with_order(if dice.one_in(6) { Order::Id } else { Order::Distance })
            .with_target_radius(if dice.one_in(3) { body } else { dice.pick(&rules) })
            .with_filter(filter)
    }

    fn filter(&self, dice: &mut Dice, model: &Model, has_caster: bool) -> Filter {
        use Targets::{All, Allies, Caster, Enemies, Others};
        let (dead, invulnerable, filter) = (dice.one_in(3), dice.one_in(3), Filter::new());
        let filter = match dice.int(0, 5) {
            0 => filter,
            1 => Filter::enemies_of(self.faction(dice)).with_targets(dice.pick(&[Enemies, Allies])),
            2 if has_caster => filter.with_targets(dice.pick(&[Enemies, Allies, Caster])),
            _ => filter.with_targets(dice.pick(&[All, Others])),
        };
        let filter = filter.with_include_dead(dead).with_include_invulnerable(invulnerable);
        match dice.int(0, 11) {
            0 => filter.with_required_tags(tags(dice)),
            1 => filter.with_excluded_tags(tags(dice)),
            2 => filter.with_height(height(dice)),
            3 => filter.with_any_tags(tags(dice)),
            4 => filter.with_excluded_units((0..20).filter_map(|_| model.any_id(dice))),
            _ => filter,
        }
    }
}

fn tags(dice: &mut Dice) -> Tags {
    Tags::from_bits((dice.int(0, 7) as u64).rotate_right(1))
}

fn height(dice: &mut Dice) -> Height {
    let (low, span) = (dice.int(0, 3) as i32, dice.int(0, 1) as i32);
    dice.pick(&[Height::ANY, Height::new(low.into(), (low + span).into()).unwrap()])
}

/// A world, and a plain list of what it should hold.
pub struct Game {
    pub layout: Layout,
    pub world: World,
    pub model: Model,
}

impl Game {
    pub fn new(dice: &mut Dice, units: usize) -> Self {
        let layout = Layout::new(dice);
        let tolerances = [Fx::ZERO, Settings::new().tolerance(), dice.size(layout.size)];
        let mut settings = Settings::new().with_tolerance(dice.pick(&tolerances));
        if dice.one_in(4) {
            settings = settings.with_cell_size(Fx::from_bits(1 << dice.int(20, 56)));
        }
        let model = Model::new(settings.tolerance());
        let mut game = Self { layout, world: World::with_settings(settings).unwrap(), model };
        (0..units).for_each(|_| game.insert(dice));
        game
    }

    pub fn query(&self, dice: &mut Dice) -> Query {
        self.layout.query(dice, &self.model)
    }

    pub fn insert(&mut self, dice: &mut Dice) {
        let (id, unit) = (UnitId::new(dice.int(-5000, 5000) as u64), self.layout.unit(dice));
        assert_eq!(
            self.world.insert(id, unit.clone()).is_err(),
            self.model.units.contains_key(&id)
        );
        self.model.units.entry(id).or_insert(unit);
    }

    pub fn remove(&mut self, dice: &mut Dice) {
        if let Some(id) = self.model.any_id(dice) {
            assert_eq!(self.world.remove(id).ok(), self.model.units.remove(&id));
        }
    }

    pub fn mutate(&mut self, dice: &mut Dice) {
        let Some(id) = self.model.any_id(dice) else { return self.insert(dice) };
        let unit = self.model.units[&id].clone();
        match dice.int(0, 12) {
            0 | 1 => self.insert(dice),
            2 | 3 => self.remove(dice),
            4..=6 => {
                let (change, unit) = self.layout.change(dice, unit);
                self.world.update(id, &change).unwrap();
                self.model.units.insert(id, unit);
            }
            7 => {
                let (a, b) = (self.layout.faction(dice), self.layout.faction(dice));
                let allied = a == b || dice.one_in(4);
                self.world.set_allied(a, b, allied).unwrap();
                self.model.allied.insert((a.min(b), a.max(b)), allied);
            }
            kind => {
                let near = in_range(unit.position() + self.layout.step(dice));
                let position = if kind < 10 { self.layout.position(dice) } else { near };
                self.world.set_position(id, position).unwrap();
                self.model.units.insert(id, unit.at(position));
            }
        }
    }
}
