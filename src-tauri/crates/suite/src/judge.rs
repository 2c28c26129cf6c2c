//! The verdict on one stage of a case, once its app is live.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_apps::{Apps, trial::Trial};
use whittle_gate::Place;
use whittle_store::{AppId, Result};

use crate::{
    Case, Survival, bank,
    case::Check,
    steps::Walk,
    stop::Stop,
    survival::{Kept, Stored},
};

/// What one stage of a case hands to the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Seeded {
    rows: Vec<Kept>,
    /// Why the first stage's rows are not all in.
    unfinished: Option<String>,
    /// All that the app could be given at the stage before.
    inputs: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "SuiteJudgement")]
pub struct Judgement {
    pub checks: Vec<Checked>,
    pub rows: Survival,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "SuiteCheck")]
pub struct Checked {
    pub name: String,
    pub verdict: Verdict,
    pub evidence: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "SuiteVerdict")]
pub enum Verdict {
    Pass,
    Fail,
    /// The app may be right or wrong: its design was not recognised.
    NotRun,
}

impl Case {
    /// Counts the rows that have survived, puts this stage's into the live app, and runs each check on a copy.
    pub fn judge(&self, stage: usize, apps: &Apps, app: &AppId, seeded: &mut Seeded) -> Result<Judgement> {
        let this = &self.stages[stage];
        if stage == 0 && self.from_bank_export {
            seeded.rows = bank::rows();
        }
        let (rows, setup, inputs) = apps.try_live(Place::Window, app, |trial| -> Result<_> {
            let mut walk = Walk::new(self, trial);
            let rows = Stored::read(&walk.binder)?.count(this, &mut seeded.rows);
            let setup = walk.take(&this.setup);
            Stored::read(&walk.binder)?.remember(walk.entered, &mut seeded.rows);
            Ok((rows, setup, inputs(trial)))
        })??;
        let is_as_before = std::mem::replace(&mut seeded.inputs, inputs) == seeded.inputs;
        let checked = |check: &Check| {
            let went = match (&seeded.unfinished, &setup) {
                (Some(why), _) if !check.alone => Err(Stop::Unsure(format!("The first rows did not all go in. {why}"))),
                (_, Err(stop)) if !check.alone => Err(stop.clone()),
                _ => apps.try_copy(Place::Window, app, |trial| {
                    let mut walk = Walk::new(self, trial);
                    walk.take(&check.steps).map(|()| walk.evidence.join(" "))
                })?,
            };
            let (verdict, evidence) = match went {
                Ok(evidence) => (Verdict::Pass, evidence),
                Err(Stop::Wrong(why)) => (Verdict::Fail, why),
                Err(Stop::Unbound { role, why }) if is_as_before && this.roles.contains_key(&role) => {
                    (Verdict::Fail, format!("{why} The change added no table, column or input."))
                }
                Err(stop) => (Verdict::NotRun, stop.why().to_owned()),
            };
            Ok(Checked { name: check.name.clone(), verdict, evidence })
        };
        let checks = this.checks.iter().map(checked).collect::<Result<_>>()?;
        if stage == 0 {
            seeded.unfinished = setup.err().map(|stop| stop.why().to_owned());
        }
        Ok(Judgement { checks, rows })
    }
}

fn inputs(trial: &Trial) -> Vec<String> {
    let operations = trial.operations().into_iter().map(|(_, outline)| outline);
    let all = trial.tables().into_iter().chain(operations).chain(trial.pages());
    all.map(|it| it.slots.iter().fold(it.name, |all, slot| format!("{all} {}", slot.name))).collect()
}
