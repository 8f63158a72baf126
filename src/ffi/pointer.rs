//! Every read and write through a host's pointer.
//!
//! Each function needs the same of its caller: a pointer that is not null is valid for the stated size during the
//! call, and nothing else writes there meanwhile. Null, alignment and overflow are checked here.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use libc::c_char;

use super::boundary::{AetherStatus, Failure, Outcome};
use crate::error::ensure;

/// The sizes with which hosts have been compiled. `sizes.rs` lists them for every struct.
pub(super) trait Released {
    /// In bytes, oldest first.
    const SIZES: &[usize];
}

/// A struct that later releases may lengthen.
///
/// # Safety
/// It is `repr(C)`, begins with a `u32` size, has no padding, and any bytes are valid for it.
pub(super) unsafe trait Growable: Copy + Released {
    /// What a host's older, shorter struct is completed with.
    fn defaults() -> Self {
        // SAFETY: any bytes are valid for it.
        unsafe { std::mem::zeroed() }
    }
}

/// Far above any struct's size. A greater one is most likely uninitialised memory.
///
/// cbindgen:ignore
const MAX_STRUCT_SIZE: usize = 1 << 16;

fn name<T>() -> &'static str {
    std::any::type_name::<T>().rsplit("::").next().unwrap_or("value")
}

fn null<T>() -> Failure {
    AetherStatus::InvalidArgument.because(format_args!("a pointer to {} is null", name::<T>()))
}

/// Refuses an array that could not exist.
fn check_extent<T>(pointer: *const T, count: usize, stride: usize) -> Outcome {
    if count > 0 && pointer.is_null() {
        return Err(null::<T>());
    }
    // The C++ binding's way of saying so.
    ensure!(count != usize::MAX, InvalidArgument, "arrays that go together differ in length, or a count is -1");
    let fits = count.checked_mul(stride).is_some_and(|bytes| isize::try_from(bytes).is_ok());
    ensure!(fits, InvalidArgument, "{count} elements of {stride} bytes cannot fit in memory");
    Ok(())
}

/// How many bytes of a `T` a host's struct of `size` bytes shares with ours.
fn shared_size<T: Growable>(size: usize) -> Outcome<usize> {
    // A released size ends between two fields, even if a later field has raised the alignment. Any other size
    // must be aligned, or it could cut a pointer in half.
    let is_released = T::SIZES.contains(&size);
    let is_plausible = (T::SIZES[0]..=MAX_STRUCT_SIZE).contains(&size) && size.is_multiple_of(align_of::<T>());
    ensure!(
        is_released || is_plausible,
        InvalidArgument,
        "{size} is not a size of {}; pass its sizeof, and fill an input with its _default",
        name::<T>()
    );
    Ok(size.min(size_of::<T>()))
}

pub(super) unsafe fn read<T: Copy>(pointer: *const T) -> Outcome<T> {
    check_extent(pointer, 1, 0)?;
    // SAFETY: the module's contract.
    Ok(unsafe { pointer.read_unaligned() })
}

/// As [`read`], where null means none.
pub(super) unsafe fn read_optional<T: Copy>(pointer: *const T) -> Outcome<Option<T>> {
    // SAFETY: the caller's contract.
    (!pointer.is_null()).then(|| unsafe { read(pointer) }).transpose()
}

pub(super) unsafe fn slice<'a, T>(pointer: *const T, count: usize) -> Outcome<&'a [T]> {
    check_extent(pointer, count, size_of::<T>())?;
    ensure!(count == 0 || pointer.is_aligned(), InvalidArgument, "a pointer to {} is misaligned", name::<T>());
    // SAFETY: the module's contract.
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(pointer, count) } })
}

pub(super) unsafe fn slice_mut<'a, T>(pointer: *mut T, count: usize) -> Outcome<&'a mut [T]> {
    check_extent(pointer, count, size_of::<T>())?;
    ensure!(count == 0 || pointer.is_aligned(), InvalidArgument, "a pointer to {} is misaligned", name::<T>());
    // SAFETY: the module's contract.
    Ok(if count == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(pointer, count) } })
}

pub(super) unsafe fn text<'a>(pointer: *const c_char) -> Outcome<&'a str> {
    ensure!(!pointer.is_null(), InvalidArgument, "a pointer to text is null");
    // SAFETY: the module's contract, with the NUL as the size.
    unsafe { CStr::from_ptr(pointer) }
        .to_str()
        .map_err(|_| AetherStatus::InvalidArgument.because("a name is not UTF-8"))
}

pub(super) unsafe fn read_sized<T: Growable>(pointer: *const T) -> Outcome<T> {
    check_extent(pointer, 1, 0)?;
    let mut value = T::defaults();
    // SAFETY: the struct begins with its own size, and any bytes are valid for `T`.
    unsafe {
        let size = shared_size::<T>(pointer.cast::<u32>().read_unaligned() as usize)?;
        std::ptr::copy_nonoverlapping(pointer.cast::<u8>(), (&raw mut value).cast(), size);
    }
    Ok(value)
}

