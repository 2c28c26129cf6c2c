//! The briefing on Today, and pins.

use whittle_api::commands::*;
use whittle_apps::{LatestChange, ownership::WorkspaceState};
use whittle_projects::Opener;
use whittle_store::{Code, Error, Result};

use super::Session;
use crate::{
    automations,
    today::{self, left_off, pins, sentence, systems},
};

impl TodayCommands for Session<'_> {
    fn today_sentence(&self, GetTodaySentence { project }: GetTodaySentence) -> Result<Vec<TodayWords>> {
        sentence::of(self.host, project)
    }

    fn left_off(&self, ListLeftOff { project }: ListLeftOff) -> Result<Vec<LeftOff>> {
        left_off::list(self.host, project)
    }

    fn app_latest_change(&self, GetLatestChange { app }: GetLatestChange) -> Result<LatestChange> {
        self.host.apps.latest_change(&app)
    }

    fn app_terminal(&self, OpenAppTerminal { app }: OpenAppTerminal) -> Result<String> {
        let workspace = self.host.apps.workspace(self.place()?, &app)?;
        if workspace.state == WorkspaceState::Missing {
            return Err(Error::new(Code::NotFound, workspace.problem.unwrap_or_default()));
        }
        self.host.projects.launch(Opener::Terminal, workspace.path.as_ref())
    }

    fn systems(&self, _: ListSystems) -> Result<Vec<System>> {
        systems::all(self.host)
    }

    fn today_runs(&self, GetTodayRuns { project }: GetTodayRuns) -> Result<TodayRuns> {
        today::runs(self.host, project)
    }

    fn route_try(&self, TryRoute { route }: TryRoute) -> Result<()> {
        self.require_claude_code(&route)?;
        self.host.runtime.block_on(self.host.models.try_route(&route))
    }

    fn route_dismiss(&self, DismissRoute { route }: DismissRoute) -> Result<()> {
        self.host.models.forget_health(&route)
    }

    fn automation_dismiss(&self, DismissAutomation { id }: DismissAutomation) -> Result<()> {
        self.host.scheduler.acknowledge(automations::own(self.host, id)?)
    }

    fn pins(&self, _: ListPins) -> Result<Vec<Pin>> {
        pins::all(self.host)
    }

    fn pin_add(&self, AddPin { target, title }: AddPin) -> Result<Pin> {
        pins::add(self.host, target, title)
    }

    fn pin_remove(&self, RemovePin { pin }: RemovePin) -> Result<()> {
        pins::remove(self.host, pin)
    }
}
