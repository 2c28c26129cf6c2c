//! The folder that a note belongs to, out of which none of its links leads.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use whittle_locale::{fold, line};
use whittle_store::{Code, Error, Result, files::real_path};

/// How many names a search by name looks at.
const MOST_NAMES: usize = 200_000;

pub struct Folder {
    root: PathBuf,
    is_secret: fn(&Path) -> bool,
}

impl Folder {
    /// `is_secret` judges a path within it.
    pub fn open(root: &Path, is_secret: fn(&Path) -> bool) -> Result<Self> {
        Ok(Self { root: real_path(root).map_err(Error::file("open", root))?, is_secret })
    }

    pub fn is_picture(path: &Path) -> bool {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        ["png", "jpg", "jpeg", "gif", "webp", "svg", "avif", "bmp"].iter().any(|known| ending == *known)
    }

    /// Where a path within the folder really is. It is a plain file, and no symbolic link has led it outside.
    pub fn file(&self, path: &Path) -> Result<PathBuf> {
        let name = line(&crate::reader::name_of(path), 80);
        match real_path(self.root.join(path)) {
            Ok(real) if !real.starts_with(&self.root) => {
                Err(Error::new(Code::Denied, format!("{name} is outside this corpus, so it was not opened.")))
            }
            Ok(real) if self.hides(&real) => {
                Err(Error::new(Code::Denied, format!("{name} may hold a key or a password, so it was not opened.")))
            }
            Ok(real) if real.is_file() => Ok(real),
            _ => Err(Error::new(Code::NotFound, format!("{name} is not in this corpus. It may have been moved."))),
        }
    }

    /// The path within the folder of what `from` links to: beside it, from the top, or else anywhere by its name.
    pub fn resolve(&self, from: &Path, link: &str) -> Result<PathBuf> {
        let beside = if link.starts_with('/') { Path::new("") } else { from.parent().unwrap_or(Path::new("")) };
        let link = link.trim_matches('/');
        let mut spellings = vec![link.to_owned(), format!("{link}.md")];
        // The source of a site links to the pages that will be made of it.
        spellings.extend(link.strip_suffix(".html").map(|stem| format!("{stem}.md")));
        spellings.extend(["README.md", "index.md", "index.html"].map(|name| format!("{link}/{name}")));
        let places = [beside, Path::new("")].into_iter().flat_map(|base| spellings.iter().map(|path| base.join(path)));
        let found = places
            .filter_map(|path| self.file(&path).ok())
            .next()
            .or_else(|| self.file(&self.search(beside, link)?).ok());
        let real = found.map_or_else(|| self.file(&beside.join(link)), Ok)?;
        Ok(real.strip_prefix(&self.root).unwrap_or(&real).to_owned())
    }

    fn hides(&self, real: &Path) -> bool {
        real.strip_prefix(&self.root).is_ok_and(|own| (self.is_secret)(own) || own.iter().any(|step| step == ".git"))
    }

    /// Of several with that name, the one nearest to the note.
    fn search(&self, near: &Path, link: &str) -> Option<PathBuf> {
        if link.split('/').any(|step| step == "..") {
            return None;
        }
        // `[[Reading list]]` may be `reading-list.md`.
        let loosely = |path: &str| fold(path).replace('\\', "/").replace(['-', '_'], " ");
        let wanted = format!("/{}", loosely(link));
        let near = self.root.join(near);
        let walk = WalkDir::new(&self.root).into_iter().filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
        });
        let files = walk.flatten().take(MOST_NAMES).filter(|entry| entry.file_type().is_file());
        let found = files.map(walkdir::DirEntry::into_path).filter(|path| {
            let path = loosely(&path.to_string_lossy());
            path.ends_with(&wanted) || path.strip_suffix(".md").is_some_and(|stem| stem.ends_with(&wanted))
        });
        found.min_by_key(|path| {
            let shared = path.iter().zip(&near).take_while(|(one, other)| one == other).count();
            (std::cmp::Reverse(shared), path.iter().count(), path.clone())
        })
    }
}
