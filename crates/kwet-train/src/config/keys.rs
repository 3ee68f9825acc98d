//! Every config key, with the values that it takes.

use std::fmt;

use kwet_game::MOST_MEN;
use kwet_model::Shape;
use toml::Value;

#[derive(Clone, Copy)]
pub(super) enum Takes {
    Text,
    Texts,
    Whole(i64, i64),
    Real(f64, f64),
    Width,
}

pub(super) struct Key {
    pub name: &'static str,
    pub takes: Takes,
    pub about: &'static str,
}

const fn key(name: &'static str, takes: Takes, about: &'static str) -> Key {
    Key { name, takes, about }
}

use Takes::{Real, Text, Texts, Whole, Width};

const SHARE: Takes = Real(0.0, 1.0);

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    key("rules", Text, "A preset with optional overrides. A run keeps its rules"),
    key("name", Text, "What reports call the rules"),
    key("seed", Whole(0, i64::MAX), "The same seed gives the same models at any thread count"),
    key("minutes", Real(0.0, 1e7), "This call's time"),
    key("generations", Whole(0, 1 << 40), "The total of generations to reach"),
    key("threads", Whole(1, 4096), "Threads to use"),

    key("init.model", Text, "The model, run or builtin that a new run starts from, as with --init; empty to start from nothing. A run keeps it"),
    key("init.checksum", Text, "That model's checksum. If it is given, no other model will do"),

    key("network.blocks", Whole(0, Shape::MAX_BLOCKS as i64), "Residual blocks, for a GPU; 0 is the sparse network, for a CPU. A run keeps them"),
    key("network.width", Width, "Hidden units, or a residual network's channels. A run keeps its width, but a new run can widen the sparse model that it starts from"),
    key("network.material_prior", Real(0.0, 2.0), "What a pawn adds to the logit of a win before any learning; 0 starts without knowledge"),

    key("selfplay.games_per_round", Whole(1, 100_000), "Games between one network and the next"),
    key("selfplay.games_in_flight", Whole(0, 65_536), "Games that a residual network plays at once on the device, in four batches; with 0, each thread plays one on the CPU"),
    key("selfplay.simulations", Whole(1, 100_000), "New simulations for each action"),
    key("selfplay.candidates", Whole(1, 1024), "Actions that each search begins with"),
    key("selfplay.value_scale", Real(0.001, 10.0), "How far values outweigh the policy in its target"),
    key("selfplay.least_range", Real(0.001, 2.0), "The least range of values that a policy target is scaled by"),
    key("selfplay.setup_temperature", Real(0.0001, 1.0), "How widely the set-up head spreads: a drop whose value trails by this is made e times less often"),
    key("selfplay.random_setup_share", SHARE, "The chance that a side's set-up is uniformly random"),
    key("selfplay.random_opening", Whole(0, 1000), "Up to this many random actions open the play"),
    key("selfplay.quiet_cap", Whole(1, 100_000), "Plies without progress that cut a game short"),
    key("selfplay.uncapped_share", SHARE, "The share of games that are never cut short"),

    key("search.exploration", Real(0.0, 100.0), "PUCT's constant below the root, in self-play"),
    key("search.exploration_growth", Real(0.0, 10.0), "The share by which it grows as visits double"),
    key("search.first_play_penalty", Real(-2.0, 2.0), "How much worse than its parent an untried action is taken to be"),
    key("search.optimism", Real(0.0, 10.0), "Added to an action's lead while exploring, over the square root of its visits"),
    key("search.policy_temperature", Real(0.1, 100.0), "Above 1, this keeps the policy from collapsing onto one action"),
    key("search.sharpness", Real(0.0, 1000.0), "How fast an action's say in its parent's value grows with its lead"),
    key("search.tree_megabytes", Whole(1, 65_536), "The cap on each game's tree"),

    key("targets.lambda", SHARE, "TD(lambda) over search values: 0 takes a position's own, 1 the game's result"),
    key("targets.result_share", SHARE, "The share of the result in every value target, besides"),
    key("targets.discount", Real(0.5, 1.0), "The share of a lead that each ply keeps, so that nearer wins are better"),
    key("targets.table_discount", Real(0.5, 1.0), "The same in an ending that the tables have"),

    key("tables.men", Whole(0, MOST_MEN as i64), "Endings of up to this many men get exact values from tables, which are built on first use"),
    key("tables.start_share", SHARE, "With tables, the share of games that start from a random position in them"),

    key("book.share", SHARE, "With --book, the share of games that start from it"),
    key("book.checksum", Text, "Names the book that the run keeps a copy of; empty for none"),

    key("replay.window", Whole(1, 1 << 32), "The cap on positions kept to train on; each takes about 150 bytes"),
    key("replay.window_share", SHARE, "The window is also no more than this share of the run's positions, since early games soon go stale"),
    key("replay.reuse", Real(0.01, 100.0), "How often a position is trained on, on average"),
    key("replay.batch", Whole(1, 16_384), "Positions in a training step"),

    key("optimiser.learning_rate", Real(0.0, 1.0), "AdamW's rate at the start"),
    key("optimiser.cooling_steps", Whole(1, 1 << 40), "The rate is divided by sqrt(1 + step / cooling_steps)"),
    key("optimiser.weight_decay", SHARE, "AdamW's decay"),
    key("optimiser.value_weight", Real(0.0, 1000.0), "The weight of the value's loss beside the policy's"),
    key("optimiser.averaging_steps", Whole(1, 1 << 40), "The weights that play are an average over this many steps"),
    key("optimiser.least_averaging_steps", Whole(1, 1 << 40), "A young run averages over a twentieth of its steps, but at least this many, which keeps it near the model that it started from"),

    key("generation.rounds", Whole(1, 1 << 20), "Rounds in a generation. The first has one, and each doubles up to this"),

    key("evaluation.opponents", Texts, "Players to meet after each generation; \"earlier\" is the model of half the age, and \"previous\" that of the generation before"),
    key("evaluation.games", Whole(0, 100_000), "Games against each"),
    key("evaluation.nodes", Whole(1, 1 << 30), "The model's simulations a move in those games"),

    key("storage.shard_megabytes", Whole(0, 1 << 40), "The cap on shards. Those in the replay window are always kept"),
    key("storage.models", Whole(1, 1 << 20), "The cap on earlier models, which are thinned evenly"),

    key("cluster.tasks", Whole(0, 10_000), "Tasks that share each round's games; 0 is one for each node of the allocation, and at least two"),
    key("cluster.retries", Whole(0, 100), "How often a round's missing tasks are tried again"),
    key("cluster.wait_minutes", Real(0.001, 1e6), "How long each try is waited for, the queue included"),

    key("slurm.partition", Text, "Where job arrays go. With it, they are used even inside an allocation"),
    key("slurm.account", Text, "Who pays for job arrays"),
    key("slurm.cpus_per_task", Whole(0, 4096), "0 gives each task of an array a whole node, and shares an allocation's CPUs evenly"),
    key("slurm.task_minutes", Whole(1, 1 << 20), "Slurm's time limit for a task"),
    key("slurm.options", Texts, "More flags for sbatch or srun"),
    key("slurm.program", Text, "The kwet that the nodes run, or a script that starts it; this one if empty"),
];

