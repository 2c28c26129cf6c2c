//! Whether a variant's difference from the baseline can be told from noise.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_costs::Money;

use super::{
    Measure, Sample,
    permutation::{Block, chance, point_below},
    spread::variance,
    words::seconds,
};

/// How often any of a baseline's identical rivals may be called different.
const FALSE_ALARMS: f64 = 0.05;
/// How often the advised repeats may miss a difference of the size that was seen.
const MISSES: f64 = 0.2;
/// More repeats than this are no advice.
const MOST_ADVISED: u32 = 100;
/// What adding fractions leaves of no difference.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "LabFinding")]
pub enum Finding {
    /// It passes more, costs less or is faster.
    Better,
    Worse,
    /// Too small to tell from noise.
    Noise,
    /// The figures are equal.
    Same,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LabDifference")]
pub struct Difference {
    pub measure: Measure,
    pub finding: Finding,
    /// The variant's figure less the baseline's, input by input, in the measure's unit.
    pub gap: f64,
    /// How often identical variants would differ this much.
    pub chance: f64,
    /// For noise: about how many repeats would tell, unless that is over 100.
    pub repeats_to_tell: Option<u32>,
    pub sentence: String,
}

/// Both are runs of one model. `rivals` is how many variants are set against this baseline, since each is one more
/// chance of a fluke. Nothing if no input has that figure on both sides.
pub fn difference(measure: Measure, baseline: &[Sample], variant: &[Sample], rivals: usize) -> Option<Difference> {
    let blocks = blocks(measure, baseline, variant);
    let gap = (!blocks.is_empty()).then(|| weighed(&blocks, Block::gap))?;
    let checks = baseline.iter().chain(variant).map(|sample| sample.judged).max().unwrap_or_default();
    let whole = |block: &Block| match measure {
        Measure::PassRate => block.map(|rate| (rate * f64::from(checks)).round()),
        // By rank, so that one stalled call neither makes a difference nor hides one.
        Measure::Cost | Measure::Time => block.ranked(),
    };
    let scores: Vec<_> = blocks.iter().map(whole).collect();
    let (chance, level) = (chance(&scores), FALSE_ALARMS / rivals.max(1) as f64);
    let agrees = gap * weighed(&scores, Block::gap) > 0.0;
    let finding = match gap > 0.0 {
        _ if gap.abs() < ROUNDING => Finding::Same,
        _ if chance > level || !agrees => Finding::Noise,
        is_higher if is_higher == (measure == Measure::PassRate) => Finding::Better,
        _ => Finding::Worse,
    };
    let repeats_to_tell = (finding == Finding::Noise && agrees).then(|| repeats(measure, &scores, level)).flatten();
    let difference = Difference { measure, finding, gap, chance, repeats_to_tell, sentence: String::new() };
    Some(Difference { sentence: sentence(&difference, &blocks), ..difference })
}

/// Runs are only ever set against runs of the same input, so it does not matter how much inputs differ.
fn blocks(measure: Measure, baseline: &[Sample], variant: &[Sample]) -> Vec<Block> {
    let mut blocks = BTreeMap::<_, Block>::new();
    for sample in baseline {
        blocks.entry(sample.input).or_default().baseline.extend(sample.figure(measure));
    }
    for sample in variant {
        blocks.entry(sample.input).or_default().variant.extend(sample.figure(measure));
    }
    blocks.into_values().filter(|block| !block.baseline.is_empty() && !block.variant.is_empty()).collect()
}

fn weighed(blocks: &[Block], figure: impl Fn(&Block) -> f64) -> f64 {
    let total: f64 = blocks.iter().map(|block| block.weight() * figure(block)).sum();
    total / blocks.iter().map(Block::weight).sum::<f64>()
}

/// The usual size of a sample for two means, with Fleiss's allowance where the figures are counts.
fn repeats(measure: Measure, scores: &[Block], level: f64) -> Option<u32> {
    let (gap, scatter) = (weighed(scores, Block::gap).abs(), weighed(scores, |block| variance(&block.all())));
    let allowance = if measure == Measure::PassRate { 2.0 / gap } else { 0.0 };
    let runs = 2.0 * scatter * ((point_below(level / 2.0) + point_below(MISSES)) / gap).powi(2) + allowance;
    let had = scores.iter().map(|block| block.baseline.len().min(block.variant.len())).max()? as u32;
    let repeats = ((runs / scores.len() as f64).ceil() as u32).max(had + 1);
    (repeats <= MOST_ADVISED).then(|| if repeats > 10 { repeats.next_multiple_of(5) } else { repeats })
}

fn sentence(difference: &Difference, blocks: &[Block]) -> String {
    let &Difference { measure, finding, gap, repeats_to_tell, .. } = difference;
    let way = |up, down| if gap > 0.0 { up } else { down };
    let (subject, size) = match measure {
        Measure::PassRate => {
            let points = match (gap.abs() * 100.0).round() as u32 {
                0 => "under 1 point".into(),
                1 => "1 point".into(),
                points => format!("{points} points"),
            };
            ("The pass rate is", format!("{points} {}", way("above", "below")))
        }
        Measure::Cost => ("A run costs", format!("{} {} than", Money(gap.abs().ceil() as i64), way("more", "less"))),
        Measure::Time => {
            let step = if gap.abs() < 1000.0 { 1.0 } else { 100.0 };
            let ms = ((gap.abs() / step).round().max(1.0) * step) as u32;
            ("A run takes", format!("{} {} than", seconds(ms), way("more", "less")))
        }
    };
    let rest = match (finding, repeats_to_tell, blocks.len()) {
        (Finding::Same, ..) => return format!("{subject} the same as the baseline's in these runs."),
        (Finding::Noise, Some(repeats), _) => {
            format!("too small to tell from noise. If it is real, about {repeats} repeats would tell")
        }
        (Finding::Noise, None, _) => {
            format!("too small to tell from noise. Even {MOST_ADVISED} repeats are unlikely to tell")
        }
        (.., 1) => "more than noise, on this one input".into(),
        (.., inputs) => {
            let alike = blocks.iter().filter(|block| block.gap() * gap.signum() > ROUNDING).count();
            format!("more than noise. It goes that way on {alike} of these {inputs} inputs")
        }
    };
    format!("{subject} {size} the baseline's, which is {rest}.")
}
