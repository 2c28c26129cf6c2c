//! Automations: what runs on a clock.

use serde_json::{Value, json};
use whittle_api::commands::*;
use whittle_apps::{
    signature::{Asked, Like},
    view::Object,
};
use whittle_schedule::{Firing, HISTORY_KEPT};
use whittle_store::{Code, Error, Result};
use whittle_workflows::WorkflowId;

use super::Session;
use crate::automations::{self, listing};

const PREVIEWED: usize = 5;

impl ScheduleCommands for Session<'_> {
    fn automations(&self, _: ListAutomations) -> Result<Vec<Automation>> {
        listing::all(self.host)
    }

    fn automation_set(&self, AutomationSet { work, input, cadence }: AutomationSet) -> Result<Automation> {
        let (subject, input) = (automations::subject(&work)?, input.unwrap_or_else(|| json!({})));
        let cadence = match cadence {
            Some(text) => text.parse()?,
            None => {
                let known = listing::all(self.host)?.into_iter().find(|it| it.work == work && it.input == input);
                let message = "No cadence is proposed for that. Give one, such as \"30 minutes\" or \"friday 17:00\".";
                known.ok_or_else(|| Error::new(Code::Invalid, message))?.cadence
            }
        };
        listing::one(self.host, self.host.scheduler.set(self.place()?, &subject, &input, &cadence)?)
    }

    fn automation_input(&self, AutomationInput { work, typed }: AutomationInput) -> Result<Value> {
        let (app, operation) = match &work {
            ScheduledWork::Operation { app, operation } => (app, operation),
            ScheduledWork::Feeds | ScheduledWork::Clones => return Ok(json!({})),
            ScheduledWork::Workflow { workflow } => {
                return self.host.workflows.read_typed(WorkflowId(*workflow), &typed).map(Value::from);
            }
        };
        let mut values = Object::new();
        for (name, typed) in &typed {
            let asked = Asked { app, name, label: None, like: Like::Input { operation, input: name } };
            values.extend(self.host.apps.read_for(asked, typed)?.map(|value| (name.clone(), value)));
        }
        Ok(values.into())
    }

    fn automation_decline(&self, AutomationDecline { work }: AutomationDecline) -> Result<Automation> {
        let proposed = listing::all(self.host)?.into_iter().find(|it| it.work == work && it.id.is_none());
        let Automation { input, cadence, .. } =
            proposed.ok_or_else(|| Error::new(Code::NotFound, "That is no longer proposed."))?;
        let subject = automations::subject(&work)?;
        listing::one(self.host, self.host.scheduler.keep_off(self.place()?, &subject, &input, &cadence)?)
    }

    fn automation_pause(&self, AutomationPause { id }: AutomationPause) -> Result<Automation> {
        listing::one(self.host, self.host.scheduler.pause(automations::own(self.host, id)?)?)
    }

    fn automation_resume(&self, AutomationResume { id }: AutomationResume) -> Result<Automation> {
        listing::one(self.host, self.host.scheduler.resume(self.place()?, automations::own(self.host, id)?)?)
    }

    fn automation_off(&self, AutomationOff { id }: AutomationOff) -> Result<Automation> {
        listing::one(self.host, self.host.scheduler.turn_off(automations::own(self.host, id)?)?)
    }

    fn automation_remove(&self, AutomationRemove { id }: AutomationRemove) -> Result<()> {
        self.host.scheduler.remove(automations::own(self.host, id)?)
    }

    fn automation_run(&self, AutomationRun { id }: AutomationRun) -> Result<Firing> {
        self.host.scheduler.run_now(self.place()?, automations::own(self.host, id)?)
    }

    fn automation_history(&self, AutomationHistory { id }: AutomationHistory) -> Result<Vec<Firing>> {
        self.host.scheduler.get(id)?;
        self.host.scheduler.history(id, HISTORY_KEPT)
    }

    fn cadence_preview(&self, PreviewCadence { cadence }: PreviewCadence) -> Result<CadencePreview> {
        let (cadence, now) = (cadence.parse()?, self.host.store.clock.local());
        let next = whittle_schedule::preview(&cadence, &now, PREVIEWED);
        Ok(CadencePreview { next, words: cadence.words(), zone: now.time_zone().iana_name().map(String::from) })
    }
}
