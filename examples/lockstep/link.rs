//! A UDP socket on the loopback interface that delays, reorders and loses what it sends.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::ops::RangeInclusive;

use ggrs::{Message, NonBlockingSocket};
use hitlock::{Fx, Rng, fx};

const LOSS: Fx = fx!(0.1);
/// Counted in polls, one for each frame, so that the lag is the same on a slow machine.
const DELAY_POLLS: RangeInclusive<i64> = 3..=6;

pub struct Link {
    socket: UdpSocket,
    rng: Rng,
    /// Packets on their way, each with the polls that it has left to wait.
    held: Vec<(i64, SocketAddr, Vec<u8>)>,
}

impl Link {
    /// Takes a free port. GGRS's own socket would listen on every interface.
    pub fn bind(seed: u64) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, rng: Rng::new(seed), held: Vec::new() })
    }

    pub fn port(&self) -> io::Result<u16> {
        Ok(self.socket.local_addr()?.port())
    }
}

impl NonBlockingSocket<SocketAddr> for Link {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        if !self.rng.chance(LOSS) {
            let bytes = serde_json::to_vec(message).expect("a message is plain data");
            self.held.push((self.rng.int(DELAY_POLLS), *to, bytes));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        self.held.retain_mut(|(wait, to, bytes)| {
            *wait -= 1;
            if *wait == 0 {
                // A packet that cannot be sent is one more that is lost.
                let _ = self.socket.send_to(bytes, *to);
            }
            *wait > 0
        });
        let (mut buffer, mut messages) = ([0; 8192], Vec::new());
        while let Ok((len, from)) = self.socket.recv_from(&mut buffer) {
            messages.extend(serde_json::from_slice(&buffer[..len]).map(|message| (from, message)));
        }
        messages
    }
}
