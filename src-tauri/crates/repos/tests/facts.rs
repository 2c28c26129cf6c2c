//! What is read of a repository, judged by git itself.

#![cfg(unix)]

use std::{fs, path::PathBuf, process::Command};

use whittle_repos::{RepoFileKind, RepoState, RepoStatus, WorkingTree, changes, diff, log, patch, status};
use whittle_store::Code;

/// A folder whose repository `a` has two commits, and whose `b` is a clone of it.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.sh("git init -qb main a; cd a; mkdir src; seq 30 >one; seq 40 70 >src/two; echo '*.log' >.gitignore
                 git add .; git commit -qm First; echo 31 >>one; git commit -qam Second; git clone -q . ../b");
        desk
    }

    fn sh(&self, script: &str) -> String {
        let identity = "[user]\nname = Ann\nemail = ann@example.com\n[protocol \"file\"]\nallow = always";
        fs::write(self.at(".gitconfig"), identity).unwrap();
        let mut shell = Command::new("sh");
        shell.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", self.0.path()).env("GIT_CONFIG_NOSYSTEM", "1");
        let ran = shell.args(["-ec", script]).current_dir(&self.0).output().unwrap();
        assert!(ran.status.success(), "{script}: {}", String::from_utf8_lossy(&ran.stderr));
        String::from_utf8_lossy(&ran.stdout).into_owned()
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    #[track_caller]
    fn agrees(&self, name: &str, after: &str) -> RepoStatus {
        let ours = status(&self.at(name));
        let theirs = self.sh(&format!("git -C {name} status --porcelain=v2 --branch"));
        let head = |key: &str| theirs.lines().find_map(|line| line.strip_prefix(&format!("# branch.{key} ")));
        let mut tree = WorkingTree::default();
        for line in theirs.lines().filter(|line| !line.starts_with('#')) {
            tree.files += 1;
            match line.as_bytes() {
                [b'?', ..] => tree.untracked += 1,
                [b'u', ..] => tree.conflicted += 1,
                line => {
                    tree.staged += u32::from(line[2] != b'.');
                    tree.unstaged += u32::from(line[3] != b'.');
                }
            }
        }
        let drift = ours.upstream.as_ref().filter(|it| !it.gone).map(|it| format!("+{} -{}", it.ahead, it.behind));
        assert_eq!((&ours.fault, ours.tree, drift.as_deref()), (&None, tree, head("ab")), "{after}\n{theirs}");
        assert_eq!(Some(ours.branch.as_deref().unwrap_or("(detached)")), head("head"), "{after}");
        assert_eq!(Some(ours.last_commit.as_ref().map_or("(initial)", |it| &it.id)), head("oid"), "{after}");
        assert_eq!(ours.upstream.as_ref().map(|it| it.name.as_str()), head("upstream"), "{after}");
        ours
    }
}

const CONFLICT: &str = "echo x >../a/one; git -C ../a commit -qam X; echo y >one; git commit -qam Y; git fetch -q";

/// Commits `big` as the pointer that Git LFS would make of it.
const LFS: &str = r#"echo 'big filter=lfs' >.gitattributes; echo large >big
    git config filter.lfs.clean 'echo version https://git-lfs.github.com/spec/v1
        echo oid sha256:$(sha256sum | cut -c-64); echo size 6'
    git add .; git commit -qm Big"#;

