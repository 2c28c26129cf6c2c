//! Files, committed on a new branch. Only objects and that branch are written, so the working tree, the index and
//! HEAD stay as they are, and no hook or filter has a turn.

use std::path::{Path, PathBuf};

use git2::{
    AttrCheckFlags, AttrValue, Branch, FileMode, ObjectType, Oid, Repository, Signature, Time, Tree,
    build::TreeUpdateBuilder,
};
use whittle_store::{Code, Error, Result};

use crate::{head_commit, index, open, remote::remote_of, short_remote, text, unreadable};

const MOST_BYTES: usize = 16 << 20;
const LONGEST_BRANCH: usize = 200;
/// libgit2's `GIT_ATTR_CHECK_INCLUDE_HEAD`, which git2 does not name. A bare repository has its attributes only there.
const ATTRIBUTES_OF_HEAD: AttrCheckFlags = AttrCheckFlags::from_bits_retain(1 << 3);

/// A repository at the commit that HEAD had when it was opened.
pub struct Tip {
    git: Repository,
    folder: PathBuf,
    commit: Option<Oid>,
    /// None if HEAD is detached.
    pub branch: Option<String>,
    /// In lower case, as a file system may not tell `Lab` from `lab`.
    taken: Vec<String>,
}

pub struct NewFile {
    pub path: String,
    pub bytes: Vec<u8>,
    /// One that is committed as executable stays so.
    pub is_executable: bool,
}

pub struct NewCommit<'a> {
    pub branch: &'a str,
    pub files: &'a [NewFile],
    pub message: &'a str,
    pub at_ms: i64,
}

impl Tip {
    pub fn open(folder: &Path) -> Result<Self> {
        let git = open(folder)?;
        let read = || -> Result<_, git2::Error> {
            let commit = head_commit(&git)?.map(|commit| commit.id());
            let head = git.find_reference("HEAD")?.symbolic_target_bytes().map(text);
            let branch = head.and_then(|name| name.strip_prefix("refs/heads/").map(str::to_owned));
            // Making the branch that an empty repository waits for would move its HEAD.
            let mut taken = Vec::from_iter(branch.as_deref().map(str::to_lowercase));
            for reference in git.references()? {
                let name = text(reference?.name_bytes()).to_lowercase();
                let of_remote = name.strip_prefix("refs/remotes/").and_then(|rest| Some(rest.split_once('/')?.1));
                taken.extend(name.strip_prefix("refs/heads/").or(of_remote).map(str::to_owned));
            }
            Ok((commit, branch, taken))
        };
        let (commit, branch, taken) = read().map_err(unreadable(folder))?;
        Ok(Self { git, folder: folder.to_owned(), commit, branch, taken })
    }

    /// None before the first commit.
    pub fn id(&self) -> Option<String> {
        self.commit.map(|id| id.to_string())
    }

    /// Where it is likely to be pushed.
    pub fn remote(&self) -> Option<String> {
        Some(short_remote(&remote_of(&self.git.config().ok()?, self.branch.as_deref())?))
    }

    /// The person, as git's config names them.
    pub fn author(&self) -> Option<String> {
        let person = self.git.signature().ok()?;
        Some(format!("{} <{}>", text(person.name_bytes()), text(person.email_bytes())))
    }

    /// The committed files and links whose names are wanted.
    pub fn paths(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        let mut pending = Vec::from_iter(self.tree()?.map(|tree| (String::new(), tree)));
        while let Some((folder, tree)) = pending.pop() {
            for entry in &tree {
                // A name that is not UTF-8 could not be shown, or asked for again.
                let Ok(name) = entry.name() else { continue };
                match entry.kind() {
                    Some(ObjectType::Tree) => {
                        let inner = self.git.find_tree(entry.id()).map_err(unreadable(&self.folder))?;
                        pending.push((format!("{folder}{name}/"), inner));
                    }
                    Some(ObjectType::Blob) if is_wanted(name) => paths.push(format!("{folder}{name}")),
                    _ => {}
                }
            }
        }
        paths.sort();
        Ok(paths)
    }

