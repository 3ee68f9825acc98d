//! Writing out the newest self-play games. One shard is in memory at a time.

use std::io::Write;
use std::path::{Path, PathBuf};

use kwet_selfplay::Shard;
use kwet_study::counted;
use kwet_train::RunFiles;
use serde_json::json;

use super::Args;
use crate::context::Context;
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::target::Targets;

/// The shards that hold the newest `games`, oldest first, each with the number of its games to take.
fn newest(shards: Vec<PathBuf>, games: u64) -> Outcome<Vec<(PathBuf, usize)>> {
    let (mut taken, mut left) = (Vec::new(), games);
    for path in shards.into_iter().rev() {
        if left == 0 {
            break;
        }
        let count = left.min(Shard::load(&path)?.games.len() as u64);
        taken.push((path, count as usize));
        left -= count;
    }
    taken.reverse();
    Ok(taken)
}

pub fn write(path: &Path, args: &Args, file: &Path, context: &Context<'_>) -> Outcome {
    let shards = RunFiles::of(path).map_or_else(|| vec![path.into()], |run| run.shards);
    let shards = newest(shards, args.games)?;
    if shards.is_empty() {
        return Err(Failure::bad_input(format!("{} has no self-play games", path.display())));
    }
    let mut targets = Targets::new(args.force, context.inputs());
    targets.inputs.add(path);
    let (mut target, stop, mut written) = (targets.plan(file)?, interrupt::flag(context)?, 0);
    for (path, count) in shards {
        let shard = Shard::load(&path)?;
        let game = context.registry.typed(context.stored_game(&shard.rules)?.rules())?;
        for index in shard.games.len().saturating_sub(count)..shard.games.len() {
            interrupt::outcome(&stop)?;
            let annotated = game
                .annotated(&shard, index)
                .map_err(|fault| Failure::BadInput(fault).within(path.display()))?;
            target.write(|file| file.write_all(annotated.to_text().as_bytes()))?;
            written += 1;
        }
    }
    let text = format!("Wrote {} to {}", counted(written, "game"), file.display());
    context.output.result(&json!({ "games": written, "pgn": file.to_string_lossy() }), text)
}
