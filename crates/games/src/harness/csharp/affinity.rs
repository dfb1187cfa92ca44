//! Pins threads to one CPU. This is done on Linux only.

/// One of the machine's CPUs, by the system's number for it.
#[derive(Clone, Copy)]
pub struct Cpu(#[cfg(target_os = "linux")] usize);

#[cfg(target_os = "linux")]
impl Cpu {
    /// Pins the calling thread to the CPU that it is on, if the system allows that.
    pub fn pin_this_thread() -> Option<Self> {
        const THIS_THREAD: u32 = 0;
        // SAFETY: it takes no argument.
        let number = unsafe { libc::sched_getcpu() };
        if !(0..libc::CPU_SETSIZE).contains(&number) {
            return None;
        }
        let cpu = Self(number as usize);
        cpu.pin_process(THIS_THREAD).then_some(cpu)
    }

    /// Pins the main thread of a process to this CPU, and says whether the system allowed that.
    pub fn pin_process(self, process_id: u32) -> bool {
        // SAFETY: all zeros is the empty set, the CPU's number fits in it, and it outlives the call.
        unsafe {
            let mut only: libc::cpu_set_t = std::mem::zeroed();
            libc::CPU_SET(self.0, &mut only);
            libc::sched_setaffinity(
                process_id as libc::pid_t,
                size_of_val(&only),
                &raw const only,
            ) == 0
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl Cpu {
    pub fn pin_this_thread() -> Option<Self> {
        None
    }

    pub fn pin_process(self, _process_id: u32) -> bool {
        false
    }
}
