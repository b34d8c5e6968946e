//! Saving and restoring.

use hitlock as rs;

use super::sim::Sim;
use crate::handles::{self, Object};
use crate::pointers::{Buffer, Out, list};
use crate::status::{Status, guard};

/// All of a simulation at one tick.
#[derive(Debug)]
pub struct Snapshot(rs::Snapshot);

impl Object for Snapshot {
    const NAME: &'static str = "snapshot";
}

/// Makes a snapshot of a simulation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_snapshot_create(
    sim: *const Sim,
    snapshot: *mut *mut Snapshot,
) -> Status {
    guard(|| {
        let out = Out::new("snapshot", snapshot)?;
        handles::create(handles::read(sim, |sim| Ok(Snapshot(sim.sim.snapshot())))?, &out)
    })
}

/// Makes the snapshot that has these bytes, if they were saved under this content version.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_snapshot_from_bytes(
    bytes: *const u8,
    size: usize,
    content: u64,
    snapshot: *mut *mut Snapshot,
) -> Status {
    guard(|| {
        let (bytes, out) = (list("bytes", bytes, size)?, Out::new("snapshot", snapshot)?);
        handles::create(Snapshot(rs::Snapshot::from_bytes(bytes, content)?), &out)
    })
}

/// Frees a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn hl_snapshot_destroy(snapshot: *mut Snapshot) -> Status {
    guard(|| handles::destroy(snapshot))
}

/// Gives a snapshot's bytes, under the game's own content version. They are the same on every machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_snapshot_to_bytes(
    snapshot: *const Snapshot,
    content: u64,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> Status {
    guard(|| {
        let out = Buffer::new("bytes", bytes, capacity, count)?;
        handles::read(snapshot, |snapshot| out.fill(snapshot.0.to_bytes(content).into_iter()))
    })
}

/// Gives the tick that a snapshot was taken at.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_snapshot_tick(snapshot: *const Snapshot, tick: *mut u64) -> Status {
    guard(|| handles::read(snapshot, |snapshot| Out::new("tick", tick)?.put(snapshot.0.tick())))
}

/// Gives the checksum that its simulation had.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_snapshot_checksum(
    snapshot: *const Snapshot,
    checksum: *mut u64,
) -> Status {
    guard(|| {
        handles::read(snapshot, |snapshot| {
            Out::new("checksum", checksum)?.put(snapshot.0.checksum())
        })
    })
}

/// Makes a simulation in a snapshot's state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hl_sim_from_snapshot(
    snapshot: *const Snapshot,
    sim: *mut *mut Sim,
) -> Status {
    guard(|| {
        let out = Out::new("sim", sim)?;
        handles::create(handles::read(snapshot, |saved| Ok(rs::Sim::from(&saved.0).into()))?, &out)
    })
}

/// Copies the state into a snapshot, which allocates only if it must grow.
#[unsafe(no_mangle)]
pub extern "C" fn hl_sim_save(sim: *const Sim, snapshot: *mut Snapshot) -> Status {
    guard(|| {
        handles::read(sim, |sim| {
            handles::write(snapshot, |snapshot| {
                sim.sim.save(&mut snapshot.0);
                Ok(())
            })
        })
    })
}

/// Goes back, or forward, to a snapshot of this or any other simulation. Nothing else is needed.
#[unsafe(no_mangle)]
pub extern "C" fn hl_sim_restore(sim: *mut Sim, snapshot: *const Snapshot) -> Status {
    guard(|| {
        handles::write(sim, |sim| {
            handles::read(snapshot, |snapshot| {
                sim.sim.restore(&snapshot.0);
                Ok(())
            })
        })
    })
}
