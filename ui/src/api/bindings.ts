// Generated from the command table by `cargo xtask bindings`. Do not edit.

export type AboutBuild = { version: string, signed: boolean,
/**
 * The path of the third-party licences, which only a package has.
 */
licences: string | null,
/**
 * Why it cannot update itself, and what to do instead.
 */
obstacle: string | null, checksDaily: boolean,
/**
 * When a check last had an answer.
 */
checkedAt: number | null,
/**
 * The newer version which that check found.
 */
found: string | null,
/**
 * Why the last check or install failed.
 */
failure: string | null, step: UpdateStep | null, };

/**
 * Something the person can do. With `fields` it is a form; with none it runs at once.
 */
export type Action = { label: string, operation: string,
/**
 * The inputs that the page has already settled.
 */
input: { [key in string]: JsonValue }, fields: Array<FormField>,
/**
 * A question to ask first.
 */
confirm: string | null,
/**
 * Where to go afterwards, before the outcome has filled in its `:parameters`.
 */
then: string | null,
/**
 * Such as `n` or `mod+enter`.
 */
shortcut: string | null, danger: boolean, };

export type Activation = { "status": "live", app: App, } | { "status": "stopped", reason: string, review: Review, };

/**
 * Putting a variant to use as a bot's focus, or as the engineer's extra instructions.
 */
export type Adoption = { target: ArtifactSource,
/**
 * What is replaced, in words.
 */
what: string,
/**
 * The text that is replaced.
 */
before: string, patch: RepoPatch,
/**
 * With one, adopting needs `confirmed`.
 */
warning: string | null, refusal: Failure | null, };

export type Advice = "retry" | "revise" | "split" | "accept";

export type AgentTool = { name: string, about: string,
/**
 * Why a run does not get it on this machine.
 */
absent: string | null, };

/**
 * How much of the answer being written a reader has.
 */
export type AnswerMark = { attempt: number, bytes: number, };

/**
 * What came of answering one of several approvals.
 */
export type AnswerOutcome = { approval: ApprovalId,
/**
 * Why the answer did not count.
 */
failure: Failure | null, };

/**
 * What is new of the answer being written.
 */
export type AnswerPart = {
/**
 * The entry that it will become.
 */
number: number,
/**
 * Whether `text` follows what the reader has. Otherwise it replaces it.
 */
follows: boolean, text: string, mark: AnswerMark, };

export type App = { id: AppId, name: string, icon: string, description: string, release: ReleaseId,
/**
 * Of its data. Only the person sets it.
 */
classification: Classification,
/**
 * Those that need no parameter: the home page, then the rest in the order of the source.
 */
pages: Array<PageLink>, operations: Array<OperationSummary>, offers: Offered,
/**
 * What it asks for, granted or not.
 */
capabilities: DeclaredCapabilities, schedules: Array<ProposedSchedule>, activatedAt: number, };

export type AppChange = { id: number, app: AppId,
/**
 * The app has never been live, and this is its build, from the review on.
 */
build: BuildId | null, status: ChangeStatus,
/**
 * Oldest first.
 */
requests: Array<ChangeMessage>,
/**
 * What changed, in the model's plain words.
 */
summaries: Array<string>,
/**
 * Each page, operation, reminder or example that the engineer owned up to removing or changing, as a sentence.
 */
takenBack: Array<string>,
/**
 * A plan's open questions. A message answers the first.
 */
questions: Array<Question>,
/**
 * Work is going on now and can be stopped. Otherwise it is over, or waits for the person.
 */
working: boolean,
/**
 * While it waits for its turn, how many runs are ahead of it.
 */
queued: number | null, model: ModelId, classification: Classification,
/**
 * What the model has said so far in its present call.
 */
streaming: string, log: Array<LogEntry>, usage: Usage, startedAt: number,
/**
 * Time spent on finished work, without the time spent waiting for the person.
 */
workedMs: number,
/**
 * When the present work began. Add the time since then to `workedMs` for a running total.
 */
workingSince: number | null, failure: BuildFailure | null,
/**
 * What the person asked for, until a plan has started.
 */
approach: Approach, plan: Plan | null,
/**
 * Some run of this work has read the web. It is never unset.
 */
readWeb: boolean,
/**
 * Each part of the request that the engineer says it could not do.
 */
notDone: Array<string>, };

/**
 * A field, with the app whose rows, currency and dates it speaks of.
 */
export type AppField = { app: AppId, field: FormField, currency: string, locale: string, weekStart: number, };

/**
 * As the draft has them.
 */
export type AppFields = { tables: Array<TableFields>,
/**
 * The edits by hand that wait in the draft, oldest first.
 */
waiting: Array<string>, };

export type AppFromFile = {
/**
 * None, if an import has questions or problems. Then nothing is left behind.
 */
app: App | null, imports: Array<Imported>, };

/**
 * Names an app in commands, addresses and the data root. Always safe as one path segment.
 */
export type AppId = string;

export type AppPermissions = { release: ReleaseId, permissions: Array<Permission>,
/**
 * Where the app's questions would go, if it asks for a model.
 */
route: RoutingPreview | null,
/**
 * What it lacks and the person has not revoked, as a sentence.
 */
missing: string | null, };

/**
 * The app that a file would become. The person corrects it and hands it back.
 */
export type AppPlan = { name: string,
/**
 * An ISO 4217 code.
 */
currency: string, tables: Array<TablePlan>, layout: SheetLayout, warnings: Array<string>, answers: SheetAnswers,
/**
 * Each is settled by `answers`, or by making its column text.
 */
questions: Array<SheetQuestion>,
/**
 * Lets the values of `choices` into the source, which the engineer may see. Without it those columns are text.
 */
shareValues: boolean, };

export type AppSchemas = { operations: Array<OperationSchema>,
/**
 * The schema of a row of each, by its name.
 */
tables: JsonValue,
/**
 * Of its money: the code, and how many digits its minor units have.
 */
currency: [string, number], };

/**
 * An operation of another of the person's apps.
 */
export type AppUse = { app: string, operation: string, reason: string, };

/**
 * Whether a request becomes a plan.
 */
export type Approach = "either" | "planned" | "direct";

export type Approval = { id: ApprovalId, channel: Channel, asker: string, run: RunId, conversation: number | null,
/**
 * None for a tool that is no app's.
 */
app: AppId | null,
/**
 * The name of the app, or of the tool's toolbox.
 */
appName: string, operation: string, effect: Effect, input: JsonValue,
/**
 * Who asks, and of which app.
 */
title: string,
/**
 * What would happen, on one line. Unless it needs a look, that is enough to decide on.
 */
summary: string,
/**
 * It cannot be approved from the tray or a notification: something would be lost, or the summary is not the whole.
 */
needsLook: boolean, description: string, inputs: Array<Labelled>,
/**
 * The hosts, folders and the like that it could use.
 */
reach: Array<Labelled>, rows: RowChanges | null,
/**
 * It was approved before, but would now change other rows.
 */
again: boolean,
/**
 * The model that asks has read untrusted content.
 */
untrusted: boolean,
/**
 * Why this call needs more care than its effect says.
 */
warning: string | null,
/**
 * Whether "Always allow" is on offer.
 */
canStand: boolean,
/**
 * A task asks, so the only answers are Allow once and Deny.
 */
task: boolean,
/**
 * The engineer asks to use the web.
 */
web: WebQuestion | null, expiresAt: number, };

export type ApprovalId = number;

/**
 * What importing an archive would bring.
 */
export type ArchiveReview = { path: string,
/**
 * The id that it would get, which is free now.
 */
id: AppId, name: string, icon: string, description: string, release: ReleaseId, classification: Classification, exportedAt: number,
/**
 * Importing it grants none of them.
 */
capabilities: Array<AskedCapability>,
/**
 * Its operations that would reach outside the app.
 */
externals: Array<string>, withData: boolean,
/**
 * Empty without data, or if the check failed.
 */
tables: Array<ArchivedTable>,
/**
 * Lists every operation with its effect. It is imported only if this passes.
 */
report: Report, };

export type ArchivedTable = { name: string, rows: number, };

/**
 * How a table's rows are narrowed, ordered and added up. It names columns and holds stored values, so it can be kept
 * and means the same in any locale.
 */
export type Arrangement = {
/**
 * Every word must be somewhere in what a row shows.
 */
search: string,
/**
 * A row must pass them all.
 */
filters: Array<ColumnFilter>,
/**
 * Rows that tie stay in the app's own order.
 */
sort: Sort | null, group: Grouping | null,
/**
 * By column.
 */
totals: { [key in string]: ColumnAggregate }, };

/**
 * What the variants are variants of.
 */
export type ArtifactKind = "skill" | "pattern" | "rule" | "bot_focus" | "engineer";

/**
 * Something of the person's that can be an experiment's baseline.
 */
export type ArtifactSource = { "kind": "skill", skill: SkillId, } | { "kind": "entry", entry: EntryId, } | { "kind": "bot", bot: BotId, } | { "kind": "engineer" };

/**
 * Something that the person is looking at, named by id. The host finds what it stands for.
 */
export type AskChip = { "kind": "app", app: AppId, } | { "kind": "page", app: AppId, path: string, } | { "kind": "selection", text: string, within: AskChip | null, } | { "kind": "conversation", conversation: ConversationId, } | { "kind": "run", run: RunId, } | { "kind": "build", build: number, } | { "kind": "connection", connection: number, } | { "kind": "workflow", workflow: number, } | { "kind": "entry", entry: string, } | { "kind": "project", project: ProjectId, };

/**
 * The header and the chips. What is left out stays as the conversation has it, or takes its default.
 */
export type AskChoice = { chips: Array<AskChip>,
/**
 * The bot that a new conversation is with.
 */
bot?: number | null,
/**
 * The project of a new conversation, unless a chip names one.
 */
project?: ProjectId | null, model?: ModelId | null, classification?: Classification | null, tier?: Tier | null,
/**
 * The person's yes to a cloud route, which holds for the rest of the conversation.
 */
cloudConfirmed: boolean,
/**
 * The person's yes to a classification below the suggested one.
 */
loweringConfirmed: boolean, };

export type AskConversation = { id: ConversationId, title: string, owner: AskOwner | null,
/**
 * The owner's name, or "Ask".
 */
speaker: string,
/**
 * The item that it works on, if it is a task.
 */
task: number | null, project: ProjectId | null, model: ModelId,
/**
 * The highest of what it holds. It only rises.
 */
classification: Classification, tier: Tier,
/**
 * Whether it has read untrusted content.
 */
untrusted: boolean, state: AskState,
/**
 * The run of the turn under way, whose approvals belong in the thread.
 */
run: RunId | null,
/**
 * Why the model is being asked again, while it is.
 */
retrying: string | null,
/**
 * What the person has said during this turn, and the model has yet to be told.
 */
steering: Array<string>,
/**
 * Whether the last turn ended short of an answer.
 */
canRetry: boolean,
/**
 * Whether Claude Code has a session of it to resume.
 */
canResume: boolean,
/**
 * The conversation whose reviewed summary this one began with.
 */
continues: ConversationId | null, updatedAt: number, };

/**
 * Whose conversation it is, unless it is Ask's own.
 */
export type AskOwner = { "kind": "bot", bot: number, } | { "kind": "app", app: AppId, };

/**
 * What sending would do.
 */
export type AskPreview = {
/**
 * The model and the classification. A route that this conversation has confirmed is `allowed`.
 */
routing: RoutingPreview,
/**
 * The classification that holds unless the person chooses another.
 */
suggested: Classification,
/**
 * Nothing lower can be chosen.
 */
floor: Classification,
/**
 * Why, unless the floor is the lowest there is.
 */
floorReason: string | null,
/**
 * Whether sending needs `loweringConfirmed`.
 */
lowering: boolean, tier: Tier,
/**
 * False for a reader that has read untrusted content, which can only continue as an actor from a summary.
 */
mayAct: boolean,
/**
 * Those that could be found.
 */
chips: Array<ChipLabel>,
/**
 * Why nothing can be sent, whatever is confirmed.
 */
refusal: Failure | null, };

export type AskState = "idle" | "queued" | "working";

export type AskToolStatus = "running" | "succeeded" | "failed" | "denied" | "unknown";

/**
 * A capability as the person is shown it.
 */
export type AskedCapability = { id: string, kind: CapabilityKind,
/**
 * What it allows, in Whittle's words.
 */
title: string,
/**
 * In the app's.
 */
reason: string, };

/**
 * A schedule that the person has set, or one that an app proposes.
 */
export type Automation = {
/**
 * Nothing while it is only proposed.
 */
id: ScheduleId | null, work: ScheduledWork, input: JsonValue, title: string, cadence: Cadence,
/**
 * The cadence, in words.
 */
words: string, state: ScheduleState, status: AutomationStatus,
/**
 * What the status does not say.
 */
note: string | null, next: Array<number>,
/**
 * The last firing that started.
 */
last: Firing | null, };

export type AutomationStatus = "ok" | "warn" | "fail" | "off" | "not_run" | "running" | "needs_you";

export type Backup = { path: string, at: number, bytes: number,
/**
 * Those whose data it holds.
 */
apps: Array<AppId>,
/**
 * A sentence for each thing that could not be copied.
 */
problems: Array<string>, };

export type BackupFailure = { at: number, message: string, };

export type BackupStatus = {
/**
 * Null until the person picks one.
 */
folder: string | null,
/**
 * When the last verified backup was made.
 */
lastAt: number | null,
/**
 * There is a folder, and no backup from the last two days.
 */
overdue: boolean, running: boolean,
/**
 * Why the last try failed, or what it had to leave out.
 */
failure: BackupFailure | null, };

export type BadgeNode = { id: string | null, text: string, tone: Tone | null, };

export type BatchEstimate = {
/**
 * The N of Run N.
 */
runs: number,
/**
 * How many of those have their answer, and are only graded.
 */
onlyGraded: number,
/**
 * Of the whole experiment.
 */
total: number, atOnce: number,
/**
 * With its calls and tokens, grading included.
 */
cost: Cost,
/**
 * The part of `cost` that grades rubrics.
 */
grading: Cost,
/**
 * Whether earlier runs of each model gave the length of its answers.
 */
isMeasured: boolean, classification: Classification,
/**
 * Each model that would be called, graders too.
 */
models: Array<BatchModelEstimate>,
/**
 * Why it would be held now.
 */
held: BudgetAlert | null, warnings: Array<string>,
/**
 * The figures, and how sure they are.
 */
text: string, };

export type BatchModelEstimate = { model: ModelId,
/**
 * It counts a yes that the experiment already has.
 */
routing: RoutingPreview, answers: boolean, grades: boolean, cost: Cost, };

export type BatchOrder = {
/**
 * Every run is made again, in place of the results so far. Otherwise only those that are lacking.
 */
afresh: boolean,
/**
 * The person's yes to its cloud routes, which is kept with the experiment.
 */
confirmed: boolean,
/**
 * Only the first run, which no budget holds. The person has confirmed that.
 */
one: boolean, };

export type BatchProgress = { state: BatchState, done: number, total: number, atOnce: number,
/**
 * Why it was held or failed, and the next move.
 */
reason: string | null, };

export type BatchState = "running" | "finished" | "stopped" | "held" | "failed";

/**
 * All that a route was billed in one month.
 */
export type Bill = { route: string,
/**
 * The month in which it starts, as `2026-03`.
 */
month: string, firstDay: string, lastDay: string, billed: Nanodollars, recorded: Cost,
/**
 * Below zero where Whittle recorded more than was billed.
 */
unexplained: Nanodollars, };

export type BillList = { bills: Array<Bill>,
/**
 * Those that a bill can be for.
 */
routes: Array<string>, };

/**
 * The days that a bill is for, as typed: a month such as `2026-03`, or a first and a last day.
 */
export type BillPeriod = { month?: string, from?: string, to?: string, };

/**
 * The person's answers, where a file leaves something open.
 */
export type BillReading = { amountColumn?: string, dayColumn?: string, order?: DateOrder, mark?: DecimalMark, };

export type BillSaved = {
/**
 * Those that it touched, newest first.
 */
bills: Array<Bill>,
/**
 * Sentences about how it was read, and what it replaced.
 */
notes: Array<string>, };

export type BoardNode = { groups: Array<EntryGroup>,
/**
 * The values of the column that the groups come from, if it has a fixed list.
 */
choices: Array<string>, id: string, title: string | null,
/**
 * All that an opened row shows.
 */
columns: Array<Column>,
/**
 * Places in `columns`.
 */
details: Array<number>,
/**
 * The column that holds the picture, which need not be among `columns`.
 */
image: string | null, create: Action | null,
/**
 * Rows can be moved or ticked.
 */
movable: boolean,
/**
 * How many rows are in view or can be asked for.
 */
total: number,
/**
 * The most rows that one list or group will ever bring.
 */
most: number, empty: string, };

export type Bot = { id: BotId, name: string, focus: string,
/**
 * With none, the default model.
 */
model: ModelId | null, sources: Array<BotSource>,
/**
 * For the highest classification among its sources.
 */
routing: RoutingPreview,
/**
 * Whether it checks in by itself.
 */
isOn: boolean, minutes: number, paused: boolean,
/**
 * Why, if Whittle paused it.
 */
pauseReason: string | null, muted: boolean,
/**
 * The one under way, or else the latest.
 */
last: CheckIn | null, next: number | null, };

/**
 * Only the fields that are sent change.
 */
export type BotForm = { name?: string, focus?: string,
/**
 * `ROUTE:MODEL`, or empty for the default model.
 */
model?: string, sources?: Array<BotSourceId>, isOn?: boolean, minutes?: number, paused?: boolean, muted?: boolean,
/**
 * The person's yes to the bot's cloud route.
 */
cloudConfirmed?: boolean, };

export type BotId = number;

/**
 * What one bot did in the last days, today included.
 */
export type BotNumbers = { days: number,
/**
 * Most frequent first.
 */
runs: Array<CheckInTally>, reachedModel: number, items: ItemCounts, cost: Cost, };

export type BotSource = { id: BotSourceId, name: string, classification: Classification,
/**
 * Why a check-in cannot read it, and what to do.
 */
problem: string | null, };

export type BotSourceId = { "kind": "app", app: AppId, } | { "kind": "connection", connection: number, } | { "kind": "project", project: ProjectId, } | { "kind": "feed", feed: number, } | { "kind": "corpus", corpus: number, };

export type BudgetAlert = { budget: BudgetKind,
/**
 * False at 80%.
 */
spent: boolean, title: string, detail: string, };

/**
 * Amounts as typed. What is left out stays as it is, and what is empty goes back to its default.
 */
export type BudgetForm = { monthly?: string, daily?: string, build?: string, backgroundTokens?: string, capBackground?: boolean, };

export type BudgetKind = "monthly" | "daily" | "background_tokens";

/**
 * The limits, and how much of each has gone.
 */
export type Budgets = { monthly: Nanodollars, daily: Nanodollars | null,
/**
 * For one run of a build or a change.
 */
build: Nanodollars, backgroundTokens: number, capBackground: boolean, month: Cost, today: Cost, backgroundTokensToday: number,
/**
 * The gravest first, dismissed or not.
 */
alerts: Array<BudgetAlert>, };

export type Build = { id: BuildId, request: string, status: BuildStatus,
/**
 * What was said after the request, without the open question.
 */
conversation: Array<Remark>, question: Question | null, spec: Spec | null,
/**
 * The spec's capabilities and schedules, in the words that the person is shown.
 */
capabilities: Array<AskedCapability>, schedules: Array<string>,
/**
 * Known once the spec is approved.
 */
app: AppId | null, criteria: Array<Criterion>,
/**
 * What the person has asked for since it first came to its review, and what the model says that it changed.
 */
requests: Array<ChangeMessage>, summaries: Array<string>,
/**
 * Work is going on now and can be stopped. Otherwise it is over, or waits for the person.
 */
working: boolean,
/**
 * While it waits for its turn, how many runs are ahead of it.
 */
queued: number | null, model: ModelId, classification: Classification,
/**
 * What the model has said so far in its present call.
 */
streaming: string, log: Array<LogEntry>, usage: Usage, startedAt: number,
/**
 * Time spent on finished work, without the time spent waiting for the person.
 */
workedMs: number,
/**
 * When the present work began. Add the time since then to `workedMs` for a running total.
 */
workingSince: number | null, failure: BuildFailure | null,
/**
 * What the person asked for, until a plan has started.
 */
approach: Approach, plan: Plan | null,
/**
 * Some run of this work has read the web. It is never unset.
 */
readWeb: boolean,
/**
 * Each part of the request that the engineer says it could not do.
 */
notDone: Array<string>, };

export type BuildFailure = { code: Code, message: string,
/**
 * Each attempt and what came of it, oldest first.
 */
tried: Array<string>, };

export type BuildId = number;

export type BuildStatus = "interviewing" | "ready" | "building" | "checking" | "review" | "live" | "failed";

export type BuildSummary = { id: BuildId,
/**
 * The spec's name, or the request until there is one.
 */
title: string, icon: string | null, app: AppId | null, status: BuildStatus, working: boolean,
/**
 * One line: the open question, the failure, or the last thing done.
 */
note: string, startedAt: number, };

export type Cadence = string;

export type CadencePreview = { words: string, next: Array<number>, zone: string | null, };

export type CalendarNode = { span: CalendarSpan, today: string,
/**
 * The day whose month or week this is.
 */
day: string,
/**
 * Every day in view. A month is filled out to whole weeks.
 */
days: Array<string>, entries: Array<DatedEntry>,
/**
 * For a very busy day, how many more entries begin on it.
 */
unsent: { [key in string]: number },
/**
 * The field of `create` that takes the day.
 */
field: string,
/**
 * What that field starts with, for each of `days`.
 */
typed: Array<string>,
/**
 * The parameter of the page that says which month or week it is, and that turning it changes.
 */
follows: string | null, id: string, title: string | null,
/**
 * All that an opened row shows.
 */
columns: Array<Column>,
/**
 * Places in `columns`.
 */
details: Array<number>,
/**
 * The column that holds the picture, which need not be among `columns`.
 */
image: string | null, create: Action | null,
/**
 * Rows can be moved or ticked.
 */
movable: boolean,
/**
 * How many rows are in view or can be asked for.
 */
total: number,
/**
 * The most rows that one list or group will ever bring.
 */
most: number, empty: string, };

export type CalendarSpan = "month" | "week" | "day";

export type CapabilityKind = "host" | "addresses" | "secret" | "folder" | "notify" | "model" | "app";

/**
 * What is left out stays as it is.
 */
export type CaptureEdit = { text?: string, classification?: Classification, project?: InboxProjectChoice, };

/**
 * What a capture became.
 */
export type CaptureFiled = { "as": "commitment", commitment: CommitmentId, } | { "as": "note", entry: string, } | { "as": "row", app: AppId, } | { "as": "idea" };

export type CaptureId = number;

export type CaptureList = {
/**
 * Latest first.
 */
captures: Array<InboxCapture>,
/**
 * How many the limit left out.
 */
more: number, };

/**
 * Where a capture was taken from.
 */
export type CaptureSource = { title: string,
/**
 * Its place in the window, such as `#/agents/ask/3`.
 */
address?: string | null, };

/**
 * A form of an app that a capture can fill in.
 */
export type CaptureTarget = { app: AppId, name: string, icon: string, classification: Classification, label: string, operation: string, };

export type CaseEvidence = {
/**
 * As the model read it.
 */
problem: string,
/**
 * The diff that the problem went away with.
 */
repair: string, };

export type CategoryCounts = { docs: number, examples: number, source: number, tests: number, };

export type CellChange = { label: string, before: string | null, after: string | null, };

export type CellProblem = {
/**
 * As a spreadsheet numbers it. None, if the mapping is at fault.
 */
row: number | null, header: string | null, message: string, };

export type Change = { "kind": "apps" } | { "kind": "app_data", app: AppId, } | { "kind": "build", build: number, } | { "kind": "draft", app: AppId, } | { "kind": "copies" } | { "kind": "approvals" } | { "kind": "grants", app: AppId, } | { "kind": "schedules" } | { "kind": "workflows" } | { "kind": "clients" } | { "kind": "conversations" } | { "kind": "conversation", conversation: number, } | { "kind": "answering", conversation: number, } | { "kind": "connections" } | { "kind": "runs" } | { "kind": "costs" } | { "kind": "memory" } | { "kind": "bots" } | { "kind": "items" } | { "kind": "pings" } | { "kind": "lessons" } | { "kind": "evaluations" } | { "kind": "projects" } | { "kind": "inbox" } | { "kind": "library" } | { "kind": "research" } | { "kind": "skills" } | { "kind": "clones" } | { "kind": "experiments" } | { "kind": "cells", experiment: number, } | { "kind": "pins" } | { "kind": "routes" } | { "kind": "config" } | { "kind": "desktop" } | { "kind": "updates" } | { "kind": "progress", job: string,
/**
 * Such as "Reading".
 */
doing: string, rows: number, percent: number, };

