//! Whether a server has been added already. At one address, another key can mean another account or database.

use whittle_store::{Code, Error, Result};

use crate::{Connections, form::Checked, record::Record, secrets::Secrets};

pub(super) struct Added<'a> {
    connections: &'a Connections,
    records: Vec<Record>,
    /// So that a locked keychain is waited for once.
    fault: Option<Error>,
}

impl<'a> Added<'a> {
    pub fn read(connections: &'a Connections) -> Result<Self> {
        Ok(Self { connections, records: connections.records()?, fault: None })
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.records.iter().any(|record| record.name.eq_ignore_ascii_case(name))
    }

    /// The keychain is asked only where nothing else tells the two apart.
    pub fn has(&mut self, server: &Checked) -> Result<bool> {
        for record in self.records.iter().filter(|record| looks_the_same(record, server)) {
            if let Some(fault) = self.fault.as_ref().filter(|_| !server.secrets.is_empty()) {
                return Err(fault.clone());
            }
            let mut secrets = Secrets::new();
            match self.connections.fill_in(record, &record.setup, &mut secrets) {
                Ok(()) if secrets == server.secrets => return Ok(true),
                Err(fault) if fault.code != Code::Key => return Err(self.fault.insert(fault).clone()),
                // It has other values, or has lost them.
                Ok(()) | Err(_) => {}
            }
        }
        Ok(false)
    }
}

fn looks_the_same(record: &Record, server: &Checked) -> bool {
    // It may have been given a number, to keep its name apart.
    let number = record.name.strip_prefix(&server.name).map(str::trim_start);
    let (ours, theirs) = (&record.setup, &server.setup);
    number.is_some_and(|number| number.chars().all(|c| c.is_ascii_digit()))
        && ours.target == theirs.target
        && ours.values.len() == theirs.values.len()
        && ours.values.iter().all(|value| theirs.values.contains(value))
}
