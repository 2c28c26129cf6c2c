//! `Form`.

mod returned;

use std::{
    collections::BTreeMap,
    fmt::{self, Display, Formatter},
};

use serde::Deserialize;
use serde_json::Value;
use whittle_gate::Effect;
use whittle_store::Result;

use super::{
    action::{Fields, key},
    component::{Component, Drawing, Drawn},
    dataset,
    element::Run,
    text::{button, heading},
};
use crate::{
    builtin::{self, Verb},
    input,
    problem::fault,
    view::{Action, Detail, Form, Node, Object, ResultFormat},
};

#[derive(Deserialize)]
pub(super) struct Props {
    pub id: String,
    pub title: Option<String>,
    pub table: Option<String>,
    pub row: Option<Value>,
    pub fields: Option<Vec<String>>,
    #[serde(default)]
    pub initial: Object,
    pub submit: Option<String>,
    #[serde(default)]
    pub labels: BTreeMap<String, String>,
    #[serde(default)]
    pub help: BTreeMap<String, String>,
    pub result: Option<returned::Prop>,
    #[serde(flatten)]
    pub run: Run,
}

impl Component for Props {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn draw(&self, page: &Drawing<'_>) -> Result<Node> {
        let (app, form) = (page.app, self);
        let (mut run, mut initial) = (form.run.clone(), Object::new());
        let mut submit = "Save";
        match (&form.table, &run.run) {
            (Some(name), None) => {
                let table = dataset::table(&app.data, name)?;
                let verb = if form.row.is_some() { Verb::Update } else { Verb::Create };
                run.run = Some(verb.name(&table.name));
                if let Some(row) = &form.row {
                    let key = key(table, row)?;
                    let Some(stored) = builtin::find(&app.data, table, &key)? else {
                        let empty = "There is nothing to edit. It may have been deleted.".into();
                        return Ok(Node::Detail(Detail {
                            id: form.id.clone(),
                            title: None,
                            columns: Vec::new(),
                            row: None,
                            empty,
                        }));
                    };
                    run.input.extend(key);
                    initial = stored;
                } else {
                    submit = "Add";
                }
            }
            (None, Some(_)) => {}
            _ => return Err(fault("Give it either table or run.")),
        }
        let operation = app.operation(run.run.as_deref().unwrap_or_default())?;
        let mut named = form.initial.keys().chain(form.labels.keys()).chain(form.help.keys());
        named.try_for_each(|name| input::find(&operation.inputs, name).map(drop))?;
        let reads = operation.effect == Effect::Read;
        let submit = form.submit.as_deref().unwrap_or(if reads { "Show" } else { submit });
        initial.extend(form.initial.clone());
        let fields = form.fields.as_deref().map_or(Fields::All, Fields::Named);
        let mut action = app.action(submit, run, fields, &initial)?;
        app.name_chosen(&mut action.fields)?;
        if matches!(operation.builtin, Some((_, Verb::Create))) && form.result.is_none() {
            action.take_several_files();
        }
        for field in &mut action.fields {
            let label = form.labels.get(&field.name);
            field.usual_label = label.map(|label| std::mem::replace(&mut field.label, label.clone()));
            field.help = form.help.get(&field.name).or(field.help.as_ref()).cloned();
        }
        let by_default = (reads && action.then.is_none()).then(ResultFormat::default);
        let result = form.result.as_ref().map_or(by_default, returned::Prop::format);
        Ok(Node::Form(Form { id: form.id.clone(), title: form.title.clone(), action, result, reads }))
    }
}

impl Drawn for Form {
    fn id(&self) -> Option<&str> {
        Some(&self.id)
    }

    fn name(&self) -> (&'static str, Option<&String>) {
        ("form", self.title.as_ref())
    }

    fn form(&self) -> Option<&Action> {
        Some(&self.action)
    }
}

impl Display for Form {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.title)?;
        let fields: Vec<_> = self.action.fields.iter().map(|field| field.label.as_str()).collect();
        writeln!(f, "{} {}", fields.join(", "), button(&self.action))
    }
}