/**
 * One thing that the person asks for.
 */
export type ChangeMessage = {
/**
 * May be empty beside an `outline`.
 */
request: string, pointed?: Pointed | null,
/**
 * The outline of the error to fix.
 */
outline?: string | null, };

export type ChangeStatus = "working" | "planned" | "review" | "failed" | "live" | "discarded";

export type ChangedExample = { name: string, before: string,
/**
 * None, if it was removed.
 */
after: string | null, };

export type Channel = "user" | "ai" | "mcp" | "workflow" | "scheduled";

export type Chart = { id: string, title: string | null, shape: Shape, stacked: boolean,
/**
 * Its bars lie flat, to leave room for their names.
 */
horizontal: boolean,
/**
 * The kind of the measured values.
 */
kind: Kind,
/**
 * What the labels are.
 */
heading: string, labels: Array<string>,
/**
 * Where each label leads, if the chart has a link.
 */
links: Array<string | null>, series: Array<Series>,
/**
 * Of a pie, each label's part of the ring, if it has one.
 */
shares: Array<number | null>,
/**
 * Of a line or area over dates that are not periods, when each label is, as [`Scatter::x`] has it.
 */
moments: Array<number>, scatter: Scatter | null,
/**
 * What is folded away or left out.
 */
note: string | null, empty: string, };

/**
 * Flat, so that a mistake keeps its line and a form can change the kind. [`Self::validate`] holds it to its kind.
 */
export type Check = { name: string, kind: CheckKind,
/**
 * It passes when the thing does not happen.
 */
not?: boolean,
/**
 * `*` stands for any text.
 */
tool?: string,
/**
 * What a call's arguments must include.
 */
arguments?: JsonValue,
/**
 * A regular expression.
 */
pattern?: string,
/**
 * A place in the answer's JSON, as in `items[0].name`.
 */
path?: string, equals?: JsonValue, dollars?: number, seconds?: number, rubric?: string,
/**
 * The lowest score that passes, of 1 to 5.
 */
threshold?: number, };

export type CheckIn = { id: number, bot: BotId,
/**
 * Gone once retention has pruned it.
 */
run: RunId | null, at: number,
/**
 * By Run now.
 */
byHand: boolean, outcome: CheckInOutcome, skip: CheckInSkip | null,
/**
 * What came of it, in Whittle's words and never the model's.
 */
text: string, raised: number, cleared: number,
/**
 * The sources that it could not reach, which `text` names too.
 */
unreached: Array<string>, };

export type CheckInOutcome = "running" | "raised" | "quiet" | "skipped" | "failed" | "stopped";

/**
 * For all bots.
 */
export type CheckInSettings = { isOn: boolean,
/**
 * How many check-ins may reach a model in a day.
 */
dailyCap: number, usedToday: number, };

/**
 * The gate that kept a check-in from the model.
 */
export type CheckInSkip = "all_off" | "paused" | "daily_cap" | "budget" | "nothing_to_read" | "route_forbidden" | "route_unavailable" | "already_running" | "too_soon" | "nothing_new" | "unreachable";

export type CheckInTally = { outcome: CheckInOutcome, skip: CheckInSkip | null,
/**
 * Such as "Quiet" or "Skipped: nothing new".
 */
label: string, count: number, };

export type CheckKind = "triggered" | "tool_called" | "no_tool_called" | "asked_user" | "text_matches" | "json_matches" | "max_cost" | "max_time" | "rubric";

export type CheckOutcome = "pass" | "fail" | "not_run";

export type ChecklistNode = {
/**
 * Without `group`, there is one, with no label.
 */
groups: Array<EntryGroup>,
/**
 * The column that holds the tick.
 */
done: string,
/**
 * How many of `total` are ticked, whether or not they are hidden.
 */
ticked: number,
/**
 * What a tick means, such as `in stock`, if not that the item is done with.
 */
meaning: string | null,
/**
 * The field of `create` that a line of typing fills.
 */
quick: string | null, id: string, title: string | null,
/**
 * All that an opened row shows.
 */
columns: Array<Column>,
/**
 * Places in `columns`.
 */
details: Array<number>,
/**
 * The column that holds the picture, which need not be among `columns`.
 */
image: string | null, create: Action | null,
/**
 * Rows can be moved or ticked.
 */
movable: boolean,
/**
 * How many rows are in view or can be asked for.
 */
total: number,
/**
 * The most rows that one list or group will ever bring.
 */
most: number, empty: string, };

export type ChipLabel = { chip: AskChip, label: string, classification: Classification, untrusted: boolean, };

export type Choice = { value: string, label: string, };

/**
 * A file that the person chose or dropped. The window knows it only by its handle.
 */
export type ChosenFile = { handle: number, name: string, bytes: number, };

/**
 * Ordered from least to most sensitive.
 */
export type Classification = "low_sensitive" | "internal" | "private_sensitive";

export type CloneFolder = { id: CloneFolderId, path: string, clones: number, };

export type CloneFolderId = number;

export type CloneFreshness = "reading" | "current" | "unchecked" | "behind" | "ahead" | "diverged" | "pinned" | "local" | "missing" | "broken";

export type CloneId = number;

export type CloneKind = "tool" | "collection" | "library";

export type CloneOutcome = { clone: CloneId, name: string,
/**
 * How many a check found it to lack, or an update gave it.
 */
commits: number, problem: string | null, };

export type ClonePackage = { name: string, folder: string, kind: CloneKind, };

export type CloneStage = "reading" | "suggested" | "confirmed" | "accepted";

export type CloneWork = "checking" | "updating" | "resetting";

/**
 * Callers branch on this, never on the message.
 */
export type Code = "invalid" | "not_found" | "conflict" | "busy" | "denied" | "refused" | "constraint" | "app_fault" | "limit" | "held" | "check_failed" | "data_loss" | "config" | "key" | "unconfirmed" | "model" | "unavailable" | "cancelled" | "storage" | "internal";

export type CodeClone = { id: CloneId, name: string, path: string,
/**
 * Such as `github.com/rust-lang/cargo`.
 */
remote: string | null, stage: CloneStage, suggestion: KindSuggestion | null,
/**
 * The confirmed one, or else the suggested.
 */
kind: CloneKind,
/**
 * What Accept makes searchable.
 */
categories: Array<EntryCategory>, classification: Classification, corpus: CorpusId | null,
/**
 * What is searchable now.
 */
indexed: CategoryCounts | null, indexing: boolean, freshness: CloneFreshness,
/**
 * Such as "3 behind".
 */
standing: string, branch: string | null, ahead: number, behind: number, committedAt: number | null,
/**
 * Such as "2 changed, 1 untracked".
 */
edits: string | null,
/**
 * Whether it has a commit or an edit that a reset would discard.
 */
resettable: boolean, checkedAt: number | null,
/**
 * Why it cannot be read, or its last check failed.
 */
problem: string | null, work: CloneWork | null, };

export type Column = { name: string, label: string, kind: Kind,
/**
 * Its values show as badges.
 */
choice: boolean,
/**
 * Its fixed list of values, if it has one. A badge's colour follows its place here.
 */
choices: Array<string>,
/**
 * A row is known by it, so it carries the row's tone.
 */
lead: boolean,
/**
 * It shows as a progress bar.
 */
bar: boolean,
/**
 * The most that a rating can be.
 */
stars: number, };

/**
 * `Sum` and `Average` need numbers or amounts, and `Min` and `Max` also take dates. `Count` is of the cells that are
 * filled or ticked.
 */
export type ColumnAggregate = "sum" | "average" | "min" | "max" | "count";

/**
 * Where a column of the table gets its values.
 */
export type ColumnFeed = { "from": "nothing" } | { "from": "header", header: string, } | { "from": "in_out", moneyIn: string, moneyOut: string, } | { "from": "signed", amount: string, direction: string, } | { "from": "fixed", text: string, };

export type ColumnFilter = { column: string, test: ColumnTest, };

/**
 * Counts the values of the rows that are on both sides.
 */
export type ColumnImpact = { before: string | null, after: string | null,
/**
 * Blanks that were filled, which is no loss.
 */
added: number, changed: number, lost: number, samples: Array<ValueSample>, };

export type ColumnMapping = {
/**
 * Of the table.
 */
column: string, feed: ColumnFeed, };

export type ColumnPlan = { header: string,
/**
 * Its SQL name is made from this.
 */
label: string,
/**
 * Text, markdown, link, integer, real, percent, money, boolean, date, datetime or time.
 */
kind: Kind, skip: boolean,
/**
 * The few values that a text column repeats. Empty for free text.
 */
choices: Array<string>,
/**
 * Its cells in the first few rows, blanks too.
 */
examples: Array<string>,
/**
 * For amounts that have no sign.
 */
direction: DirectionPlan | null, };

export type ColumnTest = { "type": "contains", text: string, } | { "type": "one_of", values: Array<JsonValue>, } | { "type": "none_of", values: Array<JsonValue>, } | { "type": "empty" } | { "type": "not_empty" } | { "type": "range", from: JsonValue, to: JsonValue, };

export type ColumnTotal = { value: JsonValue, text: string, };

/**
 * What a column holds, for a filter's menu.
 */
export type ColumnValues = {
/**
 * The 200 commonest, in the column's order.
 */
values: Array<Distinct>,
/**
 * How many others there are.
 */
more: number, };

export type Commitment = { id: CommitmentId, text: string, notes: string, due: CommitmentDue | null, project: ProjectId | null, doneAt: number | null, };

export type CommitmentDue = { day: string,
/**
 * Such as "Tomorrow" or "Friday". Further off, it is the date.
 */
label: string,
/**
 * Such as "Fri 8 Jan 2027".
 */
date: string, state: DueState, };

/**
 * What is left out stays as it is.
 */
export type CommitmentEdit = { text?: string, notes?: string,
/**
 * As typed. Blank takes the date away.
 */
due?: string, project?: InboxProjectChoice, done?: boolean, };

export type CommitmentId = number;

export type CommitmentList = { commitments: Array<Commitment>,
/**
 * How many the limit left out.
 */
more: number, };

/**
 * What would be made of the typing.
 */
export type CommitmentReading = { text: string, due: CommitmentDue | null, };

export type CommitmentWeek = {
/**
 * Its first and last day.
 */
span: string, overdue: CommitmentList,
/**
 * Each day from today to the week's end, even if nothing is due.
 */
days: Array<[CommitmentDue, CommitmentList]>,
/**
 * The seven days after that, so that the end of a week does not hide the start of the next.
 */
next: CommitmentList, };

export type CommitmentsShown = "open" | "done";

/**
 * How a draft differs from the live release. It is made from source and sample rows alone, so a model may see it.
 */
export type Comparison = {
/**
 * The app has never been live, so the draft is set against nothing.
 */
first: boolean, live: ReleaseId, draft: ReleaseId, report: Report, evidence: Evidence,
/**
 * Every example of either side.
 */
examples: Array<ExampleChange>, added: Array<Part>, gone: Array<Part>,
/**
 * Those that are new or wider.
 */
capabilities: Array<AskedCapability>,
/**
 * What a yes to them is bound to. There is none if there are none.
 */
terms: string | null,
/**
 * Those that the draft gives up, and so their grants.
 */
droppedCapabilities: Array<AskedCapability>,
/**
 * The schedules that it newly proposes, in words.
 */
schedules: Array<string>,
/**
 * The new migrations that convert stored rows and have no passing migration example.
 */
unprovenConversions: Array<string>, files: Array<FileDiff>,
/**
 * The fields and choices that were edited by hand, in plain words.
 */
byHand: Array<string>,
/**
 * Nothing else differs, so there is nothing for an example to prove.
 */
onlyByHand: boolean, };

export type Connection = { id: number, name: string, target: ConnectionTarget, values: Array<ConnectionValueName>,
/**
 * In seconds: how long a call may go without a sign of life.
 */
timeout: number, classification: Classification, isOn: boolean, isSignedIn: boolean, state: ConnectionState,
/**
 * While a sign-in waits for the browser.
 */
signInPage: string | null, triedAt: number | null, fault: ConnectionFault | null, tools: number,
/**
 * The tools that are on, and new or changed.
 */
unreviewed: number, };

export type ConnectionFault = { kind: ConnectionFaultKind, message: string,
/**
 * The last that its program wrote to standard error, with secrets hidden.
 */
stderr: string | null, };

export type ConnectionFaultKind = "unreachable" | "silent" | "signed_out" | "tool";

/**
 * It has no `Debug`, as it holds secrets.
 */
export type ConnectionForm = { name: string, target: ConnectionTarget, values: Array<ConnectionValue>, timeout: number | null, classification: Classification, };

/**
 * A server in another program's config.
 */
export type ConnectionOffer = { id: string, name: string,
/**
 * Such as "Cursor".
 */
source: string, target: ConnectionTarget | null,
/**
 * The names of its environment variables or headers.
 */
values: Array<string>, isAdded: boolean,
/**
 * Why it cannot be imported.
 */
problem: string | null, };

export type ConnectionOffers = { offers: Array<ConnectionOffer>,
/**
 * A sentence for each config that could not be read.
 */
problems: Array<string>, };

export type ConnectionState = "off" | "not_run" | "testing" | "signing_in" | "signed_out" | "failed" | "ok";

export type ConnectionTarget = { "kind": "program", command: string, folder: string | null, } | { "kind": "http", url: string, };

export type ConnectionTool = { name: string, title: string | null, description: string, schema: JsonValue,
/**
 * Of all that the server says of it. A review names this, so that it counts only for what was shown.
 */
hash: string, review: ToolReview,
/**
 * What holds now. It is never `read` unless the tool is reviewed.
 */
access: ToolAccess,
/**
 * What a review starts from.
 */
suggested: ToolAccess,
/**
 * The server's hints, in words.
 */
claim: string | null,
/**
 * The description that was reviewed, if it is now another.
 */
was: string | null, };

export type ConnectionValue = { name: string,
/**
 * None keeps the one that it has.
 */
value: string | null, };

/**
 * An environment variable of a program, or a header for an address.
 */
export type ConnectionValueName = { name: string,
/**
 * Such as `${GITHUB_TOKEN}`, if it only points into the person's environment. Otherwise the keychain has it.
 */
reference: string | null, };

export type ConversationId = number;

export type ConversationMatch = {
/**
 * In a search, the words around the match.
 */
excerpt: string | null, id: ConversationId, title: string, owner: AskOwner | null,
/**
 * The owner's name, or "Ask".
 */
speaker: string,
/**
 * The item that it works on, if it is a task.
 */
task: number | null, project: ProjectId | null, model: ModelId,
/**
 * The highest of what it holds. It only rises.
 */
classification: Classification, tier: Tier,
/**
 * Whether it has read untrusted content.
 */
untrusted: boolean, state: AskState,
/**
 * The run of the turn under way, whose approvals belong in the thread.
 */
run: RunId | null,
/**
 * Why the model is being asked again, while it is.
 */
retrying: string | null,
/**
 * What the person has said during this turn, and the model has yet to be told.
 */
steering: Array<string>,
/**
 * Whether the last turn ended short of an answer.
 */
canRetry: boolean,
/**
 * Whether Claude Code has a session of it to resume.
 */
canResume: boolean,
/**
 * The conversation whose reviewed summary this one began with.
 */
continues: ConversationId | null, updatedAt: number, };

export type CopyFailure = { problem: Problem,
/**
 * Its kind and place, with none of the person's values.
 */
outline: string, };

export type Corpus = { id: CorpusId, name: string, kind: CorpusKind, classification: Classification, origin: CorpusOrigin, folder: string, selection: CorpusSelection,
/**
 * What can be searched.
 */
counts: CategoryCounts, pruned: number, skipped: number,
/**
 * Of its patterns.
 */
tiers: Array<string>,
/**
 * While files are being read.
 */
indexing: IndexProgress | null,
/**
 * The latest since the host started.
 */
lastPass: IndexPass | null, };

/**
 * What is left out stays as it is.
 */
export type CorpusEdit = { name?: string, kind?: CorpusKind, classification?: Classification, };

export type CorpusId = number;

export type CorpusKind = "notes" | "patterns" | "research" | "books" | "code";

export type CorpusOrigin = "folder" | "clone" | "own";

/**
 * Which of a folder's files are indexed. The default is all of them.
 */
export type CorpusSelection = { categories: Array<EntryCategory>,
/**
 * Relative to the corpus. With none, the whole of it.
 */
folders: Array<string>, };

export type Cost = {
/**
 * Of the calls that have a price.
 */
amount: Nanodollars, calls: number,
/**
 * How many of the calls were priced from the table, and not by their provider.
 */
estimated: number,
/**
 * How many have no price, and so are missing from the amount.
 */
unpriced: number,
/**
 * How many ran on this machine.
 */
local: number,
/**
 * How many priced ones were cut off or are still going, and so may have cost more.
 */
cut: number, inputTokens: number,
/**
 * The part of the input that was read from a cache.
 */
cachedTokens: number, outputTokens: number, };

export type CostDay = { day: string, cost: Cost, };

export type CostReport = {
/**
 * How many days the total and the breakdowns cover, today included.
 */
days: number, total: Cost, periods: Array<[number, Cost]>,
/**
 * Oldest first, with no gaps, and at least 30.
 */
daily: Array<CostDay>,
/**
 * Each is dearest first.
 */
byModel: Array<CostShare>, byRoute: Array<CostShare>, bySurface: Array<CostShare>, byApp: Array<CostShare>, };

export type CostShare = {
/**
 * A model as `route:model`, a route, a kind of run, or an app's id, which is empty for no app.
 */
id: string, name: string, cost: Cost, };

/**
 * One acceptance criterion of the approved spec.
 */
export type Criterion = { number: number, text: string, state: CriterionState, };

export type CriterionState = "not_shown" | "failing" | "met";

/**
 * How to read a date that is all digits and does not start with a full year.
 */
export type DateOrder = "day_first" | "month_first" | "year_first";

export type DateReading = {
/**
 * `2027-03-15`, or the local `2027-03-15T09:30`. Missing if the text is not a date.
 */
iso: string | null,
/**
 * The same in the person's spelling, or else the text as it was typed.
 */
text: string,
/**
 * Such as `dd.mm.yyyy`.
 */
pattern: string,
/**
 * The local `2027-03-15T09:30`.
 */
now: string, };

export type DatedEntry = { first: string, last: string,
/**
 * When it begins on the person's clock, such as `09:30`, where the column has a time.
 */
time: string | null,
/**
 * Unique in its component, and the same after a refresh or a move.
 */
key: string, row: Row, };

/**
 * What stands before the decimals. The other one marks thousands.
 */
export type DecimalMark = "point" | "comma";

/**
 * Each reason tells the person what it is for, in a few words.
 */
export type DeclaredCapabilities = { hosts: Array<HostUse>,
/**
 * Fetch the addresses that the person types into the app.
 */
addresses: PlainUse | null, secrets: Array<SecretUse>, folders: Array<FolderUse>, notify: PlainUse | null, model: ModelUse | null, apps: Array<AppUse>, };

export type DeliveryOutcome = "waiting" | "sending" | "sent" | "failed" | "unknown" | "dropped";

export type DesktopSettings = { startsAtLogin: boolean,
/**
 * Such as `Ctrl+Alt+Space`.
 */
shortcut: string | null,
/**
 * Why those keys do nothing.
 */
shortcutProblem: string | null, hasTray: boolean, hasNotifications: boolean,
/**
 * The path of the log.
 */
log: string, };

/**
 * Where a click on a notification leads.
 */
export type Destination = { "at": "today" } | { "at": "build", build: BuildId, } | { "at": "app", app: AppId, } | { "at": "review", app: AppId, } | { "at": "palette" } | { "at": "capture" } | { "at": "address", address: string, };

/**
 * One record. `row` is missing where there is none, and `empty` says so.
 */
export type DetailNode = { id: string, title: string | null, columns: Array<Column>, row: Row | null, empty: string, };

/**
 * An added line has no `before`, and a removed one no `after`.
 */
export type DiffLine = { before: number | null, after: number | null, text: string, };

/**
 * A column that says which way the money went, as in Debit and Credit.
 */
export type DirectionPlan = { header: string,
/**
 * Whether money out is made negative.
 */
signs: boolean,
/**
 * Why that was not the guess, as a clause.
 */
doubt: string | null, };

export type Distinct = { value: JsonValue, label: string, count: number, };

export type DocumentAlign = "center" | "end";

export type DocumentFormat = "markdown" | "text" | "code" | "html" | "pdf" | "epub";

export type DocumentHeading = { level: number, words: string, anchor: string, };

export type DocumentKind = { "is": "heading", level: number, } | { "is": "paragraph" } | { "is": "verse" } | { "is": "caption" } | { "is": "notice", words: string, } | { "is": "quote" } | { "is": "list", start: number | null, } | { "is": "item" } | { "is": "table" } | { "is": "row" } | { "is": "cell", head: boolean, columns: number, rows: number, align: DocumentAlign | null, } | { "is": "code" } | { "is": "line", number: number, } | { "is": "rule" } | { "is": "page", number: number, } | { "is": "break" } | { "is": "task", done: boolean, } | { "is": "strong" } | { "is": "emphasis" } | { "is": "struck" } | { "is": "highlight" } | { "is": "mono" } | { "is": "below" } | { "is": "above" } | { "is": "token", role: TokenRole, } | { "is": "anchor", name: string, } | { "is": "jump", anchor: string, } | { "is": "web", url: string, } | { "is": "link", reference: number, } | { "is": "picture", reference: number, alt: string, width: number | null, } | { "is": "remote", alt: string, host: string, } | { "is": "match", number: number, };

export type DocumentNode = string | [DocumentKind, Array<DocumentNode>];

export type DocumentProperty = { name: string, values: Array<string>, };

export type DocumentReading = { format: DocumentFormat, title: string | null, properties: Array<DocumentProperty>, contents: Array<DocumentHeading>, shown: ShownPart,
/**
 * It changes when the file does, and with it the numbers of its references.
 */
version: string, };

/**
 * Where to open a document.
 */
export type DocumentSpot = "start" | { "part": number } | { "anchor": string };

/**
 * A whole file, for a terminal.
 */
export type DocumentTranscript = { format: DocumentFormat, title: string | null, properties: Array<DocumentProperty>, text: string, };

export type DueState = "overdue" | "today" | "coming";

export type Edited = {
/**
 * How many rows that were there already were acted on.
 */
changed: number, added: number,
/**
 * The labels of pasted columns that were left alone, because they are computed or hold files.
 */
skipped: Array<string>, undoable: boolean, };

/**
 * Ordered by reach.
 */
export type Effect = "read" | "write" | "external";

export type EntryCategory = "doc" | "example" | "source" | "test";

/**
 * What is left out stays as it is. An empty tier gives back the file's own.
 */
export type EntryEdit = { pruned?: boolean, category?: EntryCategory, tier?: string, };

/**
 * The rows that have one value: a board's column, or a part of a checklist.
 */
export type EntryGroup = { key: string, value: JsonValue, label: string, total: number, sum: string | null,
/**
 * The first of them.
 */
entries: Array<RowEntry>,
/**
 * Adds a row that has this value.
 */
create: Action | null, };

/**
 * A hash of the corpus and the path, so that a citation or a chip means the same file after the index is made again.
 */
export type EntryId = string;

export type EntryPage = { entries: Array<LibraryEntry>, total: number, };

export type EntryState = "indexed" | "pruned" | "skipped";

export type EvalCase = { number: number, name: string, requests: Array<string>, };

export type EvalCondition = { lessons: boolean,
/**
 * With none, the model chooses.
 */
planned: boolean | null, };

/**
 * What an evaluation would ask of the model.
 */
export type EvalEstimate = { stages: number, fewestCalls: number, likelyCalls: number,
/**
 * All of that, as a sentence.
 */
text: string,
/**
 * Starts the same from a terminal.
 */
command: string, };

export type EvalFigure = { value: number,
/**
 * The true figure may be higher.
 */
floor: boolean, };

export type EvalGrade = "good" | "usable" | "poor" | "unknown";

/**
 * One stage of one trial.
 */
