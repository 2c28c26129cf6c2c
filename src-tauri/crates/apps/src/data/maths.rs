//! SQLite's maths functions, which its bundled build leaves out.

use rusqlite::{Connection, functions::FunctionFlags, types::ValueRef};

type Function = fn(&[f64]) -> f64;

const FUNCTIONS: [(&str, i32, Function); 13] = [
    ("ceil", 1, |x| x[0].ceil()),
    ("ceiling", 1, |x| x[0].ceil()),
    ("exp", 1, |x| x[0].exp()),
    ("floor", 1, |x| x[0].floor()),
    ("ln", 1, |x| x[0].ln()),
    ("log", 1, |x| x[0].log10()),
    ("log10", 1, |x| x[0].log10()),
    ("mod", 2, |x| x[0] % x[1]),
    ("pi", 0, |_| std::f64::consts::PI),
    ("pow", 2, |x| x[0].powf(x[1])),
    ("power", 2, |x| x[0].powf(x[1])),
    ("sqrt", 1, |x| x[0].sqrt()),
    ("trunc", 1, |x| x[0].trunc()),
];

pub(super) fn install(db: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS;
    for (name, count, function) in FUNCTIONS {
        db.create_scalar_function(name, count, flags, move |context| {
            let arguments: Option<Vec<_>> = (0..context.len()).map(|at| number(context.get_raw(at))).collect();
            Ok(arguments.map(|arguments| function(&arguments)).filter(|result| result.is_finite()))
        })?;
    }
    Ok(())
}

/// As SQLite reads an argument, for which text that spells a number is that number.
pub(super) fn number(value: ValueRef<'_>) -> Option<f64> {
    match value {
        ValueRef::Integer(number) => Some(number as f64),
        ValueRef::Real(number) => Some(number),
        _ => value.as_str().ok()?.trim_ascii().parse().ok().filter(|number: &f64| number.is_finite()),
    }
}
