-- The folders that the person picked, and the projects in them.

create table projects (
  id integer primary key autoincrement,
  path text not null unique
) strict;
