//! Saving and restoring.

pub use hitlock::Snapshot;

use super::sim::Sim;
use crate::handles;

export!(
    /// Makes a snapshot of a simulation.
    fn hl_snapshot_create(sim: *const Sim, snapshot: Out<*mut Snapshot>) {
        handles::create(handles::read(sim, |sim| Ok(sim.sim.snapshot()))?, &snapshot)
    }

    /// Makes the snapshot that has these bytes, if they were saved under this content version.
    #[csharp = "FromBytes"]
    fn hl_snapshot_from_bytes(bytes: &[u8], content: u64, snapshot: Out<*mut Snapshot>) {
        handles::create(Snapshot::from_bytes(bytes, content)?, &snapshot)
    }

    /// Frees a snapshot.
    fn hl_snapshot_destroy(snapshot: *mut Snapshot) {
        handles::destroy(snapshot)
    }

    /// Gives a snapshot's bytes, under the game's own content version. They are the same on every machine.
    fn hl_snapshot_to_bytes(snapshot: *const Snapshot, content: u64, bytes: Buffer<u8>) {
        handles::read(snapshot, |snapshot| bytes.fill(snapshot.to_bytes(content).into_iter()))
    }

    /// Gives the tick that a snapshot was taken at.
    fn hl_snapshot_tick(snapshot: *const Snapshot, tick: Out<u64>) {
        handles::read(snapshot, |snapshot| tick.put(snapshot.tick()))
    }

    /// Gives the checksum that its simulation had.
    fn hl_snapshot_checksum(snapshot: *const Snapshot, checksum: Out<u64>) {
        handles::read(snapshot, |snapshot| checksum.put(snapshot.checksum()))
    }

    /// Makes a simulation in a snapshot's state.
    fn hl_sim_from_snapshot(snapshot: *const Snapshot, sim: Out<*mut Sim>) {
        handles::create(
            handles::read(snapshot, |saved| Ok(hitlock::Sim::from(saved).into()))?,
            &sim,
        )
    }

    /// Copies the state into a snapshot, which allocates only if it must grow.
    fn hl_sim_save(sim: *const Sim, snapshot: *mut Snapshot) {
        handles::read(sim, |sim| handles::edit(snapshot, |snapshot| sim.sim.save(snapshot)))
    }

    /// Goes back, or forward, to a snapshot of this or any other simulation. Nothing else is needed.
    fn hl_sim_restore(sim: *mut Sim, snapshot: *const Snapshot) {
        handles::read(snapshot, |snapshot| handles::edit(sim, |sim| sim.sim.restore(snapshot)))
    }
);
