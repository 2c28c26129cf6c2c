//! From a click or a key to its feedback and to its content, in every part of the window, on roots of three sizes.

use std::{
    fs,
    io::{self, Write},
    thread,
    time::Duration,
};

use serde_json::{from_value, json};
use whittle_e2e::{Window, World, wait_until};

use crate::{
    figures::{Row, Unit, median},
    loopback::{self, Connection},
    scale::{seed::seed, size::Size, wait_for_snapshots},
};

const TARGET: f64 = 100.0;
const TOURS: usize = 3;
/// Whittle loads the palette and Ask a second after it starts.
const STARTED: Duration = Duration::from_secs(2);
/// Between two steps. No person is quicker.
const PAUSE: Duration = Duration::from_millis(100);
const WORDS: usize = 300;
const EACH_WORD: Duration = Duration::from_millis(5);

/// In milliseconds.
struct Step {
    name: String,
    feedback: f64,
    content: f64,
}

pub fn everywhere() {
    let roots = Size::ALL.map(on_root);
    println!(
        "\n{:<30}{}",
        "To feedback, to content (ms)",
        Size::ALL.map(|size| format!("{:>14}  ", size.name())).concat()
    );
    for (number, Step { name, .. }) in roots[0].iter().enumerate() {
        let cells = roots.each_ref().map(|steps| {
            let Step { feedback, content, .. } = steps[number];
            format!("{feedback:>7.0}{content:>7.0} {}", if feedback > TARGET { '!' } else { ' ' })
        });
        println!("{name:<30}{}", cells.concat());
    }
    println!();
    for (size, steps) in Size::ALL.iter().zip(&roots) {
        let whittle = steps.iter().map(|step| step.feedback).fold(0.0, f64::max);
        let work = &format!("Slowest feedback, {} root", size.name());
        Row { work, unit: Unit::Milliseconds, whittle, peers: &[], target: TARGET }.print();
    }
}

fn on_root(size: Size) -> Vec<Step> {
    let mut world = World::headless();
    let _remote = seed(&world, size);
    let config = fs::read_to_string(world.root().config()).unwrap();
    let instant = config.lines().find(|line| line.starts_with("base_url")).unwrap();
    world.configure(&config.replace(instant, &format!("base_url = 'http://{}/v1'", loopback::serve(word_by_word))));
    world.add_display();
    let window = world.open_window();
    wait_for_snapshots(&world);
    let tours = [(); TOURS].map(|()| tour(&window));
    let of_all = |(number, step): (usize, &Step)| Step {
        name: step.name.clone(),
        feedback: median(tours.iter().map(|tour| tour[number].feedback)),
        content: median(tours.iter().map(|tour| tour[number].content)),
    };
    tours[0].iter().enumerate().map(of_all).collect()
}

/// The page is loaded afresh, so that no code or answer is at hand.
fn tour(window: &Window<'_>) -> Vec<Step> {
    window.script(
        "location.hash = '#/today'; window.stale = true;
         setTimeout(() => { localStorage.clear(); location.reload() }, 50)",
    );
    thread::sleep(STARTED);
    wait_until("the page to load", || window.script("return !window.stale") == true);
    window.wait_for_text("Where you left off");
    window.script(include_str!("measure.js"));
    window.script(include_str!("tour.js"));
    let names: Vec<String> = from_value(window.script("return steps.map((step) => step.name)")).unwrap();
    let take = |(number, name)| {
        thread::sleep(PAUSE);
        let times = window.script(&format!("return measure(steps[{number}])"));
        let [feedback, content] = from_value(times.clone()).unwrap_or_else(|_| panic!("{name}: {times}"));
        Step { name, feedback, content }
    };
    names.into_iter().enumerate().map(take).collect()
}

/// As fast as the quickest hosted models.
fn word_by_word(connection: &mut Connection) -> io::Result<()> {
    // Settings asks for the list of models, and must not wait for a whole answer.
    if loopback::posted(connection)?.is_none() {
        return Ok(());
    }
    let stream = connection.get_mut();
    stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n")?;
    for word in 1..=WORDS {
        let text = if word % 30 == 0 { "**food**.\n\n" } else { "and " };
        let choice =
            json!({ "index": 0, "delta": { "content": text }, "finish_reason": (word == WORDS).then_some("stop") });
        stream.write_all(format!("data: {}\n\n", json!({ "choices": [choice] })).as_bytes())?;
        thread::sleep(EACH_WORD);
    }
    stream.write_all(b"data: [DONE]\n\n")
}
