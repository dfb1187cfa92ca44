//! Describes this machine, so that results can say where they were measured.

use std::env::consts::{ARCH, OS};

use patternbench_results::Machine;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::callgrind::valgrind_version;

pub fn this_machine() -> Machine {
    Machine {
        cpu: cpu_name().unwrap_or_else(|| ARCH.into()),
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        os: System::long_os_version().unwrap_or_else(|_| OS.into()),
        libc: libc_version(),
        valgrind: valgrind_version().ok(),
    }
}

fn cpu_name() -> Option<String> {
    let only_cpus = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system = System::new_with_specifics(only_cpus).ok()?;
    let name = system.cpus().first()?.brand().trim();
    if name.is_empty() {
        None
    } else {
        Some(name.into())
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn libc_version() -> String {
    // SAFETY: glibc returns a static string that ends in NUL.
    let version = unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) };
    format!("glibc {}", version.to_string_lossy())
}

/// Any other C library comes with the system or the toolchain, whose versions are recorded.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn libc_version() -> String {
    "the platform's own".into()
}
