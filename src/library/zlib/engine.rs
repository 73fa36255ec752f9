//! A safe handle on one of zlib's streams. The crates that wrap zlib can neither copy one nor set its strategy.
#![allow(unsafe_code, reason = "zlib has a C interface")]

use std::alloc::{self, Layout};
use std::ffi::{CStr, c_int, c_uint, c_void};
use std::ptr::{self, NonNull};

// zlib-rs needs no C compiler, but it compresses as zlib-ng does, and so to other bytes than CPython's.
#[cfg(target_family = "wasm")]
use libz_rs_sys as zlib;
#[cfg(not(target_family = "wasm"))]
use libz_sys as zlib;
pub use zlib::{Z_BUF_ERROR, Z_FINISH, Z_NO_FLUSH, Z_OK, Z_STREAM_END, Z_STREAM_ERROR, Z_SYNC_FLUSH};

const STREAM_SIZE: c_int = size_of::<zlib::z_stream>() as c_int;
/// Each block starts with its size, in so many bytes that the rest stays aligned for anything.
const BLOCK_HEADER: usize = 16;

/// It names Unix as the system. zlib's own would name the one that pyasm was built for.
// SAFETY: all zeros is a header with no optional fields.
const GZIP_HEADER: &zlib::gz_header = &zlib::gz_header { os: 3, ..unsafe { std::mem::zeroed() } };

pub fn version() -> String {
    // SAFETY: it is a constant C string.
    unsafe { CStr::from_ptr(zlib::zlibVersion()) }.to_string_lossy().into_owned()
}

/// The arguments of `deflateInit2`.
#[derive(Clone, Copy)]
pub struct Compression {
    pub level: i32,
    pub method: i32,
    pub window_bits: i32,
    pub memory_level: i32,
    pub strategy: i32,
}

/// What one call of `deflate` or `inflate` did.
pub struct Step {
    pub status: i32,
    pub read: usize,
    pub written: usize,
}

pub struct Engine {
    /// On the heap, since zlib's state points back to it.
    stream: NonNull<zlib::z_stream>,
    is_compressing: bool,
}

impl Engine {
    /// The error of each constructor is zlib's status.
    pub fn compressor(settings: Compression) -> Result<Self, i32> {
        let Compression { level, method, window_bits, memory_level, strategy } = settings;
        // SAFETY: the stream is blank, and zlib checks the numbers.
        let engine = Self::start(true, |stream| unsafe {
            let version = zlib::zlibVersion();
            zlib::deflateInit2_(stream, level, method, window_bits, memory_level, strategy, version, STREAM_SIZE)
        })?;
        // SAFETY: the header lasts for good, and compression only reads it. A stream that is not gzip ignores the call.
        unsafe { zlib::deflateSetHeader(engine.stream.as_ptr(), std::ptr::from_ref(GZIP_HEADER).cast_mut()) };
        Ok(engine)
    }

    pub fn decompressor(window_bits: i32) -> Result<Self, i32> {
        // SAFETY: the stream is blank, and zlib checks the number.
        Self::start(false, |stream| unsafe {
            zlib::inflateInit2_(stream, window_bits, zlib::zlibVersion(), STREAM_SIZE)
        })
    }

    pub fn copy(&self) -> Result<Self, i32> {
        let original = self.stream.as_ptr();
        // SAFETY: the new stream is blank, and the original has been started in the same direction.
        Self::start(self.is_compressing, |copy| unsafe {
            if self.is_compressing { zlib::deflateCopy(copy, original) } else { zlib::inflateCopy(copy, original) }
        })
    }

    fn start(is_compressing: bool, initialize: impl FnOnce(*mut zlib::z_stream) -> c_int) -> Result<Self, i32> {
        let stream = NonNull::from(Box::leak(Box::new(blank_stream())));
        match initialize(stream.as_ptr()) {
            Z_OK => Ok(Self { stream, is_compressing }),
            status => {
                // SAFETY: it was a box, and zlib keeps nothing of a stream that it has refused.
                drop(unsafe { Box::from_raw(stream.as_ptr()) });
                Err(status)
            }
        }
    }

    pub fn step(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Step {
        let [input_len, room] = [input.len(), output.len()].map(|len| c_uint::try_from(len).unwrap_or(c_uint::MAX));
        let stream = self.stream.as_ptr();
        // SAFETY: the stream has been started. zlib only reads the input, and uses neither slice after the call.
        unsafe {
            ((*stream).next_in, (*stream).avail_in) = (input.as_ptr().cast_mut(), input_len);
            ((*stream).next_out, (*stream).avail_out) = (output.as_mut_ptr(), room);
            let status = if self.is_compressing { zlib::deflate(stream, flush) } else { zlib::inflate(stream, flush) };
            let read = input_len - (*stream).avail_in;
            let written = room - (*stream).avail_out;
            ((*stream).avail_in, (*stream).avail_out) = (0, 0);
            Step { status, read: read as usize, written: written as usize }
        }
    }

    /// zlib's words for the last failure.
    pub fn message(&self) -> Option<String> {
        // SAFETY: the stream is ours, and its message is null or a constant C string.
        unsafe {
            let message = self.stream.as_ref().msg;
            (!message.is_null()).then(|| CStr::from_ptr(message).to_string_lossy().into_owned())
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let stream = self.stream.as_ptr();
        // SAFETY: the stream has been started in this direction, and was a box.
        unsafe {
            let _ = if self.is_compressing { zlib::deflateEnd(stream) } else { zlib::inflateEnd(stream) };
            drop(Box::from_raw(stream));
        }
    }
}

/// It takes its memory from Rust's allocator, where the memory limit sees it.
#[allow(clippy::useless_conversion, reason = "in zlib-rs the two functions are optional")]
fn blank_stream() -> zlib::z_stream {
    let allocate: unsafe extern "C" fn(*mut c_void, c_uint, c_uint) -> *mut c_void = allocate;
    let free: unsafe extern "C" fn(*mut c_void, *mut c_void) = free;
    zlib::z_stream {
        next_in: ptr::null_mut(),
        avail_in: 0,
        total_in: 0,
        next_out: ptr::null_mut(),
        avail_out: 0,
        total_out: 0,
        msg: ptr::null_mut(),
        state: ptr::null_mut(),
        zalloc: allocate.into(),
        zfree: free.into(),
        opaque: ptr::null_mut(),
        data_type: 0,
        adler: 0,
        reserved: 0,
    }
}

extern "C" fn allocate(_: *mut c_void, count: c_uint, item_size: c_uint) -> *mut c_void {
    let size = (count as usize).saturating_mul(item_size as usize).saturating_add(BLOCK_HEADER);
    let Ok(layout) = Layout::from_size_align(size, BLOCK_HEADER) else { return ptr::null_mut() };
    // SAFETY: the size is not zero, and has room for the header.
    unsafe {
        let Some(block) = NonNull::new(alloc::alloc(layout)) else { return ptr::null_mut() };
        block.cast::<usize>().write(size);
        block.add(BLOCK_HEADER).as_ptr().cast()
    }
}

/// # Safety
/// The address is one that `allocate` gave.
unsafe extern "C" fn free(_: *mut c_void, address: *mut c_void) {
    unsafe {
        let block = address.cast::<u8>().sub(BLOCK_HEADER);
        alloc::dealloc(block, Layout::from_size_align_unchecked(block.cast::<usize>().read(), BLOCK_HEADER));
    }
}
