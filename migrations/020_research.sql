-- Feeds, what they brought, and what waits for the person's review.

create table feeds (
  id integer primary key autoincrement,
  address text not null unique,
  name text not null,
  classification text not null,
  -- The person named an address on their own network. No other feed may lead there.
  own_network integer not null,
  paused integer not null,
  etag text,
  modified text,
  checked_at integer,
  problem text,
  failures integer not null default 0,
  -- The schedule leaves it alone until then.
  rests_until integer not null default 0
);

-- A deleted entry keeps its row, with nothing but its name, so that its feed cannot bring it again.
create table research_entries (
  id integer primary key autoincrement,
  -- Of its note in the library: its host, and a hash of where it came from.
  name text not null unique,
  -- None for an address that an agent suggested.
  feed integer references feeds (id) on delete cascade,
  state text not null check (state in ('suggested', 'held', 'passed', 'filed', 'deleted')),
  classification text not null,
  title text not null default '',
  link text,
  author text,
  published integer,
  summary text not null default '',
  -- As it was sent. It is dropped once the library has the note.
  html text not null default '',
  findings text not null default '[]',
  -- The run that suggested it, and its reason.
  run integer,
  reason text,
  arrived_at integer not null,
  filed_at integer
);

create index research_entries_by_state on research_entries (state, filed_at);
create index research_entries_by_feed on research_entries (feed, state, filed_at);
