-- Whether a call in the run failed or was tried again, whatever became of the run.
alter table runs add column snagged integer not null default 0;
-- Whether the collector took it. Null until that is settled.
alter table runs add column delivered integer;

create index runs_by_kind on runs (kind);
create index runs_with_problems on runs (id) where status in ('failed', 'unknown') or snagged;

-- The person's no is not a failure: not of the wait for it, of the call, or of the tool that made the call.
create trigger runs_snag_on_failure after update of status on run_events
when new.status = 'failed' and new.kind <> 'approval' and not exists (
  select 1 from run_events where run = new.run and id >= new.id and detail ->> '$.allowedBy.kind' = 'denied'
) begin
  update runs set snagged = 1 where id = new.run;
end;

create trigger runs_snag_on_retry after insert on run_events when new.kind = 'retry' or new.status = 'failed' begin
  update runs set snagged = 1 where id = new.run;
end;

-- The apps that each run belongs to or called.
create table run_apps (
  run integer not null references runs on delete cascade,
  app text not null,
  -- The app's classification when it was removed, so that a later app of the same id cannot lower it.
  was text,
  primary key (run, app)
) strict, without rowid;
create index run_apps_by_app on run_apps (app);

create trigger run_apps_follow_runs after insert on runs when new.app not null begin
  insert or ignore into run_apps (run, app) values (new.id, new.app);
end;

create trigger run_apps_follow_events after insert on run_events when new.detail ->> 'app' not null begin
  insert or ignore into run_apps (run, app) values (new.run, new.detail ->> 'app');
end;

create trigger run_apps_follow_renames after update of id on apps begin
  update or ignore run_apps set app = new.id where app = old.id and was is null;
end;

create trigger run_apps_outlive_apps after delete on apps begin
  update run_apps set was = old.classification where app = old.id and was is null;
end;

-- The proposals that the person does not want to see again.
create table dismissed_friction (key text primary key) strict, without rowid;

-- One row: how far the sending of runs to a collector has come.
create table otlp (
  -- Makes this root's trace ids its own.
  salt text not null,
  -- Null while it is off.
  endpoint text,
  -- No run up to this id is left to send.
  settled integer not null default 0,
  sent integer not null default 0,
  dropped integer not null default 0,
  sent_at integer,
  -- What went wrong with the last request.
  problem text
) strict;
insert into otlp (salt) values (lower(hex(randomblob(16))));
