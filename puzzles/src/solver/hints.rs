//! Hints about memory, without which a large table stalls every probe.
//!
//! Invariant: a hint covers only memory that its argument owns, and never changes its contents.
#![allow(unsafe_code)]

/// Advises huge pages for the whole capacity of `buffer`. Failure only costs speed.
#[cfg(target_os = "linux")]
pub(super) fn prefer_huge<T>(buffer: &mut Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = buffer.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let bytes = (buffer.capacity() * size_of::<T>()).saturating_sub(skipped);
    if bytes >= HUGE_PAGE {
        // SAFETY: the range starts `skipped` bytes into the allocation and ends within it.
        unsafe {
            let whole_pages = bytes - bytes % HUGE_PAGE;
            libc::madvise(start.add(skipped).cast(), whole_pages, libc::MADV_HUGEPAGE);
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn prefer_huge<T>(_: &mut Vec<T>) {}
