//! The units that a tick's commands have despawned, which tasks must forget.

use alloc::vec::Vec;

use super::AHEAD;
use crate::id::{TaskId, UnitId};
use crate::math::{Fx, Vec2};
use crate::prefetch::prefetch_value;
use crate::sim::memory::Mark;
use crate::sim::scratch_map::ScratchMap;
use crate::sim::{Event, ExitReason, TaskState};
use crate::world::{Faction, Height, Space, Unit};

/// A unit that was despawned.
#[derive(Clone, Copy, Debug)]
struct Despawn {
    unit: UnitId,
    /// The command's number in the step's list.
    command: usize,
    position: Vec2,
    faction: Faction,
    height: Height,
}

/// The despawns of one tick. Their ids may be in use again by the end of its commands.
#[derive(Clone, Debug, Default)]
pub(super) struct Despawns {
    gone: Vec<Despawn>,
    /// The user value of the first unit to go under each id.
    users: ScratchMap<u64>,
    /// The low bits of their ids, which spare most marks a search of `users`.
    residues: Residues,
    /// At least the tasks that were started after a unit with the id of their caster or target had
    /// gone, with their commands' numbers.
    started: Vec<(TaskId, usize)>,
    /// All that were given a new target, with the same.
    steered: Vec<(TaskId, usize)>,
}

#[derive(Clone, Debug)]
struct Residues([u64; 128]);

impl Default for Residues {
    fn default() -> Self {
        Self([0; 128])
    }
}

impl Residues {
    #[inline]
    fn locate(unit: UnitId) -> (usize, u64) {
        (unit.get() as usize / 64 % 128, 1 << (unit.get() % 64))
    }
}

impl Despawns {
    pub(super) fn clear(&mut self) {
        self.gone.clear();
        self.users.clear();
        self.residues = Residues::default();
        self.started.clear();
        self.steered.clear();
    }

    pub(super) fn add(&mut self, id: UnitId, command: usize, unit: &Unit) {
        self.users.or_insert([id.get(), 0, 0], unit.user);
        let ((word, bit), &Unit { position, faction, height, .. }) = (Residues::locate(id), unit);
        self.residues.0[word] |= bit;
        self.gone.push(Despawn { unit: id, command, position, faction, height });
    }

    #[inline]
    pub(super) fn note_start(&mut self, state: &TaskState, command: usize) {
        if self.has_taken_from(state) {
            self.started.push((state.id, command));
        }
    }

    pub(super) fn note_steer(&mut self, task: TaskId, command: usize) {
        self.steered.push((task, command));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.gone.is_empty()
    }

    pub(super) fn units(&self) -> impl Iterator<Item = UnitId> {
        self.gone.iter().map(|gone| gone.unit)
    }

    /// Makes some tasks forget their casters and targets that have gone.
    pub(super) fn take_from(&mut self, tasks: &mut [TaskState]) {
        self.gone.sort_unstable_by_key(|gone| (gone.unit, gone.command));
        self.started.sort_unstable();
        self.steered.sort_unstable();
        for index in 0..tasks.len() {
            if let Some(ahead) = tasks.get(index + 4 * AHEAD) {
                [&ahead.caster, &ahead.target].into_iter().for_each(prefetch_value);
            }
            let state = &mut tasks[index];
            if !self.has_taken_from(state) {
                continue;
            }
            let started = last_command(&self.started, state.id);
            if let Some(gone) = self.of(state.caster, started) {
                let outlives = state.rules.outlives_casters()
                    && state.flight.is_none()
                    && state.shared.stance().space == Space::World;
                (state.caster, state.progress.kept_faction) =
                    (None, outlives.then_some(gone.faction));
                if outlives && state.rules.lends_heights() {
                    state.progress.height = gone.height;
                }
            }
            let aimed = started.max(last_command(&self.steered, state.id));
            if let Some(gone) = self.of(state.target, aimed) {
                let lost_at = state.definition().on_lost.map(|_| gone.position);
                (state.target, state.progress.lost_at) = (None, lost_at);
            }
        }
    }

    #[inline]
    pub(super) fn user_of(&self, unit: UnitId) -> Option<u64> {
        let (word, bit) = Residues::locate(unit);
        (self.residues.0[word] & bit != 0).then(|| self.users.get([unit.get(), 0, 0]))?.copied()
    }

    /// The event of an aura's mark, if its unit was despawned.
    pub(super) fn exit(&self, aura: &TaskState, mark: &Mark) -> Option<Event> {
        Some(aura.exit(mark.unit, self.user_of(mark.unit)?, Fx::ZERO, ExitReason::Despawned))
    }

    /// Whether a unit with the id of a task's caster or target was despawned.
    #[inline(always)]
    pub(super) fn has_taken_from(&self, state: &TaskState) -> bool {
        let is_gone = |id| self.user_of(id).is_some();
        state.caster.is_some_and(is_gone) || state.target.is_some_and(is_gone)
    }

    /// The despawn of the unit that had an id at the command numbered `since`. `gone` must be sorted.
    fn of(&self, unit: Option<UnitId>, since: usize) -> Option<&Despawn> {
        let unit = unit?;
        let first = self.gone.partition_point(|gone| (gone.unit, gone.command) < (unit, since));
        self.gone.get(first).filter(|gone| gone.unit == unit)
    }
}

/// The number of a task's last command in a sorted list, or 0 without one.
fn last_command(commands: &[(TaskId, usize)], task: TaskId) -> usize {
    let last = commands[..commands.partition_point(|&(id, _)| id <= task)].last();
    last.filter(|(id, _)| *id == task).map_or(0, |&(_, command)| command)
}
