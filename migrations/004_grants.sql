-- What the person has let each app reach. It goes with the app's row, so the trash keeps none.
create table grants (
  app text not null references apps on delete cascade,
  -- Such as `host:api.example.com`.
  capability text not null,
  -- JSON: the capability as it was granted, to tell when a release widens it.
  terms text not null,
  -- The folder that was picked, or the cloud model that was confirmed.
  choice text,
  -- The person took it back.
  revoked integer not null default 0,
  granted_at integer not null,
  primary key (app, capability)
) strict;

-- The sites of the addresses that the person typed into an app.
create table granted_addresses (
  app text not null references apps on delete cascade,
  site text not null,
  granted_at integer not null,
  primary key (app, site)
) strict;

-- Which keys the keychain holds for apps. One with neither an app nor a place in the trash is yet to be erased.
create table app_keys (
  -- Partly random, so an app that reuses an id cannot come upon another's key.
  account text primary key,
  app text references apps on delete set null,
  trashed integer references trash on delete set null,
  name text not null,
  host text not null,
  unique (app, name, host)
) strict;

-- The tokens that an app has spent on the person's latest day.
create table app_tokens (
  app text primary key references apps on delete cascade,
  day text not null,
  tokens integer not null
) strict;
