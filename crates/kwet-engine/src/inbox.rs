//! Lines from the front end, read on a thread of their own so that a search can look for them without waiting.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::Instant;

use kwet_core::{ProtocolLine, protocol_lines};

/// The most lines that wait in either queue.
const MOST_WAITING: usize = 256;

/// The first word, and the rest.
pub(crate) fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim_start())
}

pub(crate) struct Inbox {
    incoming: Receiver<ProtocolLine>,
    /// Lines that came during a search, and wait for its end.
    deferred: VecDeque<ProtocolLine>,
    /// Deferred lines that the present search has not looked at. They come after `deferred`.
    unheard: VecDeque<ProtocolLine>,
    is_closed: bool,
    /// When the engine last stopped being idle, which is about when the front end started its clock.
    pub woken: Instant,
}

impl Inbox {
    pub fn new(input: impl Read + Send + 'static) -> io::Result<Inbox> {
        let (sender, incoming) = sync_channel(MOST_WAITING);
        std::thread::Builder::new().spawn(move || {
            protocol_lines(input).filter(|line| !line.text.is_empty()).try_for_each(|line| sender.send(line))
        })?;
        Ok(Inbox {
            incoming,
            deferred: VecDeque::new(),
            unheard: VecDeque::new(),
            is_closed: false,
            woken: Instant::now(),
        })
    }

    /// The next line to obey, or `None` at the end of the input.
    pub fn next(&mut self) -> Option<ProtocolLine> {
        let line = self.deferred.pop_front().or_else(|| self.fresh(true));
        self.woken = Instant::now();
        line
    }

    /// A line that has not been looked at yet.
    pub fn fresh(&mut self, wait: bool) -> Option<ProtocolLine> {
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

    pub fn defer(&mut self, line: ProtocolLine) {
        self.deferred.push_back(line);
    }

    /// Makes `line` the next again.
    pub fn put_back(&mut self, line: ProtocolLine) {
        self.deferred.push_front(line);
    }

    pub fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }

    /// Whether a search without limits should end: more is to be done, or nobody is left to stop it.
    pub fn ends_open_search(&self) -> bool {
        self.is_closed || self.has_deferred()
    }
}
