//! Finding, paging, renaming and deleting conversations.

use whittle_scripted_model::Turn;
use whittle_store::Code;

use crate::world::*;

#[test]
fn a_search_looks_in_titles_and_in_what_was_said_whatever_the_case_or_accents() {
    let world = World::new([Turn::text("You spent 100% of it at the Café Zürich."), Turn::text("None.")]);
    let [food, plants] = ["Food in March?", "Thirsty plants?"].map(|text| world.turn(None, text, &plain()).id);
    world.ask.rename(plants, " Garden\nnotes ").unwrap();
    let found = |text| world.ask.list(Some(text), None, None).unwrap();
    let ids = |text| Vec::from_iter(found(text).iter().map(|found| found.conversation.id));
    assert_eq!(
        [ids(""), ids("GARDEN NOTES"), ids("%"), ids("absent")],
        [vec![plants, food], vec![plants], vec![food], vec![]]
    );
    assert_eq!(found("cafe zur")[0].excerpt.as_deref(), Some("…of it at the Café Zürich."));
    assert_eq!(world.ask.rename(food, " ").unwrap_err().code, Code::Invalid);
}

#[test]
fn a_long_thread_is_paged_from_either_end() {
    let world = World::new([Turn::text("Hello.")]);
    let id = world.turn(None, "Hi", &plain()).id;
    world.sql(
        "with recursive n (number) as (select 4 union all select number + 1 from n where number < 2000)
         insert into conversation_entries select conversation, n.number, at, words, said
         from n, conversation_entries as first where first.number = 1;
         update conversations set record = json_set(record, '$.entries', 2000)",
    );
    let page = |before, after| {
        let page = world.ask.thread(id, before, after, Some(50)).unwrap();
        (page.entries.first().map(|entry| entry.number), page.entries.len(), page.earlier, page.later)
    };
    assert_eq!(page(None, None), (Some(1951), 50, true, false));
    assert_eq!(page(Some(1951), None), (Some(1901), 50, true, true));
    assert_eq!(page(Some(11), None), (Some(1), 10, false, true));
    assert_eq!(page(None, Some(1990)), (Some(1991), 10, true, false));
    assert_eq!(page(None, Some(2000)), (None, 0, true, false));
}

#[test]
fn deleting_a_conversation_stops_it_and_leaves_none_of_it() {
    let world = World::new([read("notes"), send()]);
    let id = world.start("Write");
    world.question();
    world.ask.delete(id).unwrap();
    world.until(|| (world.ask.running() == 0).then_some(()));
    assert!(world.gate.approvals.pending().is_empty());
    assert_eq!(world.ask.get(id).unwrap_err().code, Code::NotFound);
    for table in ["entries", "contexts", "apps"] {
        let count = format!("select count(*) from conversation_{table}");
        assert_eq!(world.store.db.lock().query_row(&count, [], |row| row.get(0)), Ok(0));
    }
}
