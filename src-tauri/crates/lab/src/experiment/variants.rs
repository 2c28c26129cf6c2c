//! Adding, saving, renaming, ordering, removing and comparing variants.

use std::{
    fs,
    path::{Path, PathBuf},
};

use toml::{Table, Value};
use whittle_apps::{DiffLine, hunks, suggest};
use whittle_store::{Change, Code, Error, Result};

use super::{
    ExperimentId, VariantText, document,
    files::{self, SKILL, VARIANTS},
    names,
    read::Reading,
    show::variant_text,
};
use crate::Lab;

impl Lab {
    /// A copy of `from`, or else of the baseline, unless there is a `text`.
    pub fn add_variant(
        &self,
        id: ExperimentId,
        name: Option<&str>,
        from: Option<&str>,
        text: Option<&str>,
    ) -> Result<VariantText> {
        let _held = self.editing.lock();
        let (_, reading) = self.open(id, false)?;
        let variants = &reading.experiment.variants;
        let is_free = |name: &String| free_name(&reading, name, None).is_ok();
        let numbered = (variants.len() + 1..).map(|number| format!("variant {number}")).find(is_free);
        let name = free_name(&reading, name.or(numbered.as_deref()).unwrap_or_default(), None)?;
        let from = from.map_or(Ok(0), |from| index_of(&reading, from))?;
        let text = text.or(variants.get(from).map(|original| original.text.as_str())).unwrap_or_default();
        self.with_new_file(&reading, name, text, |variants, file| {
            let mut entry: Table = [("name".into(), name.into()), ("file".into(), file.into())].into_iter().collect();
            entry.extend(variants.get(from).and_then(own_files).map(|folder| ("files".into(), folder)));
            variants.push(entry);
        })?;
        self.variant_changed(id, name)
    }

    pub fn save_variant(&self, id: ExperimentId, variant: &str, text: &str, version: &str) -> Result<VariantText> {
        let _held = self.editing.lock();
        let (_, reading) = self.open(id, false)?;
        let (index, text) = (index_of(&reading, variant)?, files::tidy(text)?);
        if let Some(file) = &reading.variant_files[index] {
            let path = files::within(folder(&reading), file)?;
            files::require_unchanged(&files::read_or_empty(&path)?, version)?;
            files::write(&path, &text)?;
        } else {
            files::require_unchanged(&reading.experiment.variants[index].text, version)?;
            self.edit_variants(&reading, |variants| drop(variants[index].insert("text".into(), text.into())))?;
        }
        self.variant_changed(id, variant)
    }

    /// Its file follows, if that was named after it.
    pub fn rename_variant(&self, id: ExperimentId, variant: &str, name: &str) -> Result<VariantText> {
        let _held = self.editing.lock();
        let (_, reading) = self.open(id, false)?;
        let index = index_of(&reading, variant)?;
        let name = free_name(&reading, name, Some(index))?;
        let rename = |variants: &mut Vec<Table>| drop(variants[index].insert("name".into(), name.into()));
        let is_namesake =
            |path: &PathBuf| path.ends_with(format!("{}.md", stem(variant))) && stem(variant) != stem(name);
        match sole_file(&reading, index).filter(is_namesake) {
            Some(old) => {
                self.with_new_file(&reading, name, &files::read(&old)?, |variants, file| {
                    rename(variants);
                    variants[index].insert("file".into(), file.into());
                })?;
                fs::remove_file(&old).map_err(Error::file("delete", &old))?;
            }
            None => self.edit_variants(&reading, rename)?,
        }
        self.variant_changed(id, name)
    }

    /// Its file goes too, if that is in `variants/` and nothing else names it.
    pub fn remove_variant(&self, id: ExperimentId, variant: &str) -> Result<()> {
        let _held = self.editing.lock();
        let (_, reading) = self.open(id, false)?;
        let index = index_of(&reading, variant)?;
        if reading.experiment.variants.len() == 1 {
            return Err(Error::new(Code::Invalid, "An experiment needs a variant. Add another first."));
        }
        self.edit_variants(&reading, |variants| drop(variants.remove(index)))?;
        if let Some(file) = sole_file(&reading, index) {
            fs::remove_file(&file).map_err(Error::file("delete", &file))?;
        }
        self.changed(id).map(drop)
    }

    pub fn make_baseline(&self, id: ExperimentId, variant: &str) -> Result<()> {
        let _held = self.editing.lock();
        let (_, reading) = self.open(id, false)?;
        let index = index_of(&reading, variant)?;
        self.edit_variants(&reading, |variants| variants[..=index].rotate_right(1))?;
        self.changed(id).map(drop)
    }

