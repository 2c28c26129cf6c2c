//! Conversations in Ask.

mod subjects;

pub(crate) use subjects::Attachable;
use whittle_api::commands::*;
use whittle_ask::{AnswerPart, AskConversation, AskPreview, ConversationMatch, ThreadPage};
use whittle_store::Result;

use super::Session;

impl AskCommands for Session<'_> {
    fn conversations(
        &self,
        ListConversations { search, project, limit }: ListConversations,
    ) -> Result<Vec<ConversationMatch>> {
        self.host.ask.list(search.as_deref(), project, limit)
    }

    fn conversation(&self, GetConversation { conversation }: GetConversation) -> Result<AskConversation> {
        self.host.ask.get(conversation)
    }

    fn conversation_thread(&self, GetThread { conversation, before, after, limit }: GetThread) -> Result<ThreadPage> {
        self.host.ask.thread(conversation, before, after, limit)
    }

    fn conversation_answer(&self, GetAnswer { conversation, have }: GetAnswer) -> Result<Option<AnswerPart>> {
        Ok(self.host.ask.answer(conversation, have))
    }

    fn conversation_rename(&self, RenameConversation { conversation, title }: RenameConversation) -> Result<()> {
        self.host.ask.rename(conversation, &title)
    }

    fn conversation_delete(&self, DeleteConversation { conversation }: DeleteConversation) -> Result<()> {
        self.host.ask.delete(conversation)
    }

    fn ask_preview(&self, PreviewAsk { conversation, choice }: PreviewAsk) -> Result<AskPreview> {
        self.host.ask.preview(conversation, &choice)
    }

    fn ask_send(&self, AskSend { conversation, text, choice }: AskSend) -> Result<AskConversation> {
        self.going_on(self.host.ask.send(self.place()?, conversation, &text, &choice)?)
    }

    fn ask_stop(&self, AskStop { conversation }: AskStop) -> Result<()> {
        self.host.ask.stop(conversation)
    }

    fn ask_retry(&self, AskRetry { conversation, choice }: AskRetry) -> Result<AskConversation> {
        self.going_on(self.host.ask.retry(self.place()?, conversation, &choice)?)
    }

    fn ask_summary(&self, AskSummary { conversation, choice }: AskSummary) -> Result<String> {
        self.host.ask.summary(conversation, &choice)
    }

    fn ask_continue(&self, AskContinue { conversation, summary }: AskContinue) -> Result<AskConversation> {
        self.host.ask.continue_as_actor(conversation, &summary)
    }

    fn ask_resume_command(&self, AskResumeCommand { conversation }: AskResumeCommand) -> Result<String> {
        self.host.ask.resume_command(conversation)
    }
}
