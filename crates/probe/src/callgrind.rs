//! Tells callgrind what to count, through valgrind's client requests. Outside valgrind they do
//! nothing.

/// Whether this kind of CPU can make a request.
pub const IS_SUPPORTED: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

/// The numbers are those of valgrind's `callgrind.h`.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Request {
    /// Switches counting on or off for the calling thread.
    ToggleCollection = 0x4354_0002,
    /// Code runs about ten times slower from here on, and only from here on can it be counted.
    StartInstrumentation = 0x4354_0004,
    StopInstrumentation = 0x4354_0005,
}

impl Request {
    #[inline(always)]
    pub fn send(self) {
        let words: [usize; 6] = [self as usize, 0, 0, 0, 0, 0];
        signal(&words);
    }
}

/// The label of the probe's dumps, as a C string. A library may ask for dumps too, as CodSpeed's does.
pub const DUMP_LABEL: &str = "patternbench\0";

/// Writes the counts so far to a file, and sets them to zero.
pub fn dump() {
    const DUMP_WITH_LABEL: usize = 0x4354_0003;
    signal(&[DUMP_WITH_LABEL, DUMP_LABEL.as_ptr() as usize, 0, 0, 0, 0]);
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn signal(words: &[usize; 6]) {
    // SAFETY: on a real CPU this does nothing, as the rotations add up to 128 bits. valgrind
    // recognises the sequence, reads the six words at `rax` and answers in `rdx`.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") words.as_ptr(),
            inout("rdx") 0_u64 => _,
            options(nostack),
        );
    }
}

#[cfg(target_arch = "aarch64")]
#[inline(always)]
fn signal(words: &[usize; 6]) {
    // SAFETY: on a real CPU this does nothing, as the rotations add up to 128 bits. valgrind
    // recognises the sequence, reads the six words at `x4` and answers in `x3`.
    unsafe {
        std::arch::asm!(
            "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61",
            "orr x10, x10, x10",
            in("x4") words.as_ptr(),
            inout("x3") 0_u64 => _,
            options(nostack),
        );
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn signal(_words: &[usize; 6]) {}