#[test]
fn each_state_is_what_git_says() {
    let (merge, rebase) = (format!("{CONFLICT}; ! git merge origin/main"), format!("{CONFLICT}; ! git rebase"));
    let desk = Desk::new();
    for (script, words) in [
        ("touch one a.log; mkdir empty; git gc -q", "Clean"),
        ("echo x >>one; git add one; echo y >>one; rm src/two; mkdir new; touch new/1 new/2", "2 changed, 1 untracked"),
        ("git mv one uno; echo 32 >>uno; git add uno", "1 changed"),
        ("git rm -q --cached one", "1 changed, 1 untracked"),
        ("echo x >new; git add -N new", "1 changed"),
        ("chmod +x one; rm src/two; ln -s ../one src/two", "2 changed"),
        ("git clone -q . nested; mkfifo pipe; touch \"$(printf 'caf\\351')\"", "2 untracked"),
        ("git config status.showUntrackedFiles no; touch new", "Clean"),
        ("git sparse-checkout set elsewhere", "Clean"),
        ("git sparse-checkout set --sparse-index elsewhere", "Clean"),
        ("git sparse-checkout set --sparse-index elsewhere; echo x >>one", "1 changed"),
        ("git update-index --split-index; echo x >new; git add new; echo x >>one", "2 changed"),
        (&format!("{LFS}; touch -d yesterday big"), "Clean"),
        (&format!("{LFS}; echo LARGE >big"), "1 changed"),
        ("git update-index --assume-unchanged one; echo x >>one", "Clean"),
        ("git config core.autocrlf true; rm one; git checkout -q one; touch -d yesterday one", "Clean"),
        ("git submodule -q add ../a sub; git commit -qm Sub; echo x >>sub/one", "1 changed"),
        ("git checkout -q HEAD~", "Clean"),
        ("git update-ref -d refs/remotes/origin/main", "Clean"),
        ("git checkout -q --orphan fresh", "No commits, 3 changed"),
        ("cd ..; rm -rf c; git clone -q --depth 1 file://$HOME/a c", "Clean"),
        (&merge, "Merging, 1 conflicted"),
        (&rebase.replace("echo x", "echo z"), "Rebasing, 1 conflicted"),
    ] {
        desk.sh(&format!("rm -rf c; git clone -q a c; cd c; {script}"));
        assert_eq!(desk.agrees("c", script).words(), words, "{script}");
        assert_eq!(changes(&desk.at("c"), None).unwrap().files.is_empty(), words == "Clean", "{script}");
    }
}

#[test]
fn any_run_of_everyday_steps_ends_as_git_says() {
    let steps = [
        "seq N 99 >fN",
        "mkdir -p dN; echo N >>dN/f",
        "echo N >>one",
        "rm -f fN",
        "git add -A",
        "git rm -qf --cached fN",
        "git mv fN gN",
        "git commit -qm N",
        "git reset -q --soft HEAD~",
        "git reset -q",
        "git stash -q",
        "git -C ../a commit -q --allow-empty -m N; git fetch -q",
        "git merge -q origin/main",
    ];
    let (desk, mut random, mut taken) = (Desk::new(), fastrand::Rng::with_seed(7), String::new());
    for _ in 0..80 {
        let step = steps[random.usize(..steps.len())].replace('N', &random.u8(..3).to_string());
        desk.sh(&format!("cd b; ({step}) || true"));
        taken += &format!("{step}\n");
        desk.agrees("b", &taken);
    }
}

