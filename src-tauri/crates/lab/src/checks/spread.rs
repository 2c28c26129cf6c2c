//! How much a cell's figures move from one repeat to the next.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_costs::{Cost, Money};

use super::Outcome;

/// One run that the provider answered. Its checks make one score, as they tend to pass and fail together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// Any number that is the same for one input in every cell.
    pub input: u32,
    pub repeat: u32,
    pub passed: u32,
    /// The checks that passed or failed.
    pub judged: u32,
    /// Absent unless all of it is known.
    pub cost: Option<Money>,
    pub ms: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "LabMeasure")]
pub enum Measure {
    /// From 0 to 1.
    PassRate,
    /// In billionths of a dollar.
    Cost,
    /// In milliseconds.
    Time,
}

/// Of one run. A repeat's figure is its mean over the inputs, so an easy and a hard input are no spread.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LabSpread")]
pub struct Spread {
    pub mean: f64,
    /// The lowest and the highest repeat.
    pub low: f64,
    pub high: f64,
    /// The repeats' standard deviation, if there are two.
    pub deviation: Option<f64>,
    /// The repeats that have a figure for every input.
    pub repeats: u32,
}

impl Sample {
    pub fn new(input: u32, repeat: u32, outcomes: impl IntoIterator<Item = Outcome>, cost: Cost, ms: u32) -> Self {
        let cost = (cost.unpriced + cost.cut == 0).then_some(cost.amount);
        outcomes.into_iter().fold(Self { input, repeat, cost, ms, ..Self::default() }, |sample, outcome| Self {
            passed: sample.passed + u32::from(outcome == Outcome::Pass),
            judged: sample.judged + u32::from(outcome != Outcome::NotRun),
            ..sample
        })
    }

    pub(super) fn figure(&self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::PassRate => (self.judged > 0).then(|| f64::from(self.passed) / f64::from(self.judged)),
            Measure::Cost => self.cost.map(|cost| cost.0 as f64),
            Measure::Time => Some(self.ms.into()),
        }
    }
}

/// Nothing if no run has that figure.
pub fn spread(measure: Measure, samples: &[Sample]) -> Option<Spread> {
    let (mut repeats, mut inputs) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    for (sample, figure) in samples.iter().filter_map(|sample| Some((sample, sample.figure(measure)?))) {
        repeats.entry(sample.repeat).or_default().push(figure);
        inputs.insert(sample.input);
    }
    let all: Vec<_> = repeats.values().flatten().copied().collect();
    let whole: Vec<_> = repeats.values().filter(|runs| runs.len() >= inputs.len()).map(|runs| mean(runs)).collect();
    let (middle, count) = ((!all.is_empty()).then(|| mean(&all))?, whole.len() as f64);
    Some(Spread {
        mean: middle,
        low: whole.iter().copied().fold(middle, f64::min),
        high: whole.iter().copied().fold(middle, f64::max),
        deviation: (whole.len() > 1).then(|| (variance(&whole) * count / (count - 1.0)).sqrt()),
        repeats: whole.len() as u32,
    })
}

pub(super) fn mean(figures: &[f64]) -> f64 {
    figures.iter().sum::<f64>() / figures.len() as f64
}

/// Of these figures themselves, and not an estimate for more like them.
pub(super) fn variance(figures: &[f64]) -> f64 {
    let middle = mean(figures);
    figures.iter().map(|figure| (figure - middle).powi(2)).sum::<f64>() / figures.len() as f64
}