export type EvalLine = { evaluation: number, model: ModelId, case: number,
/**
 * 0 is the build.
 */
stage: number, condition: EvalCondition, repeat: number,
/**
 * How many of the person's lessons could be served.
 */
lessons: number,
/**
 * The checks were run again on the kept source, after the model's work.
 */
recheck: boolean, right: boolean,
/**
 * The kept source, or the draft that did not go live.
 */
source: string | null,
/**
 * Under the report's columns.
 */
cells: Array<string>,
/**
 * What tells it from the other lines.
 */
label: string,
/**
 * What went wrong, with the evidence.
 */
findings: Array<string>, outcome: EvalOutcome,
/**
 * Why it is not live.
 */
why: string | null,
/**
 * What the engineer tried before it gave up, oldest first.
 */
tried: Array<string>,
/**
 * The examples that a step changed, and was allowed to.
 */
accepted: Array<string>,
/**
 * Of its plan, if it had one.
 */
steps: number | null,
/**
 * What the engineer said that it left out.
 */
notDone: Array<string>, checks: Array<SuiteCheck>,
/**
 * Unknown unless it went live.
 */
rows: SuiteSurvival | null, cost: Cost,
/**
 * The provider did not say what some call used.
 */
usageMissing: boolean,
/**
 * From the request until the review or the failure.
 */
milliseconds: number,
/**
 * The commonest cause first.
 */
wasted: Array<EvalWaste>,
/**
 * The run in the person's ledger that paid for it.
 */
run: RunId | null,
/**
 * How often it was cut short and begun again. The figures are those of the last time.
 */
restarts: number, };

export type EvalListing = { id: number, model: ModelId, classification: Classification, startedAt: number, recheckOf: number | null, progress: EvalProgress, doing: string | null, stages: number, measured: number, right: EvalFigure,
/**
 * What a resume would ask of the model, if anything.
 */
lacking: string | null,
/**
 * Where its scratch roots and sources are, while they are kept.
 */
files: string | null, };

export type EvalOutcome = "not_run" | "running" | "live" | "failed" | "not_reached";

export type EvalProgress = "running" | "stopped" | "finished";

export type EvalReport = { evaluations: Array<EvalListing>, columns: Array<string>, lines: Array<EvalLine>, summaries: Array<EvalSummary>, };

/**
 * One model under one condition. A stage that was not run is in none of its shares or medians.
 */
export type EvalSummary = {
/**
 * Without its route, so that one model reached by several is one line.
 */
model: string, condition: EvalCondition, title: string, measured: number, notRun: number, live: number, right: EvalFigure, rowsLost: number,
/**
 * Medians over the changes that were played, those that failed included.
 */
changeTokens: EvalFigure | null, changeCalls: EvalFigure | null,
/**
 * Unknown where there was no change, or only a floor below the target.
 */
meetsTarget: boolean | null, wasted: Array<EvalWaste>, grade: EvalGrade, verdict: string,
/**
 * The totals and medians, as a label and words.
 */
facts: Array<[string, string]>, };

export type EvalWaste = { cause: string, calls: number, };

export type Evidence = "proven" | "look_only" | "unproven";

export type ExampleChange = { name: string, state: ExampleState,
/**
 * On the draft. For a removed example: whether it still would.
 */
passes: boolean, failsOnLive: boolean,
/**
 * Its source on each side, where it is not the same.
 */
before: string | null, after: string | null, };

export type ExampleResult = { name: string, passed: boolean, };

export type ExampleState = "new" | "changed" | "removed" | "same";

/**
 * As much as could be read, however broken its files are.
 */
export type ExperimentDetail = { summary: ExperimentSummary, folder: string,
/**
 * The text of `experiment.toml`.
 */
source: string,
/**
 * Give it back to save the source or the setup, so that an edit made elsewhere is not overwritten.
 */
version: string,
/**
 * None while the file has a part that cannot be read.
 */
setup: ExperimentSetup | null,
/**
 * The first is the baseline.
 */
variants: Array<VariantText>, fixtures: Array<Fixture>,
/**
 * What the policy says of each of its models.
 */
routing: Array<RoutingPreview>,
/**
 * What is wrong. Having no models or inputs yet is not.
 */
problems: Array<Problem>, };

export type ExperimentId = number;

export type ExperimentMode = "prompt" | "agent";

/**
 * All of `experiment.toml` but its variants.
 */
export type ExperimentSetup = { artifact: ArtifactKind, mode: ExperimentMode, classification: Classification, models: Array<ModelId>, grader: ModelId | null, repeats: number, inputs: Array<InputSetup>, checks: Array<Check>, tools: Array<string>, standIns: Array<StandIn>, };

export type ExperimentSummary = { id: ExperimentId,
/**
 * Its folder's.
 */
name: string,
/**
 * None for a general one.
 */
project: ProjectId | null, classification: Classification, origin: string | null, artifact: ArtifactKind, mode: ExperimentMode, variants: number, models: number, inputs: number, checks: number,
/**
 * The first thing that is wrong with its files.
 */
problem: Problem | null, };

export type ExportFormat = "csv" | "tsv" | "xlsx" | "json";

export type ExportedApp = { path: string, bytes: number, withData: boolean, };

export type ExportedRows = { path: string, rows: number, attachments: number,
/**
 * Beside the file, if there are attachments.
 */
folder: string | null, };

export type ExportedRuns = { file: string, runs: number, };

export type ExtraInstructions = {
/**
 * It can be too long, if it was written by hand.
 */
text: string, longest: number, };

export type Fact = { id: number, text: string, classification: Classification,
/**
 * Where a model learnt it. The person wrote one that has none.
 */
conversation: number | null,
/**
 * The person has since reworded it.
 */
edited: boolean, at: number, };

export type Failure = { code: Code, message: string,
/**
 * The input at fault, so that a form can show the message beside it.
 */
field?: string,
/**
 * For a fault in an app: its kind and place, with none of the person's values, so that a model may be told.
 */
outline?: string, };

export type Feed = { id: FeedId, name: string,
/**
 * It can hold a token, so no model is given it.
 */
address: string, host: string, classification: Classification, paused: boolean, checkedAt: number | null,
/**
 * Why its last refresh failed, or why Whittle paused it.
 */
problem: string | null,
/**
 * It has failed several times in a row, or is gone, and the person has not paused it since.
 */
keepsFailing: boolean, filed: number, held: number, };

/**
 * What is left out stays as it is.
 */
export type FeedChanges = { name?: string, classification?: Classification, paused?: boolean, };

/**
 * One that is in the library. All its text is a stranger's.
 */
export type FeedEntry = { id: ResearchEntryId,
/**
 * None for a page that an agent suggested.
 */
feed: FeedId | null, title: string, link: string | null, author: string | null, published: number | null, summary: string, filedAt: number,
/**
 * Its entry in the library, where that was looked up and is still there.
 */
note: EntryId | null, };

export type FeedId = number;

/**
 * What the person can wait for, and stop.
 */
export type FeedWork = "adding" | "refreshing" | "promoting";

export type FeedsImported = { added: number,
/**
 * Of those added.
 */
paused: number,
/**
 * Followed already.
 */
known: number,
/**
 * One sentence for each that was left out.
 */
problems: Array<string>, };

export type FeedsRefreshed = { asked: number, filed: number, held: number,
/**
 * One sentence for each feed that failed.
 */
problems: Array<string>, };

/**
 * A field is named by its name or its label.
 */
export type FieldEdit = { "edit": "add" } & NewField | { "edit": "rename", field: string, label: string, } | { "edit": "remove", field: string, } | { "edit": "add_choice", field: string, choice: string, } | { "edit": "rename_choice", field: string, choice: string, to: string, } | { "edit": "remove_choice", field: string, choice: string, to: string | null, };

export type FileDiff = { path: string,
/**
 * Runs of changed lines, each with a few lines around it.
 */
hunks: Array<Array<DiffLine>>, };

/**
 * The handle of a `ChosenFile`, or a path, which the window may not give.
 */
export type FileGiven = number | string;

export type FilterControl = {
/**
 * It starts from the parameter's present value.
 */
field: FormField,
/**
 * That value in words, or blank.
 */
text: string,
/**
 * It is not at its default, and can go back to it.
 */
changed: boolean, stepper: Stepper | null, };

export type FilterNode = { id: string, controls: Array<FilterControl>, };

/**
 * A filter as the person reads it.
 */
export type FilterWords = {
/**
 * Follows the column's label: "is Food or Rent".
 */
text: string,
/**
 * The ends of a range, as they would be typed.
 */
from: string, to: string, };

/**
 * One thing that `doctor` looked at.
 */
export type Finding = { subject: string, health: Health,
/**
 * What was found, and how to mend it.
 */
detail: string, };

export type Firing = { id: number, cause: FiringCause, outcome: FiringOutcome,
/**
 * Missed or skipped firings in a row are one entry, and `at` is the first of them.
 */
count: number, at: number, endedAt: number | null, run: RunId | null, error: string | null, };

export type FiringCause = "clock" | "catch_up" | "person";

export type FiringOutcome = "running" | "succeeded" | "failed" | "cancelled" | "skipped" | "held" | "missed" | "unknown";

export type Fixture = {
/**
 * Within the fixtures folder.
 */
name: string, bytes: number, };

export type FixtureText = { text: string,
/**
 * Give it back to save, so that an edit made elsewhere is not overwritten.
 */
version: string, };

/**
 * The person picks it later.
 */
export type FolderUse = {
/**
 * snake_case.
 */
name: string, write: boolean, reason: string, };

/**
 * What is at the end of a trail.
 */
export type Followed = { "to": "entry", entry: EntryId, anchor: string | null, } | { "to": "document", name: string, anchor: string | null, } | { "to": "picture", name: string, } | { "to": "other", name: string, };

export type FormField = { name: string, label: string, kind: Kind, required: boolean, help: string | null,
/**
 * The only values allowed, if not empty.
 */
choices: Array<Choice>,
/**
 * The table whose rows are the choices. They are searched for, as there may be many.
 */
references: string | null,
/**
 * It takes a list, so its value is [`Typed::Many`].
 */
many: boolean, initial: Typed,
/**
 * What the initial choices of a `references` field are called.
 */
chosen: Array<Choice>,
/**
 * The top of a rating's scale.
 */
stars?: number, multiline?: boolean,
/**
 * The table whose names are offered as tags.
 */
suggests?: string,
/**
 * What the operation's refusals call it, where the form has given it another label.
 */
usualLabel?: string,
/**
 * Several files may be chosen, and the action then runs once for each.
 */
rowEach?: boolean, };

export type FormNode = { id: string, title: string | null, action: Action,
/**
 * How to show what the operation returns, if the form does.
 */
result: ResultFormat | null,
/**
 * The operation only reads, so what was typed stays for another try.
 */
reads: boolean, };

export type Friction = {
/**
 * The same for as long as it is the same trouble with the same thing.
 */
key: string, kind: FrictionKind, title: string, app: AppId | null, finding: string, proposal: string,
/**
 * In how many runs it happened.
 */
runs: number,
/**
 * The latest of them.
 */
evidence: Array<FrictionEvidence>, dismissed: boolean, };

export type FrictionEvidence = { run: RunId, at: number, note: string, };

export type FrictionKind = "failing" | "retried" | "slow";

export type FrictionReport = {
/**
 * How many runs were looked at, of how many days.
 */
runs: number, days: number,
/**
 * Failures first, then the most frequent.
 */
found: Array<Friction>, };

/**
 * A [`Lasting`] answer that still holds.
 */
export type GivenAnswer = { id: number, channel: Channel, asker: string, app: AppId | null,
/**
 * The name of the toolbox, if it is about a tool that is no app's.
 */
toolbox: string | null, operations: Array<string>, description: string, place: Place, givenAt: number, until: number | null, };

export type GroupSpan = "day" | "month" | "year";

/**
 * Groups go in the order of their column, descending if the table is sorted that way by it. The empty one is last.
 */
export type Grouping = { column: string,
/**
 * For dates. Without it they are grouped by day.
 */
by: GroupSpan | null,
/**
 * Whether groups show only their headers.
 */
collapsed: boolean,
/**
 * The keys of the groups that do the opposite.
 */
except: Array<JsonValue>, };

export type Happening = { "kind": "told", text: string, } | { "kind": "said", text: string, } | { "kind": "triggered", how: string, } | { "kind": "asked", question: string, } | { "kind": "noted", text: string, } | { "kind": "called", tool: string, arguments: JsonValue, result: string, write: boolean, failed: boolean,
/**
 * What the person should know of how it was answered.
 */
note: string | null, };

export type Health = "ok" | "warn" | "fail";

export type HeatmapDay = { label: string, text: string,
/**
 * From 1 to 4, or 0 for a zero.
 */
shade: number, link: string | null, };

export type HeatmapNode = { id: string, title: string | null,
/**
 * The first day, which begins a week.
 */
first: string,
/**
 * From then until today. One with no rows is missing.
 */
days: Array<HeatmapDay | null>,
/**
 * Such as "Total 48 over 31 days".
 */
summary: string, };

export type HostStatus = { version: string, pid: number, root: string, presence: Presence, startedAt: number,
/**
 * Connections to the socket, the asker's included.
 */
clients: number, apps: number, buildsRunning: number, changesRunning: number,
/**
 * Turns in Ask.
 */
answersRunning: number, evaluationsRunning: number, batchesRunning: number, };

export type HostUse = {
/**
 * Such as api.example.com, with no path.
 */
host: string, reason: string, };

export type Impact = {
/**
 * Only those that differ.
 */
tables: Array<TableImpact>,
/**
 * Names exactly what would be lost, if anything would. To accept the loss is to pass this back.
 */
loss: string | null, };

export type ImportColumn = { column: string, label: string, kind: Kind, required: boolean, references: string | null, feed: ColumnFeed, };

export type ImportOptions = {
/**
 * By default, the sheet that is named like the table, or else the first.
 */
sheet?: string | null, layout?: SheetLayout | null, answers?: SheetAnswers | null,
/**
 * Overrules what is remembered or matched, for the columns that it names.
 */
mapping?: Array<ColumnMapping> | null,
/**
 * Adds the rows that references name, where they are not there yet.
 */
createMissing?: boolean | null,
/**
 * Brings back rows that were imported before and have been deleted since.
 */
includeDeleted?: boolean | null, };

/**
 * What an import did, or would do.
 */
export type Imported = { table: string, sheets: Array<string>, sheet: string, headers: Array<SheetHeader>,
/**
 * Each column of the table that can be filled.
 */
columns: Array<ImportColumn>,
/**
 * The mapping began as that of the last file of this shape.
 */
remembered: boolean,
/**
 * Those given, or remembered.
 */
answers: SheetAnswers,
/**
 * While there are any, no rows are read.
 */
questions: Array<SheetQuestion>, added: number, alreadyThere: number,
/**
 * Imported before and deleted since, so not added again.
 */
deletedSince: number, leftOut: Array<LeftOutRows>, warnings: Array<string>,
/**
 * The first of `problem_count`. One is enough to stop the import.
 */
problems: Array<CellProblem>, problemCount: number,
/**
 * Rows that references name and that are not there: created if that was asked for, and problems if not.
 */
missing: Array<MissingRows>,
/**
 * The first new rows as they will show, with a cell for each of `columns`.
 */
rows: Array<Array<string>>, saved: boolean, undoable: boolean, };

export type ImportedConnections = { added: Array<Connection>, failures: Array<Failure>, };

/**
 * One table of a page, as the person has searched, filtered and sorted it.
 */
export type InView = {
/**
 * Of the page, with its `?query`.
 */
path: string, arrangement: Arrangement, };

export type InboxCapture = { id: CaptureId, text: string, classification: Classification, project: ProjectId | null, source: CaptureSource | null, at: number, filed: CaptureFiled | null, };

/**
 * Of commitments, only the open ones count.
 */
export type InboxCounts = { open: number, overdue: number, today: number,
/**
 * Due by the end of this week, the overdue included.
 */
week: number,
/**
 * Those that wait to be filed.
 */
captures: number, };

export type InboxProjectChoice = { id: ProjectId | null, };

/**
 * One comparison of a folder with its index.
 */
export type IndexPass = { at: number,
/**
 * The files that were opened.
 */
read: number, unchanged: number, removed: number,
/**
 * By the person, before it was done.
 */
stopped: boolean, problem: string | null, };

export type IndexProgress = { done: number,
/**
 * Zero until the folder has been listed.
 */
total: number, };

export type InputSetup = { name: string | null,
/**
 * With a `file` it is that file's text, and is not saved.
 */
text: string, file: string | null, turns: Array<string>, checks: Array<Check>, };

export type InstallOptions = { acceptDataLoss: boolean,
/**
 * Every capability that the folder lists. Otherwise it goes live with only those that it had.
 */
grant: boolean, classification: Classification | null, };

export type Installed = { "status": "live", app: App, } | { "status": "failed", report: Report, };

/**
 * An intent's form, and what a page would tell the renderer about formats.
 */
export type IntentForm = { action: Action, currency: string, locale: string, weekStart: number, };

/**
 * What became of a bot's items in a span of time.
 */
export type ItemCounts = { raised: number, started: number, hidden: number, };

export type ItemId = number;

/**
 * The only places that Open can lead to.
 */
export type ItemLink = { "kind": "web", url: string, site: string, } | { "kind": "page", app: AppId, path: string, };

export type ItemRaiser = { "kind": "bot", bot: BotId, } | { "kind": "app", app: AppId, };

/**
 * Where an item was found.
 */
export type ItemSource = {
/**
 * The app's or the connection's.
 */
name: string, link: ItemLink | null, };

export type ItemState = "open" | "started" | "done" | "hidden" | "cleared";

/**
 * JSON that is passed on as it is, never parsed into a tree.
 */
export type Json = JsonValue;

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KeyPlace = "keychain" | "environment";

export type KeyStatus = "checking" | "keychain" | "environment" | "missing" | "not_needed";

export type Kind = "text" | "integer" | "real" | "boolean" | "date" | "datetime" | "time" | "money" | "markdown" | "file" | "image" | "link" | "rating" | "tags" | "percent";

export type KindSuggestion = { kind: CloneKind,
/**
 * There is always one.
 */
reasons: Array<string>,
/**
 * Those of a monorepo. Any other repository has none.
 */
packages: Array<ClonePackage>, };

/**
 * All that the engineer has learned.
 */
export type Knowledge = {
/**
 * Whether lessons are served.
 */
on: boolean, lessons: Array<Lesson>, cases: Array<LessonCase>, recurring: Array<RecurringMistake>,
/**
 * The cases that are being distilled or replayed now.
 */
studies: Array<Study>, };

export type LabCell = { variant: string, model: ModelId,
/**
 * Inputs times repeats.
 */
runs: number, answered: number,
/**
 * Tried and not answered.
 */
unanswered: number, running: number, lacking: number,
/**
 * Those of the lacking runs that had a result before an edit.
 */
outdated: number, tally: LabTally,
/**
 * In the order of the grid's checks.
 */
checks: Array<LabTally>,
/**
 * Of all its runs, without grading.
 */
cost: Cost, passRate: LabSpread | null,
/**
 * Of one run, as is `time`.
 */
runCost: LabSpread | null, time: LabSpread | null,
/**
 * From the baseline on the same model, for each measure that both have.
 */
differences: Array<LabDifference>,
/**
 * Why one of its runs was not answered.
 */
failure: string | null, };

export type LabCheckHeading = { name: string, kind: CheckKind,
/**
 * The model that grades it.
 */
grader: ModelId | null, };

export type LabDifference = { measure: LabMeasure, finding: LabFinding,
/**
 * The variant's figure less the baseline's, input by input, in the measure's unit.
 */
gap: number,
/**
 * How often identical variants would differ this much.
 */
chance: number,
/**
 * For noise: about how many repeats would tell, unless that is over 100.
 */
repeatsToTell: number | null, sentence: string, };

export type LabEvidence = { run: LabRun,
/**
 * Where it lies among its cell's runs, from 0.
 */
row: number,
/**
 * Nothing unless it was answered.
 */
transcript: LabTranscript | null,
/**
 * The transcript was too long to keep whole. It was judged before it was shortened.
 */
shortened: boolean, };

export type LabFinding = "better" | "worse" | "noise" | "same";

export type LabGrid = {
/**
 * The first is the baseline.
 */
variants: Array<string>, models: Array<ModelId>,
/**
 * Each name once, the inputs' own included.
 */
checks: Array<LabCheckHeading>, inputs: number, repeats: number,
/**
 * Variant by variant, and in each model by model.
 */
cells: Array<LabCell>, runs: number,
/**
 * The N of Run N.
 */
lacking: number, tally: LabTally,
/**
 * Of the results shown, grading included.
 */
cost: Cost,
/**
 * The batch under way, or else the last one since Whittle started.
 */
batch: BatchProgress | null, };

export type LabMeasure = "pass_rate" | "cost" | "time";

export type LabReport = { name: string,
/**
 * Every run was answered, and every check of each passed.
 */
passed: boolean, results: Array<LabRun>,
/**
 * The first is the baseline.
 */
variants: Array<string>, models: Array<ModelId>,
/**
 * Each name once, the inputs' own included.
 */
checks: Array<LabCheckHeading>, inputs: number, repeats: number,
/**
 * Variant by variant, and in each model by model.
 */
cells: Array<LabCell>, runs: number,
/**
 * The N of Run N.
 */
lacking: number, tally: LabTally,
/**
 * Of the results shown, grading included.
 */
cost: Cost,
/**
 * The batch under way, or else the last one since Whittle started.
 */
batch: BatchProgress | null, };

/**
 * One input and repeat of a cell.
 */
export type LabRun = { variant: string, model: ModelId,
/**
 * From 0.
 */
input: number, inputName: string,
/**
 * From 1.
 */
repeat: number, running: boolean,
/**
 * Its worst verdict. Nothing until it has been tried.
 */
outcome: CheckOutcome | null, verdicts: Array<LabVerdict>, run: RunId | null, cost: Cost, ms: number,
/**
 * Why it was not answered.
 */
failure: string | null, };

export type LabRuns = { runs: Array<LabRun>, total: number, };

/**
 * Of one run. A repeat's figure is its mean over the inputs, so an easy and a hard input are no spread.
 */
export type LabSpread = { mean: number,
/**
 * The lowest and the highest repeat.
 */
low: number, high: number,
/**
 * The repeats' standard deviation, if there are two.
 */
deviation: number | null,
/**
 * The repeats that have a figure for every input.
 */
repeats: number, };

export type LabSubject = { "experiment": ExperimentId } | { "file": string };

/**
 * Verdicts. Those of a run that has not been tried are in none of the three.
 */
export type LabTally = { passed: number, failed: number, notRun: number, };

export type LabTranscript = { moments: Array<Moment>,
/**
 * The model's last words.
 */
answer: string,
/**
 * Without what grading cost.
 */
cost: Cost,
/**
 * Without the waits for its turn, and before a retry.
 */
ms: number, };

export type LabVerdict = { check: string, outcome: CheckOutcome,
/**
 * One line, safe for a terminal: what was found, or why it was not run.
 */
evidence: string,
/**
 * The index in the transcript of the moment that decided it, or that came nearest.
 */
moment?: number,
/**
 * Present if a model was asked, whether or not it gave a score.
 */
grading?: RubricGrading, };

export type Labelled = { label: string, text: string, };

export type LatestChange = {
/**
 * What the live release was asked for. Nothing where these are a draft's changes.
 */
request: string | null, files: Array<FileDiff>, };

export type LayoutEdit = { "type": "rename", name: string, } | { "type": "show", shown: boolean, } | { "type": "move", order: Array<string>, } | { "type": "save_view", name: string, arrangement: Arrangement | null, replace: boolean, } | { "type": "rename_view", name: string, to: string, };

/**
 * One setting or view, in words.
 */
export type LayoutEntry = { id: SettingId, pageTitle: string,
/**
 * Where it was made.
 */
address: string,
/**
 * Such as: The column “Notes” of the table “Books” is hidden.
 */
text: string,
/**
 * What it needs that is no longer there.
 */
missing: string | null, };

/**
 * A component or a column as it can be arranged, hidden or not.
 */
export type LayoutPart = {
/**
 * A component's id or a column's name. A component with no id has a key that is made from its words.
 */
key: string,
/**
 * Such as "table".
 */
kind: string,
/**
 * What the app calls it.
 */
label: string,
/**
 * What the person calls it.
 */
name: string | null, renamable: boolean, shown: boolean,
/**
 * Both are in the person's order.
 */
children: Array<LayoutPart>, columns: Array<LayoutPart>, };

export type LedgerSize = { runs: number, bytes: number, oldestAt: number | null, };

export type LeftOff = { subject: LeftOffSubject, name: string,
/**
 * What was last done there.
 */
note: string, changedAt: number, };

export type LeftOffSubject = { "kind": "project", project: ProjectId, branch: string | null, } | { "kind": "app", app: AppId, icon: string, };

export type LeftOutRows = { count: number,
/**
 * Which, and why.
 */
text: string, };

