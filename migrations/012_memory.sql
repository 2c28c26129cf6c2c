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

-- The apps that a fact's conversation had read by then, and so may have been its source.
create table fact_apps (
  fact integer not null references facts on delete cascade,
  app text not null,
  primary key (fact, app)
) strict, without rowid;

-- Likewise the connections that it had read, and the facts that it had been told.
create table fact_connections (
  fact integer not null references facts on delete cascade,
  connection integer not null,
  primary key (fact, connection)
) strict, without rowid;

create table fact_facts (
  fact integer not null references facts on delete cascade,
  told integer not null,
  primary key (fact, told)
) strict, without rowid;

-- The facts that a conversation was told. One is only named, as it can be forgotten while a turn begins.
create table conversation_facts (
  conversation integer not null references conversations on delete cascade,
  fact integer not null,
  primary key (conversation, fact)
) strict, without rowid;

create trigger facts_note_their_sources after insert on facts begin
  insert into fact_apps select new.id, app from conversation_apps where conversation = new.conversation;
  insert into fact_connections
  select new.id, connection from conversation_connections where conversation = new.conversation;
  insert into fact_facts
  select new.id, fact from conversation_facts where conversation = new.conversation and fact in (select id from facts);
end;

-- A fact brings its sources, so that no rise depends on a chain of facts, any of which may be forgotten.
create trigger conversations_note_their_facts_sources after insert on conversation_facts begin
  insert or ignore into conversation_apps select new.conversation, app from fact_apps where fact = new.fact;
  insert or ignore into conversation_connections
  select new.conversation, connection from fact_connections where fact = new.fact;
  insert or ignore into conversation_facts select new.conversation, told from fact_facts where fact = new.fact;
end;

create trigger facts_rise_with_apps after update of classification on apps
when new.classification != old.classification begin
  update facts set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and id in (select fact from fact_apps where app = new.id);
end;

create trigger facts_rise_with_connections after update of classification on connections
when new.classification != old.classification begin
  update facts set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and id in (select fact from fact_connections where connection = new.id);
end;

create trigger facts_rise_with_facts after update of classification on facts
when new.classification != old.classification begin
  update facts set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and id in (select fact from fact_facts where told = new.id);
end;

create trigger conversations_rise_with_facts after update of classification on facts
when new.classification != old.classification begin
  update conversations set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and id in (select conversation from conversation_facts where fact = new.id);
end;
