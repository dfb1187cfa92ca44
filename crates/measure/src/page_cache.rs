//! Moves a program's code to other pages of physical memory.
//!
//! Linux loads a file once, and every process that runs it shares those pages. Some placements make
//! a tight loop a third slower, in every process alike. That could pass for a slowdown or a gain, or
//! hide a real one. So each round of timing gets another placement.

use std::path::Path;

/// Has the next process load `program` afresh.
///
/// Nothing happens to a file that is in use or is kept only in memory, nor on other systems.
pub fn reload(program: &Path) {
    // If this fails, the program is still timed rightly in the placement that it has.
    let _ = evict(program);
}

#[cfg(target_os = "linux")]
fn evict(program: &Path) -> std::io::Result<()> {
    use rustix::fs::{Advice, fadvise};

    let file = std::fs::File::open(program)?;
    // Only pages that are on the disk can be dropped.
    file.sync_data()?;
    Ok(fadvise(&file, 0, None, Advice::DontNeed)?)
}

#[cfg(not(target_os = "linux"))]
fn evict(_program: &Path) -> std::io::Result<()> {
    Ok(())
}
