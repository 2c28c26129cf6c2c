create table runs (
  id integer primary key autoincrement,
  kind text not null,
  title text not null,
  channel text not null,
  -- The id of the schedule, workflow or MCP client, as the channel says. Ask is 0 on `ai`.
  source integer,
  app text,
  status text not null,
  classification text,
  route text,
  model text,
  -- Of a model's run: reader or actor, whether it has read untrusted content, and its routing decision as JSON.
  tier text,
  untrusted integer not null default 0,
  decision text,
  conversation integer,
  -- The id of the build or change that it works on.
  subject integer,
  model_calls integer not null default 0,
  input_tokens integer not null default 0,
  cached_tokens integer not null default 0,
  cache_write_tokens integer not null default 0,
  output_tokens integer not null default 0,
  started_at integer not null,
  ended_at integer,
  error text,
  -- Whether the person has seen that its outcome is unknown, or that its question expired.
  acknowledged integer not null default 0
) strict;
create index runs_unsettled on runs (status) where status in ('running', 'unknown');
create index runs_by_source on runs (channel, source) where source is not null;

-- The spans of a run's timeline.
create table run_events (
  id integer primary key,
  run integer not null references runs on delete cascade,
  kind text not null,
  name text not null,
  detail text not null,
  status text not null,
  started_at integer not null,
  ended_at integer,
  error text
) strict;
create index run_events_by_run on run_events (run);
create index run_events_running on run_events (status) where status = 'running';

create table approvals (
  id integer primary key autoincrement,
  run integer not null references runs on delete cascade,
  -- Null for a tool that is no app's.
  app text,
  release text,
  operation text not null,
  input_hash text not null,
  -- Of the rows that the person was shown.
  rows_hash text,
  asked_at integer not null,
  expires_at integer not null,
  -- Null while it waits.
  answer text
) strict;
create index approvals_by_run on approvals (run);
create index approvals_expired on approvals (run) where answer ->> 'kind' = 'expired';

create table standing_answers (
  id integer primary key autoincrement,
  run integer not null references runs on delete cascade,
  app text not null,
  -- A JSON array of operation names.
  operations text not null,
  reason text not null,
  place text not null,
  given_at integer not null
) strict;
create index standing_answers_by_run on standing_answers (run);

-- Standing answers that outlive a run. Each is for one asker: the channel and source of its runs.
create table lasting_answers (
  id integer primary key autoincrement,
  channel text not null,
  source integer not null,
  asker text not null,
  -- It is about an app's operations, or a toolbox's tools.
  app text,
  toolbox text,
  toolbox_name text,
  -- A JSON array of operation names.
  operations text not null,
  effect text not null,
  description text not null,
  -- Of what the app could reach, or of the tool, when the answer was given.
  fingerprint text not null,
  place text not null,
  given_at integer not null,
  until integer,
  unique (channel, source, app, operations) on conflict replace,
  unique (channel, source, toolbox, operations) on conflict replace,
  check ((app is null) != (toolbox is null))
) strict;
