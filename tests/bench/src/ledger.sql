-- `wanted` runs over 70 days and 20 apps. A quarter are Ask's, a dozen to a conversation, and one in 37 failed.
begin;
with recursive n(i) as (select 1 union all select i + 1 from n, wanted where i < total / 50)
insert into conversations (updated_at, working, classification, words, record)
  select 0, 0, 'internal', '', json_object('title', 'What did I spend on food in week ' || i || '?') from n;

with recursive n(i) as (select 1 union all select i + 1 from n, wanted where i < total),
  timed as (select i, i % 4 = 0 as asks, i % 37 = 0 as fails, unixepoch() * 1000 - (total - i) * (6000000000 / total) as at
    from n, wanted)
insert into runs
  (kind, title, channel, app, status, classification, route, model, tier, conversation,
   model_calls, input_tokens, output_tokens, started_at, ended_at, error)
select
  iif(asks, 'ask', iif(i % 4 = 1, 'schedule', 'call')),
  iif(asks, 'Ask', iif(i % 4 = 1, 'Fetch the new entries of every feed', 'entries.update')),
  iif(asks, 'ai', iif(i % 4 = 1, 'scheduled', 'mcp')),
  iif(asks, null, 'app-' || (i / 4 % 20)),
  iif(fails, 'failed', 'succeeded'),
  iif(asks, 'internal', null), iif(asks, 'lab', null), iif(asks, 'model-' || (i / 4 % 5), null), iif(asks, 'actor', null),
  iif(asks, 1 + i / 51, null), asks, asks * 4200, asks * 600, at, at + 1800,
  iif(fails, 'Could not reach feeds.test: it sent nothing for too long. Try again later.', null)
from timed;

insert into run_events (run, kind, name, detail, status, started_at, ended_at, error)
select id, value, iif(value = 'model', 'model', 'entries.list'),
  json_object('app', iif(value = 'call', coalesce(app, 'app-' || (runs.id / 4 % 20)), null), 'inputHash', hex(randomblob(16))),
  status, started_at, ended_at, error
from runs, (select value from json_each('["model", "tool", "call"]')) where kind = 'ask' or value = 'call';

insert into cost_runs select id, 21600000, 1, 1, 0, 0, 0, 4200, 0, 600 from runs where kind = 'ask';
insert into cost_days
  (day, route, model, kind, app, channel, source, background_tokens,
   amount, calls, estimated, unpriced, local, cut, input_tokens, cached_tokens, output_tokens)
select date(started_at / 1000, 'unixepoch') as day, route, model, kind, 'app-' || (id / 20 % 20) as used, channel, 0, 0,
  count(*) * 21600000, count(*), count(*), 0, 0, 0, sum(input_tokens), 0, sum(output_tokens)
from runs where kind = 'ask' group by day, model, used;
commit;
