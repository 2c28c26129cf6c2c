//! Evaluations, worded for a terminal and as Markdown.

use whittle_eval::{CaseListing, Line, Listing, Progress, Report, Summary};

use crate::{
    output::{indent, one_line, table},
    text::{FAIL, OK, WARN, moment},
};

const FLOOR: &str = "≥ marks a floor: usage or a price is missing, a stage was cut short, or checks could not run.";

pub(super) fn cases(cases: &[CaseListing]) -> String {
    let case = |case: &CaseListing| format!("{} {}\n{}\n", case.number, case.name, indent(&case.requests.join("\n")));
    cases.iter().map(case).collect()
}

pub(super) fn list(all: &[Listing]) -> String {
    if all.is_empty() {
        return "No evaluation yet. `whittle eval --case 1` is a quick first look.".into();
    }
    let row = |it: &Listing| {
        let progress = match it.progress {
            Progress::Running => "running",
            Progress::Stopped => "stopped",
            Progress::Finished => "finished",
        };
        let recheck = it.recheck_of.map(|of| format!("recheck of {of}")).unwrap_or_default();
        let right = format!("{} right of {} measured, of {}", it.right, it.measured, it.stages);
        vec![it.id.to_string(), moment(it.started_at), it.model.to_string(), progress.into(), right, recheck]
    };
    table(all.iter().map(row))
}

pub(super) fn ended(line: &Line) -> String {
    let status = match line.right {
        true => OK,
        false if line.result.may_be_right() => WARN,
        false => FAIL,
    };
    format!("{status:<6}  {}", line.label)
}

pub(super) fn report(report: &Report) -> String {
    let rows = std::iter::once(&report.columns).chain(report.lines.iter().map(|line| &line.cells));
    let mut parts = vec![table(rows.cloned())];
    parts.extend(has_floor(report).then(|| FLOOR.into()));
    let findings = |line: &Line| format!("{}\n{}", line.label, indent(&line.findings.join("\n")));
    parts.extend(report.lines.iter().filter(|line| !line.findings.is_empty()).map(findings));
    parts.extend(report.summaries.iter().map(|Summary { title, facts, verdict, .. }| {
        let facts = table(facts.iter().map(|(label, words)| vec![label.clone(), words.clone()]));
        format!("{title}\n{}\n{verdict}", indent(&facts))
    }));
    parts.push(report.evaluations.iter().map(whereabouts).collect());
    paragraphs(&parts)
}

fn whereabouts(Listing { id, model, recheck_of, progress, files, .. }: &Listing) -> String {
    let recheck = recheck_of.map(|of| format!(", a recheck of {of} with no model")).unwrap_or_default();
    let files = files.as_ref().map(|files| format!(" What was built is in {files}")).unwrap_or_default();
    let next = match progress {
        Progress::Running => format!("It is still running. Follow it with `whittle eval resume {id}`.\n"),
        Progress::Stopped => format!("Some of it was not run. To go on, run `whittle eval resume {id}`.\n"),
        Progress::Finished => String::new(),
    };
    format!("Evaluation {id} ({model}{recheck}).{files}\n{next}")
}

/// For publishing, so it leaves out where the files are.
pub(super) fn markdown(report: &Report) -> String {
    let row = |cells: &[String]| format!("| {} |\n", cells.iter().map(|it| plain(it)).collect::<Vec<_>>().join(" | "));
    let lines: String = report.lines.iter().map(|line| row(&line.cells)).collect();
    let mut parts = vec![format!("{}|{}\n{lines}", row(&report.columns), "---|".repeat(report.columns.len()))];
    parts.extend(has_floor(report).then(|| FLOOR.into()));
    for Summary { title, facts, verdict, .. } in &report.summaries {
        parts.push(format!("**{}.** {verdict}", plain(title)));
        parts.push(facts.iter().map(|(label, words)| format!("- {label}: {}\n", plain(words))).collect());
    }
    let measured = report.lines.iter().filter(|line| line.result.is_measured() && !line.findings.is_empty());
    let findings = measured.map(|line| format!("- {}: {}\n", plain(&line.label), plain(&line.findings.join(" "))));
    let findings: String = findings.collect();
    parts.extend((!findings.is_empty()).then(|| format!("What fell short:\n\n{findings}")));
    paragraphs(&parts)
}

fn has_floor(report: &Report) -> bool {
    let facts = report.summaries.iter().flat_map(|summary| &summary.facts).map(|(_, words)| words);
    report.lines.iter().flat_map(|line| &line.cells).chain(facts).any(|cell| cell.contains('≥'))
}

fn paragraphs(parts: &[String]) -> String {
    parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n")
}

/// Evidence quotes what a model wrote, which must not become a link, a picture or another cell.
fn plain(text: &str) -> String {
    let line = one_line(&text.split_whitespace().collect::<Vec<_>>().join(" "));
    line.chars().flat_map(|c| r"\`*_[]<>|&~".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_models_words_stay_text_in_markdown() {
        assert_eq!(super::plain("a | b\n![x](y) <img>"), r"a \| b !\[x\](y) \<img\>");
    }
}
