//! A repository's remote, as it may be shown.

use git2::Config;

/// The one that the branch follows, or else `origin`, or else the first.
pub(crate) fn remote_of(config: &Config, branch: Option<&str>) -> Option<String> {
    let url_of = |name: &str| config.get_string(&format!("remote.{name}.url")).ok();
    let followed = branch.and_then(|branch| config.get_string(&format!("branch.{branch}.remote")).ok());
    let first = || Some(crate::text(config.entries(Some(r"^remote\..*\.url$")).ok()?.next()?.ok()?.value_bytes()));
    let url = followed.and_then(|name| url_of(&name)).or_else(|| url_of("origin")).or_else(first)?;
    Some(without_secrets(&url))
}

/// A token is often given as the user's name, so that goes too.
pub fn without_secrets(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://").filter(|(scheme, _)| *scheme != "file") else {
        return url.to_owned();
    };
    // A password may hold a slash that was never escaped.
    let has_password = rest.split('/').next().is_some_and(|start| start.contains(':'));
    let rest = if has_password { rest.rsplit('@').next().unwrap_or(rest) } else { rest };
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let host = authority.rsplit('@').next().unwrap_or(authority);
    format!("{scheme}://{host}{}", path.split(['?', '#']).next().unwrap_or(path))
}

/// Such as `github.com/rust-lang/cargo`, however the remote is reached. A path stays as it is.
pub fn short_remote(url: &str) -> String {
    let hosted = match (url.split_once("://"), url.split_once(':')) {
        (Some(("file", path)), _) => return path.to_owned(),
        (Some((_, rest)), _) => rest.to_owned(),
        (None, Some((host, path))) if host.len() > 1 && !host.contains('/') => {
            format!("{}/{}", host.rsplit('@').next().unwrap_or(host), path.trim_start_matches('/'))
        }
        _ => return url.to_owned(),
    };
    hosted.trim_end_matches('/').trim_end_matches(".git").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_remote_has_one_short_form_and_no_secret() {
        for url in [
            "https://example.com/ann/fern.git",
            "https://ann:s3cr@t@example.com/ann/fern/",
            "https://s3cr3t@example.com/ann/fern.git?private_token=s3cr3t",
            "https://ann:s3cr/s3cr@example.com/ann/fern",
            "ssh://git@example.com/ann/fern.git",
            "git@example.com:ann/fern.git",
        ] {
            assert!(!without_secrets(url).contains("s3cr"), "{url}");
            assert_eq!(short_remote(&without_secrets(url)), "example.com/ann/fern");
        }
        assert_eq!(short_remote("/srv/a:b/fern.git"), "/srv/a:b/fern.git");
    }
}
