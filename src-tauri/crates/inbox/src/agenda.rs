//! Commitments in order: the whole list, this week by day, and the counts for Today.

use jiff::{ToSpan, civil::Date};
use rusqlite::named_params;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{ProjectId, Result};

use crate::{Commitment, Due, Inbox, calendar::Calendar};

const IN_SCOPE: &str = "(:project is null or project = :project)";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CommitmentsShown {
    /// Soonest first, and then those that were ticked today, so that a slip can be taken back.
    #[default]
    Open,
    /// Latest first.
    Done,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CommitmentList {
    pub commitments: Vec<Commitment>,
    /// How many the limit left out.
    pub more: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "CommitmentWeek")]
pub struct Week {
    /// Its first and last day.
    pub span: String,
    pub overdue: CommitmentList,
    /// Each day from today to the week's end, even if nothing is due.
    pub days: Vec<(Due, CommitmentList)>,
    /// The seven days after that, so that the end of a week does not hide the start of the next.
    pub next: CommitmentList,
}

/// Of commitments, only the open ones count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct InboxCounts {
    pub open: u32,
    pub overdue: u32,
    pub today: u32,
    /// Due by the end of this week, the overdue included.
    pub week: u32,
    /// Those that wait to be filed.
    pub captures: u32,
}

impl Inbox {
    pub fn commitments(
        &self,
        project: Option<ProjectId>,
        shown: CommitmentsShown,
        limit: Option<u32>,
    ) -> Result<CommitmentList> {
        let (which, order) = match shown {
            CommitmentsShown::Open => (self.open_or_just_done(), "done_at is not null, due is null, due, id"),
            CommitmentsShown::Done => ("done_at is not null".into(), "done_at desc, id desc"),
        };
        self.select(&self.calendar(), project, &which, order, limit)
    }

    /// `limit` is for each of its lists.
    pub fn week(&self, project: Option<ProjectId>, limit: Option<u32>) -> Result<Week> {
        let calendar = self.calendar();
        let (today, last, live) = (calendar.today, calendar.week_end(), self.open_or_just_done());
        let due = |days: String| {
            self.select(&calendar, project, &format!("{live} and due {days}"), "done_at is not null, due, id", limit)
        };
        let day = |day: Date| Ok((calendar.due(day), due(format!("= '{day}'"))?));
        Ok(Week {
            span: format!("{} – {}", calendar.region.date(calendar.week_first()), calendar.region.date(last)),
            overdue: due(format!("< '{today}'"))?,
            days: today.series(1.day()).take_while(|day| *day <= last).map(day).collect::<Result<_>>()?,
            next: due(format!("> '{last}' and due <= '{}'", last.saturating_add(7.days())))?,
        })
    }

    pub fn counts(&self, project: Option<ProjectId>) -> Result<InboxCounts> {
        let calendar = self.calendar();
        let select = format!(
            "select count(*), count(*) filter (where due < :today), count(*) filter (where due = :today),
               count(*) filter (where due <= :last), (select count(*) from captures where filed_at is null and {IN_SCOPE})
             from commitments where done_at is null and {IN_SCOPE}"
        );
        let (today, last) = (calendar.today.to_string(), calendar.week_end().to_string());
        let values = named_params! { ":project": project, ":today": today, ":last": last };
        let (open, overdue, today, week, captures) =
            self.store.db.lock().prepare_cached(&select)?.query_row(values, |row| row.try_into())?;
        Ok(InboxCounts { open, overdue, today, week, captures })
    }

    fn open_or_just_done(&self) -> String {
        let midnight = self.store.clock.local().start_of_day().map_or(i64::MAX, |day| day.timestamp().as_millisecond());
        format!("(done_at is null or done_at >= {midnight})")
    }

    /// `which` and `order` hold only what this file and the clock say.
    fn select(
        &self,
        calendar: &Calendar,
        project: Option<ProjectId>,
        which: &str,
        order: &str,
        limit: Option<u32>,
    ) -> Result<CommitmentList> {
        let (db, from) = (self.store.db.lock(), format!("from commitments where {which} and {IN_SCOPE}"));
        let total: u32 = db.query_row(&format!("select count(*) {from}"), [project], |row| row.get(0))?;
        let mut select = db.prepare(&format!("select * {from} order by {order} limit :limit"))?;
        let values = named_params! { ":project": project, ":limit": limit.unwrap_or(u32::MAX) };
        let commitments: Vec<_> =
            select.query_map(values, |row| Commitment::read(row, calendar))?.collect::<Result<_, _>>()?;
        Ok(CommitmentList { more: total - commitments.len() as u32, commitments })
    }
}
