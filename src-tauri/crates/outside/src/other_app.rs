//! A call to another app's operation. Data may cross only towards a classification that is at least as high.

use serde_json::Value;
use whittle_apps::{App, Outing, grants::AppUse};
use whittle_gate::{Caller, Effect};
use whittle_store::{AppId, Classification::PrivateSensitive, Code, Error, Result};

use crate::{Outside, not_granted};

pub(crate) fn call(
    outside: &Outside,
    outing: &Outing<'_>,
    app: &AppId,
    operation: &str,
    input: &Value,
) -> Result<String> {
    let (granted, apps) = (outside.grants.of(&outing.app)?, outside.apps()?);
    let ours = apps.get(&outing.app)?;
    // The refusal of `get` would list the other apps, and the code can keep whatever it is told.
    let theirs = apps.find(app)?;
    let is_beyond = |it: &App| it.classification == PrivateSensitive && ours.classification != PrivateSensitive;
    // These may not learn of a private app, so they cannot tell one from an app that is not there.
    if matches!(outing.caller, Caller::Mcp(_) | Caller::Ai(_)) && theirs.as_ref().is_none_or(is_beyond) {
        let message = "This app calls another that it cannot reach. The person can run it themselves to see why.";
        return Err(Error::new(Code::Denied, message));
    }
    let is_this = |used: &AppUse| used.app == app.as_str() && used.operation == operation;
    if !granted.apps.iter().any(is_this) {
        return Err(not_granted(&format!("call {operation} of {app}"), granted.declared.apps.iter().any(is_this)));
    }
    let missing = || Error::new(Code::NotFound, format!("There is no app {app}. Install it, or change this one."));
    let theirs = theirs.ok_or_else(missing)?;
    // Any result carries their data here. The input carries ours there, unless a read is all that sees it.
    let (from, to) = if theirs.classification > ours.classification {
        (theirs, ours)
    } else if theirs.classification < ours.classification && apps.signature(app, operation)?.effect != Effect::Read {
        (ours, theirs)
    } else {
        return apps.call_for(outing, app, operation, input);
    };
    let (high, low) = (from.classification.word(), to.classification.word());
    let message = format!(
        "The data of {} is {high}, so it cannot pass to {}, which is {low}. Make that {high} too.",
        from.id, to.id
    );
    Err(Error::new(Code::Denied, message))
}
