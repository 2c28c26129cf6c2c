//! How an example looks at a page and uses it. It sees what the window would, and can do only what a person could.

use serde_json::{Value, json};

use crate::{
    page::Drawn,
    problem::{Failure, fault, suggest},
    running::Running,
    session::parse,
    view::{Action, Node, Object, Outcome, Submission},
};

pub(super) fn answer(app: &Running, name: &str, request: &str) -> Result<Value, Failure> {
    let arguments: Vec<Value> = parse(request)?;
    let text = |at: usize| arguments.get(at).and_then(Value::as_str).unwrap_or_default();
    let object = |at: usize| arguments.get(at).and_then(Value::as_object).cloned().unwrap_or_default();
    let (address, id) = (text(0), text(1));
    let page = app.render(address)?;
    let nodes = Node::walk(&page.children);
    let node = || {
        let known = || suggest(id, nodes.iter().filter_map(|node| node.id()));
        let found = nodes.iter().copied().find(|node| node.id() == Some(id));
        found.ok_or_else(|| fault(format!("The page {address} has no component {id}. {}", known())))
    };
    let wrong = |what: &str| Failure::from(fault(format!("{id} is not {what}.")));
    Ok(match name {
        "page.has" => node().is_ok().into(),
        "page.text" if id.is_empty() => page.to_string().into(),
        "page.text" => node()?.to_string().trim_end().into(),
        "page.value" => match node()? {
            Node::Stat { value, .. } => value.clone(),
            node => node.drawn().and_then(Drawn::value).ok_or_else(|| wrong("a component with one value"))?,
        },
        "page.rows" => {
            let drawn = node()?.drawn().ok_or_else(|| wrong("a component with rows"))?;
            let values = drawn.rows(app, address)?.map(|rows| rows.into_iter().map(|row| row.values).collect());
            values.or_else(|| drawn.points()).ok_or_else(|| wrong("a component with rows"))?.into()
        }
        "page.submit" => {
            let drawn = node()?.drawn();
            match (drawn.and_then(Drawn::form), drawn.and_then(|drawn| drawn.address_with(&object(2)))) {
                (Some(action), _) => {
                    let (path, result) = perform(app, address, action, object(2))?;
                    let format = if let Node::Form(form) = node()? { form.result.as_ref() } else { None };
                    let shown = format.map(|format| app.returned(&action.operation, &result, format)).transpose()?;
                    let shown =
                        shown.map(|shown| json!({ "id": id, "text": shown.to_string().trim_end(), "result": result }));
                    json!({ "path": path, "shown": shown })
                }
                (_, Some(address)) => json!({ "path": address? }),
                _ => return Err(wrong("a Form, a Filter or an editable component")),
            }
        }
        _ => click(app, address, &nodes, id, &object(2), object(3))?.into(),
    })
}

/// Gives the address that it leads to.
fn click(
    app: &Running,
    address: &str,
    nodes: &[&Node],
    label: &str,
    wanted: &Object,
    input: Object,
) -> Result<String, Failure> {
    let mut offered = Vec::new();
    for &node in nodes {
        let mut actions = Vec::new();
        match node {
            Node::Link { label: shown, to, .. } if wanted.is_empty() => {
                if shown == label {
                    return Ok(to.clone());
                }
                offered.push(shown.clone());
            }
            Node::Button { action, .. } if wanted.is_empty() => actions.push(action.clone()),
            _ if wanted.is_empty() => actions.extend(node.drawn().into_iter().flat_map(Drawn::actions).cloned()),
            _ => {}
        }
        for spot in node.drawn().map(Drawn::spots).unwrap_or_default() {
            if wanted.iter().all(|(name, value)| spot.values.get(name) == Some(value)) {
                if spot.names.iter().any(|name| name == label) {
                    return Ok(spot.to.clone());
                }
                offered.extend(spot.names.first().filter(|name| !offered.contains(name)).cloned());
            }
        }
        let rows = node.drawn().map(|drawn| drawn.rows(app, address)).transpose()?;
        for row in rows.flatten().unwrap_or_default() {
            if wanted.iter().all(|(name, value)| row.values.get(name) == Some(value)) {
                if let Some(link) = row.link.filter(|_| row.cells.first().is_some_and(|cell| cell == label)) {
                    return Ok(link);
                }
                actions.extend(row.actions.into_iter().chain(row.edit).chain(row.delete));
            }
        }
        if let Some(action) = actions.iter().find(|action| action.label == label) {
            return Ok(perform(app, address, action, input)?.0);
        }
        offered.extend(actions.into_iter().map(|action| action.label));
    }
    let place =
        if wanted.is_empty() { String::new() } else { format!(" on a row with {}", Value::from(wanted.clone())) };
    Err(fault(format!("The page {address} has nothing to click called {label}{place}. {}", suggest(label, offered)))
        .into())
}

/// Fills in the action's fields as its form would: with `given`, and otherwise with what they start with.
/// Gives the address that it leads to, and the result.
fn perform(app: &Running, address: &str, action: &Action, given: Object) -> Result<(String, Value), Failure> {
    let names = || action.fields.iter().map(|field| &field.name);
    if let Some(stray) = given.keys().find(|&name| names().all(|field| field != name)) {
        return Err(fault(format!("{} does not ask for {stray}. {}", action.label, suggest(stray, names()))).into());
    }
    let untouched = action.fields.iter().filter(|field| !given.contains_key(&field.name));
    let typed = untouched.map(|field| (field.name.clone(), field.initial.clone())).collect();
    let mut input = app.input_of(&Submission {
        operation: action.operation.clone(),
        input: action.input.clone(),
        typed,
        then: None,
    })?;
    app.pretend_typed(&action.operation, &given);
    input.extend(given);
    let result = serde_json::from_str(&app.call(&action.operation, &input.clone().into())?)?;
    let (outcome, filled) = Outcome::new(result, &input, action.then.as_deref());
    filled?;
    Ok((outcome.go_to.unwrap_or_else(|| address.to_owned()), outcome.result))
}
