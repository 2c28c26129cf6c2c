create table workflows (
  id integer primary key autoincrement,
  name text not null unique collate nocase,
  definition text not null,
  -- Its fingerprint when the person allowed its flows of data.
  allowed_flows text
) strict;

-- The pages that show a workflow as a form.
create table workflow_pages (
  workflow integer not null references workflows on delete cascade,
  app text not null references apps on delete cascade,
  path text not null,
  primary key (workflow, app, path)
) strict;

create table workflow_runs (
  run integer primary key references runs on delete cascade,
  workflow integer not null references workflows on delete cascade,
  -- The definition as it was, the parameters, and each step's state and result.
  record text not null,
  resumed_as integer,
  -- One of its apps was removed while it ran, so it keeps no values.
  emptied integer not null default 0
) strict;
create index workflow_runs_by_workflow on workflow_runs (workflow);

-- A run's record holds values of the apps that its steps called.
create trigger workflow_runs_go_with_apps after delete on apps begin
  update workflow_runs set emptied = 1
  where old.id in (select value ->> 'app' from json_each(record, '$.definition.steps'));
  -- None of them can be resumed, so none needs the person.
  update runs set acknowledged = 1
  where id in (select run from workflow_runs where emptied) and status in ('running', 'failed');
  delete from workflow_runs where emptied and (select status from runs where id = run) <> 'running';
end;

create trigger workflow_runs_stay_empty after update on workflow_runs when new.emptied begin
  update workflow_runs set record = json_set(record, '$.parameters', json('{}'), '$.steps', json((
    select json_group_array(json_remove(value, '$.result', '$.note')) from json_each(record, '$.steps'))))
  where run = new.run;
end;

-- The last few calls, with their values, from which a workflow can be made.
create table recent_calls (
  id integer primary key autoincrement,
  at integer not null,
  channel text not null,
  run integer,
  app text not null references apps on delete cascade,
  operation text not null,
  input text not null,
  result text not null
) strict;
