-- Money is in billionths of a US dollar, and a day is the person's own. Nothing here refers to the ledger's rows,
-- so pruning it changes no total.

create table cost_days (
  day text not null,
  route text not null,
  model text not null,
  -- The kind of run, the app and the asker. '' and 0 stand for none, as they are part of the key.
  kind text not null,
  app text not null,
  channel text not null,
  source integer not null,
  -- What counts towards the daily cap on background work, with what is set aside for calls under way.
  background_tokens integer not null,
  amount integer not null,
  calls integer not null,
  estimated integer not null,
  unpriced integer not null,
  local integer not null,
  cut integer not null,
  input_tokens integer not null,
  cached_tokens integer not null,
  output_tokens integer not null,
  primary key (day, route, model, kind, app, channel, source)
) strict, without rowid;

create table cost_runs (
  run integer primary key,
  amount integer not null,
  calls integer not null,
  estimated integer not null,
  unpriced integer not null,
  local integer not null,
  cut integer not null,
  input_tokens integer not null,
  cached_tokens integer not null,
  output_tokens integer not null
) strict;

-- The person's own prices, which win over the shipped table.
create table prices (
  provider text not null,
  model text not null,
  -- JSON.
  rates text not null,
  day text not null,
  primary key (provider, model)
) strict, without rowid;

-- What a provider charged for some days. A route's lines never overlap.
create table bill_lines (
  route text not null,
  first_day text not null,
  last_day text not null,
  amount integer not null,
  primary key (route, first_day)
) strict, without rowid;

-- What the person has been told, so that they are told once.
create table budget_alerts (
  budget text not null,
  -- The first day of its month, or its day.
  day text not null,
  ceiling integer not null,
  spent integer not null,
  dismissed integer not null default 0,
  primary key (budget, day, ceiling, spent)
) strict, without rowid;
