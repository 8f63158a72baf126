//! Every read and write through a host's pointer.
//!
//! The functions here check what can be checked: null, alignment where it matters, and sizes that overflow. Their
//! callers promise the rest, and pass that promise on from the host: a pointer that is not null is valid for the stated
//! size until the export returns, and nothing else writes there meanwhile.
//!
//! A [`Growable`] struct may be shorter or longer in the host's header than it is here. Only the bytes that both
//! versions have are copied, and an input's missing fields take their defaults.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use libc::c_char;

use super::boundary::{AetherStatus, Failure, Outcome, boundary};
use crate::error::ensure;

/// The sizes that a struct has had in released headers. `sizes.rs` lists them for every growable struct.
pub(super) trait Released {
    /// In bytes, oldest first.
    const SIZES: &[usize];
}

/// A struct that later releases may lengthen.
///
/// # Safety
/// The struct is `repr(C)`, begins with a `u32` for its size, has no padding, and any bytes are valid for it.
pub(super) unsafe trait Growable: Copy + Released {
    /// What the struct's `_default` call writes, and what completes a host's older, shorter struct.
    ///
    /// Leave `struct_size` 0, here and in any other output: [`Out`] fills it in.
    fn defaults() -> Self {
        // SAFETY: the implementer promises that any bytes are valid for the struct.
        unsafe { std::mem::zeroed() }
    }
}

/// Far above any struct's size. A greater `struct_size` is most likely uninitialised memory.
///
/// cbindgen:ignore
const MAX_STRUCT_SIZE: usize = 1 << 16;

/// The name of `T` without its path, for messages.
fn type_name<T>() -> &'static str {
    std::any::type_name::<T>().rsplit("::").next().unwrap_or("value")
}

fn null_pointer<T>() -> Failure {
    AetherStatus::InvalidArgument.because(format_args!("a pointer to {} is null", type_name::<T>()))
}

/// Refuses an array that could not exist: one that is null but has elements, or is larger than the address space.
fn check_array<T>(pointer: *const T, count: usize, stride: usize) -> Outcome {
    if count > 0 && pointer.is_null() {
        return Err(null_pointer::<T>());
    }
    // The C++ binding passes `SIZE_MAX` as the count of arrays that should be equally long and are not.
    ensure!(count != usize::MAX, InvalidArgument, "arrays that go together differ in length, or a count is -1");
    let fits = count.checked_mul(stride).is_some_and(|bytes| isize::try_from(bytes).is_ok());
    ensure!(fits, InvalidArgument, "{count} elements of {stride} bytes cannot fit in memory");
    Ok(())
}

fn check_not_null<T>(pointer: *const T) -> Outcome {
    if pointer.is_null() { Err(null_pointer::<T>()) } else { Ok(()) }
}

/// Refuses an array that a Rust slice could not describe.
fn check_slice<T>(pointer: *const T, count: usize) -> Outcome {
    check_array(pointer, count, size_of::<T>())?;
    ensure!(count == 0 || pointer.is_aligned(), InvalidArgument, "a pointer to {} is misaligned", type_name::<T>());
    Ok(())
}

/// The bytes that a host's version of `T`, of `size` bytes, has in common with this library's. Fails for a size that no
/// version could have.
fn common_size<T: Growable>(size: usize) -> Outcome<usize> {
    // A released size ends between two fields, even if a later field has raised the alignment. Any other size
    // must be aligned, or it could cut a pointer in half.
    let is_released = T::SIZES.contains(&size);
    let is_plausible = (T::SIZES[0]..=MAX_STRUCT_SIZE).contains(&size) && size.is_multiple_of(align_of::<T>());
    ensure!(
        is_released || is_plausible,
        InvalidArgument,
        "{size} is not a size of {}; pass its sizeof as a size or a stride, and fill an input with its _default",
        type_name::<T>()
    );
    Ok(size.min(size_of::<T>()))
}

/// Copies in one value, which need not be aligned.
///
/// # Safety
/// `pointer` is null or points to a valid `T`.
pub(super) unsafe fn read<T: Copy>(pointer: *const T) -> Outcome<T> {
    check_not_null(pointer)?;
    // SAFETY: `pointer` is not null, so the caller promises that it points to a `T`.
    Ok(unsafe { pointer.read_unaligned() })
}

