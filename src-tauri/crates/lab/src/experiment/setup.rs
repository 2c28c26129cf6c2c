//! Changing how an experiment is set up, and its classification.

use toml::{Table, Value};
use whittle_models::{ModelId, RoutingVerdict};
use whittle_store::{Classification, Code, Error, Result};

use super::{
    ExperimentDetail, ExperimentId, ExperimentSetup, InputSetup,
    document::{self, value},
    fault::Harm,
    files,
    read::Reading,
};
use crate::Lab;

impl Lab {
    /// The only way to lower a classification.
    pub fn set_up(&self, id: ExperimentId, setup: &ExperimentSetup, version: &str) -> Result<ExperimentDetail> {
        let _held = self.editing.lock();
        let (record, reading) = self.open(id, false)?;
        files::require_unchanged(&reading.source, version)?;
        let source = self.source_with(&reading, setup)?;
        // Whichever way it goes, a crash in between leaves the stricter one.
        self.hold_at_least(&record, setup.classification)?;
        files::write(&reading.experiment.file, &source)?;
        self.classify(id, setup.classification)?;
        self.changed(id).and_then(|_| self.detail(id))
    }

    /// It is saved even with problems, as it may take several goes to mend.
    pub fn save_source(&self, id: ExperimentId, source: &str, version: &str) -> Result<ExperimentDetail> {
        let _held = self.editing.lock();
        let file = self.folder(&self.record(id)?).join(files::EXPERIMENT);
        files::require_unchanged(&files::read_or_empty(&file)?, version)?;
        files::write(&file, source)?;
        self.changed(id).and_then(|_| self.detail(id))
    }

    /// `classification` is the input's, to which the experiment rises before it holds a word of it.
    pub fn add_input(&self, id: ExperimentId, input: InputSetup, classification: Classification) -> Result<()> {
        let _held = self.editing.lock();
        let (_, reading) = self.open(id, false)?;
        let mut setup = reading.setup()?;
        setup.classification = setup.classification.max(classification);
        setup.inputs.push(input);
        self.set_up(id, &setup, &files::version(&reading.source)).map(drop)
    }

    /// It never lowers. The file follows if it can be read.
    pub fn raise(&self, id: ExperimentId, classification: Classification) -> Result<()> {
        let _held = self.editing.lock();
        let (_, reading) = self.open(id, false)?;
        if classification <= reading.experiment.classification {
            return Ok(());
        }
        self.classify(id, classification)?;
        if let Ok(setup) = reading.setup() {
            let source = self.source_with(&reading, &ExperimentSetup { classification, ..setup })?;
            files::write(&reading.experiment.file, &source)?;
        }
        self.changed(id).map(drop)
    }

    /// The file's text, set up anew.
    pub(super) fn source_with(&self, before: &Reading, setup: &ExperimentSetup) -> Result<String> {
        let mut old = table(&before.setup()?)?;
        let mut document = document::parse(&before.source)?;
        // The record may be stricter than the file, which then catches up.
        let stated = document.get("classification").and_then(|item| item.as_str()?.parse().ok());
        old.insert("classification".into(), value(stated.unwrap_or(Classification::default()))?);
        document::merge(document.as_table_mut(), &old, &table(setup)?);
        self.no_worse(before, document.to_string())
    }

    /// Refuses an edit that would bring a problem of its own.
    pub(super) fn no_worse(&self, before: &Reading, source: String) -> Result<String> {
        let (file, name) = (&before.experiment.file, &before.experiment.name);
        let after = Reading::of(file, name, files::tidy(&source)?, &self.setting(false));
        let mut known: Vec<_> = before.faults.iter().map(|fault| &fault.message).collect();
        for fault in after.faults.iter().filter(|fault| fault.harm != Harm::Lacking) {
            known.swap_remove(known.iter().position(|known| **known == fault.message).ok_or_else(|| fault.refusal())?);
        }
        // Only a model that is being added is judged, so that nothing stands in the way of a stricter classification.
        let is_new = |model: &ModelId| before.named_models.iter().all(|(_, old)| old != model);
        for (key, model) in after.named_models.iter().filter(|(_, model)| is_new(model)) {
            let preview = self.parts.models.preview(Some(model), after.experiment.classification);
            if preview.verdict == RoutingVerdict::Denied {
                return Err(Error::new(Code::Denied, preview.reason.unwrap_or_default()).on_field(key));
            }
        }
        Ok(after.source)
    }
}

/// As the file spells it.
fn table(setup: &ExperimentSetup) -> Result<Table> {
    let inputs = setup.inputs.iter().map(input).collect::<Result<Vec<_>>>()?;
    let mut table = Table::new();
    for (key, value) in [
        ("artifact", value(setup.artifact)?),
        ("mode", value(setup.mode)?),
        ("classification", value(setup.classification)?),
        ("models", value(&setup.models)?),
        ("repeats", setup.repeats.into()),
        ("inputs", inputs.into()),
        ("checks", value(&setup.checks)?),
        ("tools", value(&setup.tools)?),
        ("stand_ins", value(&setup.stand_ins)?),
    ] {
        table.insert(key.into(), value);
    }
    table.extend(setup.grader.as_ref().map(|grader| ("grader".into(), grader.as_str().into())));
    Ok(table)
}

fn input(InputSetup { name, text, file, turns, checks }: &InputSetup) -> Result<Value> {
    let name = name.as_deref().map(str::trim).filter(|name| !name.is_empty());
    let parts = [
        ("name", name.map(Value::from)),
        ("text", file.is_none().then(|| text.as_str().into())),
        ("file", file.as_deref().map(Value::from)),
        ("turns", Some(value(turns)?).filter(|_| !turns.is_empty())),
        ("checks", Some(value(checks)?).filter(|_| !checks.is_empty())),
    ];
    let table: Table = parts.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect();
    Ok(table.get("text").filter(|_| table.len() == 1).cloned().unwrap_or(table.into()))
}
