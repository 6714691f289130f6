//! Table look-ups. Small tables live in registers and are read with shuffles, which are several
//! times faster than gathers. WebAssembly is the exception: its shuffles are narrow, and check their indices.

use fearless_simd::{prelude::*, u8x16, u8x64};

use super::{Floats, IS_WASM, LANES, Words, is_sse2, outlined, running_count};

/// A table of 256 bytes, held in registers.
///
/// With AVX2 it is stored differently: each half is eight rows of 16 bytes, and each row but the first holds its XOR
/// with the row before.
#[derive(Clone, Copy)]
pub struct ByteTable<S: Simd>([u8x64<S>; 4]);

impl<S: Simd> ByteTable<S> {
    #[inline(always)]
    pub fn new(simd: S, table: &[u8; 256]) -> Self {
        let mut stored = *table;
        if const { is_avx2::<S>() } {
            for (changes, half) in stored.chunks_mut(128).zip(table.chunks(128)) {
                changes[16..].iter_mut().zip(half).for_each(|(change, before)| *change ^= before);
            }
        }

        Self([
            u8x64::from_slice(simd, &stored[..64]),
            u8x64::from_slice(simd, &stored[64..128]),
            u8x64::from_slice(simd, &stored[128..192]),
            u8x64::from_slice(simd, &stored[192..]),
        ])
    }

    /// Replaces each of the four bytes of every lane by its entry.
    #[inline(always)]
    pub fn look_up(&self, indices: Words<S>) -> Words<S> {
        let simd = indices.simd;
        let indices = indices.to_bytes();
        let [a, b, c, d] = self.0;
        if IS_WASM {
            let entry = |index: u8| self.0[usize::from(index / 64)].as_slice()[usize::from(index % 64)];
            return u8x64::from_fn(simd, |byte| entry(indices[byte])).bitcast();
        }
        if const { is_avx2::<S>() } {
            // An AVX2 shuffle reaches only one row, and gives 0 for a negative index. So subtracting 16 for each
            // row XORs together the rows up to the index's own, which leaves the original entry.
            let mut remaining = indices & 127;
            let mut halves = [u8x64::splat(simd, 0); 2];
            for row in 0..8 {
                for half in 0..2 {
                    let changes = u8x16::from_slice(simd, &self.0[2 * half + row / 4].as_slice()[row % 4 * 16..][..16]);
                    halves[half] ^= u8x64::block_splat(changes).swizzle_dyn_within_blocks(remaining);
                }
                remaining -= 16;
            }
            return indices.cast_signed().simd_lt(0).select(halves[1], halves[0]).bitcast();
        }
        outlined!(simd, {
            let within_half = indices & 127;
            let low = a.concat_swizzle_dyn(b, within_half);
            let high = c.concat_swizzle_dyn(d, within_half);
            indices.cast_signed().simd_lt(0).select(high, low).bitcast()
        })
    }
}

/// A table of sixteen floats whose three low bytes are all 0, such as 0 and ±2.
pub struct CoarseTable<S: Simd> {
    bytes: u8x64<S>,
    floats: Floats<S>,
}

impl<S: Simd> CoarseTable<S> {
    #[inline(always)]
    pub fn new(simd: S, top_bytes: &[u8; 16]) -> Self {
        let floats = Floats::from_bits(Words::from_fn(simd, |index| u32::from(top_bytes[index]) << 24));
        Self { bytes: u8x64::block_splat(u8x16::from_slice(simd, top_bytes)), floats }
    }

    /// Returns the entry for the low four bits of each index. The first entry must be 0. In narrow registers a byte
    /// shuffle is much cheaper than [`pick`].
    #[inline(always)]
    pub fn look_up(&self, indices: Words<S>) -> Floats<S> {
        if const { S::f32s::LEN == LANES } {
            pick(self.floats, indices)
        } else {
            outlined!(indices.simd, {
                self.bytes.swizzle_dyn_within_blocks(((indices & 15) << 24).to_bytes()).bitcast()
            })
        }
    }
}

/// Twice the sixteen gradients of a lattice, by the hash that chooses them.
pub struct GradientTable<S: Simd>([CoarseTable<S>; 3]);

impl<S: Simd> GradientTable<S> {
    /// Takes the top byte of each component, by axis.
    #[inline(always)]
    pub fn new(simd: S, [x, y, z]: &[[u8; 16]; 3]) -> Self {
        Self([CoarseTable::new(simd, x), CoarseTable::new(simd, y), CoarseTable::new(simd, z)])
    }

