-- What ties projects, feeds and corpora to runs, apps and items. A conversation and a build each name their project in
-- their record.

-- A run also belongs to the projects of the apps that it called, for as long as those are linked.
alter table runs add column project integer;

create trigger runs_join_their_project after update of conversation, subject on runs
when new.conversation not null or new.kind in ('interview', 'build') begin
  update runs set project = coalesce(
    (select record ->> 'project' from conversations where id = new.conversation),
    (select state ->> 'project' from builds where new.conversation is null and id = new.subject)
  ) where id = new.id;
end;

create trigger apps_join_their_builds_project after update of state on builds
when new.state ->> 'project' not null and old.state ->> '$.build.app' is null begin
  insert or ignore into project_apps (project, app)
  select p.id, a.id from projects p, apps a where p.id = new.state ->> 'project' and a.id = new.state ->> '$.build.app';
end;

create trigger items_rise_with_feeds after update of classification on feeds
when new.classification != old.classification begin
  update items set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and id in (select item from item_origins where feed = new.id);
end;

create trigger items_rise_with_corpora after update of classification on corpora
when new.classification != old.classification begin
  update items set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and id in (select item from item_origins where corpus = new.id);
end;
