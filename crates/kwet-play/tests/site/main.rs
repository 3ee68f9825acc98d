//! The site, as a front end meets it.

mod analysis;
mod client;
mod curtain;
mod games;
mod refusals;
