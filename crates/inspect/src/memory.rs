//! Takes a digest of all the memory that a waiting process can change, through Linux's `/proc`.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash};
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::fingerprint::Fingerprint;

/// A process's memory at one moment.
pub struct Snapshot {
    pub digest: Fingerprint,
    /// How much was read.
    pub bytes: u64,
}

impl Snapshot {
    /// Takes one of `process`, which runs `program` and is about to wait for input.
    ///
    /// Fails if it has more than `most_bytes`, or if anything but its one thread could change them.
    pub fn take(process: u32, program: &Path, most_bytes: u64) -> Result<Self> {
        let folder = PathBuf::from(format!("/proc/{process}"));
        // A runner may start the program in a container, whose processes have ids of their own.
        ensure!(
            fs::read_link(folder.join("exe"))? == fs::canonicalize(program)?,
            "the process runs another program"
        );
        wait_until_its_only_thread_sleeps(&folder)?;
        let regions = writable_regions(&fs::read_to_string(folder.join("maps"))?)?;
        let bytes = regions.iter().map(|region| region.end - region.start).sum();
        ensure!(bytes <= most_bytes, "it has too much memory");

        let mut hasher = DefaultHasher::new();
        // This counts its reads and writes of files. The system keeps its place in each of those.
        fs::read(folder.join("io"))?.hash(&mut hasher);
        let mut memory = File::open(folder.join("mem"))?;
        for region in regions {
            region.hash(&mut hasher);
            hash_region(&mut memory, region, &mut hasher)?;
        }
        Ok(Self {
            digest: hasher.into(),
            bytes,
        })
    }
}

fn wait_until_its_only_thread_sleeps(folder: &Path) -> Result<()> {
    const MOST_LOOKS: usize = 10_000;
    for _ in 0..MOST_LOOKS {
        let status = fs::read_to_string(folder.join("status"))?;
        ensure!(status.contains("\nThreads:\t1\n"), "it has other threads");
        if status.contains("\nState:\tS") {
            return Ok(());
        }
        thread::sleep(Duration::from_micros(100));
    }
    bail!("it does not wait")
}

/// Each line of `maps` starts like `7f10-7f20 rw-p`: two addresses, and then the permissions.
fn writable_regions(maps: &str) -> Result<Vec<Range<u64>>> {
    let mut regions = Vec::new();
    for line in maps.lines() {
        let (start, rest) = line.split_once('-').context("a region has no end")?;
        let (end, permissions) = rest.split_once(' ').context("a region has no end")?;
        if let [_, is_writable, _, sharing, ..] = permissions.as_bytes()
            && *is_writable == b'w'
        {
            ensure!(*sharing == b'p', "it shares memory with other processes");
            regions.push(u64::from_str_radix(start, 16)?..u64::from_str_radix(end, 16)?);
        }
    }
    Ok(regions)
}

fn hash_region(memory: &mut File, region: Range<u64>, hasher: &mut DefaultHasher) -> Result<()> {
    const CHUNK_BYTES: usize = 1 << 16;
    let mut buffer = vec![0; CHUNK_BYTES];
    memory.seek(SeekFrom::Start(region.start))?;
    for address in region.clone().step_by(CHUNK_BYTES) {
        let length = CHUNK_BYTES.min((region.end - address) as usize);
        memory.read_exact(&mut buffer[..length])?;
        // This is many times faster than the hasher itself.
        crc32fast::hash(&buffer[..length]).hash(hasher);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_can_be_written_is_read() {
        let maps = "1000-2000 r-xp 00000000 fe:00 17 /a/b-c\n\
                    2000-4000 rw-p 00001000 fe:00 17 /a/b-c\n\
                    7000-8000 rw-p 00000000 00:00 0  [stack]\n";
        assert_eq!(
            writable_regions(maps).unwrap(),
            [0x2000..0x4000, 0x7000..0x8000]
        );
    }

    #[test]
    fn memory_that_another_process_could_write_is_refused() {
        assert!(writable_regions("2000-4000 rw-s 00000000 00:01 9 /dev/zero\n").is_err());
    }
}
