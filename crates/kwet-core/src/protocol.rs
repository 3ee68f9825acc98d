//! The lines of an engine protocol, in either direction.

use std::io::{BufReader, Read};

use kwet_game::MAX_LINE_BYTES;

/// What is kept of a line that is too long.
const START_BYTES: usize = 40;

/// One line, without its end or the space around it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProtocolLine {
    /// Only the start, if the line is too long.
    pub text: String,
    /// Whether it is over 64 KB.
    pub is_too_long: bool,
}

/// The lines of `input`, which may end in LF, CR or both. Each comes as soon as it has ended or passed the limit.
pub fn protocol_lines(input: impl Read) -> impl Iterator<Item = ProtocolLine> {
    let is_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let (mut previous, mut is_too_long) = (0, false);
    let bytes = BufReader::new(input).bytes().map_while(Result::ok);
    let mut bytes =
        bytes.filter(move |&byte| [std::mem::replace(&mut previous, byte), byte] != *b"\r\n").peekable();
    std::iter::from_fn(move || {
        if is_too_long {
            bytes.find(is_end)?;
        }
        bytes.peek()?;
        let mut line =
            Vec::from_iter(bytes.by_ref().take_while(|byte| !is_end(byte)).take(MAX_LINE_BYTES + 1));
        is_too_long = line.len() > MAX_LINE_BYTES;
        if is_too_long {
            line.truncate(START_BYTES);
        }
        let text = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
        Some(ProtocolLine { text, is_too_long })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_line_end_will_do_and_a_long_line_spoils_only_itself() {
        let input =
            format!("a\r\nb\rc\n\n{}\r{}\rd", "x".repeat(MAX_LINE_BYTES), "y".repeat(2 * MAX_LINE_BYTES));
        let lines =
            Vec::from_iter(protocol_lines(input.as_bytes()).map(|line| (line.text.len(), line.is_too_long)));
        let short = (1, false);
        assert_eq!(
            lines,
            [short, short, short, (0, false), (MAX_LINE_BYTES, false), (START_BYTES, true), short]
        );
    }
}
