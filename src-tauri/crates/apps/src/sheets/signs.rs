//! Amounts that take their sign from a column that says Debit or Credit.

use std::collections::BTreeMap;

use whittle_sheets::{Sheet, Type, Value, is_money_out};
use whittle_store::{Code, Error, Result};

use super::{
    book::{cell_type, header_at},
    mapping::Mapping,
    types::ColumnFeed,
};
use crate::{Kind, data::EarlierImport};

pub(super) fn is_number(kind: Kind) -> bool {
    matches!(cell_type(kind), Type::Money | Type::Integer | Type::Real)
}

impl Mapping<'_> {
    /// Signs the amounts that were matched by name, and gives a warning for each that is left without a sign.
    pub fn sign(&mut self, sheet: &Sheet, earlier: &[EarlierImport]) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for at in 0..self.feeds.len() {
            let (field, ColumnFeed::Header { header }) = &self.feeds[at] else { continue };
            let column = &sheet.columns[header_at(sheet, header)?];
            let Some(direction) = column.direction.as_ref().filter(|_| is_number(field.kind())) else { continue };
            let by = &direction.header;
            let is_stored = self.feeds.iter().any(|(_, feed)| feed.headers() == [by]);
            let why = if self.chosen[at] {
                format!("the mapping does not sign them by “{by}”")
            } else if let Some(doubt) = &direction.doubt {
                doubt.clone()
            } else if is_stored && !was_signed(earlier, field.name()) {
                // Such an app does the sum itself, and would subtract twice.
                format!("the table keeps “{by}” in a column of its own")
            } else {
                self.feeds[at].1 = ColumnFeed::Signed { amount: header.clone(), direction: by.clone() };
                continue;
            };
            warnings.push(format!("The amounts in “{header}” are left as written, because {why}."));
        }
        Ok(warnings)
    }
}

/// By any import that stands, whatever its file's headers.
fn was_signed(earlier: &[EarlierImport], column: &str) -> bool {
    earlier.iter().filter(|import| !import.undone).any(|import| {
        let feeds: BTreeMap<String, ColumnFeed> = serde_json::from_str(&import.mapping).unwrap_or_default();
        matches!(feeds.get(column), Some(ColumnFeed::Signed { .. }))
    })
}

/// An amount that has a minus sign keeps it, so a file that is signed already is not turned round.
pub(super) fn signed<'a>(amount: Value<'a>, direction: Value<'_>) -> Result<Value<'a>> {
    let said = if let Value::Text(text) = direction { text } else { "" };
    Ok(match (amount, is_money_out(said)) {
        (Value::Money(size) | Value::Integer(size), Some(true)) if size > 0 => Value::Integer(-size),
        (Value::Real(size), Some(true)) if size > 0.0 => Value::Real(-size),
        (_, Some(_)) | (Value::Null | Value::Bad(_) | Value::Money(0) | Value::Integer(0), _) => amount,
        (_, None) => {
            let what = if said.is_empty() { "blank".into() } else { format!("“{said}”") };
            let message = format!("Its direction is {what}, and must be Debit or Credit, or the like.");
            return Err(Error::new(Code::Invalid, message));
        }
    })
}
