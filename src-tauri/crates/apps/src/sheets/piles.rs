//! Matching two very long lists of hashes in little memory: each is dealt into piles on disk, by hash, and the piles
//! are then sorted and walked one pair at a time.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use rusqlite::types::ValueRef;
use whittle_store::{Error, Result};

const PILES: usize = 256;
const BLOCK_BYTES: usize = 2048;
/// Enough to rule out nearly every row of a table that is far longer than the file.
const SIEVE: usize = 1 << 18;

/// FNV-1a. Prints are stored, so it must never change.
#[derive(Clone, Copy)]
pub(super) struct Hash(pub u64);

impl Hash {
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    /// Empty text is no value, as a file cannot tell them apart.
    pub fn with(self, value: ValueRef<'_>) -> Self {
        let eat = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        let hash = match value {
            ValueRef::Null => self.0,
            ValueRef::Integer(number) => number.to_le_bytes().iter().fold(self.0, eat),
            // Adding zero makes -0 into 0.
            ValueRef::Real(number) => (number + 0.0).to_le_bytes().iter().fold(self.0, eat),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => bytes.trim_ascii().iter().fold(self.0, eat),
        };
        // No text holds this byte.
        Self(eat(hash, &0xff))
    }
}

/// A set of row numbers, at about a bit each.
#[derive(Default)]
pub(super) struct Numbers(BTreeMap<i64, [u64; 16]>);

impl Numbers {
    pub fn insert(&mut self, number: i64) {
        self.0.entry(number >> 10).or_default()[(number >> 6 & 15) as usize] |= 1 << (number & 63);
    }

    pub fn contains(&self, number: i64) -> bool {
        self.0.get(&(number >> 10)).is_some_and(|words| words[(number >> 6 & 15) as usize] >> (number & 63) & 1 == 1)
    }
}

/// Hashes, each with the number of its row.
pub(super) struct Piles<'a> {
    folder: &'a Path,
    file: File,
    /// For each: where its full blocks are in the file, and the rest.
    piles: Vec<(Vec<u32>, Vec<u8>)>,
    blocks: u32,
    /// Marked at [`hole`] for each hash.
    sieve: Vec<bool>,
}

fn hole(hash: u64) -> usize {
    (hash ^ hash >> 32) as usize % SIEVE
}

impl<'a> Piles<'a> {
    pub fn new(folder: &'a Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).map_err(Error::file("write in", folder))?;
        Ok(Self { folder, file, piles: vec![Default::default(); PILES], blocks: 0, sieve: vec![false; SIEVE] })
    }

    /// False only if it has no such hash.
    pub fn may_hold(&self, hash: u64) -> bool {
        self.sieve[hole(hash)]
    }

    pub fn push(&mut self, hash: u64, row: i64) -> Result<()> {
        self.sieve[hole(hash)] = true;
        let (blocks, rest) = &mut self.piles[hole(hash) % PILES];
        rest.extend(hash.to_le_bytes());
        rest.extend(row.to_le_bytes());
        if rest.len() == BLOCK_BYTES {
            self.file.write_all(rest).map_err(Error::file("write in", self.folder))?;
            rest.clear();
            blocks.push(self.blocks);
            self.blocks += 1;
        }
        Ok(())
    }

    /// Pairs rows of equal hash, one to one, passing over those that are in `mine` or `theirs` and adding to both.
    /// Gives how many pairs there are. Nothing may be pushed afterwards.
    pub fn pair(&self, mine: &mut Numbers, other: &Self, theirs: &mut Numbers) -> Result<u64> {
        let mut pairs = 0;
        for at in 0..PILES {
            let right = other.sorted(at, theirs).map_err(Error::file("read in", self.folder))?;
            if right.is_empty() {
                continue;
            }
            let mut right = right.into_iter().peekable();
            for (hash, row) in self.sorted(at, mine).map_err(Error::file("read in", self.folder))? {
                while right.next_if(|(other, _)| *other < hash).is_some() {}
                if let Some((_, partner)) = right.next_if(|(other, _)| *other == hash) {
                    mine.insert(row);
                    theirs.insert(partner);
                    pairs += 1;
                }
            }
        }
        Ok(pairs)
    }

    fn sorted(&self, at: usize, without: &Numbers) -> io::Result<Vec<(u64, i64)>> {
        let ((blocks, rest), mut file) = (&self.piles[at], &self.file);
        let mut entries = Vec::new();
        let mut take = |bytes: &[u8]| {
            let pairs = bytes.as_chunks::<8>().0.as_chunks::<2>().0.iter();
            let read = pairs.map(|[hash, row]| (u64::from_le_bytes(*hash), i64::from_le_bytes(*row)));
            entries.extend(read.filter(|(_, row)| !without.contains(*row)));
        };
        let mut bytes = [0; BLOCK_BYTES];
        for block in blocks {
            file.seek(SeekFrom::Start(u64::from(*block) * BLOCK_BYTES as u64))?;
            file.read_exact(&mut bytes)?;
            take(&bytes);
        }
        take(rest);
        entries.sort_unstable();
        Ok(entries)
    }
}
