//! A library that Linux loads into a benchmark program while it is counted, in place of the C
//! library's `getrandom`.
//!
//! A `HashMap` takes its keys from there. With one seed, the same code gives the same counts.

// patternbench builds it without `std`, which valgrind would take a while to load.
#![cfg_attr(panic = "abort", no_std)]
#![cfg(target_os = "linux")]

use core::ffi::{c_char, CStr};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

#[link(name = "c")]
extern "C" {
    fn getenv(name: *const c_char) -> *const c_char;
    #[cfg(panic = "abort")]
    fn abort() -> !;
}

/// # Safety
/// `bytes` must have room for `length` bytes.
#[no_mangle]
pub unsafe extern "C" fn getrandom(bytes: *mut u8, length: usize, _flags: u32) -> isize {
    static DRAWN: AtomicUsize = AtomicUsize::new(0);
    let seed = seed();
    let first = DRAWN.fetch_add(length, Relaxed);
    for index in 0..length {
        *bytes.add(index) = mix(mix(seed).wrapping_add((first + index) as u64)) as u8;
    }
    length as isize
}

/// The last step of SplitMix64.
fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

fn seed() -> u64 {
    const SEED_VARIABLE: &[u8] = b"PATTERNBENCH_SEED\0";
    // SAFETY: the name ends in a zero, and so does any value that comes back.
    let digits = unsafe {
        let start = getenv(SEED_VARIABLE.as_ptr().cast());
        if start.is_null() {
            return 0;
        }
        CStr::from_ptr(start).to_bytes()
    };
    let append = |seed: u64, digit: &u8| seed.wrapping_mul(10).wrapping_add(u64::from(digit % 16));
    digits.iter().fold(0, append)
}

#[cfg(panic = "abort")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: it takes nothing.
    unsafe { abort() }
}
