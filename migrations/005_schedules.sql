create table schedules (
  id integer primary key autoincrement,
  -- What runs, in the host's own spelling.
  subject text not null,
  input text not null,
  title text not null,
  cadence text not null,
  state text not null,
  -- Why Whittle stopped it.
  reason text,
  -- What the subject could reach when the person set it, and where they were.
  fingerprint text not null,
  place text not null,
  -- Every firing up to here is claimed. For days and times it is a reading of the wall clock, with no zone.
  claimed integer not null,
  -- How many runs in a row have failed, and when the last one did.
  failures integer not null default 0,
  failed_at integer not null default 0,
  unique (subject, input)
) strict;

-- The recent history of each schedule.
create table firings (
  id integer primary key autoincrement,
  schedule integer not null references schedules on delete cascade,
  cause text not null,
  outcome text not null,
  -- Missed or skipped firings share a row. `at` is the first of them.
  count integer not null,
  at integer not null,
  ended_at integer,
  run integer,
  error text
) strict;
create index firings_by_schedule on firings (schedule);
create index firings_running on firings (outcome) where outcome = 'running';
