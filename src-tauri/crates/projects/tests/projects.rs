//! The list of projects, as the disk changes beneath it.

use std::{
    fs,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use whittle_projects::{Domain, ProjectFolderId, ProjectLink, Projects};
use whittle_repos::RepoState;
use whittle_store::{Classification, Clock, Code, Root, Store};

/// The folder `code` is picked, and holds `fern` and `Moss`.
struct Desk {
    store: Arc<Store>,
    projects: Arc<Projects>,
    code: ProjectFolderId,
    home: tempfile::TempDir,
}

impl Desk {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        for name in ["code/fern", "code/Moss", "code/.cache"] {
            fs::create_dir_all(home.path().join(name)).unwrap();
        }
        fs::write(home.path().join("code/notes.txt"), "").unwrap();
        let store = Store::open(Root::locate(Some(home.path().join("root"))).unwrap(), Clock::system()).unwrap();
        let projects = Projects::new(store.clone());
        let code = projects.add_folder(&home.path().join("code")).unwrap().id;
        Self { store, projects, code, home }
    }

    fn at(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    fn listed(&self) -> Vec<String> {
        self.projects.refresh(None).unwrap();
        self.projects.names().unwrap().into_iter().map(|project| project.name).collect()
    }
}

#[test]
fn rows_are_listed_before_they_are_read_and_a_reading_that_finds_nothing_new_announces_nothing() {
    let desk = Desk::new();
    let summaries = || desk.projects.list().unwrap().into_iter().map(|it| it.summary).collect::<Vec<_>>();
    assert_eq!(summaries(), ["Not read yet"; 2]);
    assert_eq!(desk.listed(), ["fern", "Moss"]);
    assert_eq!(summaries(), ["Plain folder"; 2]);

    let heard = Arc::new(AtomicUsize::new(0));
    let count = heard.clone();
    desk.store.changes.listen(move |_| count.fetch_add(1, Ordering::SeqCst) < usize::MAX);
    desk.listed();
    assert_eq!(heard.load(Ordering::SeqCst), 0);
    whittle_repos::init(&desk.at("code/fern")).unwrap();
    desk.listed();
    assert_eq!((heard.load(Ordering::SeqCst), summaries()[0].as_str()), (1, "No commits"));
}

#[test]
fn a_project_keeps_its_id_and_domain_while_it_is_away_and_no_other_takes_them() {
    let desk = Desk::new();
    let fern = desk.projects.find("fern").unwrap().id;
    desk.projects.set_domain(fern, Some(Domain::Work)).unwrap();
    fs::remove_dir(desk.at("code/fern")).unwrap();
    assert_eq!(desk.listed(), ["Moss"]);
    assert_eq!(desk.projects.read(fern).unwrap().status.unwrap().state, RepoState::Missing);
    assert_eq!(desk.projects.create(None, "ivy", None, false).unwrap().domain, None);

    fs::create_dir(desk.at("code/fern")).unwrap();
    desk.projects.remove_folder(desk.code).unwrap();
    assert!(desk.listed().is_empty());
    desk.projects.add_folder(&desk.at("code/../code")).unwrap();
    let back = desk.projects.find("FERN").unwrap();
    assert_eq!((back.id, back.domain), (fern, Some(Domain::Work)));
}

#[test]
fn a_renamed_directory_is_the_same_project_where_the_file_system_can_tell() {
    let desk = Desk::new();
    let fern = desk.projects.find("fern").unwrap().id;
    let can_tell = desk.at("code/fern").metadata().unwrap().created().is_ok();
    fs::rename(desk.at("code/fern"), desk.at("code/bracken")).unwrap();
    assert_eq!(desk.listed(), ["bracken", "Moss"]);
    assert_eq!(desk.projects.find("bracken").unwrap().id == fern, can_tell);
}

#[test]
fn a_folder_that_cannot_be_listed_says_why_and_keeps_its_projects() {
    let desk = Desk::new();
    fs::rename(desk.at("code"), desk.at("unplugged")).unwrap();
    assert_eq!(desk.listed(), ["fern", "Moss"]);
    assert!(desk.projects.folder(desk.code).unwrap().fault.unwrap().starts_with("There is no folder"));
    assert_eq!(desk.projects.find("fern").unwrap().summary, "Missing");
    for wrong in ["code", "unplugged/notes.txt"] {
        assert_eq!(desk.projects.add_folder(&desk.at(wrong)).unwrap_err().code, Code::Invalid);
    }
    fs::rename(desk.at("unplugged"), desk.at("code")).unwrap();
    desk.listed();
    assert_eq!(desk.projects.folders().unwrap().iter().map(|it| &it.fault).collect::<Vec<_>>(), [&None]);
}

#[test]
fn only_work_gives_a_classification_and_a_project_has_its_folders_domain_until_it_has_its_own() {
    let desk = Desk::new();
    desk.projects.set_folder_domain(desk.code, Some(Domain::Work)).unwrap();
    desk.projects.set_domain(desk.projects.find("Moss").unwrap().id, Some(Domain::Personal)).unwrap();
    let defaults: Vec<_> = desk.projects.names().unwrap().into_iter().map(|it| it.classification).collect();
    assert_eq!(defaults, [Some(Classification::Internal), None]);
}

#[test]
fn a_new_project_never_leaves_its_folder_or_touches_what_is_there() {
    let desk = Desk::new();
    for name in ["", " ", "..", "../out", "/tmp/out", "a/b", ".git", "a\nb", "\u{202e}ab", &"x".repeat(300), "fern"] {
        let refusal = desk.projects.create(None, name, None, true).unwrap_err();
        assert_eq!(refusal.field.as_deref(), Some("name"), "{name}");
    }
    assert_eq!(desk.listed(), ["fern", "Moss"]);
    assert!(!desk.at("code/fern/.git").exists());
    let made = desk.projects.create(None, " 読書 log ", Some(Domain::Work), true).unwrap();
    assert_eq!(
        (made.name.as_str(), made.summary.as_str(), made.domain),
        ("読書 log", "No commits", Some(Domain::Work))
    );
}

#[test]
fn projects_of_one_name_are_told_apart_by_their_folders() {
    let desk = Desk::new();
    fs::create_dir_all(desk.at("work/fern")).unwrap();
    desk.projects.add_folder(&desk.at("work")).unwrap();
    assert_eq!(desk.listed(), ["code/fern", "work/fern", "Moss"]);
    assert!(desk.projects.find("fern").unwrap_err().message.starts_with("Several projects"));
    assert!(desk.projects.find("work/fern").unwrap().path.ends_with("work/fern"));
    assert!(desk.projects.find(&desk.at("work/fern/src").to_string_lossy()).unwrap().path.ends_with("work/fern"));
    assert_eq!(desk.projects.create(None, "ivy", None, false).unwrap_err().field.as_deref(), Some("folder"));
}

#[test]
fn a_link_goes_with_its_app() {
    let desk = Desk::new();
    let (fern, plants) = (desk.projects.find("fern").unwrap().id, ProjectLink::App("plants".parse().unwrap()));
    assert_eq!(desk.projects.link(fern, &plants, true).unwrap_err().code, Code::NotFound);
    let sql = |sql| desk.store.db.lock().execute_batch(sql).unwrap();
    sql("insert into apps (id, classification, created_at) values ('plants', 'internal', 0)");
    for _ in 0..2 {
        assert_eq!(desk.projects.link(fern, &plants, true).unwrap().apps.len(), 1);
    }
    sql("delete from apps");
    assert!(desk.projects.get(fern).unwrap().apps.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_link_to_a_directory_and_a_name_that_is_not_unicode_are_rows() {
    use std::os::unix::{ffi::OsStrExt, fs::symlink};
    let desk = Desk::new();
    symlink(desk.at("code/fern"), desk.at("code/alias")).unwrap();
    symlink("loop", desk.at("code/loop")).unwrap();
    fs::create_dir(desk.at("code").join(std::ffi::OsStr::from_bytes(b"caf\xe9"))).unwrap();
    assert_eq!(desk.listed(), ["alias", "caf\u{fffd}", "fern", "Moss"]);
    assert_eq!(desk.projects.list().unwrap()[1].summary, "Broken");
}
