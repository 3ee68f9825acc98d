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

/// Asks the system for large pages under `memory`, on systems where that can be asked for. Reading at random from many
/// megabytes otherwise spends much of its time on finding the page. It is best asked before the memory is first used.
#[allow(unsafe_code, reason = "the standard library has no such call")]
pub fn prefer_large_pages<T>(memory: &[T]) {
    #[cfg(target_os = "linux")]
    {
        const LARGE_PAGE: usize = 2 << 20;
        let start = memory.as_ptr().cast::<u8>();
        let skipped = start.align_offset(LARGE_PAGE);
        let len = size_of_val(memory).saturating_sub(skipped) / LARGE_PAGE * LARGE_PAGE;
        // SAFETY: the range is empty or lies within `memory`, and this advice changes no contents.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast_mut().cast(), len, libc::MADV_HUGEPAGE) };
    }
    let _ = memory;
}
