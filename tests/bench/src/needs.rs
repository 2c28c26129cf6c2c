//! Needs you, with the items and tasks of ten busy years.

use rusqlite::Connection;
use whittle_api::{Client, commands::Needs, wire::Channel};
use whittle_e2e::World;

use crate::figures::{Row, Unit, in_turns, timed};

const TARGET: f64 = 10.0;

/// Of 100,000 items, 100 are open. The rest are done tasks, which retention keeps with their conversations.
const FILL: &str = "
    create temp table n as with recursive n(i) as (select 1 union all select i + 1 from n where i < 100000) select i from n;
    insert into conversations (id, updated_at, working, classification, words, record)
    select i, i, false, 'internal', '', '{}' from n where i % 1000;
    insert into items (bot, raiser_name, title, why, source_name, title_key, classification, untrusted, raised_at,
                       conversation, started_at, done_at)
    select i % 4 + 1, 'Inbox', 'Pay invoice ' || i, 'It is due on Friday.', 'Mail', 'pay invoice ' || i, 'internal', true, i,
           iif(i % 1000, i, null), iif(i % 1000, i, null), iif(i % 1000, i, null)
    from n";

pub fn with_years_of_items() {
    let world = World::headless();
    world.json(&["needs"]);
    Client::stop(&world.root()).unwrap();
    Connection::open(world.root().database()).unwrap().execute_batch(FILL).unwrap();
    let _host = world.serve();
    let mut client = world.client(Channel::User);
    let mut list = || {
        let (needs, took) = timed(|| client.call(Needs {}).unwrap());
        assert_eq!(needs.len(), 100);
        took
    };
    let (work, whittle) = ("Needs you by socket, 100 open of 100,000 items", in_turns(9, 1, [&mut list])[0]);
    Row { work, unit: Unit::Milliseconds, whittle, peers: &[], target: TARGET }.print();
}
