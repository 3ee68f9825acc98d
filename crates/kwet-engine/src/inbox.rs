//! Lines from the front end, read on a thread of their own so that a search can look for them without waiting.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Instant;

use kwet_game::MAX_LINE_BYTES;

/// The most lines that wait in either queue.
const MOST_WAITING: usize = 256;

pub(crate) struct Line {
    /// Never blank. Only the start, if the line is too long.
    pub text: String,
    pub is_too_long: bool,
}

impl Line {
    /// The first word, and the rest.
    pub fn split(&self) -> (&str, &str) {
        split_word(&self.text)
    }
}

pub(crate) fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim_start())
}

pub(crate) struct Inbox {
    incoming: Receiver<Line>,
    /// Lines that came during a search, and wait for its end.
    deferred: VecDeque<Line>,
    /// Deferred lines that the present search has not looked at. They come after `deferred`.
    unheard: VecDeque<Line>,
    is_closed: bool,
    /// When the engine last stopped being idle, which is about when the front end started its clock.
    pub woken: Instant,
}

fn read_lines(input: impl Read, lines: &SyncSender<Line>) -> Option<()> {
    let (mut input, mut bytes) = (BufReader::new(input), Vec::new());
    loop {
        bytes.clear();
        let with_line_end = MAX_LINE_BYTES as u64 + 2;
        input.by_ref().take(with_line_end).read_until(b'\n', &mut bytes).ok().filter(|&count| count > 0)?;
        let is_cut = bytes.len() as u64 == with_line_end && !bytes.ends_with(b"\n");
        let is_too_long = is_cut || bytes.trim_ascii_end().len() > MAX_LINE_BYTES;
        bytes.truncate(if is_too_long { 40 } else { bytes.len() });
        let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
        if !text.is_empty() {
            lines.send(Line { text, is_too_long }).ok()?;
        }
        if is_cut {
            input.skip_until(b'\n').ok()?;
        }
    }
}

impl Inbox {
    pub fn new(input: impl Read + Send + 'static) -> io::Result<Inbox> {
        let (sender, incoming) = sync_channel(MOST_WAITING);
        std::thread::Builder::new().spawn(move || read_lines(input, &sender))?;
        Ok(Inbox {
            incoming,
            deferred: VecDeque::new(),
            unheard: VecDeque::new(),
            is_closed: false,
            woken: Instant::now(),
        })
    }

    /// The next line to obey, or `None` at the end of the input.
    pub fn next(&mut self) -> Option<Line> {
        let line = self.deferred.pop_front().or_else(|| self.fresh(true));
        self.woken = Instant::now();
        line
    }

    /// A line that has not been looked at yet.
    pub fn fresh(&mut self, wait: bool) -> Option<Line> {
        if let Some(line) = self.unheard.pop_front() {
            return Some(line);
        }
        let line = if wait {
            self.incoming.recv().map_err(Into::into)
        } else if self.deferred.len() < MOST_WAITING {
            self.incoming.try_recv()
        } else {
            return None;
        };
        self.is_closed |= matches!(line, Err(std::sync::mpsc::TryRecvError::Disconnected));
        line.ok()
    }

    /// Lets a new search hear the lines that an earlier one put off, since a `stop` may be among them.
    pub fn rehear(&mut self) {
        self.deferred.append(&mut self.unheard);
        std::mem::swap(&mut self.deferred, &mut self.unheard);
    }

    /// Starts the clock again, and returns when it last started.
    pub fn restart(&mut self) -> Instant {
        std::mem::replace(&mut self.woken, Instant::now())
    }

    pub fn defer(&mut self, line: Line) {
        self.deferred.push_back(line);
    }

    pub fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }

    /// Whether a search without limits should end: more is to be done, or nobody is left to stop it.
    pub fn ends_open_search(&self) -> bool {
        self.is_closed || self.has_deferred()
    }
}
