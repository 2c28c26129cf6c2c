//! Renders every page, with no rows and with the sample rows, following links as a person would.

use std::collections::HashSet;

use serde_json::Value;
use whittle_store::Code;

use super::{Checker, Survey};
use crate::{
    Kind, Part, PartKind,
    page::Route,
    problem::Failure,
    release::MAIN,
    running::Running,
    view::{Node, Page},
};

/// How many addresses of one page are tried on one set of rows.
const VISITS_PER_PAGE: usize = 4;

pub(super) fn check(checker: &mut Checker<'_>, empty: &Running, sampled: Option<&Running>) {
    definitions(checker, empty);
    crate::grants::problems(empty).into_iter().for_each(|problem| checker.add(problem));
    crate::reach::addresses::problem(empty).into_iter().for_each(|problem| checker.add(problem));
    crate::offers::problems(empty, sampled).into_iter().for_each(|problem| checker.add(problem));
    let pages = empty.routes.iter().map(|route| (PartKind::Page, &route.path, &route.title));
    let operations =
        empty.operations.iter().map(|operation| (PartKind::Operation, &operation.name, &operation.description));
    checker.seen.parts.extend(pages.chain(operations).map(|(kind, id, label)| Part {
        kind,
        id: id.clone(),
        label: label.clone(),
    }));
    for (app, rows) in [(Some(empty), "with no rows"), (sampled, "with the sample rows")] {
        for Visit { page, address, outcome } in app.into_iter().flat_map(crawl) {
            match outcome {
                Ok(rendered) => note_components(&mut checker.seen, &page, &address, &rendered),
                Err(failure) if failure.error.code == Code::NotFound && failure.at.is_none() => {
                    let problem =
                        checker.at_text(&[&address], MAIN, format!("A link leads nowhere. {}", failure.error));
                    checker.add(problem);
                }
                Err(failure) => checker.failed(MAIN, &format!("The page {address} fails {rows}: "), failure),
            }
        }
    }
}

fn note_components(seen: &mut Survey, page: &str, address: &str, rendered: &Page) {
    for node in Node::walk(&rendered.children) {
        let Some(id) = node.id() else { continue };
        let ((kind, title), values) = match (node, node.drawn()) {
            (_, Some(drawn)) => {
                let rows = drawn.first_rows().map(|rows| rows.iter().map(|row| row.values.clone()).collect());
                (drawn.name(), rows.or_else(|| drawn.points()).map(Value::from).or_else(|| drawn.value()).into())
            }
            (Node::Stat { label, value, .. }, _) => (("figure", Some(label)), value.clone()),
            (Node::Button { action, .. }, _) => (("button", Some(&action.label)), Value::Null),
            _ => (("part", None), Value::Null),
        };
        seen.values.insert((address.to_owned(), id.to_owned()), values);
        let label = format!("The {kind} “{}” on {}", title.map_or(id, String::as_str), rendered.title);
        let id = format!("{page}#{id}");
        if seen.parts.iter().all(|part| part.id != id) {
            seen.parts.push(Part { kind: PartKind::Component, id, label });
        }
    }
}

fn definitions(checker: &mut Checker<'_>, app: &Running) {
    let mut report = |quoted: &str, message: String, fix: &str| {
        let problem = checker.at_text(&[&format!("\"{quoted}\"")], MAIN, message);
        checker.add(problem.fix(fix.to_owned()));
    };
    for definition in app.release.definitions.iter().filter(|definition| definition.name.is_none()) {
        let message = format!("\"{}\" is not exported from {MAIN}.", definition.title);
        report(&definition.title, message, "Write `export const name = …`, or re-export it there.");
    }
    let mut shapes = HashSet::new();
    for Route { path, .. } in &app.routes {
        let shape: Vec<_> =
            path.split('/').map(|segment| if segment.starts_with(':') { ":" } else { segment }).collect();
        if !path.starts_with('/') || path.contains(['?', '#', '*']) {
            report(path, format!("{path} is not a page's path."), "Write it as \"/books\" or \"/books/:id\".");
        } else if !shapes.insert(shape) {
            report(path, format!("Two pages have the path {path}."), "Give each its own.");
        }
    }
    if !app.routes.iter().any(|route| route.path == "/" && route.stands_alone()) {
        let fix = "Add `export const home = page(\"/\", \"Title\", () => …)`, with no required parameter.";
        report("/", "There is no home page.".into(), fix);
    }
}

