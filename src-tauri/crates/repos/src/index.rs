//! A repository's index, and what git makes of its entries where libgit2 differs.

use std::{error::Error, fs, io, path::Path, time::Duration};

use git2::{AttrCheckFlags, DiffDelta, Index, IndexEntry, IndexEntryExtendedFlag, Repository};
use sha2::{Digest, Sha256};

use crate::scratch::scratch;

const PATIENCE: Duration = Duration::from_secs(60);
const LONGEST_POINTER: usize = 1024;

/// Only for reading. A split or sparse one, which libgit2 refuses, is replaced in `git` by a whole copy.
pub fn index(git: &Repository) -> Result<Index, git2::Error> {
    git.index().or_else(|refusal| {
        let mut whole = whole_copy(git).map_err(|_| refusal)?;
        git.set_index(&mut whole)?;
        Ok(whole)
    })
}

fn whole_copy(repository: &Repository) -> Result<Index, Box<dyn Error>> {
    let (scratch, mut git) = scratch(repository.object_format())?;
    let (index, copy) = (repository.path().join("index"), scratch.path().join("index"));
    let saved_at = index.metadata()?.modified()?;
    for entry in fs::read_dir(repository.path())?.flatten() {
        let name = entry.file_name();
        if (name == "index" || name.as_encoded_bytes().starts_with(b"sharedindex.")) && entry.path().is_file() {
            fs::copy(entry.path(), scratch.path().join(name))?;
        }
    }
    let objects = repository.commondir().join("objects");
    fs::write(scratch.path().join("objects/info/alternates"), objects.as_os_str().as_encoded_bytes())?;
    git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", scratch.path().join("none"));
    let mut started = whittle_programs::spawn(git.args(["update-index", "--no-split-index", "--force-write-index"]))?;
    std::thread::spawn(move || io::copy(&mut started.stderr, &mut io::sink()));
    started.child.wait(PATIENCE).filter(|status| status.success()).ok_or("git failed")?;
    // A file that was edited as the index was saved is known by this time.
    fs::File::options().write(true).open(&copy)?.set_modified(saved_at)?;
    Ok(Index::open_ext(&copy, repository.object_format())?)
}

/// libgit2 reports a file that a sparse checkout leaves out as deleted, and one from `git add -N` as staged.
pub(crate) fn flags(index: &Index, path: &Path) -> IndexEntryExtendedFlag {
    IndexEntryExtendedFlag::from_bits_truncate(entry(index, path).map_or(0, |entry| entry.flags_extended))
}

fn entry(index: &Index, path: &Path) -> Option<IndexEntry> {
    // git2 panics on any other kind of path, which only a damaged index holds.
    let is_plain = matches!(path.components().next(), Some(std::path::Component::Normal(_)));
    is_plain.then(|| index.get_path(path, 0)).flatten()
}

/// Whether a file on disk differs only because Git LFS was not run: it is the very one that its pointer names.
pub(crate) fn is_what_lfs_holds(git: &Repository, index: &Index, delta: &DiffDelta<'_>) -> bool {
    let compare = || {
        let (before, after) = (delta.old_file(), delta.new_file());
        let path = after.path().filter(|_| before.mode() == after.mode())?;
        entry(index, path).filter(|staged| staged.id == before.id())?;
        git.get_attr(path, "filter", AttrCheckFlags::default()).ok()?.filter(|filter| *filter == "lfs")?;
        git.odb().ok()?.read_header(before.id()).ok().filter(|(bytes, _)| *bytes < LONGEST_POINTER)?;
        let pointer = crate::text(git.find_blob(before.id()).ok()?.content());
        let says = |key| pointer.lines().find_map(|line| line.strip_prefix(key));
        let (file, bytes, mut hash) = (git.workdir()?.join(path), says("size ")?.parse().ok(), Sha256::new());
        file.symlink_metadata().ok().filter(|found| found.is_file() && Some(found.len()) == bytes)?;
        io::copy(&mut fs::File::open(file).ok()?, &mut hash).ok()?;
        Some(says("oid sha256:")? == format!("{:x}", hash.finalize()))
    };
    compare() == Some(true)
}
