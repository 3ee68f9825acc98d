//! One reviewed game, as a table, as JSON and as an annotated record.

use std::fmt;

use kwet_core::{Mark, PlayerConfig, Review, Score, Verdict};
use kwet_draw::plain;
use kwet_game::{Phase, Player};
use kwet_record::{Note, Record};
use serde_json::json;

const MARKS: [Mark; 3] = [Mark::Inaccuracy, Mark::Mistake, Mark::Blunder];

/// A turn in words.
pub struct Spelled {
    /// The move's number, as a book has it.
    pub number: usize,
    /// In SAN.
    pub played: String,
    /// Such as `mistake; Nf3 was better`, or empty.
    pub remark: String,
}

pub struct Report {
    number: u64,
    pub record: Record,
    pub review: Review,
    pub spelled: Vec<Spelled>,
    /// Each side's names, if the record shows its set-up.
    setups: [Option<Vec<&'static str>>; 2],
    judge: String,
    warnings: Vec<String>,
}

/// Such as `+0.35` or `#-2`, or the result once the game is won.
pub fn evaluation(score: Score) -> String {
    match score.mate {
        Some(0) => if score.value.lead > 0.0 { "1-0" } else { "0-1" }.to_owned(),
        Some(turns) => format!("#{turns}"),
        None => format!("{:+.2}", f64::from(score.centipawns) / 100.0),
    }
}

fn score_json(score: Score) -> serde_json::Value {
    let [win, draw, loss] = score.per_mille().map(|chance| f64::from(chance) / 1000.0);
    let expected = (f64::from(1.0 + score.value.lead) * 500.0).round() / 1000.0;
    json!({ "score": expected, "win": win, "draw": draw, "loss": loss, "cp": score.centipawns, "mate": score.mate })
}

impl Report {
    pub fn new(number: u64, record: Record, review: Review, judge: &PlayerConfig) -> Report {
        let (mut replay, mut spelled) = (record.board.restarted(), Vec::new());
        // Each side's arrangement is named as it stood after its last drop, or at the start if it made none.
        let mut setups = Player::BOTH.map(|side| replay.setup_names(side));
        for (turn, verdict) in record.board.turns().iter().zip(&review.verdicts) {
            let remark = match (verdict.mark, verdict.better.first()) {
                (Some(mark), Some(better)) => format!("{mark}; {} was better", replay.san(better)),
                _ => String::new(),
            };
            spelled.push(Spelled { number: replay.move_number(), played: replay.san(turn), remark });
            let is_drop = replay.phase() == Phase::Setup;
            replay.push(turn);
            if is_drop {
                setups[verdict.player.index()] = replay.setup_names(verdict.player);
            }
        }
        let (judge, warnings) = (judge.public_name().to_owned(), judge.warnings().to_vec());
        Report { number, record, review, spelled, setups, judge, warnings }
    }

    /// Before the first turn, and after each.
    pub fn scores(&self) -> impl Iterator<Item = Score> {
        [self.review.start].into_iter().chain(self.review.verdicts.iter().map(|verdict| verdict.score))
    }

    fn side(&self, player: Player) -> &'static str {
        self.record.board.rules().book().sides[player.index()]
    }

    fn name(&self, player: Player) -> Option<&str> {
        let tags: &[&str] = if player == Player::First { &["White", "Red"] } else { &["Black"] };
        tags.iter().find_map(|tag| self.record.tag(tag)).filter(|name| !matches!(name.trim(), "" | "?"))
    }

    pub fn title(&self) -> String {
        let [first, second] = Player::BOTH.map(|player| {
            self.name(player).unwrap_or(self.side(player)).chars().take(28).collect::<String>()
        });
        plain(&format!("Game {}: {first} v {second}, {}", self.number, self.record.result))
    }

    fn count(&self, player: Player, mark: Mark) -> usize {
        let is_it = |verdict: &&Verdict| (verdict.player, verdict.mark) == (player, Some(mark));
        self.review.verdicts.iter().filter(is_it).count()
    }

