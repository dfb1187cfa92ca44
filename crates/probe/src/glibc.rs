//! Prepares a paused routine's process, so that its memory shows all of its state and little else.
//! That takes the GNU C library. With any other, these functions do nothing.

pub const IS_AVAILABLE: bool = cfg!(all(target_os = "linux", target_env = "gnu"));

/// Room for a `ucontext_t`, on any CPU.
type Registers = [u128; 512];

/// Does `action` with a copy of the CPU's registers on the stack. A routine's state may be in one.
pub fn with_registers_in_memory<T>(action: impl FnOnce() -> T) -> T {
    let mut registers: Registers = [0; 512];
    calls::save_registers(&mut registers);
    let result = action();
    std::hint::black_box(&registers);
    result
}

pub use calls::fill_heap_gaps;

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod calls {
    use std::ffi::{c_int, c_void};
    use std::hint::black_box;

    use super::Registers;

    /// `struct mallinfo`.
    #[repr(C)]
    struct HeapStatistics {
        _others: [c_int; 8],
        free_bytes: c_int,
        /// The part of `free_bytes` that is at the end of the heap.
        free_bytes_at_the_end: c_int,
    }

    extern "C" {
        fn getcontext(context: *mut Registers) -> c_int;
        fn mallinfo() -> HeapStatistics;
        fn malloc(size: usize) -> *mut c_void;
    }

    pub fn save_registers(registers: &mut Registers) {
        // SAFETY: it only writes to `registers`, and nothing ever resumes that context.
        unsafe { getcontext(registers) };
    }

    /// malloc hands out the gaps in its heap in turn, so each iteration leaves other bytes there.
    /// Once they are filled, each iteration takes the same blocks from the end of the heap.
    pub fn fill_heap_gaps() {
        const SMALLEST_BLOCK: c_int = 32;
        const MOST_BYTES: c_int = 32 << 20;
        // SAFETY: it takes nothing, and only reads the allocator's records.
        let heap = unsafe { mallinfo() };
        let bytes_in_gaps = heap.free_bytes.saturating_sub(heap.free_bytes_at_the_end);
        for _ in 0..bytes_in_gaps.min(MOST_BYTES) / SMALLEST_BLOCK {
            // SAFETY: the block is never used or freed.
            black_box(unsafe { malloc(1) });
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod calls {
    pub fn save_registers(_registers: &mut super::Registers) {}

    pub fn fill_heap_gaps() {}
}
