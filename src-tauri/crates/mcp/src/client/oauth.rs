//! Signing in to a server by OAuth: discovery, registration, PKCE and refresh.

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use rmcp::transport::auth::{
    AuthError, AuthorizationCallback, AuthorizationManager, CredentialRefreshGuard, CredentialStore, OAuthClientConfig,
    StoredCredentials,
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;
use whittle_net::is_loopback;

use super::{Fault, FaultKind, redirect::Redirect};

/// One server's sign-in. Its sessions share it, since a refresh token may be good only once.
#[derive(Clone)]
pub struct Tokens(Arc<Shared>);

struct Shared {
    held: Mutex<Option<Held>>,
    refreshing: Arc<tokio::sync::Mutex<()>>,
    keep: Box<dyn Fn(&str) + Send + Sync>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Held {
    client_secret: Option<String>,
    credentials: StoredCredentials,
}

impl Tokens {
    /// `kept` is the last text that `keep` was given. `keep` may block.
    pub fn new(kept: Option<&str>, keep: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let held = Mutex::new(kept.and_then(|text| serde_json::from_str(text).ok()));
        Self(Arc::new(Shared { held, refreshing: Arc::default(), keep: Box::new(keep) }))
    }

    pub(super) fn secrets(&self) -> Vec<String> {
        let response = json!(self.held().and_then(|held| held.credentials.token_response));
        let tokens = ["access_token", "refresh_token"].into_iter().filter_map(|name| response[name].as_str());
        tokens.filter(|token| !token.is_empty()).map(Into::into).collect()
    }

    /// None if there is no sign-in, or the server has since moved to another sign-in service.
    pub(super) async fn manager(&self, url: &Url) -> Result<Option<AuthorizationManager>, Fault> {
        let Some(Held { client_secret, credentials }) = self.held() else { return Ok(None) };
        let restoring = async {
            let mut manager = AuthorizationManager::new(url.clone()).await?;
            manager.set_credential_store(self.clone());
            if !manager.initialize_from_store().await? {
                return Ok(None);
            }
            if let Some(secret) = client_secret {
                let client = OAuthClientConfig::new(credentials.client_id, url.as_str());
                manager.configure_client(client.with_client_secret(secret))?;
            }
            Ok(Some(manager))
        };
        restoring.await.map_err(|error| Fault::of_sign_in(&error))
    }

    fn held(&self) -> Option<Held> {
        self.0.held.lock().clone()
    }

    async fn hold(&self, held: Held) {
        let (shared, text) = (self.0.clone(), json!(held).to_string());
        *shared.held.lock() = Some(held);
        let _ = tokio::task::spawn_blocking(move || (shared.keep)(&text)).await;
    }
}

#[async_trait]
impl CredentialStore for Tokens {
    async fn load(&self) -> Result<Option<StoredCredentials>, AuthError> {
        Ok(self.held().map(|held| held.credentials))
    }

    async fn save(&self, credentials: StoredCredentials) -> Result<(), AuthError> {
        self.hold(Held { client_secret: self.held().and_then(|held| held.client_secret), credentials }).await;
        Ok(())
    }

    /// A server that is half up can look as if it had moved, so only the person ends a sign-in.
    async fn clear(&self) -> Result<(), AuthError> {
        Ok(())
    }

    async fn acquire_refresh_guard(&self) -> Result<Option<CredentialRefreshGuard>, AuthError> {
        Ok(Some(CredentialRefreshGuard::new(self.0.refreshing.clone().lock_owned().await)))
    }
}

/// A sign-in that waits for the browser. Dropping it closes its port.
pub struct SignIn {
    /// The page for the person to open.
    pub page: Url,
    manager: AuthorizationManager,
    client_secret: Option<String>,
    fresh: Tokens,
    redirect: Redirect,
}

impl SignIn {
    pub async fn begin(server: &Url, challenge: Option<&str>) -> Result<Self, Fault> {
        let redirect = Redirect::listen().await?;
        // The sign-in that there is stays whole until this one has succeeded.
        let fresh = Tokens::new(None, |_| {});
        let beginning = async {
            let mut manager = AuthorizationManager::new(server.clone()).await?;
            manager.set_credential_store(fresh.clone());
            let found = manager.resolve_metadata_from_challenge(challenge).await?;
            manager.set_metadata(found.metadata);
            let scopes = manager.select_scopes(None, &[]);
            let scopes: Vec<_> = scopes.iter().map(String::as_str).collect();
            let client = manager.register_client("Whittle", redirect.address.as_str(), &scopes).await?;
            let page: Url = manager.get_authorization_url(&scopes).await?.parse()?;
            Ok((manager, client.client_secret, page))
        };
        let (manager, client_secret, page) = beginning.await.map_err(|error| Fault::of_sign_in(&error))?;
        if page.scheme() != "https" && !(page.scheme() == "http" && is_loopback(&page)) {
            return Err(Fault::new(
                FaultKind::SignedOut,
                "Its sign-in page is not on https, so Whittle will not use it.",
            ));
        }
        Ok(Self { page, manager, client_secret, fresh, redirect })
    }

    /// Waits for the browser to come back, for as long as it is let.
    pub async fn finish(self, tokens: &Tokens) -> Result<(), Fault> {
        let state = self.page.query_pairs().find(|(name, _)| name == "state").unwrap_or_default().1;
        let (address, browser) = self.redirect.arrival(&state).await;
        let exchanged = match AuthorizationCallback::from_redirect_url(address.as_str()) {
            Ok(back) => {
                let issuer = back.issuer.as_deref();
                let exchange = self.manager.exchange_code_for_token_with_issuer(&back.code, &back.csrf_token, issuer);
                exchange.await.map(drop).map_err(|error| Fault::of_sign_in(&error))
            }
            Err(_) => Err(Fault::new(FaultKind::SignedOut, "The sign-in was declined. Sign in again to use it.")),
        };
        if let Some(Held { credentials, .. }) = self.fresh.held() {
            let _no_refresh = tokens.0.refreshing.lock().await;
            tokens.hold(Held { client_secret: self.client_secret, credentials }).await;
        }
        let words = if exchanged.is_ok() { "You are signed in." } else { "You are not signed in. Whittle says why." };
        browser.answer("200 OK", &format!("{words} You can close this page.")).await;
        exchanged
    }
}
