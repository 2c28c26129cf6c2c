create table habits (
  id integer primary key,
  name text not null,
  paused boolean not null default false,
  remind_at text,
  constraint "Write the time like 08:30 or 20:00."
    check (remind_at glob '[01][0-9]:[0-5][0-9]' or remind_at glob '2[0-3]:[0-5][0-9]')
);

create table ticks (
  id integer primary key,
  habit_id integer not null references habits on delete cascade,
  day date not null default current_date,
  unique (habit_id, day)
);
