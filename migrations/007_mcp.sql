-- The MCP clients that have called, each under the name that it gave itself.
create table mcp_clients (
  id integer primary key autoincrement,
  name text not null unique,
  -- The person's yes to its seeing `internal` data.
  sees_internal integer not null default 0,
  -- Whether an answer to one of its own prompts counts as the person's.
  trusts_prompts integer not null default 0,
  first_seen_at integer not null
) strict;

-- The drafts that clients work on.
create table mcp_drafts (
  app text primary key references apps on delete cascade on update cascade,
  client integer not null references mcp_clients on delete cascade,
  -- The live release against which the draft waits for the person's review, if it does.
  review_of text
) strict;
