//! Items that are being worked on.

use whittle_api::{Task, commands::*};
use whittle_ask::AskConversation;
use whittle_items::ItemId;
use whittle_store::Result;

use super::Session;
use crate::tasks;

impl TaskCommands for Session<'_> {
    fn tasks(&self, _: ListTasks) -> Result<Vec<Task>> {
        tasks::list(self.host)
    }

    fn task(&self, GetTask { item }: GetTask) -> Result<Task> {
        tasks::get(self.host, item)
    }

    fn task_start(&self, TaskStart { item, cloud_confirmed }: TaskStart) -> Result<Task> {
        tasks::start(self.host, item, cloud_confirmed.unwrap_or_default())
    }

    fn task_retry(&self, TaskRetry { item, cloud_confirmed }: TaskRetry) -> Result<Task> {
        let conversation = tasks::get(self.host, item)?.conversation;
        self.host.ask.try_again(conversation, cloud_confirmed.unwrap_or_default())?;
        self.task_reopen(TaskReopen { item })
    }

    fn task_done(&self, TaskDone { item }: TaskDone) -> Result<Task> {
        let conversation = tasks::get(self.host, item)?.conversation;
        self.host.items.set_done(item, true)?;
        self.host.ask.stop(conversation)?;
        tasks::get(self.host, item)
    }

    fn task_reopen(&self, TaskReopen { item }: TaskReopen) -> Result<Task> {
        self.host.items.set_done(item, false)?;
        tasks::get(self.host, item)
    }
}

impl Session<'_> {
    /// A done task that the person goes on with is no longer done.
    pub(super) fn going_on(&self, conversation: AskConversation) -> Result<AskConversation> {
        conversation.task.map(|item| self.host.items.set_done(ItemId(item), false)).transpose()?;
        Ok(conversation)
    }
}
