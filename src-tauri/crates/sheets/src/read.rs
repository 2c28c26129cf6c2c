//! The second pass: a sheet's rows, typed.

use std::ops::Range;

use whittle_store::Result;

use crate::{
    Book, Question, Settings, Sheet, Value, Want, Watch,
    block::{self, Block, Event, Sink},
    excerpt, invalid,
    value::Reading,
};

/// A value with no borrow, so that it can change threads beside its text.
enum Slot {
    Text(Range<u32>),
    Bad(Box<str>),
    Other(Value<'static>),
}

impl Slot {
    fn value<'a>(&'a self, text: &'a str) -> Value<'a> {
        match self {
            Slot::Text(range) => Value::Text(&text[range.start as usize..range.end as usize]),
            Slot::Bad(sentence) => Value::Bad(sentence),
            Slot::Other(value) => *value,
        }
    }
}

struct Batch {
    text: String,
    numbers: Vec<u64>,
    slots: Vec<Slot>,
    done: f32,
}

impl Book {
    /// Gives `each` every data row of a sheet, with its number and a value for each of `wants`, and returns how many
    /// there were. Another thread does the parsing meanwhile. A bad cell is a [`Value::Bad`], and stops nothing.
    pub fn read(
        &self,
        sheet: usize,
        wants: &[Want],
        settings: &Settings,
        watch: Watch,
        each: &mut dyn FnMut(u64, &[Value]) -> Result<()>,
    ) -> Result<u64> {
        let sheet = self.sheets.get(sheet).ok_or_else(|| invalid("The file has no such sheet. Choose another."))?;
        let readings: Vec<_> =
            wants.iter().map(|want| sheet.reading(want, settings).map_err(invalid)).collect::<Result<_>>()?;
        let mut count = 0;
        self.source.check_unchanged()?;
        block::pipe(
            |send| {
                let mut forward = |event| match event {
                    Event::Rows(block, done) => send(typed(sheet, &readings, block, done)),
                    _ => Ok(()),
                };
                self.source.scan(&mut Sink::new(Some(sheet.at), &mut forward))
            },
            |batch: Batch| {
                let mut values = Vec::with_capacity(wants.len());
                for (at, &number) in batch.numbers.iter().enumerate() {
                    values.clear();
                    values.extend(
                        batch.slots[at * wants.len()..][..wants.len()].iter().map(|slot| slot.value(&batch.text)),
                    );
                    each(number, &values)?;
                }
                count += batch.numbers.len() as u64;
                if watch(batch.done) { Ok(()) } else { Err(block::cancelled()) }
            },
        )?;
        self.source.check_unchanged().map(|()| count)
    }
}

impl Sheet {
    /// The sample's rows, typed. A bad cell, or one with an open question, is a sentence.
    pub fn preview(&self, wants: &[Want], settings: &Settings) -> Vec<(u64, Vec<Result<Value<'_>, String>>)> {
        let readings: Vec<_> = wants.iter().map(|want| self.reading(want, settings)).collect();
        let typed = self.sample.rows().map(|row| {
            let values = readings.iter().map(|reading| {
                let reading = reading.as_ref().map_err(String::clone)?;
                let cell = row.get(reading.column.at);
                let text = reading.is_text(cell).then_some(Value::Text(cell.text));
                text.or_else(|| reading.parse(cell)).ok_or_else(|| reading.complaint(cell))
            });
            (row.number, values.collect())
        });
        typed.collect()
    }

    fn reading<'a>(&'a self, want: &Want, settings: &'a Settings) -> Result<Reading<'a>, String> {
        let column = self.columns.get(want.column).ok_or("The file has no such column. Choose another.")?;
        let is_open = |question: &Question| match question {
            Question::Order { .. } => want.order.is_none(),
            Question::Mark { .. } => want.mark.is_none(),
        };
        match column.question(want.kind).filter(is_open) {
            Some(question) => Err(format!("In column “{}”, {question} Say which.", excerpt(&column.name))),
            None => Ok(Reading::new(column, want, settings)),
        }
    }
}

fn typed(sheet: &Sheet, readings: &[Reading], block: Block, done: f32) -> Batch {
    let mut numbers = Vec::with_capacity(block.len());
    let mut slots = Vec::with_capacity(block.len() * readings.len());
    let is_left_out = |number| sheet.left_out.binary_search_by_key(&number, |left| left.row).is_ok();
    for row in block.rows().filter(|row| row.number >= sheet.first_row && !is_left_out(row.number)) {
        numbers.push(row.number);
        slots.extend(readings.iter().map(|reading| {
            let cell = row.get(reading.column.at);
            if reading.is_text(cell) {
                return Slot::Text(row.range(reading.column.at));
            }
            reading.parse(cell).map_or_else(|| Slot::Bad(reading.complaint(cell).into()), Slot::Other)
        }));
    }
    Batch { text: block.text, numbers, slots, done }
}
