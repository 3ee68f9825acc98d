//! A player, loaded and checked for one game.

use std::sync::atomic::{AtomicBool, Ordering};

use kwet_game::{Game, Phase, Position, SeededRng, Turn};
use kwet_model::{Model, Network};
use kwet_search::Settings;

use crate::loading::{builtin, load};
use crate::model::search_settings;
use crate::spec::Source;
use crate::transcript::build_turn;
use crate::uci::Launcher;
use crate::{Limits, PlayerError, PlayerSpec, Setup};

#[derive(Clone)]
pub(crate) enum Kind {
    Random,
    Minimax,
    Model(Network, Settings),
    Uci(Launcher),
}

/// A player who is ready for one game under one set of rules. Threads share it, each taking its own
/// [`Seat`](crate::Seat).
#[derive(Clone)]
pub struct Entrant<G: Game> {
    name: String,
    public_name: String,
    pub(crate) game: G,
    pub(crate) kind: Kind,
    limits: Limits,
    setup: Setup,
    warnings: Vec<String>,
}

impl<G: Game> Entrant<G> {
    /// Loads the player that `spec` names. An outside engine is started once, to see that it offers the rules.
    ///
    /// # Errors
    /// If there is no such player, or it cannot play `game` as asked.
    pub fn new(spec: &PlayerSpec, game: &G) -> Result<Self, PlayerError> {
        Entrant::unless_stopped(spec, game, &AtomicBool::new(false))
    }

    /// As [`Self::new`], but stops waiting for an outside engine once `stop` is set.
    ///
    /// # Errors
    /// Also [`PlayerError::Interrupted`].
    pub fn unless_stopped(spec: &PlayerSpec, game: &G, stop: &AtomicBool) -> Result<Self, PlayerError> {
        let unsuitable = |reason: String| PlayerError::Unsuitable { player: spec.name.clone(), reason };
        let (mut warnings, mut public_name) = (Vec::new(), spec.identity());
        let mut of_model = |model: Model| {
            let public = spec.naming(&model);
            warnings.extend(check(&spec.name, &public.name, &model, game)?);
            public_name = public.to_string();
            Ok::<_, PlayerError>(Kind::Model(Network::new(&model), search_settings(spec)?))
        };
        let kind = match &spec.source {
            Source::Random | Source::Minimax if !spec.options.is_empty() => {
                return Err(unsuitable("it takes no options".into()));
            }
            Source::Random => Kind::Random,
            Source::Minimax => Kind::Minimax,
            Source::Builtin => of_model(builtin(game.rules())?)?,
            Source::Path(path) => of_model(load(path)?)?,
            Source::Uci(words) => {
                Kind::Uci(Launcher::probe(words, spec, game, &|| stop.load(Ordering::Relaxed))?)
            }
        };
        if spec.timeout.is_some() && !matches!(kind, Kind::Uci(_)) {
            return Err(unsuitable("only an outside engine has a timeout".into()));
        }
        let (name, limits) = (spec.name.clone(), spec.limits());
        let mut entrant =
            Entrant { name, public_name, game: game.clone(), kind, limits, setup: Setup::RANDOM, warnings };
        if let Some(setup) = spec.setup {
            entrant = entrant.with_setup(setup)?;
        }
        Ok(entrant.named(&spec.to_string()))
    }

    /// A model in memory, searching `nodes` simulations a turn with the default settings.
    ///
    /// # Errors
    /// If the model is of another game or feature layout.
    pub fn of_model(name: &str, model: &Model, nodes: u32, game: &G) -> Result<Self, PlayerError> {
        Ok(Entrant {
            warnings: check(name, name, model, game)?.into_iter().collect(),
            name: name.into(),
            public_name: name.into(),
            game: game.clone(),
            kind: Kind::Model(Network::new(model), Settings::default()),
            limits: Limits { nodes: Some(nodes), ..Limits::default() },
            setup: Setup::RANDOM,
        })
    }

    /// The same player under another name.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Entrant { name: name.into(), ..self }
    }

    /// The same player, under the same name, arranging its pieces as `setup` says.
    ///
    /// # Errors
    /// If the game has no set-up, or `setup` needs a set-up head and the player is no model.
    pub fn with_setup(self, setup: Setup) -> Result<Self, PlayerError> {
        let unsuitable = |reason: String| Err(PlayerError::Unsuitable { player: self.name.clone(), reason });
        if self.game.phase(&self.game.start()) != Phase::Setup {
            return unsuitable(format!("it has setup=, but {} has no set-up", self.game.rules()));
        }
        if setup.is_by_head() && !matches!(self.kind, Kind::Model(..)) {
            return unsuitable("only a model has a set-up head".into());
        }
        if !setup.suits(&self.game) {
            return unsuitable(format!("{} has no opening {setup}", self.game.rules()));
        }
        Ok(Entrant { setup, ..self })
    }

    /// What the user calls the player.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What files for sharing call the player. It shows no folders, and tells a model by its checksum.
    pub fn public_name(&self) -> &str {
        &self.public_name
    }

    /// The same player, known everywhere by its [`Self::public_name`].
    #[must_use]
    pub fn for_sharing(self) -> Self {
        Entrant { name: self.public_name.clone(), ..self }
    }

    /// Whether it is an outside engine.
    pub fn is_outside(&self) -> bool {
        matches!(self.kind, Kind::Uci(_))
    }

    /// What a report on the player should mention, such as a model that learned other rules.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The limits on the player's first turn.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// If the player is a model, its network and its search settings.
    pub fn model(&self) -> Option<(Network, Settings)> {
        match &self.kind {
            Kind::Model(network, settings) => Some((network.clone(), *settings)),
            _ => None,
        }
    }

    /// One turn of the set-up, without search: drawn as the player's [`Setup`] says, and otherwise
    /// uniformly. `None` if the next turn is not part of a set-up.
    pub fn arrange(&self, position: &Position<G>, rng: &mut SeededRng) -> Option<Turn> {
        if self.game.phase(position.state()) != Phase::Setup {
            return None;
        }
        let network = if let Kind::Model(network, _) = &self.kind { Some(network) } else { None };
        build_turn(position, |seen| self.setup.draw(seen, network, rng))
    }
}

/// A warning, if the model learned other rules of this game.
fn check<G: Game>(
    name: &str,
    public_name: &str,
    model: &Model,
    game: &G,
) -> Result<Option<String>, PlayerError> {
    let learned: G =
        model.learned().map_err(|reason| PlayerError::Unsuitable { player: name.into(), reason })?;
    let (learned, played) = (learned.rules(), game.rules());
    Ok((learned != played).then(|| format!("{public_name} learned {learned}, but plays {played}")))
}