    /// Returns twice the gradient for the hash in the top byte of each word.
    #[inline(always)]
    pub fn look_up(&self, words: Words<S>) -> [Floats<S>; 3] {
        let [x, y, z] = &self.0;
        if const { S::f32s::LEN == LANES || is_sse2::<S>() } {
            let hashes = words >> 24;
            return [pick(x.floats, hashes), pick(y.floats, hashes), pick(z.floats, hashes)];
        }
        // The shuffles of AVX2, NEON and WebAssembly all give 0 for the index 128.
        let indices = ((words & 0x0f00_0000) | 0x0080_8080).to_bytes();
        [
            x.bytes.swizzle_dyn_within_blocks(indices).bitcast(),
            y.bytes.swizzle_dyn_within_blocks(indices).bitcast(),
            z.bytes.swizzle_dyn_within_blocks(indices).bitcast(),
        ]
    }

    /// Returns, for each component, the sum of two doubled gradients times their weights. The hashes are the bytes
    /// `byte` and `byte + 2` of each word. The products are exact, so every instruction set rounds the sums alike.
    #[inline(always)]
    pub fn blend(&self, words: Words<S>, byte: u32, weights: [[f32; 2]; 3]) -> [Floats<S>; 3] {
        let mut blended = [self.0[0].floats; 3];
        if const { S::f32s::LEN == LANES } {
            // The caller's loop can keep these six weighted tables in registers.
            for (part, [near, far]) in weights.into_iter().enumerate() {
                let table = self.0[part].floats;
                blended[part] = pick(table * near, words >> (8 * byte)) + pick(table * far, words >> (8 * byte + 16));
            }
        } else {
            let [near, far] = [self.look_up(words << (24 - 8 * byte)), self.look_up(words << (8 - 8 * byte))];
            for part in 0..3 {
                blended[part] = near[part].mul_add(weights[part][0], far[part] * weights[part][1]);
            }
        }
        blended
    }
}

/// Sixteen indices into a long table, each the same as the one before or one more. So each register's worth of them
/// can be read with one load and one shuffle.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Window {
    /// Each index, counted from the start of its half.
    offsets: [u32; LANES],
    /// The start of each half. Only AVX2 has two.
    starts: [usize; 2],
}

impl Window {
    /// The number of entries that a table needs beyond its last index.
    pub const MARGIN: usize = LANES;

    /// Builds a window whose first index is `first`. `steps` has a bit for each later lane at which the index rises.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, first: usize, steps: u64) -> Self {
        let mut offsets = running_count(simd, steps & !1);
        let middle = if const { is_avx2::<S>() } { (steps & 0x1fe).count_ones() } else { 0 };
        offsets -= Words::from_fn(simd, |lane| if lane < LANES / 2 { 0 } else { middle });
        Self { offsets: offsets.to_array(), starts: [first, first + middle as usize] }
    }

    /// Reads `table` at the window's indices plus `base`.
    #[inline(always)]
    pub fn read<S: Simd, const LENGTH: usize>(&self, simd: S, table: &[f32; LENGTH], base: usize) -> Floats<S> {
        // The limit is never reached, but spares the checks of bounds.
        let [first, second] = self.starts.map(|start| (base + start).min(LENGTH - Self::MARGIN));
        let offsets = Words::load_array_ref(simd, &self.offsets);
        #[cfg(target_arch = "x86_64")]
        if const { is_avx2::<S>() }
            && let Some(avx2) = simd.level().as_avx2()
        {
            use fearless_simd::f32x8;
            let (left, right) = offsets.split();
            let left = x86::pick_of_eight_avx2(avx2, f32x8::from_slice(simd, &table[first..][..8]).into(), left.into());
            let right =
                x86::pick_of_eight_avx2(avx2, f32x8::from_slice(simd, &table[second..][..8]).into(), right.into());
            return f32x8::simd_from(simd, left).combine(f32x8::simd_from(simd, right));
        }
        _ = second;
        pick(Floats::from_slice(simd, &table[first..][..LANES]), offsets)
    }
}

const fn is_avx2<S: Simd>() -> bool {
    cfg!(target_arch = "x86_64") && S::f32s::LEN == 8
}

/// Rearranges every lane: its byte `n` becomes what its byte `sources[n]` was.
#[inline(always)]
pub fn spread_bytes<S: Simd>(words: Words<S>, sources: [u8; 4]) -> Words<S> {
    outlined!(words.simd, {
        let first_lane = u32::from_le_bytes(sources);
        let pattern = Words::from_fn(words.simd, |lane| first_lane + 0x0404_0404 * (lane as u32 % 4));
        words.swizzle_dyn_within_blocks(pattern.to_bytes())
    })
}

