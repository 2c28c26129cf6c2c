//! `import`, `export` and `new --from`.

pub(crate) mod args;
mod text;

use std::{
    fs::File,
    io::{self, BufRead, BufReader, ErrorKind, IsTerminal},
    path::Path,
    process::ExitCode,
};

use whittle_api::commands::*;
use whittle_apps::{
    sheets::{AppPlan, ColumnFeed, ColumnMapping, ColumnPlan, DirectionPlan, ExportFormat, ImportOptions, InView},
    view::Arrangement,
};
use whittle_store::{AppId, Code, Error, Result, Root};

pub(crate) use args::{ExportArgs, ImportArgs, PlanArgs, ReadArgs};

use crate::{Output, job::Job, whole};

const MARK: &[u8] = "\u{feff}".as_bytes();

pub(crate) fn import(root: &Root, args: ImportArgs, output: Output) -> Result<ExitCode> {
    let ImportArgs { app, table, file, sheet, map, in_out, signed, set, create_missing, include_deleted, read, on } =
        args;
    let header = |header: String| if header.is_empty() { ColumnFeed::Nothing } else { ColumnFeed::Header { header } };
    let feeds = (map.into_iter().map(|(column, from)| (column, header(from))))
        .chain(
            in_out.into_iter().map(|(column, money_in, money_out)| (column, ColumnFeed::InOut { money_in, money_out })),
        )
        .chain(signed.into_iter().map(|(column, amount, direction)| (column, ColumnFeed::Signed { amount, direction })))
        .chain(set.into_iter().map(|(column, text)| (column, ColumnFeed::Fixed { text })));
    let options = Some(ImportOptions {
        sheet,
        layout: Some(read.layout()),
        answers: Some(read.answers()),
        mapping: Some(feeds.map(|(column, feed)| ColumnMapping { column, feed }).collect()),
        create_missing: Some(create_missing),
        include_deleted: Some(include_deleted),
    });
    let (file, stage, preview) = (FileGiven::Path(whole(&file)?), on.stage(), read.dry_run);
    let report = Job::open(root)?.call(|job| Import { app: app.clone(), stage, table, file, options, preview, job })?;
    match text::obstacle(std::slice::from_ref(&report), "import") {
        Some(error) => output.stopped(&report, &text::mapping(&report), &error),
        None => output.done(&report, |report| text::imported(report, &app, stage.is_some())),
    }
}

