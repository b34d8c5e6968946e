//! Seeded matches under rules 2, in which any options meet: walls, crowds, every key of a task,
//! steering and a handler that does all that it can.

use hitlock::{
    Blockers, Command, Context, Decision, Fx, OnLost, Query, Rng, Rules, Settings, Sim, Tags, Task,
    TaskId, UnitChange, UnitId, World, fx,
};

use crate::random::{Dice, WALL};
use crate::seen::Order;

/// A handler with no state, so that it decides alike after a rollback.
pub fn meddle(tick: u64, context: &mut Context<'_>) -> Decision {
    let strike = *context.strike();
    let mut rng = Rng::new(tick << 16 ^ strike.task().get() << 8 ^ strike.unit().get());
    let other = rng.int(1..=16) as u64;
    match rng.int(0..=19) {
        0 => return Decision::Decline,
        1 => return Decision::Kill,
        2 => return context.dodge(),
        3 => drop(context.kill(UnitId::new(other))),
        4 => drop(context.end_task(TaskId::new(other))),
        _ => {}
    }
    Decision::Accept
}

impl Dice {
    pub fn empty_wild_sim(&self) -> Sim {
        let settings = Settings::new().with_tolerance(self.tolerance).with_rules(Rules::V2);
        Sim::new(World::with_settings(settings).unwrap())
    }

    /// The [orders](Self::orders) of a tick, with what rules 2 add.
    pub fn wild_commands(&mut self, tick: u64) -> Vec<Command> {
        let orders = self.orders(tick);
        let mut commands: Vec<_> =
            orders.into_iter().map(|order| self.wild_command(order)).collect();
        for _ in 0..self.up_to(2) {
            commands.push(match self.up_to(3) {
                0 => Command::place(self.unit_id(), self.place(), self.size(4)),
                1 => Command::set(self.unit_id(), UnitChange::new().with_mass(self.number(0, 3))),
                _ => {
                    let (velocity, target) = (self.vector(4), self.unit_id());
                    let velocity = self.one_in(2).then_some(velocity);
                    Command::steer(self.task_id(), velocity, self.one_in(2).then_some(target))
                }
            });
        }
        commands
    }

    fn wild_command(&mut self, order: Order) -> Command {
        match order {
            Order::Spawn(id, unit) => {
                let unit = self.maybe(2, unit, |unit, _| unit.with_blocked_by(WALL));
                let is_round = matches!(unit.shape().kind(), hitlock::ShapeKind::Circle { .. });
                let mass = if is_round && self.one_in(2) { self.size(3) } else { Fx::ZERO };
                Command::spawn(id, unit.with_mass(mass))
            }
            Order::MoveTo(id, to) if self.one_in(3) => Command::knock_back(id, to),
            Order::Start(id, task) => Command::start(id, self.wild_task(*task)),
            order => order.command(),
        }
    }

    /// Adds options, and keeps each that the task can have.
    fn wild_task(&mut self, mut task: Task) -> Task {
        for _ in 0..self.up_to(8) {
            let wilder = self.with_an_option(task.clone());
            if wilder.check().is_ok() {
                task = wilder;
            }
        }
        task
    }

    fn with_an_option(&mut self, task: Task) -> Task {
        let query = task.query().clone();
        match self.up_to(18) {
            0 => task.with_on_lost(OnLost::ALL[self.up_to(2) as usize]),
            1..=3 => task.with_blocked_by(WALL).with_bounces(1 + self.up_to(5) as u32),
            4 | 5 => task.with_returns(true),
            6 => task.with_acceleration(self.number(-1, 2)),
            7 => task.with_acceleration(self.size(1)).with_max_speed(fx!(6) + self.size(2)),
            8 => task.with_curve(fx!(15) * self.number(-3, 3)),
            9 => task.with_spin(fx!(45) * self.number(-8, 8)),
            10 => task.with_pulse_ticks(1 + self.up_to(3)),
            11 | 17 => {
                task.with_shielding(true).with_group(1).with_max_hits(2 + self.up_to(2) as u32)
            }
            12 => task.with_blocked_by(WALL).with_blockers(Blockers::ALL[self.up_to(2) as usize]),
            13 | 14 => {
                let burst = Query::overlap(self.shape(5)).with_filter(self.filter());
                let burst = self.maybe(3, burst, |it, dice| it.with_limit(dice.up_to(3) as u32));
                task.with_burst(self.maybe(3, burst, |it, _| it.with_occluded_by(WALL)))
            }
            15 => task.with_query(query.with_occluded_by(WALL)),
            16 => task.aimed_at(self.place()),
            _ if self.one_in(2) => task.with_query(query.with_min_depth(self.number(0, 1))),
            _ => {
                let filter = query.filter().clone().with_any_tags(Tags::from_bits(3));
                task.with_query(query.with_filter(filter))
            }
        }
    }
}
