use super::*;
use crate::experiment::{ArtifactKind, Mode};

#[test]
fn a_mistake_names_its_key_and_the_way_out() {
    let long = format!("kind = 'text_matches', pattern = '{}'", "a".repeat(2001));
    for (keys, key, part) in [
        ("kind = 'text_matches'", "pattern", "`text_matches` needs `pattern`"),
        ("kind = 'text_matches', pattern = ''", "pattern", "matches everything"),
        ("kind = 'text_matches', pattern = '(a'", "pattern", "cannot be read: unclosed group. Mend it"),
        ("kind = 'text_matches', pattern = '(?!a)b'", "pattern", "`not = true`"),
        (r#"kind = 'text_matches', pattern = "\bhi""#, "pattern", "single quotes"),
        ("kind = 'text_matches', pattern = '((a{999}){999}){999}'", "pattern", "too large"),
        (&long, "pattern", "over 2,000"),
        ("kind = 'text_matches', pattern = 'a', tool = 'b'", "tool", "this kind takes `pattern`, `not`"),
        ("kind = 'no_tool_called', not = true", "not", "takes no `not`"),
        ("kind = 'tool_called'", "tool", "needs `tool`"),
        ("kind = 'no_tool_called', tool = ' '", "tool", "needs `tool`"),
        ("kind = 'tool_called', tool = 'a', arguments = 'b'", "arguments", "as a table"),
        ("kind = 'tool_called', tool = 'a', arguments.b.matches = '['", "arguments", "unclosed character class"),
        ("kind = 'json_matches', path = 'a..b'", "path", "from ..b"),
        ("kind = 'json_matches', path = 'a[-1]'", "path", "from [-1]"),
        ("kind = 'json_matches', equals = nan", "equals", "nan"),
        ("kind = 'json_matches', equals = 1, pattern = 'a'", "pattern", "not both"),
        ("kind = 'max_cost', dollars = nan", "dollars", "from 0 to 1,000"),
        ("kind = 'max_time', seconds = 0", "seconds", "from 0.001"),
        ("kind = 'rubric', rubric = ' '", "rubric", "needs `rubric`"),
        ("kind = 'rubric', rubric = 'Kind', threshold = 1", "threshold", "from 2 to 5"),
        ("kind = 'rubric', rubric = 'Kind', threshold = 6", "threshold", "from 2 to 5"),
    ] {
        let error = check(keys).validate().unwrap_err();
        assert!(error.field.as_deref() == Some(key) && error.message.contains(part), "{keys}: {error:?}");
    }
    assert!(read("kind = 'triggered', patern = 'a'").unwrap_err().message().contains("patern"));
    assert!(Check { name: "a\nb".into(), ..check("kind = 'triggered'") }.validate().is_err());
}

#[test]
fn a_check_that_could_only_go_one_way_is_refused() {
    let fits = |keys, mode, artifact| check(keys).validate_for(mode, artifact).is_ok();
    assert!(!fits("kind = 'no_tool_called'", Mode::Prompt, ArtifactKind::Skill));
    assert!(!fits("kind = 'triggered'", Mode::Agent, ArtifactKind::Rule));
    assert!(!fits("kind = 'no_tool_called', tool = 'Skill'", Mode::Agent, ArtifactKind::Skill));
    assert!(!fits("kind = 'tool_called', tool = 'read_library'", Mode::Agent, ArtifactKind::Pattern));
    assert!(!fits("kind = 'tool_called', tool = 'AskUserQuestion'", Mode::Agent, ArtifactKind::Rule));
    assert!(fits("kind = 'triggered'", Mode::Agent, ArtifactKind::Skill));
    assert!(fits("kind = 'asked_user'", Mode::Prompt, ArtifactKind::Rule));
}

#[test]
fn each_check_describes_itself_and_survives_the_window_and_the_file() {
    for (keys, sentence) in [
        ("kind = 'triggered', not = true", "The model does not load the variant."),
        ("kind = 'tool_called', tool = 'send', arguments.to.matches = '@'", "The model calls send with {to: /@/}."),
        ("kind = 'no_tool_called'", "The model does not call any tool."),
        ("kind = 'asked_user', not = true", "The model asks no question."),
        (r"kind = 'text_matches', pattern = '^\w{1,60}$'", r"The answer matches /^\w{1,60}$/."),
        ("kind = 'json_matches'", "The answer holds JSON."),
        (
            "kind = 'json_matches', path = 'a[0]', equals = 2026-03-01",
            r#"In the answer's JSON, $.a[0] is "2026-03-01"."#,
        ),
        ("kind = 'max_cost', dollars = 0.005", "A run costs at most $0.005."),
        ("kind = 'max_time', seconds = 1.5", "A run takes at most 1.5 s."),
        ("kind = 'rubric', rubric = 'Is kind'", "Model-graded: it scores at least 4 of 5 for “Is kind”."),
    ] {
        let check = check(keys);
        assert_eq!(check.sentence(), sentence);
        assert_eq!(serde_json::from_str::<Check>(&serde_json::to_string(&check).unwrap()).unwrap(), check);
        assert_eq!(toml::from_str::<Check>(&toml::to_string(&check).unwrap()).unwrap(), check);
    }
}
