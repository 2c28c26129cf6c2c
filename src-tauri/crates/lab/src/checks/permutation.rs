//! A permutation test within blocks: if two variants were the same, each input's runs could as well have been dealt
//! out between them any other way. That assumes no distribution, so it holds for the smallest samples.

use std::f64::consts::SQRT_2;

use super::spread::{mean, variance};

/// Past this many steps the samples are large, and the normal curve is as good.
const MOST_STEPS: f64 = 3e6;

/// One input's runs on both sides. Neither is empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    pub baseline: Vec<f64>,
    pub variant: Vec<f64>,
}

impl Block {
    pub fn all(&self) -> Vec<f64> {
        [self.baseline.as_slice(), &self.variant].concat()
    }

    pub fn map(&self, each: impl Fn(f64) -> f64) -> Self {
        let map = |figures: &[f64]| figures.iter().map(|figure| each(*figure)).collect();
        Self { baseline: map(&self.baseline), variant: map(&self.variant) }
    }

    /// Twice each figure's rank, so that ties, which share theirs, are whole numbers too.
    pub fn ranked(&self) -> Self {
        let mut all = self.all();
        all.sort_by(f64::total_cmp);
        self.map(|figure| (all.partition_point(|x| *x < figure) + all.partition_point(|x| *x <= figure)) as f64)
    }

    /// How much it says, as Mantel and Haenszel weigh it.
    pub fn weight(&self) -> f64 {
        let (ours, theirs) = (self.variant.len() as f64, self.baseline.len() as f64);
        ours * theirs / (ours + theirs)
    }

    pub fn gap(&self) -> f64 {
        mean(&self.variant) - mean(&self.baseline)
    }

    /// The chance of each total that the variant's side could be dealt.
    fn totals(&self) -> Vec<f64> {
        let (all, hand) = (self.all(), self.variant.len());
        let width = self.width();
        let mut ways = vec![vec![0.0; width]; hand + 1];
        ways[0][0] = 1.0;
        for figure in all {
            for held in (0..hand).rev() {
                let (fewer, more) = ways.split_at_mut(held + 1);
                more[0][figure as usize..].iter_mut().zip(&fewer[held]).for_each(|(to, from)| *to += from);
            }
        }
        let deals: f64 = ways[hand].iter().sum();
        ways[hand].iter().map(|count| count / deals).collect()
    }

    fn width(&self) -> usize {
        self.all().into_iter().fold(0.0, f64::max) as usize * self.variant.len() + 1
    }
}

/// The two-sided chance of a gap at least this large. The figures are whole numbers.
pub(super) fn chance(blocks: &[Block]) -> f64 {
    let blocks = reduced(blocks);
    let (mut steps, mut width) = (0.0, 1.0);
    for block in &blocks {
        let (runs, own) = (block.variant.len() + block.baseline.len(), block.width() as f64);
        steps += own * ((runs * block.variant.len()) as f64 + width);
        width += own;
    }
    (2.0 * if steps <= MOST_STEPS { exact_tail(&blocks) } else { normal_tail(&blocks) }).min(1.0)
}

/// The same test in the smallest numbers, without the inputs on which every run is alike.
fn reduced(blocks: &[Block]) -> Vec<Block> {
    let from_zero = |block: &Block| {
        let least = block.all().into_iter().fold(f64::INFINITY, f64::min);
        block.map(|figure| figure - least)
    };
    let blocks: Vec<_> = blocks.iter().map(from_zero).filter(|block| block.width() > 1).collect();
    let step = blocks.iter().flat_map(Block::all).fold(0.0, common_divisor);
    blocks.iter().map(|block| block.map(|figure| figure / step)).collect()
}

fn common_divisor(a: f64, b: f64) -> f64 {
    if b == 0.0 { a } else { common_divisor(b, a % b) }
}

fn exact_tail(blocks: &[Block]) -> f64 {
    let totals = blocks.iter().map(Block::totals).fold(vec![1.0], |so_far, own| {
        let mut both = vec![0.0; so_far.len() + own.len() - 1];
        for (total, chance) in own.iter().enumerate() {
            both[total..].iter_mut().zip(&so_far).for_each(|(to, from)| *to += chance * from);
        }
        both
    });
    let seen = blocks.iter().flat_map(|block| &block.variant).sum::<f64>() as usize;
    f64::min(totals[..=seen].iter().sum(), totals[seen..].iter().sum())
}

fn normal_tail(blocks: &[Block]) -> f64 {
    let excess: f64 = blocks.iter().map(|block| block.weight() * block.gap()).sum();
    let scatter = blocks.iter().map(|block| {
        let all = block.all();
        block.weight() * variance(&all) * all.len() as f64 / (all.len() - 1) as f64
    });
    above((excess.abs() - 0.5) / scatter.sum::<f64>().sqrt())
}

/// The share of the normal curve above `z`.
fn above(z: f64) -> f64 {
    libm::erfc(z / SQRT_2) / 2.0
}

/// The point with that share of the normal curve above it, for a share up to a half.
pub(super) fn point_below(share: f64) -> f64 {
    let halve = |(low, high): (f64, f64), _| {
        let middle = low.midpoint(high);
        if above(middle) > share { (middle, high) } else { (low, middle) }
    };
    (0..40).fold((0.0, 10.0), halve).0
}
