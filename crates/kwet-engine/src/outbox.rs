//! Lines to the front end.

use std::io::{self, Write};

pub(crate) struct Outbox<'a> {
    pub output: &'a mut dyn Write,
    pub remark_prefix: &'static str,
    pub error: Option<io::Error>,
}

/// Text that may quote the user, made safe to end a protocol line with.
pub(crate) fn one_line(text: &str) -> String {
    const MOST: usize = 500;
    let plain = text.chars().map(|c| if c.is_control() || c.is_whitespace() { ' ' } else { c });
    plain.take(MOST).collect()
}

impl Outbox<'_> {
    pub fn send(&mut self, line: &str) {
        if self.error.is_none() {
            self.error = self
                .output
                .write_all(format!("{line}\n").as_bytes())
                .and_then(|()| self.output.flush())
                .err();
        }
    }

    /// Says something that the front end need not understand.
    pub fn remark(&mut self, text: &str) {
        self.send(&format!("{} {}", self.remark_prefix, one_line(text)));
    }
}
