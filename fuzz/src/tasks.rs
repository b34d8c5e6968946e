//! Tasks and commands from the fuzzer's bytes.

use hitlock::{Blockers, Command, Fx, OnLost, Query, Task, TaskId};

use crate::Input;

impl Input<'_> {
    /// Applies up to `most - 1` options. Many exclude each other, and a refused task tests little,
    /// so an option that spoils the task is nearly always left out.
    fn task_options(&mut self, task: Task, most: u8, option: fn(&mut Self, Task) -> Task) -> Task {
        (0..self.below(most)).fold(task, |task, _| {
            let changed = option(self, task.clone());
            if changed.check().is_ok() || self.byte() == 255 { changed } else { task }
        })
    }

    fn signed_degrees(&mut self) -> Fx {
        if self.flag() { -self.degrees() } else { self.degrees() }
    }

    fn projectile(&mut self, task: Task) -> Task {
        let task = task.with_velocity(self.wild_vector());
        let task = if self.flag() {
            task.with_duration_ticks(self.count())
        } else {
            task.with_range(self.size())
        };
        self.task_options(task, 6, |input, task| match input.choice(5, 7) {
            0 => task.with_homing(input.unit_id()),
            1 => task.with_chain(input.count() as u32, input.size()),
            2 => task.with_blocked_by(input.tags()),
            3 => task.with_turn_rate(input.degrees()),
            4 => task.with_homing(input.unit_id()).with_target_only(true),
            5 => task.with_homing(input.unit_id()).with_on_lost(input.pick(OnLost::ALL)),
            6 => task.with_blocked_by(input.tags()).with_bounces(input.count() as u32),
            7 => task.with_blocked_by(input.tags()).with_blockers(input.pick(Blockers::ALL)),
            8 => {
                let query = task.query().clone().cast_by(input.unit_id());
                task.with_query(query).with_returns(true)
            }
            9 => task.with_acceleration(input.coordinate()),
            10 => task.with_acceleration(input.coordinate()).with_max_speed(input.size()),
            _ => task.with_curve(input.signed_degrees()),
        })
    }

    fn burst(&mut self) -> Query {
        let burst = Query::overlap(self.shape());
        self.options(burst, 4, |input, burst| match input.below(4) {
            0 => burst.with_filter(input.filter()),
            1 => burst.with_limit(input.count() as u32),
            2 => burst.with_occluded_by(input.tags()),
            _ => input.aimed(burst),
        })
    }

    fn task(&mut self) -> Task {
        let query = Query::overlap(self.shape());
        let task = Task::new(self.aimed(query));
        let task = if self.flag() { self.projectile(task) } else { task };
        self.task_options(task, 6, |input, task| match input.choice(10, 4) {
            0 => task.with_duration_ticks(input.count()),
            1 => task.with_interval_ticks(input.count()),
            2 => task.with_group(input.count() % 2),
            3 => task.with_max_hits(input.count() as u32),
            4 => task.with_aura(true),
            5 => task.with_swept(input.flag()),
            6 => task.with_delay_ticks(input.count()),
            7 => task.with_growth(input.size()),
            8 => task.with_max_growth(input.size()),
            9 => task.with_user(input.count()),
            10 => task.with_spin(input.signed_degrees()),
            11 => task.with_pulse_ticks(input.count()),
            12 => task.with_group(0).with_max_hits(input.count() as u32).with_shielding(true),
            _ => task.with_burst(input.burst()),
        })
    }

    fn command(&mut self) -> Command {
        match self.choice(10, 3) {
            0 | 1 => Command::spawn(self.unit_id(), self.unit()),
            2..=4 => Command::start(TaskId::new(self.count()), self.task()),
            5 => Command::set(self.unit_id(), self.change()),
            6 => Command::move_to(self.unit_id(), self.wild_vector()),
            7 => Command::despawn(self.unit_id()),
            8 => Command::stop(TaskId::new(self.count())),
            9 => Command::set_allied(self.faction(), self.faction(), self.flag()),
            10 => Command::knock_back(self.unit_id(), self.wild_vector()),
            11 => Command::place(self.unit_id(), self.wild_vector(), self.size()),
            _ => {
                let velocity = self.flag().then(|| self.wild_vector());
                let homing = self.flag().then(|| self.unit_id());
                Command::steer(TaskId::new(self.count()), velocity, homing)
            }
        }
    }

    /// One tick's commands, some of which will be refused.
    pub fn commands(&mut self) -> Vec<Command> {
        (0..self.below(6)).map(|_| self.command()).collect()
    }
}