export type Lesson = { id: number,
/**
 * The words that call it up, with a space between them.
 */
cues: string, advice: string, status: LessonStatus,
/**
 * The model that distilled it. The person wrote one that has none.
 */
model: string | null,
/**
 * Its case is from a run that read the web, so it is not served until it is confirmed.
 */
readWeb: boolean,
/**
 * Whether a turn can be given it.
 */
servable: boolean, mistake: string | null,
/**
 * None once that has gone.
 */
case: number | null, replacedBy: number | null, at: number, tally: LessonTally,
/**
 * Newest first.
 */
replays: Array<Replay>, };

export type LessonCase = { id: number, app: AppId, classification: Classification, readWeb: boolean,
/**
 * The one that made the mistake.
 */
model: string, mistake: string, replayable: boolean,
/**
 * The newest that was drawn from it.
 */
lesson: number | null, at: number, };

export type LessonStatus = "provisional" | "confirmed" | "retired";

/**
 * What came of the servings that are still on record.
 */
export type LessonTally = { served: number,
/**
 * The mistake was avoided or mended.
 */
well: number,
/**
 * The mistake was made anyway, or stayed.
 */
badly: number, };

export type LibraryEntry = { id: EntryId, corpus: CorpusId, corpusName: string, kind: CorpusKind, classification: Classification,
/**
 * Within the corpus, with `/` between its parts.
 */
path: string, title: string, category: EntryCategory, tier: string | null, state: EntryState,
/**
 * Why it was skipped.
 */
problem: string | null, modified: number, };

export type LibraryHit = { snippet: Array<SnippetPart>,
/**
 * Of the snippet, in a source file.
 */
line: number | null,
/**
 * The public name that the file defines, if that is what was searched for.
 */
symbol: string | null, id: EntryId, corpus: CorpusId, corpusName: string, kind: CorpusKind, classification: Classification,
/**
 * Within the corpus, with `/` between its parts.
 */
path: string, title: string, category: EntryCategory, tier: string | null, state: EntryState,
/**
 * Why it was skipped.
 */
problem: string | null, modified: number, };

export type LibraryResults = {
/**
 * Best first.
 */
hits: Array<LibraryHit>, total: number,
/**
 * The query that found them, which completes an unfinished word.
 */
searched: string,
/**
 * Some of the corpora are still being indexed.
 */
partial: boolean, };

export type LibrarySearch = {
/**
 * With none, the entries that changed last are found.
 */
text: string,
/**
 * All, if left out.
 */
corpora?: Array<CorpusId>, kind?: CorpusKind, category?: EntryCategory, tier?: string, limit?: number,
/**
 * The last word may be unfinished.
 */
typing?: boolean, };

export type ListNode = { entries: Array<RowEntry>, id: string, title: string | null,
/**
 * All that an opened row shows.
 */
columns: Array<Column>,
/**
 * Places in `columns`.
 */
details: Array<number>,
/**
 * The column that holds the picture, which need not be among `columns`.
 */
image: string | null, create: Action | null,
/**
 * Rows can be moved or ticked.
 */
movable: boolean,
/**
 * How many rows are in view or can be asked for.
 */
total: number,
/**
 * The most rows that one list or group will ever bring.
 */
most: number, empty: string, };

export type ListedModel = { id: ModelId, title: string,
/**
 * A local Ollama can list models that run in its maker's cloud.
 */
location: Location,
/**
 * True of the one that a first run would choose.
 */
recommended: boolean, };

export type LocaleSettings = {
/**
 * The one in force, which the rest shows by example.
 */
tag: string, chosen: LocaleTag | null, system: string, date: string, datePattern: string, number: string,
/**
 * 1 is Monday and 7 Sunday.
 */
weekStart: number, };

/**
 * Such as `de-DE`. The system's spelling, `de_DE.UTF-8`, is read too.
 */
export type LocaleTag = string;

/**
 * Where a route's models run. Cloud unless the person says otherwise, because a loopback gateway may forward.
 */
export type Location = "local" | "cloud";

export type LogEntry = { at: number, level: LogLevel,
/**
 * For someone who does not program.
 */
text: string,
/**
 * File names and the check's report, as preformatted text.
 */
detail: string | null, };

export type LogLevel = "info" | "ok" | "warn" | "fail";

/**
 * A call whose prompt is above so many tokens pays these rates for all of its tokens.
 */
export type LongPrompt = { above: number, rates: Rates, };

export type LostCommit = { id: string, summary: string, };

export type LostFile = { path: string, kind: LostFileKind, };

export type LostFileKind = "edited" | "added" | "deleted" | "overwritten";

export type Machine = "personal" | "work";

export type MadeCommit = { repository: string, branch: string, commit: string, paths: Array<string>, };

export type McpClient = { id: number,
/**
 * Its own claim.
 */
name: string, seesInternal: boolean,
/**
 * An answer to one of its own prompts counts as the person's.
 */
trustsPrompts: boolean, firstSeenAt: number,
/**
 * The apps that it has started and that are not live.
 */
started: Array<AppId>, };

export type McpSnippet = { client: string,
/**
 * Where it goes, as a sentence.
 */
place: string, text: string, };

export type MissingRows = { table: string, count: number,
/**
 * The first few.
 */
names: Array<string>, };

/**
 * `route:model`. The model's own name may hold more colons.
 */
export type ModelId = string;

export type ModelPrice = {
/**
 * A provider of the shipped table, or the name of a route.
 */
provider: string, model: string, tariff: Tariff,
/**
 * The day on which the person set it, if they did.
 */
edited: string | null,
/**
 * Whether the shipped table has it too.
 */
shipped: boolean, };

export type ModelSettings = { routes: Array<RouteSummary>, presets: Array<RoutePreset>, defaultModel: ModelId | null, voiceModel: ModelId | null,
/**
 * Lightest first.
 */
tiers: Array<TierModel>,
/**
 * One for each classification, least sensitive first.
 */
policies: Array<PolicySummary>, configPath: string,
/**
 * While `config.toml` is unreadable there are no routes, and nothing can be saved.
 */
configError: Failure | null,
/**
 * Whether Claude Code, as an actor in Ask, loads the person's own hooks, skills and servers.
 */
claudeCodeOwnSettings: boolean, localRoutingPath: string, hasLocalRouting: boolean, machine: Machine | null,
/**
 * A mistake in the policy, in either file. While there is one, nothing is sent.
 */
policyError: Failure | null, };

/**
 * How much a step of a plan asks of its model.
 */
export type ModelTier = "light" | "standard" | "deep";

export type ModelUse = { daily_tokens: number, reason: string, };

export type Moment = {
/**
 * Since the run began.
 */
atMs: number, what: Happening, };

/**
 * Billionths of a US dollar.
 */
export type Nanodollars = number;

/**
 * One entry of Needs you. Any entry can be drawn from its first three fields; the subject says what can be done.
 */
export type Need = { severity: Severity, title: string, detail: string, subject: NeedSubject, };

export type NeedSubject = { "kind": "approval", approval: Approval, } | { "kind": "unknown_run", run: Run, } | { "kind": "lapsed_run", run: Run, } | { "kind": "automation", schedule: number, } | { "kind": "automation_failed", schedule: number, } | { "kind": "automation_off", schedule: number, } | { "kind": "route_failing", route: string, } | { "kind": "connection_failing", connection: number, name: string, } | { "kind": "channel_failing", channel: string, } | { "kind": "feed_failing", feed: FeedId, paused: boolean, } | { "kind": "clone", clone: CloneId, name: string, diverged: boolean, } | { "kind": "item", item: NeededItem, } | { "kind": "task", task: Task, } | { "kind": "bot", bot: BotId, name: string, } | { "kind": "signed_out", connection: number, name: string, } | { "kind": "broken_config" } | { "kind": "build_failed", build: BuildId, } | { "kind": "build_question", build: BuildId, } | { "kind": "build_spec", build: BuildId, } | { "kind": "build_review", build: BuildId, app: AppId, } | { "kind": "change_review", app: AppId, } | { "kind": "change_plan", app: AppId, } | { "kind": "change_failed", app: AppId, } | { "kind": "permissions", app: AppId, } | { "kind": "backups" } | { "kind": "budget", budget: BudgetKind, };

export type NeededItem = { id: ItemId, raiser: ItemRaiser,
/**
 * The bot's or the app's.
 */
raiserName: string, title: string, why: string, source: ItemSource, classification: Classification, untrusted: boolean, run: RunId | null, raisedAt: number,
/**
 * The time that a reminder was set for. Its ping does not wait for the hour.
 */
setFor: number | null, state: ItemState,
/**
 * Its task's.
 */
conversation: number | null, };

export type NewBuild = { request: string,
/**
 * Its runs belong to this project, and so will its app.
 */
project?: ProjectId | null,
/**
 * The default model, if none is named.
 */
model?: ModelId | null,
/**
 * Of what the person says. That of an app's data plays no part, as the model sees none of it.
 */
classification: Classification,
/**
 * The person has said yes to a cloud route for this conversation.
 */
confirmed: boolean,
/**
 * A build skips its interview and approves its spec, and a change activates its draft. Neither does so if a
 * capability would be added, or stored values lost or overwritten.
 */
yes: boolean, approach?: Approach | null, };

/**
 * There is no default classification, so nothing is filed until the person has given one.
 */
export type NewCapture = { text: string, classification: Classification, project: ProjectId | null, source: CaptureSource | null, };

export type NewChange = {
/**
 * May be empty beside an `outline`.
 */
request: string, pointed?: Pointed | null,
/**
 * The outline of the error to fix.
 */
outline?: string | null,
/**
 * The default model, if none is named.
 */
model?: ModelId | null,
/**
 * Of what the person says. That of an app's data plays no part, as the model sees none of it.
 */
classification: Classification,
/**
 * The person has said yes to a cloud route for this conversation.
 */
confirmed: boolean,
/**
 * A build skips its interview and approves its spec, and a change activates its draft. Neither does so if a
 * capability would be added, or stored values lost or overwritten.
 */
yes: boolean, approach?: Approach | null, };

/**
 * How to add a row from inside a picker.
 */
export type NewChoice = {
/**
 * It asks for the row's name, and for whatever else is required.
 */
action: Action,
/**
 * The columns of the result that hold the row's key and its name.
 */
key: string, name: string, };

export type NewEvaluation = {
/**
 * The default model, if none is named.
 */
model: ModelId | null, classification: Classification,
/**
 * The person has said yes to a cloud route for this evaluation.
 */
confirmed: boolean,
/**
 * Numbers, ranges such as `3-5`, or names. None means all.
 */
cases: Array<string>,
/**
 * None means lessons on, and the model's choice.
 */
conditions: Array<EvalCondition>,
/**
 * How many stages of each case, counting the build. All, by default.
 */
stages: number | null, repeats: number | null, };

export type NewField = { label: string, kind: Kind, multiline: boolean,
/**
 * These make it a choice.
 */
choices: Array<string>,
/**
 * This makes it a reference.
 */
references: string | null, required: boolean,
/**
 * As the person types it. Rows that are already there get it too.
 */
default: string | null, };

export type Node = { "type": "section", id: string | null, title: string | null, description: string | null,
/**
 * Drawn as one large card, with everything centred.
 */
focus: boolean, children: Array<Node>, } | { "type": "row", children: Array<Node>, } | { "type": "tabs", id: string | null, tabs: Array<Tab>, } | { "type": "reveal", id: string | null, label: string, shortcut: string | null, children: Array<Node>, } | { "type": "dialog", id: string | null, label: string, title: string | null, children: Array<Node>, } | { "type": "text", id: string | null, text: string, tone: Tone | null, large: boolean, } | { "type": "markdown", id: string | null, text: string, } | { "type": "stat", id: string, label: string, value: JsonValue, text: string, change: StatChange | null, hint: string | null, tone: Tone | null, } | { "type": "table" } & Table | { "type": "form" } & FormNode | { "type": "detail" } & DetailNode | { "type": "button", id: string | null, action: Action, } | { "type": "link", id: string | null, label: string, to: string, shortcut: string | null, } | { "type": "chart" } & Chart | { "type": "list" } & ListNode | { "type": "cards" } & ListNode | { "type": "board" } & BoardNode | { "type": "calendar" } & CalendarNode | { "type": "checklist" } & ChecklistNode | { "type": "badge" } & BadgeNode | { "type": "progress" } & ProgressNode | { "type": "heatmap" } & HeatmapNode | { "type": "pivot" } & PivotNode | { "type": "filter" } & FilterNode | { "type": "timer" } & TimerNode;

export type NoticeKind = "approval" | "question" | "finished" | "ping";

export type Obstacle = { "kind": "rewritten", by: number, } | { "kind": "check_fails", report: Report, } | { "kind": "would_lose" } | { "kind": "diverged" };

/**
 * Kept in the app's listing, so that knowing it opens no app.
 */
export type Offered = {
/**
 * The path of the page that Today shows.
 */
card: string | null,
/**
 * The label of each.
 */
intents: Array<string>, forms: Array<QuickForm>,
/**
 * The name and description of each.
 */
reminders: Array<[string, string]>, };

export type OnFailure = "stop" | "continue";

/**
 * One entry of the backlog.
 */
export type OpenPlan = { owner: PlanOwner,
/**
 * The app's name.
 */
title: string, icon: string, request: string, classification: Classification, working: boolean,
/**
 * An open question comes before the start.
 */
asking: boolean,
/**
 * One line: the question, the failure, or the last thing done.
 */
note: string, usage: Usage, startedAt: number, plan: Plan, };

export type OpenedInLab = { experiment: ExperimentSummary, isNew: boolean,
/**
 * The source has been edited since, and no variant has its present text.
 */
isBehind: boolean, };

export type OpenerChoices = {
/**
 * The name of the one that would start, or the person's own command line.
 */
chosen: string | null,
/**
 * The names of those that are known and installed.
 */
installed: Array<string>, };

export type OperationSchema = { name: string, description: string, effect: Effect, input: JsonValue,
/**
 * It is a table's own `create`, and no trigger or conflict clause can make it do more.
 */
onlyAdds: boolean, };

export type OperationSummary = { name: string, description: string, effect: Effect, };

/**
 * How sending to the present endpoint has gone.
 */
export type OtlpDelivery = { sent: number, dropped: number, sentAt: number | null, problem: string | null, };

export type Outcome = {
/**
 * If it is text, it is meant for the person.
 */
result: JsonValue, goTo: string | null,
/**
 * It changed rows, so undo would take back this call and not an earlier one.
 */
undoable: boolean, };

export type Page = { title: string,
/**
 * On a row's page, a large text that comes first is drawn as the heading.
 */
ofRow: boolean,
/**
 * The app's currency, such as `EUR`, for the axes of charts.
 */
currency: string,
/**
 * The person's, such as `de-DE`, for the names of months and days.
 */
locale: string,
/**
 * The day that the person's week begins on: 1 is Monday and 7 Sunday.
 */
weekStart: number, children: Array<Node>,
/**
 * The person's, of its tables and filters.
 */
views: Array<SavedView>, };

export type PageLayout = {
/**
 * Its path as it is declared.
 */
page: string, parts: Array<LayoutPart>,
/**
 * Something is renamed, hidden, shown or moved.
 */
changed: boolean, };

export type PageLink = { path: string, title: string, };

export type Part = { kind: PartKind,
/**
 * A page's path, an operation's or reminder's name, or a component's page and id.
 */
id: string,
/**
 * For the person.
 */
label: string, };

export type PartKind = "page" | "operation" | "component" | "reminder";

export type Paste = {
/**
 * Rows of cells, with tabs between them. A single empty cell clears the selection.
 */
text: string,
/**
 * The table's columns, as the person sees them.
 */
columns: Array<PasteColumn>,
/**
 * Without one, every row is added.
 */
onto: PasteOnto | null,
/**
 * The table's own Add.
 */
create: Action | null, };

export type PasteColumn = { name: string, label: string, };

/**
 * The selected cells. What is pasted repeats to fill them, where it fits a whole number of times.
 */
export type PasteOnto = { arrangement: Arrangement, line: number, column: number, rows: number, columns: number,
/**
 * The values of the first row as the person saw them, lest another has taken its place.
 */
seen: { [key in string]: JsonValue }, };

export type Permission = { granted: boolean,
/**
 * The person took it back, so it is nothing to remind them of.
 */
revoked: boolean,
/**
 * What keeps it from working, if anything does.
 */
lacks: PermissionLack | null, detail: PermissionDetail, id: string, kind: CapabilityKind,
/**
 * What it allows, in Whittle's words.
 */
title: string,
/**
 * In the app's.
 */
reason: string, };

export type PermissionDetail = { "kind": "none" } | { "kind": "addresses", sites: Array<string>, } | { "kind": "secret", name: string, label: string, kept: KeyPlace | null, } | { "kind": "folder", name: string, path: string | null, } | { "kind": "model", dailyTokens: number, tokensToday: number, confirmed: string | null, };

export type PermissionLack = "grant" | "key" | "folder" | "confirmation";

export type PictureSize = "small" | "card" | "large";

export type Pin = { id: PinId, target: PinTarget, title: string, };

export type PinId = number;

export type PinTarget = { "kind": "app", app: AppId, path: string, } | { "kind": "project", project: ProjectId, } | { "kind": "conversation", conversation: ConversationId, } | { "kind": "bot", bot: BotId, } | { "kind": "workflow", workflow: WorkflowId, } | { "kind": "experiment", experiment: ExperimentId, } | { "kind": "screen", address: string, };

/**
 * A phone or a chat.
 */
export type PingChannel = { name: string, service: PingService,
/**
 * The host of its address. The rest is a secret.
 */
site: string, kinds: Array<NoticeKind>, last: PingDelivery | null, };

export type PingDelivery = { id: number, at: number,
/**
 * The channel's name, or the desktop.
 */
place: string,
/**
 * Such as "A ping of 3 items".
 */
what: string, outcome: DeliveryOutcome, note: string, };

export type PingService = "ntfy" | "slack" | "teams";

export type PingSettings = { quiet: QuietHours | null,
/**
 * The kinds that come as system notifications.
 */
desktop: Array<NoticeKind>, channels: Array<PingChannel>, };

export type PivotNode = { id: string, title: string | null,
/**
 * In this and each line, the first cell names the line and the last is its total.
 */
header: Array<string>, lines: Array<Array<string>>, totals: Array<string>,
/**
 * If it has a link, where each cell leads: those of the header, and then of each line.
 */
links: Array<Array<string | null>>,
/**
 * What is left out.
 */
note: string | null, empty: string, };

/**
 * Where the person was when they acted or answered.
 */
export type Place = "window" | "command_line" | "tray" | "notification" | "mcp_client";

export type PlainUse = { reason: string, };

export type Plan = { state: PlanState,
/**
 * In the order in which they run.
 */
steps: Array<PlanStep>,
/**
 * A step that fails is reverted, and the independent ones go on, with no stop.
 */
keepGoing: boolean,
/**
 * Where a step is the cause. A provider's failure or the person's Stop leaves none.
 */
stop: PlanStop | null,
/**
 * What a change must newly reach, in the model's words. It is granted at the review, and not by the start.
 */
capabilities: Array<string>,
/**
 * The titles of the steps that the person removed.
 */
removed: Array<string>, };

export type PlanDecision = "run" | "revert" | "accept";

/**
 * One edit by the person. The whole plan is validated after it, and nothing is saved if that fails.
 */
export type PlanEdit = { "kind": "revise", step: StepId, to: StepForm, } | { "kind": "add", step: StepForm, } | { "kind": "move", step: StepId, to: number, } | { "kind": "remove", step: StepId, dependants: boolean, } | { "kind": "split", step: StepId, } | { "kind": "model", step: StepId | null, model: ModelId | null, } | { "kind": "keep_going", on: boolean, };

/**
 * How the person starts a plan, or takes a stopped one up again.
 */
export type PlanGo = { decision: PlanDecision,
/**
 * The cloud routes that they have just said yes to, by name.
 */
confirmed: Array<string>, };

/**
 * The build or the change that a plan belongs to.
 */
export type PlanOwner = { "kind": "build", build: BuildId, } | { "kind": "change", app: AppId, };

export type PlanState = "proposed" | "running" | "stopped" | "finished";

export type PlanStep = { id: StepId, title: string, criteria: Array<StepCriterion>,
/**
 * Those that it adds.
 */
operations: Array<StepOperation>,
/**
 * Each comes earlier in the plan.
 */
dependsOn: Array<StepId>,
/**
 * It converts or moves stored rows.
 */
converts: boolean,
/**
 * The person's own words to the model. May be empty.
 */
hint: string, tier: ModelTier, tierReason: string,
/**
 * The person's choice, which comes before the tier's model.
 */
chosenModel: ModelId | null,
/**
 * The one that runs it.
 */
model: ModelId,
/**
 * Why the routing policy does not clear that model. With the code `unconfirmed`, a yes to its route will do.
 */
refusal: Failure | null, state: StepState,
/**
 * Those that fell short since the person last started it.
 */
attempts: number,
/**
 * What it did, in the model's plain words.
 */
summary: string | null,
/**
 * The earlier examples that the person let it change.
 */
accepted: Array<ChangedExample>, usage: Usage, };

export type PlanStop = { step: StepId,
/**
 * What fell short.
 */
reason: string, advice: Advice,
/**
 * One sentence on why that is the advice.
 */
why: string,
/**
 * Earlier examples that the step has changed. The person may accept them.
 */
changed: Array<ChangedExample>, };

export type PlannedCommit = { repository: string,
/**
 * What the branch starts from, in words.
 */
base: string,
/**
 * A name that is free.
 */
branch: string, message: string, patches: Array<RepoPatch>, notes: Array<string>,
/**
 * With any, committing needs `confirmed`.
 */
warnings: Array<string>,
/**
 * Give it back, so that nothing is committed but what was shown.
 */
seen: string, };

/**
 * A page, or a component on it. Only what stands in the app's source is kept.
 */
export type Pointed = {
/**
 * An address is replaced by its page's pattern, such as `/books/:id`.
 */
page: string, type?: string | null, id?: string | null, };

export type PolicySummary = { classification: Classification,
/**
 * Every route that may be used: the local ones, and the cloud ones that the policy allows.
 */
allowed: Array<string>,
/**
 * The routes that the config allows and `routing.local.toml` takes away.
 */
narrowed: Array<string>,
/**
 * The local Ollama routes whose cloud models may be used too.
 */
forwarded: Array<string>,
/**
 * Whether MCP clients may be shown it. For `internal`, each also needs the person's yes.
 */
clients: boolean,
/**
 * The routes that the config names for it, if it has a list.
 */
allow: Array<string> | null, };

/**
 * How a host shows itself, which also decides how long it stays.
 */
export type Presence = "desktop" | "serving" | "transient";

/**
 * Dollars for a million tokens, as typed. Empty is none.
 */
export type PriceForm = { provider: string, model: string,
/**
 * Input, cached, cache write and output.
 */
rates: [string, string, string, string],
/**
 * In tokens.
 */
longAbove: string, longRates: [string, string, string, string], };

export type PriceTable = {
/**
 * The day on which the shipped prices were taken from their source.
 */
dated: string, source: string,
/**
 * The person's own first.
 */
prices: Array<ModelPrice>, };

export type Problem = { file: string, line: number | null, column: number | null, excerpt: string | null, message: string, fix: string | null, };

export type ProgressNode = { id: string, label: string, value: JsonValue,
/**
 * Such as "€40.00 of €100.00".
 */
text: string,
/**
 * Above 1 past the maximum, and missing where there is none.
 */
fraction: number | null,
/**
 * Such as "€60.00 left" or "€5.00 over".
 */
standing: string | null, hint: string | null, tone: Tone | null, };

export type Project = { id: ProjectId,
/**
 * Its directory's.
 */
name: string, path: string,
/**
 * None once the person has removed that folder.
 */
folder: ProjectFolderId | null,
/**
 * Its own, or else its folder's.
 */
domain: ProjectDomain | null, ownDomain: ProjectDomain | null,
/**
 * The default that its domain gives.
 */
classification: Classification | null, apps: Array<AppId>, connections: Array<ProjectConnection>,
/**
 * As last read. None until it has been.
 */
status: RepoStatus | null,
/**
 * The status in a few words.
 */
summary: string,
/**
 * The remote's host and path.
 */
origin: string | null, };

export type ProjectConnection = { id: number, name: string, };

/**
 * The part of life that a project belongs to.
 */
export type ProjectDomain = "work" | "personal" | "research" | "community";

export type ProjectFolder = { id: ProjectFolderId, path: string,
/**
 * For its projects that have none of their own.
 */
domain: ProjectDomain | null,
/**
 * Why it could not be listed the last time. Its projects are then kept.
 */
fault: string | null, };

export type ProjectFolderId = number;

export type ProjectId = number;