/// As [`read`], but null gives `None`.
pub(super) unsafe fn read_optional<T: Copy>(pointer: *const T) -> Outcome<Option<T>> {
    if pointer.is_null() {
        return Ok(None);
    }
    // SAFETY: `pointer` is not null, so the caller promises that it points to a `T`.
    unsafe { read(pointer) }.map(Some)
}

/// Borrows a host's array. `pointer` may be null if `count` is 0.
///
/// # Safety
/// `pointer` is null or points to `count` valid elements, which do not change during `'a`.
pub(super) unsafe fn slice<'a, T>(pointer: *const T, count: usize) -> Outcome<&'a [T]> {
    check_slice(pointer, count)?;
    if count == 0 {
        return Ok(&[]);
    }
    // SAFETY: `pointer` was checked to be non-null and aligned, and the caller promises `count` elements there.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// Borrows a host's array for writing. `pointer` may be null if `count` is 0.
///
/// # Safety
/// `pointer` is null or points to `count` elements, which nothing else uses during `'a`.
pub(super) unsafe fn slice_mut<'a, T>(pointer: *mut T, count: usize) -> Outcome<&'a mut [T]> {
    check_slice(pointer, count)?;
    if count == 0 {
        return Ok(&mut []);
    }
    // SAFETY: `pointer` was checked to be non-null and aligned, and the caller promises sole use of `count` elements.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer, count) })
}

/// Borrows a host's C string, which must be UTF-8.
///
/// # Safety
/// `pointer` is null or points to bytes that end with a NUL, which do not change during `'a`.
pub(super) unsafe fn text<'a>(pointer: *const c_char) -> Outcome<&'a str> {
    ensure!(!pointer.is_null(), InvalidArgument, "a pointer to text is null");
    // SAFETY: `pointer` is not null, so the caller promises that its bytes end with a NUL.
    let string = unsafe { CStr::from_ptr(pointer) };
    string.to_str().map_err(|_| AetherStatus::InvalidArgument.because("a name is not UTF-8"))
}

/// Copies in a growable struct. The fields that the host's version lacks take their defaults.
///
/// # Safety
/// `pointer` is null, or points to a `u32` size that is the start of that many readable bytes.
pub(super) unsafe fn read_sized<T: Growable>(pointer: *const T) -> Outcome<T> {
    check_not_null(pointer)?;
    let mut value = T::defaults();
    // SAFETY: `pointer` is not null, so the caller promises that it points to a `u32` size.
    let struct_size = unsafe { pointer.cast::<u32>().read_unaligned() };
    let size = common_size::<T>(struct_size as usize)?;
    // SAFETY: `size` is within both the host's struct and `value`, and any bytes are valid for a `Growable`.
    unsafe { std::ptr::copy_nonoverlapping(pointer.cast::<u8>(), (&raw mut value).cast(), size) };
    Ok(value)
}

/// As [`read_sized`], but null gives `None`.
pub(super) unsafe fn read_sized_optional<T: Growable>(pointer: *const T) -> Outcome<Option<T>> {
    if pointer.is_null() {
        return Ok(None);
    }
    // SAFETY: `pointer` is not null, so the caller promises a struct that is as long as its `struct_size`.
    unsafe { read_sized(pointer) }.map(Some)
}

/// As [`read_sized`], but null gives the defaults.
pub(super) unsafe fn read_or_default<T: Growable>(pointer: *const T) -> Outcome<T> {
    // SAFETY: the caller promises that `pointer` is null or points to a struct as long as its `struct_size`.
    let value = unsafe { read_sized_optional(pointer) }?;
    Ok(value.unwrap_or_else(T::defaults))
}

/// Iterates over an array of growable structs, copying in and checking each as it is reached.
///
/// # Safety
/// `pointer` is null or points to `count` elements of `stride` bytes, for as long as the iterator lives.
pub(super) unsafe fn read_strided<T: Growable>(
    pointer: *const T,
    count: usize,
    stride: usize,
) -> Outcome<impl Iterator<Item = Outcome<T>>> {
    check_array(pointer, count, stride)?;
    if count > 0 {
        // The stride must itself be a possible size of `T`.
        common_size::<T>(stride)?;
    }
    Ok((0..count).map(move |index| {
        // SAFETY: `index` is below `count`, so the element is within the array that the caller promises.
        let element = unsafe { pointer.byte_add(index * stride) };
        // SAFETY: the stride is a possible size of `T`, so the element has room for its `u32` size.
        let size = unsafe { element.cast::<u32>().read_unaligned() } as usize;
        ensure!(
            size <= stride,
            InvalidArgument,
            "{} {index} has a struct_size of {size}, past the stride of {stride}",
            type_name::<T>()
        );
        // SAFETY: the element's `struct_size` is within its stride, and so within the array.
        unsafe { read_sized(element) }
    }))
}

/// A host's pointer to one output. It is checked before the export does its work, so that writing it cannot fail.
pub(super) struct Out<T> {
    pointer: *mut T,
    /// The bytes to write, at most the size of `T`.
    size: usize,
    /// Whether `size` is also written to the value's `struct_size`.
    is_growable: bool,
}

impl<T: Copy> Out<T> {
    /// An output whose type never grows.
    ///
    /// # Safety
    /// `pointer` is null or has room for a `T`, for as long as the result lives.
    pub unsafe fn new(pointer: *mut T) -> Outcome<Self> {
        check_not_null(pointer)?;
        Ok(Self { pointer, size: size_of::<T>(), is_growable: false })
    }

    /// A growable output, which has `size` bytes in the host's header.
    ///
    /// # Safety
    /// `pointer` is null or has room for `size` bytes, for as long as the result lives.
    pub unsafe fn sized(pointer: *mut T, size: usize) -> Outcome<Self>
    where
        T: Growable,
    {
        check_not_null(pointer)?;
        Ok(Self { pointer, size: common_size::<T>(size)?, is_growable: true })
    }

    /// Writes as much of `value` as the host's version has, and sets a growable struct's `struct_size`.
    pub fn write(&self, value: T) {
        // SAFETY: the constructor refused null, and its caller promised room for `self.size` bytes.
        unsafe { self.write_at(0, value) };
    }

    /// # Safety
    /// There is room for `self.size` bytes at `offset` bytes past `self.pointer`.
    unsafe fn write_at(&self, offset: usize, value: T) {
        let value = MaybeUninit::new(value);
        // SAFETY: the caller promises room for `self.size` bytes at `offset`. That size is at most `value`'s, and for a
        // growable struct at least a `u32`'s.
        unsafe {
            let pointer = self.pointer.byte_add(offset);
            // A copy whose size is a constant compiles to a few moves, and not to a call of `memcpy`.
            if self.size == size_of::<T>() {
                pointer.cast::<MaybeUninit<T>>().write_unaligned(value);
            } else {
                std::ptr::copy_nonoverlapping(value.as_ptr().cast::<u8>(), pointer.cast(), self.size);
            }
            if self.is_growable {
                pointer.cast::<u32>().write_unaligned(self.size as u32);
            }
        }
    }
}

/// An export's output array: its `(out, capacity, stride, count)`.
pub(super) struct OutArray<T> {
    /// The first element. Its pointer is null if the host asks only for the count.
    first: Out<T>,
    /// In elements.
    capacity: usize,
    /// In bytes.
    stride: usize,
    /// Where the needed count goes. May be null.
    count: *mut usize,
}

impl<T: Copy> OutArray<T> {
    /// An array whose element type never grows. A `stride` of 0 means packed.
    ///
    /// # Safety
    /// For as long as the result lives, `pointer` is null or has room for `capacity` elements at `stride`, and `count`
    /// is null or writable.
    pub unsafe fn new(pointer: *mut T, capacity: usize, stride: usize, count: *mut usize) -> Self {
        let stride = if stride == 0 { size_of::<T>() } else { stride };
        Self { first: Out { pointer, size: size_of::<T>(), is_growable: false }, capacity, stride, count }
    }

    /// An array of growable structs, whose size in the host's header is `stride`.
    ///
    /// # Safety
    /// As for [`Self::new`].
    pub unsafe fn sized(pointer: *mut T, capacity: usize, stride: usize, count: *mut usize) -> Outcome<Self>
    where
        T: Growable,
    {
        let size = if pointer.is_null() { 0 } else { common_size::<T>(stride)? };
        Ok(Self { first: Out { pointer, size, is_growable: true }, capacity, stride, count })
    }

    /// Writes `needed` as the count, and returns whether the host gave an array. Fails if that array has too little
    /// room.
    pub fn prepare(&self, needed: usize) -> Outcome<bool> {
        // SAFETY: the constructor's caller promised that `count` is null or writable.
        let has_array = unsafe { report_needed(needed, self.first.pointer, self.capacity, self.count, "elements") }?;
        if !has_array {
            return Ok(false);
        }
        let stride = self.stride;
        let size = self.first.size;
        ensure!(stride >= size, InvalidArgument, "a stride of {stride} bytes is less than an element's {size}");
        check_array(self.first.pointer, needed, stride)?;
        Ok(true)
    }

    /// Writes one element. Call it only after [`Self::prepare`] has returned true.
    pub fn set(&self, index: usize, value: T) {
        assert!(index < self.capacity && !self.first.pointer.is_null());
        // SAFETY: the constructor's caller promised room for `capacity` elements, and `index` is one of them.
        unsafe { self.first.write_at(index * self.stride, value) };
    }

    /// Writes `values` from the element `start` on, in one copy if the host's array is packed. Call it only after
    /// [`Self::prepare`] has returned true.
    #[inline]
    pub fn set_run(&self, start: usize, values: &[T]) {
        if self.stride != size_of::<T>() || self.first.is_growable || values.is_empty() {
            for (index, &value) in values.iter().enumerate() {
                self.set(start + index, value);
            }
            return;
        }
        assert!(start + values.len() <= self.capacity && !self.first.pointer.is_null());
        // SAFETY: the constructor's caller promised room for `capacity` elements, and the run lies within those.
        unsafe {
            let pointer = self.first.pointer.byte_add(start * self.stride);
            std::ptr::copy_nonoverlapping(values.as_ptr().cast::<u8>(), pointer.cast(), size_of_val(values));
        }
    }

    /// Writes the count, and `values` if the host gave an array.
    pub fn copy_from(self, values: &[T]) -> Outcome {
        if self.prepare(values.len())? {
            self.set_run(0, values);
        }
        Ok(())
    }

    /// As [`Self::copy_from`], from an iterator, which is not run if the host asks only for the count.
    pub fn fill(self, values: impl ExactSizeIterator<Item = T>) -> Outcome {
        self.fill_counted(values.len(), values)
    }

    /// As [`Self::fill`], for an iterator that does not know its length. The caller has counted its `needed` values.
    pub fn fill_counted(self, needed: usize, values: impl Iterator<Item = T>) -> Outcome {
        if self.prepare(needed)? {
            // Internal iteration, which compiles to tighter loops than `for` does over chained and flattened iterators.
            values.take(needed).enumerate().for_each(|(index, value)| self.set(index, value));
        }
        Ok(())
    }
}

/// Writes `needed` to `count` unless that is null, and returns whether the host gave a buffer at `out`. Fails if that
/// buffer's `capacity` is too small. `unit` names what is counted in the failure.
///
/// # Safety
/// `count` is null or writable. `out` is only compared with null.
pub(super) unsafe fn report_needed<T>(
    needed: usize,
    out: *mut T,
    capacity: usize,
    count: *mut usize,
    unit: &str,
) -> Outcome<bool> {
    if !count.is_null() {
        // SAFETY: `count` is not null, so the caller promises that it is writable.
        unsafe { count.write_unaligned(needed) };
    }
    ensure!(
        !out.is_null() || !count.is_null() || needed == 0,
        InvalidArgument,
        "the output and its count are both null"
    );
    ensure!(
        out.is_null() || needed <= capacity,
        BufferTooSmall,
        "the result needs {needed} {unit}, but the buffer holds {capacity}"
    );
    Ok(!out.is_null())
}

/// As [`report_needed`] for a buffer of bytes, but returns the first `needed` of them for the export to write into, or
/// `None` if the host asks only for the size.
///
/// # Safety
/// `out` is null or has room for `capacity` bytes, which nothing else uses during `'a`. `size` is null or writable.
pub(super) unsafe fn output_buffer<'a>(
    needed: usize,
    out: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> Outcome<Option<&'a mut [u8]>> {
    // SAFETY: the caller promises that `size` is null or writable.
    let has_buffer = unsafe { report_needed(needed, out, capacity, size, "bytes") }?;
    if !has_buffer {
        return Ok(None);
    }
    // SAFETY: the caller promises `capacity` bytes at `out`, and `needed` was found to be no more.
    unsafe { slice_mut(out, needed) }.map(Some)
}

