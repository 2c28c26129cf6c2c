//! How a `Stat` has changed from an earlier value.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use whittle_store::Result;

use super::element::Stat;
use crate::{Kind, data::Sql, problem::fault, running::Running};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "StatDirection")]
pub enum Direction {
    Up,
    Down,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "StatChange")]
pub struct Change {
    /// None where it has stayed the same.
    pub direction: Option<Direction>,
    /// By how much, with no sign.
    pub amount: String,
    /// Known where the page says which direction is good.
    pub better: Option<bool>,
}

impl Change {
    /// None where either value is missing.
    pub(super) fn of(app: &Running, stat: &Stat, value: &Value, kind: Kind) -> Result<Option<Self>> {
        let previous = match Sql::deserialize(&stat.previous) {
            Ok(query) => crate::order::recall_value(&app.data, &query)?,
            Err(_) => stat.previous.clone(),
        };
        if value.is_null() || previous.is_null() {
            return Ok(None);
        }
        let numbers = value.as_f64().zip(previous.as_f64());
        let (now, before) =
            numbers.ok_or_else(|| fault("`value` and `previous` are numbers. Format them with `format`."))?;
        let (locale, by) = (app.locale(), (now - before).abs());
        let amount = locale.show(&if by.fract() == 0.0 { (by as i64).into() } else { by.into() }, kind);
        let direction = if now > before { Direction::Up } else { Direction::Down };
        // A change too small to show is none.
        let direction = (amount != locale.show(&0.into(), kind)).then_some(direction);
        Ok(Some(Self { direction, amount, better: direction.zip(stat.good).map(|(went, good)| went == good) }))
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.direction {
            Some(Direction::Up) => write!(f, "up {}", self.amount)?,
            Some(Direction::Down) => write!(f, "down {}", self.amount)?,
            None => write!(f, "no change")?,
        }
        self.better.iter().try_for_each(|&better| f.write_str(if better { ", better" } else { ", worse" }))
    }
}
