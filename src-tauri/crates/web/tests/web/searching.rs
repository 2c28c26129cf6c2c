use serde_json::json;
use whittle_scripted_model::Turn;
use whittle_store::Code;
use whittle_web::Hit;

use super::*;

const RESULTS: &str = r#"<div id="links" class="results">
  <div class="result results_links result--ad"><h2><a class="result__a" href="https://ads.test/">Buy tides</a></h2>
    <a class="result__snippet">Cheap</a></div>
  <div class="result results_links web-result"><h2 class="result__title">
    <a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Ftides.test%2Fapi%3Fv%3D2&amp;rut=1"><b>Tide</b> API</a></h2>
    <a class="result__url" href="https://tides.test">tides.test</a>
    <a class="result__snippet" href="https://tides.test">High &amp; low
      <b>tides</b></a></div>
  <div class="result web-result"><a class="result__a" href="http://localhost/admin">Private</a></div>
  <div class="result web-result"><a class="result__a" href="https://tides.test/api?v=2">Again</a></div>
</div>"#;

fn tides() -> [Hit; 1] {
    [Hit { title: "Tide API".into(), url: "https://tides.test/api?v=2".into(), snippet: "High & low tides".into() }]
}

#[track_caller]
fn fails(world: &World, path: &str, answer: Turn, code: Code, words: &str) {
    world.server.on(path, answer);
    let error = world.search("tides").unwrap_err();
    assert_eq!(error.code, code, "{error}");
    assert_has(&error.message, &[words]);
}

#[test]
fn duckduckgo_gives_results_without_adverts_and_a_challenge_is_reported_once() {
    let (world, page) = (World::new(SearchEngine::Duckduckgo), |status, html| Turn::raw(status, "text/html", html));
    world.server.on("/html/", page(200, RESULTS));
    let found = world.search(" !g tide\u{e0041}\u{202e}\n times ").unwrap();
    assert_eq!((found.query.as_str(), found.hits), ("g tide times", tides().to_vec()));
    world.server.on("/html/", page(200, r#"<div class="result result--no-result"><div class="no-results">None"#));
    assert_eq!(world.search("zzz").unwrap().hits, []);

    fails(&world, "/html/", page(200, r#"<form id="challenge-form">"#), Code::Limit, "for a bot");
    fails(&world, "/html/", page(202, ""), Code::Limit, "for a bot");
    fails(&world, "/html/", page(200, "<p>A new design"), Code::Unavailable, "other than results");
    let away = page(302, "").header("location", &world.at("localhost", "/elsewhere"));
    fails(&world, "/html/", away, Code::Unavailable, "redirects elsewhere");
    assert_eq!(world.server.requests().len(), 6);

    for query in ["", "!", &"x".repeat(401), &"x ".repeat(51)] {
        assert!(matches!(world.search(query).unwrap_err().code, Code::Invalid | Code::Limit));
    }
    assert_eq!(world.server.requests().len(), 6);
}

#[test]
fn searxng_may_be_private_and_says_what_to_mend() {
    let world = World::new(SearchEngine::Searxng);
    assert_eq!(world.web.choose(SearchEngine::Searxng, None).unwrap_err().code, Code::Config);
    world.web.choose(SearchEngine::Searxng, Some(world.at("localhost", "/searx/search/"))).unwrap();
    let hit = json!({"title": "Tide API", "url": "https://tides.test/api?v=2", "content": "High & low tides"});
    world.server.on("/searx/search", Turn::json(200, json!({"results": [hit]})));
    assert_eq!(world.search("tides & more").unwrap().hits, tides());
    assert_eq!(world.server.requests()[0].path, "/searx/search?q=tides+%26+more&format=json");

    let down = Turn::json(200, json!({"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}));
    fails(&world, "/searx/search", down, Code::Unavailable, "did not answer");
    fails(&world, "/searx/search", Turn::raw(403, "text/html", ""), Code::Config, "search.formats");
    fails(&world, "/searx/search", Turn::raw(429, "text/html", ""), Code::Limit, "limiter.toml");
}

#[test]
fn brave_gets_its_key_and_is_asked_again_only_after_a_short_limit() {
    let (world, path) = (World::new(SearchEngine::Brave), "/res/v1/web/search");
    let hit = json!({"title": "Tide API", "url": "https://tides.test/api?v=2", "description": "High &amp; low <strong>tides</strong>"});
    world.server.on(path, Turn::json(200, json!({"type": "search", "web": {"results": [hit]}})));
    assert_eq!(world.search("tides").unwrap().hits, tides());
    assert_eq!(world.server.requests()[0].headers["x-subscription-token"], KEY);
    world.server.on(path, Turn::json(200, json!({"type": "search"})));
    assert_eq!(world.search("zzz").unwrap().hits, []);

    let bad_key = Turn::json(422, json!({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}));
    fails(&world, path, bad_key, Code::Key, "rejected its key");
    let limited = |limit, left| {
        let answer = Turn::json(429, json!({})).header("x-ratelimit-reset", "0, 1419704");
        answer.header("x-ratelimit-limit", limit).header("x-ratelimit-remaining", left)
    };
    fails(&world, path, limited("1, 2000", "1, 0"), Code::Limit, "no searches left");
    assert_eq!(world.server.requests().len(), 4);
    fails(&world, path, limited("50, 0", "0, 0"), Code::Limit, "too many searches");
    assert_eq!(world.server.requests().len(), 6);
}