/// Writes the length of `bytes` to `size`, and the bytes to `out`. Either may be null.
///
/// # Safety
/// `out` is null or has room for `capacity` bytes. `size` is null or writable.
pub(super) unsafe fn write_bytes(bytes: &[u8], out: *mut u8, capacity: usize, size: *mut usize) -> Outcome {
    // SAFETY: the caller promises that `size` is null or writable.
    let has_buffer = unsafe { report_needed(bytes.len(), out, capacity, size, "bytes") }?;
    if has_buffer {
        // SAFETY: the caller promises `capacity` bytes at `out`, and `bytes` was found to fit in them.
        unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), out, bytes.len()) };
    }
    Ok(())
}

/// As [`write_bytes`], for `text` and a NUL after it.
pub(super) unsafe fn write_text(text: &str, out: *mut c_char, capacity: usize, size: *mut usize) -> Outcome {
    // SAFETY: the caller promises that `size` is null or writable.
    let has_buffer = unsafe { report_needed(text.len() + 1, out, capacity, size, "bytes") }?;
    if has_buffer {
        // SAFETY: the caller promises `capacity` bytes at `out`, and the text and its NUL were found to fit in them.
        unsafe {
            std::ptr::copy_nonoverlapping(text.as_ptr(), out.cast(), text.len());
            out.add(text.len()).write(0);
        }
    }
    Ok(())
}

