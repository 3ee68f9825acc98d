//! The arguments of `kwet compare`.

use std::path::PathBuf;

use kwet_core::Setup;
use kwet_train::Launcher;

use crate::commands::study::Flags;

#[derive(clap::Args)]
pub struct Args {
    /// Sets of rules of one game, each a preset with optional overrides or a TOML file. One alone is described
    #[arg(required = true, num_args = 1..)]
    pub rules: Vec<String>,

    /// Minutes of training in all, shared equally among variants and seeds [default from nothing: 6]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    pub minutes: Option<f64>,

    /// Train each model for N generations, which gives the same models on any machine that is alike [default: 4]
    #[arg(long, value_name = "N", conflicts_with = "minutes")]
    pub generations: Option<u32>,

    /// Models to train for each variant [default: 8, or 3 from nothing]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=100))]
    pub seeds: Option<u16>,

    /// Start every model from the weights of a model or a run [default: builtin, under each variant's own rules]
    #[arg(long, value_name = "MODEL")]
    pub init: Option<PathBuf>,

    /// Start every model from nothing, as it does if --set names a network's size
    #[arg(long, conflicts_with = "init")]
    pub from_nothing: bool,

    /// What plays the training games: local or slurm
    #[arg(long, default_value = "local")]
    pub launcher: Launcher,

    /// Change a key of the training config, such as selfplay.simulations=64
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,

    /// Train nothing. Give one player for all variants, or equally many for each, variant by variant
    #[arg(long, value_name = "P", conflicts_with_all = ["minutes", "generations", "seeds", "init", "from_nothing", "launcher", "set"])]
    pub player: Vec<String>,

    /// Games of each variant at each search budget, shared among its models [default: enough to find 10 points of draws]
    #[arg(long, value_name = "N")]
    pub games: Option<u32>,

    /// The search budgets, the main one first [default: 400,100,25, or three times that where alpha-beta is stronger]
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    pub nodes: Option<Vec<u32>>,

    /// Models play endings of up to N men from tables [default: 3, or 4 in Kyar Kwet]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=kwet_game::MOST_MEN as i64))]
    pub table_men: Option<u8>,

    /// Compare only these pairs, each a baseline and a variant, by their places, such as A:B,C:D [default: every pair]
    #[arg(long, value_name = "A:B", value_delimiter = ',', value_parser = pair)]
    pub pairs: Vec<[usize; 2]>,

    /// How set-ups are drawn: head, random or a named opening [default: head for a model, or else random]
    #[arg(long)]
    pub setup: Option<Setup>,

    #[command(flatten)]
    pub flags: Flags,
}

fn pair(text: &str) -> Result<[usize; 2], &'static str> {
    match *text.trim().to_ascii_uppercase().as_bytes() {
        [a @ b'A'..=b'Z', b':', b @ b'A'..=b'Z'] => Ok([a, b].map(|letter| usize::from(letter - b'A'))),
        _ => Err("it takes the letters of two variants, such as A:B"),
    }
}
