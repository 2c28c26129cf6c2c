//! The spellings of a cadence.

use whittle_store::{Cadence, Code};

#[test]
fn a_cadence_is_put_in_words_and_survives_being_stored() {
    for (text, words) in [
        ("30 minutes", "Every 30 minutes"),
        ("Every 120 mins", "Every 2 hours"),
        ("hourly", "Every hour"),
        ("14 days", "Every 2 weeks"),
        ("daily", "Every day at 09:00"),
        ("7:05", "Every day at 07:05"),
        ("friday 17:00", "Fridays at 17:00"),
        ("every Thu, Mondays and tues at 20:00, 8:00", "Mondays, Tuesdays and Thursdays at 08:00 and 20:00"),
        ("weekdays 08:30", "Weekdays at 08:30"),
        ("sat sun 10:00", "Weekends at 10:00"),
        ("day 1 09:00", "Day 1 of each month at 09:00"),
        ("last day 18:00", "The last day of each month at 18:00"),
    ] {
        let cadence: Cadence = text.parse().unwrap();
        assert_eq!(cadence.words(), words);
        assert_eq!(cadence.to_string().parse(), Ok(cadence));
    }
}

#[test]
fn a_wrong_cadence_is_refused_with_the_fix() {
    for (text, advice) in [
        ("", "Write it like"),
        ("sometimes", "Write it like"),
        ("*/5 * * * *", "Write it like"),
        ("2 hours 09:00", "Write it like"),
        ("3 months", "Write it like"),
        ("0 minutes", "from 1 minute"),
        ("30 seconds", "from 1 minute"),
        ("4000000000 weeks", "366 days"),
        ("friday 24:00", "00:00 to 23:59"),
        ("friday 5:00pm", "00:00 to 23:59"),
        ("day 32 09:00", "1 to 31"),
    ] {
        let error = text.parse::<Cadence>().unwrap_err();
        assert!(error.code == Code::Invalid && error.message.contains(advice), "{text}: {error}");
    }
}