/// As [`read_sized`], where null means none.
pub(super) unsafe fn read_sized_optional<T: Growable>(pointer: *const T) -> Outcome<Option<T>> {
    // SAFETY: the module's contract.
    (!pointer.is_null()).then(|| unsafe { read_sized(pointer) }).transpose()
}

/// As [`read_sized`], with null for the defaults.
pub(super) unsafe fn read_or_default<T: Growable>(pointer: *const T) -> Outcome<T> {
    // SAFETY: the module's contract.
    Ok(unsafe { read_sized_optional(pointer) }?.unwrap_or_else(T::defaults))
}

/// Reads an array of growable structs, each when it is asked for.
pub(super) unsafe fn read_strided<T: Growable>(
    pointer: *const T,
    count: usize,
    stride: usize,
) -> Outcome<impl Iterator<Item = Outcome<T>>> {
    check_extent(pointer, count, stride)?;
    if count > 0 {
        shared_size::<T>(stride)?;
    }
    // SAFETY: the module's contract, and no element is read past its stride.
    Ok((0..count).map(move |index| unsafe {
        let element = pointer.byte_add(index * stride);
        let size = element.cast::<u32>().read_unaligned() as usize;
        ensure!(
            size <= stride,
            InvalidArgument,
            "{} {index} has a struct_size of {size}, past the stride of {stride}",
            name::<T>()
        );
        read_sized(element)
    }))
}

/// An output that was checked before the work was done, so that writing it cannot fail.
pub(super) struct Out<T> {
    pointer: *mut T,
    /// The bytes to write, and for a growable struct, the size to record.
    size: usize,
    is_growable: bool,
}

impl<T: Copy> Out<T> {
    pub unsafe fn new(pointer: *mut T) -> Outcome<Self> {
        check_extent(pointer, 1, 0).map(|()| Self { pointer, size: size_of::<T>(), is_growable: false })
    }

    pub unsafe fn sized(pointer: *mut T, size: usize) -> Outcome<Self>
    where
        T: Growable,
    {
        check_extent(pointer, 1, 0)?;
        Ok(Self { pointer, size: shared_size::<T>(size)?, is_growable: true })
    }

    pub fn write(&self, value: T) {
        self.write_at(0, value);
    }

