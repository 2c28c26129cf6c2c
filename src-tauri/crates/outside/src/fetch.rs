//! An app's request, given to the guard with the app's hosts and the secrets of the one that it names.

use whittle_apps::{
    FetchRequest, FetchResponse, MAX_BODY_BYTES, Outing,
    grants::{Granted, SecretUse},
};
use whittle_net::{Fetch, FetchError, Fetched, Limits, Secret, SecretPlace, Site};
use whittle_store::{Code, Error, Result};

use crate::{Outside, not_granted};

pub(crate) fn fetch(outside: &Outside, outing: &Outing<'_>, request: FetchRequest) -> Result<FetchResponse> {
    let FetchRequest { url, method, headers, body } = request;
    let granted = outside.grants.of(&outing.app)?;
    let covers = |host: &String| host.parse::<Site>().is_ok_and(|site| site.covers(&url));
    let sites = granted.sites();
    let is_granted = sites.iter().any(|site| site.covers(&url));
    // The keychain is not troubled for a request that will be refused.
    let wanted = granted.secrets.iter().filter(|secret| is_granted && covers(&secret.host));
    let with_key = |secret| {
        Ok(Secret { place: place(secret), value: outside.grants.key(&outing.app, secret)?.reveal().to_owned() })
    };
    let secrets = wanted.map(with_key).collect::<Result<Vec<_>>>()?;
    let is_declared = granted.declared.hosts.iter().any(|declared| covers(&declared.host));
    let limits = Limits { bytes: MAX_BODY_BYTES, ..Limits::default() };
    let Fetched { status, url, headers, body } = outside.wait(outing, async {
        let fetched = outside.guard.fetch(Fetch { method, url, headers, body }, &sites, &secrets, limits).await;
        fetched.map_err(|error| failure(&error, &granted, is_declared))
    })?;
    Ok(FetchResponse { url, status, headers, body })
}

fn place(secret: &SecretUse) -> SecretPlace {
    let SecretUse { header, prefix, query, .. } = secret.clone();
    match header {
        Some(name) => SecretPlace::Header { name, prefix: prefix.unwrap_or_default() },
        None => SecretPlace::Query { name: query.unwrap_or_default() },
    }
}

/// None is a `Limit`, which code cannot catch, so that one bad feed does not stop the rest.
fn failure(error: &FetchError, granted: &Granted, is_declared: bool) -> Error {
    let typing = || Error::new(Code::Denied, format!("{error} Type that address into the app to grant it."));
    let code = match error {
        FetchError::NotGranted { .. } if granted.takes_addresses && !is_declared => return typing(),
        FetchError::RedirectNotGranted { .. } if granted.takes_addresses => return typing(),
        FetchError::NotGranted { host } => {
            return not_granted(&format!("reach {host}"), is_declared || granted.declared.addresses.is_some());
        }
        FetchError::Address(_) | FetchError::Invalid(_) | FetchError::TooLarge { .. } => Code::Invalid,
        FetchError::Unreachable { .. } | FetchError::Slow { .. } => Code::Unavailable,
        FetchError::RedirectNotGranted { .. }
        | FetchError::Private { .. }
        | FetchError::Redirect { .. }
        | FetchError::Unencrypted { .. } => Code::Denied,
    };
    Error::new(code, error.to_string())
}
