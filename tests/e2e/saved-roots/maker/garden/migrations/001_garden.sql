create table beds (id integer primary key, name text not null unique);
create table plants (
  id integer primary key,
  name text not null,
  bed_id integer references beds on delete cascade,
  light text not null default 'Sun' check (light in ('Sun', 'Shade')),
  story multiline text,
  notes markdown text,
  waterings integer not null default 0,
  stars rating integer,
  height real,
  price money,
  edible boolean not null default false,
  sown date,
  bought datetime,
  waters_at time text,
  guide link text,
  nursery address text,
  photo image text,
  care file text,
  created_at datetime,
  updated_at datetime
);
create table tags (id integer primary key, name text not null unique);
create table plant_tags (
  plant_id integer not null references plants on delete cascade,
  tag_id integer not null references tags on delete cascade,
  primary key (plant_id, tag_id)
);
