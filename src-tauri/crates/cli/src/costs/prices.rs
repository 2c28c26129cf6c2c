//! The table of prices.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use whittle_api::{Client, commands::*};
use whittle_costs::{ModelPrice, Money, PriceForm, PriceTable, Rates};
use whittle_store::Result;

use crate::{
    output::{Output, table},
    text::OK,
};

#[derive(Subcommand)]
pub(crate) enum PriceAction {
    /// Set a price, in US dollars for a million tokens. Earlier runs keep theirs
    Set {
        #[command(flatten)]
        which: Priced,
        #[arg(long, value_name = "DOLLARS")]
        input: String,
        #[arg(long, value_name = "DOLLARS")]
        output: String,
        /// For input read from the cache [default: as other input]
        #[arg(long, value_name = "DOLLARS")]
        cached: Option<String>,
        /// For input written to the cache [default: as other input]
        #[arg(long, value_name = "DOLLARS")]
        cache_write: Option<String>,
        /// Other rates for prompts above so many tokens
        #[arg(long, num_args = 5, value_names = ["TOKENS", "INPUT", "CACHED", "CACHE_WRITE", "OUTPUT"])]
        long: Vec<String>,
    },
    /// Forget a price that you set
    Reset(Priced),
}

#[derive(Args)]
pub(crate) struct Priced {
    /// A provider of the table or one of your routes, and the model
    #[arg(value_name = "ROUTE:MODEL", value_parser = |text: &str| {
        text.split_once(':').map(|(provider, model)| (provider.to_owned(), model.to_owned())).ok_or("write it as ROUTE:MODEL")
    })]
    name: (String, String),
}

pub(super) fn run(
    host: &mut Client,
    search: Option<String>,
    action: Option<PriceAction>,
    output: Output,
) -> Result<ExitCode> {
    if let Some(action) = action {
        action.apply(host)?;
        return output.done(&(), |()| format!("{OK}  It holds from the next call. Earlier runs keep their price."));
    }
    let (mut all, search) = (host.call(ListPrices {})?, search.unwrap_or_default().to_lowercase());
    all.prices.retain(|price| format!("{}:{}", price.provider, price.model).to_lowercase().contains(&search));
    output.done(&all, prices)
}

impl PriceAction {
    fn apply(self, host: &mut Client) -> Result<()> {
        match self {
            Self::Reset(Priced { name: (provider, model) }) => host.call(PriceReset { provider, model }),
            Self::Set { which: Priced { name: (provider, model) }, input, output, cached, cache_write, long } => {
                let rates = [input, cached.unwrap_or_default(), cache_write.unwrap_or_default(), output];
                let [long_above, long_rates @ ..] = <[String; 5]>::try_from(long).unwrap_or_default();
                host.call(PriceSet { form: PriceForm { provider, model, rates, long_above, long_rates } })
            }
        }
    }
}

fn prices(all: &PriceTable) -> String {
    let row = |name: String, rates: Rates, note: String| {
        let rates = [Some(rates.input), rates.cached, rates.cache_write, Some(rates.output)];
        [name].into_iter().chain(rates.map(|rate| rate.map(Money::exact).unwrap_or_default())).chain([note]).collect()
    };
    let rows = all.prices.iter().flat_map(|ModelPrice { provider, model, tariff, edited, .. }| {
        let note = edited.as_ref().map(|day| format!("yours, since {day}")).unwrap_or_default();
        let long = tariff.long.map(|long| row(format!("  above {} tokens", long.above), long.rates, String::new()));
        [row(format!("{provider}:{model}"), tariff.rates, note)].into_iter().chain(long)
    });
    let head = ["model", "input", "cached", "cache write", "output"].map(String::from).to_vec();
    let list = if all.prices.is_empty() { "No price matches.\n".into() } else { table([head].into_iter().chain(rows)) };
    format!("{list}\nUS dollars for a million tokens, taken from {} on {}.", all.source, all.dated)
}