export type ProjectLink = { "app": AppId } | { "connection": number };

/**
 * Enough to choose a project by.
 */
export type ProjectName = { id: ProjectId,
/**
 * With its folder's name before it, if another project has the same.
 */
name: string, domain: ProjectDomain | null,
/**
 * The default that its domain gives.
 */
classification: Classification | null, };

export type ProjectOpener = "editor" | "terminal";

export type ProjectScope = { apps: Array<AppId>, connections: Array<number>,
/**
 * Those that watch the project, or one of its apps or connections.
 */
bots: Array<BotId>,
/**
 * Those with a step in one of its apps.
 */
workflows: Array<WorkflowId>,
/**
 * Those that were begun in it, and are not yet live.
 */
builds: Array<BuildId>, };

export type PromoteChoice = { branch?: string | null, seen?: string | null, confirmed: boolean, };

export type Promoted = { filed: number,
/**
 * Addresses that turned out to be feeds.
 */
followed: number,
/**
 * One sentence for each that still waits.
 */
problems: Array<string>, };

export type Promotion = { results: Array<VariantResult>,
/**
 * There is either a commit or a refusal.
 */
commit: PlannedCommit | null, refusal: Failure | null, };

/**
 * It is off until the person turns it on.
 */
export type ProposedSchedule = {
/**
 * The name of an operation that needs no input.
 */
operation: string,
/**
 * Like "30 minutes", "daily 08:00", "weekdays 08:30", "friday 17:00" or "day 1 09:00".
 */
every: string, };

/**
 * Something that `prune` deletes.
 */
export type Prunable = { app: AppId, kind: PrunableKind,
/**
 * A snapshot's name, a release's id or a file's hash.
 */
name: string,
/**
 * When it was taken, last live, or attached.
 */
at: number, bytes: number, };

export type PrunableKind = "snapshot" | "release" | "file";

export type Pruning = { items: Array<Prunable>,
/**
 * False if they were only listed.
 */
deleted: boolean,
/**
 * A sentence for each app that could not be read, and was left alone.
 */
skipped: Array<string>, };

/**
 * The person may pick a choice or type anything else.
 */
export type Question = {
/**
 * From 1 to `limit`.
 */
number: number, limit: number, text: string, choices: Array<string>,
/**
 * One of the choices.
 */
recommended: string,
/**
 * Why it is recommended. May be empty.
 */
reason: string, };

export type QuickForm = { label: string, operation: string, };

/**
 * Readings of the wall clock, such as `22:00`. They may span midnight.
 */
export type QuietHours = { from: string, until: string, };

/**
 * For a million tokens.
 */
export type Rates = { input: Nanodollars,
/**
 * Input read from the cache. With none, it costs what other input does.
 */
cached: Nanodollars | null,
/**
 * Input written to the cache, likewise.
 */
cacheWrite: Nanodollars | null, output: Nanodollars, };

export type ReadLibrary = {
/**
 * An id from search_library.
 */
entry: string,
/**
 * Start near these words.
 */
near: string | null,
/**
 * The byte to go on from.
 */
offset: number | null, };

export type RecentCall = { id: number, at: number, channel: Channel,
/**
 * The run that it was part of, if that has several calls.
 */
run: RunId | null, app: AppId, operation: string, input: JsonValue,
/**
 * Null, if it was too large to keep.
 */
result: JsonValue, };

export type Recording = { name: RecordingName, seconds: number,
/**
 * It is never sent at a lower one. None, if the person has not chosen yet.
 */
classification: Classification | null,
/**
 * For the person to find it by.
 */
path: string, };

/**
 * The text box that a recording was made for, such as `idea` or `build-3`.
 */
export type RecordingName = string;

/**
 * A mistake that has been made more than once.
 */
export type RecurringMistake = { mistake: string, times: number, apps: number,
/**
 * How many of those times came after there was a lesson about it.
 */
despiteLesson: number, newestCase: number, lastAt: number, };

/**
 * One time that a release went live.
 */
export type ReleaseEntry = { number: number, release: ReleaseId, at: number, request: string, live: boolean,
/**
 * Its migrations lost or overwrote values.
 */
rewrote: boolean, };

/**
 * The content hash of a release's source.
 */
export type ReleaseId = string;

export type Remark = { speaker: Speaker, text: string, };

export type Remembered = { on: boolean,
/**
 * Oldest first. They are kept while memory is off.
 */
facts: Array<Fact>, };

/**
 * A case, run once with a lesson and once without.
 */
export type Replay = { model: string, with: ReplayTrial, without: ReplayTrial, verdict: ReplayVerdict, at: number, };

export type ReplayTrial = { madeMistake: boolean,
/**
 * The check passed in the end.
 */
passed: boolean, usage: Usage, };

export type ReplayVerdict = "better" | "same" | "worse";

export type RepoChanges = {
/**
 * By path, with the untracked last.
 */
files: Array<RepoFile>,
/**
 * How many more there are than are listed.
 */
more: number, };

export type RepoCommit = {
/**
 * The whole hash.
 */
id: string, summary: string, author: string,
/**
 * When it was committed.
 */
at: number, };

export type RepoDiff = { patches: Array<RepoPatch>,
/**
 * How many more files differ.
 */
more: number, };

export type RepoFile = {
/**
 * Names it to [`patch`].
 */
id: string, path: string,
/**
 * Its path before a rename.
 */
from: string | null, kind: RepoFileKind, added: number, removed: number, };

export type RepoFileKind = "added" | "modified" | "deleted" | "renamed" | "untracked" | "conflicted";

/**
 * An added line has no `before`, and a removed one no `after`.
 */
export type RepoLine = { before: number | null, after: number | null, text: string, };

/**
 * What git was stopped in the middle of.
 */
export type RepoOperation = "merging" | "rebasing" | "cherry_picking" | "reverting" | "bisecting" | "applying";

export type RepoPatch = { file: RepoFile, hunks: Array<Array<RepoLine>>,
/**
 * Why some or all of its lines are not shown.
 */
note: string | null, };

export type RepoState = "clean" | "changed" | "conflicted" | "empty" | "bare" | "folder" | "missing" | "broken";

export type RepoStatus = { state: RepoState,
/**
 * Why it is broken. What could be read before that is still given.
 */
fault: string | null, branch: string | null, detached: boolean,
/**
 * For a linked worktree, the folder of its main repository.
 */
worktreeOf: string | null, operation: RepoOperation | null, tree: WorkingTree, lastCommit: RepoCommit | null, upstream: RepoUpstream | null,
/**
 * Its address, with no password or token.
 */
remote: string | null,
/**
 * The latest of the last commit and the uncommitted edits. For a plain folder, of what is directly in it.
 */
touchedAt: number | null, };

/**
 * The branch that is followed, as of the last fetch.
 */
export type RepoUpstream = {
/**
 * Such as `origin/main`.
 */
name: string, ahead: number, behind: number,
/**
 * The remote no longer has it.
 */
gone: boolean, };

export type Report = {
/**
 * A failed example is one too.
 */
problems: Array<Problem>, examples: Array<ExampleResult>,
/**
 * Empty if the app did not load.
 */
operations: Array<OperationSummary>, milliseconds: number, };

export type ResearchEntryId = number;

export type ResetLoss = {
/**
 * The commit that it would then be at, abbreviated: its upstream's, or else its own.
 */
target: string,
/**
 * Newest first. Both lists may be cut short of their counts.
 */
commits: Array<LostCommit>, commitCount: number, files: Array<LostFile>, fileCount: number,
/**
 * Stands for exactly this loss, down to each file's content.
 */
seen: string, };

export type Reshaped = { "status": "drafted", summary: string, notes: Array<string>, } | { "status": "blocked", reason: string, lines: Array<Problem>, request: string, };

export type RestorePreview = { snapshot: Snapshot,
/**
 * What today's data would lose. To accept that is to pass `impact.loss` to the restore.
 */
impact: Impact,
/**
 * The snapshot's release becomes the live one, and is not today's.
 */
changesRelease: boolean,
/**
 * Today's database is missing or damaged, so nothing could be compared. It will be set aside, not deleted.
 */
unreadable: boolean, };

export type Restored = { "status": "live", app: App,
/**
 * The snapshot of what was there before. There is none if that was unreadable.
 */
before: Snapshot | null, } | { "status": "stopped", preview: RestorePreview, };

export type ResultColumn = { format: Kind | null, label: string | null, };

export type ResultFormat = {
/**
 * For a single value.
 */
format: Kind | null, columns: { [key in string]: ResultColumn }, };

export type Retry = {
/**
 * The same model as before, if none is named.
 */
model?: ModelId | null,
/**
 * The person has said yes to a cloud route. An earlier yes holds only for the route that it was given for.
 */
confirmed: boolean, };

/**
 * What an operation returned, formatted.
 */
export type Returned = { "type": "nothing" } | { "type": "value", text: string, kind: Kind, } | { "type": "record", columns: Array<ReturnedColumn>, cells: Array<string>, } | { "type": "rows", columns: Array<ReturnedColumn>, rows: Array<Array<string>>, total: number, };

export type ReturnedColumn = { label: string, kind: Kind, };

/**
 * A draft tried on a copy of the person's data. It holds their values, so it is for them alone.
 */
export type Review = { comparison: Comparison, impact: Impact,
/**
 * Migrations, pages and reminders that failed on the copy.
 */
failures: Array<CopyFailure>,
/**
 * The preview's pages. There are none if the check or a migration failed, and then there is no preview.
 */
pages: Array<PageLink>,
/**
 * When the copy was made.
 */
copiedAt: number,
/**
 * When it was first put before the person. One that a model asked for has been shown to nobody.
 */
shownAt: number | null, };

/**
 * A route as the person fills it in. What is left out takes the kind's default.
 */
export type RouteForm = { name: string, kind: RouteKind, baseUrl?: string | null, location: Location, };

export type RouteKind = "anthropic" | "openai" | "gemini" | "ollama" | "openai-compatible" | "claude-code";

/**
 * A route that could be set up with no typing.
 */
export type RouteOffer = { title: string,
/**
 * What was found, such as "ANTHROPIC_API_KEY is set".
 */
detail: string, route: RouteForm, };

export type RoutePreset = { title: string, route: RouteForm, needsKey: boolean, keyVariable: string,
/**
 * How this provider's keys begin, by which a pasted key is recognised.
 */
keyPrefixes: Array<string>, };

export type RouteSummary = { name: string, kind: RouteKind, baseUrl: string, location: Location, key: KeyStatus,
/**
 * The environment variable that is read when the keychain has no key.
 */
keyVariable: string,
/**
 * Why the route cannot be used as it stands, and how to mend that.
 */
problem: string | null, };

/**
 * Why the routing policy let a run begin.
 */
export type RoutingDecision = { location: Location,
/**
 * As the run began. The run's own may have risen since.
 */
classification: Classification,
/**
 * The person's yes to a cloud route was needed, and given.
 */
confirmed: boolean, reason: string, };

/**
 * What the routing policy would say, to show before anything is sent.
 */
export type RoutingPreview = {
/**
 * None when none was asked for and there is no default.
 */
model: ModelId | null, location: Location | null, classification: Classification, verdict: RoutingVerdict,
/**
 * For any verdict but `allowed`: why, and the next move.
 */
reason: string | null, };

export type RoutingVerdict = "allowed" | "confirm" | "denied" | "unconfigured";

export type Row = {
/**
 * Every selected value by name, hidden columns included.
 */
values: { [key in string]: JsonValue },
/**
 * What each column shows, in the columns' order.
 */
cells: Array<string>, tone: Tone | null,
/**
 * Of single cells, by column.
 */
tones: { [key in string]: Tone },
/**
 * How full each progress bar is, by column. 1 is full.
 */
bars: { [key in string]: number },
/**
 * A path of this app.
 */
link: string | null, actions: Array<Action>,
/**
 * Where the row is editable: a cell can be edited in place when a field here has its column's name.
 */
edit: Action | null, delete: Action | null, };

export type RowChange = { verb: RowVerb,
/**
 * What the row is known by.
 */
name: string,
/**
 * Those that differ, with an absent row taken as empty.
 */
cells: Array<CellChange>, };

/**
 * What a dry run changed. The counts and the hash are of every row, however few are shown.
 */
export type RowChanges = { tables: Array<TableChanges>, };

export type RowEntry = {
/**
 * Unique in its component, and the same after a refresh or a move.
 */
key: string, row: Row, };

export type RowFound = { table: string,
/**
 * What the person would call the table.
 */
label: string,
/**
 * Null where the table has no single key.
 */
key: JsonValue,
/**
 * The row's name.
 */
title: string,
/**
 * The text that matched, where the title is not all of it.
 */
excerpt: string | null, };

export type RowGroup = { key: JsonValue, label: string,
/**
 * The line of its header, counted from the top of the table.
 */
line: number, count: number, collapsed: boolean, totals: { [key in string]: ColumnTotal }, };

/**
 * One row's part in an action on many.
 */
export type RowSubmission = {
/**
 * What to call the row if it is refused.
 */
name: string, submission: Submission, };

export type RowVerb = "added" | "changed" | "deleted";

export type Rows = {
/**
 * In order, they fill the window's lines that no header takes.
 */
rows: Array<Row>,
/**
 * How many rows match, in all.
 */
total: number,
/**
 * How many lines there are to scroll through: every header, and the rows of open groups.
 */
lines: number,
/**
 * Each group with a line in the window. The header of the first may be above it.
 */
groups: Array<RowGroup>,
/**
 * Over all matching rows, by column.
 */
totals: { [key in string]: ColumnTotal },
/**
 * The arrangement's filters, in the same order.
 */
filters: Array<FilterWords>, };

export type RowsFound = { hits: Array<RowFound>,
/**
 * More rows match than are given.
 */
more: boolean,
/**
 * The time ran out, so older rows were not looked at.
 */
stoppedEarly: boolean, };

export type RubricGrading = { model: ModelId, run: RunId, score: number | null, cost: Cost, };

export type Run = { id: RunId, kind: RunKind, title: string, channel: Channel,
/**
 * The id of the schedule, workflow or MCP client that it is a run of.
 */
source: number | null, app: AppId | null, status: RunStatus, classification: Classification | null, route: string | null, model: string | null, tier: Tier | null,
/**
 * Whether its model has read untrusted content.
 */
untrusted: boolean, decision: RoutingDecision | null, conversation: number | null,
/**
 * The id of the build or change that it works on.
 */
subject: number | null, usage: Usage, startedAt: number, endedAt: number | null, error: string | null, };

export type RunEventKind = "queue" | "model" | "retry" | "tool" | "approval" | "call" | "errand";

export type RunFilter = { kind?: RunKind | null,
/**
 * Its own runs, and those that called it.
 */
app?: AppId | null,
/**
 * Its conversations' and builds' runs, those of its apps, and the check-ins of the bots that watch it.
 */
project?: ProjectId | null,
/**
 * Only those that failed, whose outcome is unknown, or in which a call failed or was tried again.
 */
problems: boolean,
/**
 * Looked for in the title, app, model and error, in any case. `#12` is run 12.
 */
text?: string | null, };

export type RunId = number;

/**
 * A run, as an experiment's input.
 */
export type RunInput = { text: string,
/**
 * Whether these are the words that the run was given. Otherwise Whittle wrote them.
 */
isRecovered: boolean,
/**
 * Where they are from.
 */
about: string,
/**
 * The experiment's rises to it.
 */
classification: Classification, };

export type RunKind = "call" | "interview" | "build" | "change" | "schedule" | "workflow" | "ask" | "check_in" | "task" | "lesson" | "transcription" | "lab";

/**
 * One key and its new value. With none, the key is removed.
 */
export type RunSetting = { "key": "at_once", "value": number } | { "key": "keep_days", "value": number } | { "key": "keep_count", "value": number } | { "key": "keep_megabytes", "value": number } | { "key": "endpoint", "value": string | null } | { "key": "link", "value": string | null } | { "key": "prompts", "value": boolean };

export type RunSettings = { atOnce: number, keepDays: number, keepCount: number, keepMegabytes: number, endpoint: string | null,
/**
 * Whether the endpoint is on this machine, without which no text is sent whatever `prompts` says.
 */
local: boolean, link: string | null, prompts: boolean, };

export type RunStatus = "running" | "succeeded" | "failed" | "cancelled" | "skipped" | "unknown";

/**
 * A named state of a table and of its page's filters.
 */
export type SavedView = {
/**
 * The declared path of its page.
 */
page: string, component: string, name: string, arrangement: Arrangement | null,
/**
 * This page's address, with the view's query.
 */
address: string,
/**
 * Why it cannot be shown as it was saved.
 */
missing: string | null, };

export type ScanFinding = { rule: ScanRule, words: string,
/**
 * Where it was first broken, escaped.
 */
excerpt: string, };

export type ScanRule = "orders" | "hidden_text" | "unseen_characters" | "script" | "private_address";

/**
 * Where each label's point lies along the x axis. Its height is in the one series that has a value for it.
 */
export type Scatter = { kind: Kind,
/**
 * A date is in milliseconds, to be read as UTC.
 */
x: Series, yName: string,
/**
 * The labels are names, and not the x values over again.
 */
labelled: boolean, };

export type ScheduleId = number;

export type ScheduleState = "on" | "paused" | "off" | "failing" | "offline" | "changed" | "gone";

/**
 * What a schedule runs. Its JSON is the subject that the scheduler stores.
 */
export type ScheduledWork = { "kind": "operation", app: AppId, operation: string, } | { "kind": "workflow", workflow: number, } | { "kind": "feeds" } | { "kind": "clones" };

export type SearchEngine = "duckduckgo" | "searxng" | "brave";

export type SearchLibrary = {
/**
 * A few words that the text would have, or the name of a function or type. Also "a phrase", prefix* and -unwanted.
 */
query: string,
/**
 * Only this corpus, by name, or this kind: notes, patterns, research, books or code.
 */
within: string | null, };

/**
 * A key that the person enters later. Whittle adds it to requests to its host, in `header` or `query`.
 */
export type SecretUse = {
/**
 * snake_case.
 */
name: string,
/**
 * Such as "API key".
 */
label: string, host: string, header: string | null,
/**
 * Before the key in the header, such as "Bearer ".
 */
prefix: string | null, query: string | null, reason: string, };

export type Series = { name: string,
/**
 * One for each label. Money is in whole units here, to be drawn and not added up.
 */
values: Array<number | null>, texts: Array<string>,
/**
 * Where each value leads, if a column splits a chart that has a link.
 */
links: Array<string | null>, };

export type Serving = { lesson: number, why: ServingReason, outcome: ServingOutcome, };

/**
 * What followed, which is not proof that the lesson caused it.
 */
export type ServingOutcome = "pending" | "avoided" | "recurred" | "mended" | "persisted" | "finished" | "unknown";

export type ServingReason = {
/**
 * The lesson's cues that were found.
 */
cues: Array<string>,
/**
 * The mistake whose problem had them. With none, the request did.
 */
mistake: string | null, };

/**
 * A component's setting, unless it names one of its columns or views.
 */
export type SettingId = { page: string, component: string, column: string | null, view: string | null, };

/**
 * Ordered from most to least severe.
 */
export type Severity = "fail" | "needs_you" | "warn" | "off";

export type Shape = "bar" | "line" | "area" | "pie" | "scatter";

export type SheetAmbiguity = "date_order" | "decimal_mark";

/**
 * What the file itself may leave open. An answer overrules what the file suggests.
 */
export type SheetAnswers = { dateOrder?: DateOrder | null, decimalMark?: DecimalMark | null, };

export type SheetHeader = {
/**
 * No two of a sheet are the same.
 */
header: string, examples: Array<string>, };

/**
 * For a file whose layout is guessed wrongly.
 */
export type SheetLayout = {
/**
 * Zero, if there is no header.
 */
headerRow?: number | null,
/**
 * Keeps the lines that look like totals or notes.
 */
keepAll?: boolean | null, encoding?: string | null, };

/**
 * A column that can be read two ways. Nothing is imported until it is answered.
 */
export type SheetQuestion = { about: SheetAmbiguity, header: string,
/**
 * One of its cells.
 */
example: string, readings: Array<SheetReading>, };

/**
 * What the example means, given one answer.
 */
export type SheetReading = { answers: SheetAnswers, text: string, };

export type ShownPart = {
/**
 * From 0.
 */
part: number, nodes: Array<DocumentNode>,
/**
 * The anchor that was asked for, as the tree spells it, if there is one.
 */
anchor: string | null,
/**
 * How many matches each part has.
 */
matches: Array<number>,
/**
 * The match of this part to begin at.
 */
best: number, };

export type Skill = { id: SkillId,
/**
 * Its folder's.
 */
name: string, description: string,
/**
 * None for one of the person's own.
 */
project: ProjectId | null,
/**
 * "User", or the project's name.
 */
scope: string,
/**
 * Of its `SKILL.md`.
 */
path: string,
/**
 * Why an agent may pass it over.
 */
problems: Array<string>, };

/**
 * A hash of its folder's path.
 */
export type SkillId = string;

export type SkillText = { skill: Skill,
/**
 * The whole file.
 */
source: string,
/**
 * The Markdown after the front matter.
 */
body: string,
/**
 * The rest of the front matter, such as `allowed-tools`.
 */
facts: Array<[string, string]>,
/**
 * The first few of the other files in its folder.
 */
files: Array<string>,
/**
 * Give it back to save, so that an edit made elsewhere is not overwritten.
 */
version: string, };

export type SkillsRepository = { folder: string,
/**
 * What a new branch starts from, such as "main".
 */
base: string | null, remote: string | null,
/**
 * Why nothing can be committed there.
 */
problem: string | null, };

export type SkipCondition = { when: ValueSource, is: SkipTest, value?: ValueSource, };

export type SkipTest = "empty" | "not_empty" | "equal" | "not_equal" | "above" | "below";

export type Snapshot = {
/**
 * Its file's name, by which it is restored.
 */
name: string, at: number, reason: SnapshotReason, bytes: number,
/**
 * The release that was live in it. There is none if the file is damaged.
 */
release: ReleaseId | null, };

export type SnapshotReason = "daily" | "activation" | "restore" | "other";

export type SnippetPart = { text: string, marked: boolean, };

export type Sort = { column: string, descending: boolean, };

export type SpanAnswer = { allowed: boolean,
/**
 * Who answered, and where.
 */
words: string, };

export type Speaker = "person" | "engineer";

export type Spec = {
/**
 * One to three words.
 */
name: string, icon: string,
/**
 * One sentence.
 */
purpose: string,
/**
 * ISO 4217 code, if the app has money.
 */
currency: string | null, records: Array<SpecRecord>, pages: Array<SpecPage>,
/**
 * The topics that the pages need.
 */
topics: Array<string>, capabilities: DeclaredCapabilities, schedules: Array<ProposedSchedule>,
/**
 * What to remind them of, and when.
 */
reminders: Array<string>,
/**
 * Acceptance criteria.
 */
criteria: Array<string>, nonGoals: Array<string>, };

export type SpecField = {
/**
 * snake_case. A reference ends in _id. A field of tags holds any number of names, and its own is a plural.
 */
name: string,
/**
 * A time is a time of day with no date, never a duration.
 */
type: SpecFieldKind, required: boolean,
/**
 * For a choice: the values, as shown.
 */
choices: Array<string>,
/**
 * For a reference: the record's name.
 */
references: string | null, };

export type SpecFieldKind = "text" | "markdown" | "integer" | "real" | "money" | "boolean" | "date" | "datetime" | "time" | "file" | "image" | "link" | "rating" | "tags" | "choice" | "reference";

export type SpecPage = { title: string,
/**
 * What the person sees and does there.
 */
shows: string, };

/**
 * One table. It gets an `id` by itself.
 */
export type SpecRecord = {
/**
 * Plural, snake_case.
 */
name: string,
/**
 * The one that names a row comes first.
 */
fields: Array<SpecField>, };

export type SqlRows = { columns: Array<string>, rows: Array<Array<JsonValue>>, };

export type Stage = "live" | "preview";

/**
 * Its texts are escaped.
 */
export type StagedEntry = { id: ResearchEntryId, origin: StagedOrigin, title: string, link: string | null, classification: Classification, findings: Array<ScanFinding>, arrivedAt: number, };

export type StagedOrigin = { "kind": "feed", feed: FeedId, name: string, } | { "kind": "agent", run: RunId, reason: string, fetched: boolean, };

/**
 * What an experiment names, as `{ connection = "github" }` or `{ app = "plants" }`.
 */
export type StandIn = { "connection": string } | { "app": AppId };

export type StandInDetail = { standIn: StandIn,
/**
 * Its tool list lies beside the fixtures.
 */
isSaved: boolean,
/**
 * Why a run with it would be refused.
 */
problem: string | null, tools: Array<StandInTool>, };

