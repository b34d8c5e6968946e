//! The commands for the next step.

use bevy_ecs::prelude::*;
use hitlock::{Command, CommandKind, Task, TaskId};

/// The commands for the next step: casts, moves, knockbacks and any other [`Command`].
///
/// Systems visit entities in an order that differs between peers, so the step sorts what it is
/// given. First come the changes to [`Body`](crate::Body) components, then the orders for units by
/// id, then alliances, then the orders for tasks by id. Only orders about the same unit, pair of
/// factions or task keep the order that they were given in.
#[derive(Resource, Clone, Debug, Default)]
pub struct Orders {
    commands: Vec<Command>,
    pub(crate) explained: Option<TaskId>,
}

impl Orders {
    /// Gives any command. A unit that it spawns gets an entity, and one that it despawns takes its
    /// entity along.
    pub fn push(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// Starts a task. Its id must be the same on every peer: make it of the tick and the caster's
    /// id, since a counter would follow the order of entities.
    pub fn start(&mut self, id: impl Into<TaskId>, task: Task) {
        self.push(Command::start(id.into(), task));
    }

    /// Has the next step say why this task did or did not hit each unit, in
    /// [`Hitlock::explanation`](crate::Hitlock::explanation). The step is the same. It explains
    /// one task, which is the last that was asked for.
    pub fn explain(&mut self, task: impl Into<TaskId>) {
        self.explained = Some(task.into());
    }

    pub(crate) fn sorted(&mut self) -> &[Command] {
        self.commands.sort_by_key(|command| {
            // The kind of a start would copy a shared task.
            let factions = match command.task_id().is_none().then(|| command.kind()) {
                Some(CommandKind::SetAllied { factions: [a, b], .. }) => {
                    Some((a.get().min(b.get()), a.get().max(b.get())))
                }
                _ => None,
            };
            (command.task_id(), factions, command.unit_id())
        });
        &self.commands
    }

    pub(crate) fn clear(&mut self) {
        self.commands.clear();
        self.explained = None;
    }
}

impl Extend<Command> for Orders {
    fn extend<I: IntoIterator<Item = Command>>(&mut self, commands: I) {
        self.commands.extend(commands);
    }
}
