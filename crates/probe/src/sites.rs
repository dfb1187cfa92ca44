//! Finds the call stacks that allocate, so that a rise can be blamed on a line.
//!
//! A stack is first known by its return addresses, which are quick to read. Only a new one gets a
//! `Backtrace`, which has files and lines on every system.

use std::backtrace::Backtrace;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::protocol::Site;

/// Stacks that agree in this many of their innermost frames count as one.
const DEPTH: usize = 24;
/// Only so many stacks are reported: those that allocate most often, and those that allocate most.
const MOST_REPORTED: usize = 1000;

type Stack = [usize; DEPTH];

static IS_ON: AtomicBool = AtomicBool::new(false);
static LEDGER: Mutex<Ledger> = Mutex::new(Ledger::new());

/// What each call stack has allocated, and still holds.
struct Ledger {
    /// The index of each stack in `accounts`.
    indices: BTreeMap<Stack, usize>,
    accounts: Vec<Account>,
    /// The blocks of this sample that are not yet freed, by address.
    blocks: BTreeMap<usize, HeldBlock>,
    /// The most bytes that any sample has held at once.
    peak: i64,
    /// The heap is at its highest so far, and the accounts' peaks have yet to be noted.
    is_at_peak: bool,
}

/// The totals of one call stack.
struct Account {
    site: Site,
    /// The bytes that it has allocated in this sample, and that are not yet freed.
    held: u64,
    backtrace: Backtrace,
}

struct HeldBlock {
    account: usize,
    size: u64,
}

impl Ledger {
    const fn new() -> Self {
        Self {
            indices: BTreeMap::new(),
            accounts: Vec::new(),
            blocks: BTreeMap::new(),
            peak: 0,
            is_at_peak: false,
        }
    }

    /// Called before the heap shrinks.
    fn note_any_peak(&mut self) {
        if std::mem::take(&mut self.is_at_peak) {
            for account in &mut self.accounts {
                account.site.peak_bytes = account.held;
            }
        }
    }
}

fn ledger() -> MutexGuard<'static, Ledger> {
    LEDGER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn start() {
    *ledger() = Ledger::new();
    IS_ON.store(true, Relaxed);
}

/// `held` is what the whole sample holds with this block.
pub fn note_allocated(address: usize, size: u64, held: i64) {
    if !IS_ON.load(Relaxed) {
        return;
    }
    let stack = return_addresses();
    let ledger = &mut *ledger();
    let index = *ledger.indices.entry(stack).or_insert(ledger.accounts.len());
    if index == ledger.accounts.len() {
        let backtrace = Backtrace::force_capture();
        ledger.accounts.push(Account {
            site: Site::default(),
            held: 0,
            backtrace,
        });
    }
    let account = &mut ledger.accounts[index];
    account.site.allocations += 1;
    account.site.bytes += size;
    account.held += size;
    ledger.blocks.insert(
        address,
        HeldBlock {
            account: index,
            size,
        },
    );
    if held > ledger.peak {
        ledger.peak = held;
        ledger.is_at_peak = true;
    }
}

pub fn note_freed(address: usize) {
    if !IS_ON.load(Relaxed) {
        return;
    }
    let mut ledger = ledger();
    ledger.note_any_peak();
    if let Some(block) = ledger.blocks.remove(&address) {
        ledger.accounts[block.account].held -= block.size;
    }
}

/// A peak is measured from the start of its own sample.
pub fn end_sample() {
    if !IS_ON.load(Relaxed) {
        return;
    }
    let ledger = &mut *ledger();
    ledger.note_any_peak();
    for block in std::mem::take(&mut ledger.blocks).into_values() {
        ledger.accounts[block.account].held -= block.size;
    }
}

/// The sites since [`start`].
pub fn finish() -> Vec<Site> {
    IS_ON.store(false, Relaxed);
    let mut accounts = std::mem::replace(&mut *ledger(), Ledger::new()).accounts;
    accounts.sort_by_key(|account| account.site.allocations);
    let mut reported = accounts.split_off(accounts.len().saturating_sub(MOST_REPORTED / 2));
    accounts.sort_by_key(|account| account.site.bytes);
    reported.extend(accounts.into_iter().rev().take(MOST_REPORTED / 2));
    let with_text = |account: Account| Site {
        backtrace: format!("{:#}", account.backtrace),
        ..account.site
    };
    reported.into_iter().map(with_text).collect()
}

#[cfg(unix)]
fn return_addresses() -> Stack {
    const CONTINUE: i32 = 0;
    const STOP: i32 = 5;
    struct Walk {
        stack: Stack,
        depth: usize,
    }
    // The unwinder that every Rust program is linked with.
    extern "C" {
        fn _Unwind_Backtrace(
            visit: unsafe extern "C" fn(*mut c_void, *mut c_void) -> i32,
            state: *mut c_void,
        ) -> i32;
        // 32-bit Arm has no such function, so the frame's place on the stack stands in there.
        #[cfg_attr(target_arch = "arm", link_name = "_Unwind_GetCFA")]
        fn _Unwind_GetIP(frame: *mut c_void) -> usize;
    }
    unsafe extern "C" fn visit(frame: *mut c_void, state: *mut c_void) -> i32 {
        let walk = &mut *state.cast::<Walk>();
        walk.stack[walk.depth] = _Unwind_GetIP(frame);
        walk.depth += 1;
        if walk.depth < DEPTH {
            CONTINUE
        } else {
            STOP
        }
    }
    let mut walk = Walk {
        stack: [0; DEPTH],
        depth: 0,
    };
    // SAFETY: `visit` gets this pointer back, and uses it only during the call.
    unsafe { _Unwind_Backtrace(visit, std::ptr::addr_of_mut!(walk).cast()) };
    walk.stack
}

#[cfg(windows)]
fn return_addresses() -> Stack {
    #[link(name = "kernel32")]
    extern "system" {
        fn RtlCaptureStackBackTrace(
            skipped: u32,
            count: u32,
            frames: *mut *mut c_void,
            hash: *mut u32,
        ) -> u16;
    }
    let mut stack: Stack = [0; DEPTH];
    // SAFETY: it writes at most `DEPTH` addresses, and the hash is optional.
    unsafe {
        RtlCaptureStackBackTrace(
            0,
            DEPTH as u32,
            stack.as_mut_ptr().cast(),
            std::ptr::null_mut(),
        )
    };
    stack
}
