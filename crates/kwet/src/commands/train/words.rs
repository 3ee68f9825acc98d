//! What `kwet train` says to people.

use std::fmt::Write;

use kwet_game::Rules;
use kwet_model::Experience;
use kwet_train::{Generation, GpuCheck, Job, Launcher, Losses, Strength, Summary};

use crate::command_line::path_word;
use crate::output::{count, elo_interval};

/// The first line of a call, for a run that has `experience`.
pub fn opening(rules: &Rules, job: &Job, experience: Experience) -> String {
    let (folder, generation) = (job.folder.display(), experience.generations);
    match job.overrides.generations() {
        Some(total) if total <= generation => format!(
            "Nothing was trained: {folder} is at generation {generation}, and --generations {total} is the total to \
             reach. Give a greater one, or --minutes alone."
        ),
        _ if experience.rounds > 0 => {
            format!("Resuming {rules} in {folder} after generation {generation}. Ctrl-C saves and stops.")
        }
        _ => format!("Training {rules} in {folder}. Ctrl-C saves and stops."),
    }
}

pub fn gpu_line(GpuCheck { name, output_error, gradient_error, .. }: &GpuCheck) -> String {
    let [outputs, gradients] = [output_error, gradient_error].map(|error| 100.0 * error);
    format!(
        "Using {name}. Its outputs are within {outputs:.2}% of the CPU's, and its gradients within {gradients:.1}%."
    )
}

pub fn generation_line(report: &Generation) -> String {
    let mut line = format!("gen {:<3}", report.generation);
    for result in &report.matches {
        let name =
            result.opponent_generation.map_or(result.opponent.clone(), |number| format!("gen {number}"));
        let _ = write!(line, " Elo {} v {name} |", elo_interval(&result.estimate));
    }
    let terms = |losses: &Losses| [Some(losses.value), losses.policy, losses.setup];
    let (trained, held_out) = (report.loss.as_ref().map(terms), report.held_out_loss.as_ref().map(terms));
    line.push_str(" loss (held out)");
    for (index, name) in ["value", "policy", "set-up"].into_iter().enumerate() {
        if let Some(loss) = trained.and_then(|terms| terms[index]) {
            let held_out =
                held_out.and_then(|terms| terms[index]).map_or("-".into(), |loss| format!("{loss:.3}"));
            let _ = write!(line, " {name} {loss:.3} ({held_out})");
        }
    }
    let activity = &report.activity;
    let (decisive, capped) = (100.0 * activity.decisive_share, 100.0 * activity.capped_share);
    let (plies, speed) = (activity.mean_plies, count(activity.sims_per_second));
    let end = if report.unfinished { " | cut short; the next call finishes its figures" } else { "" };
    format!("{line} | {decisive:.0}% decisive, {capped:.0}% capped, {plies:.0} plies | {speed} sims/s{end}")
}

fn strength_line(result: &Strength) -> String {
    let Strength { opponent, nodes, seed, wins, draws, losses, estimate, .. } = result;
    format!(
        "At {nodes} simulations against {opponent}: +{wins} ={draws} -{losses}, score {:.2} [{:.2}, {:.2}], Elo {} \
         (95% intervals, seed {seed})",
        estimate.score,
        estimate.score_low,
        estimate.score_high,
        elo_interval(estimate)
    )
}

pub fn closing(rules: &Rules, job: &Job, summary: &Summary) -> String {
    let experience = summary.experience;
    let mut text = format!(
        "{}: generation {}, {} games, {} positions\n",
        summary.model.display(),
        experience.generations,
        count(experience.games as f64),
        count(experience.positions as f64),
    );
    if let Some(result) = &summary.strength {
        let _ = writeln!(text, "{}", strength_line(result));
    }
    let opponent = if kwet_core::PlayerConfig::builtin_model(rules).is_ok() { "builtin" } else { "minimax" };
    let (kwet, run, rules) = (&job.program, path_word(&job.folder), rules.to_string());
    let (rules, launcher) =
        (shell_words::quote(&rules), if job.launcher == Launcher::Slurm { " --launcher slurm" } else { "" });
    let _ =
        writeln!(text, "\nNext:\n  train on:       {kwet} train {rules} --run {run}{launcher} --minutes 30");
    let _ = writeln!(text, "  meet {opponent}:   {kwet} match {rules} {run} {opponent}");
    if which::which("tensorboard").is_ok() {
        let _ = writeln!(text, "  see the curves: tensorboard --logdir {run}");
    }
    text
}
