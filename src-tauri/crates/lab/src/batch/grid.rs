//! Results as they are shown: the grid of variants by models, and the runs of its cells.

use std::collections::{HashMap, HashSet};

use whittle_costs::Cost;

use super::{
    Cell, CellRun, CheckHeading, Grid, NamedVerdict, Report, Tally,
    plan::{Plan, Slot},
    record::{Records, need, position},
    under_way::Standing,
};
use crate::checks::{Measure, Outcome, Sample, difference, spread};

const MEASURES: [Measure; 3] = [Measure::PassRate, Measure::Cost, Measure::Time];

pub(super) struct Results {
    pub plan: Plan,
    pub records: Records,
    /// The positions of the results that an edit has outdated.
    pub outdated: HashSet<String>,
    pub standing: Option<Standing>,
}

impl Tally {
    fn count(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Pass => self.passed += 1,
            Outcome::Fail => self.failed += 1,
            Outcome::NotRun => self.not_run += 1,
        }
    }
}

impl Results {
    pub fn grid(&self) -> Grid {
        let (plan, experiment) = (&self.plan, &self.plan.experiment);
        let (mut checks, mut columns) = (Vec::new(), HashMap::new());
        for check in experiment.checks.iter().chain(experiment.inputs.iter().flat_map(|input| &input.checks)) {
            columns.entry(&check.name).or_insert_with(|| {
                checks.push(CheckHeading {
                    name: check.name.clone(),
                    kind: check.kind,
                    grader: plan.grader(check).cloned(),
                });
                checks.len() - 1
            });
        }
        let width = experiment.models.len();
        let mut cells: Vec<_> = (experiment.variants.iter())
            .flat_map(|variant| experiment.models.iter().map(move |model| (variant, model)))
            .map(|(variant, model)| Cell {
                variant: variant.name.clone(),
                model: model.clone(),
                runs: 0,
                answered: 0,
                unanswered: 0,
                running: 0,
                lacking: 0,
                outdated: 0,
                tally: Tally::default(),
                checks: vec![Tally::default(); checks.len()],
                cost: Cost::default(),
                pass_rate: None,
                run_cost: None,
                time: None,
                differences: Vec::new(),
                failure: None,
            })
            .collect();
        let (mut samples, mut tally, mut grading) = (vec![Vec::new(); cells.len()], Tally::default(), Cost::default());
        for slot in &plan.slots {
            let at = slot.variant * width + slot.model;
            let cell = &mut cells[at];
            cell.runs += 1;
            cell.running += u32::from(self.is_running(slot));
            cell.lacking += u32::from(need(plan, slot, &self.records).is_some());
            let Some(record) = self.records.get(&slot.key) else {
                cell.outdated += u32::from(self.outdated.contains(&position(plan, slot)));
                continue;
            };
            cell.cost += record.cost;
            for (key, check) in plan.checks(slot) {
                for tally in [&mut tally, &mut cell.tally, &mut cell.checks[columns[&check.name]]] {
                    tally.count(record.outcome(key));
                }
                grading += record.verdicts.get(key).iter().flat_map(|it| &it.grading).map(|it| it.cost).sum();
            }
            if record.failure.is_some() {
                cell.unanswered += 1;
                cell.failure.clone_from(&record.failure);
            } else {
                cell.answered += 1;
                let outcomes = plan.checks(slot).map(|(key, _)| record.outcome(key));
                samples[at].push(Sample::new(slot.input as u32, slot.repeat, outcomes, record.cost, record.ms));
            }
        }
        for (at, cell) in cells.iter_mut().enumerate() {
            [cell.pass_rate, cell.run_cost, cell.time] = MEASURES.map(|measure| spread(measure, &samples[at]));
            if at >= width {
                let rivals = experiment.variants.len() - 1;
                let differ = |measure| difference(measure, &samples[at % width], &samples[at], rivals);
                cell.differences = MEASURES.into_iter().filter_map(differ).collect();
            }
        }
        Grid {
            variants: experiment.variants.iter().map(|variant| variant.name.clone()).collect(),
            models: experiment.models.clone(),
            checks,
            inputs: experiment.inputs.len() as u32,
            repeats: experiment.repeats,
            runs: plan.slots.len() as u32,
            lacking: cells.iter().map(|cell| cell.lacking).sum(),
            tally,
            cost: grading + cells.iter().map(|cell| cell.cost).sum(),
            batch: self.standing.as_ref().map(|standing| standing.progress.clone()),
            cells,
        }
    }

    pub fn run(&self, slot: &Slot) -> CellRun {
        let (plan, record) = (&self.plan, self.records.get(&slot.key));
        let verdicts = record.iter().flat_map(|record| {
            plan.checks(slot)
                .map(|(key, check)| NamedVerdict { check: check.name.clone(), verdict: record.verdict(key) })
        });
        CellRun {
            variant: plan.variant(slot).name.clone(),
            model: plan.model(slot).clone(),
            input: slot.input as u32,
            input_name: plan.input(slot).name.clone(),
            repeat: slot.repeat,
            running: self.is_running(slot),
            outcome: self.outcome(slot),
            verdicts: verdicts.collect(),
            run: record.and_then(|record| record.run),
            cost: record.map(|record| record.cost).unwrap_or_default(),
            ms: record.map_or(0, |record| record.ms),
            failure: record.and_then(|record| record.failure.clone()),
        }
    }

    /// What failed comes first, then what was not run, what passed and what has not been tried.
    pub fn of_cell(&self, variant: usize, model: usize) -> Vec<&Slot> {
        let mut slots: Vec<_> =
            self.plan.slots.iter().filter(|it| (it.variant, it.model) == (variant, model)).collect();
        slots.sort_by_cached_key(|slot| (self.outcome(slot).map_or(u8::MAX, gravity), slot.input, slot.repeat));
        slots
    }

    pub fn report(&self) -> Report {
        let mut slots: Vec<_> = self.plan.slots.iter().collect();
        slots.sort_by_key(|slot| (slot.variant, slot.model, slot.input, slot.repeat));
        let results: Vec<_> = slots.into_iter().map(|slot| self.run(slot)).collect();
        let passed = results.iter().all(|run| run.outcome == Some(Outcome::Pass));
        Report { name: self.plan.experiment.name.clone(), passed, grid: self.grid(), results }
    }

    fn outcome(&self, slot: &Slot) -> Option<Outcome> {
        let record = self.records.get(&slot.key)?;
        let unchecked = if record.failure.is_some() { Outcome::NotRun } else { Outcome::Pass };
        let outcomes = self.plan.checks(slot).map(|(key, _)| record.outcome(key));
        outcomes.chain([unchecked]).min_by_key(|&outcome| gravity(outcome))
    }

    fn is_running(&self, slot: &Slot) -> bool {
        self.standing.as_ref().is_some_and(|standing| standing.running.contains(&slot.key))
    }
}

/// The gravest is the least.
fn gravity(outcome: Outcome) -> u8 {
    match outcome {
        Outcome::Fail => 0,
        Outcome::NotRun => 1,
        Outcome::Pass => 2,
    }
}
