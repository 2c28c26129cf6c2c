use std::fs;

use super::*;
use crate::experiment::ArtifactKind;

const LEAST: &str = r#"models = ["lab:some-model"]
repeats = 5
inputs = ["Say hello"]
variants = [{ name = "baseline", text = "Answer politely." }]
checks = [{ name = "greets", kind = "text_matches", pattern = "(?i)hello" }]
"#;

fn read_in(folder: &Path, source: &str) -> Reading {
    let setting = Setting { routes: Some(vec!["lab".into(), "ollama".into()]), holds_files: true };
    Reading::of(&folder.join("experiment.toml"), "Polite answers", source.into(), &setting)
}

fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(path, text)| files::write(&folder.path().join(path), text).unwrap());
    folder
}

/// Each problem as its line, its message and its fix.
fn said(folder: &Path, source: &str) -> Vec<String> {
    let line = |it: Problem| format!("{}: {} {}", it.line.unwrap_or(0), it.message, it.fix.unwrap_or_default());
    read_in(folder, source).problems("", true).into_iter().map(line).collect()
}

#[test]
fn the_least_file_is_a_whole_experiment() {
    let experiment = read_in(folder_of(&[]).path(), LEAST).runnable().unwrap();
    assert_eq!((experiment.artifact, experiment.mode), (ArtifactKind::Pattern, Mode::Prompt));
    assert_eq!(experiment.classification, whittle_store::Classification::Internal);
    assert_eq!((experiment.repeats, experiment.artifact_name.as_str()), (5, "polite-answers"));
    assert_eq!((&*experiment.inputs[0].name, &*experiment.variants[0].text), ("Say hello", "Answer politely."));
}

#[test]
fn one_mistake_is_one_problem_with_its_line_and_fix() {
    let folder = folder_of(&[("variants/terse.md", "Be brief.")]);
    for (right, wrong, expected) in [
        ("repeats", "repeets", "2: `repeets` is not a key here. Did you mean repeats?"),
        ("models", "model", "1: `model` is not a key here. Did you mean models?"),
        ("= 5", "= \"5\"", "2: This should be a whole number, not text in quotes."),
        ("= 5", "= 2.5", "2: This should be a whole number, not 2.5."),
        ("= 5", "= -1", "2: This should be a whole number, not -1."),
        ("= 5", "=\u{a0}5", "no-break space"),
        ("models", "```toml\nmodels", "Remove the lines of ```"),
        ("= 5", "= 0", "2: Repeats are from 1 to 1,000."),
        ("= 5", "= 5\nmode = \"agnet\"", "3: \"agnet\" is not one of the choices. Did you mean agent?"),
        ("= 5", "= 5\nclassification = \"private\"", "3: \"private\" is not one of the choices. There are: internal,"),
        ("= 5", "= 5\ntools = [\"Read\"]", "3: In prompt mode a model has no tools. Set mode = \"agent\""),
        ("= 5", "= 5\nmode = \"agent\"\ntools = [\"read\"]", "4: There is no tool called \"read\". Did you mean Read?"),
        ("= 5", "= 5\nmode = \"agent\"\nstand_ins = [{ ap = \"x\" }]", "4: \"ap\" is not one of the choices."),
        ("= 5", "= 5\nfixtures = \"none\"", "3: There is no folder none."),
        ("= 5", "= 5\nfiles = \"variants\"", "3: Only a skill has other files."),
        ("= 5", "= 5\nartifact_name = \"../x\"", "3: This is up to 64 small letters"),
        ("lab:", "olama:", "1: There is no route called \"olama\". Did you mean ollama?"),
        ("lab:", "", "1: A model is written as route:model"),
        ("[\"Say hello\"]", "\"Say hello\"", "3: `inputs` is a list. Put it in [ ]."),
        ("[\"Say hello\"]", "[]", "3: There are no inputs yet."),
        ("\"Say hello\"", "\" \"", "3: This input is empty."),
        ("\"Say hello\"", "{ txt = \"Hi\" }", "3: `txt` is not a key here. Did you mean text?"),
        ("\"Say hello\"", "“Say hello”", "3: This is not TOML"),
        ("text = \"Answer politely.\"", "file = \"variants/ters.md\"", "4: There is no file variants/ters.md. Did you"),
        ("text = \"Answer politely.\"", "file = \"../x.md\"", "4: ../x.md is outside the experiment's folder."),
        ("text = \"Answer politely.\"", "file = \"variants\"", "is not a file."),
        ("politely.\"", "\", file = \"variants/terse.md\"", "4: It has both `text` and `file`. Keep one."),
        ("politely.\" }", "\" },\n{ name = \"Baseline\", text = \"\" }", "5: The variant \"Baseline\" is there twice."),
        ("name = \"baseline\", ", "", "4: It has no name."),
        ("pattern", "patern", "5: `patern` is not a key here. Did you mean pattern?"),
        ("kind", "kinds", "5: `kinds` is not a key here. Did you mean kind?"),
        ("text_matches", "text_match", "5: \"text_match\" is not one of the choices. Did you mean text_matches?"),
        ("(?i)hello", "(hello", "5: "),
        ("(?i)hello", "\\d+", "'single quotes'"),
        ("\"text_matches\", pattern = \"(?i)hello\"", "\"triggered\"", "prompt mode"),
    ] {
        let said = said(folder.path(), &LEAST.replacen(right, wrong, 1));
        assert!(said.len() == 1 && said[0].contains(expected), "{wrong}: {said:#?}");
    }
}

