-- The Lab's experiments. What they are made of is in their folders.

create table experiments (
  id integer primary key autoincrement,
  -- Its folder's, in `lab/`. The row outlasts a folder that was moved away, in case it comes back.
  name text not null unique,
  -- Also in the folder, so that it is recognised when it has been renamed or copied by hand.
  key text not null unique,
  project integer references projects on delete set null,
  -- Its file can raise this, and never lower it.
  classification text not null,
  -- What it was opened from, such as a skill, so that opening that again comes back here.
  origin text unique
) strict;
