-- The folders that the person keeps clones in.
create table clone_folders (
  id integer primary key autoincrement,
  path text not null unique
) strict;

create table clones (
  id integer primary key autoincrement,
  folder integer not null references clone_folders on delete cascade,
  path text not null unique,
  name text not null,
  -- The person's choices. There is no kind until one is confirmed, and no categories while they are the kind's own.
  kind text,
  categories text,
  classification text not null,
  -- Its corpus, once it is accepted. The person can remove that in the library, so it may be gone.
  corpus integer,
  -- What was last read from it, as JSON, and when its .git had last changed by then.
  suggestion text,
  status text,
  stamp integer,
  -- The last fetch that worked, and why a later one did not.
  checked_at integer,
  problem text,
  -- Since when it has been behind, and the count at which the person chose to ignore that.
  behind_since integer,
  ignored integer
) strict;
