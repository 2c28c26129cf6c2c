-- The corpora. Their index is in a database of its own, and holds nothing that cannot be made again.
create table corpora (
  id integer primary key autoincrement,
  name text not null,
  kind text not null,
  classification text not null,
  origin text not null,
  folder text not null unique,
  selection text not null,
  -- Of the folder when it was added, to tell it from another that has taken its name.
  identity text
) strict;

-- A corpus that was removed from within another, whose files must not pass to that one.
create table folders_left_out (
  corpus integer not null references corpora on delete cascade,
  inner_folder text not null,
  primary key (corpus, inner_folder)
) strict, without rowid;

-- What the person has said of single files.
create table entry_edits (
  corpus integer not null references corpora on delete cascade,
  path text not null,
  pruned integer,
  category text,
  tier text,
  primary key (corpus, path)
) strict, without rowid;

-- A conversation rises with the corpora that it has read.
create table conversation_corpora (
  conversation integer not null references conversations on delete cascade,
  corpus integer not null,
  primary key (conversation, corpus)
) strict, without rowid;

-- So does a fact that was learnt in one, and any conversation that is told the fact.
create table fact_corpora (
  fact integer not null references facts on delete cascade,
  corpus integer not null,
  primary key (fact, corpus)
) strict, without rowid;

create trigger facts_note_their_corpora after insert on facts begin
  insert into fact_corpora select new.id, corpus from conversation_corpora where conversation = new.conversation;
end;

create trigger conversations_note_their_facts_corpora after insert on conversation_facts begin
  insert or ignore into conversation_corpora select new.conversation, corpus from fact_corpora where fact = new.fact;
end;

create trigger readers_rise_with_corpora after update of classification on corpora
when new.classification != old.classification begin
  update conversations set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and id in (select conversation from conversation_corpora where corpus = new.id);
  update facts set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and id in (select fact from fact_corpora where corpus = new.id);
end;
