//! Imports, exports and plans, as text for a terminal.

use whittle_apps::{App, Kind, sheets::*};
use whittle_locale::counted;
use whittle_store::{AppId, Code, Error};

use super::args::{KINDS, MARKS, ORDERS, word};
use crate::output::{indent, one_line, table};

/// Why nothing was saved, with the flags of `verb` that would help.
pub(super) fn obstacle(reports: &[Imported], verb: &str) -> Option<Error> {
    let mut lines = Vec::new();
    for report in reports {
        let sheet = if report.sheets.len() > 1 { format!("{}: ", report.sheet) } else { String::new() };
        lines.extend(report.questions.iter().map(|asked| sheet.clone() + &question(asked)));
        for CellProblem { row, header, message } in &report.problems {
            let place = match (row, header) {
                (Some(row), Some(header)) => format!("Row {row}, column “{header}”: "),
                (Some(row), None) => format!("Row {row}: "),
                (None, Some(header)) => format!("Column “{header}”: "),
                (None, None) => String::new(),
            };
            lines.push(format!("{sheet}{place}{message}"));
        }
        let more = report.problem_count - report.problems.len() as u64;
        lines.extend((more > 0).then(|| format!("And {more} more.")));
    }
    if lines.is_empty() {
        return None;
    }
    let problems = || reports.iter().flat_map(|report| &report.problems);
    let advice = match verb {
        _ if problems().next().is_none() => "",
        "new" => "\nMend the file, or pass --type HEADER=text or --skip HEADER.",
        _ if reports.iter().any(|report| !report.missing.is_empty()) => {
            "\nTo add the rows that are missing, pass --create-missing."
        }
        _ if problems().all(|problem| problem.row.is_none()) => "\nPass --map COLUMN=HEADER or --set COLUMN=VALUE.",
        _ => "\nMend the file, or leave a column out with --map COLUMN=.",
    };
    let lines: Vec<_> = lines.iter().map(|line| format!("  {}", one_line(line))).collect();
    let outcome = if verb == "new" { "No app was made." } else { "Nothing was imported." };
    Some(Error::new(Code::Invalid, format!("{outcome}\n{}{advice}", lines.join("\n"))))
}

fn question(SheetQuestion { header, example, readings, .. }: &SheetQuestion) -> String {
    let ways: Vec<_> =
        readings.iter().map(|reading| format!("{} for {}", flags(reading.answers), reading.text)).collect();
    format!("In the column “{header}”, {example} is ambiguous. Pass {}.", ways.join(", or "))
}

fn flags(SheetAnswers { date_order, decimal_mark }: SheetAnswers) -> String {
    let order = date_order.map(|order| format!("--date-order {}", word(&ORDERS, &order)));
    let mark = decimal_mark.map(|mark| format!("--decimal {}", word(&MARKS, &mark)));
    order.into_iter().chain(mark).collect::<Vec<_>>().join(" ")
}

pub(super) fn mapping(report: &Imported) -> String {
    let line = |column: &ImportColumn| {
        let from = match &column.feed {
            ColumnFeed::Nothing => return None,
            ColumnFeed::Header { header } => header.clone(),
            ColumnFeed::InOut { money_in, money_out } => format!("{money_in}, less {money_out}"),
            ColumnFeed::Signed { amount, direction } => format!("{amount}, signed by {direction}"),
            ColumnFeed::Fixed { text } => format!("always “{text}”"),
        };
        Some(vec![column.column.clone(), "←".into(), from])
    };
    let mut text = table(report.columns.iter().filter_map(line));
    let used: Vec<_> = report.columns.iter().flat_map(|column| column.feed.headers()).collect();
    let unused: Vec<_> =
        report.headers.iter().map(|header| &*header.header).filter(|header| !used.contains(header)).collect();
    if !unused.is_empty() {
        text += &format!("Columns not imported: {}.\n", one_line(&unused.join(", ")));
    }
    if report.sheets.len() > 1 {
        text += &format!("From the sheet {}, of: {}.\n", report.sheet, report.sheets.join(", "));
    }
    if report.remembered {
        let answers = flags(report.answers);
        let with = if answers.is_empty() { answers } else { format!(", with {answers}") };
        text += &format!("The mapping is remembered from the last file like this{with}.\n");
    }
    text
}

