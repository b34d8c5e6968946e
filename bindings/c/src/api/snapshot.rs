//! Saving and restoring.

pub use hitlock::Snapshot;

use super::sim::Sim;
use crate::handles;

export! {
    /// Makes a snapshot of a simulation.
    fn hl_snapshot_create(sim: Ref<Sim>, snapshot: Out<*mut Snapshot>) { snapshot.create(sim.sim.snapshot()) }
    /// Makes the snapshot that has these bytes, if they were saved under this content version.
    fn hl_snapshot_from_bytes(bytes: &[u8], content: u64, snapshot: Out<*mut Snapshot>) {
        snapshot.create(Snapshot::from_bytes(bytes, content)?)
    }
    /// Frees a snapshot.
    fn hl_snapshot_destroy(snapshot: *mut Snapshot) { handles::destroy(snapshot)? }
    /// Gives a snapshot's bytes, under the game's own content version. They are the same on every machine.
    fn hl_snapshot_to_bytes(snapshot: Ref<Snapshot>, content: u64, bytes: Buffer<u8>) {
        bytes.fill(snapshot.to_bytes(content).into_iter())?
    }
    /// Gives the tick that a snapshot was taken at.
    fn hl_snapshot_tick(snapshot: Ref<Snapshot>, tick: Out<u64>) { tick.put(snapshot.tick()) }
    /// Gives the checksum that its simulation had.
    fn hl_snapshot_checksum(snapshot: Ref<Snapshot>, checksum: Out<u64>) { checksum.put(snapshot.checksum()) }
    /// Makes a simulation in a snapshot's state.
    fn hl_sim_from_snapshot(snapshot: Ref<Snapshot>, sim: Out<*mut Sim>) { sim.create(Sim::new(snapshot.into())) }
    /// Copies the state into a snapshot, which allocates only if it must grow.
    fn hl_sim_save(sim: Ref<Sim>, snapshot: Mut<Snapshot>) { sim.sim.save(snapshot) }
    /// Goes back, or forward, to a snapshot of this or any other simulation. Nothing else is needed.
    fn hl_sim_restore(sim: Mut<Sim>, snapshot: Ref<Snapshot>) { sim.sim.restore(snapshot) }
}
