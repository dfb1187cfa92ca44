//! Turns a file's bytes into CSV records.

use std::io::{self, Read};

use csv::ByteRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;

pub const LONGEST_LINE: usize = 1 << 20;

pub const NOT_UTF8: &str = "the file's encoding is not UTF-8. Save it again as UTF-8: in Excel, \
                            Save As with the type \"CSV UTF-8\"; in Notepad, Save As with the \
                            encoding \"UTF-8\"";

/// Whether decoded text shows another encoding. Zeros are what UTF-16 leaves without its mark.
pub fn is_garbled(text: &str) -> bool {
    text.contains([char::REPLACEMENT_CHARACTER, '\0'])
}

/// A cell without its padding. A quote that follows a space is part of the cell, as CSV sees it.
pub fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || c == '"')
}

pub fn lines(file: impl Read) -> Lines<impl Read> {
    let decoded = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file);
    Lines {
        inner: decoded.chain(&b"\n"[..]),
        after_return: false,
        length: 0,
        last_length: 0,
    }
}

pub fn records<R: Read>(text: R, separator: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text)
}

/// The line on which a record starts, given the line that the reader has reached after it.
pub fn first_line(record: &ByteRecord, reached: u64) -> u64 {
    if !record.as_slice().contains(&b'\n') {
        return reached - 1;
    }
    let breaks = record
        .as_slice()
        .iter()
        .filter(|&&byte| byte == b'\n')
        .count() as u64;
    reached - breaks - u64::from(!is_unclosed(record))
}

/// A quote that is never closed takes in the rest of the file, down to the line break added there.
pub fn is_unclosed(record: &ByteRecord) -> bool {
    record.as_slice().ends_with(b"\n")
        && record
            .as_slice()
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count()
            > 1
}

/// Makes every line end in one `\n`, so that the CSV reader's line numbers are the editor's, and
/// refuses a line that would fill memory.
pub struct Lines<R> {
    inner: R,
    after_return: bool,
    length: usize,
    /// The length of the line before this one.
    last_length: usize,
}

impl<R> Lines<R> {
    /// Once all is read: whether the last line had only the line break that we add.
    pub fn ends_inside_a_line(&self) -> bool {
        self.last_length > 0
    }
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.inner.read(buffer)?, 0);
            for index in 0..count {
                let byte = buffer[index];
                let is_second_half =
                    std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n';
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                if buffer[kept] == b'\n' {
                    self.last_length = std::mem::take(&mut self.length);
                } else {
                    self.length += 1;
                }
                kept += usize::from(!is_second_half);
            }
            if self.length > LONGEST_LINE {
                return Err(io::Error::other(
                    "a line is longer than 1 MiB, which is the limit; is this a CSV file?",
                ));
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}
