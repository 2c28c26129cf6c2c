//! Mistakes in a schema that SQLite accepts, and reports only when a row is written.

use whittle_gate::Effect;

use super::Checker;
use crate::{
    Kind, Problem,
    data::{
        Data, Sql,
        migrate::Migration,
        tokens::{quote, tokens},
    },
    input::Input,
};

pub(super) fn check(checker: &mut Checker<'_>, migrations: &[Migration<'_>], data: &Data) {
    let mut report = |name: &str, message: String| {
        let found = |migration: &Migration<'_>| {
            let token = tokens(migration.sql).find(|token| token.names(name))?;
            Some(Problem::at_offset(migration.file, migration.sql, token.start, &message))
        };
        checker
            .add(migrations.iter().rev().find_map(found).unwrap_or_else(|| Problem::in_file("migrations", &message)));
    };
    for (view, _) in &data.schema.views {
        if let Err((error, _)) = data.try_prepare(&format!("select * from {}", quote(view))) {
            report(view, format!("The view {view} cannot be read. {error}"));
        }
    }
    for table in &data.schema.tables {
        let name = quote(&table.name);
        let stored = table.columns.iter().filter(|column| !column.generated);
        let changes: Vec<_> = stored.map(|column| format!("{} = ?", quote(&column.name))).collect();
        let writes = [
            format!("insert into {name} default values"),
            format!("update {name} set {}", changes.join(", ")),
            format!("delete from {name}"),
        ];
        if let Some((error, _)) = writes.iter().find_map(|write| data.try_prepare(write).err()) {
            report(
                &table.name,
                format!("{} cannot be written, because of a trigger or reference. {error}", table.name),
            );
        }
        for column in
            table.columns.iter().filter(|column| !matches!(column.kind, Kind::Text | Kind::Markdown | Kind::File))
        {
            let Some(default) = &column.default else { continue };
            let value = data.value(&Sql::new(format!("select {default}"), []), Effect::Read).unwrap_or_default();
            let stored = Input { kind: column.kind, ..Input::default() }.scalar(&value);
            // A datetime must already be in the stored spelling.
            let fits = |stored| column.admits(crate::order::cell(&stored)) && (!value.is_string() || stored == value);
            if !value.is_null() && !stored.is_some_and(fits) {
                report(
                    &column.name,
                    format!("The default of {}.{} must be {}.", table.name, column.name, column.expectation()),
                );
            }
        }
    }
}
