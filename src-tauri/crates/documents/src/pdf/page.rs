//! Follows a page's drawing far enough to know where each letter stands.

use std::collections::HashMap;

use lopdf::{Dictionary, Document, Object, ObjectId, content::Content, decode_text_string};
use whittle_store::Result;

use super::{
    LARGEST_STREAM,
    flow::{Glyph, Line, Lines},
    font::Font,
    name, values,
};
use crate::Format;

const DEEPEST_FORM: usize = 8;
/// In a page and the forms that it is in the midst of drawing.
const MOST_OPEN_VALUES: usize = 1_000_000;
/// What a font, a page or a form costs beyond its bytes, so that very many small ones run out too.
const OVERHEAD: usize = 200;

type Matrix = [f32; 6];
const SAME: Matrix = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];

fn then([a, b, c, d, x, y]: Matrix, m: Matrix) -> Matrix {
    let turn = |x: f32, y: f32| (x * m[0] + y * m[2], x * m[1] + y * m[3]);
    let ((a, b), (c, d), (x, y)) = (turn(a, b), turn(c, d), turn(x, y));
    [a, b, c, d, x + m[4], y + m[5]]
}

fn moved(matrix: Matrix, x: f32, y: f32) -> Matrix {
    then([1.0, 0.0, 0.0, 1.0, x, y], matrix)
}

#[derive(Clone, Copy)]
struct State<'a> {
    page: Matrix,
    font: Option<&'a Dictionary>,
    size: f32,
    letter_gap: f32,
    word_gap: f32,
    stretch: f32,
    leading: f32,
}

pub(super) struct Reader<'a> {
    pdf: &'a Document,
    fonts: HashMap<*const Dictionary, Font<'a>>,
    /// The bytes that may still be unpacked. One drawing can be used many times, so each use counts.
    left: usize,
    lines: Lines,
}

impl<'a> Reader<'a> {
    pub fn new(pdf: &'a Document, size: usize) -> Self {
        Self { pdf, fonts: HashMap::new(), left: (size * 30).clamp(16 << 20, 256 << 20), lines: Lines::default() }
    }

    /// Nothing for a page that cannot be read, as the others may be sound.
    pub fn lines(&mut self, page: ObjectId) -> Result<Option<Vec<Line>>> {
        let content = self.pdf.get_page_content_with_limit(page, LARGEST_STREAM).ok();
        let mut ancestors =
            std::iter::successors(self.pdf.get_dictionary(page).ok(), |node| self.within(node, b"Parent")).take(64);
        let resources = ancestors.find_map(|node| self.within(node, b"Resources"));
        let state =
            State { page: SAME, font: None, size: 1.0, letter_gap: 0.0, word_gap: 0.0, stretch: 1.0, leading: 0.0 };
        let is_read = self.draw(content, resources, state, (0, 0))?;
        let lines = std::mem::take(&mut self.lines).finish();
        self.spend(lines.iter().map(Line::weight).sum())?;
        Ok(is_read.then_some(lines))
    }

    fn within(&self, dictionary: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
        self.pdf.get_dict_in_dict(dictionary, key).ok()
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.left = self.left.checked_sub(bytes + OVERHEAD).ok_or_else(|| Format::Pdf.swollen())?;
        Ok(())
    }

