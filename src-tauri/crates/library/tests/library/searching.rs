use whittle_library::*;
use whittle_store::Code;

use crate::Shelf;

#[test]
fn a_title_comes_before_words_that_stand_together_and_those_before_scattered_ones() {
    let mut files = vec![
        ("a.md", "# Diary\nThe starter motor failed, and so we had sourdough for lunch."),
        ("b.md", "# Monday\nThe motor failed, and so we had to feed the sourdough starter."),
        ("c.md", "# Sourdough starter\nFeed it daily."),
    ];
    files.extend(["d.md", "e.md", "f.md", "g.md", "h.md"].map(|name| (name, "Nothing about bread.")));
    let shelf = Shelf::of_notes(&files);
    assert_eq!(shelf.found("sourdough starters"), "c.md b.md a.md");
    assert_eq!(shelf.found("\"sourdough starter\""), "c.md b.md");
    assert_eq!(shelf.found("sourdough -motor"), "c.md");
    assert_eq!(shelf.found("sourdough -\"starter motor\""), "c.md b.md");
    assert_eq!(shelf.found("lun*"), "a.md");
    assert_eq!(shelf.found("lun"), "");
}

#[test]
fn the_first_hits_of_many_are_the_same_however_few_are_asked_for() {
    let (shelf, mut random) = (Shelf::new(&[]), fastrand::Rng::with_seed(9));
    let words = ["red", "green", "blue", "grey", "pink", "teal", "gold", "plum"];
    for number in 0..450 {
        let text: Vec<_> = (0..random.usize(8..24)).map(|_| words[random.usize(..words.len())]).collect();
        shelf.write(&format!("notes/{number}.txt"), text.join(" "));
    }
    shelf.add("notes", None, None);
    for text in ["red", "red green", "blue grey", "pink teal gold", "plum red blue", "green gol*"] {
        let found = |limit| {
            let search = LibrarySearch { text: text.into(), limit: Some(limit), ..Default::default() };
            let found = shelf.library.search(&search).unwrap();
            (found.hits.into_iter().map(|hit| hit.entry.path).collect::<Vec<_>>(), found.total)
        };
        let (all, total) = found(500);
        assert!(total > 200 && all.len() == total as usize, "{text}");
        (0..3).for_each(|limit| assert_eq!(found(limit), (all[..limit as usize].to_vec(), total), "{text}"));
    }
}

#[test]
fn every_script_is_found_and_marked() {
    let cases = [
        ("Die Bäckerei an der Straße", "backerei STRASSE", "Die [Bäckerei] an der [Straße]"),
        ("明日は東京都で会議があります。", "東京", "明日は[東京]都で会議があります。"),
        ("我喜欢猫和狗", "猫", "我喜欢[猫]和狗"),
        ("データベースの設計", "ﾃﾞｰﾀ", "[データ]ベースの設計"),
        ("도서관에서 책을 읽다", "도서관", "[도서관]에서 책을 읽다"),
        ("ฉันชอบกินข้าวผัดมาก", "ข้าวผัด", "ฉันชอบกิน[ข้าวผัด]มาก"),
        ("Привет, МИР", "мир", "Привет, [МИР]"),
        ("قرأت الكِتَاب أمس", "كتاب", "قرأت [الكِتَاب] أمس"),
        ("שָׁלוֹם עולם", "שלום", "[שָׁלוֹם] עולם"),
        ("यह हिन्दी भाषा है", "हिन्दी", "यह [हिन्दी] भाषा है"),
        ("Η οδός Ερμού", "ΟΔΟΣ", "Η [οδός] Ερμού"),
        ("From C to C++ and back", "c++", "From C to [C++] and back"),
    ];
    let shelf = Shelf::new(&[]);
    cases.iter().enumerate().for_each(|(at, (text, ..))| shelf.write(&format!("notes/{at}.txt"), text));
    shelf.add("notes", None, None);
    for (at, (_, typed, shown)) in cases.iter().enumerate() {
        assert_eq!((shelf.found(typed), shelf.snippet(typed)), (format!("{at}.txt"), shown.to_string()));
    }
    assert_eq!(shelf.found("京東"), "");
}

#[test]
fn a_snippet_shows_where_the_words_meet_however_deep_that_is() {
    let filler = "A kestrel hovered over nothing much. ".repeat(5_000);
    let shelf = Shelf::of_notes(&[("long.txt", &format!("{filler}Then a kestrel took a vole. {filler}"))]);
    let snippet = shelf.snippet("vole kestrel");
    assert!(snippet.contains("[kestrel] took a [vole]") && snippet.len() < 300, "{snippet}");
}

#[test]
fn an_unfinished_word_finds_something_at_every_letter() {
    let shelf = Shelf::of_notes(&[("a.md", "We were baking in the garden"), ("b.md", "A gardenia")]);
    let typed = |text: &str| {
        let search = LibrarySearch { text: text.into(), typing: Some(true), ..Default::default() };
        shelf.library.search(&search).unwrap().hits.into_iter().map(|hit| hit.entry.path).collect::<Vec<_>>()
    };
    (2..=6).for_each(|length| assert_eq!(typed(&"baking"[..length]), ["a.md"], "{length}"));
    assert_eq!(typed("garden"), ["a.md", "b.md"]);
    assert_eq!(typed("garden "), ["a.md"]);
}

