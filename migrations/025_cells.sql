-- What came of each run of an experiment. All of it has the experiment's classification.

create table cell_runs (
  id integer primary key,
  experiment integer not null references experiments on delete cascade,
  -- A hash of what decides the answer.
  key text not null,
  -- Its cost, time and verdicts.
  record text not null,
  unique (experiment, key)
) strict;

-- Apart, so that the grid reads none.
create table cell_transcripts (
  id integer primary key references cell_runs on delete cascade,
  transcript text not null
) strict;

create table experiment_confirmations (
  experiment integer not null references experiments on delete cascade,
  route text not null,
  confirmation text not null,
  primary key (experiment, route)
) strict;
