-- What years of use leave beside the ledger, in proportion to its runs. The amounts in the comments are a large root's.
begin;
create temp table n (i integer primary key, at integer);
with recursive numbers (i) as (select 1 union all select i + 1 from numbers, amounts where i < max(runs / 5, messages * 2))
insert into n select i, unixepoch() * 1000 - i * 120000000000 / (select runs from amounts) / 20 from numbers;

-- The first conversation is the long one, and the latest. Each of the others has 10 messages.
update conversations set
  updated_at = (select at from n where i = id),
  words = lower(record ->> 'title'),
  record = json_patch(record, json_object(
    'speaker', 'Ask', 'model', 'lab:model', 'tier', 'actor', 'untrusted', json('false'), 'confirmed', json('{}'),
    'entries', iif(id = 1, (select messages from amounts), 10) / 2 * 3,
    'unwatched', json('false'), 'can_retry', json('false'), 'can_resume', json('false')));
with turns as (
  select id, i, updated_at, case i % 3
    when 1 then 'What did I spend on groceries in week ' || (id + i) || '?'
    when 2 then 'You spent **£' || (i % 300) || '** that week.' || replace(printf('%8s', ''), ' ', ' Most of it went on the weekly shop.')
  end as text
  from conversations cross join n on i <= record ->> 'entries')
insert into conversation_entries
select id, i, updated_at, lower(text), case i % 3
  when 1 then json_object('kind', 'person', 'text', text, 'chips', json('[]'))
  when 2 then json_object('kind', 'answer', 'text', text, 'cut', json('false'))
  else json_object('kind', 'end', 'run', i / 3 * 4, 'model', 'lab:model')
end from turns;
-- The model has heard all of the long one, so the next turn has to shorten it.
insert into conversation_contexts
select 1, json_object(
  'conversation', json_object('messages', json_group_array(iif(number % 3 = 1,
    json_object('role', 'user', 'text', said ->> 'text'),
    json_object('role', 'assistant', 'text', said ->> 'text', 'calls', json('[]'))) order by number)),
  'seen', json_object('entries', max(number), 'attached', json('[]')))
from conversation_entries where conversation = 1 and number % 3;

-- 10,000 approvals.
insert into approvals (run, app, release, operation, input_hash, asked_at, expires_at, answer)
select id, app, 'release', 'entries.update', hex(id), started_at, started_at + 600000, '{"kind":"approved","place":"window"}'
from runs, amounts where id % 20 in (2, 3) and id <= runs;

-- 10,000 items. 100 are open, 1,000 are tasks of which 20 are unfinished, and the rest were hidden or cleared.
insert into items (bot, raiser_name, title, why, source_name, title_key, classification, untrusted, raised_at,
                   hidden_at, cleared_at, conversation, started_at, done_at)
select bots.id, name, 'Pay invoice ' || i, 'It is due on Friday.', 'Mail', 'pay invoice ' || i, 'internal', true, at,
  iif(i % 10 = 2, at, null), iif(i % 10 > 2 or i % 10 = 1 and i % 100 > 1, at, null),
  iif(i % 10, null, i / 10 + 1), iif(i % 10, null, at), iif(i % 10 = 0 and i % 500, at, null)
from amounts, n cross join bots on bots.id = i % (select count(*) from bots) + 1 where i <= runs / 10;
update conversations set record = json_set(record, '$.task', items.id) from items where conversation = conversations.id;

-- A month of hourly check-ins for each bot, and the 200 firings that a schedule keeps.
insert into check_ins (bot, at, by_hand, outcome, text)
select id, unixepoch() * 1000 - i * 3600000, false, 'quiet', 'Nothing was raised.'
from bots, n where i <= 720 order by i desc;
insert into firings (schedule, cause, outcome, count, at, ended_at)
select id, 'person', 'succeeded', 1, at, at + 5 from schedules, n where i <= 200 order by i desc;

-- 5,000 commitments and as many captures. 100 of each are open.
insert into commitments (text, notes, due, project, done_at)
select 'Send report ' || i, '', date('now', (i / 50 % 30 - 5) || ' days'), i % 3 + 1, iif(i % 50, at, null)
from amounts, n where i <= runs / 20;
insert into captures (text, classification, at, filed, filed_at)
select 'Look into idea ' || i, 'internal', at, iif(i % 50, '{"as":"idea"}', null), iif(i % 50, at, null)
from amounts, n where i <= runs / 20;

-- Facts and lessons have limits, which a large root nearly reaches.
insert into facts (text, classification, at)
select 'Likes tea number ' || i, 'internal', at from amounts, n where i <= min(runs / 1000, 90);
insert into lessons (cues, advice, status, at)
select 'chart month cue' || i, 'Group by month in SQL, as in case ' || i || '.', 'confirmed', at
from amounts, n where i <= min(runs / 200, 490);

-- 200 builds and 2,000 changes, copied from the first of each. Cases and turns have limits, which a large root reaches.
insert into builds (id, state, open)
select i, json_set(state, '$.build.id', i), open from amounts, n, builds where id = 1 and i between 2 and runs / 500;
insert into changes (id, state, open)
select last + i, json_set(state, '$.change.id', last + i, '$.change.app', 'app-' || (i % max(runs / 500, 8))), open
from amounts, n, changes, (select max(id) as last from changes) where id = 1 and i <= runs / 50;
insert into cases (app, classification, read_web, model, mistake, problem, repair, at, scene)
select app, classification, read_web, model, mistake, problem, repair, n.at, scene
from amounts, n, cases where id = 1 and i < min(runs / 100, 200);
insert into engineer_turns (run, app, kind, subject, title, topics, at)
select run, app, kind, i, title, topics, n.at
from amounts, n, engineer_turns where id = 2 and i <= min(runs / 50, 2000);
insert into servings (turn, lesson, why, outcome)
select turn.id, lessons.id, '{"cues":["chart","month"],"mistake":null}', 'avoided'
from engineer_turns as turn join lessons on lessons.id - turn.id % 400 between 1 and 3;

-- 400 older entries for each feed, without their notes in the library.
insert into research_entries (name, feed, state, classification, title, link, published, summary, arrived_at, filed_at)
select 'older-' || id || '-' || i, id, 'filed', classification, 'Older entry ' || i, 'https://example.com/' || i,
  day, printf('%.300c', 'x'), day, day
from (select i, (unixepoch() - i * 86400) * 1000 as day from n where i <= 400 order by i desc) cross join feeds;
commit;
