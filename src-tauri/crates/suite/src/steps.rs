//! Carries out the steps of a setup or a check.

use jiff::civil::Time;
use serde_json::Value;
use whittle_apps::{trial::Trial, view::Object};

use crate::{
    Case,
    act::Done,
    case::Step,
    lines::{Part, Shown},
    put::Binder,
    sight::{Sight, cadence},
    stop::{Stop, Went, first},
    survival::{Entered, Stored},
};

pub(crate) struct Walk<'a> {
    case: &'a Case,
    pub binder: Binder<'a>,
    /// What was seen, for each look that held.
    pub evidence: Vec<String>,
    pub entered: Vec<Entered>,
    /// Until the next step that may change it.
    sight: Option<Sight>,
    opened: Vec<String>,
    returned: Vec<String>,
}

impl<'a> Walk<'a> {
    pub fn new(case: &'a Case, trial: &'a Trial) -> Self {
        let binder = Binder { trial, tables: trial.tables() };
        Self {
            case,
            binder,
            evidence: Vec::new(),
            entered: Vec::new(),
            sight: None,
            opened: Vec::new(),
            returned: Vec::new(),
        }
    }

    pub fn take(&mut self, steps: &[Step]) -> Went {
        steps.iter().try_for_each(|step| self.step(step))
    }

    fn step(&mut self, step: &Step) -> Went {
        let seen = match step {
            Step::See(look) => {
                let sight = self.sight()?;
                let broken = sight.broken.iter().map(|why| format!(" {why}")).collect::<String>();
                look.find(&sight.parts).map_err(|missed| Stop::Wrong(missed + &broken))?
            }
            Step::Never(look) => {
                return look
                    .find(&self.sight()?.parts)
                    .map_or(Ok(()), |found| Err(Stop::Wrong(format!("Wrongly, {found}"))));
            }
            Step::Compare(comparison) => comparison.find(&self.sight()?.parts)?,
            Step::Either(ways) => {
                let Some((way, others)) = ways.split_first() else { return Ok(()) };
                return self.take(way).or_else(|stop| first(others, stop, |way| self.take(way)));
            }
            Step::Maybe(steps) => return self.take(steps).or(Ok(())),
            Step::Given(steps) => return self.take(steps).map_err(|stop| Stop::Unsure(stop.why().to_owned())),
            Step::Must(steps) => {
                return self
                    .take(steps)
                    .map_err(|stop| if let Stop::Refused(why) = stop { Stop::Wrong(why) } else { stop });
            }
            _ => {
                let done = self.act(step);
                self.sight = None;
                return done;
            }
        };
        self.evidence.push(seen);
        Ok(())
    }

    fn act(&mut self, step: &Step) -> Went {
        let (case, trial) = (self.case, self.binder.trial);
        match step {
            Step::Add(rows) | Step::Edit(rows) => {
                for (name, (place, row)) in
                    rows.iter().flat_map(|(name, rows)| rows.iter().enumerate().map(move |it| (name, it)))
                {
                    let values = match step {
                        Step::Add(_) => self.binder.add(name, case.role(name), row, place)?,
                        _ => self.binder.edit(name, case.role(name), row)?,
                    };
                    self.entered.push(Entered { role: name.clone(), edits: row.is.clone(), values });
                }
            }
            Step::Run(rows) => {
                for (name, row) in rows.iter().flat_map(|(name, rows)| rows.iter().map(move |row| (name, row))) {
                    let (sight, before) = (self.take_sight()?, Stored::read(&self.binder)?);
                    match self.binder.run(name, case.role(name), row, &sight.parts)? {
                        Done::Returned(Value::Null) => {}
                        Done::Returned(result) => self.returned.push(result.to_string()),
                        Done::Opened(address) => self.opened.push(address),
                    }
                    self.entered.extend(Stored::read(&self.binder)?.since(&before));
                }
            }
            Step::Fire(every) => {
                let before = Stored::read(&self.binder)?;
                let due: Vec<_> =
                    trial.declared().1.iter().filter(|it| cadence(&it.every).starts_with(every)).collect();
                if due.is_empty() {
                    return Err(Stop::Unsure(format!("The app proposes no schedule like “{every}”.")));
                }
                due.iter().try_for_each(|schedule| trial.call(&schedule.operation, Object::new()).map(drop))?;
                self.entered.extend(Stored::read(&self.binder)?.since(&before));
            }
            Step::Serve(answer) => answer.serve(trial)?,
            Step::Now(moment) => {
                let time = if moment.time() == Time::midnight() { Time::constant(9, 0, 0, 0) } else { moment.time() };
                let moment = trial.now().with().date(moment.date()).time(time).build();
                trial.set_clock(moment.map_err(|error| Stop::Unsure(error.to_string()))?);
            }
            _ => {}
        }
        Ok(())
    }

    fn take_sight(&mut self) -> Went<Sight> {
        if let Some(sight) = self.sight.take() {
            return Ok(sight);
        }
        let mut sight = self.binder.look(&self.opened)?;
        sight.parts.push(Part::of_texts(Shown::Result, "The answer", self.returned.clone()));
        Ok(sight)
    }

    fn sight(&mut self) -> Went<&Sight> {
        let sight = self.take_sight()?;
        Ok(self.sight.insert(sight))
    }
}
