use super::*;

/// `source`, made to read as `wanted`.
fn merged(source: &str, wanted: &str) -> String {
    let (mut document, wanted) = (parse(source).unwrap(), wanted.parse().unwrap());
    merge(document.as_table_mut(), &source.parse().unwrap(), &wanted);
    assert_eq!(document.to_string().parse::<toml::Table>().unwrap(), wanted, "{document}");
    document.to_string()
}

#[test]
fn a_comment_stays_with_its_entry() {
    let source = "# Top\nn = 3 # Few\nlist = [ # All\n  # About a\n  'a', # First\n  'b', # Second\n  'c' # Third\n]\n";
    assert_eq!(
        merged(source, "n = 5\nlist = ['c', 'a', 'd']"),
        "# Top\nn = 5 # Few\nlist = [ # All\n  'c', # Third\n  # About a\n  'a', # First\n  \"d\",\n]\n"
    );
    assert_eq!(merged("a = ['x'] # One\n", "a = ['x', 'y']"), "a = ['x', \"y\"] # One\n");
    assert_eq!(merged("a = [{ b = 1 }]\n", "a = [{ b = 1, c = 2 }]"), "a = [\n  { b = 1, c = 2 },\n]\n");
}

#[test]
fn tables_keep_their_comments_when_they_are_edited_and_moved() {
    let source = "n = 1\n\n# Old\n[[v]]\nname = 'a'\ntext = 'A' # Why\n\n# New\n[[v]]\nname = 'b'\n[[v.c]]\nx = 1\n";
    assert_eq!(
        merged(source, "n = 1\nm = 2\nv = [{ name = 'b', c = [{ x = 1 }] }, { name = 'a', text = 'B' }]"),
        "n = 1\nm = 2\n\n# New\n[[v]]\nname = 'b'\n[[v.c]]\nx = 1\n\n# Old\n[[v]]\nname = 'a'\ntext = \"B\" # Why\n"
    );
}

#[test]
fn any_spelling_can_become_any_other() {
    let spellings = [
        "",
        "v = []",
        "v = [ # None\n]",
        "v = [{ name = 'a', text = \"x\\n'''\\\"\\\"\\\" # \\\\\" }, { name = 'b' }]",
        "v = [{ name = 'b', when.day = 1 }, # B\n { name = 'c', c = [{ x = 1 }] }]",
        "[[v]]\nname = 'a'\n[v.when]\nday = 2\n[[w]]\n[[v]]\nname = 'c'\n[[v.c]]\nx = 2\n",
        "[[v]]\nname = 'c'\nwhen.day = 1\nwhen.hour = 2",
        "[[v]]\nname = 'a'\nwhen = 'never'\nc = []",
    ];
    for source in spellings {
        for wanted in spellings {
            merged(source, wanted);
        }
        assert_eq!(merged(source, source).trim_end(), source.trim_end());
    }
}
