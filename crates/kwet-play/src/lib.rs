//! A board in the browser: the page, and the games behind it.
//!
//! The page is embedded, and knows no rules: each legal turn comes to it with the clicks that make it. Games live
//! in the [`Site`], so that what is behind Sittuyin's curtain never reaches the page. A site answers requests, and
//! has no socket, file or clock of its own; its [`Host`] has those. `docs/routes.md` describes the JSON routes.

mod analysis;
mod annotated;
mod host;
mod lobby;
mod opponent;
mod page;
mod reply;
mod routes;
mod session;
mod view;

pub use host::{Host, Options};
pub use page::page_files;
pub use reply::{Refusal, single_header};
pub use routes::{Site, body_limit};
