//! What a model charges. The person's own prices are kept apart from the shipped table, so that no update touches them.

mod shipped;
mod timed;

use std::collections::BTreeMap;

use jiff::civil::Date;
use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_gate::Usage;
use whittle_models::{Cleared, Location, RouteKind};
use whittle_store::{
    Change, Code, Error, Result,
    config::{BaseUrl, Config},
};

use self::{
    shipped::{SHIPPED, undated},
    timed::MinuteRate,
};
use crate::{Cost, Costs, Mark, Money, budget::filled, money::read_tokens};

const MILLION: i128 = 1_000_000;

/// For a million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Rates {
    pub input: Money,
    /// Input read from the cache. With none, it costs what other input does.
    pub cached: Option<Money>,
    /// Input written to the cache, likewise.
    pub cache_write: Option<Money>,
    pub output: Money,
}

/// A call whose prompt is above so many tokens pays these rates for all of its tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LongPrompt {
    pub above: u32,
    pub rates: Rates,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Tariff {
    pub rates: Rates,
    pub long: Option<LongPrompt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ModelPrice {
    /// A provider of the shipped table, or the name of a route.
    pub provider: String,
    pub model: String,
    pub tariff: Tariff,
    /// The day on which the person set it, if they did.
    pub edited: Option<String>,
    /// Whether the shipped table has it too.
    pub shipped: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PriceTable {
    /// The day on which the shipped prices were taken from their source.
    pub dated: String,
    pub source: String,
    /// The person's own first.
    pub prices: Vec<ModelPrice>,
}

/// Dollars for a million tokens, as typed. Empty is none.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct PriceForm {
    pub provider: String,
    pub model: String,
    /// Input, cached, cache write and output.
    pub rates: [String; 4],
    /// In tokens.
    pub long_above: String,
    pub long_rates: [String; 4],
}

pub(crate) enum Pricing {
    Local,
    Unknown,
    Listed(Tariff),
    Own(Tariff),
    Timed(MinuteRate),
}

impl Tariff {
    pub(crate) fn charge(&self, usage: &Usage) -> Money {
        let prompt = usage.input_tokens / usage.model_calls.max(1);
        let rates = self.long.filter(|long| prompt > long.above).map_or(self.rates, |long| long.rates);
        let cached = usage.cached_tokens.min(usage.input_tokens);
        let written = usage.cache_write_tokens.min(usage.input_tokens - cached);
        let parts = [
            (usage.input_tokens - cached - written, rates.input),
            (cached, rates.cached.unwrap_or(rates.input)),
            (written, rates.cache_write.unwrap_or(rates.input)),
            (usage.output_tokens, rates.output),
        ];
        let exact: i128 = parts.iter().map(|&(tokens, rate)| i128::from(tokens) * i128::from(rate.0)).sum();
        Money(((exact + MILLION / 2) / MILLION).min(Money::MOST.0.into()) as i64)
    }

    /// A failure names its field, such as `rates.3`.
    fn parse(rates: [&str; 4], long_above: &str, long_rates: [&str; 4], mark: Mark) -> Result<Self> {
        let read = |texts: [&str; 4], name: &str| -> Result<Rates> {
            let needed =
                |at: usize| Money::read(texts[at], mark).map_err(|error| error.on_field(format!("{name}.{at}")));
            let optional = |at: usize| filled(texts[at]).map(|_| needed(at)).transpose();
            Ok(Rates { input: needed(0)?, cached: optional(1)?, cache_write: optional(2)?, output: needed(3)? })
        };
        let rates = read(rates, "rates")?;
        if long_rates.iter().chain([&long_above]).all(|text| filled(text).is_none()) {
            return Ok(Self { rates, long: None });
        }
        let above = read_tokens(long_above).ok_or_else(|| {
            Error::new(Code::Invalid, "Say above how many tokens a prompt is long, such as 200000.")
                .on_field("longAbove")
        })?;
        Ok(Self { rates, long: Some(LongPrompt { above, rates: read(long_rates, "longRates")? }) })
    }
}

/// Whose list a route is charged by. A gateway of unknown make has none, whatever its models are called.
fn provider(cleared: &Cleared) -> Option<&'static str> {
    let address = BaseUrl::try_from(cleared.address().to_owned()).ok();
    match (cleared.kind(), address.as_ref().and_then(|address| address.url().host_str())) {
        (_, Some("api.groq.com")) => Some("groq"),
        (_, Some("api.mistral.ai")) => Some("mistral"),
        (_, Some("api.x.ai")) => Some("xai"),
        (RouteKind::Anthropic | RouteKind::ClaudeCode, _) | (_, Some("api.anthropic.com")) => Some("anthropic"),
        (RouteKind::Openai, _) | (_, Some("api.openai.com")) => Some("openai"),
        (RouteKind::Gemini, _) | (_, Some("generativelanguage.googleapis.com")) => Some("gemini"),
        (RouteKind::Ollama | RouteKind::OpenaiCompatible, _) => None,
    }
}

