//! An address that the person types into an app grants its host. One that came any other way grants nothing.

use std::collections::HashSet;

use serde_json::Value;
use url::Url;
use whittle_gate::{Caller, Stage};
use whittle_store::Result;

use super::web;
use crate::{
    Apps, Problem, Target,
    input::{Input, Inputs},
    kind, manifest,
    release::MAIN,
    running::Running,
    view::{Object, Submission},
};

/// Tells the person what typing there does.
pub(crate) const HELP: &str = "The app may fetch from the site whose address you type.";

impl Running {
    /// The addresses among those of an operation's values that the person typed.
    pub fn typed_addresses(&self, operation: &str, input: &Object, is_typed: impl Fn(&str) -> bool) -> Vec<Url> {
        let inputs = self.operation(operation).ok().into_iter().flat_map(|operation| &operation.inputs);
        let mut found = Vec::new();
        for (name, each) in inputs.filter(|(name, _)| is_typed(name)) {
            let values = input.get(name).into_iter().flat_map(entries);
            let each = each.item.as_deref().unwrap_or(each);
            let stored = values.filter(|_| each.grants_host()).filter_map(|value| each.scalar(value));
            found.extend(stored.filter_map(|value| web::address(Value::as_str(&value)?)));
        }
        found
    }

    /// Those of a form's addresses that were not there already. `input` is what the submission comes to.
    pub fn submitted_addresses(&self, submission: &Submission, input: &Object) -> Vec<Url> {
        let offered = submission.typed.keys().filter_map(|name| submission.input.get(name));
        let offered = offered.flat_map(entries).filter_map(Value::as_str);
        // An entry with a line break in it comes back from a list's box as two.
        let offered = offered.flat_map(|text| text.split(['\n', '\r']).chain([text]));
        let offered: HashSet<_> = offered.filter_map(|text| web::address(&kind::link(text)?)).collect();
        let mut typed = self.typed_addresses(&submission.operation, input, |name| submission.typed.contains_key(name));
        typed.retain(|address| !offered.contains(address));
        typed
    }

    /// In an example, what is given to an operation or a form stands for what the person types.
    pub fn pretend_typed(&self, operation: &str, given: &Object) {
        self.stubs.iter().for_each(|stubs| stubs.grant_typed(self.typed_addresses(operation, given, |_| true)));
    }
}

fn entries(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

impl Apps {
    pub(crate) fn grant_typed(&self, caller: Caller, Target { app, stage }: Target<'_>, typed: &[Url]) -> Result<()> {
        let (Caller::Person(place), Stage::Live) = (caller, stage) else { return Ok(()) };
        typed.iter().try_for_each(|address| self.grants().grant_address(place, app, address.as_str()).map(drop))
    }
}

/// The capability and a place to type are each useless without the other.
pub(crate) fn problem(app: &Running) -> Option<Problem> {
    let takes = |inputs: &Inputs| inputs.iter().any(|(_, it): &(_, Input)| it.item.as_deref().unwrap_or(it).address);
    let is_taken = app.operations.iter().any(|operation| takes(&operation.inputs));
    let (problem, fix) = match (is_taken, app.release.manifest.capabilities.addresses.is_some()) {
        (true, false) => (
            Problem::in_file(
                manifest::FILE,
                "The app has an `address text` column or a z.address(), and may not fetch them.",
            ),
            "Add addresses = { reason = \"…\" } under [capabilities]. For an address that is only opened, use `link text` or z.link().",
        ),
        (false, true) => (
            Problem::in_file(MAIN, "app.toml has `addresses`, but there is nowhere for the person to type one."),
            "Give its column the type `address text`, as in `url address text`, or its input z.address().",
        ),
        _ => return None,
    };
    Some(problem.fix(fix.to_owned()))
}
