//! A frozen copy of the guest's memory.

use std::sync::Arc;

/// The guest's C stack fills the memory below this, and holds nothing between calls.
pub const HEAP_START: usize = 1 << 20;
const PAGE: usize = 4096;

#[derive(Default)]
pub struct Image {
    /// From `HEAP_START` to the end of what was in use.
    pages: Vec<Arc<[u8]>>,
    /// The size of the whole memory, which the guest's allocator remembers.
    pub memory_size: usize,
}

impl Image {
    /// Programs start with the same engine data and library code, so pages equal to `sibling`'s are shared with it.
    pub fn capture(memory: &[u8], used: usize, sibling: &Image) -> Self {
        let pages = memory[HEAP_START..used.next_multiple_of(PAGE)].chunks(PAGE).enumerate().map(|(index, page)| {
            sibling.pages.get(index).filter(|other| ***other == *page).cloned().unwrap_or_else(|| page.into())
        });
        Self { pages: pages.collect(), memory_size: memory.len() }
    }

    /// What lies past the image is free space to the allocator, so it needs no clearing.
    pub fn restore(&self, memory: &mut [u8]) {
        for (target, page) in memory[HEAP_START..].chunks_exact_mut(PAGE).zip(&self.pages) {
            target.copy_from_slice(page);
        }
    }
}
