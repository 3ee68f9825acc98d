//! Bytes to numbered lines.

use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use kwet_store::Kind;

use crate::error::{MAX_RECORD_BYTES, Problem, ReadError};

pub(crate) struct Line {
    pub number: u64,
    /// Cut off just past the record limit.
    pub text: String,
}

/// Ends after its first error.
pub(crate) struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    number: u64,
    after_return: bool,
    was_cut: bool,
    failed: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        let input =
            BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input));
        Lines { input, number: 0, after_return: false, was_cut: false, failed: false }
    }

    /// `BufRead::lines` has no length limit, and does not know a lone carriage return.
    fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) => return Ok(Some(bytes).filter(|bytes| !bytes.is_empty())),
                other => other?,
            };
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            if !self.was_cut {
                bytes.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            }
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.input.consume(used);
            if end.is_some() && !std::mem::take(&mut self.was_cut) {
                return Ok(Some(bytes));
            }
            if bytes.len() > MAX_RECORD_BYTES {
                self.was_cut = true;
                return Ok(Some(bytes));
            }
        }
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<Line, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        self.number += 1;
        let problem = match self.read().transpose()? {
            Err(error) => Problem::Io(error),
            Ok(bytes)
                if self.number == 1
                    && let Some(kind) = other_file(&bytes) =>
            {
                Problem::OtherFile(kind)
            }
            Ok(bytes) if bytes.contains(&0) => Problem::NotText,
            Ok(bytes) => return Some(Ok(Line { number: self.number, text: decoded(&bytes) })),
        };
        self.failed = true;
        Some(Err(problem.at(self.number)))
    }
}

/// What a file that starts so is, if it is known and is no plain text.
fn other_file(start: &[u8]) -> Option<String> {
    if let Some(kind) = Kind::of_file(start) {
        return Some(format!("one of kwet's {} files", kind.name()));
    }
    // A few magic numbers are two plain letters, with which a title might start.
    let is_binary = start.iter().any(|&byte| byte < 9) || start.starts_with(b"%") || start.starts_with(b"{");
    let kind = infer::get(start).filter(|_| is_binary)?;
    let cure = if matches!(kind.extension(), "gz" | "bz2" | "xz" | "zst" | "7z") {
        " that needs unpacking"
    } else {
        ""
    };
    Some(format!("a .{} file ({}){cure}", kind.extension(), kind.mime_type()))
}

/// Collections mix UTF-8 with the PGN standard's Latin-1, so the detector gets each line afresh. A Western domain
/// is its way to be told that Latin-1 is the likeliest old encoding.
fn decoded(line: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(line, true);
    detector.guess(Some(b"fr"), Utf8Detection::Allow).decode_without_bom_handling(line).0.into()
}

/// Joined files leave byte-order marks and DOS end marks between their games.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}
