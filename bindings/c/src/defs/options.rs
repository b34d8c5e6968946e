//! How worlds and recorders are set up.

use hitlock as rs;
use rs::Settings;
use rs::replay::{self, Options};

use super::check_reserved;
use crate::status::Result;
use crate::values::{Bool, Fx, Opt, With};
use crate::words::{Level, optional_word};

/// A world's settings, besides its rules.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WorldDef {
    /// The largest gap that is a hit: by default 2^-20.
    pub tolerance: Opt<Fx>,
    /// A hint for the index. It changes no result.
    pub cell_size: Opt<Fx>,
    /// For later versions: leave it zero.
    pub reserved: [u64; 8],
}

impl WorldDef {
    pub(crate) fn build(&self, rules: u32) -> Result<Settings> {
        check_reserved("world", &self.reserved)?;
        Ok(Settings::new()
            .with((rules != 0).then(|| rules.try_into()).transpose()?, Settings::with_rules)
            .with(self.tolerance.to(), Settings::with_tolerance)
            .with(self.cell_size.to(), Settings::with_cell_size))
    }
}

/// What a recorder stores.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RecorderDef {
    /// How much state.
    pub level: Level,
    /// Holds each tick back until it is confirmed, so that it can be rolled back and played again.
    pub rollback: Bool,
    /// The ticks between keyframes: by default 100.
    pub keyframe_ticks: Opt<u64>,
    /// The game's own version of its units and abilities.
    pub content: u64,
    /// With rollback, the most ticks that may wait to be confirmed: by default 600.
    pub backlog_ticks: Opt<u64>,
    /// For later versions: leave it zero.
    pub reserved: [u64; 6],
}

impl RecorderDef {
    pub(crate) fn build(&self) -> Result<Options> {
        check_reserved("recorder", &self.reserved)?;
        let level = optional_word("level", self.level, replay::Level::from_code)?;
        Ok(Options::new()
            .with(level, Options::with_level)
            .with_rollback(self.rollback != 0)
            .with(self.keyframe_ticks.to(), Options::with_keyframe_ticks)
            .with(self.backlog_ticks.to(), Options::with_backlog_ticks)
            .with_content(self.content))
    }
}
