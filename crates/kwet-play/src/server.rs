//! Starting the server.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use kwet_arena::{PlayerError, PlayerSpec};
use kwet_game::{Rules, RulesError};

use crate::http::Listener;
use crate::lobby::Lobby;
use crate::routes;

/// Why the server cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum PlayError {
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Player(#[from] PlayerError),
    #[error("cannot listen on port {port}: {error}")]
    Listen { port: u16, error: io::Error },
}

impl PlayError {
    /// Whether the user can put it right by asking for something else.
    pub fn is_bad_input(&self) -> bool {
        match self {
            PlayError::Rules(_) => true,
            PlayError::Player(error) => error.is_bad_input(),
            PlayError::Listen { error, .. } => {
                matches!(error.kind(), ErrorKind::AddrInUse | ErrorKind::PermissionDenied)
            }
        }
    }
}

/// What whoever starts the server decides, and no request can change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The rules of a game that names none.
    pub rules: Rules,
    /// The opponent. In other games than that of `rules`, `builtin` stands in if it cannot play.
    pub player: PlayerSpec,
    /// Search threads.
    pub threads: usize,
    /// Decides the opponent's set-ups and errors, so whoever knows it can see behind the curtain.
    pub seed: u64,
}

impl Options {
    /// One thread, and a random seed.
    pub fn new(rules: Rules, player: PlayerSpec) -> Options {
        Options { rules, player, threads: 1, seed: rand::random() }
    }
}

/// A server that is listening on 127.0.0.1.
pub struct Server {
    listener: Listener,
    port: u16,
    lobby: Lobby,
}

impl Server {
    /// Checks that the player can play, and takes `port`, or any free one for 0.
    ///
    /// # Errors
    /// If the rules or the player cannot be used, or the port cannot be had.
    pub fn bind(port: u16, options: Options) -> Result<Server, PlayError> {
        let lobby = Lobby::new(options)?;
        let failed = |error| PlayError::Listen { port, error };
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
        let port = socket.local_addr().map_err(failed)?.port();
        Ok(Server { listener: Listener::new(socket).map_err(failed)?, port, lobby })
    }

    /// The port that it has.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The address of the page.
    pub fn url(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }

    /// What the user should know, such as that the model learned other rules.
    pub fn warnings(&self) -> &[String] {
        self.lobby.warnings()
    }

    /// Answers requests until the process ends. It has an async runtime of its own, so it must not be called
    /// from within another.
    pub fn run(self) -> ! {
        self.listener.serve(Arc::new(move |request| routes::answer(&self.lobby, request)))
    }
}
