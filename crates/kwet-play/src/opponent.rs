//! The player across the board, who also gives advice.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use kwet_arena::{Entrant, Limits, PlayerError, PlayerSpec, Seat, Setup, Transcript};
use kwet_engine::{Request, Skill, Thinker, Variation};
use kwet_game::{Game, Phase, Position, SeededRng, Turn, seeded_rng};

use crate::Options;

const TIME_FOR_A_TURN: Duration = Duration::from_secs(1);
const TREE_MEGABYTES: u32 = 128;

pub(crate) struct Opponent<G: Game> {
    player: Entrant<G>,
    /// The player if it is a model, and otherwise `builtin`.
    adviser: Entrant<G>,
    /// The player's trees. Advice never uses them, or asking for it would make a low level stronger.
    thinker: Option<Thinker<G>>,
    threads: usize,
    nodes: Option<u32>,
    time: Duration,
}

impl<G: Game> Opponent<G> {
    pub fn new(game: &G, options: &Options) -> Result<Self, PlayerError> {
        let (spec, builtin) = (&options.player, "builtin".parse::<PlayerSpec>()?);
        if spec.is_outside() {
            let reason = "it is an outside engine".into();
            return Err(PlayerError::Unsuitable { player: spec.to_string(), reason });
        }
        let is_other_game = G::RULEBOOK.game != options.rules.book().game;
        let mut player = match Entrant::new(spec, game) {
            Err(PlayerError::Unsuitable { .. }) if is_other_game => Entrant::new(&builtin, game)?,
            entered => entered?,
        };
        let is_model = player.model().is_some();
        if is_model && !spec.has_setup() && game.phase(&game.start()) == Phase::Setup {
            player = player.with_setup(Setup::HEAD)?;
        }
        let limits = if spec.is_limited() { spec.limits() } else { Limits::default() };
        Ok(Opponent {
            adviser: if is_model { player.clone() } else { Entrant::new(&builtin, game)? },
            player,
            thinker: None,
            threads: options.threads,
            nodes: limits.nodes,
            time: limits.time.unwrap_or(TIME_FOR_A_TURN),
        })
    }

    pub fn player(&self) -> &Entrant<G> {
        &self.player
    }

    /// Frees the memory of its trees.
    pub fn rest(&mut self) {
        self.thinker = None;
    }

    /// The player's turn in a game that is not over. Set-ups are drawn and not searched, so that they vary.
    pub fn choose(&mut self, transcript: &Transcript<G>, skill: Skill, seed: u64) -> Turn {
        let position = transcript.position();
        let mut rng = seeded_rng(seed, &[position.plies() as u64]);
        let chosen = self.player.arrange(position, &mut rng).or_else(|| {
            if self.player.model().is_none() {
                return self.choose_without_a_model(transcript, skill, &mut rng);
            }
            let mut request = Request::default();
            (request.skill, request.seed) = (skill, seed);
            let is_forced = position.game().count_turns(position.state(), &mut Vec::new()) == 1;
            request.simulations = if is_forced { Some(1) } else { self.nodes.map(u64::from) };
            let mut thinker = self.thinker.take().unwrap_or_else(|| self.new_thinker());
            let choice = think(&mut thinker, position, &request, self.time);
            self.thinker = Some(thinker);
            position.game().parse_turn(position.state(), &choice?.turns[0]).ok()
        });
        chosen.expect("a game that is not over has a legal turn")
    }

    fn choose_without_a_model(
        &self,
        game: &Transcript<G>,
        skill: Skill,
        rng: &mut SeededRng,
    ) -> Option<Turn> {
        let mut limits = Limits::default();
        limits.nodes = self.nodes.into_iter().chain(skill.simulations().map(|count| count as u32)).min();
        limits.time = Some(self.time);
        Some(Seat::new(&self.player).choose(game, &limits, rng, &|| false).ok()??.turn)
    }

    /// The best line for the mover, in a game that is not over, after `share` of the time for a turn.
    pub fn advise(&self, position: &Position<G>, share: f32) -> Variation {
        let mut request = Request::default();
        request.simulations = self.nodes.map(u64::from);
        let advice = think(&mut self.new_thinker(), position, &request, self.time.mul_f32(share));
        advice.expect("a game that is not over has a legal turn")
    }

    /// The set-up head, to arrange the user's pieces. `None` in a game without one.
    pub fn arranger(&self, setup: Setup) -> Option<Entrant<G>> {
        self.adviser.clone().with_setup(setup).ok()
    }

    fn new_thinker(&self) -> Thinker<G> {
        let (network, mut settings) = self.adviser.model().expect("the adviser is a model");
        settings.tree_megabytes = settings.tree_megabytes.min(TREE_MEGABYTES);
        Thinker::new(&network, settings, self.threads)
    }
}

fn think<G: Game>(
    thinker: &mut Thinker<G>,
    position: &Position<G>,
    request: &Request,
    time: Duration,
) -> Option<Variation> {
    let begun = Instant::now();
    let watch = |_: &kwet_engine::Progress<'_>| {
        if begun.elapsed() < time { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    thinker.think(position, request, watch).choice
}
