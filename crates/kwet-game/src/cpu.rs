//! Using the instructions that this processor has beyond its architecture's least.

/// Runs `work` compiled for the widest vectors and the bit instructions of this processor. Only what is inlined
/// into `work` gains. Rust neither reorders nor fuses floating-point operations, so the bits are the same on all.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}
