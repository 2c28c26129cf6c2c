//! A folder beside a neighbour that it must never touch, judged by the disk.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    process::Command,
    sync::atomic::{AtomicBool, Ordering},
    thread,
};

use tempfile::TempDir;
use whittle_store::files::real_path;

use super::{Code, Folder, GrantedFolder, MAX_BODY_BYTES, MAX_ENTRIES, PathBuf, Result};

struct Disk(TempDir);

impl Disk {
    fn new() -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        ["granted", "beside", "root"].iter().for_each(|name| fs::create_dir(disk.at(name)).unwrap());
        fs::write(disk.at("beside/diary"), "private").unwrap();
        disk
    }

    fn at(&self, path: &str) -> PathBuf {
        real_path(self.0.path()).unwrap().join(path)
    }

    fn open(&self, path: &str, write: bool) -> Result<Folder> {
        Folder::open(GrantedFolder { name: "reports".into(), write, path: self.at(path) }, &self.at("root"))
    }

    fn count(&self, path: &str) -> usize {
        fs::read_dir(self.at(path)).unwrap().count()
    }

    #[track_caller]
    fn assert_untouched(&self) {
        assert_eq!((self.count(""), self.count("beside")), (3, 1));
        assert_eq!(fs::read(self.at("beside/diary")).unwrap(), b"private");
    }
}

#[test]
fn a_file_is_replaced_whole_and_stays_private_but_not_runnable() {
    let disk = Disk::new();
    let (folder, file) = (disk.open("granted", true).unwrap(), disk.at("granted/2027/q1/märz.csv"));
    folder.write("2027/q1/märz.csv", b"a long first version").unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o700)).unwrap();
    folder.write("./2027/q1/märz.csv", b"short").unwrap();
    assert_eq!(folder.read("2027/q1/märz.csv").unwrap(), b"short");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(disk.count("granted/2027/q1"), 1);
    assert_eq!(folder.list("2027/q1/").unwrap()[0].size, 5);
    assert_eq!(folder.read("absent").unwrap_err().code, Code::NotFound);
}

#[test]
fn no_path_or_link_leads_out() {
    let disk = Disk::new();
    symlink("../beside", disk.at("granted/up")).unwrap();
    symlink(disk.at("beside/diary"), disk.at("granted/link")).unwrap();
    symlink("../beside/new", disk.at("granted/dangling")).unwrap();
    fs::write(disk.at("granted/.env"), "hidden").unwrap();
    let (folder, absolute) = (disk.open("granted", true).unwrap(), disk.at("beside/diary"));
    let paths = ["../beside/diary", "a/../../b", r"..\b", "up/diary", "up/a/b", "link", "dangling", ".env", "a\0b", ""];
    for path in paths.into_iter().chain(absolute.to_str()) {
        assert!(folder.read(path).is_err() && folder.write(path, b"mine").is_err(), "{path}");
    }
    assert!(folder.list("up").is_err() && folder.list("..").is_err() && folder.list("").unwrap().is_empty());
    disk.assert_untouched();
}

#[test]
fn a_link_within_the_folder_leads_to_nothing_hidden() {
    let disk = Disk::new();
    fs::create_dir_all(disk.at("granted/.git/hooks")).unwrap();
    fs::write(disk.at("granted/.env"), "hidden").unwrap();
    fs::write(disk.at("granted/march"), "shown").unwrap();
    for (to, link) in [(".git/hooks", "hooks"), (".env", "env"), ("march", "latest")] {
        symlink(to, disk.at("granted").join(link)).unwrap();
    }
    let folder = disk.open("granted", true).unwrap();
    assert!(folder.read("env").is_err() && folder.list("hooks").is_err());
    assert!(folder.write("hooks/a", b"mine").is_err() && folder.write("hooks/b/c", b"mine").is_err());
    assert_eq!(disk.count("granted/.git/hooks"), 0);
    let names: Vec<_> = folder.list("").unwrap().into_iter().map(|entry| entry.name).collect();
    assert_eq!(names, ["latest", "march"]);
    assert_eq!(folder.read("latest").unwrap(), b"shown");
}