impl Takes {
    /// `value` as the config stores it, if it is one that the key takes.
    pub fn check(self, value: &Value) -> Option<Value> {
        let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
        // People write a million as 1e6.
        let whole = value.as_integer().or(number.filter(|real| real.fract() == 0.0).map(|real| real as i64));
        match self {
            Text => value.as_str().map(Value::from),
            Texts if value.is_str() => Some(Value::Array(vec![value.clone()])),
            Texts => {
                value.as_array().filter(|items| items.iter().all(Value::is_str)).cloned().map(Value::Array)
            }
            Whole(least, most) => whole.filter(|whole| (least..=most).contains(whole)).map(Value::from),
            Real(least, most) => number.filter(|real| (least..=most).contains(real)).map(Value::from),
            Width => whole
                .filter(|&whole| usize::try_from(whole).is_ok_and(Shape::is_valid_width))
                .map(Value::from),
        }
    }
}

impl fmt::Display for Takes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Text => write!(f, "text in quotes"),
            Texts => write!(f, "a list of texts in quotes"),
            Whole(least, most) => write!(f, "a whole number from {least} to {most}"),
            Real(least, most) => write!(f, "a number from {least} to {most}"),
            Width => write!(f, "a multiple of {} up to {}", Shape::WIDTH_STEP, Shape::MAX_WIDTH),
        }
    }
}