impl Costs {
    pub(crate) fn pricing(&self, cleared: &Cleared, day: Date) -> Result<Pricing> {
        let (route, model) = (cleared.model().route(), cleared.model().model());
        if let Some(tariff) = self.own_price(route, model)? {
            return Ok(Pricing::Own(tariff));
        }
        if cleared.location() == Location::Local {
            return Ok(Pricing::Local);
        }
        let Some(provider) = provider(cleared) else { return Ok(Pricing::Unknown) };
        let listed = SHIPPED.find(provider, model, day);
        for name in [model, listed.map_or(undated(model), |row| row.model)] {
            if let Some(tariff) = self.own_price(provider, name)? {
                return Ok(Pricing::Own(tariff));
            }
        }
        let timed = MinuteRate::of(provider, undated(model)).map_or(Pricing::Unknown, Pricing::Timed);
        Ok(listed.map_or(timed, |row| Pricing::Listed(row.tariff())))
    }

    /// What calls with this usage would cost today.
    pub fn foresee(&self, cleared: &Cleared, usage: &Usage) -> Result<Cost> {
        let (calls, input_tokens, output_tokens) =
            (usage.model_calls.into(), usage.input_tokens.into(), usage.output_tokens.into());
        let cost = Cost { calls, input_tokens, output_tokens, ..Cost::default() };
        Ok(match self.pricing(cleared, self.today())? {
            Pricing::Local => Cost { local: calls, ..cost },
            Pricing::Unknown | Pricing::Timed(_) => Cost { unpriced: calls, ..cost },
            Pricing::Own(tariff) | Pricing::Listed(tariff) => {
                Cost { amount: tariff.charge(usage), estimated: calls, ..cost }
            }
        })
    }

    fn own_price(&self, provider: &str, model: &str) -> Result<Option<Tariff>> {
        let db = self.store.db.lock();
        let mut select = db.prepare_cached("select rates from prices where provider = ? and model = ?")?;
        select
            .query_row([provider, model], |row| row.get::<_, String>(0))
            .optional()?
            .as_deref()
            .map(stored)
            .transpose()
    }

    /// As they stand today.
    pub fn prices(&self) -> Result<PriceTable> {
        let mut prices = BTreeMap::new();
        for row in SHIPPED.on(self.today()) {
            prices.insert((row.provider.to_owned(), row.model.to_owned()), (row.tariff(), None, true));
        }
        let db = self.store.db.lock();
        let mut select = db.prepare("select provider, model, rates, day from prices")?;
        for row in select.query_map([], |row| <(String, String, String, String)>::try_from(row))? {
            let (provider, model, rates, day) = row?;
            let key = (provider, model);
            let shipped = prices.contains_key(&key);
            prices.insert(key, (stored(&rates)?, Some(day), shipped));
        }
        let price =
            |((provider, model), (tariff, edited, shipped))| ModelPrice { provider, model, tariff, edited, shipped };
        let mut prices: Vec<_> = prices.into_iter().map(price).collect();
        prices.sort_by_key(|price| price.edited.is_none());
        Ok(PriceTable { dated: SHIPPED.dated.into(), source: SHIPPED.source.into(), prices })
    }

    /// It holds from the next call. What was spent before keeps its price.
    pub fn set_price(&self, form: &PriceForm, mark: Mark) -> Result<()> {
        let (provider, model) = (form.provider.trim(), form.model.trim());
        let is_known = SHIPPED.rows.iter().any(|row| row.provider == provider)
            || self.own_price(provider, model)?.is_some()
            || Config::load(&self.store.root)?.routes.keys().any(|route| route.as_str() == provider);
        if !is_known {
            let message =
                "That is neither a route nor a provider in the price table. Give the route's name from Settings.";
            return Err(Error::new(Code::Invalid, message).on_field("provider"));
        }
        if model.is_empty() || model.len() > 200 || model.contains(|c: char| c.is_control() || c.is_whitespace()) {
            return Err(Error::new(Code::Invalid, "Give the model's name as the route spells it.").on_field("model"));
        }
        let [rates, long_rates] = [&form.rates, &form.long_rates].map(|texts| texts.each_ref().map(String::as_str));
        let rates = serde_json::json!(Tariff::parse(rates, &form.long_above, long_rates, mark)?).to_string();
        let row = params![provider, model, rates, self.today().to_string()];
        self.store.db.lock().execute("insert or replace into prices values (?, ?, ?, ?)", row)?;
        self.store.changes.announce(Change::Costs);
        Ok(())
    }

    /// Forgets the person's own price, which brings back the shipped one if there is one.
    pub fn reset_price(&self, provider: &str, model: &str) -> Result<()> {
        if self.store.db.lock().execute("delete from prices where provider = ? and model = ?", [provider, model])? == 0
        {
            return Err(Error::new(
                Code::NotFound,
                "You have set no price for that model. Check its name in the table.",
            ));
        }
        self.store.changes.announce(Change::Costs);
        Ok(())
    }
}

fn stored(rates: &str) -> Result<Tariff> {
    serde_json::from_str(rates).map_err(|_| Error::new(Code::Storage, "A price that you set is damaged. Set it again."))
}
