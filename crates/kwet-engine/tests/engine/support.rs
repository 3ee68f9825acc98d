//! A front end that talks to an engine on another thread.

use std::io::{BufRead, BufReader, PipeWriter, Write, pipe};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use kwet_arena::{load_own_player, parse_player};
use kwet_core::{AnyGame, PlayerConfig, PlayerError, PlayerSpec, Registry, Source};
use kwet_engine::{Startup, serve};
use kwet_game::{Game, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_model::{Experience, Model, Weights};
use kwet_sittuyin::Sittuyin;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

fn material_model<G: Game>() -> Model {
    let weights = Weights::untrained::<G>(32, 0.2, &mut seeded_rng(1, &[]));
    Model::new(G::named(G::RULEBOOK.game).unwrap().rules(), &weights, Experience::default())
}

pub fn model_path(game: &str) -> PathBuf {
    static WRITTEN: Once = Once::new();
    let path = |game: &str| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("material, {game}.kwet"));
    WRITTEN.call_once(|| {
        for model in [material_model::<Sittuyin>(), material_model::<Maya>(), material_model::<KyarKwet>()] {
            std::fs::write(path(model.game()), model.to_bytes()).unwrap();
        }
    });
    path(game)
}

/// `builtin` stands for the game's material model.
fn load(player: &PlayerSpec, game: &AnyGame) -> Result<PlayerConfig, PlayerError> {
    match player.source() {
        Source::Builtin => {
            load_own_player(&player.clone().with_path(&model_path(game.rules().book().game)), game)
        }
        _ => load_own_player(player, game),
    }
}

pub struct FrontEnd {
    input: Option<PipeWriter>,
    lines: Receiver<String>,
}

impl FrontEnd {
    pub fn new(rules: &str) -> FrontEnd {
        FrontEnd::with_player(rules, "builtin")
    }

    pub fn with_player(rules: &str, player: &str) -> FrontEnd {
        let registry = Registry::standard();
        let (game, player) = (registry.game(rules).unwrap(), parse_player(player).unwrap());
        let ((commands, input), (answers, mut output)) = (pipe().unwrap(), pipe().unwrap());
        thread::spawn(move || {
            let (first, mut startup) = (load(&player, &game).unwrap(), Startup::new(&registry, player));
            (startup.parse, startup.load) = (parse_player, load);
            serve(first, startup, commands, &mut output).unwrap();
            writeln!(output, "(ended)").unwrap();
        });
        let (sender, lines) = channel();
        thread::spawn(move || {
            BufReader::new(answers).lines().for_each(|line| drop(sender.send(line.unwrap())))
        });
        FrontEnd { input: Some(input), lines }
    }

    pub fn send(&mut self, lines: impl AsRef<[u8]>) {
        self.input.as_mut().unwrap().write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
    }

    /// Sends `lines`, and returns the answers up to the first that starts with `last`.
    pub fn ask(&mut self, lines: &str, last: &str) -> Vec<String> {
        self.send(lines);
        self.until(last)
    }

    pub fn until(&mut self, last: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(last)) {
            lines.push(
                self.lines.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no {last:?} in {lines:#?}")),
            );
        }
        lines
    }

    /// Closes the engine's input, and returns all that it says before it ends.
    pub fn close(mut self) -> Vec<String> {
        self.input = None;
        self.until("(ended)")
    }
}

/// The word after `name` in the last line that has it.
pub fn field<'a>(lines: &'a [String], name: &str) -> &'a str {
    let in_line = |line: &'a String| line.split(' ').skip_while(|word| *word != name).nth(1);
    lines.iter().rev().find_map(in_line).unwrap_or_else(|| panic!("no {name:?} in {lines:#?}"))
}

pub fn mentions(lines: &[String], text: &str) -> bool {
    lines.iter().any(|line| line.contains(text))
}
