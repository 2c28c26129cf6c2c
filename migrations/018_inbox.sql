-- Commitments and captures. No id is used twice, so undoing a deletion can put a row back under its own.

create table commitments (
  id integer primary key autoincrement,
  text text not null,
  notes text not null,
  -- The person's own day, with no zone.
  due text,
  project integer references projects on delete set null,
  done_at integer
) strict;

create index commitments_by_state on commitments (done_at, due);

create table captures (
  id integer primary key autoincrement,
  text text not null,
  classification text not null,
  project integer references projects on delete set null,
  -- JSON: where it was taken from.
  source text,
  at integer not null,
  -- JSON: what triage made of it. Until then, both are null.
  filed text,
  filed_at integer
) strict;

create index captures_by_state on captures (filed_at);
