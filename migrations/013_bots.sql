-- Bots and their check-ins.
create table bots (
  id integer primary key autoincrement,
  name text not null unique collate nocase,
  focus text not null default '',
  -- Null for the default model.
  model text,
  -- The person's yes to one cloud route.
  confirmation text,
  minutes integer not null default 60,
  paused integer not null default false,
  -- Why, if Whittle paused it.
  pause_reason text,
  muted integer not null default false,
  -- When the last check-in that read everything began, or else a day before the first.
  read_from integer,
  -- JSON: how the sources stood when the model last looked, which the next check-in compares with.
  seen text
) strict;

create table bot_sources (
  bot integer not null references bots on delete cascade,
  app text,
  connection integer,
  project integer references projects on delete cascade,
  feed integer references feeds on delete cascade,
  corpus integer references corpora on delete cascade,
  check ((app not null) + (connection not null) + (project not null) + (feed not null) + (corpus not null) = 1)
) strict;
create index bot_sources_by_bot on bot_sources (bot);

-- Another app may take the id, and the person did not choose that one.
create trigger sources_leave_with_their_app after delete on apps begin
  delete from bot_sources where app = old.id;
end;

create trigger sources_leave_with_their_connection after delete on connections begin
  delete from bot_sources where connection = old.id;
end;

-- Apart from the ledger, so that pruning that changes neither a bot's numbers nor the daily cap.
create table check_ins (
  id integer primary key autoincrement,
  -- Only named, as the check-ins of a removed bot still count towards the day's cap.
  bot integer not null,
  run integer,
  at integer not null,
  by_hand integer not null,
  outcome text not null,
  skip text,
  text text not null,
  reached_model integer not null default false,
  raised integer not null default 0,
  cleared integer not null default 0,
  -- JSON, all three: the names of the sources that it could not reach, and of whatever turned its key away.
  unreached text not null default '[]',
  signed_out text not null default '[]',
  cost text
) strict;
create index check_ins_by_bot on check_ins (bot, at);
create index check_ins_by_time on check_ins (at, reached_model);
create index check_ins_running on check_ins (outcome) where outcome = 'running';

create table check_in_settings (
  id integer primary key check (id = 1),
  is_on integer not null default true,
  daily_cap integer not null default 24
) strict;
insert into check_in_settings (id) values (1);
