//! The framing of docs/replay-format.md, so that mutated files pass their checksums.

use hitlock::Rng;
use libfuzzer_sys::fuzzer_mutate;
use twox_hash::XxHash3_64;

/// A replay or snapshot without its lengths and checksums.
struct Frames {
    header: [u8; 24],
    /// The tag and flags of each chunk, and its payload.
    chunks: Vec<([u8; 2], Vec<u8>)>,
}

impl Frames {
    /// Takes whatever is there, and checks nothing.
    fn read(bytes: &[u8]) -> Self {
        let header = std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0));
        let (mut rest, mut chunks) = (bytes.get(32..).unwrap_or_default(), Vec::new());
        while let Some((&[tag, flags, low, high, ..], after)) = rest.split_first_chunk::<8>() {
            let len = usize::from(u16::from_le_bytes([low, high])).min(after.len());
            chunks.push(([tag, flags], after[..len].to_vec()));
            rest = after.get(len + 8..).unwrap_or_default();
        }
        Self { header, chunks }
    }

    fn write(&self) -> Vec<u8> {
        let mut chain = XxHash3_64::oneshot(&self.header);
        let mut bytes = [&self.header[..], &chain.to_le_bytes()].concat();
        for (kind, payload) in &self.chunks {
            let head = [*kind, (payload.len() as u16).to_le_bytes()].concat();
            let check = XxHash3_64::oneshot_with_seed(chain, &head) as u32;
            let chunk = [&head[..], &check.to_le_bytes(), payload].concat();
            chain = XxHash3_64::oneshot_with_seed(chain, &chunk);
            bytes.extend(chunk.into_iter().chain(chain.to_le_bytes()));
        }
        bytes
    }

    fn mutate(&mut self, rng: &mut Rng) {
        let count = self.chunks.len();
        let [place, other] = [(); 2].map(|()| rng.next_u32() as usize % count.max(1));
        match rng.int(0..=31) {
            _ if count == 0 => self.chunks.push((*b"S\0", Vec::new())),
            0 => _ = fuzzer_mutate(&mut self.header[8..], 16, 16),
            1 => _ = fuzzer_mutate(&mut self.chunks[place].0, 2, 2),
            2 => _ = self.chunks.remove(place),
            3 => self.chunks.insert(other, self.chunks[place].clone()),
            4..=11 => set_extreme(&mut self.chunks[place].1, rng),
            _ => {
                let payload = &mut self.chunks[place].1;
                let (len, most) = (payload.len(), (payload.len() + 256).min(u16::MAX.into()));
                payload.resize(most, 0);
                let len = fuzzer_mutate(payload, len, most);
                payload.truncate(len);
            }
        }
    }
}

/// Writes a 64-bit value that is at, or next to, some limit.
fn set_extreme(payload: &mut [u8], rng: &mut Rng) {
    let limits = [0, 1 << 32, 180 << 32, 360 << 32, 1 << 56, -1 << 56, 1 << 57, i64::MIN];
    let value = limits[rng.int(0..=7) as usize].wrapping_add(rng.int(-1..=1));
    let start = rng.int(0..=payload.len() as i64) as usize;
    payload[start..].iter_mut().zip(value.to_le_bytes()).for_each(|(old, new)| *old = new);
}

/// A mutator for libFuzzer. Its output is a file that the `hitlock` command can open. One in
/// sixteen is left with broken framing.
pub fn mutate_file(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    if seed.is_multiple_of(16) {
        return fuzzer_mutate(data, size, max_size);
    }
    let mut frames = Frames::read(&data[..size]);
    frames.mutate(&mut Rng::new(seed.into()));
    let bytes = frames.write();
    let len = bytes.len().min(max_size);
    data[..len].copy_from_slice(&bytes[..len]);
    len
}
