//! Describes this machine.

use patternbench_results::Machine;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::callgrind::valgrind_version;

pub fn this_machine() -> Machine {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let cpu = system
        .iter()
        .flat_map(System::cpus)
        .next()
        .map(|cpu| cpu.brand().trim())
        .filter(|name| !name.is_empty());
    Machine {
        cpu: cpu.unwrap_or(std::env::consts::ARCH).into(),
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        os: System::long_os_version().unwrap_or_else(|_| std::env::consts::OS.into()),
        libc: libc_version(),
        valgrind: valgrind_version().ok(),
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn libc_version() -> String {
    // SAFETY: glibc returns a static string that ends in NUL.
    let version = unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) };
    format!("glibc {}", version.to_string_lossy())
}

/// Elsewhere the C library comes with the system or the toolchain, whose versions are recorded.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn libc_version() -> String {
    "the platform's own".into()
}
