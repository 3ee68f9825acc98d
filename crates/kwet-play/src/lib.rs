//! A board in the browser: the page, and the games behind it.
//!
//! The page is embedded, and knows no rules: each legal turn comes to it with the clicks that make it. Games live
//! in the [`Site`], so that what is behind Sittuyin's curtain never reaches the page. A site answers requests, and
//! has no socket, file or clock of its own; its [`Host`] has those. `docs/play.md` describes the JSON routes.

mod host;
mod lobby;
mod opponent;
mod page;
mod reply;
mod routes;
mod session;
mod view;

pub use host::{Host, Options};
pub use reply::{Refusal, single_header};
pub use routes::Site;
