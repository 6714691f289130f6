//! Builds one zlib stream from pieces that are compressed separately. pigz joins its pieces in the same way.

const HEADER_BYTES: usize = 2;
/// The modulus of Adler-32's two sums.
const PRIME: u64 = 65_521;
/// The end of an empty stored block, after its three header bits and their padding: a length of 0, and its complement.
const EMPTY_BLOCK: [u8; 4] = [0, 0, 0xff, 0xff];

/// A zlib stream that ends on a byte boundary and is left open, so that another piece can follow it.
pub struct Piece {
    bytes: Vec<u8>,
    checksum: u32,
    plain_length: usize,
}

impl Piece {
    /// Compresses one piece.
    pub fn of(plain: &[u8]) -> Self {
        let mut bytes = fdeflate::compress_to_vec(plain);
        let checksum = bytes.last_chunk().map_or(1, |&sum| u32::from_be_bytes(sum));
        bytes.truncate(bytes.len() - size_of::<u32>());
        // fdeflate writes one block, whose first bit marks it as the last. Clear that bit.
        bytes[HEADER_BYTES] &= !1;
        // The block's end code ends with a 1, so the zeros above that are padding. An empty block starts with three
        // zero bits, which need another byte if the padding is shorter.
        if bytes.last().is_some_and(|last| last.leading_zeros() < 3) {
            bytes.push(0);
        }
        bytes.extend(EMPTY_BLOCK);
        Self { bytes, checksum, plain_length: plain.len() }
    }
}

/// A zlib stream that pieces are appended to.
#[derive(Default)]
pub struct Stream {
    /// The Adler-32 checksum of all the pieces so far, or `None` before the first.
    checksum: Option<u32>,
}

impl Stream {
    /// Appends a piece, and returns the bytes to write for it. Only the first piece keeps its header.
    pub fn join<'a>(&mut self, piece: &'a Piece) -> &'a [u8] {
        let Some(before) = self.checksum else {
            self.checksum = Some(piece.checksum);
            return &piece.bytes;
        };
        let [[sum, sum_of_sums], [own_sum, own_sum_of_sums]] =
            [before, piece.checksum].map(|both| [both & 0xffff, both >> 16].map(u64::from));
        // The piece's own first sum started from 1, and not from the sum of all the pieces before it.
        let head_start = sum + PRIME - 1;
        let second = (sum_of_sums + own_sum_of_sums + head_start * piece.plain_length as u64) % PRIME;
        self.checksum = Some((second << 16 | ((own_sum + head_start) % PRIME)) as u32);
        &piece.bytes[HEADER_BYTES..]
    }

    /// Returns the bytes that close the stream, which must have at least one piece.
    pub fn end(self) -> Vec<u8> {
        const IS_LAST: u8 = 1;
        [&[IS_LAST][..], &EMPTY_BLOCK, &self.checksum.unwrap_or(1).to_be_bytes()].concat()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn another_decoder_reads_the_pieces_as_one_stream_with_the_right_checksum() {
        let mut rng = crate::testing::seeded(3);
        let lengths = (0..200).chain([70_000, 1]);
        let parts: Vec<Vec<u8>> =
            lengths.map(|length| (0..length).map(|_| rng.random::<u8>().saturating_sub(99)).collect()).collect();
        let mut stream = Stream::default();
        let mut joined: Vec<u8> = parts.iter().flat_map(|part| stream.join(&Piece::of(part)).to_vec()).collect();
        joined.extend(stream.end());
        assert_eq!(miniz_oxide::inflate::decompress_to_vec_zlib(&joined).unwrap(), parts.concat());
    }
}
