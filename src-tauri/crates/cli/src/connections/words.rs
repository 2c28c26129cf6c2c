//! Connections, worded for a terminal.

use whittle_connections::{Access, Connection, Imported, Offer, Offers, Review, State, Target, Tool, command_line};
use whittle_locale::counted;

use crate::{
    output::{indent, one_line, table},
    text::{FAIL, NOT_RUN, OFF, OK, RUNNING},
};

const LONGEST_GIST: usize = 70;

fn state(connection: &Connection) -> &'static str {
    match connection.state {
        State::Off => OFF,
        State::NotRun => NOT_RUN,
        State::Testing | State::SigningIn => RUNNING,
        State::SignedOut => "● needs you",
        State::Failed => FAIL,
        State::Ok => OK,
    }
}

fn count(Connection { tools, unreviewed, .. }: &Connection) -> String {
    let tools = counted(*tools, "tool");
    if *unreviewed == 0 { tools } else { format!("{tools}, {unreviewed} to review") }
}

pub(super) fn list(all: &[Connection]) -> String {
    if all.is_empty() {
        return "No connections yet. Try `whittle connections import`, or `whittle connections add NAME -- COMMAND`."
            .into();
    }
    let row = |one: &Connection| {
        [state(one), &one.name, &one.classification.to_string(), &count(one), one.target.line()].map(String::from)
    };
    table(all.iter().map(|one| row(one).to_vec()))
}

pub(super) fn connection(one: &Connection) -> String {
    let name = command_line(&[&one.name]);
    let mut lines = vec![one_line(one.target.line())];
    if let Target::Program { folder: Some(folder), .. } = &one.target {
        lines.push(format!("In {}", one_line(folder)));
    }
    for value in &one.values {
        lines.push(format!("{}: {}", value.name, value.reference.as_deref().unwrap_or("in the keychain")));
    }
    lines.extend(one.is_signed_in.then(|| "Signed in.".into()));
    if let Some(fault) = &one.fault {
        lines.push(fault.message.clone());
        lines.extend(fault.stderr.as_deref().map(indent));
    }
    lines.extend(match one.state {
        State::SignedOut => Some(format!("Next: whittle connections sign-in {name}")),
        State::Ok if one.unreviewed > 0 => {
            Some(format!("Each asks until it is reviewed: whittle connections review {name}"))
        }
        _ => None,
    });
    format!("{}  {} ({}), {}\n{}", state(one), one.name, one.classification, count(one), indent(&lines.join("\n")))
}

fn access(access: Access) -> &'static str {
    match access {
        Access::Read => "read",
        Access::Asks => "asks",
        Access::Off => "off",
    }
}

fn review(review: Review) -> &'static str {
    match review {
        Review::New => "new",
        Review::Changed => "changed",
        Review::Reviewed => "reviewed",
    }
}

pub(super) fn tools(tools: &[Tool]) -> String {
    let row = |tool: &Tool| {
        let mut gist: String = tool.description.lines().next().unwrap_or_default().chars().take(LONGEST_GIST).collect();
        gist.extend((gist.len() < tool.description.len()).then_some('…'));
        vec![tool.name.clone(), access(tool.access).into(), review(tool.review).into(), gist]
    };
    table(tools.iter().map(row))
}

/// All that a model would be told of each.
pub(super) fn to_review(tools: &[Tool]) -> String {
    let one = |tool: &Tool| {
        let claim = tool.claim.as_ref().map(|claim| format!(" Its server says that it {claim}.")).unwrap_or_default();
        let was = tool.was.as_ref().map(|was| format!("\nIt used to say: {was}")).unwrap_or_default();
        let about = indent(&format!("{}{was}\nInput: {}", tool.description, tool.schema));
        format!(
            "{} ({}). Suggested: {}.{claim}\n{about}\n\n",
            one_line(&tool.name),
            review(tool.review),
            access(tool.suggested)
        )
    };
    let waiting: String = tools.iter().filter(|tool| tool.review != Review::Reviewed).map(one).collect();
    if waiting.is_empty() {
        return "No tool is new or changed.".into();
    }
    waiting + "Decide with --read, --ask and --off, or take the suggestions with --suggested."
}

pub(super) fn offers(Offers { offers, problems }: &Offers) -> String {
    let one = |Offer { name, source, target, values, is_added, problem, .. }: &Offer| {
        let target = target.as_ref().map(|target| one_line(target.line()));
        let values = (!values.is_empty()).then(|| format!("With {}", values.join(", ")));
        let note = problem.as_ref().map(|problem| format!("Cannot be imported. {problem}"));
        let lines: Vec<_> =
            [target, values, note, is_added.then(|| "Added already.".into())].into_iter().flatten().collect();
        format!("{} ({})\n{}", one_line(name), one_line(source), indent(&lines.join("\n")))
    };
    let next = match offers.is_empty() {
        true => "No servers were found under \"mcpServers\".",
        false => "Add them with --all, or some with --only NAME. Each is then started once, to test it.",
    };
    offers.iter().map(one).chain(problems.iter().cloned()).chain([next.into()]).collect::<Vec<_>>().join("\n")
}

pub(super) fn imported(Imported { added, failures }: &Imported) -> String {
    let failures = failures.iter().map(|failure| format!("{FAIL}  Not imported. {failure}"));
    let lines: Vec<_> = added.iter().map(connection).chain(failures).collect();
    if lines.is_empty() { "There is nothing new to import.".into() } else { lines.join("\n") }
}
