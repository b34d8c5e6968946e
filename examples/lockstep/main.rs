//! Two processes play a MOBA fight through GGRS, over a bad connection on 127.0.0.1.
//!
//! `cargo run --example lockstep` starts both, with rollback. After `--`, `--lockstep` makes them
//! wait for each other's inputs instead, and `--desync` plants a fault of one ULP in one of them.

mod game;
mod link;
mod peer;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use game::Game;
use link::Link;
use peer::{MATCH_TICKS, Mode, Outcome, Peer, TIME_LIMIT};

type Fallible<T> = Result<T, Box<dyn Error>>;

/// Far faster than a real game's, to keep the wait short.
const FRAME: Duration = Duration::from_millis(2);

fn main() -> Fallible<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let has = |flag| arguments.iter().any(|argument| argument == flag);
    let mode = if has("--lockstep") { Mode::Lockstep } else { Mode::Rollback };
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--player", "0", ..] => play(0, mode, None),
        ["--player", "1", ..] => play(1, mode, has("--desync").then_some(MATCH_TICKS / 2)),
        ref flags if flags.iter().all(|flag| ["--lockstep", "--desync"].contains(flag)) => {
            host(flags)
        }
        _ => Err("usage: lockstep [--lockstep] [--desync]".into()),
    }
}

/// A player's process. It prints its port, reads the other's, and prints its result. It ends when
/// its input is closed, so it cannot outlive the host.
struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    fn start(arguments: &[&str]) -> Fallible<Self> {
        let mut command = Command::new(env::current_exe()?);
        let mut child =
            command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().ok_or("no output")?);
        Ok(Self { child, output })
    }

    fn line(&mut self) -> Fallible<String> {
        Ok((&mut self.output).lines().next().ok_or("a player ended early")??)
    }

    fn tell(&mut self, line: &str) -> Fallible<()> {
        Ok(writeln!(self.child.stdin.as_mut().ok_or("no input")?, "{line}")?)
    }
}

fn host(flags: &[&str]) -> Fallible<()> {
    let mut first = Process::start(&[&["--player", "0"], flags].concat())?;
    let mut second = Process::start(&[&["--player", "1"], flags].concat())?;
    let ports = [first.line()?, second.line()?];
    first.tell(&ports[1])?;
    second.tell(&ports[0])?;
    println!("{MATCH_TICKS} ticks between ports {} and {} of 127.0.0.1", ports[0], ports[1]);

    let results = [first.line()?, second.line()?];
    println!("{}", results.join("\n"));
    // Waiting closes a child's input.
    first.child.wait()?;
    second.child.wait()?;
    let [a, b] = results.each_ref().map(|line| line.rsplit(' ').next());
    if a != b {
        return Err("the checksums differ".into());
    }
    println!("the checksums match");
    Ok(())
}

fn play(player: usize, mode: Mode, fault_tick: Option<u64>) -> Fallible<()> {
    let link = Link::bind(player as u64)?;
    println!("{}", link.port()?);
    let other_port = io::stdin().lines().next().ok_or("no port was given")??.parse()?;
    let mut peer = Peer::new(player, mode, Game { fault_tick, ..Game::new()? }, link, other_port)?;

    let host = thread::spawn(|| io::copy(&mut io::stdin(), &mut io::sink()));
    let (start, mut has_reported) = (Instant::now(), false);
    while !host.is_finished() {
        if start.elapsed() > TIME_LIMIT {
            return Err("the match did not end in time".into());
        }
        peer.frame()?;
        if let Some(Outcome { checksum, hits, kills }) = peer.outcome.filter(|_| !has_reported) {
            let desync = peer.desync_tick.map(|tick| format!("desync at tick {tick}, "));
            println!(
                "player {player}: {hits} hits, {kills} kills, {} rollbacks, {}checksum {checksum:032x}",
                peer.rollbacks,
                desync.unwrap_or_default()
            );
            has_reported = true;
        }
        thread::sleep(FRAME);
    }
    Ok(())
}
