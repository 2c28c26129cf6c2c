//! A call to another app's operation. Data may cross only towards a classification that is at least as high.

use serde_json::Value;
use whittle_apps::{Outing, grants::AppUse};
use whittle_gate::Effect;
use whittle_store::{AppId, Code, Error, Result};

use crate::{Outside, not_granted};

pub(crate) fn call(
    outside: &Outside,
    outing: &Outing<'_>,
    app: &AppId,
    operation: &str,
    input: &Value,
) -> Result<String> {
    let granted = outside.grants.of(&outing.app)?;
    let is_this = |used: &AppUse| used.app == app.as_str() && used.operation == operation;
    if !granted.apps.iter().any(is_this) {
        return Err(not_granted(&format!("call {operation} of {app}"), granted.declared.apps.iter().any(is_this)));
    }
    let apps = outside.apps()?;
    let (ours, theirs) = (apps.get(&outing.app)?, apps.get(app)?);
    // Any result carries their data here. The input carries ours there, unless a read is all that sees it.
    let (from, to) = if theirs.classification > ours.classification {
        (theirs, ours)
    } else if theirs.classification < ours.classification && apps.signature(app, operation)?.effect != Effect::Read {
        (ours, theirs)
    } else {
        return apps.call_for(outing, app, operation, input);
    };
    let (high, low) = (from.classification, to.classification);
    let message = format!(
        "The data of {} is {high}, so it cannot pass to {}, which is {low}. Make that {high} too.",
        from.name, to.name
    );
    Err(Error::new(Code::Denied, message))
}
