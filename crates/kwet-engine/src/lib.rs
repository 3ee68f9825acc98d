//! kwet's players as engines. [`serve`] speaks UCI and the XBoard protocol.
//!
//! ```
//! use kwet_core::{PlayerConfig, Registry};
//! use kwet_engine::{Startup, serve};
//!
//! let registry = Registry::standard();
//! let startup = Startup::new(&registry, "builtin".parse()?);
//! let player = PlayerConfig::new(&startup.player, &registry.game("sittuyin")?)?;
//! let (input, mut output) = ("position fen k7/8/1K6/8/8/8/8/7R[] w\ngo nodes 1000\n", Vec::new());
//! serve(player, startup, input.as_bytes(), &mut output)?;
//! assert!(output.ends_with(b"bestmove h1h8\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod duration;
mod inbox;
mod monitor;
mod options;
mod outbox;
mod serve;
mod session;
mod uci;
mod xboard;

pub use serve::serve;
pub use session::Startup;