pub(crate) fn export(
    root: &Root,
    ExportArgs { app, table, file, format, page, search, on }: ExportArgs,
    output: Output,
) -> Result<ExitCode> {
    let arrangement = Arrangement { search: search.unwrap_or_default(), ..Arrangement::default() };
    let view = page.map(|path| InView { path, arrangement });
    let write = |file: &Path, format, attachments| {
        let (file, attachments) = (Some(whole(file)?), Some(attachments));
        let exported = Job::open(root)?.call(|job| Export {
            app,
            stage: on.stage(),
            table,
            format,
            file,
            view,
            attachments,
            job,
        })?;
        exported.ok_or_else(|| Error::new(Code::Cancelled, "Nothing was exported."))
    };
    if let Some(file) = file.filter(|file| file != "-") {
        return output.done(&write(&file, format, true)?, text::exported);
    }
    let format = if output.json { ExportFormat::Json } else { format.unwrap_or(ExportFormat::Csv) };
    if format == ExportFormat::Xlsx && io::stdout().is_terminal() {
        return Err(Error::new(Code::Invalid, "A workbook cannot be shown on a terminal. Name a file for it."));
    }
    // The socket carries only whole replies, so the rows come by way of a folder that is this user's alone.
    root.create()?;
    let folder = tempfile::tempdir_in(root.path()).map_err(Error::file("write in", root.path()))?;
    let file = folder.path().join("rows");
    write(&file, Some(format), false)?;
    let mut rows = BufReader::new(File::open(&file).map_err(Error::file("read", &file))?);
    // A spreadsheet needs the byte-order mark. The next program in a pipe would take it for part of a header.
    if rows.fill_buf().is_ok_and(|start| start.starts_with(MARK)) {
        rows.consume(MARK.len());
    }
    if io::stdout().is_terminal() {
        for line in rows.lines() {
            Output { json: false }.show(&line.map_err(Error::file("read", &file))?, String::clone)?;
        }
    } else if let Err(cause) = io::copy(&mut rows, &mut io::stdout().lock())
        && cause.kind() != ErrorKind::BrokenPipe
    {
        return Err(Error::file("write to", "standard output".as_ref())(cause));
    }
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn new(
    root: &Root,
    app: AppId,
    from: &Path,
    args: PlanArgs,
    read: &ReadArgs,
    output: Output,
) -> Result<ExitCode> {
    let (file, mut job) = (FileGiven::Path(whole(from)?), Job::open(root)?);
    let mut plan = job.call(|job| SheetPlan { file: file.clone(), layout: Some(read.layout()), job })?;
    let named = app.as_str()[..1].to_uppercase() + &app.as_str()[1..].replace(['-', '_'], " ");
    // A table that would be named after the file is named after the app, which the person chose.
    plan.tables.iter_mut().filter(|table| table.label == plan.name).for_each(|table| table.label.clone_from(&named));
    (plan.name, plan.answers) = (named, read.answers());
    correct(&mut plan, args)?;
    if read.dry_run {
        return output.done(&plan, text::plan);
    }
    let made = job.call(|job| SheetApp { app: Some(app), file, plan: plan.clone(), job })?;
    match (&made.app, text::obstacle(&made.imports, "new")) {
        (Some(app), _) => output.done(app, |app| text::made(app, &plan, &made.imports)),
        (None, error) => {
            output.stopped(&made, "", &error.unwrap_or_else(|| Error::new(Code::Invalid, "No app was made.")))
        }
    }
}

fn correct(plan: &mut AppPlan, args: PlanArgs) -> Result<()> {
    let PlanArgs { name, sheet, table, types, rename, signed, skip, choices, currency, share_values } = args;
    plan.name = name.unwrap_or_else(|| plan.name.clone());
    plan.currency = currency.map_or_else(|| plan.currency.clone(), |code| code.to_uppercase());
    plan.share_values = share_values;
    if let Some(unknown) = sheet.iter().find(|name| plan.tables.iter().all(|table| !same(&table.sheet, name))) {
        return Err(not_found("sheet", unknown, plan.tables.iter().map(|table| &table.sheet)));
    }
    plan.tables.retain(|table| sheet.is_empty() || sheet.iter().any(|name| same(&table.sheet, name)));
    match (table, &mut plan.tables[..]) {
        (None, _) => {}
        (Some(name), [only]) => only.label = name,
        _ => {
            return Err(Error::new(
                Code::Invalid,
                "The file has several sheets. Choose one with --sheet, or drop --table.",
            ));
        }
    }
    let mut change = |header: &str, change: &dyn Fn(&mut ColumnPlan)| {
        let columns = plan.tables.iter_mut().flat_map(|table| &mut table.columns);
        let (found, others): (Vec<_>, Vec<_>) = columns.partition(|column| same(&column.header, header));
        if found.is_empty() {
            return Err(not_found("header", header, others.iter().map(|column| &column.header)));
        }
        found.into_iter().for_each(change);
        Ok(())
    };
    let list = |text: &str| {
        text.split(',').map(|choice| choice.trim().to_owned()).filter(|choice| !choice.is_empty()).collect()
    };
    types.iter().try_for_each(|(header, kind)| change(header, &|column| column.kind = *kind))?;
    rename.iter().try_for_each(|(header, name)| change(header, &|column| column.label.clone_from(name)))?;
    choices.iter().try_for_each(|(header, text)| change(header, &|column| column.choices = list(text)))?;
    for (header, by) in signed {
        let direction = (!by.is_empty()).then_some(DirectionPlan { header: by, signs: true, doubt: None });
        change(&header, &|column| column.direction.clone_from(&direction))?;
    }
    skip.iter().try_for_each(|header| change(header, &|column| column.skip = true))
}

fn same(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.trim().to_lowercase()
}

fn not_found<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a String>) -> Error {
    let known: Vec<_> = known.map(String::as_str).collect();
    Error::new(Code::NotFound, format!("The file has no {what} “{name}”. It has: {}.", known.join(", ")))
}
