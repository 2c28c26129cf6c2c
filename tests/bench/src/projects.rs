//! 200 repositories, beside a loop of `git status`.

use serde_json::{Value, json};
use whittle_e2e::World;

use crate::figures::{Row, Unit, in_turns, timed};

const COUNT: usize = 200;

/// Each is in step with its remote, and then some are packed, ahead, behind, edited, staged or detached.
const COMMIT: &str = r#"
    git config --global user.name Ann; git config --global user.email ann@example.com
    n=0; for each in code/*; do n=$((n + 1)); (
        cd "$each"; git init -qb main; git add .; git commit -qm First; git commit -q --allow-empty -m Second
        git remote add origin "https://example.com/$each.git"; git update-ref refs/remotes/origin/main HEAD
        git branch -qu origin/main
        every() { test $((n % $1)) -eq 0; }
        if every 2; then git gc -q; fi
        if every 11; then git reset -q HEAD~; fi
        if every 5; then git commit -q --allow-empty -m Third; fi
        if every 3; then echo edit >>src/0/0.rs; fi
        if every 13; then echo edit >>src/0/1.rs; git add src/0/1.rs; fi
        if every 7; then echo note >notes.md; fi
        if every 17; then git checkout -q --detach; fi
    ) done"#;

const LOOP: &str = r#"for each in code/*; do git -C "$each" status --porcelain=v2 --branch; done"#;

/// Makes the folder `code` in the world's home. Most repositories are small, and a few have 500 files.
pub fn make_repositories(world: &World) {
    let mut random = fastrand::Rng::with_seed(1);
    for repository in 0..COUNT {
        let write = |path: &str, text: &str| world.write(format!("code/{repository:03}/{path}"), text);
        write(".gitignore", "/target\n*.log\n");
        write("target/built", "");
        for file in 0..10 + (random.f64().powi(5) * 490.0) as usize {
            write(&format!("src/{}/{file}.rs", file / 10), &format!("// {repository} {file}\n").repeat(200));
        }
    }
    shell(world, COMMIT);
}

pub fn beside_git_status() {
    let world = World::headless();
    make_repositories(&world);
    let _host = world.serve();
    let theirs: Vec<_> = shell(&world, LOOP).split("# branch.oid ").skip(1).map(of_git).collect();
    assert_eq!(theirs.len(), COUNT);
    let mut list = || {
        let (listed, took) = timed(|| world.whittle(&["projects", "code", "--json"]));
        assert_eq!(listed.json().as_array().unwrap().iter().map(of_whittle).collect::<Vec<_>>(), theirs);
        took
    };
    let [whittle, git] = in_turns(9, 1, [&mut list, &mut || timed(|| shell(&world, LOOP)).1]);
    let (work, peers) = ("200 repositories, by `whittle projects`", &[("git status loop", git)]);
    Row { work, unit: Unit::Milliseconds, whittle, peers, target: git / 2.0 }.print();
}

pub fn shell(world: &World, script: &str) -> String {
    let ran = world.command("sh").args(["-ec", script]).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap()
}

fn of_git(status: &str) -> Value {
    let head = |key: &str| status.lines().find_map(|line| line.strip_prefix(key));
    let count = |holds: fn(&[u8]) -> bool| status.lines().skip(1).filter(|line| holds(line.as_bytes())).count();
    json!([
        status.lines().next(),
        head("# branch.head ").filter(|name| *name != "(detached)"),
        head("# branch.ab "),
        count(|line| line[0] == b'1' && line[2] != b'.'),
        count(|line| line[0] == b'1' && line[3] != b'.'),
        count(|line| line[0] == b'?'),
    ])
}

fn of_whittle(project: &Value) -> Value {
    let (status, tree) = (&project["status"], &project["status"]["tree"]);
    let drift =
        status["upstream"].as_object().map(|upstream| format!("+{} -{}", upstream["ahead"], upstream["behind"]));
    json!([status["lastCommit"]["id"], status["branch"], drift, tree["staged"], tree["unstaged"], tree["untracked"]])
}
