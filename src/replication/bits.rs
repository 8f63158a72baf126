//! Numbers of any width, lowest bit first.

/// Bits past the end of its buffer are counted and dropped.
pub(super) struct Writer<'a> {
    bytes: &'a mut [u8],
    pub length: usize,
}

impl<'a> Writer<'a> {
    pub fn new(bytes: &'a mut [u8]) -> Self {
        bytes.fill(0);
        Self { bytes, length: 0 }
    }

    /// The low `count` bits, up to 32.
    pub fn fixed(&mut self, value: u32, count: u32) {
        let shifted = (u64::from(value) & ((1 << count) - 1)) << (self.length % 8);
        let room = self.bytes.iter_mut().skip(self.length / 8);
        room.zip(shifted.to_le_bytes()).for_each(|(byte, bits)| *byte |= bits);
        self.length += count as usize;
    }

    /// An exponential Golomb code, which is shortest for magnitudes under `2^order / 2`. They must be under 2^30.
    pub fn signed(&mut self, value: i32, order: u32) {
        let biased = ((value << 1) ^ (value >> 31)) as u32 + (1 << order);
        let width = biased.ilog2();
        self.fixed(1 << (width - order), width - order + 1);
        self.fixed(biased, width);
    }
}

const PEEKED_BITS: u32 = 57;

fn unfold(folded: u32) -> i32 {
    (folded >> 1) as i32 ^ -((folded & 1) as i32)
}

#[derive(Clone)]
pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Reader<'a> {
    pub fn at(bytes: &'a [u8], position: usize) -> Self {
        Self { bytes, position }
    }

    /// At least [`PEEKED_BITS`], with zeros past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or(&[]);
        let near_the_end = || rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        rest.first_chunk().map_or_else(near_the_end, |&word| u64::from_le_bytes(word)) >> (self.position % 8)
    }

    #[inline]
    pub fn fixed(&mut self, count: u32) -> u32 {
        let value = self.peek() & ((1 << count) - 1);
        self.position += count as usize;
        value as u32
    }

    #[inline]
    pub fn signed(&mut self, order: u32) -> i32 {
        let zeros = self.peek().trailing_zeros().min(31 - order);
        self.position += zeros as usize + 1;
        unfold((self.fixed(zeros + order) | 1 << (zeros + order)) - (1 << order))
    }

    /// Three of those. Nearly always, one load holds them all.
    #[inline]
    pub fn signed_three(&mut self, orders: [u32; 3]) -> [i32; 3] {
        let (mut word, mut length, mut values) = (self.peek(), 0, [0; 3]);
        for (value, order) in values.iter_mut().zip(orders) {
            let zeros = word.trailing_zeros().min(31 - order);
            let (width, digits) = (zeros + order, word >> (zeros + 1));
            *value = unfold((digits as u32 & ((1 << width) - 1) | 1 << width) - (1 << order));
            word = digits >> width;
            length += zeros + 1 + width;
        }
        if length > PEEKED_BITS {
            return self.long_three(orders);
        }
        self.position += length as usize;
        values
    }

    #[cold]
    fn long_three(&mut self, orders: [u32; 3]) -> [i32; 3] {
        orders.map(|order| self.signed(order))
    }
}
