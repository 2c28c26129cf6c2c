//! A field's new name can take over a word that meant something else, such as the alias in `having balance > 0`. The
//! statement still compiles, so the check would pass it. SQLite decides here too: its program must stay the same.

use super::{queries::Query, tree::Edits};
use crate::data::{
    Data,
    tokens::{quote, tokens},
};

const CLASH: &str = "This uses the new name for something else, and would read the field instead. Choose another name.";

pub(super) struct Clashes<'a> {
    pub table: &'a str,
    pub name: &'a str,
    /// A scratch database in which the field has another name, and one in which it has this one.
    pub meant: &'a Data,
    pub named: &'a Data,
}

impl Clashes<'_> {
    /// `edited` is the query as it is to be.
    pub fn block_query<'s>(&self, edits: &mut Edits<'_, 's>, query: &Query<'s>, edited: &str) {
        // SQL that is put together at run time can be judged only by its words.
        let by_words = || {
            let uses = query.spelled(self.name).len();
            uses > 1 && query.aliases(self.name) && tokens(&query.sql).any(|word| word.names(self.table))
        };
        if self.differs(&query.sql, edited).unwrap_or_else(by_words) {
            edits.block_at(query.file, query.start(), CLASH);
        }
    }

    pub fn block_views(&self, edits: &mut Edits<'_, '_>) {
        for (view, _) in &self.meant.schema.views {
            let select = format!("select * from {}", quote(view));
            if self.differs(&select, &select) != Some(true) {
                continue;
            }
            let migrations = edits.tree.source.files().filter(|(file, _)| file.starts_with("migrations/"));
            let definitions = migrations.filter_map(|(file, sql)| {
                let words: Vec<_> = tokens(sql).collect();
                let found = words.windows(2).rfind(|pair| pair[0].is_any(&["view", "exists"]) && pair[1].names(view));
                Some((file, found?[0].start))
            });
            if let Some((file, offset)) = definitions.last() {
                edits.block_at(file, offset, CLASH);
            }
        }
    }

    /// Nothing, if `before` does not compile. If only `after` does not, the check says why.
    fn differs(&self, before: &str, after: &str) -> Option<bool> {
        let meant = self.meant.probe(before).ok()?;
        Some(self.named.probe(after).is_ok_and(|named| named.program != meant.program))
    }
}
