//! Reads the text files that people save.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

/// The most that a typed file may hold, in MiB.
pub const LARGEST_TYPED: u64 = 1;

pub fn read(path: &Path, most_mib: u64) -> io::Result<String> {
    decode(File::open(path)?, most_mib)
}

/// UTF-8, or whichever Unicode form a byte-order mark names.
pub fn decode(bytes: impl Read, most_mib: u64) -> io::Result<String> {
    let mut text = DecodeReaderBytes::new(bytes).take((most_mib << 20) + 1);
    match io::read_to_string(&mut text) {
        _ if text.limit() == 0 => Err(io::Error::other(format!(
            "it is larger than {most_mib} MiB"
        ))),
        Err(error) if error.kind() == ErrorKind::InvalidData => Err(io::Error::other(
            "its encoding is not UTF-8. Save it again as UTF-8: in Notepad, choose Save As, then Encoding",
        )),
        text => text,
    }
}
