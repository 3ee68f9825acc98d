//! Using the instructions that this processor has beyond its architecture's least.

/// Runs `work` compiled for the widest vectors and the bit instructions of this processor. Only what is inlined
/// into `work` gains. Rust neither reorders nor fuses floating-point operations, so the bits are the same on all.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// Begins to bring `value` into the cache, on processors where that can be asked for.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(value).cast());
    }
    let _ = value;
}