    /// What is committed at `path`. It fails if no plain file could be written there.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.require_no_filter(path)?;
        let Some((id, _)) = self.file(path)? else { return Ok(None) };
        let size = self.git.odb().and_then(|objects| objects.read_header(id)).map_err(unreadable(&self.folder))?.0;
        if size > MOST_BYTES {
            return Err(Error::new(Code::Limit, format!("{path} is over 16 MB in the repository. Move it aside.")));
        }
        Ok(Some(self.git.find_blob(id).map_err(unreadable(&self.folder))?.content().to_vec()))
    }

    /// Whether `git add` would pass over a new file there.
    pub fn ignores(&self, path: &str) -> Result<bool> {
        self.git.is_path_ignored(path).map_err(unreadable(&self.folder))
    }

    /// `wanted`, or the nearest name to it that is not taken.
    pub fn free_branch(&self, wanted: &str) -> String {
        let is_blocked = self.taken.iter().any(|taken| is_under(&wanted.to_lowercase(), taken));
        let wanted = if is_blocked { wanted.replace('/', "-") } else { wanted.to_owned() };
        let numbered = (2..).map(|number| format!("{wanted}-{number}"));
        [wanted.clone()].into_iter().chain(numbered).find(|name| self.rival(name).is_none()).unwrap_or(wanted)
    }

    pub fn require_free(&self, branch: &str) -> Result<()> {
        if branch.len() > LONGEST_BRANCH || branch == "@" || !Branch::name_is_valid(branch).unwrap_or(false) {
            let message = "Git does not allow that name for a branch. Use a short one with no spaces, such as lab/pdf.";
            return Err(Error::new(Code::Invalid, message).on_field("branch"));
        }
        self.rival(branch).map_or(Ok(()), |rival| {
            let message = format!("The repository already has a branch {rival}. Choose another name.");
            Err(Error::new(Code::Conflict, message).on_field("branch"))
        })
    }

    /// Gives the commit's id. With no name in git's config, Whittle is its author.
    pub fn commit(&self, new: &NewCommit<'_>) -> Result<String> {
        self.require_free(new.branch)?;
        let mode = |file: &NewFile| {
            self.require_no_filter(&file.path)?;
            let is_executable = file.is_executable || self.file(&file.path)?.is_some_and(|(_, was)| was);
            Ok(if is_executable { FileMode::BlobExecutable } else { FileMode::Blob })
        };
        let modes = new.files.iter().map(mode).collect::<Result<Vec<_>>>()?;
        let (git, tree) = (&self.git, self.tree()?);
        let write = || -> Result<_, git2::Error> {
            let before = tree.map_or_else(|| git.find_tree(git.treebuilder(None)?.write()?), Ok)?;
            let mut update = TreeUpdateBuilder::new();
            for (file, mode) in new.files.iter().zip(modes) {
                update.upsert(file.path.as_str(), git.blob(&file.bytes)?, mode)?;
            }
            let after = update.create_updated(git, &before)?;
            let time = Time::new(new.at_ms.div_euclid(1000), 0);
            let author = match git.signature() {
                Ok(person) => Signature::new(&text(person.name_bytes()), &text(person.email_bytes()), &time)?,
                Err(_) => Signature::new("Whittle", "whittle@localhost", &time)?,
            };
            let parent = self.commit.map(|id| git.find_commit(id)).transpose()?;
            let id =
                git.commit(None, &author, &author, new.message, &git.find_tree(after)?, &Vec::from_iter(&parent))?;
            git.reference(&format!("refs/heads/{}", new.branch), id, false, "branch: Created by Whittle")?;
            Ok(id.to_string())
        };
        write().map_err(|error| {
            let (folder, cause) = (self.folder.display(), error.message());
            Error::new(Code::Storage, format!("Could not commit in {folder}: {cause}. No branch was made."))
        })
    }

    fn tree(&self) -> Result<Option<Tree<'_>>> {
        self.commit.map(|id| self.git.find_commit(id)?.tree()).transpose().map_err(unreadable(&self.folder))
    }

    /// Git keeps branches as files, so `a` also rules out `a/b`, and `a/b` rules out `a`.
    fn rival(&self, branch: &str) -> Option<&String> {
        let branch = branch.to_lowercase();
        self.taken.iter().find(|&taken| *taken == branch || is_under(&branch, taken) || is_under(taken, &branch))
    }

    /// Its blob, and whether it is executable.
    fn file(&self, path: &str) -> Result<Option<(Oid, bool)>> {
        let Some(tree) = self.tree()? else { return Ok(None) };
        for end in path.match_indices('/').map(|(at, _)| at).chain([path.len()]) {
            let (part, is_last) = (&path[..end], end == path.len());
            let entry = match tree.get_path(Path::new(part)) {
                Err(error) if error.code() == git2::ErrorCode::NotFound => break,
                entry => entry.map_err(unreadable(&self.folder))?,
            };
            let is = |mode: FileMode| entry.filemode() == i32::from(mode);
            let obstacle = match entry.kind() {
                _ if is(FileMode::Link) => "a link",
                Some(ObjectType::Tree) if !is_last => continue,
                Some(ObjectType::Blob) if is_last => return Ok(Some((entry.id(), is(FileMode::BlobExecutable)))),
                Some(ObjectType::Tree) => "a folder",
                Some(ObjectType::Blob) => "a file",
                _ => "a submodule",
            };
            let message = format!(
                "In the repository, {part} is {obstacle}, so {path} cannot be written. Move it, or choose the \
                 repository that holds the real file."
            );
            return Err(Error::new(Code::Conflict, message));
        }
        Ok(None)
    }

    /// Without its filter, a file that git-crypt should seal would be committed in the clear.
    fn require_no_filter(&self, path: &str) -> Result<()> {
        // Attributes are also looked for in the index, of which libgit2 cannot read every kind unaided.
        let _index = index(&self.git);
        let places = if self.commit.is_some() { ATTRIBUTES_OF_HEAD } else { AttrCheckFlags::default() };
        let filter = self.git.get_attr_bytes(Path::new(path), "filter", places).map_err(unreadable(&self.folder))?;
        let AttrValue::String(filter) = AttrValue::from_bytes(filter) else { return Ok(()) };
        let message =
            format!("Git passes {path} through the filter {filter:?}, and Whittle runs none. Commit it yourself.");
        Err(Error::new(Code::Conflict, message))
    }
}

fn is_under(name: &str, folder: &str) -> bool {
    name.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}
