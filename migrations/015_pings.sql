-- What was pinged, where, and what came of it.
create table ping_settings (
  id integer primary key check (id = 1),
  -- Readings of the wall clock, such as 22:00.
  quiet_from text,
  quiet_until text,
  -- The kinds that come as system notifications.
  kinds text not null default '["approval","question","finished","ping"]',
  -- When the last ping that counts towards the hourly limit went.
  pinged_at integer
) strict;
insert into ping_settings (id) values (1);

create table pinged (item integer primary key references items on delete cascade) strict;

create table ping_channels (
  id integer primary key autoincrement,
  name text not null unique collate nocase,
  service text not null,
  -- The host alone. The whole address is a secret, and is in the keychain under `account`.
  site text not null,
  account text not null,
  has_token integer not null,
  kinds text not null default '["ping"]'
) strict;

-- Both the queue and the log. It holds no item's text: a message is written as it is sent.
create table ping_deliveries (
  id integer primary key autoincrement,
  -- Null for the desktop, and for a channel that was removed.
  channel integer references ping_channels on delete set null,
  place text not null,
  -- Null for a test.
  kind text,
  items text not null default '[]',
  set_time integer not null default false,
  made_at integer not null,
  changed_at integer not null,
  due_at integer,
  tries integer not null default 0,
  outcome text not null,
  note text not null
) strict;
