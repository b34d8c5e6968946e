//! XXH3 of whole words. A checksum hashes thousands of short records, and the library's function is
//! not inlined, so it cannot keep their words in registers.

use twox_hash::XxHash3_64;

/// XXH3's default secret.
const SECRET: [u64; 24] = [
    0xbe4b_a423_396c_feb8,
    0x1cad_21f7_2c81_017c,
    0xdb97_9083_e96d_d4de,
    0x1f67_b3b7_a4a4_4072,
    0x78e5_c0cc_4ee6_79cb,
    0x2172_ffcc_7dd0_5a82,
    0x8e24_43f7_7446_08b8,
    0x4c26_3a81_e690_35e0,
    0xcb00_c391_bb52_283c,
    0xa32e_531b_8b65_d088,
    0x4ef9_0da2_9748_6471,
    0xd8ac_dea9_46ef_1938,
    0x3f34_9ce3_3f76_faa8,
    0x1d4f_0bc7_c7bb_dcf9,
    0x3159_b4cd_4be0_518a,
    0x6473_78d9_c97e_9fc8,
    0xc3eb_d334_83ac_c5ea,
    0xeb63_13fa_ffa0_81c5,
    0x49da_f0b7_51dd_0d17,
    0x9e68_d429_2655_16d3,
    0xfca1_477d_58be_162b,
    0xce31_d07a_d1b8_f88f,
    0x2804_1695_8f3a_cb45,
    0x7e40_4bbb_cafb_d7af,
];
const PRIME: u64 = 0x9e37_79b1_85eb_ca87;

/// Eight words of the secret, from a byte that begins none.
const fn secret_from(byte: usize) -> [u64; 8] {
    let (mut keys, mut at, bits) = ([0; 8], 0, 8 * (byte % 8));
    while at < 8 {
        keys[at] = SECRET[byte / 8 + at] >> bits | SECRET[byte / 8 + at + 1] << (64 - bits);
        at += 1;
    }
    keys
}

#[inline(always)]
fn mix(words: &[u64], keys: &[u64]) -> u64 {
    let product = u128::from(words[0] ^ keys[0]) * u128::from(words[1] ^ keys[1]);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn avalanche(sum: u64) -> u64 {
    let sum = (sum ^ sum >> 37).wrapping_mul(0x1656_6791_9e37_79f9);
    sum ^ sum >> 32
}

#[inline(always)]
pub(super) fn xxh3(words: &[[u8; 8]]) -> u64 {
    let len @ 3..=16 = words.len() else { return of_other_length(words) };
    let pair = |at: usize| [words[at], words[at + 1]].map(u64::from_le_bytes);
    let mut sum = (8 * len as u64).wrapping_mul(PRIME);
    // Each round takes two words from the front, and two from the back.
    for at in [0, 2, 4, 6] {
        if 2 * at < len {
            sum = sum.wrapping_add(mix(&pair(at), &SECRET[2 * at..]));
            sum = sum.wrapping_add(mix(&pair(len - 2 - at), &SECRET[2 * at + 2..]));
        }
    }
    avalanche(sum)
}

/// A task's definition is one block of stripes.
#[inline(never)]
fn of_other_length(words: &[[u8; 8]]) -> u64 {
    let len @ 31..=128 = words.len() else { return XxHash3_64::oneshot(words.as_flattened()) };
    let mut lanes = [
        0xc2b2_ae3d,
        PRIME,
        0xc2b2_ae3d_27d4_eb4f,
        0x1656_67b1_9e37_79f9,
        0x85eb_ca77_c2b2_ae63,
        0x85eb_ca77,
        0x27d4_eb2f_1656_67c5,
        0x9e37_79b1,
    ];
    let mut add = |stripe: &[[u8; 8]], keys: &[u64]| {
        for (at, (&word, key)) in stripe[..8].iter().zip(&keys[..8]).enumerate() {
            let word = u64::from_le_bytes(word);
            lanes[at ^ 1] = lanes[at ^ 1].wrapping_add(word);
            lanes[at] = lanes[at].wrapping_add(((word ^ key) & 0xffff_ffff) * ((word ^ key) >> 32));
        }
    };
    (0..(len - 1) / 8).for_each(|stripe| add(&words[8 * stripe..], &SECRET[stripe..]));
    add(&words[len - 8..], &const { secret_from(121) });
    let merged = [0, 2, 4, 6].map(|at| mix(&lanes[at..], &const { secret_from(11) }[at..]));
    avalanche(merged.into_iter().fold((8 * len as u64).wrapping_mul(PRIME), u64::wrapping_add))
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::math::Rng;

    #[test]
    fn it_is_the_librarys_hash_at_every_length() {
        let mut rng = Rng::new(1);
        for case in 0..4000 {
            let word = |_| (rng.int(i64::MIN..=i64::MAX) >> (case % 64)).to_le_bytes();
            let words: Vec<_> = (0..case % 131).map(word).collect();
            assert_eq!(xxh3(&words), XxHash3_64::oneshot(words.as_flattened()));
        }
    }
}
