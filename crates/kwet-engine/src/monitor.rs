//! Listening to the front end while a search runs.

use std::time::{Duration, Instant};

use kwet_core::{Monitor, Progress, ProtocolLine, SearchResult};

use crate::inbox::Inbox;
use crate::options::Options;
use crate::outbox::Outbox;

const FIRST_REPORT: Duration = Duration::from_millis(100);

/// What a line that comes during a search means for it.
pub(crate) enum Reaction {
    /// It has been dealt with.
    None,
    /// It waits for the search to end.
    Defer,
    Stop,
    /// The search ends with no answer, and then the line is obeyed.
    Abandon,
    PonderHit,
    Quit,
}

/// The part of a protocol that is active during a search.
pub(crate) trait Listener {
    fn hear(&self, line: &ProtocolLine, out: &mut Outbox<'_>) -> Reaction;
    fn report(&self, result: &SearchResult, elapsed: Duration, options: &Options, out: &mut Outbox<'_>);
}

/// One search's conversation with the front end.
pub(crate) struct SearchMonitor<'s, 'a> {
    listener: &'s dyn Listener,
    options: &'s Options,
    inbox: &'s mut Inbox,
    out: &'s mut Outbox<'a>,
    started: Instant,
    next_report: Duration,
    /// When the clock started; `None` while pondering.
    clock_started: Option<Instant>,
    /// Whether only the front end can end the search.
    is_open_ended: bool,
    ending: Option<Reaction>,
}

impl<'s, 'a> SearchMonitor<'s, 'a> {
    pub fn new(
        listener: &'s dyn Listener,
        options: &'s Options,
        inbox: &'s mut Inbox,
        out: &'s mut Outbox<'a>,
    ) -> Self {
        inbox.rehear();
        let started = inbox.woken;
        SearchMonitor {
            listener,
            options,
            inbox,
            out,
            started,
            next_report: FIRST_REPORT,
            clock_started: Some(started),
            is_open_ended: false,
            ending: None,
        }
    }

    pub fn waiting(self, is_pondering: bool, is_open_ended: bool) -> Self {
        SearchMonitor { clock_started: self.clock_started.filter(|_| !is_pondering), is_open_ended, ..self }
    }

    /// Reports the result. If the answer has to wait for the front end, this waits. Returns what ended the search,
    /// if a line did.
    pub fn finish(mut self, result: &SearchResult, is_infinite: bool) -> Option<Reaction> {
        if !matches!(self.ending, Some(Reaction::Abandon | Reaction::Quit)) {
            self.listener.report(result, self.started.elapsed(), self.options, self.out);
        }
        while self.ending.is_none() && (is_infinite || self.clock_started.is_none()) {
            let wait = !self.inbox.ends_open_search();
            self.listen(wait);
        }
        self.ending
    }

    /// Deals with a new line, if there is one, and returns whether the search must end.
    fn listen(&mut self, wait: bool) -> bool {
        if let Some(line) = self.inbox.fresh(wait) {
            match self.listener.hear(&line, self.out) {
                Reaction::None => {}
                Reaction::Defer => self.inbox.defer(line),
                Reaction::PonderHit => drop(self.clock_started.get_or_insert_with(Instant::now)),
                ending => {
                    // A `stop` is also meant for any search that is waiting its turn.
                    if matches!(ending, Reaction::Abandon) || self.inbox.has_deferred() {
                        self.inbox.defer(line);
                    }
                    self.ending = Some(ending);
                }
            }
        }
        let is_open = self.is_open_ended || self.clock_started.is_none();
        if self.out.error.is_some() || (is_open && self.inbox.ends_open_search()) {
            self.ending.get_or_insert(Reaction::Stop);
        }
        self.ending.is_some()
    }
}

impl Monitor for SearchMonitor<'_, '_> {
    fn elapsed(&self) -> Option<Duration> {
        self.clock_started.map(|started| started.elapsed())
    }

    fn should_stop(&mut self, progress: Progress<'_>) -> bool {
        if self.listen(false) {
            return true;
        }
        let elapsed = self.started.elapsed();
        if elapsed >= self.next_report {
            self.next_report = elapsed + elapsed.min(Duration::from_secs(1));
            self.listener.report(&progress.result(), elapsed, self.options, self.out);
        }
        false
    }
}
