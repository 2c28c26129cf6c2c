//! Due dates as people type them.

use whittle_store::Code;

use crate::Desk;

fn day(desk: &Desk, typed: &str) -> String {
    let read = desk.inbox.read_commitment("", Some(typed)).unwrap_or_else(|error| panic!("{error}"));
    read.due.map_or("none".into(), |due| due.day.to_string())
}

#[test]
fn a_day_is_read_in_many_wordings() {
    let desk = Desk::new("en-GB");
    for (expected, wordings) in [
        ("2027-01-05", "yesterday|5/1/2027"),
        ("2027-01-06", "today|Tonight|EOD|wed|this afternoon|heute|6 Jan|the 6th"),
        ("2027-01-07", "tomorrow|tmrw|  By  Thursday |thurs|+1d|in a day|demain|tomorrow morning|tomorrow at 3pm"),
        (
            "2027-01-08",
            "fri|this friday|end of the week|Freitag|in two days|8/1|8.1.|Jan 8th|Fri 8 Jan|2027-01-08|Fri.",
        ),
        ("2027-01-09", "weekend|this weekend|sat|3 days"),
        ("2027-01-11", "next week|monday|next mon"),
        ("2027-01-15", "next friday|friday next week|15th|15 January|end of next week|15/01/27"),
        ("2027-01-20", "in 2 weeks|2w|in a fortnight|two weeks from now"),
        ("2027-01-31", "end of month|eom|end of January|31st"),
        ("2027-02-01", "next month|the 1st"),
        ("2027-02-06", "in a month"),
        ("2027-03-15", "15 March|March 15|15. März|the 15th of March|15 de marzo"),
        ("2028-01-02", "2 Jan"),
        ("2028-02-29", "29 Feb"),
        ("none", "|none|someday|No date"),
    ] {
        for typed in wordings.split('|') {
            assert_eq!(day(&desk, typed), expected, "{typed}");
        }
    }
}

#[test]
fn the_locale_decides_the_order_of_digits_and_where_a_week_ends() {
    let (british, american) = (Desk::new("en-GB"), Desk::new("en-US"));
    assert_eq!([day(&british, "3/4"), day(&american, "3/4")], ["2027-04-03", "2027-03-04"]);
    assert_eq!([day(&british, "next sunday"), day(&american, "next sunday")], ["2027-01-17", "2027-01-10"]);
    assert_eq!(day(&Desk::new("ja-JP"), "2027年3月4日"), "2027-03-04");
}

#[test]
fn what_is_no_day_is_refused_with_the_field_and_an_example() {
    let desk = Desk::new("de-DE");
    for typed in ["soon", "31 Feb", "32nd", "13/13", "in 99999 years", "by", "5", "next", "0000-01-01"] {
        let error = desk.inbox.read_commitment("Pay", Some(typed)).unwrap_err();
        assert_eq!((error.code, error.field.as_deref()), (Code::Invalid, Some("due")), "{typed}");
        assert!(error.message.contains(typed) && error.message.contains("dd.mm.yyyy"), "{error}");
    }
}

#[test]
fn a_date_is_taken_from_either_end_of_a_sentence() {
    let desk = Desk::new("en-GB");
    for (typed, text, due) in [
        ("Send the invoice on Friday", "Send the invoice", "2027-01-08"),
        ("Send the invoice, due by next friday.", "Send the invoice", "2027-01-15"),
        ("Call Tom tomorrow at 3 pm", "Call Tom at 3 pm", "2027-01-07"),
        ("Water the beans tomorrow morning", "Water the beans in the morning", "2027-01-07"),
        ("Dentist fri 14:30", "Dentist 14:30", "2027-01-08"),
        ("Dentist at 9 tomorrow", "Dentist at 9", "2027-01-07"),
        ("Dentist at 9 am tomorrow", "Dentist at 9 am", "2027-01-07"),
        ("Turn the heating on tomorrow", "Turn the heating on", "2027-01-07"),
        ("Renew passport in 2 weeks", "Renew passport", "2027-01-20"),
        ("Pay rent by the 1st", "Pay rent", "2027-02-01"),
        ("Tax return 31 Jan", "Tax return", "2027-01-31"),
        ("Book the table for Sat", "Book the table", "2027-01-09"),
        ("Ship it by 3/4", "Ship it", "2027-04-03"),
        ("Ship it 2027-03-04", "Ship it", "2027-03-04"),
        ("Finish the draft by the end of the month", "Finish the draft", "2027-01-31"),
        ("Monday: water the plants", "water the plants", "2027-01-11"),
        ("tomorrow buy milk", "buy milk", "2027-01-07"),
        ("Steuer abgeben bis Freitag", "Steuer abgeben", "2027-01-08"),
    ] {
        let read = desk.inbox.read_commitment(typed, None).unwrap();
        assert_eq!((read.text.as_str(), read.due.map(|due| due.day.to_string())), (text, Some(due.into())), "{typed}");
    }
}

#[test]
fn words_that_only_look_like_a_date_are_left_alone() {
    let desk = Desk::new("en-GB");
    let sentences = "Call Tom|Upgrade to 3.11|Read chapter 3/4|Sit in the sun|Type up the notes from Monday|Email May|\
        Friday night menu|Tomorrow|Book 3 days|Print it in 3D|Gym every Monday|Plan Ann's 21st|Enjoy the weekend|\
        Book the hotel for 3 days|Put the shelf on 2m|Upgrade to 3.11.2027|Tom, call me|Watch the day after tomorrow's news|\
        Today's paper|Run 5m|Port it for 3.11|Go over last Friday|Buy a gift for Tom|Keep an eye on Tom";
    for typed in sentences.split('|') {
        let read = desk.inbox.read_commitment(typed, None).unwrap();
        assert_eq!((read.text.as_str(), read.due), (typed, None));
    }
    let given = desk.inbox.read_commitment("Plan Friday", Some("tomorrow")).unwrap();
    assert_eq!((given.text.as_str(), given.due.unwrap().label.as_str()), ("Plan Friday", "Tomorrow"));
}

#[test]
fn any_sentence_keeps_some_of_its_own_words_and_a_shown_date_reads_back() {
    let words: Vec<_> =
        "in by the of end next this at 3 31st 999 years fri fri, may 29 feb pm 9:30 +2w é 読 : - , on week today"
            .split(' ')
            .collect();
    let (desk, mut random) = (Desk::new("en-US"), fastrand::Rng::with_seed(9));
    let mut dated = 0;
    for _ in 0..4000 {
        let typed: Vec<_> = (0..random.usize(1..7)).map(|_| words[random.usize(..words.len())]).collect();
        let typed = typed.join(" ");
        let read = desk.inbox.read_commitment(&typed, None).unwrap();
        assert!(!read.text.is_empty() && read.text.split(' ').all(|word| typed.contains(word)), "{typed}");
        if let Some(due) = read.due {
            assert_eq!(day(&desk, &due.date), due.day.to_string(), "{typed}");
            dated += 1;
        }
    }
    assert!(dated > 100);
}