    pub fn json(&self) -> serde_json::Value {
        let evaluation = |(verdict, spelled): (&Verdict, &Spelled)| {
            let mut data = score_json(verdict.score);
            data["san"] = json!(spelled.played);
            data["move"] = json!(spelled.number);
            data["side"] = json!(self.side(verdict.player));
            data["cost"] = json!((f64::from(verdict.loss) * 1000.0).round() / 1000.0);
            data["mark"] = json!(verdict.mark.map(|mark| mark.to_string()));
            data["better"] = verdict.better.iter().map(|turn| turn.text.as_str()).collect();
            data
        };
        json!({
            "number": self.number,
            "line": self.record.line,
            "players": Player::BOTH.map(|player| self.name(player)),
            "result": self.record.result.to_string(),
            "rules": self.record.board.rules().to_string(),
            "rules_assumed": self.record.rules_are_assumed,
            "resolved_rules": self.record.board.rules().resolved(),
            "start_fen": self.record.board.start().fen(),
            "final_fen": self.record.board.fen(),
            "setups": self.setups,
            "moves": self.record.board.moves(),
            "start": score_json(self.review.start),
            "evaluations": self.review.verdicts.iter().zip(&self.spelled).map(evaluation).collect::<Vec<_>>(),
            "warnings": self.warnings,
        })
    }

    pub fn annotated(&self) -> String {
        let mut record = self.record.clone();
        let ours = format!("kwet {}, {}", env!("CARGO_PKG_VERSION"), self.judge);
        let theirs = self.record.tag("Annotator").into_iter().flat_map(|names| names.split("; "));
        let theirs = theirs.filter(|name| !matches!(name.trim(), "" | "?") && *name != ours);
        record.set_tag("Annotator", Vec::from_iter(theirs.chain([&*ours])).join("; "));
        if !self.warnings.is_empty() {
            record.set_tag("AnnotatorWarning", self.warnings.join("; "));
        }
        for (tag, names) in ["WhiteOpening", "BlackOpening"].into_iter().zip(&self.setups) {
            if let Some(names) = names.as_ref().filter(|names| !names.is_empty() && record.tag(tag).is_none())
            {
                record.set_tag(tag, names.join(", "));
            }
        }
        let note = |(verdict, spelled): (&Verdict, &Spelled)| {
            let mut note = Note::default();
            note.nag = verdict.mark.map(|mark| match mark {
                Mark::Inaccuracy => 6,
                Mark::Mistake => 2,
                Mark::Blunder => 4,
            });
            if verdict.score.mate != Some(0) {
                let score = evaluation(verdict.score);
                note.comment = format!("[%eval {}] ", score.trim_start_matches('+'));
            }
            note.comment += &spelled.remark;
            note.better.clone_from(&verdict.better);
            note
        };
        let notes: Vec<_> = self.review.verdicts.iter().zip(&self.spelled).map(note).collect();
        record.to_text(&notes)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title())?;
        let (rules, assumed) =
            (self.record.board.rules(), if self.record.rules_are_assumed { " (assumed)" } else { "" });
        writeln!(f, "Rules: {rules}{assumed}. Evaluations are {}'s.", self.side(Player::First))?;
        self.warnings.iter().try_for_each(|warning| writeln!(f, "Warning: {warning}"))?;
        for (player, names) in Player::BOTH.into_iter().zip(&self.setups) {
            if let Some(names) = names {
                let names = if names.is_empty() { "it has no name".into() } else { names.join(", ") };
                writeln!(f, "{}'s set-up: {names}", self.side(player))?;
            }
        }
        let width = self.spelled.iter().map(|spelled| spelled.played.len()).max().unwrap_or(0).max(4);
        writeln!(f, "\nmove  side   {:width$}    eval   win  draw  loss", "")?;
        let row = |f: &mut fmt::Formatter<'_>,
                   number: &str,
                   side: &str,
                   played: &str,
                   score: Score,
                   remark: &str| {
            let [win, draw, loss] = score.per_mille().map(|chance| (chance + 5) / 10);
            let score = evaluation(score);
            let row = format!(
                "{number:>4}  {side:5}  {played:width$}  {score:>6}  {win:3}%  {draw:3}%  {loss:3}%  {remark}"
            );
            writeln!(f, "{}", row.trim_end())
        };
        row(f, "", "", "", self.review.start, "")?;
        for (verdict, spelled) in self.review.verdicts.iter().zip(&self.spelled) {
            row(
                f,
                &spelled.number.to_string(),
                self.side(verdict.player),
                &spelled.played,
                verdict.score,
                &spelled.remark,
            )?;
        }
        writeln!(f, "\n       inaccuracies  mistakes  blunders")?;
        for player in Player::BOTH {
            let [inaccuracies, mistakes, blunders] = MARKS.map(|mark| self.count(player, mark));
            writeln!(f, "{:5}  {inaccuracies:12}  {mistakes:8}  {blunders:8}", self.side(player))?;
        }
        Ok(())
    }
}
