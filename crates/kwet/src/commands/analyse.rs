//! `kwet analyse`

mod files;
mod graph;
mod judge;
mod report;

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use kwet_arena::parse_player;
use kwet_core::{PlayerError, PlayerSpec, Reviewer, Source};
use kwet_draw::plain;
use kwet_game::Rules;
use kwet_record::{Reader, Record};

use self::files::Files;
use self::report::Report;
use super::adaptation::Builtin;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::note;
use crate::progress::Progress;
use crate::target::Targets;

/// More than a real file has sets of rules, and few enough that their models fit in memory.
const MOST_REVIEWERS: usize = 32;

#[derive(clap::Args)]
pub struct Args {
    /// Games in PGN, PDN or book notation
    file: PathBuf,

    /// Read every game under these rules, whatever its tags say
    #[arg(long)]
    rules: Option<String>,

    /// The model that judges; `,nodes=N` and `,ms=N` are for each position [default: 25000 nodes of the stronger search]
    #[arg(long, value_name = "P", default_value = "builtin")]
    player: String,

    /// Write the annotated games here
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,

    /// Draw the evaluations here, as SVG [default: beside the annotated games]
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,

    /// Replace those files if they exist
    #[arg(long)]
    force: bool,

    /// With a node limit, the result is the same on any number [default: all cores]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

pub fn run(args: &Args, context: &Context<'_>) -> Outcome {
    super::flags::in_pool(args.threads.map(usize::from), || {
        let player = parse_player(&args.player)?;
        let unreadable = |error| Failure::BadInput(format!("cannot read {}: {error}", args.file.display()));
        let mut reader = Reader::new(File::open(&args.file).map_err(unreadable)?, context.registry.games());
        if let Some(rules) = &args.rules {
            reader = reader.with_rules(&context.game(rules)?);
        }
        let mut targets = Targets::new(args.force, context.inputs());
        targets.inputs.add(&args.file);
        targets.inputs.add_player(&player);
        let (files, stop) =
            (Files::plan(targets, args.pgn.as_deref(), args.graph.as_deref())?, interrupt::flag(context)?);
        let (reviewers, assumed) = Default::default();
        let mut run =
            Run { args, context, player, reviewers, assumed, files, games: 0, refused: 0, is_heard: true };
        let result = run.read(reader, &stop);
        // Whatever ended the reading, what has been written is closed properly.
        let finished = run.finish(result.is_ok());
        result.and(finished).and(interrupt::outcome(&stop))?;
        match run.refused {
            0 => Ok(()),
            refused => Err(Failure::BadInput(format!(
                "{refused} of {} games could not be analysed",
                refused + run.games
            ))),
        }
    })
}

/// One pass through a file. Each game is printed and written as soon as it is judged, so memory stays flat.
struct Run<'a> {
    args: &'a Args,
    context: &'a Context<'a>,
    player: PlayerSpec,
    /// One for each set of rules that the latest games had.
    reviewers: VecDeque<Reviewer>,
    /// The rules that the user has been told were assumed.
    assumed: Vec<Rules>,
    files: Files,
    games: u64,
    refused: u64,
    /// Whether standard output is still open.
    is_heard: bool,
}

impl Run<'_> {
    fn read(&mut self, reader: Reader<File>, stop: &AtomicBool) -> Outcome {
        for record in reader {
            match record {
                Ok(record) => self.analyse(record, stop)?,
                Err(error) => self.refuse(error),
            }
            if stop.load(Ordering::Relaxed) || !(self.is_heard || self.files.is_wanted()) {
                break;
            }
        }
        Ok(())
    }

    fn refuse(&mut self, problem: impl std::fmt::Display) {
        self.refused += 1;
        note(plain(&format!("error: {}, {problem}", self.args.file.display())));
    }

    /// The place among `reviewers` of the one for the rules of `record`, or `None` if the game is refused.
    fn reviewer_for(&mut self, record: &Record) -> Outcome<Option<usize>> {
        let rules = record.board.rules();
        if let Some(place) = self.reviewers.iter().position(|known| known.player().game().rules() == rules) {
            return Ok(Some(place));
        }
        let game = self.context.registry.games().game_under(rules)?;
        // Whoever asks for the bare policy wants the file read quickly.
        let adapts = *self.player.source() == Source::Builtin && self.player.limits().nodes != Some(1);
        let adapted = adapts.then(|| Builtin::of(&game, self.context)).transpose()?;
        match judge::reviewer(&self.player, &game, adapted.map(|builtin| builtin.model)) {
            Ok(reviewer) => {
                for warning in reviewer.player().warnings() {
                    note(format!("warning: {warning}, so it marks no move"));
                }
                self.reviewers.truncate(MOST_REVIEWERS - 1);
                self.reviewers.push_front(reviewer);
                Ok(Some(0))
            }
            // The file may also hold games of the model's own kind.
            Err(error @ PlayerError::Unsuitable { .. }) if self.player.path().is_some() => {
                self.refuse(format!("line {}: {error}", record.line));
                Ok(None)
            }
            Err(error) => Err(error.into()),
        }
    }

    fn analyse(&mut self, record: Record, stop: &AtomicBool) -> Outcome {
        let rules = record.board.rules();
        if record.rules_are_assumed && !self.assumed.contains(rules) {
            note(format!(
                "The game on line {} names no rules, so {rules} is assumed; --rules names others.",
                record.line
            ));
            self.assumed.push(rules.clone());
        }
        let Some(place) = self.reviewer_for(&record)? else { return Ok(()) };
        let reviewer = &self.reviewers[place];

        let (progress, positions) =
            (Mutex::new((Progress::new("positions"), 0)), record.board.turns().len() + 1);
        let review = judge::review(reviewer, &record.board, stop, || {
            let (progress, done) = &mut *progress.lock().expect("showing progress does not panic");
            *done += 1;
            progress.update(*done, *done as f64 / positions as f64);
        });
        drop(progress);
        let Some(review) = review else { return Ok(()) };

        let report = Report::new(self.games + self.refused + 1, record, review, reviewer.player());
        self.files.add(&report)?;
        self.games += 1;
        self.print(&match (self.context.output.json, self.games) {
            (true, 1) => format!("{{\"games\":[{}", report.json()),
            (true, _) => format!(",{}", report.json()),
            (false, 1) => report.to_string(),
            (false, _) => format!("\n{report}"),
        })
    }

    fn finish(&mut self, has_result: bool) -> Outcome {
        let finished = self.files.finish();
        if self.context.output.json && (has_result || self.games > 0) {
            let start = if self.games == 0 { "{\"games\":[" } else { "" };
            self.print(&format!("{start}],\"refused\":{}}}\n", self.refused))?;
        }
        finished
    }

    fn print(&mut self, text: &str) -> Outcome {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => self.is_heard = false,
            Err(error) => return Err(Failure::Other(format!("cannot write the result: {error}"))),
            Ok(()) => {}
        }
        Ok(())
    }
}
