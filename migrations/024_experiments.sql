-- The Lab's experiments. What they are made of is in their folders.

create table experiments (
  id integer primary key autoincrement,
  -- Its folder's, in `lab/`. The row outlasts a folder that was moved away, in case it comes back.
  name text not null unique,
  -- Also in the folder, so that it is recognised when it has been renamed or copied by hand.
  key text not null unique,
  project integer references projects on delete set null,
  -- Its file can raise this, and never lower it.
  classification text not null,
  -- What it was opened from, such as a skill, so that opening that again comes back here.
  origin text unique
) strict;

-- A run of the Lab has its experiment as its subject, and belongs to that experiment's project.
create trigger runs_join_their_experiments_project after update of subject on runs when new.kind = 'lab' begin
  update runs set project = (select project from experiments where id = new.subject) where id = new.id;
end;

create trigger runs_move_with_their_experiment after update of project on experiments begin
  update runs set project = new.project where kind = 'lab' and subject = new.id;
end;
