-- What Today shows that no other feature keeps.

-- In the order of pinning. `target` is JSON, and `title` is only for a screen, which has no name of its own.
create table pins (
  id integer primary key autoincrement,
  target text not null unique,
  title text
) strict;

-- How the last call on each route fared. It says nothing of a route whose address has changed since.
create table route_health (
  route text primary key,
  base_url text not null,
  fault text
) strict;

-- The newest firing when the person last looked at it. Null if they have stopped it and not yet said to keep it so.
alter table schedules add column acknowledged integer;
