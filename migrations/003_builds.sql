create table builds (
  id integer primary key autoincrement,
  -- JSON: what the person sees, and what the engineer needs to go on after a restart.
  state text not null,
  -- Whether it is yet to go live, so that lists need not read the others.
  open integer not null
) strict;
create index builds_open on builds (id) where open;
create index builds_app on builds (state ->> '$.build.app');

create table changes (
  id integer primary key autoincrement,
  -- JSON, as for a build.
  state text not null,
  -- Whether it is yet to be activated or discarded.
  open integer not null,
  app text as (state ->> '$.change.app')
) strict;
create unique index changes_open on changes (app) where open;
create index changes_app on changes (app);
