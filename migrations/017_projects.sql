-- The folders that the person picked, and the projects in them.

create table project_folders (
  id integer primary key autoincrement,
  path text not null unique,
  -- For its projects that have none of their own.
  domain text,
  -- Why it could not be listed the last time.
  fault text
) strict;

-- A row is never deleted, so a directory that comes back has its id, domain and links again.
create table projects (
  id integer primary key autoincrement,
  path text not null unique,
  folder integer references project_folders on delete set null,
  -- Whether the directory was there the last time that its folder was listed.
  present integer not null default 1,
  -- What the file system knows the directory by, which a rename keeps.
  identity text,
  domain text,
  -- JSON: what git said last, which is shown until it has been asked again.
  status text
) strict;

create table project_apps (
  project integer not null references projects on delete cascade,
  app text not null references apps on delete cascade,
  primary key (project, app)
) strict;

-- The links of the apps in the trash, which they have again if they are restored.
create table project_trash (
  project integer not null references projects on delete cascade,
  trashed integer not null references trash on delete cascade
) strict;

create table project_connections (
  project integer not null references projects on delete cascade,
  connection integer not null references connections on delete cascade,
  primary key (project, connection)
) strict;
