//! Bit streams, lowest bit first, of fixed-width numbers and of exponential Golomb codes.
//!
//! To code a signed number at *order* k, it is zigzag-folded (0, -1, 1, -2 become 0, 1, 2, 3) and 2^k is added. If the
//! sum has w + 1 bits, the code is w - k zeros, a one, and the sum's low w bits. A higher order suits larger numbers.

/// The fewest valid bits that [`BitReader::peek`] returns: 64, less up to 7 that were read already.
const PEEKED_BITS: u32 = 57;

fn zigzag_fold(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

fn zigzag_unfold(folded: u32) -> i32 {
    (folded >> 1) as i32 ^ -((folded & 1) as i32)
}

/// Writes bits to a buffer. Bits past the end of the buffer are counted, and dropped.
pub(super) struct BitWriter<'a> {
    bytes: &'a mut [u8],
    pub bit_count: usize,
}

impl<'a> BitWriter<'a> {
    /// Clears `bytes`, and starts at their first bit.
    pub fn new(bytes: &'a mut [u8]) -> Self {
        bytes.fill(0);
        Self { bytes, bit_count: 0 }
    }

    /// A writer with no buffer, which only measures.
    pub fn counter() -> Self {
        Self::new(&mut [])
    }

    /// Writes the low `count` bits of `value`. `count` may be up to 32.
    pub fn write_bits(&mut self, value: u32, count: u32) {
        let masked = u64::from(value) & ((1 << count) - 1);
        let shifted = masked << (self.bit_count % 8);
        let remaining_bytes = self.bytes.iter_mut().skip(self.bit_count / 8);
        for (byte, bits) in remaining_bytes.zip(shifted.to_le_bytes()) {
            *byte |= bits;
        }
        self.bit_count += count as usize;
    }

    /// Writes an exponential Golomb code, which is shortest for magnitudes under `2^order / 2`.
    ///
    /// The magnitude must be under 2^30.
    pub fn write_signed(&mut self, value: i32, order: u32) {
        let biased = zigzag_fold(value) + (1 << order);
        let width = biased.ilog2();
        let zeros = width - order;
        self.write_bits(1 << zeros, zeros + 1);
        self.write_bits(biased, width);
    }
}

/// Reads bits from a buffer. Past its end, every bit is 0.
#[derive(Clone)]
pub(super) struct BitReader<'a> {
    bytes: &'a [u8],
    pub bit_offset: usize,
}

impl<'a> BitReader<'a> {
    pub fn at(bytes: &'a [u8], bit_offset: usize) -> Self {
        Self { bytes, bit_offset }
    }

    /// The next [`PEEKED_BITS`] or more, without advancing.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.bit_offset / 8..).unwrap_or(&[]);
        let word = match rest.first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        word >> (self.bit_offset % 8)
    }

    /// Reads `count` bits, which may be up to 32.
    #[inline]
    pub fn read_bits(&mut self, count: u32) -> u32 {
        let value = self.peek() & ((1 << count) - 1);
        self.bit_offset += count as usize;
        value as u32
    }

    /// Reads an exponential Golomb code.
    #[inline]
    pub fn read_signed(&mut self, order: u32) -> i32 {
        // The limit keeps a forged code within 32 bits.
        let zeros = self.peek().trailing_zeros().min(31 - order);
        self.bit_offset += zeros as usize + 1;
        let width = zeros + order;
        let biased = self.read_bits(width) | 1 << width;
        zigzag_unfold(biased - (1 << order))
    }

    /// Three calls of [`Self::read_signed`], but from a single load if the codes fit in one, as they nearly always do.
    #[inline]
    pub fn read_three_signed(&mut self, orders: [u32; 3]) -> [i32; 3] {
        let mut word = self.peek();
        let mut bits_used = 0;
        let mut values = [0; 3];
        for (value, order) in values.iter_mut().zip(orders) {
            let zeros = word.trailing_zeros().min(31 - order);
            let width = zeros + order;
            let after_prefix = word >> (zeros + 1);
            let biased = after_prefix as u32 & ((1 << width) - 1) | 1 << width;
            *value = zigzag_unfold(biased - (1 << order));
            word = after_prefix >> width;
            bits_used += zeros + 1 + width;
        }
        if bits_used > PEEKED_BITS {
            return self.read_three_signed_slowly(orders);
        }
        self.bit_offset += bits_used as usize;
        values
    }

    #[cold]
    fn read_three_signed_slowly(&mut self, orders: [u32; 3]) -> [i32; 3] {
        orders.map(|order| self.read_signed(order))
    }
}