    fn draw(
        &mut self,
        content: Option<Vec<u8>>,
        resources: Option<&'a Dictionary>,
        mut state: State<'a>,
        (depth, open): (usize, usize),
    ) -> Result<bool> {
        self.spend(content.as_ref().map_or(LARGEST_STREAM, Vec::len))?;
        let Some(content) = content else { return Ok(false) };
        if !content.windows(2).any(|pair| pair == b"BT" || pair == b"Do") {
            return Ok(true);
        }
        let open = open + values(&content);
        if open > MOST_OPEN_VALUES {
            return Ok(false);
        }
        let Ok(Content { operations }) = Content::decode(&content) else { return Ok(false) };
        let pdf = self.pdf;
        let resource = |kind: &[u8], key: &Object| {
            pdf.get_dict_in_dict(resources?, kind).ok()?.get_deref(key.as_name().ok()?, pdf).ok()
        };
        let (mut saved, mut text, mut line, mut marks) = (Vec::new(), SAME, SAME, Vec::new());
        for operation in &operations {
            let operands = operation.operands.as_slice();
            let number = |at: usize| operands.get(at).and_then(|operand| operand.as_float().ok()).unwrap_or(0.0);
            let operator = operation.operator.as_str();
            match (operator, operands) {
                ("q", _) => saved.push(state),
                ("Q", _) => state = saved.pop().unwrap_or(state),
                ("cm", _) => state.page = then(std::array::from_fn(number), state.page),
                ("Tc", _) => state.letter_gap = number(0),
                ("Tw", _) => state.word_gap = number(0),
                ("Tz", _) => state.stretch = number(0) / 100.0,
                ("TL", _) => state.leading = number(0),
                ("TD", _) => state.leading = -number(1),
                ("\"", _) => (state.word_gap, state.letter_gap) = (number(0), number(1)),
                ("Tf", [font, _]) => {
                    (state.font, state.size) =
                        (resource(b"Font", font).and_then(|font| font.as_dict().ok()), number(1));
                    self.load(state.font)?;
                }
                // Scripts that reorder their letters say here what the next shapes spell.
                ("BDC" | "BMC", _) => {
                    let actual = operands.get(1).and_then(|all| all.as_dict().ok()?.get(b"ActualText").ok());
                    let actual = actual.and_then(|actual| decode_text_string(actual).ok());
                    marks.push(actual.is_some());
                    self.lines.actual = actual.or(self.lines.actual.take());
                }
                ("EMC", _) if marks.pop() == Some(true) => self.lines.actual = None,
                ("Do", [form]) if depth < DEEPEST_FORM => {
                    if let Some(Object::Stream(form)) = resource(b"XObject", form)
                        && name(&form.dict, b"Subtype") == b"Form"
                    {
                        let own = form.dict.get(b"Matrix").and_then(Object::as_array).ok();
                        let own = std::array::from_fn(|at| {
                            own.and_then(|own| own.get(at)?.as_float().ok()).unwrap_or(SAME[at])
                        });
                        let (content, inner) = (
                            form.get_plain_content_with_limit(LARGEST_STREAM).ok(),
                            self.within(&form.dict, b"Resources"),
                        );
                        self.draw(
                            content,
                            inner.or(resources),
                            State { page: then(own, state.page), ..state },
                            (depth + 1, open),
                        )?;
                    }
                }
                _ => {}
            }
            let next_line = match operator {
                "BT" => Some(SAME),
                "Tm" => Some(std::array::from_fn(number)),
                "Td" | "TD" => Some(moved(line, number(0), number(1))),
                "T*" | "'" | "\"" => Some(moved(line, 0.0, -state.leading)),
                _ => None,
            };
            if let Some(next) = next_line {
                (line, text) = (next, next);
            }
            match (operator, operands) {
                ("TJ", [Object::Array(pieces)]) => pieces.iter().for_each(|piece| self.show(piece, &state, &mut text)),
                ("Tj" | "'" | "\"", [.., piece]) => self.show(piece, &state, &mut text),
                _ => {}
            }
        }
        Ok(true)
    }

    fn load(&mut self, font: Option<&'a Dictionary>) -> Result<()> {
        if let Some(font) = font.filter(|font| !self.fonts.contains_key(&std::ptr::from_ref(*font))) {
            let loaded = Font::new(self.pdf, font);
            self.spend(loaded.weight)?;
            self.fonts.insert(font, loaded);
        }
        Ok(())
    }

    /// A string, or a number that moves the pen back.
    fn show(&mut self, piece: &Object, state: &State, text: &mut Matrix) {
        let Some(font) = state.font.and_then(|font| self.fonts.get_mut(&std::ptr::from_ref(font))) else { return };
        let (is_vertical, is_fixed, height) = (font.is_vertical, font.is_fixed, font.height);
        let advance =
            |text, by: f32| if is_vertical { moved(text, 0.0, -by) } else { moved(text, by * state.stretch, 0.0) };
        let Object::String(bytes, _) = piece else {
            let back = piece.as_float().unwrap_or(0.0) / 1000.0 * state.size;
            return *text = advance(*text, if is_vertical { back } else { -back });
        };
        font.spell(bytes, |letters, width, is_space| {
            let width = if is_vertical { 1.0 } else { width } * state.size;
            let (from, to) = (then(*text, state.page), then(advance(*text, width), state.page));
            // Measured along the writing, so that turned pages and columns of Japanese need nothing more.
            let (x, y) = if is_vertical { (-from[2], -from[3]) } else { (from[0], from[1]) };
            let (x, y) = (x / x.hypot(y), y / x.hypot(y));
            self.lines.add(Glyph {
                letters,
                start: from[4] * x + from[5] * y,
                end: to[4] * x + to[5] * y,
                base: from[5] * x - from[4] * y,
                size: (state.size * height * from[2].hypot(from[3])).abs(),
                is_fixed,
            });
            *text = advance(*text, width + state.letter_gap + if is_space { state.word_gap } else { 0.0 });
        });
    }
}
