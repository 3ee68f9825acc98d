//! What `kwet train` says to people.

use std::fmt::Write;

use kwet_game::Rules;
use kwet_model::Experience;
use kwet_train::{Generation, GpuCheck, Job, Launcher, Strength, Summary};

use crate::command_line::path_word;
use crate::output::{count, elo};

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

/// Such as `+412 [+331, +493]`. An end that the games leave open is a question mark.
fn rating(report: &Generation) -> Option<String> {
    let [middle, low, high] =
        [Some(report.rating?), report.rating_low, report.rating_high].map(|figure| elo(figure, "?"));
    Some(format!("{middle} [{low}, {high}]"))
}

/// It fits 80 columns.
pub fn generation_line(report: &Generation) -> String {
    let (activity, games) = (&report.activity, count(report.games as f64));
    let rating = match rating(report) {
        _ if report.unfinished => " rated by the next call".into(),
        rating => rating.map_or(String::new(), |rating| format!(" Elo {rating:<19}")),
    };
    let (won, capped, speed) =
        (100.0 * activity.decisive_share, 100.0 * activity.capped_share, count(activity.sims_per_second));
    format!(
        "gen {:<3} {games:>5} games {rating} {won:>2.0}% won {capped:>2.0}% capped {speed:>5} sims/s",
        report.generation
    )
}

fn strength_line(result: &Strength) -> String {
    let Strength { opponent, nodes, seed, wins, draws, losses, estimate, .. } = result;
    format!(
        "At {nodes} simulations against {opponent}: +{wins} ={draws} -{losses}, score {:.2} [{:.2}, {:.2}] (seed {seed})",
        estimate.score, estimate.score_low, estimate.score_high,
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
    if let Some((rating, zero)) =
        summary.newest.as_ref().and_then(|newest| rating(newest).zip(newest.rating_zero.as_ref()))
    {
        let _ = writeln!(text, "Rating: {rating} Elo against {zero}. Brackets are 95% intervals");
    }
    if let Some(result) = &summary.strength {
        let _ = writeln!(text, "{}", strength_line(result));
    }
    let opponent = if kwet_core::PlayerConfig::builtin_model(rules).is_ok() { "builtin" } else { "minimax" };
    let (kwet, run, rules) = (&job.program, path_word(&job.folder), rules.to_string());
    let (rules, launcher) = (
        crate::command_line::word(&rules),
        if job.launcher == Launcher::Slurm { " --launcher slurm" } else { "" },
    );
    let _ =
        writeln!(text, "\nNext:\n  train on:       {kwet} train {rules} --run {run}{launcher} --minutes 30");
    let _ = writeln!(text, "  meet {opponent}:   {kwet} match {rules} {run} {opponent}");
    let _ = writeln!(text, "  see the run:    open {} in a browser", summary.report.display());
    text
}
