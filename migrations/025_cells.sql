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

-- A run's error can quote its input, so the ledger's runs rise with their experiment.
create trigger runs_rise_with_their_experiment after update of classification on experiments
when new.classification != old.classification begin
  update runs set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and kind = 'lab' and subject = new.id;
end;
