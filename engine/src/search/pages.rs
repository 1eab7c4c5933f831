//! Asking Linux to back the table with huge pages, which saves most of its TLB misses.
//!
//! Invariant: the advice covers only memory that the caller owns, and never changes its contents.
//! On other systems, the twin does nothing.
#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
pub(super) fn prefer_huge<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range is page-aligned and lies inside `memory`. A refusal is harmless.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn prefer_huge<T>(_memory: &mut [T]) {}
