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
  rests_until integer not null default 0,
  -- How many of its entries are in each of these states. Triggers keep them.
  filed integer not null default 0,
  held integer not null default 0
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
create index research_entries_by_date on research_entries (state, min(coalesce(published, filed_at), filed_at));

-- An entry never moves to another feed, and its row goes only with its feed.
create trigger feeds_count_new_entries after insert on research_entries when new.state in ('filed', 'held') begin
  update feeds set filed = filed + (new.state = 'filed'), held = held + (new.state = 'held') where id = new.feed;
end;
create trigger feeds_count_changed_entries after update of state on research_entries begin
  update feeds set
    filed = filed + (new.state = 'filed') - (old.state = 'filed'),
    held = held + (new.state = 'held') - (old.state = 'held')
  where id = new.feed;
end;
