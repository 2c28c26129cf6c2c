//! One stand-in: its tools, and the fixtures of each.

use std::collections::HashSet;

use serde::Serialize;
use whittle_apps::suggest;
use whittle_mcp::{plain_name, tool_names};
use whittle_store::{Classification, Code, Error, Result};

use super::{
    ListedTool, Originals, StandIn, ToolList,
    files::Folder,
    fixtures::{self, Fixture},
    list,
};
use crate::experiment::Experiment;

pub(super) struct Server {
    pub of: StandIn,
    pub folder: Folder,
    pub classification: Classification,
    pub tools: Vec<Tool>,
    off: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Tool {
    /// Its own name, made fit for a provider and for a file.
    pub word: String,
    pub listed: ListedTool,
    pub fixtures: Vec<Fixture>,
}

impl Tool {
    pub fn file(&self) -> String {
        format!("{}.toml", self.word)
    }

    pub fn writes(&self) -> bool {
        !self.listed.annotations.read_only_hint
    }
}

impl Server {
    /// The real one's list goes before a saved one, so that what the person has turned off stays off.
    pub fn find(originals: Option<&dyn Originals>, of: &StandIn, experiment: &Experiment) -> Result<Self> {
        let folder = Folder::new(experiment, of);
        let list = match originals.map(|originals| originals.tools(of)).transpose()?.flatten() {
            Some(list) => list,
            None => ToolList::saved(&folder)?.ok_or_else(|| unknown(of, &folder))?,
        };
        let ToolList { classification, mut tools, off } = list;
        let mut seen = HashSet::new();
        tools.retain(|tool| seen.insert(tool.name.clone()));
        let mended = tool_names(&tools.iter().map(|tool| tool.name.as_str()).collect::<Vec<_>>());
        let tool = |(listed, mended): (ListedTool, String)| {
            let word = if plain_name(&listed.name) == listed.name { listed.name.clone() } else { mended };
            Tool { word, listed, fixtures: Vec::new() }
        };
        let tools = tools.into_iter().zip(mended).map(tool).collect();
        Ok(Self { of: of.clone(), folder, classification, tools, off })
    }

    pub fn clear(&self, experiment: Classification) -> Result<()> {
        clear(&self.of, self.classification, experiment)
    }

    pub fn read_fixtures(&mut self) -> Result<()> {
        for file in self.folder.names() {
            let Some(stem) = file.strip_suffix(".toml") else { continue };
            if let Some(tool) = self.tools.iter_mut().find(|tool| tool.word == stem) {
                tool.fixtures = fixtures::parse(&self.folder.read(file)?, tool, &self.folder)?;
            } else if !self.off.iter().any(|off| plain_name(off) == stem) {
                let advice = suggest(stem, self.tools.iter().map(|tool| &tool.word));
                let message = format!("There is no tool {stem} in {}. Rename or remove this file. {advice}", self.of);
                return Err(self.folder.mistake(file, 1, message));
            }
        }
        Ok(())
    }

    /// As checks and transcripts spell it.
    pub fn name_of(&self, tool: &Tool) -> String {
        format!("{}__{}", self.of.key(), tool.word)
    }
}

pub(super) fn unknown(of: &StandIn, folder: &Folder) -> Error {
    let here = match of {
        StandIn::Connection(_) => "Add and test it under Connections",
        StandIn::App(_) => "Install it",
    };
    let saved = folder.shown(list::FILE);
    let message = format!("Whittle does not know the tools of {of}. {here}, or save its tool list as {saved}.");
    Error::new(Code::NotFound, message)
}

/// A model is given the descriptions, and may repeat them into the experiment's results.
pub(super) fn clear(of: &StandIn, tools: Classification, experiment: Classification) -> Result<()> {
    if tools > experiment {
        let (tools, experiment) = (tools.word(), experiment.word());
        let next = format!("Make the experiment {tools} to use this stand-in.");
        let message = format!("The tools of {of} are {tools}, and this experiment is {experiment}. {next}");
        return Err(Error::new(Code::Denied, message));
    }
    Ok(())
}
