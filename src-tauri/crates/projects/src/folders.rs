//! The folders that the person picked, and which directories are in them.

use std::{
    collections::{HashMap, HashSet},
    fs, io,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_platform::identity;
use whittle_store::{Code, Error, ProjectId, Result, files::real_path};

use crate::{Domain, Projects};

const MOST_IN_A_FOLDER: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct ProjectFolderId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ProjectFolder {
    pub id: ProjectFolderId,
    pub path: PathBuf,
    /// For its projects that have none of their own.
    pub domain: Option<Domain>,
    /// Why it could not be listed the last time. Its projects are then kept.
    pub fault: Option<String>,
}

struct Directory {
    folder: ProjectFolderId,
    path: String,
    identity: Option<String>,
}

impl Projects {
    pub fn folders(&self) -> Result<Vec<ProjectFolder>> {
        let db = self.store.db.lock();
        let mut all = db.prepare_cached("select id, path, domain, fault from project_folders order by path")?;
        let folders = all.query_map([], |row| {
            let (id, path) = (ProjectFolderId(row.get(0)?), row.get::<_, String>(1)?.into());
            Ok(ProjectFolder { id, path, domain: row.get(2)?, fault: row.get(3)? })
        });
        Ok(folders?.collect::<Result<_, _>>()?)
    }

    pub fn folder(&self, id: ProjectFolderId) -> Result<ProjectFolder> {
        let unknown = || Error::new(Code::NotFound, "That folder of projects has been removed. Add it again.");
        self.folders()?.into_iter().find(|folder| folder.id == id).ok_or_else(unknown)
    }

    /// Its directories are listed at once, and read by the next refresh. Adding it twice changes nothing.
    pub fn add_folder(&self, path: &Path) -> Result<ProjectFolder> {
        let refused = |cause: io::Error| Error::new(Code::Invalid, fault(path, &cause));
        let whole = real_path(path).map_err(refused)?;
        let whole = whole.to_str().ok_or_else(|| refused(io::Error::other("its name is not Unicode")))?;
        directories(ProjectFolderId(0), whole.as_ref()).map_err(refused)?;
        let add = "insert into project_folders (path) values (?) on conflict do update set fault = null returning id";
        let id = self.store.db.lock().query_row(add, [whole], |row| row.get(0))?;
        self.scan()?;
        self.announce();
        self.folder(ProjectFolderId(id))
    }

    /// Nothing on disk is touched, and adding it again brings its projects back as they were.
    pub fn remove_folder(&self, id: ProjectFolderId) -> Result<()> {
        let domain = self.folder(id)?.domain;
        let _scanning = self.scanning.lock();
        let mut db = self.store.db.lock();
        let removal = db.transaction()?;
        // What still names one of them keeps its default classification.
        removal.execute("update projects set domain = ? where folder = ? and domain is null", params![domain, id.0])?;
        removal.execute("delete from project_folders where id = ?", [id.0])?;
        removal.commit()?;
        drop(db);
        self.announce();
        Ok(())
    }

    pub fn set_folder_domain(&self, id: ProjectFolderId, domain: Option<Domain>) -> Result<ProjectFolder> {
        self.store.db.lock().execute("update project_folders set domain = ? where id = ?", params![domain, id.0])?;
        self.announce();
        self.folder(id)
    }

    /// Brings the list into line with the disk. It writes only what differs.
    pub(crate) fn scan(&self) -> Result<()> {
        let _scanning = self.scanning.lock();
        let (mut found, mut faults) = (Vec::new(), Vec::new());
        for folder in self.folders()? {
            let listed = directories(folder.id, &folder.path).map(|listed| found.extend(listed));
            faults.push((folder.id, listed.err().map(|cause| fault(&folder.path, &cause))));
        }
        let mut db = self.store.db.lock();
        let before = db.total_changes();
        let scan = db.transaction()?;
        for (id, fault) in faults {
            scan.execute(
                "update project_folders set fault = ?1 where id = ?2 and fault is not ?1",
                params![fault, id.0],
            )?;
        }
        record(&scan, &found)?;
        scan.commit()?;
        let differs = db.total_changes() != before;
        drop(db);
        if differs {
            self.announce();
        }
        Ok(())
    }
}

fn record(db: &Connection, found: &[Directory]) -> rusqlite::Result<()> {
    let mut all = db.prepare_cached("select path, id, identity from projects")?;
    let known = all.query_map([], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?))))?;
    let known: HashMap<String, (ProjectId, Option<String>)> = known.collect::<Result<_, _>>()?;
    let paths: HashSet<_> = found.iter().map(|directory| &directory.path).collect();
    let vanished = known.iter().filter(|(path, _)| !paths.contains(path));
    let mut vanished: HashMap<_, _> = vanished.filter_map(|(_, (id, it))| Some((it.as_ref()?, *id))).collect();
    let mut update = db.prepare_cached(
        "update projects set path = ?2, folder = ?3, identity = ?4, present = 1
         where id = ?1 and (path, folder, identity, present) is not (?2, ?3, ?4, 1)",
    )?;
    let mut insert = db.prepare_cached("insert or ignore into projects (path, folder, identity) values (?, ?, ?)")?;
    for Directory { folder, path, identity } in found {
        let renamed = || vanished.remove(identity.as_ref()?);
        match known.get(path).map(|(id, _)| *id).or_else(renamed) {
            Some(id) => update.execute(params![id, path, folder.0, identity])?,
            None => insert.execute(params![path, folder.0, identity])?,
        };
    }
    let mut hide = db.prepare_cached(
        "update projects set present = 0, status = null
         where path = ? and present and folder in (select id from project_folders where fault is null)",
    )?;
    known.keys().filter(|path| !paths.contains(path)).try_for_each(|path| hide.execute([path]).map(drop))
}

/// A hidden directory counts only if it is a repository.
fn directories(folder: ProjectFolderId, path: &Path) -> io::Result<Vec<Directory>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let (path, about) = (entry.path(), entry.metadata());
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".") && !path.join(".git").exists();
        let Some(about) = about.ok().filter(|it| !is_hidden && (it.is_dir() || it.is_symlink() && path.is_dir()))
        else {
            continue;
        };
        if found.len() == MOST_IN_A_FOLDER {
            return Err(io::Error::other("it holds more than 5,000 directories"));
        }
        found.push(Directory { folder, path: path.to_string_lossy().into_owned(), identity: identity::of(&about) });
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(found)
}

fn fault(path: &Path, cause: &io::Error) -> String {
    let path = path.display();
    match cause.kind() {
        io::ErrorKind::NotFound => {
            format!("There is no folder at {path}. Check the path, and that its drive is there.")
        }
        io::ErrorKind::NotADirectory => format!("{path} is not a folder. Pick the folder that holds your projects."),
        _ => format!("Could not list {path}: {cause}. Mend that, or pick another folder."),
    }
}
