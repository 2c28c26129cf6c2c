//! The folders that the person keeps clones in.

use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whittle_store::{Code, Error, Result, files::real_path};

use crate::{CloneId, Clones};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CloneFolderId(pub u32);

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CloneFolder {
    pub id: CloneFolderId,
    pub path: String,
    pub clones: u32,
}

impl Clones {
    pub fn folders(&self) -> Result<Vec<CloneFolder>> {
        let db = self.store.db.lock();
        let mut query = db.prepare_cached(
            "select id, path, (select count(*) from clones where folder = f.id) from clone_folders f order by path",
        )?;
        let folders = query.query_map([], |row| {
            Ok(CloneFolder { id: CloneFolderId(row.get(0)?), path: row.get(1)?, clones: row.get(2)? })
        })?;
        Ok(folders.collect::<Result<_, _>>()?)
    }

    /// A folder of clones, or one clone. They are listed and read, and nothing is indexed.
    pub fn add_folder(&self, path: &Path) -> Result<CloneFolder> {
        let invalid = |why: &str| Error::new(Code::Invalid, format!("{} {why}.", path.display()));
        let found = real_path(path).ok().filter(|found| found.is_dir());
        let found = found.ok_or_else(|| invalid("is not a folder. Choose the one that holds your clones"))?;
        let text = found.to_str().ok_or_else(|| invalid("has a name that is not UTF-8. Rename it"))?;
        self.store.db.lock().execute("insert or ignore into clone_folders (path) values (?)", [text])?;
        self.changed();
        self.scan()?;
        self.folders()?.into_iter().find(|folder| folder.path == text).ok_or_else(|| invalid("was removed meanwhile"))
    }

    /// Its clones leave the list and the index. No file is touched.
    pub fn remove_folder(&self, CloneFolderId(id): CloneFolderId) -> Result<()> {
        let _no_scan = self.scanning.lock();
        let within: Vec<_> = {
            let db = self.store.db.lock();
            let mut query = db.prepare("select id from clones where folder = ?")?;
            query.query_map([id], |row| row.get(0).map(CloneId))?.collect::<Result<_, _>>()?
        };
        self.withdraw(&within)?;
        if self.store.db.lock().execute("delete from clone_folders where id = ?", [id])? == 0 {
            return Err(Error::new(
                Code::NotFound,
                format!("There is no folder {id}. `whittle clones folders` lists them."),
            ));
        }
        self.changed();
        Ok(())
    }
}