#[test]
fn a_hard_link_is_replaced_and_not_written_through() {
    let disk = Disk::new();
    fs::hard_link(disk.at("beside/diary"), disk.at("granted/diary")).unwrap();
    disk.open("granted", true).unwrap().write("diary", b"mine").unwrap();
    disk.assert_untouched();
}

#[test]
fn a_folder_that_keeps_turning_into_a_link_lets_nothing_out() {
    let (disk, done) = (Disk::new(), AtomicBool::new(false));
    let folder = disk.open("granted", true).unwrap();
    let leaked = thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                drop(fs::remove_dir_all(disk.at("granted/sub")));
                drop(symlink("../beside", disk.at("granted/sub")));
            }
        });
        let leaks = (0..500).filter(|_| {
            drop(folder.write("sub/diary", b"mine"));
            folder.read("sub/diary").is_ok_and(|bytes| bytes != b"mine")
        });
        let leaked = leaks.count();
        done.store(true, Ordering::Relaxed);
        leaked
    });
    assert_eq!(leaked, 0);
    disk.assert_untouched();
}

#[test]
fn the_data_root_and_a_folder_that_became_a_link_do_not_open() {
    let disk = Disk::new();
    fs::create_dir(disk.at("root/apps")).unwrap();
    symlink("beside", disk.at("swapped")).unwrap();
    for path in ["", "root", "root/apps", "swapped"] {
        assert_eq!(disk.open(path, false).err().unwrap().code, Code::Denied, "{path}");
    }
    assert_eq!(disk.open("unplugged", true).err().unwrap().code, Code::Unavailable);
}

#[test]
fn files_and_lists_may_reach_their_caps_and_not_pass_them() {
    let disk = Disk::new();
    let folder = disk.open("granted", true).unwrap();
    folder.write("big", &vec![1; MAX_BODY_BYTES]).unwrap();
    assert!(folder.write("big", &vec![2; MAX_BODY_BYTES + 1]).is_err());
    assert!(folder.read("big").unwrap() == vec![1; MAX_BODY_BYTES]);
    fs::File::create(disk.at("granted/big")).unwrap().set_len(1 << 32).unwrap();
    assert!(folder.read("big").unwrap_err().message.contains("over 10 MB"));

    (1..MAX_ENTRIES).for_each(|number| fs::write(disk.at("granted").join(number.to_string()), "").unwrap());
    assert_eq!(folder.list("").unwrap().len(), MAX_ENTRIES);
    assert!(Command::new("mkfifo").arg(disk.at("granted/pipe")).status().unwrap().success());
    assert!(folder.list("").unwrap_err().message.contains("more than 10,000"));
    assert!(folder.read("pipe").unwrap_err().message.contains("not an ordinary file"));
}

#[test]
fn backups_and_workspaces_among_the_persons_files_are_out_of_reach() {
    let disk = Disk::new();
    for folder in ["granted/whittle-backups/1", "granted/notes/.git"] {
        fs::create_dir_all(disk.at(folder)).unwrap();
    }
    for file in ["whittle-backups/1/data.db", "notes/.git/whittle-workspace", "notes/app.tsx"] {
        fs::write(disk.at("granted").join(file), "kept").unwrap();
    }
    symlink("whittle-backups/1", disk.at("granted/latest")).unwrap();
    let folder = disk.open("granted", true).unwrap();
    for path in ["whittle-backups/1/data.db", "latest/data.db", "notes/app.tsx"] {
        assert_eq!(folder.read(path).unwrap_err().code, Code::Denied, "{path}");
        assert_eq!(folder.write(path, b"changed").unwrap_err().code, Code::Denied, "{path}");
        assert_eq!(fs::read_to_string(disk.at("granted").join(path)).unwrap(), "kept");
    }
    folder.write("march.csv", b"1").unwrap();
}
