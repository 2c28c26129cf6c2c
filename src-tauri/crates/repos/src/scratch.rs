//! An empty repository for the `git` program to work in, so that it never sees the hooks or config of a real one, any
//! of a dozen keys in which can name a program.

use std::{fs, process::Command};

use git2::ObjectFormat;
use tempfile::TempDir;
use whittle_store::{Error, Result};

/// The repository, and `git` aimed at it.
pub(crate) fn scratch(format: ObjectFormat) -> Result<(TempDir, Command)> {
    let make = || -> std::io::Result<_> {
        let scratch = tempfile::tempdir()?;
        let path = scratch.path();
        fs::create_dir_all(path.join("refs/heads"))?;
        fs::create_dir_all(path.join("objects/info"))?;
        fs::write(path.join("HEAD"), "ref: refs/heads/none\n")?;
        let core = "[core]\nrepositoryformatversion = 1\nbare = true";
        fs::write(path.join("config"), format!("{core}\n[extensions]\nobjectformat = {format}\n"))?;
        Ok(scratch)
    };
    let scratch = make().map_err(Error::file("make a folder in", &std::env::temp_dir()))?;
    let mut git = Command::new(whittle_programs::find("git")?);
    git.current_dir(scratch.path()).env("GIT_DIR", scratch.path());
    Ok((scratch, git))
}
