//! What the network would say. The app's requests go no further than these stubs.

use serde::Deserialize;
use serde_json::{Value, json};
use whittle_apps::trial::Trial;
use whittle_store::Result;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Answer {
    Feed {
        address: String,
        title: String,
        posts: Vec<String>,
    },
    /// What a euro, a dollar or a pound is worth in Norwegian kroner, from any address.
    Rate(f64),
}

impl Answer {
    pub fn serve(&self, trial: &Trial) -> Result<()> {
        match self {
            Self::Feed { address, title, posts } => {
                let published = trial.now().strftime("%a, %d %b %Y %H:%M:%S GMT").to_string();
                let item = |post: &String| {
                    let link = format!("{address}/{}", post.replace(' ', "-"));
                    format!(
                        "<item><guid>{link}</guid><link>{link}</link><title>{post}</title><pubDate>{published}</pubDate></item>"
                    )
                };
                let items: String = posts.iter().map(item).collect();
                trial.stub(
                    Some(address),
                    &format!("<rss version=\"2.0\"><channel><title>{title}</title>{items}</channel></rss>"),
                )
            }
            Self::Rate(rate) => trial.stub(None, &rates(trial, *rate).to_string()),
        }
    }
}

/// The engineer chooses the service, so this is the answer of all the usual ones at once.
fn rates(trial: &Trial, rate: f64) -> Value {
    let (day, time) = (trial.now().date().to_string(), trial.now().timestamp());
    // An app may come with currencies of its own, and fail if one is missing.
    let others = "EUR USD GBP JPY CHF CAD AUD NZD SEK DKK PLN CNY INR BRL MXN".split(' ');
    let rates: Vec<_> = others.map(|code| (code, 1.0)).chain([("NOK", rate)]).collect();
    let quote = |base| rates.iter().map(move |(code, rate)| (format!("{base}{code}"), *rate));
    let quotes: Value = ["EUR", "USD", "GBP"].into_iter().flat_map(quote).collect();
    let all = |spell: fn(&str, f64) -> Value| -> Value {
        rates.iter().map(|&(code, rate)| (code, spell(code, rate))).collect()
    };
    let plain = all(|_, rate| rate.into());
    let nests = trial.declared().0.hosts.iter().any(|used| used.host.ends_with(".currencyapi.com"));
    let data = if nests { all(|code, rate| json!({ "code": code, "value": rate })) } else { plain.clone() };
    json!({
        "success": true, "result": "success", "base": "EUR", "base_code": "EUR", "source": "EUR",
        "date": day, "timestamp": time.as_second(), "time_last_update_unix": time.as_second(),
        "meta": { "last_updated_at": time.to_string() },
        "rates": plain, "conversion_rates": plain, "data": data, "rate": rate, "conversion_rate": rate,
        "quotes": quotes,
        "Realtime Currency Exchange Rate": { "5. Exchange Rate": rate.to_string() },
    })
}
