//! The header, and the chain of checksummed chunks that carries messages of any length.

use alloc::format;
use alloc::vec::Vec;
use std::io::{self, BufReader, Read, Seek, Write};

use twox_hash::XxHash3_64;

use super::codec::{Format, Input, Output, Wire};
use crate::replay::budget::too_large;
use crate::replay::error::ensure;
use crate::replay::{Error, ErrorKind, FORMAT_VERSION};
use crate::world::Rules;

pub(crate) const OPENING: u8 = b'O';
pub(crate) const STATE: u8 = b'S';
pub(crate) const TICK: u8 = b'T';
pub(crate) const END: u8 = b'E';

const LONGEST_PAYLOAD: usize = u16::MAX as usize;

#[derive(Clone, Copy, Debug)]
pub(crate) struct FileKind {
    name: &'static str,
    magic: &'static [u8; 8],
}

impl FileKind {
    pub(crate) const REPLAY: Self = Self { name: "replay", magic: b"\x89HLR\r\n\x1a\n" };
    pub(crate) const SNAPSHOT: Self = Self { name: "snapshot", magic: b"\x89HLS\r\n\x1a\n" };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub(crate) format: Format,
    pub(crate) rules: Rules,
    pub(crate) content: u64,
}

fn hash(seed: u64, bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot_with_seed(seed, bytes)
}

/// A chunk's first four bytes have a check of their own, so that a damaged length is not taken
/// for a file that was cut short.
fn head_check(chain: u64, head: &[u8]) -> [u8; 4] {
    (hash(chain, head) as u32).to_le_bytes()
}

#[derive(Clone, Debug)]
pub(crate) struct Sink<W> {
    pub(crate) output: W,
    /// The latest checksum, which seeds the next.
    chain: u64,
    message: Output,
    chunk: Vec<u8>,
}

impl<W: Write> Sink<W> {
    pub(crate) fn new(
        mut output: W,
        kind: FileKind,
        rules: Rules,
        content: u64,
    ) -> io::Result<Self> {
        let mut header = Output { bytes: kind.magic.to_vec() };
        header.full((FORMAT_VERSION, rules.get(), content));
        let chain = hash(0, &header.bytes);
        header.full(chain);
        output.write_all(&header.bytes)?;
        Ok(Self { output, chain, message: header, chunk: Vec::new() })
    }

    /// Writes a message and flushes it.
    pub(crate) fn send(&mut self, tag: u8, message: &impl Wire) -> io::Result<()> {
        self.send_with(tag, |out| message.put(out))
    }

    pub(crate) fn send_with(&mut self, tag: u8, put: impl FnOnce(&mut Output)) -> io::Result<()> {
        self.message.bytes.clear();
        put(&mut self.message);
        let mut message = &self.message.bytes[..];
        loop {
            let (payload, rest) = message.split_at(message.len().min(LONGEST_PAYLOAD));
            let [low, high] = (payload.len() as u16).to_le_bytes();
            let head = [tag, u8::from(!rest.is_empty()), low, high];
            self.chunk.clear();
            self.chunk.extend(head.into_iter().chain(head_check(self.chain, &head)));
            self.chunk.extend_from_slice(payload);
            self.chain = hash(self.chain, &self.chunk);
            self.chunk.extend(self.chain.to_le_bytes());
            self.output.write_all(&self.chunk)?;
            if rest.is_empty() {
                return self.output.flush();
            }
            message = rest;
        }
    }
}

/// Where a message begins, with the checksum that its own is chained to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub(crate) offset: u64,
    chain: u64,
}

#[derive(Debug)]
pub(crate) struct Source<R: ?Sized> {
    pub(crate) header: Header,
    /// How far it has read.
    pub(crate) next: Position,
    chunk: Vec<u8>,
    /// The latest message. It grows only by bytes that have passed their checksum.
    message: Vec<u8>,
    /// Where it began.
    pub(crate) position: Position,
    /// The most bytes of memory that a message and what it decodes to may take.
    room: u64,
    /// What the messages have taken of that, since it was last reset.
    pub(crate) decoded_bytes: u64,
    input: BufReader<R>,
}

impl<R: Read> Source<R> {
    pub(crate) fn new(input: R, kind: FileKind, room: u64) -> Result<Self, Error> {
        let (mut input, mut chunk, message) = (BufReader::new(input), Vec::new(), Vec::new());
        let offset = (&mut input).take(32).read_to_end(&mut chunk)? as u64;
        let (magic, rest) = chunk.split_at(chunk.len().min(8));
        let has_magic = kind.magic.starts_with(magic);
        if offset < 32 {
            return Err(if has_magic { truncated(offset) } else { wrong_file(kind, magic) });
        }
        let (versions, stored) = rest.split_at(16);
        let next = Position { offset, chain: hash(0, &[kind.magic, versions].concat()) };
        match (has_magic, next.chain.to_le_bytes() == stored) {
            (true, true) => {}
            (false, false) => return Err(wrong_file(kind, magic)),
            _ => return Err(damaged("the header", 0)),
        }
        let (format, rules, content) =
            Input { bytes: versions, format: Format::One, room }.full()?;
        check_version("format", format, FORMAT_VERSION)?;
        check_version("rules", rules, Rules::LATEST.get())?;
        ensure(format > 1 || rules == 1, format_args!("format 1 does not hold rules {rules}"))?;
        let format = if format == 1 { Format::One } else { Format::Two };
        let header = Header { format, rules: rules.try_into().map_err(Error::invalid)?, content };
        Ok(Self { header, next, chunk, message, position: next, room, decoded_bytes: 0, input })
    }
}

