//! Crashes and failed writes.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use hitlock::replay::{ErrorKind, Level, Options, Recorder, verify};
use hitlock::{Sim, Snapshot};

use crate::matches::{duel_world, options, random, random_tick, ticks};
use crate::random::Dice;

const VICTIM: &str = "HITLOCK_RECORD_UNTIL_KILLED";

/// The test runs itself again, as the process that is killed.
#[test]
fn a_killed_recorder_leaves_whole_ticks_and_the_old_file() {
    if let Some(path) = env::var_os(VICTIM) {
        let mut sim = Dice::new(5).empty_sim();
        let mut recorder = Recorder::create(path, &sim, options(Level::Keyframes)).unwrap();
        // Bounded, in case the test that should kill it has died.
        return (0..50_000).for_each(|_| _ = random_tick(5, &mut recorder, &mut sim));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.hlr");
    fs::write(&path, "precious").unwrap();
    for name in ["match.partial.hlr", "match.partial-2.hlr"] {
        let mut victim = Command::new(env::current_exe().unwrap());
        victim.arg("a_killed_recorder_leaves").env(VICTIM, &path).stdout(Stdio::null());
        let (mut victim, partial) = (victim.spawn().unwrap(), folder.path().join(name));
        while fs::metadata(&partial).map_or(0, |found| found.len()) < 50_000 {
            assert!(victim.try_wait().unwrap().is_none(), "it ended by itself");
            thread::sleep(Duration::from_millis(3));
        }
        victim.kill().unwrap();
        victim.wait().unwrap();

        let found = verify(fs::File::open(&partial).unwrap());
        let (error, last) = (found.error().unwrap(), found.last_tick().unwrap());
        assert_eq!((error.kind(), error.last_good_tick()), (ErrorKind::Truncated, Some(last)));
        let whole = ticks(&random(5, last, options(Level::Checksums)));
        assert!(last > 10 && found.checksum() == Some(whole[last as usize].checksum()));
    }
    assert_eq!(fs::read(&path).unwrap(), b"precious");
}

#[test]
fn a_file_is_replaced_only_by_a_finished_replay() {
    let (folder, mut sim) = (tempfile::tempdir().unwrap(), Sim::new(duel_world()));
    let path = folder.path().join("match.hlr");
    fs::write(&path, "old").unwrap();
    let mut recorder = Recorder::create(&path, &sim, Options::new()).unwrap();
    recorder.step(&mut sim, &[], &mut Vec::new()).unwrap();
    recorder.end_tick(None).unwrap();
    assert_eq!(
        verify(fs::File::open(recorder.partial_path().unwrap()).unwrap()).last_tick(),
        Some(1)
    );
    assert_eq!(fs::read(&path).unwrap(), b"old");
    recorder.finish().unwrap();
    assert!(verify(fs::File::open(&path).unwrap()).is_ok());

    sim.snapshot().write_file(&path, 4).unwrap();
    assert_eq!(
        Snapshot::from_bytes(&fs::read(&path).unwrap(), 4).unwrap().checksum(),
        sim.checksum()
    );
    for bad in [folder.path().into(), folder.path().join("none/a.hlr"), folder.path().join("new/")]
    {
        assert_eq!(Recorder::create(&bad, &sim, Options::new()).unwrap_err().kind(), ErrorKind::Io);
        assert_eq!(sim.snapshot().write_file(&bad, 0).unwrap_err().kind(), ErrorKind::Io);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let [link, file] = ["latest.hlr", "a.hlr"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    Recorder::create(&link, &Sim::default(), Options::new()).unwrap().finish().unwrap();
    assert!(link.is_symlink() && verify(fs::File::open(&file).unwrap()).is_ok());
}

/// A disk that fills up once, and then has room again.
#[derive(Debug)]
struct Disk {
    bytes: Vec<u8>,
    room: usize,
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.room == 0 {
            self.room = usize::MAX;
            return Err(io::ErrorKind::StorageFull.into());
        }
        let len = bytes.len().min(self.room);
        self.bytes.extend(&bytes[..len]);
        self.room -= len;
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn after_a_failed_write_nothing_more_is_written() {
    let (mut disk, mut sim) = (Disk { bytes: Vec::new(), room: 400 }, Sim::new(duel_world()));
    let mut recorder = Recorder::new(&mut disk, &sim, Options::new()).unwrap();
    let failures =
        (0..30).filter(|_| recorder.step(&mut sim, &[], &mut Vec::new()).is_err()).count();
    let error = recorder.finish().unwrap_err();
    assert_eq!(error.io_error().unwrap().kind(), io::ErrorKind::StorageFull);
    assert!(failures > 10 && sim.tick() == 30 && disk.bytes.len() == 400);
    let found = verify(&disk.bytes[..]);
    assert_eq!(found.error().unwrap().kind(), ErrorKind::Truncated);
    assert!(found.last_tick() > Some(3) && found.last_tick() == error.last_good_tick());
}