    /// The runs of lines in which it differs from the baseline.
    pub fn diff(&self, id: ExperimentId, variant: &str) -> Result<Vec<Vec<DiffLine>>> {
        let (_, reading) = self.open(id, false)?;
        let (index, variants) = (index_of(&reading, variant)?, &reading.experiment.variants);
        // Editors disagree on whether a file's last line is ended.
        let ended = |index: usize| variants[index].text.lines().flat_map(|line| [line, "\n"]).collect::<String>();
        Ok(hunks(&ended(0), &ended(index)))
    }

    fn edit_variants(&self, reading: &Reading, edit: impl FnOnce(&mut Vec<Table>)) -> Result<()> {
        reading.setup()?;
        let top: Table = reading.source.parse().expect("all of it was read");
        let old = top.get("variants").and_then(Value::as_array).into_iter().flatten();
        let old: Vec<_> = old.filter_map(Value::as_table).cloned().collect();
        let mut new = old.clone();
        edit(&mut new);
        let [old, new] = [old, new].map(|variants| Table::from_iter([("variants".into(), variants.into())]));
        let mut document = document::parse(&reading.source)?;
        document::merge(document.as_table_mut(), &old, &new);
        files::write(&reading.experiment.file, &self.no_worse(reading, document.to_string())?)
    }

    /// The file is there before the experiment names it, and is taken back if the edit is refused.
    fn with_new_file(
        &self,
        reading: &Reading,
        name: &str,
        text: &str,
        edit: impl FnOnce(&mut Vec<Table>, &str),
    ) -> Result<()> {
        let named = |stem: &str| format!("{VARIANTS}/{stem}.md");
        let is_taken = |stem: &str| {
            folder(reading).join(named(stem)).exists() || reading.variant_files.contains(&Some(named(stem)))
        };
        let file = named(&names::unused(&stem(name), '-', is_taken));
        let path = files::within(folder(reading), &file)?;
        files::write(&path, text)?;
        self.edit_variants(reading, |variants| edit(variants, &file)).inspect_err(|_| drop(fs::remove_file(&path)))
    }

    fn variant_changed(&self, id: ExperimentId, name: &str) -> Result<VariantText> {
        self.parts.store.changes.announce(Change::Experiments);
        let (_, reading) = self.open(id, true)?;
        Ok(variant_text(&reading, index_of(&reading, name)?))
    }
}

fn folder(reading: &Reading) -> &Path {
    reading.experiment.file.parent().expect("a file is in a folder")
}

fn stem(variant: &str) -> String {
    names::slug(variant, "variant")
}

fn index_of(reading: &Reading, name: &str) -> Result<usize> {
    let names = || reading.experiment.variants.iter().map(|variant| &variant.name);
    let unknown = || Error::new(Code::NotFound, format!("There is no variant {name:?}. {}", suggest(name, names())));
    names().position(|other| other == name).ok_or_else(unknown)
}

fn free_name<'a>(reading: &Reading, name: &'a str, own: Option<usize>) -> Result<&'a str> {
    let name = names::plain(name)?;
    let mut others = reading.experiment.variants.iter().enumerate().filter(|(index, _)| Some(*index) != own);
    if others.any(|(_, other)| names::same(name, &other.name)) {
        let message = format!("There is a variant called {name} already. Choose another name.");
        return Err(Error::new(Code::Conflict, message).on_field("name"));
    }
    Ok(name)
}

/// The folder of other files that a variant has for itself, which a copy of it keeps.
fn own_files(variant: &Table) -> Option<Value> {
    let beside = || {
        let (folder, name) = variant.get("file")?.as_str()?.rsplit_once(['/', '\\'])?;
        (name == SKILL && folder != ".").then(|| folder.into())
    };
    variant.get("files").cloned().or_else(beside)
}

/// The variant's file, if it lies in `variants/` and nothing else names it.
fn sole_file(reading: &Reading, index: usize) -> Option<PathBuf> {
    let path = |file: &Option<String>| files::within(folder(reading), file.as_deref()?).ok();
    let own = path(&reading.variant_files[index]).filter(|own| own.is_file())?;
    let named = reading.variant_files.iter().chain(reading.inputs.iter().map(|input| &input.file));
    let is_sole = named.filter_map(path).filter(|other| *other == own).count() == 1;
    (is_sole && own.parent() == Some(&files::within(folder(reading), VARIANTS).ok()?)).then_some(own)
}