#[test]
fn every_problem_is_said_at_once_in_the_order_of_its_line() {
    let source = r#"models = ["lab:a", "lab:a"]

[[variants]]
name = "a"
file = "gone.md"
repeats = 3

[[checks]]
name = "short"
kind = "text_matches"
pattern = "["

[[inputs]]
text = "Hi"
turns = ["Yes", 2]

[[inputs.checks]]
name = "short"
kind = "max_time"
seconds = 3
"#;
    let said = said(folder_of(&[]).path(), source);
    let lines: Vec<_> = said.iter().map(|it| it.split_once(':').unwrap().0).collect();
    assert_eq!(lines, ["1", "5", "6", "11", "15", "18"], "{said:#?}");
    assert!(said[2].contains("Move it to the top"));
}

#[test]
fn a_draft_may_lack_inputs_but_not_a_variants_text() {
    let (folder, lacking) = (folder_of(&[]), LEAST.replace("\"Say hello\"", ""));
    assert_eq!(read_in(folder.path(), &lacking).draft().unwrap().variants.len(), 1);
    let error = read_in(folder.path(), &lacking.replace("text = ", "file = ")).draft().unwrap_err();
    assert!(error.message.contains("There is no file") && !error.message.contains("no inputs"), "{error}");
}

#[test]
fn inputs_that_begin_alike_have_names_of_their_own() {
    let inputs = r#"["Hi", "Hi", { text = "Hi", name = "Hi (2)" }, "Two\nlines"]"#;
    let experiment = read_in(folder_of(&[]).path(), &LEAST.replace(r#"["Say hello"]"#, inputs)).runnable().unwrap();
    let names: Vec<_> = experiment.inputs.iter().map(|input| &input.name).collect();
    assert_eq!(names, ["Hi", "Hi (2) 2", "Hi (2)", "Two lines"]);
}

#[test]
fn a_skills_other_files_come_along() {
    let folder = folder_of(&[("v2/SKILL.md", "Two"), ("v2/a/b.md", ""), ("v2/.env", ""), ("skill/run.sh", "")]);
    let variants = r#"{ name = "own", file = 'v2\SKILL.md' }, { name"#;
    let source = format!("artifact = \"skill\"\nfiles = \"skill\"\n{}", LEAST.replacen("{ name", variants, 1));
    let variants = read_in(folder.path(), &source).runnable().unwrap().variants;
    let paths: Vec<Vec<_>> = variants.iter().map(|it| it.files.iter().map(|file| &file.path).collect()).collect();
    assert_eq!(paths, [["a/b.md"], ["run.sh"]]);
    assert_eq!(variants[0].text, "Two");
}

#[cfg(unix)]
#[test]
fn no_path_or_link_leads_out_of_the_folder() {
    let top = folder_of(&[("outside/note.md", "Mine"), ("in/own.md", "Own"), ("in/fixtures/a", "")]);
    let (folder, outside) = (top.path().join("in"), top.path().join("outside"));
    let link = |to: &str, name: &str| std::os::unix::fs::symlink(to, folder.join(name)).unwrap();
    [("../outside", "door"), ("../outside/note.md", "note.md"), ("../none", "loose.md"), ("own.md", "alias.md")]
        .into_iter()
        .for_each(|(to, name)| link(to, name));
    let naming = |file: &str| LEAST.replace("text = \"Answer politely.\"", &format!("file = '{file}'"));
    for file in
        ["door/note.md", "note.md", "loose.md", r"..\outside\note.md", outside.join("note.md").to_str().unwrap()]
    {
        assert!(said(&folder, &naming(file))[0].contains("outside the experiment's folder"), "{file}");
        assert_eq!(read_in(&folder, &naming(file)).experiment.variants[0].text, "");
    }
    assert_eq!(read_in(&folder, &naming("./alias.md")).runnable().unwrap().variants[0].text, "Own");
    link("../../outside/note.md", "fixtures/b");
    assert!(said(&folder, LEAST)[0].contains("Replace the link"));
}

#[test]
fn each_limit_is_named() {
    let folder = folder_of(&[]);
    let inputs = |count: usize| LEAST.replace("\"Say hello\"", &"\"Hi\",".repeat(count));
    assert_eq!(said(folder.path(), &inputs(2_000)), [""; 0]);
    assert!(said(folder.path(), &inputs(2_001))[0].contains("2000 is the most"));
    assert_eq!(said(folder.path(), &inputs(100).replace("= 5", "= 1000")), [""; 0]);
    assert!(said(folder.path(), &inputs(101).replace("= 5", "= 1000"))[0].contains("101000 runs"));
    assert_eq!(said(folder.path(), &inputs(100).replace("Hi", "")).last().unwrap().trim(), "0: And 50 more.");
    fs::write(folder.path().join("long.md"), "a".repeat(files::MAX_TEXT as usize + 1)).unwrap();
    assert!(said(folder.path(), &LEAST.replace("\"Say hello\"", "{ file = 'long.md' }"))[0].contains("1 MB"));
    fs::create_dir(folder.path().join("fixtures")).unwrap();
    fs::File::create(folder.path().join("fixtures/big")).unwrap().set_len(files::MAX_HELD + 1).unwrap();
    assert!(said(folder.path(), LEAST)[0].contains("64 MB"));
}

#[test]
fn a_file_cut_short_anywhere_is_read_without_a_panic_and_is_never_ready() {
    let folder = folder_of(&[]);
    for end in 0..LEAST.find("\nchecks").unwrap() {
        assert!(read_in(folder.path(), &LEAST[..end]).runnable().is_err(), "{end}");
    }
}
