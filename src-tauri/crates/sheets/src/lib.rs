//! Spreadsheet files, read as people really save them, and written.
//!
//! [`inspect`] goes through a whole file once, so that what it says of a column holds for the last row too.
//! [`Book::read`] goes through it again, and hands over typed rows. Neither holds more than a few blocks of rows.

mod block;
mod book;
mod guard;
mod inspect;
pub mod limits;
mod read;
mod source;
mod value;
mod write;

pub use book::{Book, Column, Direction, Format, LeftOut, Question, Reason, Sheet};
pub use inspect::{Options, inspect, is_money_out};
pub use value::{Settings, Type, Value, Want};
pub use whittle_locale::read::{Mark, Order};
pub use write::Writer;

use whittle_store::{Code, Error};

/// Is told the fraction that is done, on the caller's thread, and returns false to cancel.
pub type Watch<'a> = &'a mut dyn FnMut(f32) -> bool;

fn invalid(message: impl Into<String>) -> Error {
    Error::new(Code::Invalid, message)
}

/// A cell's text, short enough for a sentence and with nothing that a terminal would act on.
fn excerpt(text: &str) -> String {
    whittle_locale::clip(text, 60).replace(char::is_control, " ")
}
