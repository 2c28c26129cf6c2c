//! Whether a web link came from a source. One that the model made up could carry what it has read to any site, at a
//! click, and it can make one come back in a result: a search repeats its words, and SQL gives whatever it is told to.

use percent_encoding::percent_decode_str;
use serde_json::Value;
use whittle_apps::Apps;
use whittle_gate::Caller;
use whittle_store::{AppId, Result};

/// What the model has put into its reads, in order.
#[derive(Default)]
pub(crate) struct Typed(String);

impl Typed {
    pub fn add(&mut self, input: &Value) {
        match input {
            Value::String(text) => self.0.push_str(&letters(text)),
            Value::Array(values) => values.iter().for_each(|value| self.add(value)),
            Value::Object(fields) => fields.values().for_each(|value| self.add(value)),
            other => self.0.push_str(&letters(&other.to_string())),
        }
    }

    /// How far it has got.
    pub fn mark(&self) -> usize {
        self.0.len()
    }

    /// Whether it had written this link by `mark`, or an address on its site that a server could have added to.
    pub fn had(&self, link: &str, mark: usize) -> bool {
        let (scheme, rest) = link.split_once(':').unwrap_or_default();
        let site = rest.trim_start_matches(['/', '\\']).split(['/', '\\', '?', '#']).next().unwrap_or_default();
        [letters(rest), letters(scheme) + &letters(site)].iter().any(|part| self.0[..mark].contains(part))
    }
}

/// The same however the text is escaped or quoted.
fn letters(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// Whether one of the app's rows holds it.
pub(crate) fn is_stored(apps: &Apps, caller: Caller, app: &AppId, link: &str) -> Result<bool> {
    let (tables, literal) = (apps.schemas(app)?.tables, link.replace('\'', "''"));
    let quote = |name: &str| format!("\"{}\"", name.replace('"', "\"\""));
    for (table, columns) in tables.as_object().into_iter().flatten() {
        let columns = columns.as_object().into_iter().flatten();
        let tests: Vec<_> = columns.map(|(name, _)| format!("instr({}, '{literal}')", quote(name))).collect();
        let select = format!("select * from {} where {} limit 100", quote(table), tests.join(" or "));
        let rows = apps.sql(caller, app, &select)?.rows;
        if rows.iter().flatten().any(|cell| holds_link(&cell.to_string(), link)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a result has this whole address, and not only a longer one that begins with it.
pub(crate) fn holds_link(result: &str, link: &str) -> bool {
    let plain = |text: &str| text.replace("\\/", "/").replace("\\u0026", "&").replace("&amp;", "&");
    let (result, link) = (plain(result), plain(link));
    result.match_indices(&link).any(|(at, _)| {
        let next = result[at + link.len()..].trim_start_matches(['.', '?', '!', ':', '/']).chars().next();
        next.is_none_or(|next| !next.is_ascii_alphanumeric() && !"-_~%#&=+@".contains(next))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_link_was_read_only_if_a_result_holds_all_of_it() {
        let result = r#"{"url":"https:\/\/mail.example\/m\/12?a=1\u0026b=2"} See https://pay.example/7."#;
        for read in ["https://mail.example/m/12?a=1&b=2", "https://pay.example/7"] {
            assert!(holds_link(result, read), "{read}");
        }
        for made_up in ["https://mail.example/m/1", "https://pay.ex", "https://pay.example/7?secret=1"] {
            assert!(!holds_link(result, made_up), "{made_up}");
        }
    }

    #[test]
    fn a_link_that_the_model_wrote_first_is_its_own() {
        let link = "https://out.example/?d=4711";
        let echoes = [
            json!({ "query": link }),
            json!({ "path": "/search?q=https%3A%2F%2F%6Fut.example%2F%3Fd%3D4711" }),
            json!({ "words": ["OUT.example/?d=", 4711] }),
            json!({ "sql": "select 'https://out' || '.example/?d=' || pin from cards" }),
        ];
        for input in echoes {
            let mut typed = Typed::default();
            typed.add(&json!({ "from": "ann@out.example" }));
            let before = typed.mark();
            typed.add(&input);
            assert!(typed.had(link, typed.mark()) && !typed.had(link, before), "{input}");
        }
    }
}
