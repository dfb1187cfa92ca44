//! Finds out whether another hardware thread is using this CPU core.
//!
//! Two hardware threads of one core slow each other down, and not all code alike: the ratio of two
//! rivals can move by several percent. The other thread may belong to another virtual machine, so
//! the system cannot tell us about it. Two short loops can. One needs the core's whole width, and
//! takes up to twice as long on a shared core. The other is a chain of dependent instructions,
//! whose time follows the clock rate alone.

use crate::protocol::Contention;

impl Contention {
    /// No reading. It is lower than every other.
    pub const UNKNOWN: Self = Self(0);

    /// The wide loop's time, in thousandths of the chain's. It takes about 10 microseconds.
    #[cfg(target_arch = "x86_64")]
    pub fn read() -> Self {
        // An interrupt only ever lengthens a loop, so the shorter of two runs is taken.
        let chain_before = x86::chain().min(x86::chain());
        let wide = x86::wide().min(x86::wide());
        let chain_after = x86::chain().min(x86::chain());
        let has_clock_rate_changed = chain_before.abs_diff(chain_after) > chain_before / 16;
        if has_clock_rate_changed {
            return Self::UNKNOWN;
        }
        Self(
            wide.saturating_mul(1000)
                .checked_div(chain_before)
                .unwrap_or(0),
        )
    }

    /// The ARM CPUs of laptops and servers have one thread to a core.
    #[cfg(not(target_arch = "x86_64"))]
    pub fn read() -> Self {
        Self::UNKNOWN
    }
}

/// The loops are in assembly, so that every program has the same ones, however it is compiled.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::asm;
    use std::arch::x86_64::{_mm_lfence, _rdtsc};

    const ITERATIONS: u64 = 1000;

    /// The ticks of the time stamp counter that `work` takes.
    fn ticks_of(work: impl Fn()) -> u64 {
        // SAFETY: every x86-64 CPU has both instructions. The fence waits for the earlier ones.
        let now = || unsafe {
            _mm_lfence();
            _rdtsc()
        };
        let start = now();
        work();
        now().saturating_sub(start)
    }

    pub fn wide() -> u64 {
        // SAFETY: it changes only the register that it declares, and the flags.
        ticks_of(|| unsafe {
            asm!(
                ".p2align 6", "2:", ".rept 23", "nop", ".endr", "dec {left}", "jnz 2b",
                left = inout(reg) ITERATIONS => _,
                options(nomem, nostack),
            );
        })
    }

    pub fn chain() -> u64 {
        // SAFETY: it changes only the registers that it declares, and the flags.
        ticks_of(|| unsafe {
            asm!(
                ".p2align 6", "2:", ".rept 4", "not {bits}", ".endr", "dec {left}", "jnz 2b",
                left = inout(reg) ITERATIONS => _,
                bits = inout(reg) 1_u64 => _,
                options(nomem, nostack),
            );
        })
    }
}
