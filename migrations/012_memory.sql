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

create trigger facts_note_their_apps after insert on facts begin
  insert into fact_apps select new.id, app from conversation_apps where conversation = new.conversation;
end;

create trigger facts_rise_with_apps after update of classification on apps
when new.classification != old.classification begin
  update facts set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and id in (select fact from fact_apps where app = new.id);
end;
