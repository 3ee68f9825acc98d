//! A board in the browser, and the local server behind it.
//!
//! The page is embedded, and knows no rules: the server lists each legal turn with the clicks that make it.
//! Games live in the server, so that what is behind Sittuyin's curtain never reaches the browser.
//! `docs/play.md` describes the JSON routes.
//!
//! ```no_run
//! use kwet_game::Game;
//! use kwet_play::{Options, Server};
//!
//! let game = kwet_sittuyin::Sittuyin::named("sittuyin-curtain")?;
//! let server = Server::bind(0, Options::new(game.rules().clone(), "builtin".parse()?))?;
//! println!("{}", server.url());
//! server.run();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod games;
mod http;
mod lobby;
mod opponent;
mod page;
mod refusal;
mod routes;
mod server;
mod step;
mod table;
mod view;

pub use server::{Options, PlayError, Server};
