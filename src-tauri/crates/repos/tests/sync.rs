//! Fetch, fast-forward and reset, judged by what `git` itself then says.
#![cfg(unix)]

use std::{fs, path::PathBuf, process::Command};

use whittle_repos::sync::{LostFileKind::*, fast_forward, fetch, loss, reset};
use whittle_store::Code;

/// `up`, and its clone `mine`.
struct Pair(tempfile::TempDir);

impl Pair {
    fn new(clone_flags: &str) -> Self {
        let pair = Self(tempfile::tempdir().unwrap());
        pair.sh("git init -qb main up; cd up; echo a >a; echo b >b; echo c >c; echo '*.env' >.gitignore; save one");
        pair.sh(&format!("cd up; echo b >>b; save two; cd ..; git clone -q {clone_flags} file://$PWD/up mine"));
        pair
    }

    fn sh(&self, script: &str) -> String {
        let save = "save() { git add -A; git -c user.name=A -c user.email=a@example.org commit -qm $1; }";
        let mut shell = Command::new("/bin/sh");
        shell.args(["-ec", &format!("{save}\n{script}")]).current_dir(self.0.path());
        let ended = shell.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", self.0.path()).output().unwrap();
        assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
        String::from_utf8(ended.stdout).unwrap()
    }

    fn mine(&self) -> PathBuf {
        self.0.path().join("mine")
    }

    /// With the test's own `git`, as the product's would read the config of whoever runs the test.
    fn move_on(&self, script: &str) {
        self.sh(&format!("cd up; {script}; save more; cd ../mine; git fetch -q"));
    }

    fn state(&self) -> String {
        self.sh("cd mine; git fsck --no-dangling; git log -1 --format=%s; git status -s")
    }
}

#[test]
fn a_fast_forward_keeps_every_edit_that_is_not_in_its_way() {
    let pair = Pair::new("");
    pair.move_on("rm a; mkdir a '[d]'; echo x >a/x; echo y >'[d]/*'");
    pair.sh("cd mine; echo mine >b; git add b; rm c; echo n >new");
    assert_eq!(fast_forward(&pair.mine()), Ok(1));
    assert_eq!(pair.state(), "more\nM  b\n D c\n?? new\n");
    assert_eq!(fast_forward(&pair.mine()), Ok(0));

    pair.move_on("rm -r a; echo file >a");
    assert_eq!(fast_forward(&pair.mine()), Ok(1));
    assert_eq!(pair.state(), "more\nM  b\n D c\n?? new\n");
}

#[test]
fn a_fast_forward_that_cannot_be_whole_changes_nothing() {
    for (mine, cause) in [
        ("echo mine >a", "overwrite your a."),
        ("echo mine >key.env", "overwrite your key.env."),
        ("echo mine >d", "overwrite your d."),
        ("ln -s .. d", "overwrite your d."),
        ("mkdir e; echo mine >e/x.env", "overwrite your e/x.env."),
        ("echo mine >z; save mine", "diverged"),
        ("git checkout -q --detach", "follows no remote branch"),
        ("git update-index --assume-unchanged a; echo mine >a", "told not to see"),
        ("echo 'a filter=lfs' >.git/info/attributes", "filter program lfs"),
        ("echo 'a working-tree-encoding=ISO-8859-1' >.git/info/attributes", "kept in ISO-8859-1"),
        ("git update-index --split-index", "split"),
        ("touch .git/index.lock", "index.lock"),
        ("touch .git/refs/heads/main.lock", "lock"),
    ] {
        let pair = Pair::new("");
        pair.move_on("echo new >a; echo new >b; mkdir d; echo x >d/x; echo e >e; echo k >key.env; git add -f key.env");
        pair.sh(&format!("cd mine; {mine}"));
        let before = pair.state();
        let refusal = fast_forward(&pair.mine()).unwrap_err();
        assert!(refusal.message.contains(cause), "{mine}: {refusal}");
        assert_eq!(pair.state(), before, "{mine}");
    }
}

#[test]
fn a_reset_loses_exactly_what_it_showed() {
    let pair = Pair::new("");
    pair.move_on("echo k >key.env; git add -f key.env");
    pair.sh(
        "cd mine; echo z >z; save mine; echo mine >a; rm b c; mkdir c; echo x >c/x; echo s >staged; git add staged",
    );
    pair.sh("cd mine; echo mine >key.env; echo kept >other.env; echo kept >notes");
    let shown = loss(&pair.mine()).unwrap();
    let files: Vec<_> = shown.files.iter().map(|file| (&*file.path, file.kind)).collect();
    let lost = [("a", Edited), ("b", Deleted), ("c", Deleted), ("c/x", Overwritten), ("key.env", Overwritten)];
    assert_eq!(files, [&lost[..], &[("staged", Added)]].concat());
    assert_eq!((shown.commit_count, &*shown.commits[0].summary, shown.target.len()), (1, "mine", 7));

    pair.sh("cd mine; echo more >>a");
    assert_eq!(reset(&pair.mine(), &shown.seen).unwrap_err().code, Code::DataLoss);
    assert_eq!(fs::read_to_string(pair.mine().join("a")).unwrap(), "mine\nmore\n");

    reset(&pair.mine(), &loss(&pair.mine()).unwrap().seen).unwrap();
    assert_eq!(pair.state(), "more\n?? notes\n");
    assert_eq!(pair.sh("cd mine; cat other.env key.env"), "kept\nk\n");
}

