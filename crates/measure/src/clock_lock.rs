//! The clock lock, which lets only one patternbench run on a machine measure at a time. Two runs
//! at once would disturb each other's timings.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result};

use crate::{Console, interrupt};

/// Holds the clock lock until it is dropped. The operating system also releases the lock when the
/// process ends, however it ends.
pub struct ClockLock {
    /// Held open for its lock. It is `None` if this user may not open the lock file.
    _file: Option<File>,
}

impl ClockLock {
    /// Takes the lock. If another run holds it, this tells the user and waits.
    pub fn acquire(console: &dyn Console) -> Result<Self> {
        let path = std::env::temp_dir().join("patternbench.lock");
        let file = match open_for_everyone(&path) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied && path.exists() => {
                console.note(&format!(
                    "{} is closed to this user, so this run cannot wait for others",
                    path.display()
                ));
                return Ok(Self { _file: None });
            }
            opened => opened.with_context(|| format!("cannot open {}", path.display()))?,
        };
        interrupt::lock(&file, || {
            console.note("another patternbench run is measuring; waiting for it to finish")
        })?;
        Ok(Self { _file: Some(file) })
    }
}

/// Opens the lock file, or creates it. Locking a file needs only read access, so a new one is made
/// readable by every user, whatever the umask.
fn open_for_everyone(path: &Path) -> io::Result<File> {
    let Ok(file) = File::create_new(path) else {
        return File::open(path);
    };
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    Ok(file)
}
