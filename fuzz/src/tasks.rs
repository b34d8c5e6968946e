//! Tasks and commands from the fuzzer's bytes.

use hitlock::{Command, Fx, Query, Tags, TaskId, UnitId, Vec2};
use test_support::tasks::{Source, any_task};

use crate::Input;

/// It goes beyond every bound.
impl Source for Input<'_> {
    fn choice(&mut self, count: u8) -> u8 {
        self.below(count)
    }

    fn count(&mut self, _: u64) -> u64 {
        self.count()
    }

    fn length(&mut self, _: i32) -> Fx {
        self.size()
    }

    fn degrees(&mut self, _: i32) -> Fx {
        self.degrees()
    }

    fn velocity(&mut self) -> Vec2 {
        self.wild_vector()
    }

    fn unit_id(&mut self) -> UnitId {
        self.unit_id()
    }

    fn wall_tags(&mut self) -> Tags {
        self.tags()
    }

    fn overlap(&mut self, _: i32) -> Query {
        let query = Query::overlap(self.shape());
        self.selective(query)
    }

    fn posed(&mut self, query: Query) -> Query {
        self.aimed(query)
    }
}

impl Input<'_> {
    fn command(&mut self) -> Command {
        match self.below(15) {
            0 | 1 => Command::spawn(self.unit_id(), self.unit()),
            2..=4 => Command::start(TaskId::new(self.count()), any_task(self)),
            5 => Command::set(self.unit_id(), self.change()),
            6 => Command::move_to(self.unit_id(), self.wild_vector()),
            7 => Command::despawn(self.unit_id()),
            8 => Command::stop(TaskId::new(self.count())),
            9 => Command::set_allied(self.faction(), self.faction(), self.flag()),
            10 => Command::knock_back_to(self.unit_id(), self.wild_vector()),
            11 => Command::place(self.unit_id(), self.wild_vector(), self.size()),
            12 => {
                let via = Vec::from_iter((0..self.below(3)).map(|_| self.wild_vector()));
                Command::walk_to(self.unit_id(), self.wild_vector(), self.size(), &via)
            }
            13 => Command::halt(self.unit_id()),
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