pub(crate) struct Visit {
    /// The page's path as it is declared. For a link that leads nowhere, that of the page that it is on.
    pub page: String,
    pub address: String,
    pub outcome: Result<Page, Failure>,
}

/// Opens every page, and a few of the addresses that each links to.
pub(crate) fn crawl(app: &Running) -> Vec<Visit> {
    // Each address, with the page that links to it.
    let mut queue: Vec<(_, Option<&String>)> = app.routes.iter().map(|route| (made_up_address(route), None)).collect();
    let (mut visits, mut seen) = (Vec::<Visit>::new(), HashSet::new());
    while let Some((address, from)) = queue.pop() {
        if !seen.insert(address.clone()) {
            continue;
        }
        let route = match app.route(&address) {
            Ok((route, _)) => route,
            Err(error) => {
                visits.push(Visit { page: from.cloned().unwrap_or_default(), address, outcome: Err(error.into()) });
                continue;
            }
        };
        if from.is_some() && visits.iter().filter(|visit| visit.page == route.path).count() >= VISITS_PER_PAGE {
            continue;
        }
        let outcome = app.render(&address);
        match &outcome {
            Ok(rendered) => queue.extend(links(&rendered.children).into_iter().map(|link| (link, Some(&route.path)))),
            Err(_) if route.stands_alone() => {}
            // The page has politely said that there is no such row, or the made-up parameter did not suit it.
            Err(failure) if failure.error.code == Code::Refused => continue,
            Err(failure)
                if from.is_none()
                    && failure.component.is_none()
                    && (failure.error.code == Code::Invalid || takes_free_text(route)) =>
            {
                continue;
            }
            Err(_) => {}
        }
        visits.push(Visit { page: route.path.clone(), address, outcome });
    }
    visits
}

/// There is no guessing what such a page expects.
fn takes_free_text(route: &Route) -> bool {
    route
        .parameters
        .iter()
        .any(|(_, input)| input.is_required() && input.kind == Kind::Text && input.choices.is_empty())
}

fn made_up_address(route: &Route) -> String {
    let mut path = route.path.clone();
    let mut query = Vec::new();
    for (name, input) in &route.parameters {
        let value = match input.kind {
            _ if !input.choices.is_empty() => input.choices[0].clone(),
            Kind::Date => "2027-03-15".into(),
            Kind::Time => "16:30".into(),
            _ => Value::from(1),
        };
        let value: String = form_urlencoded::byte_serialize(crate::locale::plain(&value).as_bytes()).collect();
        let segments =
            path.split('/').map(|segment| if segment.strip_prefix(':') == Some(name) { &value } else { segment });
        let filled = segments.collect::<Vec<_>>().join("/").replace('+', "%20");
        if filled == path && input.is_required() {
            query.push(format!("{name}={value}"));
        }
        path = filled;
    }
    if query.is_empty() { path } else { format!("{path}?{}", query.join("&")) }
}

fn links(nodes: &[Node]) -> Vec<String> {
    let of = |node: &Node| match node {
        Node::Link { to, .. } if to.starts_with('/') => vec![to.clone()],
        _ => {
            let rows = node.drawn().and_then(|drawn| drawn.first_rows()).unwrap_or_default();
            let spots = node.drawn().map(|drawn| drawn.spots()).unwrap_or_default();
            // The first is a heading and the last a cell, which fill a link differently.
            let ends = spots.first().into_iter().chain(spots.last()).map(|spot| spot.to.clone());
            rows.iter().take(VISITS_PER_PAGE).filter_map(|row| row.link.clone()).chain(ends).collect()
        }
    };
    Node::walk(nodes).into_iter().flat_map(of).collect()
}