    fn write_at(&self, offset: usize, value: T) {
        let value = MaybeUninit::new(value);
        // SAFETY: whoever made this vouched for the memory, and only `OutArray` passes an offset.
        unsafe {
            let pointer = self.pointer.byte_add(offset);
            // A size that is known here makes a few moves, and not a call.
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

/// The `(out, capacity, stride, count)` of an export.
pub(super) struct OutArray<T> {
    first: Out<T>,
    capacity: usize,
    stride: usize,
    count: *mut usize,
}

impl<T: Copy> OutArray<T> {
    pub unsafe fn new(pointer: *mut T, capacity: usize, stride: usize, count: *mut usize) -> Self {
        let stride = if stride == 0 { size_of::<T>() } else { stride };
        Self { first: Out { pointer, size: size_of::<T>(), is_growable: false }, capacity, stride, count }
    }

    pub unsafe fn sized(pointer: *mut T, capacity: usize, stride: usize, count: *mut usize) -> Outcome<Self>
    where
        T: Growable,
    {
        let size = if pointer.is_null() { 0 } else { shared_size::<T>(stride)? };
        Ok(Self { first: Out { pointer, size, is_growable: true }, capacity, stride, count })
    }

    /// Reports the count. Returns whether there is an array to write, which then has room.
    pub fn prepare(&self, needed: usize) -> Outcome<bool> {
        // SAFETY: whoever made this vouched for the pointer.
        if !unsafe { report(needed, self.first.pointer, self.capacity, self.count, "elements") }? {
            return Ok(false);
        }
        let (stride, size) = (self.stride, self.first.size);
        ensure!(stride >= size, InvalidArgument, "a stride of {stride} bytes is less than an element's {size}");
        check_extent(self.first.pointer, needed, stride).map(|()| true)
    }

    /// Writes one element, after [`Self::prepare`] has returned true.
    pub fn set(&self, index: usize, value: T) {
        assert!(index < self.capacity && !self.first.pointer.is_null());
        self.first.write_at(index * self.stride, value);
    }

    /// The same for a run of elements, as one copy if the host packs them.
    #[inline]
    pub fn set_run(&self, start: usize, values: &[T]) {
        if self.stride != size_of::<T>() || self.first.is_growable || values.is_empty() {
            return values.iter().enumerate().for_each(|(index, &value)| self.set(start + index, value));
        }
        assert!(start + values.len() <= self.capacity && !self.first.pointer.is_null());
        // SAFETY: whoever made this vouched for `capacity` elements, and the run lies within those.
        unsafe {
            let pointer = self.first.pointer.byte_add(start * self.stride);
            std::ptr::copy_nonoverlapping(values.as_ptr().cast::<u8>(), pointer.cast(), size_of_val(values));
        }
    }

    pub fn copy_from(self, values: &[T]) -> Outcome {
        if self.prepare(values.len())? {
            self.set_run(0, values);
        }
        Ok(())
    }

    /// As [`Self::fill`], for `needed` values that were counted first.
    pub fn fill_counted(self, needed: usize, values: impl Iterator<Item = T>) -> Outcome {
        if self.prepare(needed)? {
            values.take(needed).enumerate().for_each(|(index, value)| self.set(index, value));
        }
        Ok(())
    }

    pub fn fill(self, values: impl ExactSizeIterator<Item = T>) -> Outcome {
        self.fill_counted(values.len(), values)
    }
}

/// Writes how much is needed, and returns whether the host gave a buffer, which then has room.
pub(super) unsafe fn report<T>(
    needed: usize,
    out: *mut T,
    capacity: usize,
    count: *mut usize,
    unit: &str,
) -> Outcome<bool> {
    if !count.is_null() {
        // SAFETY: the module's contract.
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

pub(super) unsafe fn write_bytes(bytes: &[u8], out: *mut u8, capacity: usize, size: *mut usize) -> Outcome {
    // SAFETY: the module's contract.
    unsafe {
        if report(bytes.len(), out, capacity, size, "bytes")? {
            std::ptr::copy_nonoverlapping(bytes.as_ptr(), out, bytes.len());
        }
    }
    Ok(())
}

pub(super) unsafe fn write_text(text: &str, out: *mut c_char, capacity: usize, size: *mut usize) -> Outcome {
    // SAFETY: the module's contract.
    unsafe {
        if report(text.len() + 1, out, capacity, size, "bytes")? {
            std::ptr::copy_nonoverlapping(text.as_ptr(), out.cast(), text.len());
            out.add(text.len()).write(0);
        }
    }
    Ok(())
}

/// The body of every `_default`.
pub(super) unsafe fn write_defaults<T: Growable>(out: *mut T, size: usize) -> AetherStatus {
    // SAFETY: the module's contract.
    super::boundary::boundary(|| unsafe { Out::sized(out, size) }.map(|out| out.write(T::defaults())))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A struct as it was released: 12 bytes, aligned to 4.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct First {
        struct_size: u32,
        values: [u32; 2],
    }

    /// The same after it has gained a pointer, which on 64-bit targets aligns it to 8.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(C)]
    struct Grown {
        first: First,
        reserved: u32,
        name: *const c_char,
    }

    const FIRST_SIZE: usize = size_of::<First>();
    const DEFAULT_NAME: &CStr = c"default";
    /// What lies in the host's memory before the library writes.
    const UNTOUCHED: First = First { struct_size: 9, values: [9; 2] };

    impl Released for Grown {
        const SIZES: &[usize] = &[FIRST_SIZE];
    }

    // SAFETY: `repr(C)`, with the size first and no padding, and any bytes make numbers and a raw pointer.
    unsafe impl Growable for Grown {
        fn defaults() -> Self {
            Self { first: First { struct_size: 0, values: [1, 2] }, reserved: 0, name: DEFAULT_NAME.as_ptr() }
        }
    }

    fn first(values: [u32; 2]) -> First {
        First { struct_size: FIRST_SIZE as u32, values }
    }

    #[test]
    fn older_inputs_are_completed_with_defaults() {
        let host = [first([3, 4]), first([5, 6])];
        let expected = host.map(|first| Grown { first, ..Grown::defaults() });
        // SAFETY: a live array whose elements have the stated size.
        let read = unsafe { read_strided(host.as_ptr().cast::<Grown>(), host.len(), FIRST_SIZE) }.unwrap();
        assert_eq!(read.map(Result::unwrap).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn older_output_is_never_overrun() {
        let mut host = [UNTOUCHED; 2];
        // SAFETY: a live array that is longer than the stated size.
        assert_eq!(unsafe { write_defaults(host.as_mut_ptr().cast::<Grown>(), FIRST_SIZE) }, AetherStatus::Ok);
        assert_eq!(host, [first([1, 2]), UNTOUCHED]);
    }

    #[test]
    fn older_output_array_is_never_overrun() {
        let mut host = [UNTOUCHED; 3];
        // SAFETY: a live array that is longer than the stated capacity.
        let out = unsafe { OutArray::sized(host.as_mut_ptr().cast::<Grown>(), 2, FIRST_SIZE, std::ptr::null_mut()) };
        out.unwrap().fill([Grown::defaults(); 2].into_iter()).unwrap();
        assert_eq!(host, [first([1, 2]), first([1, 2]), UNTOUCHED]);
    }

    #[test]
    fn size_that_is_too_small_too_great_or_inside_a_pointer_is_refused() {
        let inside_the_pointer = size_of::<Grown>() - size_of::<usize>() / 2;
        for size in [0, FIRST_SIZE - 4, inside_the_pointer, 2 * MAX_STRUCT_SIZE] {
            assert!(shared_size::<Grown>(size).is_err(), "{size}");
        }
        let later = size_of::<Grown>() + 8;
        assert_eq!(shared_size::<Grown>(later).unwrap(), size_of::<Grown>());
    }
}
