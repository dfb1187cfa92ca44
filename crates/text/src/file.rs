//! Reads the text files that people save, which an editor may have given a byte-order mark or
//! written as UTF-16.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

/// The size limit, in MiB, for a file that a person types by hand, such as a configuration.
pub const LARGEST_TYPED_MIB: u64 = 1;

const BYTES_PER_MIB: u64 = 1 << 20;

/// Reads a file as [`decode`] does.
pub fn read(path: &Path, most_mib: u64) -> io::Result<String> {
    decode(File::open(path)?, most_mib)
}

/// Decodes UTF-8, or whichever Unicode form a byte-order mark names. Fails if the text is larger
/// than `most_mib` MiB.
pub fn decode(bytes: impl Read, most_mib: u64) -> io::Result<String> {
    // Reading one byte more than is allowed shows whether there is too much.
    let mut reader = DecodeReaderBytes::new(bytes).take(most_mib * BYTES_PER_MIB + 1);
    let outcome = io::read_to_string(&mut reader);
    // The size is checked first, because stopping inside a character looks like a bad encoding.
    if reader.limit() == 0 {
        return Err(io::Error::other(format!(
            "it is larger than {most_mib} MiB"
        )));
    }
    match outcome {
        Err(error) if error.kind() == ErrorKind::InvalidData => Err(io::Error::other(
            "its encoding is not UTF-8. Save it again as UTF-8: in Notepad, choose Save As, then \
             Encoding",
        )),
        outcome => outcome,
    }
}
