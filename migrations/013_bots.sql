-- Bots and their check-ins.
create table bots (
  id integer primary key autoincrement,
  name text not null unique collate nocase,
  muted integer not null default false
) strict;