#[test]
fn whatever_a_folder_is_it_has_a_status() {
    let desk = Desk::new();
    desk.sh("mkdir plain hollow hollow/.git; git init -q empty; git clone -q --bare a bare.git
             git -C a worktree add -q ../tree; git -C b worktree add -q ../orphan; rm -r b/.git/worktrees
             for name in head index objects config; do git clone -q --no-hardlinks a $name; done
             echo junk >head/.git/HEAD; echo junk >index/.git/index; rm -rf objects/.git/objects/??
             echo '[junk' >config/.git/config");
    let state = |name| status(&desk.at(name)).state;
    use RepoState::*;
    assert_eq!(["plain", "a/src", "empty", "bare.git", "gone"].map(state), [Folder, Folder, Empty, Bare, Missing]);
    for name in ["hollow", "orphan", "head", "index", "objects", "config"] {
        let broken = status(&desk.at(name));
        assert!(broken.state == Broken && broken.fault.is_some(), "{name}: {broken:?}");
    }
    assert_eq!(status(&desk.at("index")).last_commit.unwrap().summary, "Second");
    let main = desk.at("a").canonicalize().unwrap();
    assert_eq!(desk.agrees("tree", "").worktree_of, Some(main.display().to_string()));
}

#[test]
fn reading_writes_nothing_runs_nothing_and_shows_no_token() {
    let desk = Desk::new();
    desk.sh("cd b; echo '* filter=x diff=x' >.gitattributes; echo x >>one; git add one; touch src/two
             git update-index --split-index
             for key in core.fsmonitor filter.x.clean diff.x.textconv diff.external; do git config $key 'touch ran'; done
             git remote set-url origin https://ann:s3cret@example.com/a.git; ln -s ../a/src/two link");
    let everything = || desk.sh("find . ! -name .gitconfig -printf '%p %T@ %s\n'");
    let before = everything();
    assert_eq!(status(&desk.at("b")).remote.unwrap(), "https://example.com/a.git");
    let link = diff(&desk.at("b"), None).unwrap().patches.into_iter().find(|it| it.file.path == "link").unwrap();
    assert_eq!(link.hunks[0][0].text, "../a/src/two");
    assert!(everything() == before);
}

#[test]
fn a_diff_has_gits_files_and_lines() {
    let desk = Desk::new();
    desk.sh("cd b; sed -i s/^15$/fifteen/ one; git mv src/two two; printf '\\357\\273\\277a\\r\\nb' >new");
    let listed = changes(&desk.at("b"), None).unwrap().files;
    let brief: Vec<_> = listed.iter().map(|it| (it.path.as_str(), it.kind, it.added, it.removed)).collect();
    use RepoFileKind::*;
    assert_eq!(brief, [("one", Modified, 1, 1), ("two", Renamed, 0, 0), ("new", Untracked, 2, 0)]);
    let lines = |commit, id: &str| -> Vec<_> {
        let lines = patch(&desk.at("b"), commit, id).unwrap().hunks.concat().into_iter();
        lines.filter(|it| it.before.xor(it.after).is_some()).map(|it| (it.before, it.after, it.text)).collect()
    };
    assert_eq!(lines(None, &listed[0].id), [(Some(15), None, "15".into()), (None, Some(15), "fifteen".into())]);
    assert_eq!(lines(None, &listed[2].id), [(None, Some(1), "a".into()), (None, Some(2), "b".into())]);
    assert_eq!(lines(Some("HEAD"), &listed[0].id), [(None, Some(31), "31".into())]);
    assert_eq!(changes(&desk.at("b"), Some("HEAD~")).unwrap().files.len(), 3);
    assert_eq!(changes(&desk.at("b"), Some("nothing")).unwrap_err().code, Code::NotFound);
    assert_eq!(patch(&desk.at("b"), None, "../a/one").unwrap_err().code, Code::NotFound);
}

#[test]
fn a_conflict_shows_its_markers() {
    let desk = Desk::new();
    desk.sh(&format!("cd b; {CONFLICT}; ! git merge origin/main"));
    let shown = diff(&desk.at("b"), None).unwrap().patches.remove(0);
    assert_eq!(shown.file.kind, RepoFileKind::Conflicted);
    assert!(shown.hunks.concat().iter().any(|line| line.text == "======="), "{shown:?}");
}

#[test]
fn a_diff_that_is_too_large_says_what_it_leaves_out() {
    let desk = Desk::new();
    desk.sh("cd b; printf 'a\\0' >binary; seq 900000 >huge; seq 6000 >long; seq -s, 9000 >minified
             mkdir z; cd z; touch $(seq 600)");
    let all = diff(&desk.at("b"), None).unwrap();
    assert_eq!((all.patches.len(), all.more), (500, 104));
    let brief = |at: usize| (all.patches[at].hunks.concat().len(), all.patches[at].note.as_deref());
    assert_eq!(brief(0), (0, Some("It is not text.")));
    assert_eq!(brief(1), (0, Some("It is larger than 2 MB.")));
    assert_eq!(brief(2), (5000, Some("Only the first 5,000 lines are shown.")));
    assert_eq!(all.patches[3].hunks[0][0].text.chars().count(), 2001);
}

#[test]
fn commits_come_in_the_order_of_git_log() {
    let desk = Desk::new();
    desk.sh("cd a; on() { GIT_COMMITTER_DATE=\"2090-01-0$1 12:00\" git commit -q --allow-empty -m $1; }
             git branch side; on 1; on 3; git checkout -q side; on 2; on 4; git merge -q main; git init -q ../empty");
    let ours: String = log(&desk.at("a"), 99).unwrap().iter().map(|commit| format!("{}\n", commit.id)).collect();
    assert_eq!(ours, desk.sh("git -C a log --format=%H"));
    assert_eq!((log(&desk.at("a"), 2).unwrap().len(), log(&desk.at("empty"), 2).unwrap().len()), (2, 0));
}