/**
 * A connection or an app that can be stood in for.
 */
export type StandInOffer = { standIn: StandIn, title: string, isChosen: boolean, };

export type StandInTool = {
/**
 * As checks spell it.
 */
name: string, description: string, write: boolean,
/**
 * Its file's name among the fixtures, if it has one.
 */
fixture: string | null,
/**
 * How many that file has.
 */
answers: number, };

/**
 * How long "Always allow" holds.
 */
export type StandingSpan = "hour" | "day" | "always";

export type Starter = { id: string, name: string, icon: string, description: string, };

export type StatChange = {
/**
 * None where it has stayed the same.
 */
direction: StatDirection | null,
/**
 * By how much, with no sign.
 */
amount: string,
/**
 * Known where the page says which direction is good.
 */
better: boolean | null, };

export type StatDirection = "up" | "down";

/**
 * A step, in the words of its app.
 */
export type StepAbout = { appName: string, description: string,
/**
 * Nothing, if the app or the operation is gone.
 */
effect: Effect | null, };

export type StepCriterion = {
/**
 * Its example's name starts with this.
 */
number: number, text: string, state: CriterionState,
/**
 * Its example passed before the step too, as the model said that it would.
 */
already: boolean, };

export type StepForm = { title?: string | null, criteria?: Array<string> | null, operations?: Array<StepOperation> | null, dependsOn?: Array<StepId> | null, hint?: string | null, };

/**
 * It stays with a step when that moves. The person is shown the step's place instead.
 */
export type StepId = number;

export type StepOperation = { name: string, effect: Effect, };

export type StepRun = { name: string, about: StepAbout, state: WorkflowStepState, attempts: number,
/**
 * Nothing, if there is none or it was too large to keep.
 */
result: JsonValue | null, tooLarge: boolean,
/**
 * Why it failed or was skipped.
 */
note: string | null, };

export type StepState = "waiting" | "running" | "done" | "failed" | "reverted" | "skipped";

export type Stepper = {
/**
 * Such as "month".
 */
unit: string,
/**
 * The first days of the periods on either side, as they would be typed.
 */
previous: string, next: string,
/**
 * What the period that the page opens on is called, such as "This month".
 */
home: string, };

export type StoredField = { name: string, label: string, kind: Kind, required: boolean, choices: Array<string>, references: string | null, };

export type StoredTable = { name: string, label: string, rows: number,
/**
 * False where `app.toml` turns `create` off.
 */
importable: boolean, };

export type Study = { case: number,
/**
 * The lesson that it is replayed for. With none it is being distilled.
 */
lesson: number | null, };

/**
 * An [`Action`] being carried out: its `operation`, `input` and `then`, and what was typed in its fields.
 */
export type Submission = { operation: string, input: { [key in string]: JsonValue }, typed: { [key in string]: Typed }, then: string | null, };

export type SuiteCheck = { name: string, verdict: SuiteVerdict, evidence: string, };

export type SuiteSurvival = {
/**
 * How many rows there were to keep. A build has none.
 */
before: number, kept: number,
/**
 * What became of each of the others.
 */
lost: Array<string>, };

export type SuiteVerdict = "pass" | "fail" | "not_run";

export type System = { kind: SystemKind, name: string, status: AutomationStatus, note: string | null,
/**
 * Where in the window it is set up.
 */
address: string, };

export type SystemKind = "route" | "connection" | "channel" | "collector" | "feeds" | "bots" | "automations" | "backups";

export type Tab = { label: string, children: Array<Node>, };

export type Table = { id: string, title: string | null, columns: Array<Column>,
/**
 * Where the person has chosen the columns, the others. A filter on one still counts.
 */
hidden: Array<Column>,
/**
 * The app's own defaults, which the person starts from.
 */
arrangement: Arrangement,
/**
 * The first lines of that arrangement. A [`Window`] asks for others.
 */
first: Rows,
/**
 * The stored table that its rows are rows of, if there is one.
 */
stored: string | null,
/**
 * Adds a row, where the table is editable.
 */
create: Action | null,
/**
 * What to say when there are no rows.
 */
empty: string, };

export type TableChanges = { label: string, added: number, changed: number, deleted: number,
/**
 * The first few of each kind.
 */
rows: Array<RowChange>, };

export type TableFields = { name: string, label: string, fields: Array<StoredField>, };

export type TableImpact = {
/**
 * Its name on each side: a new table has no `before`, and a dropped one no `after`.
 */
before: string | null, after: string | null,
/**
 * How many rows it had.
 */
rows: number, rowsAdded: number, rowsLost: number,
/**
 * Rows that are still there, under another key. They are counted as lost or changed too.
 */
rowsRekeyed: number,
/**
 * A few of the lost rows, by name.
 */
lostSamples: Array<string>,
/**
 * Only those that differ.
 */
columns: Array<ColumnImpact>,
/**
 * Constraints and triggers that no longer hold, in words.
 */
lostRules: Array<string>, };

export type TablePlan = { sheet: string,
/**
 * Its SQL name is made from this.
 */
label: string, skip: boolean, rows: number, leftOut: Array<LeftOutRows>, columns: Array<ColumnPlan>, };

export type Tariff = { rates: Rates, long: LongPrompt | null, };

export type Task = { item: NeededItem, conversation: ConversationId, state: TaskState, startedAt: number, doneAt: number | null, };

/**
 * It is derived each time. Each `text` is one line.
 */
export type TaskState = { "kind": "needs_input", wanted: TaskWants, text: string, } | { "kind": "working" } | { "kind": "ready_for_review", text: string, } | { "kind": "failed", text: string, } | { "kind": "done" };

/**
 * What a task needs from the person.
 */
export type TaskWants = { "kind": "approval", approval: ApprovalId, } | { "kind": "answer" } | { "kind": "confirmation" } | { "kind": "go_ahead" };

export type ThreadEntry = {
/**
 * Counts from 1 in each conversation, with no gaps.
 */
number: number, at: number, } & ({ "kind": "person", text: string, chips: Array<ChipLabel>, } | { "kind": "summary", text: string, } | { "kind": "task", title: string, why: string, source: string, address: string | null, } | { "kind": "answer", text: string, cut: boolean, } | { "kind": "tool", name: string, input: JsonValue, status: AskToolStatus,
/**
 * Its beginning, if it is long.
 */
result: string | null, } | { "kind": "notice", text: string, warning: boolean, } | { "kind": "end", run: RunId | null, model: ModelId, failure: Failure | null, cost: Cost | null, });

/**
 * Consecutive entries, oldest first.
 */
export type ThreadPage = { entries: Array<ThreadEntry>, earlier: boolean, later: boolean, };

/**
 * What a model's run is granted when it is launched.
 */
export type Tier = "reader" | "actor";

export type TierModel = { tier: ModelTier, model: ModelId | null, };

export type TimerNode = { id: string, label: string,
/**
 * The moment at which it reads zero. It is missing while the timer stands.
 */
zero: number | null, countsDown: boolean,
/**
 * What it read when the page was drawn.
 */
seconds: number,
/**
 * How far the host's clock is ahead of the system's.
 */
ahead: number, hint: string | null,
/**
 * Stop while it runs, and otherwise start.
 */
action: Action | null, };

/**
 * Newest first.
 */
export type TodayRuns = { running: Array<TraceRow>,
/**
 * Those that have ended.
 */
recent: Array<TraceRow>, };

export type TodaySection = "needs" | "commitments" | "apps" | "left_off" | "inbox";

/**
 * A piece of the sentence of counts. One with no section only joins two others.
 */
export type TodayWords = { text: string, section: TodaySection | null, };

export type TokenRole = "comment" | "literal" | "keyword";

export type Tone = "muted" | "ok" | "warn" | "fail";

/**
 * What the person can decide about a tool.
 */
export type ToolAccess = "read" | "asks" | "off";

export type ToolReview = "new" | "changed" | "reviewed";

export type ToolVerdict = { name: string, hash: string, access: ToolAccess, };

export type Trace = { run: TraceRow,
/**
 * Of a model's run: reader or actor, and whether it had read untrusted content.
 */
tier: Tier | null, untrusted: boolean,
/**
 * What the routing policy decided, and why.
 */
decision: RoutingDecision | null,
/**
 * In the order in which they began.
 */
spans: Array<TraceSpan>,
/**
 * How many later spans there are.
 */
leftOut: number,
/**
 * Its calls whose values are still kept, from which a workflow can be made.
 */
keptCalls: Array<number>,
/**
 * Its address in the collector's viewer, once it has been sent.
 */
link: string | null, };

export type TracePage = { runs: Array<TraceRow>,
/**
 * The `before` of the next page, if there is one.
 */
next: RunId | null, };

export type TraceRow = { id: RunId, kind: RunKind, title: string, channel: Channel,
/**
 * The id of the schedule, workflow or MCP client that it is a run of.
 */
source: number | null, conversation: number | null,
/**
 * The id of the build or change that it worked on.
 */
subject: number | null,
/**
 * Those that it belongs to or called.
 */
apps: Array<AppId>, status: RunStatus, queued: boolean,
/**
 * It waits for the person's answer.
 */
asking: boolean,
/**
 * A call in it failed or was tried again.
 */
snagged: boolean,
/**
 * The highest of its own, its conversation's and its apps', which is what a title or an error could give away.
 */
classification: Classification, route: string | null, model: string | null, usage: Usage, cost: Cost | null, startedAt: number, endedAt: number | null, error: string | null, };

export type TraceSpan = { id: number, parent: number | null, kind: RunEventKind, name: string,
/**
 * The name, as a person would say it.
 */
title: string, status: RunStatus, startedAt: number, endedAt: number | null, error: string | null,
/**
 * Of a call that needed an answer.
 */
answer: SpanAnswer | null, detail: JsonValue, };

export type Transcript = { text: string, run: RunId, };

/**
 * Where the person was told that a recording would go.
 */
export type Transcription = {
/**
 * The voice model, if none is named.
 */
model: ModelId | null, classification: Classification,
/**
 * The person's yes to a cloud route, for this recording.
 */
confirmed: boolean,
/**
 * The caller's own name for it, by which it can be stopped.
 */
job: string, };

/**
 * An app in the trash.
 */
export type Trashed = {
/**
 * Names it for restoring or deleting, since several can have had one id.
 */
number: number, app: AppId, name: string, icon: string, removedAt: number, bytes: number,
/**
 * A workspace outside the root, which stays where it is.
 */
workspace: string | null, };

/**
 * What one of the engineer's turns was given.
 */
export type TurnKnowledge = { id: number, run: RunId, app: AppId, title: string,
/**
 * Of the SDK's reference.
 */
topics: Array<string>, servings: Array<Serving>, at: number, };

/**
 * A field as the person typed it; the host works out the value. Blank means none. A boolean is `true` or `false`, a
 * date, number or amount in the person's spelling or in ISO's, and a file what attaching it returned.
 */
export type Typed = string | Array<string>;

/**
 * A commitment as the person typed it.
 */
export type TypedCommitment = { text: string,
/**
 * With none, a date is looked for in the text. Blank is no date.
 */
due: string | null, notes: string, project: ProjectId | null, };

/**
 * A call whose row changes were undone or redone.
 */
export type UndoStep = {
/**
 * The whole sentence, such as `Undone: deleted “Fern” from plants, deleted 2 rows from waterings.`
 */
message: string,
/**
 * The description of the operation that was called.
 */
operation: string,
/**
 * When it was called.
 */
at: number, };

export type UpdateStep = { "kind": "downloading", percent: number, } | { "kind": "installing" } | { "kind": "ready" };

export type Usage = { modelCalls: number, inputTokens: number,
/**
 * The part of `input_tokens` that the provider read from its cache.
 */
cachedTokens: number,
/**
 * The part of `input_tokens` that the provider wrote to its cache.
 */
cacheWriteTokens: number,
/**
 * Reasoning included.
 */
outputTokens: number,
/**
 * In millionths of a US dollar, where the provider reports a cost. The ledger does not keep it.
 */
costMicros: number | null, };

/**
 * As the person would read them. A blank is empty.
 */
export type ValueSample = { row: string, before: string, after: string, };

export type ValueSource = { parameter: string, } | { step: string, path: string, } | { today: number, } | { join: Array<ValueSource>, } | { fields: { [key in string]: ValueSource }, } | { nothing: boolean, } | { typed: Typed, } | Array<ValueSource> | string | number | boolean;

/**
 * How the variant did on one model.
 */
export type VariantResult = { model: ModelId, passed: number,
/**
 * The checks that passed or failed, over all its runs.
 */
judged: number,
/**
 * Numbers and Whittle's own words, with nothing from an input or an answer.
 */
words: string, };

export type VariantText = { name: string, text: string,
/**
 * None if its text is in `experiment.toml`.
 */
file: string | null,
/**
 * The other files of a skill.
 */
files: Array<string>,
/**
 * Give it back to save, so that an edit made elsewhere is not overwritten.
 */
version: string, };

/**
 * What the person has asked to see of a collection. The default is what comes with the page.
 */
export type WantedRows = { search: string,
/**
 * How many rows, by the key of their group. Rows in no group have the key "".
 */
limits: { [key in string]: number },
/**
 * As many as there can be, for paper and for examples.
 */
all: boolean, hideDone: boolean,
/**
 * A day that the calendar is to show.
 */
day: string | null, span: CalendarSpan | null, };

export type WebHit = { title: string, url: string, snippet: string, };

export type WebKey = "keychain" | "environment";

export type WebQuestion = {
/**
 * Whether "Allow for this run" is on offer. If not, the card's warning says why.
 */
forRun: boolean,
/**
 * The build or the change that waits for the answer.
 */
build: number | null, change: number | null, };

export type WebResults = {
/**
 * As it was sent.
 */
query: string, hits: Array<WebHit>, };

export type WebSettings = { on: boolean, engine: SearchEngine,
/**
 * The address that the person gave, if they gave one.
 */
url: string | null,
/**
 * Who gets the queries, as a question names them.
 */
sentTo: string | null,
/**
 * Where the key is, if the engine needs one and has one.
 */
key: WebKey | null,
/**
 * What stops a search, and how to mend it.
 */
problem: string | null, };

export type WentBack = { "status": "live", app: App, } | { "status": "blocked", obstacle: Obstacle,
/**
 * Why, for the person.
 */
reason: string,
/**
 * A change request that asks for that release's behaviour on today's data. It holds none of their values.
 */
repair: string,
/**
 * The newest one whose data that release can run on.
 */
snapshot: Snapshot | null, };

/**
 * Where a row is best seen.
 */
export type Whereabouts = { path: string,
/**
 * The id of a table on that page, and the search that brings the row up in it.
 */
search: [string, string] | null, };

/**
 * Which lines of a table to fetch. A line is a row, or the header of a group.
 */
export type Window = { offset: number,
/**
 * At most 500.
 */
limit: number,
/**
 * Every word must be somewhere in what a row shows.
 */
search: string,
/**
 * A row must pass them all.
 */
filters: Array<ColumnFilter>,
/**
 * Rows that tie stay in the app's own order.
 */
sort: Sort | null, group: Grouping | null,
/**
 * By column.
 */
totals: { [key in string]: ColumnAggregate }, };

export type WorkKind = "build" | "change";

export type Workflow = { id: WorkflowId, definition: WorkflowDefinition,
/**
 * One for each step.
 */
about: Array<StepAbout>,
/**
 * Why it cannot run with the apps as they are now.
 */
problems: Array<string>,
/**
 * Where its steps carry data somewhere less guarded.
 */
flows: Array<string>, flowsAllowed: boolean,
/**
 * Given back with a yes, so that the yes is to exactly this.
 */
fingerprint: string, pages: Array<WorkflowPage>, };

/**
 * Parameters as values, or as the person typed them. One that is in neither takes its default.
 */
export type WorkflowArguments = { values: { [key in string]: JsonValue }, typed: { [key in string]: Typed }, };

export type WorkflowDefinition = { name: string, parameters: Array<WorkflowParameter>, steps: Array<WorkflowStep>, };

export type WorkflowId = number;

/**
 * A page that shows a workflow as a form.
 */
export type WorkflowPage = { app: AppId, path: string, };

export type WorkflowParameter = { name: string, label?: string,
/**
 * Needed only where no input takes the parameter whole, and so gives it a type.
 */
kind?: Kind, default?: ValueSource, optional: boolean, };

export type WorkflowRun = { id: RunId, workflow: WorkflowId, status: RunStatus, startedAt: number, error: string | null, parameters: { [key in string]: JsonValue }, steps: Array<StepRun>,
/**
 * Its running step is waiting for an approval.
 */
asking: boolean, resumable: boolean, resumedAs: RunId | null, };

export type WorkflowStep = {
/**
 * What later steps call it.
 */
name: string, app: AppId, operation: string, input: { [key in string]: ValueSource }, skip?: SkipCondition,
/**
 * How many more times to try, before `failure` applies.
 */
retries: number, failure: OnFailure, };

export type WorkflowStepState = "not_run" | "running" | "succeeded" | "failed" | "skipped" | "denied" | "cancelled" | "expired" | "unknown";

export type WorkflowSummary = { id: WorkflowId, name: string, steps: number, pages: Array<WorkflowPage>, lastStatus: RunStatus | null, lastAt: number | null, };

/**
 * A file can be both staged and unstaged. A folder that is wholly untracked counts as one.
 */
export type WorkingTree = {
/**
 * The lines of `git status --short`.
 */
files: number, staged: number, unstaged: number, untracked: number, conflicted: number, };

/**
 * The git repository that holds an app's draft.
 */
export type Workspace = { path: string,
/**
 * It is in a folder that the person chose, outside the data root.
 */
chosen: boolean, state: WorkspaceState,
/**
 * What is wrong and the next move, unless it is here.
 */
problem: string | null, };

export type WorkspaceState = "here" | "missing" | "read_only";

