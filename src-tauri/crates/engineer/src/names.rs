//! Turning a model's words into names that SQL, TypeScript and a person can each read.

const LONGEST_IDENTIFIER: usize = 48;

/// SQLite's keywords. They stay usable as names, in quotes.
const KEYWORDS: &str = "abort action add after all alter always analyze and as asc attach autoincrement before begin \
    between by cascade case cast check collate column commit conflict constraint create cross current current_date \
    current_time current_timestamp database default deferrable deferred delete desc detach distinct do drop each else \
    end escape except exclude exclusive exists explain fail filter first following for foreign from full generated \
    glob group groups having if ignore immediate in index indexed initially inner insert instead intersect into is \
    isnull join key last left like limit match materialized natural no not nothing notnull null nulls of offset on or \
    order others outer over partition plan pragma preceding primary query raise range recursive references regexp \
    reindex release rename replace restrict returning right rollback row rows savepoint select set table temp \
    temporary then ties to transaction trigger unbounded union unique update using vacuum values view virtual when \
    where window with without";

/// Names that mean something else to SQLite or JavaScript even in quotes.
const TAKEN: &[&str] = &["true", "false", "rowid", "oid", "constructor"];
const TAKEN_PREFIXES: &[&str] = &["sqlite_", "pragma_", "whittle_"];

/// The nearest snake_case name: "Next Step" and "nextStep" both give `next_step`. Empty if nothing of it is usable.
pub fn identifier(text: &str) -> String {
    let mut name = String::new();
    let mut previous = ' ';
    for c in text.chars().filter(|c| !matches!(c, '\'' | '’')) {
        if c.is_ascii_alphanumeric() {
            let new_word = !previous.is_ascii_alphanumeric() || previous.is_ascii_lowercase() && c.is_ascii_uppercase();
            if new_word && !name.is_empty() {
                name.push('_');
            }
            name.push(c.to_ascii_lowercase());
        }
        previous = c;
    }
    if name.starts_with(|c: char| c.is_ascii_digit())
        || TAKEN.contains(&name.as_str())
        || TAKEN_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    {
        name.insert_str(0, "the_");
    }
    name.truncate(LONGEST_IDENTIFIER);
    name.trim_end_matches('_').to_owned()
}

/// An [`identifier`] as SQL needs it.
pub fn quoted(name: &str) -> String {
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { format!("\"{name}\"") } else { name.to_owned() }
}

/// `next_step` gives "next step", and `book_id` "book".
pub fn words(name: &str) -> String {
    name.strip_suffix("_id").unwrap_or(name).replace('_', " ")
}

/// `next_step` gives "Next step".
pub fn label(name: &str) -> String {
    let mut label = words(name);
    if let Some(first) = label.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    label
}

/// Good enough for a page's title, and for seeing that `book` means `books`.
pub fn singular(name: &str) -> String {
    const ENDINGS: &[(&str, &str)] = &[
        ("people", "person"),
        ("children", "child"),
        ("movies", "movie"),
        ("series", "series"),
        ("statuses", "status"),
        ("ies", "y"),
        ("sses", "ss"),
        ("shes", "sh"),
        ("ches", "ch"),
        ("xes", "x"),
        ("ss", "ss"),
        ("us", "us"),
        ("s", ""),
    ];
    let changed = ENDINGS.iter().find_map(|(plural, one)| Some(format!("{}{one}", name.strip_suffix(plural)?)));
    changed.filter(|one| !one.is_empty()).unwrap_or_else(|| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_spelling_of_a_name_becomes_snake_case() {
        for (given, mended) in [
            ("Next Step", "next_step"),
            ("nextStep", "next_step"),
            ("ISBN", "isbn"),
            ("Child's name", "childs_name"),
            ("1RM", "the_1rm"),
            ("sqlite_master", "the_sqlite_master"),
            ("`; --", ""),
        ] {
            assert_eq!(identifier(given), mended);
        }
    }
}
