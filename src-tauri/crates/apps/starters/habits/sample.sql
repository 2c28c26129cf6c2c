insert into habits (id, name, remind_at) values (1, 'Walk outside', null), (2, 'Read ten pages', '08:00');
insert into ticks (habit_id, day) values (1, date('now')), (1, date('now', '-1 day')), (2, date('now', '-3 days'));
