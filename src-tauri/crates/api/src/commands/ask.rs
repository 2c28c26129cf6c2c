//! Conversations in Ask.

use whittle_ask::{
    AnswerMark, AnswerPart, AskChoice, AskConversation, AskPreview, ConversationId, ConversationMatch, ThreadPage,
};

use crate::table::commands;

commands! {
    AskCommands:

    /// Latest first. `search` looks in titles and in what was said.
    conversations: ListConversations { search: Option<String>, project: Option<whittle_store::ProjectId>, limit: Option<u32> } -> Vec<ConversationMatch>;
    conversation: GetConversation { conversation: ConversationId } -> AskConversation;
    /// The entries just `before` a number, or just `after` one, or else the last.
    conversation_thread: GetThread { conversation: ConversationId, before: Option<u32>, after: Option<u32>, limit: Option<u32> } -> ThreadPage;
    /// Nothing, unless an answer is being written.
    conversation_answer: GetAnswer { conversation: ConversationId, have: Option<AnswerMark> } -> Option<AnswerPart>;
    conversation_rename: RenameConversation { conversation: ConversationId, title: String } -> ();
    /// Stops it first.
    conversation_delete: DeleteConversation { conversation: ConversationId } -> ();

    /// Here and below, with no `conversation` it is a new one.
    ask_preview: PreviewAsk { conversation: Option<ConversationId>, choice: AskChoice } -> AskPreview;
    /// Begins a turn, or steers the one under way.
    ask_send: AskSend { conversation: Option<ConversationId>, text: String, choice: AskChoice } -> AskConversation;
    ask_stop: AskStop { conversation: ConversationId } -> ();
    /// Goes on from where the last turn failed, or was stopped or interrupted.
    ask_retry: AskRetry { conversation: ConversationId, choice: AskChoice } -> AskConversation;
    /// Has the model write a summary for the person to review, and waits for it. `ask_stop` stops it.
    ask_summary: AskSummary { conversation: ConversationId, choice: AskChoice } -> String;
    /// Starts a conversation as an actor that holds only `summary`. No model runs.
    ask_continue: AskContinue { conversation: ConversationId, summary: String } -> AskConversation;
    /// The shell command that opens the conversation in Claude Code.
    ask_resume_command: AskResumeCommand { conversation: ConversationId } -> String;
}
