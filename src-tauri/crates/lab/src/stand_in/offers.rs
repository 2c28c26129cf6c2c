//! What the window shows of stand-ins, and the files that it starts for them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Code, Error, Result};

use super::{
    StandIn,
    files::Folder,
    fixtures, list,
    server::{Server, Tool, clear, unknown},
};
use crate::{Lab, experiment::ExperimentId};

/// A connection or an app that can be stood in for.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StandInOffer {
    pub stand_in: StandIn,
    pub title: String,
    pub is_chosen: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StandInDetail {
    pub stand_in: StandIn,
    /// Its tool list lies beside the fixtures.
    pub is_saved: bool,
    /// Why a run with it would be refused.
    pub problem: Option<String>,
    pub tools: Vec<StandInTool>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct StandInTool {
    /// As checks spell it.
    pub name: String,
    pub description: String,
    pub write: bool,
    /// Its file's name among the fixtures, if it has one.
    pub fixture: Option<String>,
    /// How many that file has.
    pub answers: u32,
}

impl Lab {
    /// This machine's connections and apps, and then the chosen ones that it lacks.
    pub fn stand_in_offers(&self, id: ExperimentId) -> Result<Vec<StandInOffer>> {
        let chosen = &self.draft(id)?.stand_ins;
        let mut all = self.originals().map(|originals| originals.all()).transpose()?.unwrap_or_default();
        for one in chosen {
            // The file's spelling is kept, so that the window can find it there.
            match all.iter_mut().find(|(known, _)| known.key() == one.key()) {
                Some((known, _)) => *known = one.clone(),
                None => all.push((one.clone(), one.server())),
            }
        }
        let offer = |(stand_in, title)| StandInOffer { is_chosen: chosen.contains(&stand_in), stand_in, title };
        Ok(all.into_iter().map(offer).collect())
    }

    /// Chosen or not. That of an app opens the app.
    pub fn stand_in_detail(&self, id: ExperimentId, stand_in: StandIn) -> Result<StandInDetail> {
        let experiment = &self.draft(id)?;
        let (tools, problem) = match Server::find(self.originals(), &stand_in, experiment) {
            Ok(mut server) => {
                let problem = server.clear(experiment.classification).and(server.read_fixtures()).err();
                (server.tools.iter().map(|tool| server.describe(tool)).collect(), problem)
            }
            Err(problem) => (Vec::new(), Some(problem)),
        };
        let is_saved = Folder::new(experiment, &stand_in).has(list::FILE);
        Ok(StandInDetail { stand_in, is_saved, problem: problem.map(|it| it.message), tools })
    }

    /// Starts the tool's file if it has none, and gives its name among the fixtures.
    pub fn start_fixture(&self, id: ExperimentId, of: &StandIn, tool: &str) -> Result<String> {
        let experiment = &self.draft(id)?;
        let server = Server::find(self.originals(), of, experiment)?;
        let tool = server.tool(tool)?;
        let name = server.folder.name(&tool.file());
        if !server.folder.has(&tool.file()) {
            server.clear(experiment.classification)?;
            self.save_fixture(id, &name, &fixtures::starter(tool), None)?;
        }
        Ok(name)
    }

    /// For a machine that lacks the real one. Gives the file's name among the fixtures.
    pub fn save_tool_list(&self, id: ExperimentId, of: &StandIn) -> Result<String> {
        let experiment = &self.draft(id)?;
        let folder = Folder::new(experiment, of);
        let real = self.originals().map(|originals| originals.tools(of)).transpose()?.flatten();
        let real = real.ok_or_else(|| unknown(of, &folder))?;
        clear(of, real.classification, experiment.classification)?;
        let name = folder.name(list::FILE);
        let before = folder.has(list::FILE).then(|| self.fixture(id, &name)).transpose()?;
        let text = format!("{}\n", serde_json::to_string_pretty(&real)?);
        self.save_fixture(id, &name, &text, before.as_ref().map(|before| &*before.version)).map(|_| name)
    }
}

impl Server {
    fn tool(&self, name: &str) -> Result<&Tool> {
        let missing = || Error::new(Code::NotFound, format!("There is no tool {name} in {}. Pick another.", self.of));
        self.tools.iter().find(|tool| self.name_of(tool) == name || tool.word == name).ok_or_else(missing)
    }

    fn describe(&self, tool: &Tool) -> StandInTool {
        StandInTool {
            name: self.name_of(tool),
            description: tool.listed.description.clone(),
            write: tool.writes(),
            fixture: self.folder.has(&tool.file()).then(|| self.folder.name(&tool.file())),
            answers: tool.fixtures.len() as u32,
        }
    }
}
