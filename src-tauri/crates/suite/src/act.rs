//! Does what a role names: by a button that a page offers, or else by an operation or a page's parameters.

use serde_json::Value;
use whittle_apps::{
    trial::Outline,
    view::{Action, Object, Submission, Typed},
};
use whittle_gate::Effect;

use crate::{
    bind::{pair, ranked},
    case::Row,
    lines::Part,
    put::{Binder, Wish},
    role::{Names, Role},
    sight::with_parameter,
    stop::{Went, first},
};

/// No case asks for these, whatever else their names say.
const HARMFUL: &str = "delete remove void undo clear reset discard";

/// What came of it, beyond what the pages will show.
pub(crate) enum Done {
    Returned(Value),
    Opened(String),
}

impl Binder<'_> {
    pub fn run(&self, name: &str, role: &Role, row: &Row, parts: &[Part]) -> Went<Done> {
        let given = role.given(&row.values);
        let wish = Wish::new(name, role, &given).as_it_is();
        let harmful = Names::from(HARMFUL.to_owned());
        let rank = |names: [&str; 2]| {
            let is_safe = names.iter().all(|name| harmful.rank(name).is_none());
            names.iter().filter_map(|name| role.names.rank(name)).min().filter(|_| is_safe)
        };
        let lines = parts.iter().flat_map(|part| &part.lines).filter(|line| !role.is_page && line.has(&row.on));
        let offered = lines.flat_map(|line| &line.actions).map(|it| (rank([&it.label, &it.operation]), it));
        let pressed = first(ranked(offered), wish.unbound(), |action| self.press(action, wish));
        pressed.or_else(|stop| {
            let operations =
                self.trial.operations().into_iter().filter(|_| !role.is_page).map(|(effect, it)| (Some(effect), it));
            let pages = self.trial.pages().into_iter().filter(|_| !given.is_empty()).map(|it| (None, it));
            // A read that takes nothing does nothing, and one meant for a row must be told which.
            let will_do = |(effect, it): &(Option<Effect>, Outline)| {
                let is_told = !pair(&given, &it.slots).is_empty();
                is_told || (row.on.is_empty() && !matches!(effect, None | Some(Effect::Read)))
            };
            let fitting = |all: Vec<_>| {
                ranked(all.into_iter().filter(will_do).map(|it| (rank([&it.1.name, &it.1.description]), it)))
            };
            let all = [operations.collect(), pages.collect()].into_iter().flat_map(fitting);
            first(all, stop, |(effect, outline)| match effect {
                Some(_) => self.call(&outline, Object::new(), wish),
                None => {
                    let (input, _) = self.input(&outline, Object::new(), wish)?;
                    let add = |address: String, (name, value): (&String, _)| with_parameter(&address, name, value);
                    Ok(Done::Opened(input.iter().fold(outline.name.clone(), add)))
                }
            })
        })
    }

    /// Fields that the row says nothing of stay as the form has them.
    fn press(&self, action: &Action, wish: Wish<'_>) -> Went<Done> {
        let operation = self.trial.operation(&action.operation)?;
        let pairs = pair(wish.given, &operation.slots);
        let is_ours = |name: &str| pairs.iter().any(|it| it.slot.name == name);
        let is_asked = |name: &str| action.fields.iter().any(|field| field.name == name);
        let untouched = action.fields.iter().filter(|field| field.initial != Typed::default() && !is_ours(&field.name));
        let mut input = action.input.clone();
        // What the row names replaces a form's first value, and the row that a button happened to be on.
        for slot in pairs.iter().map(|it| it.slot).filter(|slot| is_asked(&slot.name) || slot.references.is_some()) {
            input.shift_remove(&slot.name);
        }
        let typed = untouched.map(|field| (field.name.clone(), field.initial.clone())).collect();
        let submission = Submission { operation: operation.name.clone(), input, typed, then: None };
        self.call(&operation, self.trial.input_of(&submission)?, wish)
    }

    fn call(&self, operation: &Outline, settled: Object, wish: Wish<'_>) -> Went<Done> {
        let (input, _) = self.input(operation, settled, wish)?;
        Ok(Done::Returned(self.trial.call(&operation.name, input)?))
    }
}
