//! What Settings can change: routes, their keys, the default model, the tiers and the policy's allow lists.

use whittle_store::{
    Change, Classification, Code, Error, Result,
    config::{Config, Editor, ModelTier},
};

use crate::{
    Key, ModelId, Models, RouteForm, blocking,
    route::{Route, no_route},
};

impl Models {
    /// Adds the route, or changes the one of that name.
    pub async fn save_route(&self, route: RouteForm) -> Result<()> {
        let (name, saved, _) = route.check(&self.environment)?;
        self.edit(move |editor| editor.set_route(&name, &saved)).await
    }

    /// Also forgets its key, and its place as the default and on allow lists.
    pub async fn remove_route(&self, route: &str) -> Result<()> {
        let config = self.config()?;
        let saved = config.routes.get(route).ok_or_else(|| no_route(route))?;
        let name = route.to_owned();
        self.edit(move |editor| editor.remove_route(&name)).await?;
        if let Ok(route) = Route::resolve(route, saved, &self.environment) {
            // A missing or locked keychain is no reason to keep the route.
            drop(self.store_key(&route, None).await);
        }
        self.forget_health(route)
    }

    /// `None` forgets the key.
    pub async fn set_key(&self, route: &str, key: Option<Key>) -> Result<()> {
        self.store_key(&Route::named(route, &self.config()?, &self.environment)?, key).await?;
        self.store.changes.announce(Change::Config);
        self.forget_health(route)
    }

    pub fn set_default(&self, model: &ModelId) -> Result<()> {
        Config::edit(&self.store, |editor| {
            Route::named(model.route(), &editor.before, &self.environment)?;
            editor.set_default(model);
            Ok(())
        })
    }

    /// With no model, the tier's steps use that of their build or change.
    pub fn set_tier(&self, tier: ModelTier, model: Option<&ModelId>) -> Result<()> {
        Config::edit(&self.store, |editor| {
            model.map(|model| Route::named(model.route(), &editor.before, &self.environment)).transpose()?;
            editor.set_tier(tier, model);
            Ok(())
        })
    }

    /// Names the cloud routes that a classification may use. Local routes need no naming.
    pub fn set_policy(&self, classification: Classification, allow: &[String]) -> Result<()> {
        if classification == Classification::PrivateSensitive {
            let message = "Private data may use local routes only, and that cannot be changed.";
            return Err(Error::new(Code::Denied, message));
        }
        Config::edit(&self.store, |editor| {
            let find = |name: &String| {
                editor.before.routes.keys().find(|known| known.as_str() == name).ok_or_else(|| no_route(name))
            };
            let names: Vec<_> = allow.iter().map(|name| find(name).cloned()).collect::<Result<_>>()?;
            editor.set_allow(classification, &names);
            Ok(())
        })
    }

    pub fn set_claude_code_own_settings(&self, on: bool) -> Result<()> {
        Config::edit(&self.store, |editor| {
            editor.set_key("claude_code", "own_settings", Some(on));
            Ok(())
        })
    }

    pub(crate) async fn edit(&self, change: impl FnOnce(&mut Editor) + Send + 'static) -> Result<()> {
        let store = self.store.clone();
        let change = |editor: &mut Editor| {
            change(editor);
            Ok(())
        };
        blocking(move || Config::edit(&store, change)).await
    }
}