/// The whole body of every `_default` export.
///
/// # Safety
/// `out` is null or has room for `size` bytes.
pub(super) unsafe fn write_defaults<T: Growable>(out: *mut T, size: usize) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        out.write(T::defaults());
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A struct as it was released: 12 bytes, aligned to 4.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct FirstRelease {
        struct_size: u32,
        values: [u32; 2],
    }

    /// `FirstRelease` after it has gained a pointer, which on 64-bit targets aligns it to 8.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Grown {
        released: FirstRelease,
        reserved: u32,
        name: *const c_char,
    }

    const RELEASED_SIZE: usize = size_of::<FirstRelease>();
    const DEFAULT_NAME: &CStr = c"default";
    /// What lies in the host's memory before the library writes.
    const UNTOUCHED: FirstRelease = FirstRelease { struct_size: 9, values: [9; 2] };

    impl Released for Grown {
        const SIZES: &[usize] = &[RELEASED_SIZE];
    }

    // SAFETY: `repr(C)`, with the size first and no padding, and any bytes make numbers and a raw pointer.
    unsafe impl Growable for Grown {
        fn defaults() -> Self {
            Self { released: FirstRelease { struct_size: 0, values: [1, 2] }, reserved: 0, name: DEFAULT_NAME.as_ptr() }
        }
    }

    fn released(values: [u32; 2]) -> FirstRelease {
        FirstRelease { struct_size: RELEASED_SIZE as u32, values }
    }

    #[test]
    fn older_inputs_are_completed_with_defaults() {
        let host = [released([3, 4]), released([5, 6])];
        let expected = host.map(|released| Grown { released, ..Grown::defaults() });
        // SAFETY: `host` has `host.len()` elements of `RELEASED_SIZE` bytes.
        let read = unsafe { read_strided(host.as_ptr().cast::<Grown>(), host.len(), RELEASED_SIZE) }.unwrap();
        assert_eq!(read.map(Result::unwrap).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn older_output_is_never_overrun() {
        let mut host = [UNTOUCHED; 2];
        // SAFETY: `host` is longer than `RELEASED_SIZE` bytes.
        assert_eq!(unsafe { write_defaults(host.as_mut_ptr().cast::<Grown>(), RELEASED_SIZE) }, AetherStatus::Ok);
        assert_eq!(host, [released([1, 2]), UNTOUCHED]);
    }

    #[test]
    fn older_output_array_is_never_overrun() {
        let mut host = [UNTOUCHED; 3];
        // SAFETY: `host` has more than 2 elements of `RELEASED_SIZE` bytes.
        let out = unsafe { OutArray::sized(host.as_mut_ptr().cast::<Grown>(), 2, RELEASED_SIZE, std::ptr::null_mut()) };
        out.unwrap().fill([Grown::defaults(); 2].into_iter()).unwrap();
        assert_eq!(host, [released([1, 2]), released([1, 2]), UNTOUCHED]);
    }

    #[test]
    fn size_that_is_too_small_too_great_or_inside_a_pointer_is_refused() {
        let inside_the_pointer = size_of::<Grown>() - size_of::<usize>() / 2;
        for size in [0, RELEASED_SIZE - 4, inside_the_pointer, 2 * MAX_STRUCT_SIZE] {
            assert!(common_size::<Grown>(size).is_err(), "{size}");
        }
        let later_release_size = size_of::<Grown>() + 8;
        assert_eq!(common_size::<Grown>(later_release_size).unwrap(), size_of::<Grown>());
    }
}
