-- Conversations in Ask.
create table conversations (
  id integer primary key autoincrement,
  updated_at integer not null,
  -- Whether a turn is under way, so that the next host finds those that were cut off.
  working integer not null,
  -- The highest of what it holds.
  classification text not null,
  -- The title, folded for search.
  words text not null,
  -- The rest, as JSON.
  record text not null
) strict;
create index conversations_by_time on conversations (updated_at);
create index conversations_working on conversations (id) where working;

-- The thread that the person sees.
create table conversation_entries (
  conversation integer not null references conversations on delete cascade,
  number integer not null,
  at integer not null,
  -- What the person or the model said, folded for search.
  words text,
  said text not null,
  primary key (conversation, number)
) strict;

-- What the model is sent, which is shortened as it grows. It can always be made again from the thread.
create table conversation_contexts (
  conversation integer primary key references conversations on delete cascade,
  context text not null
) strict;

-- The apps whose data a conversation holds. An app is only named, as it can come back from the trash.
create table conversation_apps (
  conversation integer not null references conversations on delete cascade,
  app text not null,
  primary key (conversation, app)
) strict, without rowid;

-- In the same commit, so that a conversation rises even if the app is removed before its next turn.
create trigger conversations_rise_with_apps after update of classification on apps begin
  update conversations set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and id in (select conversation from conversation_apps where app = new.id);
end;