export type Commands = {
  apps: { args: Record<symbol, never>; result: Array<App> };
  app: { args: { app: AppId, }; result: App };
  starters: { args: Record<symbol, never>; result: Array<Starter> };
  /**
   * With no `app`, a free id is chosen.
   */
  app_new: { args: { app?: AppId | null, starter: string, }; result: App };
  app_classify: { args: { app: AppId, classification: Classification, }; result: null };
  /**
   * `dir` is absolute, as the host has a working folder of its own.
   */
  check: { args: { dir: string, }; result: Report };
  install: { args: { dir: string, options: InstallOptions, }; result: Installed };
  /**
   * Here and below, with no `stage` the app is the live one.
   */
  call: { args: { app: AppId, stage?: Stage | null, operation: string, input: JsonValue, }; result: Json };
  submit: { args: { app: AppId, stage?: Stage | null, submission: Submission, }; result: Outcome };
  /**
   * Stops an `external` that was called from here, with `input` or else with any, and gives whether there was one.
   */
  call_stop: { args: { app: AppId, operation: string, input?: JsonValue | null, }; result: boolean };
  /**
   * `path` includes its `?query`.
   */
  page: { args: { app: AppId, stage?: Stage | null, path: string, }; result: Page };
  sql: { args: { app: AppId, stage?: Stage | null, select: string, }; result: SqlRows };
  /**
   * Only `http`, `https` and `mailto`.
   */
  open_link: { args: { url: string, }; result: null };
  /**
   * The list, cards, board, calendar or checklist with this `id`, drawn again as the person wants it.
   */
  collection: { args: { app: AppId, stage?: Stage | null, path: string, id: string, wanted: WantedRows, }; result: Node };
  /**
   * What to submit so that the row with these values goes to another group or day, or is ticked.
   */
  move_action: { args: { app: AppId, stage?: Stage | null, path: string, id: string, row: { [key in string]: JsonValue }, to: JsonValue, }; result: Action };
  locale: { args: Record<symbol, never>; result: LocaleSettings };
  /**
   * With none, the system's is used.
   */
  locale_set: { args: { locale?: LocaleTag | null, }; result: null };
  /**
   * Here and below, `html` is the page that the window shows, as one file.
   */
  print: { args: { html: string, }; result: null };
  /**
   * Asks where to save. Where only the print dialog can make a PDF, that opens instead.
   */
  pdf_save: { args: { title: string, html: string, }; result: string | null };
  html_save: { args: { title: string, html: string, }; result: string | null };
  /**
   * One action for each of some rows: all or nothing, and one step to undo.
   */
  submit_many: { args: { app: AppId, stage?: Stage | null, rows: Array<RowSubmission>, }; result: Edited };
  /**
   * Cells from a spreadsheet, likewise. `table` is the id of a table on the page.
   */
  paste: { args: { app: AppId, stage?: Stage | null, path: string, table: string, paste: Paste, }; result: Edited };
  /**
   * Those not yet live or discarded.
   */
  builds: { args: Record<symbol, never>; result: Array<BuildSummary> };
  build: { args: { build: BuildId, }; result: Build };
  build_start: { args: { build: NewBuild, }; result: Build };
  /**
   * An answer, feedback on the spec, or a hint for a failed build.
   */
  build_reply: { args: { build: BuildId, text: string, }; result: Build };
  build_just_build: { args: { build: BuildId, }; result: Build };
  build_approve: { args: { build: BuildId, }; result: Build };
  build_stop: { args: { build: BuildId, }; result: Build };
  build_retry: { args: { build: BuildId, retry?: Retry | null, }; result: Build };
  build_discard: { args: { build: BuildId, }; result: null };
  /**
   * The app's open change. From its review on, a new app's build stands as one, here and below.
   */
  change: { args: { app: AppId, }; result: AppChange | null };
  /**
   * The app's newest change, open or not.
   */
  change_last: { args: { app: AppId, }; result: AppChange | null };
  change_start: { args: { app: AppId, change: NewChange, }; result: AppChange };
  /**
   * Steers the work, or takes the draft up again.
   */
  change_send: { args: { app: AppId, message: ChangeMessage, }; result: AppChange };
  change_stop: { args: { app: AppId, }; result: AppChange };
  change_retry: { args: { app: AppId, retry?: Retry | null, }; result: AppChange };
  /**
   * Whether the workspace differs from the live release, whoever edited it.
   */
  has_draft: { args: { app: AppId, }; result: boolean };
  /**
   * Nothing, if there is no draft. `fresh` makes a new copy of the data for the preview.
   */
  review: { args: { app: AppId, fresh?: boolean | null, }; result: Review | null };
  /**
   * `draft`, `acceptedLoss` and `acceptedTerms` are those of the review that the person saw.
   */
  activate: { args: { app: AppId, draft: ReleaseId, acceptedLoss?: string | null, acceptedTerms?: string | null, }; result: Activation };
  draft_discard: { args: { app: AppId, }; result: null };
  instructions: { args: Record<symbol, never>; result: ExtraInstructions };
  /**
   * An empty text removes them.
   */
  instructions_set: { args: { text: string, }; result: ExtraInstructions };
  /**
   * `table` is the table that a field references.
   */
  choices: { args: { app: AppId, stage?: Stage | null, table: string, search: string, }; result: Array<Choice> };
  /**
   * `from` is what a text field `suggests`.
   */
  suggestions: { args: { app: AppId, stage?: Stage | null, from: string, search: string, }; result: Array<Choice> };
  /**
   * How to add a row to that table, if the app allows it.
   */
  new_choice: { args: { app: AppId, stage?: Stage | null, table: string, }; result: NewChoice | null };
  read_date: { args: { app: AppId, stage?: Stage | null, typed: string, kind: Kind, }; result: DateReading };
  /**
   * Formats what a form's operation returned.
   */
  returned: { args: { app: AppId, stage?: Stage | null, operation: string, result: JsonValue, format: ResultFormat, }; result: Returned };
  /**
   * Gives a `data:` address.
   */
  picture: { args: { app: AppId, stage?: Stage | null, value: string, size: PictureSize, }; result: string };
  /**
   * Gives the value for a `file text` or `image text` column.
   */
  attach: { args: { app: AppId, stage?: Stage | null, name: string, base64: string, }; result: string };
  /**
   * The same for a file that was dropped on the window, by its handle.
   */
  attach_dropped: { args: { app: AppId, stage?: Stage | null, file: number, }; result: string };
  /**
   * Asks where to save. Gives the place, or nothing if the person cancels.
   */
  attachment_save: { args: { app: AppId, stage?: Stage | null, value: string, }; result: string | null };
  /**
   * The address of the page at `path` with these parameters as they were typed. Null puts one back to its default.
   */
  filtered: { args: { app: AppId, stage?: Stage | null, path: string, typed: { [key in string]: Typed | null }, }; result: string };
  /**
   * Nothing, if there is nothing to undo.
   */
  undo: { args: { app: AppId, stage?: Stage | null, }; result: UndoStep | null };
  redo: { args: { app: AppId, stage?: Stage | null, }; result: UndoStep | null };
  /**
   * Newest first.
   */
  releases: { args: { app: AppId, }; result: Array<ReleaseEntry> };
  go_back: { args: { app: AppId, number: number, }; result: WentBack };
  /**
   * Newest first.
   */
  snapshots: { args: { app: AppId, }; result: Array<Snapshot> };
  restore_preview: { args: { app: AppId, snapshot: string, }; result: RestorePreview };
  restore: { args: { app: AppId, snapshot: string, acceptedLoss?: string | null, }; result: Restored };
  /**
   * Of every app, if none is named. Without `yes` it only lists.
   */
  prune: { args: { app?: AppId | null, yes: boolean, }; result: Pruning };
  status: { args: Record<symbol, never>; result: HostStatus };
  /**
   * Returns at once. The connection closes when the host has ended.
   */
  stop: { args: Record<symbol, never>; result: null };
  doctor: { args: Record<symbol, never>; result: Array<Finding> };
  /**
   * Opens the window, or brings it to the front.
   */
  raise: { args: Record<symbol, never>; result: null };
  /**
   * Where the notification that was last clicked leads, once. Ask at the start, and on the event `destination`.
   */
  destination: { args: Record<symbol, never>; result: Destination | null };
  /**
   * Most severe first. It goes stale on every change but `app_data`.
   */
  needs: { args: Record<symbol, never>; result: Array<Need> };
  approval_answer: { args: { approval: ApprovalId, approve: boolean, }; result: null };
  run_acknowledge: { args: { run: RunId, }; result: null };
  /**
   * Every setting and view.
   */
  layout: { args: { app: AppId, stage?: Stage | null, }; result: Array<LayoutEntry> };
  /**
   * Those that the previewed draft would put out of use.
   */
  layout_at_risk: { args: { app: AppId, }; result: Array<LayoutEntry> };
  page_layout: { args: { app: AppId, stage?: Stage | null, path: string, }; result: PageLayout };
  layout_edit: { args: { app: AppId, stage?: Stage | null, path: string, component: string, column?: string | null, edit: LayoutEdit, }; result: null };
  layout_remove: { args: { app: AppId, stage?: Stage | null, setting: SettingId, }; result: null };
  /**
   * `page` is a declared path. Without it, every page is reset. Saved views stay unless `views`.
   */
  layout_reset: { args: { app: AppId, stage?: Stage | null, page?: string | null, views: boolean, }; result: null };
  model_settings: { args: Record<symbol, never>; result: ModelSettings };
  route_offers: { args: Record<symbol, never>; result: Array<RouteOffer> };
  route_models: { args: { route: string, }; result: Array<ListedModel> };
  /**
   * The first run in one step, from an offer, a preset or a pasted key alone. Gives the default model.
   */
  route_set_up: { args: { route?: RouteForm | null, key?: string | null, }; result: ModelId };
  route_save: { args: { route: RouteForm, }; result: null };
  route_remove: { args: { route: string, }; result: null };
  /**
   * With no `key`, forgets it.
   */
  route_key: { args: { route: string, key?: string | null, }; result: null };
  default_model_set: { args: { model: ModelId, }; result: null };
  policy_set: { args: { classification: Classification, allow: Array<string>, }; result: null };
  claude_code_set: { args: { ownSettings: boolean, }; result: null };
  routing_preview: { args: { model?: ModelId | null, classification: Classification, }; result: RoutingPreview };
  intent_form: { args: { app: AppId, label: string, text: string, }; result: IntentForm };
  quick_form: { args: { app: AppId, operation: string, }; result: IntentForm };
  /**
   * One app at a time, so that the caller can show results as they come, and stop. `patient` allows a large
   * one longer.
   */
  row_search: { args: { app: AppId, search: string, patient: boolean, }; result: RowsFound };
  /**
   * `searches` are tried in turn on a table that lists the row.
   */
  row_whereabouts: { args: { app: AppId, table: string, key: JsonValue, searches: Array<string>, }; result: Whereabouts | null };
  workspace: { args: { app: AppId, }; result: Workspace };
  workspace_move: { args: { app: AppId, folder?: string | null, }; result: Workspace | null };
  workspace_locate: { args: { app: AppId, folder?: string | null, }; result: Workspace | null };
  /**
   * Starts a missing workspace again, from the live release.
   */
  workspace_recreate: { args: { app: AppId, }; result: Workspace };
  /**
   * Opens it in the file manager.
   */
  workspace_show: { args: { app: AppId, }; result: null };
  app_export: { args: { app: AppId, withData: boolean, file?: string | null, }; result: ExportedApp | null };
  archive_inspect: { args: { file?: string | null, }; result: ArchiveReview | null };
  /**
   * The window imports the file that it last inspected. With no `id`, a free one is chosen.
   */
  app_import: { args: { file?: string | null, id?: AppId | null, reviewed: ReleaseId, }; result: Installed };
  /**
   * Moves it to the trash.
   */
  app_remove: { args: { app: AppId, }; result: Trashed };
  trash: { args: Record<symbol, never>; result: Array<Trashed> };
  trash_restore: { args: { number: number, }; result: App };
  trash_delete: { args: { number: number, }; result: null };
  /**
   * Does not touch the backup folder.
   */
  backup_status: { args: Record<symbol, never>; result: BackupStatus };
  /**
   * Newest first.
   */
  backups: { args: Record<symbol, never>; result: Array<Backup> };
  /**
   * A backup follows in the background, if one is due. `off` turns backups off.
   */
  backup_folder_set: { args: { folder?: string | null, off?: boolean | null, }; result: BackupStatus | null };
  backup_now: { args: Record<symbol, never>; result: Backup };
  /**
   * Verifies a backup, and then Whittle closes, restores it and opens again. `at` is that of one of `backups`.
   * With none, the person picks a folder and confirms.
   */
  root_restore: { args: { at?: number | null, }; result: Backup | null };
  /**
   * Each table's fields, as the draft has them.
   */
  app_fields: { args: { app: AppId, }; result: AppFields };
  /**
   * Adds one edit to the draft, for the usual review.
   */
  reshape: { args: { app: AppId, table: string, edit: FieldEdit, }; result: Reshaped };
  /**
   * Asks for a spreadsheet. Nothing, if the person cancels.
   */
  sheet_choose: { args: Record<symbol, never>; result: ChosenFile | null };
  stored_tables: { args: { app: AppId, stage?: Stage | null, }; result: Array<StoredTable> };
  /**
   * Saves nothing if there are questions or problems. With `preview` it does everything but save.
   */
  import: { args: { app: AppId, stage?: Stage | null, table: string, file: FileGiven, options?: ImportOptions | null, preview: boolean, job?: string | null, }; result: Imported };
  /**
   * With no `file` it asks where to save, and gives nothing if the person cancels. With no `format`, the file's
   * extension decides. Attachments are written beside the file, unless `attachments` is false. With `view`, `table`
   * is the id of a table on that page, and only what it shows is written.
   */
  export: { args: { app: AppId, stage?: Stage | null, table: string, format?: ExportFormat | null, file?: string | null, view?: InView | null, attachments?: boolean | null, job?: string | null, }; result: ExportedRows | null };
  sheet_plan: { args: { file: FileGiven, layout?: SheetLayout | null, job?: string | null, }; result: AppPlan };
  /**
   * With no `app`, a free id is chosen.
   */
  sheet_app: { args: { app?: AppId | null, file: FileGiven, plan: AppPlan, job?: string | null, }; result: AppFromFile };
  /**
   * The job fails as `cancelled`, with nothing saved.
   */
  job_stop: { args: { job: string, }; result: null };
  permissions: { args: { app: AppId, }; result: AppPermissions };
  grant: { args: { app: AppId, release: ReleaseId, capabilities: Array<string>, }; result: null };
  revoke: { args: { app: AppId, capability: string, }; result: null };
  address_revoke: { args: { app: AppId, address: string, }; result: null };
  /**
   * With no key, forgets it. No command gives a key back.
   */
  secret_set: { args: { app: AppId, release: ReleaseId, name: string, key?: string | null, }; result: null };
  /**
   * With no folder, the person picks one. False if they cancel.
   */
  folder_set: { args: { app: AppId, release: ReleaseId, name: string, folder?: string | null, }; result: boolean };
  /**
   * The person's yes to this cloud model seeing the app's data.
   */
  model_confirm: { args: { app: AppId, release: ReleaseId, model: ModelId, }; result: null };
  /**
   * By title.
   */
  automations: { args: Record<symbol, never>; result: Array<Automation> };
  /**
   * With no cadence, the one that it has or that its app proposes.
   */
  automation_set: { args: { work: ScheduledWork, input?: JsonValue | null, cadence?: string | null, }; result: Automation };
  /**
   * The input that a form's fields stand for.
   */
  automation_input: { args: { work: ScheduledWork, typed: { [key in string]: Typed }, }; result: JsonValue };
  /**
   * Keeps a proposal off, and stops offering it.
   */
  automation_decline: { args: { work: ScheduledWork, }; result: Automation };
  automation_pause: { args: { id: ScheduleId, }; result: Automation };
  automation_resume: { args: { id: ScheduleId, }; result: Automation };
  automation_off: { args: { id: ScheduleId, }; result: Automation };
  automation_remove: { args: { id: ScheduleId, }; result: null };
  /**
   * Answers once the run has ended.
   */
  automation_run: { args: { id: ScheduleId, }; result: Firing };
  /**
   * Newest first.
   */
  automation_history: { args: { id: ScheduleId, }; result: Array<Firing> };
  cadence_preview: { args: { cadence: string, }; result: CadencePreview };
  workflows: { args: Record<symbol, never>; result: Array<WorkflowSummary> };
  workflow: { args: { workflow: WorkflowId, }; result: Workflow };
  /**
   * With no `workflow`, it is a new one.
   */
  workflow_save: { args: { workflow?: WorkflowId | null, definition: WorkflowDefinition, }; result: Workflow };
  workflow_remove: { args: { workflow: WorkflowId, }; result: null };
  /**
   * Puts it on a page as a form, or takes it off.
   */
  workflow_place: { args: { workflow: WorkflowId, page: WorkflowPage, shown: boolean, }; result: null };
  /**
   * Here and below, `seen` is the fingerprint of the workflow as the person was shown it.
   */
  workflow_allow_flows: { args: { workflow: WorkflowId, seen: string, }; result: null };
  workflow_form: { args: { workflow: WorkflowId, }; result: Array<AppField> };
  /**
   * Returns at once. With no `seen`, each write asks.
   */
  workflow_start: { args: { workflow: WorkflowId, arguments: WorkflowArguments, seen?: string | null, }; result: RunId };
  workflow_resume: { args: { run: RunId, seen?: string | null, }; result: RunId };
  workflow_stop: { args: { run: RunId, }; result: null };
  workflow_run: { args: { run: RunId, }; result: WorkflowRun };
  workflow_runs: { args: { workflow: WorkflowId, }; result: Array<WorkflowRun> };
  recent_calls: { args: Record<symbol, never>; result: Array<RecentCall> };
  recent_calls_forget: { args: Record<symbol, never>; result: null };
  /**
   * Steps that would make these recent calls again. Nothing is saved.
   */
  workflow_draft: { args: { calls: Array<number>, }; result: WorkflowDefinition };
  /**
   * A field for each input, holding `values`.
   */
  operation_fields: { args: { app: AppId, operation: string, values: { [key in string]: JsonValue }, }; result: Array<AppField> };
  /**
   * Those that wait, oldest first.
   */
  approvals: { args: Record<symbol, never>; result: Array<Approval> };
  /**
   * One answer for several. With `always`, an approval also stands for its asker's later calls of the operation.
   */
  approvals_answer: { args: { approvals: Array<ApprovalId>, approve: boolean, always?: StandingSpan | null, }; result: Array<AnswerOutcome> };
  /**
   * Counts this terminal as somebody to ask, until its connection closes.
   */
  approvals_attend: { args: Record<symbol, never>; result: null };
  standing_answers: { args: Record<symbol, never>; result: Array<GivenAnswer> };
  standing_revoke: { args: { answer: number, }; result: null };
  /**
   * Takes up a workflow's run whose question expired, which then asks again.
   */
  run_resume: { args: { run: RunId, }; result: null };
  desktop: { args: Record<symbol, never>; result: DesktopSettings };
  login_set: { args: { on: boolean, }; result: null };
  /**
   * With no keys, there is no shortcut.
   */
  shortcut_set: { args: { keys?: string | null, }; result: null };
  /**
   * Puts it first among the tray's recent apps.
   */
  app_used: { args: { app: AppId, }; result: null };
  /**
   * Opens the app in a window of its own. `address` is the window's, such as `#/apps/plants/`.
   */
  app_window: { args: { app: AppId, address?: string | null, }; result: null };
  /**
   * For a place that an app's own window does not show.
   */
  main_window: { args: { address: string, }; result: null };
  /**
   * Does what the shortcut does.
   */
  palette: { args: Record<symbol, never>; result: null };
  menu: { args: { x: number, y: number, }; result: null };
  mcp_describe: { args: { app: AppId, }; result: AppSchemas };
  /**
   * The apps that this client has started and that are not live.
   */
  mcp_started: { args: Record<symbol, never>; result: Array<AppId> };
  /**
   * The draft's files, by path.
   */
  mcp_source: { args: { app: AppId, }; result: Json };
  mcp_start: { args: { name: string, }; result: AppId };
  /**
   * Gives the check's result, in words for a model.
   */
  mcp_edit: { args: { app: AppId, edit: JsonValue, }; result: string };
  /**
   * Gives what became of the draft, in words for a model.
   */
  mcp_activate: { args: { app: AppId, summary: string, }; result: string };
  mcp_clients: { args: Record<symbol, never>; result: Array<McpClient> };
  /**
   * What is left out stays as it is. The client need not have called yet.
   */
  mcp_client_set: { args: { name: string, seesInternal?: boolean | null, trustsPrompts?: boolean | null, }; result: McpClient };
  /**
   * Also ends its standing answers, and discards the apps that it started and that never went live.
   */
  mcp_client_forget: { args: { name: string, }; result: null };
  mcp_snippets: { args: { app?: AppId | null, }; result: Array<McpSnippet> };
  /**
   * Latest first. `search` looks in titles and in what was said.
   */
  conversations: { args: { search?: string | null, project?: ProjectId | null, limit?: number | null, }; result: Array<ConversationMatch> };
  conversation: { args: { conversation: ConversationId, }; result: AskConversation };
  /**
   * The entries just `before` a number, or just `after` one, or else the last.
   */
  conversation_thread: { args: { conversation: ConversationId, before?: number | null, after?: number | null, limit?: number | null, }; result: ThreadPage };
  /**
   * Nothing, unless an answer is being written.
   */
  conversation_answer: { args: { conversation: ConversationId, have?: AnswerMark | null, }; result: AnswerPart | null };
  conversation_rename: { args: { conversation: ConversationId, title: string, }; result: null };
  /**
   * Stops it first.
   */
  conversation_delete: { args: { conversation: ConversationId, }; result: null };
  /**
   * Here and below, with no `conversation` it is a new one.
   */
  ask_preview: { args: { conversation?: ConversationId | null, choice: AskChoice, }; result: AskPreview };
  /**
   * Begins a turn, or steers the one under way.
   */
  ask_send: { args: { conversation?: ConversationId | null, text: string, choice: AskChoice, }; result: AskConversation };
  ask_stop: { args: { conversation: ConversationId, }; result: null };
  /**
   * Goes on from where the last turn failed, or was stopped or interrupted.
   */
  ask_retry: { args: { conversation: ConversationId, choice: AskChoice, }; result: AskConversation };
  /**
   * Has the model write a summary for the person to review, and waits for it. `ask_stop` stops it.
   */
  ask_summary: { args: { conversation: ConversationId, choice: AskChoice, }; result: string };
  /**
   * Starts a conversation as an actor that holds only `summary`. No model runs.
   */
  ask_continue: { args: { conversation: ConversationId, summary: string, }; result: AskConversation };
  /**
   * The shell command that opens the conversation in Claude Code.
   */
  ask_resume_command: { args: { conversation: ConversationId, }; result: string };
  connections: { args: Record<symbol, never>; result: Array<Connection> };
  connection: { args: { connection: number, }; result: Connection };
  /**
   * It has no tools until it is tested.
   */
  connection_add: { args: { form: ConnectionForm, }; result: Connection };
  /**
   * Lowering the classification needs `confirmed`.
   */
  connection_edit: { args: { connection: number, form: ConnectionForm, confirmed: boolean, }; result: Connection };
  connection_turn: { args: { connection: number, on: boolean, }; result: Connection };
  connection_remove: { args: { connection: number, }; result: null };
  /**
   * Starts it afresh and lists its tools. The server's fault is in the result.
   */
  connection_test: { args: { connection: number, }; result: Connection };
  connection_tools: { args: { connection: number, }; result: Array<ConnectionTool> };
  connection_review: { args: { connection: number, verdicts: Array<ToolVerdict>, }; result: null };
  connection_call: { args: { connection: number, tool: string, input: { [key in string]: JsonValue }, }; result: string };
  /**
   * Gives the page to open in a browser.
   */
  connection_sign_in: { args: { connection: number, }; result: string };
  /**
   * Waits until no sign-in is under way.
   */
  connection_sign_in_end: { args: { connection: number, giveUp: boolean, }; result: Connection };
  connection_sign_out: { args: { connection: number, }; result: Connection };
  /**
   * The servers that Claude and Cursor know.
   */
  connection_offers: { args: Record<symbol, never>; result: ConnectionOffers };
  connection_offers_in: { args: { file?: string | null, }; result: ConnectionOffers | null };
  connections_import: { args: { offers: Array<string>, classification: Classification, }; result: ImportedConnections };
  /**
   * Newest first. `before` is the `next` of the page before.
   */
  traces: { args: { filter?: RunFilter | null, before?: RunId | null, limit?: number | null, }; result: TracePage };
  trace: { args: { run: RunId, }; result: Trace };
  /**
   * With no `file`, the person is asked for one. `job` is as for `export`.
   */
  traces_export: { args: { filter?: RunFilter | null, file?: string | null, job?: string | null, }; result: ExportedRuns | null };
  /**
   * Stops a model's run, queued or under way.
   */
  trace_stop: { args: { run: RunId, }; result: null };
  friction: { args: Record<symbol, never>; result: FrictionReport };
  friction_dismiss: { args: { key: string, dismissed: boolean, }; result: null };
  run_settings: { args: Record<symbol, never>; result: RunSettings };
  run_settings_set: { args: { settings: Array<RunSetting>, }; result: RunSettings };
  /**
   * It reads the whole ledger.
   */
  ledger_size: { args: Record<symbol, never>; result: LedgerSize };
  otlp_delivery: { args: Record<symbol, never>; result: OtlpDelivery };
  /**
   * For the last so many days, today included.
   */
  cost_report: { args: { days: number, }; result: CostReport };
  budgets: { args: Record<symbol, never>; result: Budgets };
  budgets_set: { args: { form: BudgetForm, }; result: Budgets };
  /**
   * Takes its alert out of Needs you.
   */
  budget_dismiss: { args: { budget: BudgetKind, }; result: null };
  prices: { args: Record<symbol, never>; result: PriceTable };
  price_set: { args: { form: PriceForm, }; result: null };
  price_reset: { args: { provider: string, model: string, }; result: null };
  bills: { args: Record<symbol, never>; result: BillList };
  bill_enter: { args: { route: string, period: BillPeriod, amount: string, }; result: BillSaved };
  bill_import: { args: { route: string, file: FileGiven, period: BillPeriod, reading: BillReading, }; result: BillSaved };
  bill_remove: { args: { route: string, month: string, }; result: null };
  memory: { args: Record<symbol, never>; result: Remembered };
  memory_turn: { args: { on: boolean, }; result: null };
  fact_add: { args: { text: string, classification: Classification, }; result: Fact };
  /**
   * What is left out stays as it is. Lowering the classification needs `confirmed`.
   */
  fact_edit: { args: { fact: number, text?: string | null, classification?: Classification | null, confirmed: boolean, }; result: Fact };
  fact_forget: { args: { fact: number, }; result: null };
  memory_clear: { args: Record<symbol, never>; result: null };
  /**
   * By name.
   */
  bots: { args: Record<symbol, never>; result: Array<Bot> };
  bot_find: { args: { name: string, }; result: BotId };
  bot: { args: { bot: BotId, }; result: Bot };
  /**
   * Every app and connection that a bot could watch.
   */
  bot_sources: { args: Record<symbol, never>; result: Array<BotSource> };
  /**
   * Where a bot's check-ins would go, with the form saved.
   */
  bot_routing: { args: { bot?: BotId | null, model?: string | null, sources: Array<BotSourceId>, }; result: RoutingPreview };
  bot_add: { args: { form: BotForm, }; result: Bot };
  bot_edit: { args: { bot: BotId, form: BotForm, }; result: Bot };
  /**
   * Its open items go with it, and its tasks stay.
   */
  bot_remove: { args: { bot: BotId, }; result: null };
  /**
   * Answers once the check-in has ended, or with why it was skipped.
   */
  bot_run: { args: { bot: BotId, }; result: CheckIn };
  /**
   * Stops the check-in that is under way.
   */
  bot_stop: { args: { bot: BotId, }; result: null };
  /**
   * Newest first.
   */
  bot_history: { args: { bot: BotId, }; result: Array<CheckIn> };
  /**
   * For 7 days, and for 30.
   */
  bot_numbers: { args: { bot: BotId, }; result: Array<BotNumbers> };
  check_in_settings: { args: Record<symbol, never>; result: CheckInSettings };
  check_in_settings_set: { args: { isOn?: boolean | null, dailyCap?: number | null, }; result: CheckInSettings };
  /**
   * The entries of `needs` that are one bot's.
   */
  bot_needs: { args: { bot: BotId, }; result: Array<Need> };
  /**
   * A bot comes once for each entry of `needs` that is its own.
   */
  needing_bots: { args: Record<symbol, never>; result: Array<BotId> };
  item: { args: { item: ItemId, }; result: NeededItem };
  /**
   * It is not raised again for 30 days.
   */
  item_hide: { args: { item: ItemId, }; result: NeededItem };
  item_unhide: { args: { item: ItemId, }; result: NeededItem };
  /**
   * Those hidden in the last 30 days, the latest first.
   */
  items_hidden: { args: { bot?: BotId | null, }; result: Array<NeededItem> };
  /**
   * The unfinished ones, and then those done in the last seven days.
   */
  tasks: { args: Record<symbol, never>; result: Array<Task> };
  task: { args: { item: ItemId, }; result: Task };
  /**
   * Gives the item's task if it has one already. If a cloud route needs a yes, the new task waits for that.
   */
  task_start: { args: { item: ItemId, cloudConfirmed?: boolean | null, }; result: Task };
  /**
   * Goes on from where it was.
   */
  task_retry: { args: { item: ItemId, cloudConfirmed?: boolean | null, }; result: Task };
  /**
   * Stops it first.
   */
  task_done: { args: { item: ItemId, }; result: Task };
  /**
   * No model runs.
   */
  task_reopen: { args: { item: ItemId, }; result: Task };
  ping_settings: { args: Record<symbol, never>; result: PingSettings };
  /**
   * With no hours, there are none.
   */
  quiet_hours_set: { args: { hours?: QuietHours | null, }; result: null };
  /**
   * For the channel of that name, or else for the desktop.
   */
  ping_kind_set: { args: { channel?: string | null, kind: NoticeKind, on: boolean, }; result: null };
  /**
   * The address and the token go to the keychain, and no command gives them back.
   */
  ping_channel_add: { args: { name: string, service: PingService, address: string, token?: string | null, }; result: null };
  ping_channel_remove: { args: { channel: string, }; result: null };
  ping_channel_test: { args: { channel: string, }; result: PingDelivery };
  /**
   * The newest first.
   */
  ping_log: { args: Record<symbol, never>; result: Array<PingDelivery> };
  /**
   * The plan of every open build and change, newest first.
   */
  backlog: { args: Record<symbol, never>; result: Array<OpenPlan> };
  plan: { args: { owner: PlanOwner, }; result: OpenPlan };
  plan_edit: { args: { owner: PlanOwner, edit: PlanEdit, }; result: OpenPlan };
  /**
   * Starts it, which for a new app approves the spec too, or takes it up again after a stop.
   */
  plan_go: { args: { owner: PlanOwner, go: PlanGo, }; result: OpenPlan };
  /**
   * With no `model`, the tier's steps use that of their build or change.
   */
  tier_model_set: { args: { tier: ModelTier, model?: ModelId | null, }; result: null };
  web_settings: { args: Record<symbol, never>; result: WebSettings };
  web_turn: { args: { on: boolean, }; result: null };
  /**
   * With no `url`, the engine is at its usual address.
   */
  web_engine: { args: { engine: SearchEngine, url?: string | null, }; result: null };
  /**
   * For the chosen engine. With no key, it is forgotten.
   */
  web_key: { args: { key?: string | null, }; result: null };
  /**
   * The person's own search, which shows what the engineer would get.
   */
  web_search: { args: { query: string, }; result: WebResults };
  /**
   * Approves the engineer's question, and the rest of that run's searches and pages.
   */
  web_allow_run: { args: { approval: ApprovalId, }; result: null };
  knowledge: { args: Record<symbol, never>; result: Knowledge };
  /**
   * Newest first: the turns of one build or change, or else the latest of any.
   */
  knowledge_turns: { args: { of?: [WorkKind, number] | null, }; result: Array<TurnKnowledge> };
  lessons_turn: { args: { on: boolean, }; result: null };
  /**
   * One that it `replaces` is retired.
   */
  lesson_write: { args: { cues: string, advice: string, replaces?: number | null, }; result: Lesson };
  lesson_confirm: { args: { lesson: number, }; result: Lesson };
  lesson_retire: { args: { lesson: number, }; result: Lesson };
  lesson_delete: { args: { lesson: number, }; result: null };
  /**
   * Answers once both runs have ended. The model is the default one, if none is named.
   */
  lesson_replay: { args: { lesson: number, choice?: Retry | null, }; result: Lesson };
  case_evidence: { args: { case: number, }; result: CaseEvidence };
  /**
   * Answers once the model has. It is the default one, if none is named.
   */
  case_distil: { args: { case: number, choice?: Retry | null, }; result: Lesson };
  /**
   * Stops its distilling or its replay.
   */
  case_stop: { args: { case: number, }; result: null };
  case_delete: { args: { case: number, }; result: null };
  eval_cases: { args: Record<symbol, never>; result: Array<EvalCase> };
  /**
   * Sends nothing.
   */
  eval_estimate: { args: { evaluation: NewEvaluation, }; result: EvalEstimate };
  /**
   * Gives its number.
   */
  eval_start: { args: { evaluation: NewEvaluation, }; result: number };
  eval_stop: { args: { evaluation: number, }; result: null };
  /**
   * Plays only what was not run. `confirmed` is a new yes to its cloud route, where the first no longer holds.
   */
  eval_resume: { args: { evaluation: number, confirmed?: boolean | null, }; result: null };
  /**
   * Runs the checks again on the kept sources, with no model. Gives the new evaluation's number.
   */
  eval_recheck: { args: { evaluation: number, }; result: number };
  /**
   * Newest first.
   */
  evaluations: { args: Record<symbol, never>; result: Array<EvalListing> };
  /**
   * Joins several in one table. With none named, it is of the newest.
   */
  eval_report: { args: { evaluations: Array<number>, }; result: EvalReport };
  /**
   * Its scratch roots and sources, and unless `keepResults` its results too.
   */
  eval_remove: { args: { evaluation: number, keepResults: boolean, }; result: null };
  today_sentence: { args: { project?: ProjectId | null, }; result: Array<TodayWords> };
  /**
   * The projects and apps that changed last, newest first.
   */
  left_off: { args: { project?: ProjectId | null, }; result: Array<LeftOff> };
  app_latest_change: { args: { app: AppId, }; result: LatestChange };
  /**
   * Opens the person's terminal in the app's workspace, and gives its name.
   */
  app_terminal: { args: { app: AppId, }; result: string };
  /**
   * The worst first.
   */
  systems: { args: Record<symbol, never>; result: Array<System> };
  today_runs: { args: { project?: ProjectId | null, }; result: TodayRuns };
  /**
   * Asks the route for its models. If it answers, it leaves Needs you.
   */
  route_try: { args: { route: string, }; result: null };
  /**
   * Takes it out of Needs you until a call on it fails again.
   */
  route_dismiss: { args: { route: string, }; result: null };
  /**
   * Takes its last failure, or that it is off, out of Needs you.
   */
  automation_dismiss: { args: { id: ScheduleId, }; result: null };
  /**
   * In the order of pinning.
   */
  pins: { args: Record<symbol, never>; result: Array<Pin> };
  /**
   * Only a screen takes a `title`.
   */
  pin_add: { args: { target: PinTarget, title?: string | null, }; result: Pin };
  pin_remove: { args: { pin: PinId, }; result: null };
  /**
   * Here and below, with no `project` it is of them all, and with no `limit` the list is whole.
   */
  inbox_counts: { args: { project?: ProjectId | null, }; result: InboxCounts };
  commitments: { args: { project?: ProjectId | null, shown?: CommitmentsShown | null, limit?: number | null, }; result: CommitmentList };
  commitments_week: { args: { project?: ProjectId | null, limit?: number | null, }; result: CommitmentWeek };
  /**
   * What adding it would make of the typing.
   */
  commitment_read: { args: { text: string, due?: string | null, }; result: CommitmentReading };
  commitment: { args: { commitment: CommitmentId, }; result: Commitment };
  commitment_add: { args: { typed: TypedCommitment, }; result: Commitment };
  commitment_edit: { args: { commitment: CommitmentId, edit: CommitmentEdit, }; result: Commitment };
  commitment_delete: { args: { commitment: CommitmentId, }; result: Commitment };
  commitment_restore: { args: { deleted: Commitment, }; result: null };
  captures: { args: { project?: ProjectId | null, filed?: boolean | null, limit?: number | null, }; result: CaptureList };
  capture_get: { args: { capture: CaptureId, }; result: InboxCapture };
  /**
   * Fails for one that is already filed.
   */
  capture_waiting: { args: { capture: CaptureId, }; result: InboxCapture };
  capture_add: { args: { capture: NewCapture, }; result: InboxCapture };
  /**
   * Lowering the classification needs `confirmed`.
   */
  capture_edit: { args: { capture: CaptureId, edit: CaptureEdit, confirmed: boolean, }; result: InboxCapture };
  capture_delete: { args: { capture: CaptureId, }; result: InboxCapture };
  capture_restore: { args: { deleted: InboxCapture, }; result: null };
  /**
   * The commitment that it would be, for the person to reword.
   */
  capture_as_commitment: { args: { capture: CaptureId, }; result: TypedCommitment };
  capture_to_commitment: { args: { capture: CaptureId, typed: TypedCommitment, }; result: Commitment };
  /**
   * The note has the capture's classification.
   */
  capture_to_note: { args: { capture: CaptureId, title?: string | null, }; result: InboxCapture };
  capture_targets: { args: Record<symbol, never>; result: Array<CaptureTarget> };
  /**
   * The form, with the capture's words in it. An app of a lower classification needs `confirmed`.
   */
  capture_form: { args: { capture: CaptureId, app: AppId, operation: string, confirmed: boolean, }; result: IntentForm };
  /**
   * For once that form has been submitted, or the idea handed on.
   */
  capture_filed: { args: { capture: CaptureId, filed: CaptureFiled, }; result: InboxCapture };
  capture_put_back: { args: { capture: CaptureId, }; result: InboxCapture };
  /**
   * The route's models that turn speech into text.
   */
  voice_models: { args: { route: string, }; result: Array<ListedModel> };
  voice_model_set: { args: { model?: ModelId | null, }; result: null };
  recordings: { args: Record<symbol, never>; result: Array<Recording> };
  /**
   * `sound` is base64 of little-endian 16-bit samples, at 16 kHz.
   */
  recording_keep: { args: { name: RecordingName, classification?: Classification | null, sound: string, }; result: null };
  /**
   * The recording stays until it is discarded, as the window that asked may have closed.
   */
  recording_transcribe: { args: { name: RecordingName, order: Transcription, }; result: Transcript };
  recording_discard: { args: { name: RecordingName, }; result: null };
  file_transcribe: { args: { file: string, order: Transcription, }; result: Transcript };
  transcription_stop: { args: { job: string, }; result: null };
  /**
   * By name, as last read.
   */
  projects: { args: Record<symbol, never>; result: Array<Project> };
  project_names: { args: Record<symbol, never>; result: Array<ProjectName> };
  /**
   * Answers once every project has been read. Rows are announced as they fill.
   */
  projects_refresh: { args: { folder?: ProjectFolderId | null, }; result: null };
  project_folders: { args: Record<symbol, never>; result: Array<ProjectFolder> };
  project_folder_add: { args: { path?: string | null, }; result: ProjectFolder | null };
  /**
   * Nothing on disk is touched.
   */
  project_folder_remove: { args: { folder: ProjectFolderId, }; result: null };
  project_folder_domain: { args: { folder: ProjectFolderId, domain?: ProjectDomain | null, }; result: ProjectFolder };
  /**
   * As last read.
   */
  project: { args: { project: ProjectId, }; result: Project };
  /**
   * Asks git again.
   */
  project_read: { args: { project: ProjectId, }; result: Project };
  /**
   * By its name, path or id.
   */
  project_find: { args: { name: string, }; result: Project };
  project_new: { args: { folder?: ProjectFolderId | null, name: string, domain?: ProjectDomain | null, git: boolean, }; result: Project };
  project_domain: { args: { project: ProjectId, domain?: ProjectDomain | null, }; result: Project };
  project_link: { args: { project: ProjectId, to: ProjectLink, linked: boolean, }; result: Project };
  project_commits: { args: { project: ProjectId, count: number, }; result: Array<RepoCommit> };
  /**
   * The files of a commit, or with none, those that are uncommitted.
   */
  project_changes: { args: { project: ProjectId, commit?: string | null, }; result: RepoChanges };
  /**
   * `file` is an id from `project_changes`.
   */
  project_patch: { args: { project: ProjectId, commit?: string | null, file: string, }; result: RepoPatch };
  project_diff: { args: { project: ProjectId, commit?: string | null, }; result: RepoDiff };
  /**
   * Gives the name of the program.
   */
  project_open: { args: { project: ProjectId, opener: ProjectOpener, }; result: string };
  /**
   * Opens it in the file manager.
   */
  project_reveal: { args: { project: ProjectId, }; result: null };
  project_opener: { args: { opener: ProjectOpener, }; result: OpenerChoices };
  project_opener_choose: { args: { opener: ProjectOpener, name: string, }; result: null };
  corpora: { args: Record<symbol, never>; result: Array<Corpus> };
  /**
   * It is indexed in the background. The name and the kind come from the folder, if left out.
   */
  corpus_add: { args: { folder?: string | null, name?: string | null, kind?: CorpusKind | null, classification?: Classification | null, }; result: Corpus | null };
  /**
   * Lowering the classification needs `confirmed`.
   */
  corpus_edit: { args: { corpus: CorpusId, edit: CorpusEdit, confirmed: boolean, }; result: Corpus };
  corpus_remove: { args: { corpus: CorpusId, }; result: null };
  corpus_entries: { args: { corpus: CorpusId, state?: EntryState | null, filter: string, offset: number, }; result: EntryPage };
  /**
   * Reads what has changed, in the background. Here and below, no corpora means all of them.
   */
  library_index: { args: { corpora: Array<CorpusId>, }; result: null };
  /**
   * As `library_index`, for those that may be stale and that the person has not stopped.
   */
  library_freshen: { args: Record<symbol, never>; result: null };
  library_rebuild: { args: Record<symbol, never>; result: null };
  library_stop: { args: { corpora: Array<CorpusId>, }; result: null };
  /**
   * Whether indexing is done. It waits half a second for that.
   */
  library_wait: { args: { corpora: Array<CorpusId>, }; result: boolean };
  library_search: { args: { search: LibrarySearch, }; result: LibraryResults };
  library_entry: { args: { entry: EntryId, }; result: LibraryEntry };
  library_entries_edit: { args: { entries: Array<EntryId>, edit: EntryEdit, }; result: null };
  /**
   * As Markdown.
   */
  library_cite: { args: { entry: EntryId, line?: number | null, }; result: string };
  /**
   * For an MCP client, over the corpora that it may see.
   */
  mcp_library_search: { args: { search: SearchLibrary, }; result: string };
  mcp_library_read: { args: { read: ReadLibrary, }; result: string };
  /**
   * One part of the file, with what `query` matches marked.
   */
  library_read: { args: { entry: EntryId, trail: Array<number>, query: string, spot: DocumentSpot, }; result: DocumentReading };
  library_transcript: { args: { entry: EntryId, }; result: DocumentTranscript };
  library_follow: { args: { entry: EntryId, trail: Array<number>, }; result: Followed };
  /**
   * Gives a `data:` address.
   */
  library_picture: { args: { entry: EntryId, trail: Array<number>, }; result: string };
  /**
   * Asks where to save. Gives the place, or nothing if the person cancels.
   */
  library_save: { args: { entry: EntryId, trail: Array<number>, }; result: string | null };
  feeds: { args: Record<symbol, never>; result: Array<Feed> };
  /**
   * Fetches it. The first feed turns the schedule on.
   */
  feed_add: { args: { address: string, name?: string | null, classification: Classification, }; result: Feed };
  /**
   * Lowering the classification needs `confirmed`.
   */
  feed_edit: { args: { feed: FeedId, changes: FeedChanges, confirmed: boolean, }; result: Feed };
  /**
   * Its notes stay in the library, unless `entries`.
   */
  feed_remove: { args: { feed: FeedId, entries: boolean, }; result: null };
  /**
   * This feed, or else all that are not paused.
   */
  feeds_refresh: { args: { feed?: FeedId | null, }; result: FeedsRefreshed };
  /**
   * Ends the requests of that work. A scheduled refresh goes on.
   */
  feeds_stop: { args: { work: FeedWork, }; result: null };
  /**
   * From OPML. It fetches nothing.
   */
  feeds_import: { args: { path?: string | null, classification: Classification, }; result: FeedsImported | null };
  /**
   * To OPML. Gives the file's name.
   */
  feeds_export: { args: { path?: string | null, }; result: string | null };
  /**
   * Those in the library, newest first.
   */
  feed_entries: { args: { feed?: FeedId | null, count: number, }; result: Array<FeedEntry> };
  staged: { args: Record<symbol, never>; result: Array<StagedEntry> };
  /**
   * As it was sent, and escaped.
   */
  staged_text: { args: { entry: ResearchEntryId, }; result: string };
  staged_promote: { args: { entries: Array<ResearchEntryId>, }; result: Promoted };
  staged_delete: { args: { entries: Array<ResearchEntryId>, }; result: number };
  /**
   * The person's own, and then those of `project`, or of every project.
   */
  skills: { args: { project?: ProjectId | null, }; result: Array<Skill> };
  skill: { args: { skill: SkillId, }; result: SkillText };
  skill_save: { args: { skill: SkillId, source: string, version: string, }; result: Skill };
  /**
   * With no `project`, it is the person's own.
   */
  skill_create: { args: { name: string, description: string, project?: ProjectId | null, }; result: Skill };
  /**
   * `project` is where the copy goes.
   */
  skill_duplicate: { args: { skill: SkillId, name: string, project?: ProjectId | null, }; result: Skill };
  /**
   * As they were last read.
   */
  clones: { args: Record<symbol, never>; result: Array<CodeClone> };
  /**
   * Reads the folders and every clone again, with no network. Answers once it has.
   */
  clones_scan: { args: Record<symbol, never>; result: null };
  /**
   * Reads only this one again.
   */
  clone_read: { args: { clone: CloneId, }; result: CodeClone };
  clone_folders: { args: Record<symbol, never>; result: Array<CloneFolder> };
  clone_folder_add: { args: { path?: string | null, }; result: CloneFolder | null };
  clone_folder_remove: { args: { folder: CloneFolderId, }; result: null };
  /**
   * With no `kind`, each keeps the one suggested. Neither this nor `clone_choose` indexes anything.
   */
  clones_confirm: { args: { clones: Array<CloneId>, kind?: CloneKind | null, }; result: null };
  clone_choose: { args: { clone: CloneId, categories?: Array<EntryCategory> | null, classification?: Classification | null, }; result: null };
  clone_count: { args: { clone: CloneId, categories: Array<EntryCategory>, }; result: CategoryCounts };
  /**
   * With `wait`, it answers only once they are indexed.
   */
  clones_accept: { args: { clones: Array<CloneId>, wait: boolean, }; result: null };
  clones_withdraw: { args: { clones: Array<CloneId>, }; result: null };
  clones_check: { args: { clones: Array<CloneId>, }; result: Array<CloneOutcome> };
  clones_update: { args: { clones: Array<CloneId>, }; result: Array<CloneOutcome> };
  clones_stop: { args: Record<symbol, never>; result: null };
  clone_loss: { args: { clone: CloneId, }; result: ResetLoss };
  /**
   * `seen` is that of the loss that the person was shown.
   */
  clone_reset: { args: { clone: CloneId, seen: string, }; result: ResetLoss };
  clone_ignore: { args: { clone: CloneId, }; result: null };
  scope: { args: { project: ProjectId, }; result: ProjectScope };
  /**
   * By name: those of `project` and the general ones, or all.
   */
  experiments: { args: { project?: ProjectId | null, }; result: Array<ExperimentSummary> };
  /**
   * By its name, in any case, or its number.
   */
  experiment_find: { args: { name: string, }; result: ExperimentId };
  experiment: { args: { experiment: ExperimentId, }; result: ExperimentDetail };
  /**
   * With no `project`, it is general. `text` is the baseline's, and `skill` the folder that it is the `SKILL.md` of.
   */
  experiment_create: { args: { name: string, artifact?: ArtifactKind | null, mode?: ExperimentMode | null, text?: string | null, skill?: string | null, project?: ProjectId | null, classification?: Classification | null, }; result: ExperimentSummary };
  experiment_rename: { args: { experiment: ExperimentId, name: string, }; result: ExperimentSummary };
  /**
   * With no `project`, it becomes general.
   */
  experiment_move: { args: { experiment: ExperimentId, project?: ProjectId | null, }; result: ExperimentSummary };
  /**
   * Its folder and its results, for good. The person has been asked.
   */
  experiment_remove: { args: { experiment: ExperimentId, }; result: null };
  experiment_reveal: { args: { experiment: ExperimentId, }; result: null };
  /**
   * The only way to lower its classification. A refusal names its field.
   */
  experiment_set_up: { args: { experiment: ExperimentId, setup: ExperimentSetup, version: string, }; result: ExperimentDetail };
  /**
   * It is saved even with problems, which the answer lists.
   */
  experiment_source_save: { args: { experiment: ExperimentId, source: string, version: string, }; result: ExperimentDetail };
  /**
   * Everything that would keep a file from being run.
   */
  experiment_check: { args: { file: string, }; result: Array<Problem> };
  /**
   * The names that `tools` takes, and why any is absent on this machine.
   */
  agent_tools: { args: Record<symbol, never>; result: Array<AgentTool> };
  /**
   * A copy of `from`, or else of the baseline, unless there is a `text`.
   */
  variant_add: { args: { experiment: ExperimentId, name?: string | null, from?: string | null, text?: string | null, }; result: VariantText };
  /**
   * Fails with `conflict` if it has changed since `version`.
   */
  variant_save: { args: { experiment: ExperimentId, variant: string, text: string, version: string, }; result: VariantText };
  variant_rename: { args: { experiment: ExperimentId, variant: string, name: string, }; result: VariantText };
  /**
   * Its file too. The person has been asked.
   */
  variant_remove: { args: { experiment: ExperimentId, variant: string, }; result: null };
  /**
   * Puts it first.
   */
  variant_make_baseline: { args: { experiment: ExperimentId, variant: string, }; result: null };
  /**
   * The runs of lines in which it differs from the baseline.
   */
  variant_diff: { args: { experiment: ExperimentId, variant: string, }; result: Array<Array<DiffLine>> };
  fixture: { args: { experiment: ExperimentId, name: string, }; result: FixtureText };
  /**
   * With no `version`, it is a new one.
   */
  fixture_save: { args: { experiment: ExperimentId, name: string, text: string, version?: string | null, }; result: FixtureText };
  fixture_remove: { args: { experiment: ExperimentId, name: string, }; result: null };
  /**
   * Sends nothing.
   */
  lab_estimate: { args: { subject: LabSubject, order: BatchOrder, }; result: BatchEstimate };
  /**
   * Fails with `unconfirmed`, `denied` or `held` before anything is sent.
   */
  lab_start: { args: { experiment: ExperimentId, order: BatchOrder, }; result: null };
  /**
   * Answers when the batch has ended. Its progress is told under `job`. It stops if its connection closes.
   */
  lab_run: { args: { subject: LabSubject, order: BatchOrder, job: string, }; result: LabReport };
  /**
   * With neither, it stops every batch. Gives how many it stopped.
   */
  lab_stop: { args: { experiment?: ExperimentId | null, job?: string | null, }; result: number };
  /**
   * The one under way, or else the last. Unlike the grid, it is there whatever is wrong with the files.
   */
  lab_batch: { args: { experiment: ExperimentId, }; result: BatchProgress | null };
  lab_grid: { args: { experiment: ExperimentId, }; result: LabGrid };
  /**
   * The grid, with every run.
   */
  lab_report: { args: { experiment: ExperimentId, }; result: LabReport };
  /**
   * Those that failed first, and 500 at most.
   */
  lab_cell: { args: { experiment: ExperimentId, variant: string, model: ModelId, offset?: number | null, limit?: number | null, }; result: LabRuns };
  lab_evidence: { args: { experiment: ExperimentId, variant: string, model: ModelId, input: number, repeat: number, }; result: LabEvidence };
  /**
   * Every connection and app, chosen or not.
   */
  stand_ins: { args: { experiment: ExperimentId, }; result: Array<StandInOffer> };
  /**
   * Its tools and their fixtures. No server is started.
   */
  stand_in: { args: { experiment: ExperimentId, standIn: StandIn, }; result: StandInDetail };
  /**
   * Starts the tool's fixture if it has none. Gives its name, for `fixture`.
   */
  stand_in_fixture: { args: { experiment: ExperimentId, standIn: StandIn, tool: string, }; result: string };
  /**
   * Keeps its tool list among the fixtures, for a machine that lacks the real one. Gives the file's name.
   */
  stand_in_save_tools: { args: { experiment: ExperimentId, standIn: StandIn, }; result: string };
  skills_repository: { args: Record<symbol, never>; result: SkillsRepository | null };
  skills_repository_choose: { args: { folder?: string | null, }; result: SkillsRepository | null };
  /**
   * Nothing on disk is touched.
   */
  skills_repository_forget: { args: Record<symbol, never>; result: null };
  /**
   * What `promote` would do.
   */
  promotion: { args: { experiment: ExperimentId, variant: string, }; result: Promotion };
  promote: { args: { experiment: ExperimentId, variant: string, choice: PromoteChoice, }; result: MadeCommit };
  /**
   * What `adopt` would do. Nothing, if the artifact is not one that Whittle itself uses.
   */
  adoption: { args: { experiment: ExperimentId, variant: string, }; result: Adoption | null };
  adopt: { args: { experiment: ExperimentId, variant: string, confirmed: boolean, }; result: Adoption };
  /**
   * Gives its experiment, which is made the first time.
   */
  lab_open: { args: { source: ArtifactSource, }; result: OpenedInLab };
  run_input: { args: { run: RunId, }; result: RunInput };
  /**
   * With no `experiment` it makes one, which `name` can name. With no `text` it takes that of `run_input`.
   */
  run_input_add: { args: { run: RunId, text?: string | null, experiment?: ExperimentId | null, name?: string | null, }; result: ExperimentSummary };
  /**
   * `table` is the id of a table on the page.
   */
  rows: { args: { app: AppId, stage?: Stage | null, path: string, table: string, window: Window, }; result: Rows };
  /**
   * The values in one column of the rows that pass the arrangement's search and its filters on other columns.
   * `search` narrows the values themselves.
   */
  column_values: { args: { app: AppId, stage?: Stage | null, path: string, table: string, arrangement: Arrangement, column: string, search: string, }; result: ColumnValues };
  /**
   * Reads the ends of a range as the person typed them. An error names its field, `from` or `to`.
   */
  read_range: { args: { app: AppId, stage?: Stage | null, path: string, table: string, column: string, from: string, to: string, }; result: ColumnTest };
  /**
   * It sends nothing.
   */
  about: { args: Record<symbol, never>; result: AboutBuild };
  update_check: { args: Record<symbol, never>; result: AboutBuild };
  update_daily_set: { args: { on: boolean, }; result: null };
  /**
   * Installs exactly that version, and restarts. Work under way has it `held`, unless the person said to `interrupt`.
   */
  update_install: { args: { version: string, interrupt: boolean, job?: string | null, }; result: null };
  /**
   * Stops the download.
   */
  update_stop: { args: Record<symbol, never>; result: null };
};