#[test]
fn a_file_that_needs_a_filter_stops_only_an_update_that_would_write_it() {
    let pair = Pair::new("");
    pair.move_on("echo new >a");
    pair.sh("cd mine; echo 'c filter=lfs' >.git/info/attributes; echo mine >c");
    assert_eq!(fast_forward(&pair.mine()), Ok(1));
    pair.move_on("echo 'big filter=lfs' >.gitattributes; echo pointer >big");
    assert!(fast_forward(&pair.mine()).unwrap_err().message.contains("big needs the filter program lfs"));
}

#[test]
fn a_repository_within_a_clone_is_never_removed() {
    const INNER: &str = "git init -q inner; (cd inner; echo work >work; save work)";
    for (theirs, mine) in [("echo new >a", "git add inner"), ("echo new >a", "save mine"), ("echo f >inner", ":")] {
        let pair = Pair::new("");
        pair.move_on(theirs);
        pair.sh(&format!("cd mine; {INNER}; {mine}"));
        assert!(loss(&pair.mine()).unwrap_err().message.contains("inner"), "{theirs}; {mine}");
    }
    let pair = Pair::new("");
    pair.move_on(INNER);
    assert_eq!(fast_forward(&pair.mine()), Ok(1));
    pair.sh("git clone -q up/inner mine/inner");
    pair.move_on("rm -rf inner");
    for refusal in [fast_forward(&pair.mine()).unwrap_err(), loss(&pair.mine()).unwrap_err()] {
        assert!(refusal.message.contains("The submodule inner"), "{refusal}");
    }
}

/// Each step writes a mark of its own, so a mark that is gone afterwards is something lost.
#[test]
fn whatever_both_sides_did_an_update_loses_nothing_and_a_reset_only_what_it_showed() {
    let steps = [
        "rm -rf P; echo MARK >P",
        "rm -f P; mkdir -p P; echo MARK >P/f",
        "rm -f P; mkdir -p P; echo MARK >P/k.env",
        "rm -f P; mkdir -p P/d; echo MARK >P/d/f",
        "rm -rf P",
        "rm -f P; mkdir -p P/empty",
        "rm -rf P; ln -s ../outside P",
        "rm -rf P; git init -q P; cd P; echo MARK >f; save inner",
        "git add -A",
        "git rm -rqf --cached P",
    ];
    let (pair, mut random) = (Pair::new(""), fastrand::Rng::with_seed(7));
    pair.sh("mkdir kept outside; echo safe >outside/f; mv up mine kept; git -C kept/mine remote set-url origin ../up");
    for _ in 0..60 {
        let mut some = |count, mark: &str| -> String {
            let step = |at| {
                let step = steps[random.usize(..steps.len())].replace('P', ["a", "n"][random.usize(..2)]);
                format!("({}) || true\n", step.replace("MARK", &format!("{mark}{at}")))
            };
            (0..count).map(step).collect()
        };
        let (both, theirs, mine) = (some(2, "both"), some(2, "theirs"), some(3, "mine"));
        let script = format!(
            "rm -rf up mine; cp -a kept/* .; cd up; {both} echo 1 >>b; save both; git -C ../mine pull -q
            {theirs} echo 2 >>b; save theirs; cd ../mine; git fetch -q; {mine}"
        );
        pair.sh(&script);
        let marked = || pair.sh("cd mine; grep -r --exclude-dir=.git ^mine | sort");
        let before = marked();
        let state = || pair.sh("cd mine; git status -s -uno --ignore-submodules 2>&1 || true");
        let (was, moved) = (state(), fast_forward(&pair.mine()));
        assert_eq!(state(), was, "{moved:?}: {script}");
        assert_eq!(marked(), before, "{script}");
        let Ok(shown) = loss(&pair.mine()) else { continue };
        reset(&pair.mine(), &shown.seen).unwrap_or_else(|error| panic!("{error}: {script}"));
        assert_eq!(
            pair.sh("grep -r . outside; git -C mine diff --ignore-submodules origin/main"),
            "outside/f:safe\n",
            "{script}"
        );
        let after = marked();
        for (path, _) in before.lines().filter(|line| !after.contains(line)).flat_map(|line| line.split_once(':')) {
            let is_told = shown.files.iter().any(|file| file.path == path && file.kind != Deleted);
            assert!(is_told, "{path} is not in {:?}: {script}", shown.files);
        }
    }
}

#[test]
fn a_shallow_clone_is_updated_and_a_partial_one_is_left_whole() {
    let shallow = Pair::new("--depth 1");
    shallow.move_on("echo new >a");
    assert_eq!((fast_forward(&shallow.mine()), &*shallow.state()), (Ok(1), "more\n"));

    let partial = Pair::new("--filter=blob:none -u 'git -c uploadpack.allowFilter upload-pack'");
    partial.sh("git -C up config uploadpack.allowFilter true");
    partial.move_on("echo new >a");
    assert!(fast_forward(&partial.mine()).unwrap_err().message.contains("partial clone"));
    assert_eq!(partial.state(), "two\n");
}

#[test]
fn a_config_cannot_point_the_work_at_another_folder() {
    let pair = Pair::new("");
    pair.sh("mkdir other; echo mine >other/a; git -C mine config core.worktree $PWD/other");
    assert!(loss(&pair.mine()).unwrap_err().message.contains("another folder"));
    assert!(fetch(&pair.mine(), &|| false).is_err());
}
