//! Typed parameters as values to keep. Defaults are left out, so that "today" is worked out at each run.

use std::collections::BTreeMap;

use whittle_apps::view::{Object, Typed};
use whittle_store::Result;

use crate::{WorkflowId, Workflows};

impl Workflows {
    pub fn read_typed(&self, id: WorkflowId, typed: &BTreeMap<String, Typed>) -> Result<Object> {
        let (definition, _) = self.load(id)?;
        let mut values = Object::new();
        for parameter in &definition.parameters {
            if let (Some(asked), Some(typed)) = (definition.asked(parameter), typed.get(&parameter.name)) {
                values.extend(self.apps.read_for(asked, typed)?.map(|value| (parameter.name.clone(), value)));
            }
        }
        Ok(values)
    }
}
