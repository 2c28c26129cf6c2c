-- What bots and apps have found, and the tasks that the person made of them.
create table items (
  id integer primary key autoincrement,
  -- Who raised it. Either is only named, as a task outlives it and a hidden item still stops a repeat.
  bot integer,
  app text,
  raiser_name text not null,
  title text not null,
  why text not null,
  source_name text not null,
  -- JSON.
  link text,
  -- What a repeat is known by. A link has a key only if it names one thing.
  title_key text not null,
  link_key text,
  classification text not null,
  untrusted integer not null,
  run integer,
  raised_at integer not null,

  -- For an app's item: which reminder and which row, and the time that it was set for.
  reminder text,
  row_key text,
  set_for integer,

  hidden_at integer,
  -- When whoever raised it found that it no longer holds.
  cleared_at integer,

  started_at integer,
  -- If the conversation of an unfinished task is deleted, the item is open again.
  conversation integer unique references conversations on delete set null,
  done_at integer,

  state text not null generated always as (case
    when done_at is not null then 'done'
    when conversation is not null then 'started'
    when hidden_at is not null then 'hidden'
    when cleared_at is not null then 'cleared'
    else 'open'
  end) stored,
  touched_at integer not null generated always as (
    max(raised_at, ifnull(hidden_at, 0), ifnull(cleared_at, 0), ifnull(started_at, 0), ifnull(done_at, 0))
  ) stored,
  check ((bot is null) != (app is null))
) strict;
create index items_by_state on items (state, touched_at);
create index items_by_bot on items (bot, touched_at) where bot is not null;
create index items_by_row on items (app, reminder, row_key) where app is not null;
create index items_by_title on items (title_key, state);
create index items_by_link on items (link_key, state) where link_key is not null;
create index items_by_run on items (run) where run is not null;

-- The sources that were read to find an item.
create table item_origins (
  item integer not null references items on delete cascade,
  app text,
  connection integer,
  feed integer,
  corpus integer
) strict;
create index item_origins_by_item on item_origins (item);

create trigger items_rise_with_apps after update of classification on apps
when new.classification != old.classification begin
  update items set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and id in (select item from item_origins where app = new.id);
end;

create trigger items_rise_with_connections after update of classification on connections
when new.classification != old.classification begin
  update items set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and id in (select item from item_origins where connection = new.id);
end;

create trigger tasks_rise_with_items after update of classification on items
when new.classification != old.classification begin
  update conversations set classification = new.classification
  where id = new.conversation and (new.classification = 'private_sensitive' or classification = 'low_sensitive');
end;

-- So that what is learnt in a task, or goes on from it, rises too.
create trigger tasks_note_their_items_origins after update of conversation on items
when new.conversation is not null begin
  insert or ignore into conversation_apps
  select new.conversation, app from item_origins where item = new.id and app is not null;
  insert or ignore into conversation_connections
  select new.conversation, connection from item_origins where item = new.id and connection is not null;
  insert or ignore into conversation_corpora
  select new.conversation, corpus from item_origins where item = new.id and corpus is not null;
end;

create trigger items_follow_their_bots_name after update of name on bots when new.name != old.name collate binary begin
  update items set raiser_name = new.name where bot = new.id;
end;

create trigger items_leave_with_their_bot after delete on bots begin
  update items set cleared_at = touched_at where bot = old.id and cleared_at is null;
end;

-- The next app to take its id has other rows, so no link or key of this one may name them.
create trigger items_leave_with_their_app after delete on apps begin
  update items set cleared_at = ifnull(cleared_at, touched_at), link = null, link_key = null, row_key = null
  where app = old.id or link ->> 'app' = old.id;
end;

create trigger items_outlive_their_run after delete on runs begin
  update items set run = null where run = old.id;
end;