impl<R: Read + ?Sized> Source<R> {
    /// Reads the next message that must be understood, and gives its tag.
    pub(crate) fn receive(&mut self) -> Result<u8, Error> {
        self.message.clear();
        self.position = self.next;
        let mut unfinished = None;
        loop {
            let (tag, has_more) = self.read_chunk()?;
            ensure(unfinished.is_none_or(|own| own == tag), "a message is left unfinished")?;
            unfinished = has_more.then_some(tag);
            if !tag.is_ascii_lowercase() {
                self.message.extend_from_slice(&self.chunk[8..self.chunk.len() - 8]);
                if self.message.len() as u64 > self.room {
                    return Err(too_large());
                } else if !has_more {
                    return Ok(tag);
                }
            }
        }
    }

    /// Receives the next message, which must have this tag.
    pub(crate) fn expect(&mut self, tag: u8) -> Result<&mut Self, Error> {
        match self.receive()? {
            found if found == tag => Ok(self),
            found => Err(self.unexpected(found)),
        }
    }

    /// The latest message.
    pub(crate) fn decode<T: Wire>(&mut self) -> Result<T, Error> {
        self.decode_with(T::take)
    }

    pub(crate) fn decode_with<T>(
        &mut self,
        take: impl FnOnce(&mut Input<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut input = Input { bytes: &self.message, format: self.header.format, room: self.room };
        input.hold::<u8>(self.message.len())?;
        let value = take(&mut input)?;
        self.decoded_bytes += self.room - input.room;
        ensure(input.bytes.is_empty(), "a message has bytes left over").map(|()| value)
    }

    pub(crate) fn unexpected(&self, tag: u8) -> Error {
        let why = format!("a chunk tagged '{}' is unknown or out of place", tag.escape_ascii());
        match tag {
            OPENING | STATE | TICK | END => Error::invalid(why),
            _ => self.header.format.unknown(why),
        }
    }

    pub(crate) fn expect_no_more(&mut self) -> Result<(), Error> {
        let end = self.next.offset;
        match self.fill(1) {
            Ok(()) => {
                let message = format!("damaged: more bytes follow its end, at byte {end}");
                Err(Error::new(ErrorKind::Damaged, message))
            }
            Err(error) if error.kind() == ErrorKind::Truncated => Ok(()),
            Err(error) => Err(error),
        }
    }

    fn read_chunk(&mut self) -> Result<(u8, bool), Error> {
        let Position { offset: start, chain } = self.next;
        self.chunk.clear();
        self.fill(8)?;
        if head_check(chain, &self.chunk[..4]) != self.chunk[4..] {
            return Err(damaged("the chunk", start));
        }
        let (tag, more) = (self.chunk[0], self.chunk[1]);
        let len = u16::from_le_bytes([self.chunk[2], self.chunk[3]]);
        self.fill(u64::from(len) + 8)?;
        let (covered, stored) = self.chunk.split_at(8 + usize::from(len));
        self.next.chain = hash(chain, covered);
        if self.next.chain.to_le_bytes() != stored {
            return Err(damaged("the chunk", start));
        }
        if more > 1 {
            return Err(self
                .header
                .format
                .unknown("a chunk has flags that this build does not know"));
        }
        Ok((tag, more == 1))
    }

    /// Adds so many bytes to the chunk.
    fn fill(&mut self, len: u64) -> Result<(), Error> {
        let before = self.chunk.len();
        let read = (&mut self.input).take(len).read_to_end(&mut self.chunk);
        self.next.offset += (self.chunk.len() - before) as u64;
        if read? as u64 == len { Ok(()) } else { Err(truncated(self.next.offset)) }
    }
}

impl<R: Read + Seek> Source<R> {
    /// Goes to a message, to [receive](Self::receive) it. The replay need not begin its input.
    pub(crate) fn go_to(&mut self, position: Position) -> io::Result<()> {
        self.input.seek_relative(position.offset.wrapping_sub(self.next.offset) as i64)?;
        self.next = position;
        Ok(())
    }
}

fn truncated(len: u64) -> Error {
    Error::new(ErrorKind::Truncated, format!("truncated: it stops after {len} bytes"))
}

fn damaged(what: &str, offset: u64) -> Error {
    Error::new(ErrorKind::Damaged, format!("damaged: {what} at byte {offset} fails its checksum"))
}

fn wrong_file(kind: FileKind, magic: &[u8]) -> Error {
    let (name, kinds) = (kind.name, [FileKind::REPLAY, FileKind::SNAPSHOT]);
    if let Some(other) = kinds.iter().find(|other| magic == other.magic) {
        Error::new(ErrorKind::WrongFile, format!("it is a {}, not a {name}", other.name))
    } else if magic.starts_with(&kind.magic[..4]) {
        let message = "damaged: its line endings were changed; transfer it as binary, not as text";
        Error::new(ErrorKind::Damaged, message)
    } else {
        Error::new(ErrorKind::WrongFile, format!("it is not a hitlock {name}"))
    }
}

fn check_version(what: &str, found: u32, latest: u32) -> Result<(), Error> {
    if found > latest {
        let message = format!(
            "its {what} version is {found}, and this build reads up to {latest}: use a newer hitlock"
        );
        return Err(Error::new(ErrorKind::Newer, message));
    }
    ensure(found > 0, format_args!("there is no {what} version 0"))
}
