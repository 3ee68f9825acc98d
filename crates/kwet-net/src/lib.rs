//! Training, and evaluation in batches, in burn. This is the only crate that depends on burn, and it never sees a
//! game: a [`Trainer`] takes [`kwet_game::Examples`] and gives [`kwet_model::Weights`].
//!
//! A sparse network on the CPU has operations of its own. Residual networks, and all networks on a GPU, are computed
//! with dense tensors. The features `cuda` and `wgpu` add those devices.

mod adamw;
mod check;
mod dense;
mod device;
mod engine;
mod guard;
#[cfg(any(test, feature = "cuda", feature = "wgpu"))]
mod kernel_cache;
mod settings;
mod sparse;
mod trainer;

pub use dense::Batched;
pub use device::{Device, DeviceError, Processor};
pub use engine::{Losses, NotFinite};
pub use guard::catch_failure;
pub use settings::Settings;
pub use trainer::{Snapshot, Trainer};

#[cfg(test)]
mod fixtures;
