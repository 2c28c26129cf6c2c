//! Headers as names that SQL and TypeScript take without quotes. Letters of any script are kept, because a form
//! labels a field by its name.

use rusqlite::Connection;
use whittle_store::Result;

const MAX_CHARS: usize = 40;

/// The names given out so far, to the tables of one app or the columns of one table.
pub(crate) struct Names {
    db: Connection,
    fallback: &'static str,
    taken: Vec<String>,
}

impl Names {
    /// `fallback` names what has no letters of its own.
    pub fn new(fallback: &'static str) -> Result<Self> {
        Ok(Self { db: Connection::open_in_memory()?, fallback, taken: Vec::new() })
    }

    pub fn give(&mut self, label: &str) -> String {
        let lower: String = label.to_lowercase().replace('#', " number ").replace('%', " percent ");
        let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let name: String = words.join("_").chars().take(MAX_CHARS).collect();
        let name = match name.trim_end_matches('_') {
            "" => format!("{}_{}", self.fallback, self.taken.len() + 1),
            // The host keeps the columns of these names.
            name @ ("id" | "rowid" | "oid" | "created_at" | "updated_at") => format!("{name}_in_file"),
            name if name.starts_with(char::is_numeric)
                || ["sqlite", "pragma", "dbstat"].iter().any(|own| name.starts_with(own)) =>
            {
                format!("{}_{name}", self.fallback)
            }
            name if self.is_keyword(name) => format!("{name}_"),
            name => name.to_owned(),
        };
        let numbered = (2..).map(|number| format!("{}_{number}", name.trim_end_matches('_')));
        let free =
            std::iter::once(name.clone()).chain(numbered).find(|name| !self.taken.contains(name)).unwrap_or_default();
        self.taken.push(free.clone());
        free
    }

    /// SQLite is asked, as it takes many of its keywords for names, and reads others, such as `true`, as values.
    fn is_keyword(&self, name: &str) -> bool {
        let read = format!(r#"select {name} from (select 'it' as "{name}") {name} order by {name} desc"#);
        let declare = format!("create table {name} (_ text, {name} text)");
        self.db.prepare(&declare).is_err()
            || !self.db.query_row(&read, [], |row| row.get(0)).is_ok_and(|it: String| it == "it")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_header_gets_a_name_of_its_own_that_needs_no_quotes() {
        let mut names = Names::new("column").unwrap();
        let headers =
            ["Money out", "money-out", "Order", "ORDER", "Date", "ID", "True", "2026", "?", "書名", "x\"); --"];
        assert_eq!(
            headers.map(|header| names.give(header)),
            [
                "money_out",
                "money_out_2",
                "order_",
                "order_2",
                "date",
                "id_in_file",
                "true_",
                "column_2026",
                "column_9",
                "書名",
                "x"
            ]
        );
    }
}
