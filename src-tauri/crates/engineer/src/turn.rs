//! The one place where an editing turn is put together, for a direct build, a direct change and a step alike.

use whittle_apps::Source;
use whittle_runner::{AnyTool, Conversation, Halt, Runner, Step, Task, ToolError};
use whittle_store::{AppId, Result};

use crate::{
    change::brief::migrations,
    job::Job,
    proof::Problems,
    reading::{Reading, neighbours, reference},
    records::Record,
    sight::{Read, Sight},
};

/// One conversation about one app's draft. `T` is what it yields.
pub struct Turn<'a, S, T> {
    pub job: &'a Job<S>,
    pub app: &'a AppId,
    pub reading: Reading<T>,
}

/// What sets one kind of turn apart.
pub struct Orders<'a, T> {
    pub prompt: &'a str,
    /// Its own tools, `edit` first.
    pub tools: &'a [&'a dyn AnyTool<T>],
    /// The most replies that the model may give.
    pub replies: u32,
    /// The answer to a reply that calls no tool.
    pub reminder: &'a str,
    /// Stands for the whole conversation, once that has grown.
    pub recap: &'a dyn Fn() -> Result<Brief>,
    /// What the person has said since the last reply.
    pub news: &'a dyn Fn() -> Result<Option<String>>,
}

/// The makings of a first message.
pub struct Brief {
    /// What this turn is for, in the person's or the plan's words. It chooses the extras.
    pub request: String,
    /// The topics of the reference that are known to be needed.
    pub topics: Vec<String>,
    pub source: Source,
    /// The request and what is left to do. The files come before it.
    pub text: String,
}

impl<'a, S: Record, T> Turn<'a, S, T> {
    pub fn new(job: &'a Job<S>, app: &'a AppId) -> Self {
        Self { job, app, reading: Reading::default() }
    }

    pub fn work(&self, runner: &Runner<'_>, orders: &Orders<'_, T>, brief: Brief) -> Result<T, Halt> {
        let cannot = self.job.cannot();
        *self.job.sight.lock() = Sight::new(runner.longest_result());
        let read = Read::new(self.job, self.app);
        let web = self.job.web_tools(runner, crate::web::could_help(&brief.request, &brief.topics, &brief.source))?;
        let mut tools = orders.tools.to_vec();
        tools.push(&self.reading);
        tools.push(&read);
        tools.extend(web.iter().flat_map(|web| web.both()));
        tools.push(&cannot);
        let task = Task {
            system: &format!("{}{}", orders.prompt, reference()),
            tools: &tools,
            steps: orders.replies + web.as_ref().map_or(0, |_| crate::web::WEB_REPLIES),
            reminder: orders.reminder,
            recap: &|| self.message((orders.recap)()?),
            news: orders.news,
        };
        self.job.learn_from(runner, self.app, brief, |brief| {
            let outcome = runner.work(&task, &mut Conversation::new(self.message(brief)?));
            self.job.topics_given(&self.reading.given());
            outcome
        })
    }

    /// The answer to an edit that was saved, and in which the check found problems.
    pub fn falls_short(&self, summary: &str, saved: &Source, problems: &Problems) -> Result<Step<T>, ToolError> {
        let (details, reading) = (problems.listed().join("\n\n"), self.reading.missed(saved));
        self.job.falls_short(summary, problems.headline(), &details, problems.failure(), reading)
    }

    fn message(&self, brief: Brief) -> Result<String> {
        let mut parts = Vec::from_iter(self.reading.opening(&brief.topics, &brief.request, &brief.source));
        self.job.topics_given(&self.reading.given());
        parts.extend(self.job.lessons_given());
        parts.extend(self.job.engineer.instructions_given()?);
        parts.extend(neighbours(self.job, &brief.request, Some(self.app))?);
        let live = self.job.engineer.apps.released(self.app)?;
        let applied: Vec<_> = migrations(&live).map(|(path, _)| path).collect();
        parts.push(self.job.sight.lock().opening(&brief.source, &applied, &brief.request, &brief.text));
        parts.extend(self.job.state()?.work().left_undone());
        parts.extend(self.job.state()?.work().web.recalled());
        parts.push(brief.text);
        Ok(parts.join("\n\n"))
    }
}
