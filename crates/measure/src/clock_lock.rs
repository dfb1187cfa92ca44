//! Makes runs on one machine take turns, since each would disturb the other's clock.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result};

use crate::{Console, interrupt};

/// This run's turn. The system releases it when the process ends, however it ends.
pub struct ClockLock(#[expect(dead_code, reason = "held open for its lock")] Option<File>);

impl ClockLock {
    /// Waits for the turn, and says so if another run has it.
    pub fn acquire(console: &dyn Console) -> Result<Self> {
        let path = std::env::temp_dir().join("patternbench.lock");
        let file = match open_for_everyone(&path) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied && path.exists() => {
                console.note(&format!(
                    "{} is closed to this user, so this run cannot wait for others",
                    path.display()
                ));
                return Ok(Self(None));
            }
            file => file.with_context(|| format!("cannot open {}", path.display()))?,
        };
        interrupt::lock(&file, || {
            console.note("another patternbench run is measuring; waiting for it to finish")
        })?;
        Ok(Self(Some(file)))
    }
}

/// Reading is enough to lock a file, so every user may read this one, whatever its maker's umask.
fn open_for_everyone(path: &Path) -> io::Result<File> {
    let Ok(file) = File::create_new(path) else {
        return File::open(path);
    };
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    Ok(file)
}
