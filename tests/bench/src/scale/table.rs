//! The times of each piece of work at each size, and which of them call for a look.

use super::size::Size;
use crate::figures::{median, timed};

const NOTICED: f64 = 100.0;
const SAMPLES: usize = 5;
/// Slow work gets no more samples once it has had this many milliseconds.
const ENOUGH: f64 = 5_000.0;

/// What a piece of work has to do as the root grows.
#[derive(Clone, Copy)]
pub enum Job {
    /// The same, as it shows a page or makes one change.
    Fixed,
    /// In proportion, as it lists, searches or copies everything of a kind.
    Grows,
}

struct Line {
    work: String,
    job: Job,
    times: [Option<f64>; 3],
}

#[derive(Default)]
pub struct Table(Vec<Line>);

/// One size's part of the table.
pub struct Column<'a> {
    pub table: &'a mut Table,
    pub size: Size,
}

impl Column<'_> {
    /// `sample` is given the turn, from 1, and gives its time.
    pub fn take(&mut self, work: &str, job: Job, mut sample: impl FnMut(usize) -> f64) {
        let mut times = Vec::new();
        while times.len() < SAMPLES && times.iter().sum::<f64>() < ENOUGH {
            times.push(sample(times.len() + 1));
        }
        let lines = &mut self.table.0;
        let at = lines.iter().position(|line| line.work == work).unwrap_or_else(|| {
            lines.push(Line { work: work.into(), job, times: [None; 3] });
            lines.len() - 1
        });
        lines[at].times[self.size as usize] = Some(median(times));
    }
}

/// The time of `work`, whose answer must have `expected` in it.
#[track_caller]
pub fn answered<T: ToString>(expected: &str, work: impl FnOnce() -> T) -> f64 {
    let (answer, took) = timed(work);
    let answer = answer.to_string();
    assert!(answer.contains(expected), "{expected} is not in {answer:.2000}");
    took
}

impl Table {
    pub fn print(&self) {
        let names = Size::ALL.map(|size| format!("{:>9} ", size.name())).concat();
        println!("\n{:<50}{names} (ms; ! is over {NOTICED})", "Work");
        for line in &self.0 {
            let cell = |time: Option<f64>| {
                time.map_or(" ".repeat(10), |time| format!("{time:>9.1}{}", if time > NOTICED { '!' } else { ' ' }))
            };
            let verdict = if line.outgrows() { " grows faster than its job" } else { "" };
            println!("{:<50.49}{}{verdict}", line.work, line.times.map(cell).concat());
        }
        println!();
    }
}

impl Line {
    /// From large to ten times that, with room for deeper trees, colder caches and a few milliseconds of noise.
    fn outgrows(&self) -> bool {
        let factor = match self.job {
            Job::Fixed => 2.0,
            Job::Grows => 15.0,
        };
        matches!(self.times, [_, Some(large), Some(ten_times)] if ten_times > large * factor + 5.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_may_grow_only_as_its_job_does() {
        let outgrows = |job, time| Line { work: String::new(), job, times: [None, Some(10.0), Some(time)] }.outgrows();
        assert_eq!([14.0, 100.0, 1000.0].map(|time| outgrows(Job::Fixed, time)), [false, true, true]);
        assert_eq!([14.0, 100.0, 1000.0].map(|time| outgrows(Job::Grows, time)), [false, false, true]);
    }
}