#[test]
fn a_prefix_is_taken_as_it_was_typed_and_not_as_its_stem() {
    let shelf = Shelf::of_notes(&[("a.md", "An async polygon, copied"), ("b.md", "Asian police prevent parsley")]);
    for typed in ["poly*", "Asy*", "copy*", "async_poly*", "an asy*", "\"async poly*\""] {
        assert_eq!(shelf.found(typed), "a.md", "{typed}");
    }
    assert_eq!(["pres*", "parse*", "polic* -poly*"].map(|typed| shelf.found(typed)), ["", "", "b.md"]);
    assert_eq!(shelf.snippet("poly* copy*"), "An async [polygon], [copied]");
}

#[test]
fn any_typed_query_is_safe() {
    let shelf = Shelf::of_notes(&[("a.md", "near or and not title body 東 é ½"), ("b.rs", "pub fn near() {}")]);
    assert_eq!(shelf.found("NEAR(title: OR ^body) AND NOT"), "a.md");
    let pieces = r#"" ' * - ( ) { } : :: ^ + # , . \ % _ ; -- NEAR OR AND NOT title body poly é 東 ½ ﷺ İ ー “ ” 🙂 c"#
        .split(' ');
    let pieces: Vec<_> = pieces.chain([" ", " ", "\0", "\n", "\u{301}", "\u{202e}", "\u{200d}"]).collect();
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..1_500 {
        let text: String = (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let search = LibrarySearch { text: text.clone(), typing: Some(random.bool()), ..Default::default() };
        shelf.library.search(&search).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert!(marks(&text, &text).iter().all(|mark| text.get(mark.clone()).is_some()));
    }
    let long = LibrarySearch { text: "a ".repeat(100_000), ..Default::default() };
    assert_eq!(shelf.library.search(&long).unwrap_err().code, Code::Limit);
}

#[test]
fn a_public_name_finds_its_definition_first() {
    let shelf = Shelf::of_notes(&[
        ("README.md", "# parse_config\nCall parse_config, and then parse_config again. A Client can send."),
        ("src/lib.rs", "// Settings.\n\npub fn parse_config(text: &str) -> u32 { 1 }\n"),
        ("pkg/net.py", "class Client:\n    def send(self, data):\n        pass\n"),
    ]);
    let first = |text| shelf.hits(text).into_iter().map(|hit| (hit.entry.path, hit.line)).next().unwrap();
    assert_eq!(first("parse_config"), ("src/lib.rs".into(), Some(3)));
    assert_eq!(first("notes::parse_config()"), ("src/lib.rs".into(), Some(3)));
    assert_eq!(shelf.found("Server.send"), "");
    assert_eq!(first("Client.send"), ("pkg/net.py".into(), Some(2)));
    assert!(shelf.snippet("parse_config").contains("[parse_config](text: &str)"));
}

#[test]
fn a_pattern_has_the_tier_of_its_front_matter_or_its_folder_until_the_person_says_otherwise() {
    let shelf =
        Shelf::new(&[("p/core/a.md", "retry"), ("p/core/b.md", "---\ntier: proven\n---\nretry"), ("p/c.md", "retry")]);
    assert_eq!(shelf.add("p", Some(CorpusKind::Patterns), None).tiers, ["core", "proven"]);
    let of_tier = |tier: &str| {
        let search = LibrarySearch { text: "retry".into(), tier: Some(tier.into()), ..Default::default() };
        shelf.library.search(&search).unwrap().hits.into_iter().map(|hit| hit.entry).collect::<Vec<_>>()
    };
    let [entry] = &of_tier("core")[..] else { panic!() };
    for (tier, proven) in [("Proven", 2), ("", 1)] {
        let edit = EntryEdit { tier: Some(tier.into()), ..Default::default() };
        shelf.library.edit_entries(std::slice::from_ref(&entry.id), &edit).unwrap();
        assert_eq!(of_tier("proven").len(), proven);
    }
}

#[test]
fn a_file_is_found_however_it_was_saved() {
    let text = "---\ntitle: Café\ntags: [pastry]\n---\nLe déjeuner était très agréable.\n";
    let shelf = Shelf::new(&[
        ("notes/plain.md", text),
        ("notes/windows.MD", &format!("\u{feff}{}", text.replace('\n', "\r\n"))),
    ]);
    shelf.write(
        "notes/wide.md",
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    shelf.write("notes/latin.md", text.chars().map(|letter| letter as u8).collect::<Vec<_>>());
    shelf.add("notes", None, None);
    let hits = shelf.hits("dejeuner pastry");
    assert_eq!(hits.len(), 4);
    assert!(hits.iter().all(|hit| hit.entry.title == "Café" && hit.snippet == hits[0].snippet));
}
