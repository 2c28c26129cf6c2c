//! How each route fared when it was last used. No route is called just to find out, unless the person asks.

use rusqlite::OptionalExtension;
use whittle_store::{Change, Code, Error, Result, Store};

use crate::{ModelError, Models, RouteSummary, blocking, route::Route};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RouteHealth {
    Untried,
    Answers,
    /// With the cause and the next move.
    Fails(String),
}

impl RouteHealth {
    /// Nothing, where the failure is the request's and not the route's. A provider's own words are left out, as
    /// they can quote the prompt.
    fn after(failure: Option<&ModelError>) -> Option<Self> {
        let Some(failure) = failure else { return Some(Self::Answers) };
        Some(Self::Fails(match failure {
            ModelError::Key(_) | ModelError::Unreachable { .. } | ModelError::Silence { .. } => failure.to_string(),
            ModelError::Quota { .. } => "Its account is out of credit or quota. Add more, or use another route.".into(),
            ModelError::Busy { .. } => "It stayed busy or failing through every retry. Try again later.".into(),
            _ => return None,
        }))
    }

    fn keep(&self, store: &Store, route: &Route) -> Result<()> {
        let fault = if let Self::Fails(fault) = self { Some(fault) } else { None };
        // Most calls fare as the one before did, and then nothing is written.
        let keep = "insert into route_health values (?1, ?2, ?3)
                    on conflict do update set base_url = ?2, fault = ?3 where (base_url, fault) is not (?2, ?3)";
        let changed = store.db.lock().prepare_cached(keep)?.execute((&route.name, route.base_url.as_str(), fault))?;
        if changed > 0 {
            store.changes.announce(Change::Routes);
        }
        Ok(())
    }
}

impl Models {
    pub fn health(&self, route: &RouteSummary) -> Result<RouteHealth> {
        let find = "select fault from route_health where route = ? and base_url = ?";
        let found =
            self.store.db.lock().query_row(find, [&route.name, &route.base_url], |row| row.get(0)).optional()?;
        Ok(found
            .map_or(RouteHealth::Untried, |fault: Option<_>| fault.map_or(RouteHealth::Answers, RouteHealth::Fails)))
    }

    /// The route counts as untried until its next call.
    pub fn forget_health(&self, route: &str) -> Result<()> {
        if self.store.db.lock().execute("delete from route_health where route = ?", [route])? > 0 {
            self.store.changes.announce(Change::Routes);
        }
        Ok(())
    }

    /// Asks the route for its models, which sends no prompt and costs nothing.
    pub async fn try_route(&self, name: &str) -> Result<()> {
        let route = Route::named(name, &self.config()?, &self.environment)?;
        let outcome = async { self.catalog(&route, self.key(&route).await?).await }.await;
        self.fared(name, outcome.as_ref().err()).await;
        Ok(outcome.map(drop)?)
    }

    /// For a route that another program talks to. It blocks.
    pub fn fared_elsewhere(&self, route: &str, failure: Option<&Error>) {
        let health = match failure {
            None => RouteHealth::Answers,
            Some(error) if matches!(error.code, Code::Key | Code::Unavailable) => RouteHealth::Fails(error.to_string()),
            Some(_) => return,
        };
        self.noting(route, health)();
    }

    pub(crate) async fn fared(&self, route: &str, failure: Option<&ModelError>) {
        if let Some(health) = RouteHealth::after(failure) {
            blocking(self.noting(route, health)).await;
        }
    }

    /// The call has happened either way, so this cannot fail it.
    fn noting(&self, route: &str, health: RouteHealth) -> impl FnOnce() + Send + 'static {
        let (store, environment, name) = (self.store.clone(), self.environment.clone(), route.to_owned());
        move || {
            let config = whittle_store::config::Config::load(&store.root);
            let route = config.and_then(|config| Route::named(&name, &config, &environment));
            if let Err(error) = route.and_then(|route| health.keep(&store, &route)) {
                tracing::warn!(code = ?error.code, "could not note how a route fared");
            }
        }
    }
}
