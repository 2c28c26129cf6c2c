create table facts (
  id integer primary key autoincrement,
  text text not null,
  classification text not null,
  -- Where a model learnt it. The person wrote one that has none.
  conversation integer,
  -- Whether the person has since reworded it.
  edited integer not null default 0,
  at integer not null
) strict;
