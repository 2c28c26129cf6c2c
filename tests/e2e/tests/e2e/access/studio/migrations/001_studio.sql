create table clients (id integer primary key, name text not null);
create table jobs (
  id integer primary key,
  name text not null,
  stage text not null default 'Quoted' check (stage in ('Quoted', 'Making', 'Finishing', 'Delivered')),
  client_id integer references clients,
  price money,
  due date,
  starts time text,
  agreed datetime,
  paid boolean not null default false,
  stars rating integer,
  site link text,
  photo image text,
  drawing file text,
  notes markdown text
);
create table tags (id integer primary key, name text not null unique);
create table job_tags (
  job_id integer not null references jobs on delete cascade,
  tag_id integer not null references tags on delete cascade,
  primary key (job_id, tag_id)
);

insert into clients (name) values ('Ada Moreno'), ('Lindqvist Brothers Restaurant Supplies');
insert into jobs (name, stage, client_id, price, due, paid, stars, site, notes) values
  ('Oak table', 'Quoted', 1, 240000, date('now'), false, 4, 'https://example.com/oak', 'Oil it **twice**.'),
  ('Twelve chairs with woven seats for the terrace', 'Making', 2, 1380000, date('now'), true, null, null, null),
  ('Bookcase', 'Delivered', 1, 95000, date('now', '-40 days'), true, 5, null, null);
insert into tags (name) values ('Hardwood');
insert into job_tags values (1, 1);
