-- A failure and its repair. It holds the person's request and their app's source, so it leaves with the app.
create table cases (
  id integer primary key autoincrement,
  app text not null references apps on delete cascade,
  classification text not null,
  read_web integer not null,
  model text not null,
  -- The problem without the app's own words, which is the same wherever the mistake is made.
  mistake text not null,
  -- As the model read it, and the diff that it went away with.
  problem text not null,
  repair text not null,
  at integer not null,
  -- JSON: the request and the source as the turn found it. Null if they were too large to keep.
  scene text
) strict;
create index cases_by_app on cases (app);
create index cases_by_mistake on cases (mistake);

-- Any route may be sent these, so they hold nothing of the person's, and outlive their cases.
create table lessons (
  id integer primary key autoincrement,
  -- The words that call it up, with a space between them.
  cues text not null,
  advice text not null,
  status text not null check (status in ('provisional', 'confirmed', 'retired')),
  -- The model that distilled it. The person wrote one that has none.
  model text,
  read_web integer not null default 0,
  mistake text,
  from_case integer references cases on delete set null,
  replaced_by integer references lessons on delete set null,
  at integer not null
) strict;
create index lessons_by_case on lessons (from_case);

-- A lesson is replaced and never edited, so its words need no trigger for updates.
create virtual table lesson_search using fts5 (cues, tokenize = 'porter unicode61 remove_diacritics 2');
create trigger lessons_are_indexed after insert on lessons begin
  insert into lesson_search (rowid, cues) values (new.id, new.cues);
end;
create trigger lessons_leave_the_index after delete on lessons begin
  delete from lesson_search where rowid = old.id;
end;

-- One row.
create table lesson_settings (serving integer not null) strict;
insert into lesson_settings values (1);

-- What each of the engineer's turns was given.
create table engineer_turns (
  id integer primary key autoincrement,
  run integer not null,
  app text not null references apps on delete cascade,
  -- `build` or `change`, and its id.
  kind text not null,
  subject integer not null,
  title text not null,
  -- JSON: the names of the reference's topics.
  topics text not null default '[]',
  at integer not null
) strict;
create index engineer_turns_by_subject on engineer_turns (kind, subject);
create index engineer_turns_by_app on engineer_turns (app);

create table servings (
  id integer primary key,
  turn integer not null references engineer_turns on delete cascade,
  lesson integer not null references lessons on delete cascade,
  -- JSON.
  why text not null,
  -- Null until it is known.
  outcome text,
  unique (turn, lesson)
) strict;
create index servings_by_lesson on servings (lesson);

create table replays (
  id integer primary key autoincrement,
  lesson integer not null references lessons on delete cascade,
  -- JSON, with counts alone.
  result text not null
) strict;
create index replays_by_lesson on replays (lesson);