/// Replaces each of the four bytes of every lane by the entry for its low four bits.
#[inline(always)]
pub fn look_up_nibbles<S: Simd>(table: &[u8; 16], indices: Words<S>) -> Words<S> {
    outlined!(indices.simd, {
        u8x64::block_splat(u8x16::from_slice(indices.simd, table))
            .swizzle_dyn_within_blocks((indices & 0x0f0f_0f0f).to_bytes())
            .bitcast()
    })
}

/// Adds byte to byte, each wrapping at 256.
#[inline(always)]
pub fn add_bytes<S: Simd>(a: Words<S>, b: impl SimdInto<Words<S>, S>) -> Words<S> {
    (a.to_bytes() + b.simd_into(a.simd).to_bytes()).bitcast()
}

/// Reads a table of sixteen floats, by the low four bits of each index.
#[inline(always)]
pub fn pick<S: Simd>(table: Floats<S>, indices: Words<S>) -> Floats<S> {
    outlined!(table.simd, {
        let simd = table.simd;
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = simd.level().as_avx512() {
            return x86::pick_avx512(avx512, table.into(), indices.into()).simd_into(simd);
        } else if let Some(avx2) = simd.level().as_avx2() {
            let (low, high) = table.split();
            let (left, right) = indices.split();
            let left = x86::pick_avx2(avx2, low.into(), high.into(), left.into());
            let right = x86::pick_avx2(avx2, low.into(), high.into(), right.into());
            return fearless_simd::f32x8::simd_from(simd, left).combine(fearless_simd::f32x8::simd_from(simd, right));
        }
        if IS_WASM {
            let (table, indices) = (table.to_array(), (indices & 15).to_array());
            return Floats::from_fn(simd, |lane| table[indices[lane] as usize % LANES]);
        }
        let byte_indices = (indices & 15) * 0x0404_0404 + Words::splat(simd, 0x0302_0100);
        table.swizzle_dyn(byte_indices.to_bytes())
    })
}

/// Does what [`pick`] does, for indices below 8. With AVX2 that takes a quarter of the instructions.
#[inline(always)]
pub fn pick_of_eight<S: Simd>(table: Floats<S>, indices: Words<S>) -> Floats<S> {
    #[cfg(target_arch = "x86_64")]
    if const { is_avx2::<S>() }
        && let Some(avx2) = table.simd.level().as_avx2()
    {
        let (left, right) = indices.split();
        let left = x86::pick_of_eight_avx2(avx2, table.split().0.into(), left.into());
        let right = x86::pick_of_eight_avx2(avx2, table.split().0.into(), right.into());
        let [left, right]: [fearless_simd::f32x8<S>; 2] = [left.simd_into(table.simd), right.simd_into(table.simd)];
        return left.combine(right);
    }
    pick(table, indices)
}

/// Reads a table of any length. An index past its end reads its last entry.
#[inline(always)]
pub fn gather<S: Simd, T: Copy>(table: &[T], indices: Words<S>) -> [T; LANES] {
    let last = table.len() - 1;
    let mut found = [table[last]; LANES];
    let indices = indices.to_array();
    for lane in 0..LANES {
        found[lane] = table[(indices[lane] as usize).min(last)];
    }
    found
}

/// Starts to fetch memory that will soon be needed. It is only a hint, so the address need not be valid.
#[inline(always)]
pub fn prefetch<S: Simd, T>(simd: S, address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        x86::prefetch(avx2, address.cast());
    }
    _ = (simd, address);
}

/// Instructions that only x86 has. The portable shuffles move bytes, while these move entire floats, in a third of
/// the instructions.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use core::arch::x86_64::{
        __m256, __m256i, __m512, __m512i, _MM_HINT_T0, _mm_prefetch, _mm256_blendv_ps, _mm256_castsi256_ps,
        _mm256_permutevar8x32_ps, _mm256_slli_epi32, _mm512_permutexvar_ps,
    };

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn prefetch(avx2: Avx2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn pick_avx512(avx512: Avx512, table: __m512, indices: __m512i) -> __m512 {
            _mm512_permutexvar_ps(indices, table)
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn pick_of_eight_avx2(avx2: Avx2, table: __m256, indices: __m256i) -> __m256 {
            _mm256_permutevar8x32_ps(table, indices)
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn pick_avx2(avx2: Avx2, low: __m256, high: __m256, indices: __m256i) -> __m256 {
            let in_high_half = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(indices));
            _mm256_blendv_ps(
                _mm256_permutevar8x32_ps(low, indices),
                _mm256_permutevar8x32_ps(high, indices),
                in_high_half,
            )
        }
    );
}
