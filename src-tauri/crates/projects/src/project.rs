//! A project's record, its domain and its links.

use std::path::{Path, PathBuf};

use rusqlite::{OptionalExtension, Row, params, types::FromSqlError};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ts_rs::TS;
use whittle_repos::{RepoStatus, short_remote};
use whittle_store::{AppId, Classification, Code, Error, ProjectId, Result};

use crate::{ProjectFolderId, Projects};

/// The part of life that a project belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ProjectDomain")]
pub enum Domain {
    Work,
    Personal,
    Research,
    Community,
}

whittle_store::sql_as_serde_text!(Domain);

impl Domain {
    /// What new work in such a project starts at, if the domain decides that.
    pub fn classification(self) -> Option<Classification> {
        (self == Self::Work).then_some(Classification::Internal)
    }
}

impl std::str::FromStr for Domain {
    type Err = serde::de::value::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::IntoDeserializer::into_deserializer(text))
    }
}

impl std::fmt::Display for Domain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub id: ProjectId,
    /// Its directory's.
    pub name: String,
    pub path: PathBuf,
    /// None once the person has removed that folder.
    pub folder: Option<ProjectFolderId>,
    /// Its own, or else its folder's.
    pub domain: Option<Domain>,
    pub own_domain: Option<Domain>,
    /// The default that its domain gives.
    pub classification: Option<Classification>,
    pub apps: Vec<AppId>,
    pub connections: Vec<ProjectConnection>,
    /// As last read. None until it has been.
    pub status: Option<RepoStatus>,
    /// The status in a few words.
    pub summary: String,
    /// The remote's host and path.
    pub origin: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ProjectConnection {
    pub id: u32,
    pub name: String,
}

/// Enough to choose a project by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ProjectName {
    pub id: ProjectId,
    /// With its folder's name before it, if another project has the same.
    pub name: String,
    pub domain: Option<Domain>,
    /// The default that its domain gives.
    pub classification: Option<Classification>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ProjectLink {
    App(AppId),
    Connection(u32),
}

const SELECT: &str = "
    select p.id, p.path, p.folder, coalesce(p.domain, f.domain), p.domain, p.status,
      (select json_group_array(app order by app) from project_apps where project = p.id),
      (select json_group_array(json_object('id', c.id, 'name', c.name) order by c.name)
         from project_connections l join connections c on c.id = l.connection where l.project = p.id)
    from projects p left join project_folders f on f.id = p.folder";

impl Project {
    fn of(row: &Row<'_>) -> rusqlite::Result<Self> {
        fn json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
            Ok(serde_json::from_str(&row.get::<_, String>(column)?).map_err(FromSqlError::other)?)
        }
        let path = PathBuf::from(row.get::<_, String>(1)?);
        let (domain, status): (Option<Domain>, Option<RepoStatus>) = (row.get(3)?, json(row, 5).ok());
        Ok(Self {
            id: row.get(0)?,
            name: last_part(&path),
            path,
            folder: row.get::<_, Option<u32>>(2)?.map(ProjectFolderId),
            domain,
            own_domain: row.get(4)?,
            classification: domain.and_then(Domain::classification),
            apps: json(row, 6)?,
            connections: json(row, 7)?,
            summary: status.as_ref().map_or("Not read yet".into(), RepoStatus::words),
            origin: status.as_ref().and_then(|status| status.remote.as_deref()).map(short_remote),
            status,
        })
    }

    fn long_name(&self) -> String {
        format!("{}/{}", self.path.parent().map(last_part).unwrap_or_default(), self.name)
    }
}

fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Projects {
    /// By name, as last read. It touches no repository: [`Self::refresh`] does.
    pub fn list(&self) -> Result<Vec<Project>> {
        let db = self.store.db.lock();
        let mut listed = db.prepare_cached(&format!("{SELECT} where p.present and p.folder is not null"))?;
        let mut projects = listed.query_map([], Project::of)?.collect::<Result<Vec<_>, _>>()?;
        projects.sort_by_cached_key(|project| (whittle_locale::fold(&project.name).into_owned(), project.path.clone()));
        Ok(projects)
    }

    /// Also gives one that is no longer listed, as runs and commitments may still name it.
    pub fn get(&self, id: ProjectId) -> Result<Project> {
        let found =
            self.store.db.lock().query_row(&format!("{SELECT} where p.id = ?"), [id], Project::of).optional()?;
        found.ok_or_else(|| unknown(&id.0.to_string()))
    }

    pub fn names(&self) -> Result<Vec<ProjectName>> {
        let projects = self.list()?;
        let alike = projects.chunk_by(|a, b| a.name == b.name);
        let named = alike.flat_map(|alike| {
            alike.iter().map(move |project| ProjectName {
                id: project.id,
                name: if alike.len() > 1 { project.long_name() } else { project.name.clone() },
                domain: project.domain,
                classification: project.classification,
            })
        });
        Ok(named.collect())
    }

    /// The project that a person means by its name, `FOLDER/NAME`, id, or a whole path in it.
    pub fn find(&self, typed: &str) -> Result<Project> {
        self.scan()?;
        let projects = self.list()?;
        let innermost =
            projects.iter().map(|project| &project.path).filter(|it| Path::new(typed).starts_with(it)).max();
        let rules: [&dyn Fn(&Project) -> bool; 4] = [
            &|project| project.path.ends_with(typed) && !typed.is_empty(),
            &|project| project.id.0.to_string() == typed,
            &|project| whittle_locale::fold(&project.name) == whittle_locale::fold(typed),
            &|project| Some(&project.path) == innermost,
        ];
        let mut found = rules.iter().map(|rule| projects.iter().filter(|project| rule(project)).collect::<Vec<_>>());
        match found.find(|found| !found.is_empty()).as_deref() {
            None => Err(unknown(typed)),
            Some([one]) => Ok((*one).clone()),
            Some(several) => {
                let paths: Vec<_> = several.iter().map(|project| project.path.display().to_string()).collect();
                let message = format!("Several projects are named {typed}. Give one of: {}.", paths.join(", "));
                Err(Error::new(Code::Invalid, message))
            }
        }
    }

    /// With none, it has its folder's again.
    pub fn set_domain(&self, id: ProjectId, domain: Option<Domain>) -> Result<Project> {
        self.store.db.lock().execute("update projects set domain = ? where id = ?", params![domain, id])?;
        self.announce();
        self.get(id)
    }

    pub fn link(&self, id: ProjectId, to: &ProjectLink, linked: bool) -> Result<Project> {
        self.get(id)?;
        let (kind, other): (_, &dyn rusqlite::ToSql) = match to {
            ProjectLink::App(app) => ("app", app),
            ProjectLink::Connection(connection) => ("connection", connection),
        };
        let db = self.store.db.lock();
        if !db.prepare(&format!("select 1 from {kind}s where id = ?"))?.exists([other])? {
            return Err(Error::new(Code::NotFound, format!("There is no such {kind}. `whittle {kind}s` lists them.")));
        }
        let change = match linked {
            true => format!("insert or ignore into project_{kind}s (project, {kind}) values (?, ?)"),
            false => format!("delete from project_{kind}s where project = ? and {kind} = ?"),
        };
        db.execute(&change, params![id, other])?;
        drop(db);
        self.announce();
        self.get(id)
    }
}

fn unknown(typed: &str) -> Error {
    Error::new(Code::NotFound, format!("There is no project {typed:?}. `whittle projects` lists them."))
}
