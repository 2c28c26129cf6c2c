//! Setting the limits, which are kept in the config.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Code, Error, Result, config::Config};

use super::filled;
use crate::{Budgets, Costs, Mark, Money, money::read_tokens};

/// Amounts as typed. What is left out stays as it is, and what is empty goes back to its default.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct BudgetForm {
    pub monthly: Option<String>,
    pub daily: Option<String>,
    pub build: Option<String>,
    pub background_tokens: Option<String>,
    pub cap_background: Option<bool>,
}

impl Costs {
    pub fn set_budgets(&self, form: &BudgetForm, mark: Mark) -> Result<Budgets> {
        Config::edit(&self.store, |editor| {
            for (key, text) in [("monthly", &form.monthly), ("daily", &form.daily), ("build", &form.build)] {
                if let Some(text) = text {
                    let amount = filled(text)
                        .map(|text| Money::read(text, mark))
                        .transpose()
                        .map_err(|error| error.on_field(key))?;
                    editor.set_key("budget", key, amount.map(Money::to_f64));
                }
            }
            if let Some(text) = &form.background_tokens {
                let bad = || Error::new(Code::Invalid, "Give a whole number of tokens, such as 500000.");
                let tokens = filled(text).map(|text| read_tokens(text).ok_or_else(bad)).transpose();
                let tokens = tokens.map_err(|error| error.on_field("backgroundTokens"))?;
                editor.set_key("budget", "background_tokens", tokens.map(i64::from));
            }
            if let Some(is_on) = form.cap_background {
                editor.set_key("budget", "cap_background", (!is_on).then_some(false));
            }
            Ok(())
        })?;
        self.budgets()
    }
}
