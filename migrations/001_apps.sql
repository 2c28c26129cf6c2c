-- Times throughout are milliseconds since 1970.

-- One row per app id in use. The live release is stored in the app's own database;
-- `listing` is a copy of what lists show, so that they need not open every app.
create table apps (
  id text primary key,
  classification text not null,
  created_at integer not null,
  -- Null until the first activation.
  listing text,
  -- The folder that the person chose for its workspace. Null while that is in the root.
  workspace text,
  -- Also written in the workspace, to know it by. Null until there has been one.
  workspace_key text
) strict;
create index apps_calling_others on apps (id) where listing -> '$.capabilities.apps[0]' not null;

-- Removed apps. Each one's folder is `trash/FOLDER` in the root.
create table trash (
  number integer primary key autoincrement,
  folder text not null,
  removed_at integer not null,
  -- While the folder is on its way to or from `apps/`, its name there. After a crash it ends up in the trash.
  in_transit text,
  -- Its row of `apps`.
  id text not null,
  classification text not null,
  created_at integer not null,
  listing text not null,
  workspace text,
  workspace_key text
) strict;

-- One row.
create table backups (
  -- Tells this root's backups from another's in the same folder.
  root_key text not null,
  folder text,
  last_at integer,
  tried_at integer,
  -- Why the last try failed, or what it left out.
  failure text
) strict;
insert into backups (root_key) values (lower(hex(randomblob(8))));
