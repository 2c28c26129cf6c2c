//! Just enough of SQL's spelling to find statements, keywords and lists. SQLite does all real parsing.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// A name or a string without its quotes.
    pub fn unquoted(&self) -> String {
        match self.text.chars().next() {
            Some(quote @ ('\'' | '"' | '`')) => {
                let inner = self.text[1..].strip_suffix(quote).unwrap_or(&self.text[1..]);
                inner.replace(&format!("{quote}{quote}"), &quote.to_string())
            }
            Some('[') => self.text[1..].trim_end_matches(']').to_owned(),
            _ => self.text.to_owned(),
        }
    }

    pub fn names(&self, name: &str) -> bool {
        match self.text.as_bytes().first() {
            Some(b'\'') => false,
            Some(b'"' | b'`' | b'[') => self.unquoted().eq_ignore_ascii_case(name),
            _ => self.is(name),
        }
    }
}

/// Skips white space and comments.
pub(crate) fn tokens(sql: &str) -> impl Iterator<Item = Token<'_>> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$' || !c.is_ascii();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = sql[at..].trim_ascii_start();
            let start = sql.len() - rest.len();
            let through = |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |i| from + i + end.len());
            let length = match rest.chars().next()? {
                '-' if rest.starts_with("--") => through(2, "\n"),
                '/' if rest.starts_with("/*") => through(2, "*/"),
                '[' => through(1, "]"),
                '\'' | '"' | '`' => {
                    let mut length = through(1, &rest[..1]);
                    while rest[length..].starts_with(&rest[..1]) {
                        length = through(length + 1, &rest[..1]);
                    }
                    length
                }
                c if is_word(c) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
                _ => 1,
            };
            at = start + length;
            if !rest.starts_with("--") && !rest.starts_with("/*") {
                return Some(Token { text: &rest[..length], start });
            }
        }
    })
}

/// The tokens of each statement, without its semicolon.
pub(crate) fn statements(sql: &str) -> Vec<Vec<Token<'_>>> {
    let mut found = vec![Vec::<Token<'_>>::new()];
    for token in tokens(sql) {
        let current = found.last_mut().expect("it starts with one");
        // A trigger's body holds semicolons, and ends with `; end`.
        let kind = current.iter().skip(1).take(2).find(|token| !token.is_any(&["temp", "temporary"]));
        let is_trigger = kind.is_some_and(|kind| kind.is("trigger") && current[0].is("create"));
        let is_whole = !is_trigger || matches!(current[..], [.., semicolon, end] if semicolon.is(";") && end.is("end"));
        if token.is(";") && is_whole { found.push(Vec::new()) } else { current.push(token) }
    }
    found.retain(|statement| !statement.is_empty());
    found
}

/// The comma-separated items inside the first pair of brackets.
pub(crate) fn bracketed<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let (mut items, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        if depth == 1 && token.is_any(&[",", ")"]) {
            items.extend(Some(&tokens[start..at]).filter(|item| !item.is_empty()));
            if token.is(")") {
                break;
            }
        }
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        if depth == 1 && token.is_any(&["(", ","]) {
            start = at + 1;
        }
    }
    items
}

/// Where `words` first stand in a row.
pub(crate) fn find(tokens: &[Token<'_>], words: &[&str]) -> Option<usize> {
    tokens.windows(words.len()).position(|run| run.iter().zip(words).all(|(token, word)| token.is(word)))
}

/// A name as SQL, whatever it holds.
pub(crate) fn quote(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Text as an SQL literal, for the places where SQLite cannot bind.
pub(crate) fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn semicolons_in_text_comments_and_triggers_do_not_end_a_statement() {
        let sql = "select 'a;''b' -- c;\n; /* ; */ create trigger t after insert on x begin
                   select case when 1 then 2 end; delete from y; end;; select \"é;\"";
        let ends: Vec<_> = statements(sql).iter().map(|tokens| tokens.last().unwrap().unquoted()).collect();
        assert_eq!(ends, ["a;'b", "end", "é;"]);
    }

    #[test]
    fn a_table_may_be_called_trigger() {
        assert_eq!(statements("create table trigger (id); create view trigger as select 1; select 2").len(), 3);
        assert_eq!(statements("create temp trigger t after insert on x begin select 1; end; select 2").len(), 2);
    }
}