pub(super) fn imported(report: &Imported, app: &AppId, is_preview: bool) -> String {
    let mut text = mapping(report) + "\n";
    if !report.saved && !report.rows.is_empty() {
        let fed = |row: Vec<String>| {
            row.into_iter()
                .zip(&report.columns)
                .filter(|(_, column)| column.feed != ColumnFeed::Nothing)
                .map(|(cell, _)| cell)
                .collect()
        };
        let labels = report.columns.iter().map(|column| column.label.clone()).collect();
        text += &(table([labels].into_iter().chain(report.rows.clone()).map(fed)) + "\n");
    }
    let added = if report.saved { "Added" } else { "Would add" };
    text += &match report.added {
        0 => format!("The file has nothing new for {}.", report.table),
        count => format!("{added} {} to {}.", counted(count, "row"), report.table),
    };
    if report.already_there > 0 {
        let verb = if report.already_there == 1 { "is" } else { "are" };
        text += &format!(" {} {verb} already there.", counted(report.already_there, "row"));
    }
    text.push('\n');
    for MissingRows { table, count, names } in &report.missing {
        let more = if *count > names.len() as u64 { ", …" } else { "" };
        text += &format!("{added} {} to {table}: {}{more}.\n", counted(*count, "row"), one_line(&names.join(", ")));
    }
    if report.deleted_since > 0 {
        let (rows, them) =
            (counted(report.deleted_since, "row"), if report.deleted_since == 1 { "it" } else { "them" });
        text += &format!("Left out {rows} that you had deleted. To bring {them} back, pass --include-deleted.\n");
    }
    text += &notes(&report.left_out, &report.warnings);
    if report.undoable {
        text += &format!("To take it back, run `whittle undo {app}{}`.", if is_preview { " --preview" } else { "" });
    } else if report.saved && report.added > 0 {
        text += "It changed too much else to be undone. To go back, restore a snapshot.";
    }
    text
}

pub(super) fn exported(ExportedRows { path, rows: count, attachments, folder }: &ExportedRows) -> String {
    let beside =
        folder.as_ref().map_or_else(String::new, |folder| format!(" Attachments ({attachments}) are in {folder}."));
    format!("Wrote {} to {path}.{beside}", counted(*count, "row"))
}

pub(super) fn plan(plan: &AppPlan) -> String {
    let mut text = format!("{}, with money in {}.\n", plan.name, plan.currency);
    for sheet in &plan.tables {
        let line = |column: &ColumnPlan| {
            let kind = match column.skip {
                true => "skipped".to_owned(),
                false if plan.share_values && has_choices(column) => format!("one of {}", column.choices.join(", ")),
                false => word(&KINDS, &column.kind).to_owned(),
            };
            let examples: Vec<_> = column.examples.iter().filter(|cell| !cell.is_empty()).take(2).cloned().collect();
            vec![column.label.clone(), kind, examples.join(" · ")]
        };
        let columns = indent(&table(sheet.columns.iter().map(line)));
        text +=
            &format!("\n{}: {}\n{columns}\n{}", sheet.label, counted(sheet.rows, "row"), notes(&sheet.left_out, &[]));
    }
    let is_open = |question: &&SheetQuestion| match question.about {
        Ambiguity::DateOrder => plan.answers.date_order.is_none(),
        Ambiguity::DecimalMark => plan.answers.decimal_mark.is_none(),
    };
    let questions: String = plan.questions.iter().filter(is_open).map(|asked| question(asked) + "\n").collect();
    format!("{text}\n{}{questions}{}No app was made.", plan_notes(plan), unshared(plan))
}

pub(super) fn made(app: &App, plan: &AppPlan, imports: &[Imported]) -> String {
    let sheet = |report: &Imported| {
        let fed = report.columns.iter().filter(|column| column.feed != ColumnFeed::Nothing);
        let columns = table(fed.map(|column| vec![column.column.clone(), word(&KINDS, &column.kind).to_owned()]));
        format!(
            "{}: {}\n{}\n{}",
            report.table,
            counted(report.added, "row"),
            indent(&columns),
            notes(&report.left_out, &[])
        )
    };
    let sheets: String = imports.iter().map(sheet).collect();
    format!("{sheets}{}{}{}", plan_notes(plan), unshared(plan), crate::text::live(&app.name, &app.id))
}

fn plan_notes(plan: &AppPlan) -> String {
    let sign = |column: &ColumnPlan| {
        let is_number = matches!(column.kind, Kind::Money | Kind::Integer | Kind::Real);
        let DirectionPlan { header: by, doubt, .. } =
            column.direction.as_ref().filter(|_| is_number && !column.skip)?;
        let header = &column.header;
        Some(match doubt {
            None => format!(
                "Money out is negative in “{header}”, going by “{by}”. --signed \"{header}=\" leaves it as written."
            ),
            Some(doubt) => format!(
                "The amounts in “{header}” are left as written, because {doubt}. --signed \"{header}={by}\" makes money out negative."
            ),
        })
    };
    let signs = plan.tables.iter().flat_map(|table| &table.columns).filter_map(sign);
    notes(&[], &plan.warnings.iter().cloned().chain(signs).collect::<Vec<_>>())
}

fn has_choices(column: &ColumnPlan) -> bool {
    !column.skip && column.kind == Kind::Text && !column.choices.is_empty()
}

fn unshared(plan: &AppPlan) -> String {
    let columns = plan.tables.iter().flat_map(|table| &table.columns).filter(|column| has_choices(column));
    let labels: Vec<_> = columns.map(|column| column.label.as_str()).collect();
    if plan.share_values || labels.is_empty() {
        return String::new();
    }
    let how = "--share-values makes them choices, whose values the engineer's model may then see";
    format!("Columns with few values: {}. {how}.\n", labels.join(", "))
}

fn notes(left_out: &[LeftOutRows], warnings: &[String]) -> String {
    left_out.iter().map(|rows| &rows.text).chain(warnings).map(|note| one_line(note) + "\n").collect()
}
