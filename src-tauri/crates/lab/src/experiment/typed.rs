//! A TOML value as a Rust type, with errors that say what was expected, so that a fix can be offered.

use std::fmt;

use serde::de::{
    self, DeserializeOwned, Expected, IntoDeserializer, Unexpected, Visitor,
    value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer},
};
use toml::Value;
use whittle_apps::suggest;

use super::fault::{Fault, Harm, offer, under};

type Known = &'static [&'static str];

#[derive(Debug)]
enum Misfit {
    Key(String, Known),
    Word(String, Known),
    Missing(&'static str),
    Type { found: String, expected: String },
    Other(String),
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key, _) => write!(f, "`{key}` is not a key here."),
            Self::Word(word, _) => write!(f, "{word:?} is not one of the choices."),
            Self::Missing(key) => write!(f, "`{key}` is missing."),
            Self::Type { found, expected } => write!(f, "This should be {expected}, not {found}."),
            Self::Other(message) => write!(f, "{}.", message.trim_end_matches('.')),
        }
    }
}

impl std::error::Error for Misfit {}

impl de::Error for Misfit {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn unknown_field(key: &str, known: Known) -> Self {
        Self::Key(key.into(), known)
    }

    fn unknown_variant(word: &str, known: Known) -> Self {
        Self::Word(word.into(), known)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::Missing(key)
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Str(_) => "text in quotes".into(),
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "a table".into(),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Float(number) => format!("{number:?}"),
            Unexpected::Bool(truth) => truth.to_string(),
            other => other.to_string(),
        };
        // Serde speaks of Rust's types.
        let expected = expected.to_string();
        let expected = match expected.as_str() {
            "a string" | "variant identifier" => "text in quotes",
            "a sequence" => "a list, in [ ]",
            "a boolean" => "true or false",
            "f32" | "f64" => "a number",
            "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number",
            other => other,
        };
        Self::Type { found, expected: expected.into() }
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }
}

#[derive(Clone, Copy)]
struct Node<'a>(&'a Value);

impl<'de> IntoDeserializer<'de, Misfit> for Node<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn entries(table: &toml::Table) -> impl Iterator<Item = (String, Node<'_>)> {
    table.iter().map(|(key, value)| (key.clone(), Node(value)))
}

impl<'de> de::Deserializer<'de> for Node<'_> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.0 {
            Value::String(text) => visitor.visit_str(text),
            Value::Integer(number) => visitor.visit_i64(*number),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Boolean(truth) => visitor.visit_bool(*truth),
            Value::Datetime(moment) => visitor.visit_string(moment.to_string()),
            Value::Array(list) => SeqDeserializer::new(list.iter().map(Node)).deserialize_any(visitor),
            Value::Table(table) => visitor.visit_map(MapDeserializer::new(entries(table))),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &'static str, known: Known, visitor: V) -> Result<V::Value, Misfit> {
        match self.0 {
            Value::String(word) => visitor.visit_enum(word.clone().into_deserializer()),
            Value::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entries(table))))
            }
            _ => Err(Misfit::Other(format!("This takes exactly one of: {}", known.join(", ")))),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}

/// Notes why, if it is not a `T`. An unknown key is noted and passed over, so that what follows it is judged too.
pub(super) fn typed<T: DeserializeOwned>(value: &Value, key: &str, faults: &mut Vec<Fault>) -> Option<T> {
    let mut value = value.clone();
    let mut meant = Vec::new();
    loop {
        let error = match serde_path_to_error::deserialize(Node(&value)) {
            Ok(typed) => return Some(typed),
            Err(error) => error,
        };
        let inner = error.path().iter().map(|part| part.to_string().replace(['[', ']'], ""));
        let at = inner.fold(key.to_owned(), |key, part| under(&key, part));
        let misfit = error.into_inner();
        let fix = match &misfit {
            // It was misspelled, which has been said.
            Misfit::Missing(lacking) if meant.contains(&Some(offer(lacking))) => return None,
            Misfit::Key(name, known) | Misfit::Word(name, known) => Some(suggest(name, *known)),
            _ => None,
        };
        faults.push(Fault { fix: fix.clone(), ..Fault::new(Harm::Unread, &at, misfit.to_string()) });
        let Misfit::Key(unknown, _) = misfit else { return None };
        value.as_table_mut().filter(|_| meant.len() < 10)?.remove(&unknown)?;
        meant.push(fix);
    }
}
