-- The MCP servers that the person added. No value of an environment variable or header, and no token, is here.
create table connections (
  -- Never reused, as standing answers and bots name it.
  id integer primary key autoincrement,
  name text not null unique collate nocase,
  -- JSON: its command or address, and the names of its values.
  setup text not null,
  classification text not null,
  is_on integer not null default 1,
  -- Where the keychain has its values and its sign-in, if it has any.
  values_account text,
  tokens_account text,
  -- How it last fared. The fault is JSON.
  tried_at integer,
  fault text
) strict;

create table connection_tools (
  connection integer not null references connections on delete cascade,
  name text not null,
  -- JSON, as the server last described it, and the hash of that.
  definition text not null,
  hash text not null,
  -- The person's review, which counts only while the two hashes are the same.
  reviewed_hash text,
  reviewed_description text,
  is_read integer not null default 0,
  is_on integer not null default 1,
  -- A tool that has gone keeps what the person decided, in case it comes back.
  is_listed integer not null default 1,
  primary key (connection, name)
) strict;
-- Each turn counts and weighs every connection's tools, and need not read their definitions for that.
create index connection_tools_weighed on connection_tools (
  connection, is_listed, is_on, is_read, hash, reviewed_hash, octet_length(json_remove(definition, '$.output'))
);

-- Keychain entries that nothing uses. They wait here while the keychain is locked.
create table connection_erasures (account text primary key) strict;

-- The connections that a conversation has read.
create table conversation_connections (
  conversation integer not null references conversations on delete cascade,
  connection integer not null,
  primary key (conversation, connection)
) strict, without rowid;

create trigger conversations_rise_with_connections after update of classification on connections
when new.classification != old.classification begin
  update conversations set classification = new.classification
  where (new.classification = 'private_sensitive' or classification = 'low_sensitive')
    and id in (select conversation from conversation_connections where connection = new.id);
end;
