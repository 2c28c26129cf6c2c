//! Letters into lines, and lines into paragraphs, headings and code. They are kept in the order in which they were
//! drawn, which is nearly always the order of reading, columns included.

use std::collections::BTreeMap;

use crate::{Kind, builder::Builder};

/// A gap wider than this many ems parts two words.
const WORD_GAP: f32 = 0.15;
/// In bytes of text, for one page.
const FULLEST: usize = 1 << 20;

pub(super) struct Glyph<'a> {
    pub letters: &'a str,
    pub start: f32,
    pub end: f32,
    pub base: f32,
    pub size: f32,
    pub is_fixed: bool,
}

pub(super) struct Line {
    text: String,
    start: f32,
    end: f32,
    base: f32,
    /// Of its smallest letter and its largest.
    sizes: (f32, f32),
    is_fixed: bool,
    /// The width of its first letter, and so of all if they are fixed.
    cell: f32,
}

impl Line {
    pub fn weight(&self) -> usize {
        size_of::<Self>() + self.text.len()
    }
}

/// A glyph of the line that is being drawn.
struct Placed {
    letters: String,
    start: f32,
    end: f32,
}

#[derive(Default)]
pub(super) struct Lines {
    /// What the coming shapes spell, where the file says so. The first of them takes it all.
    pub actual: Option<String>,
    done: Vec<Line>,
    open: Option<Line>,
    glyphs: Vec<Placed>,
    bytes: usize,
}

impl Lines {
    pub fn add(&mut self, Glyph { letters, start, end, base, size, is_fixed }: Glyph) {
        let letters = self.actual.as_mut().map_or_else(|| letters.to_owned(), std::mem::take);
        self.bytes += letters.len() + 1;
        if self.bytes > FULLEST || !(start + end + base + size).is_finite() {
            return;
        }
        if self.open.as_ref().is_some_and(|line| (line.base - base).abs() > 0.6 * size.max(line.sizes.1)) {
            self.end_line();
        }
        if !letters.trim().is_empty() {
            let line = self.open.get_or_insert(Line {
                text: String::new(),
                start,
                end,
                base,
                sizes: (size, size),
                cell: (end - start).max(size / 4.0),
                is_fixed,
            });
            (line.start, line.end) = (line.start.min(start), line.end.max(end));
            (line.sizes, line.is_fixed) = ((line.sizes.0.min(size), line.sizes.1.max(size)), line.is_fixed && is_fixed);
        }
        if self.open.is_some() {
            self.glyphs.push(Placed { letters, start, end });
        }
    }

    pub fn finish(mut self) -> Vec<Line> {
        self.end_line();
        self.done
    }

    fn end_line(&mut self) {
        let Some(mut line) = self.open.take() else { return };
        let mut glyphs = std::mem::take(&mut self.glyphs);
        let has_leftward = glyphs.iter().any(|glyph| glyph.letters.contains(is_leftward));
        if has_leftward {
            glyphs.sort_by(|one, other| one.start.total_cmp(&other.start));
        }
        let (mut pieces, mut pen, em) = (Vec::new(), line.start, line.sizes.1);
        for glyph in &glyphs {
            let gap = (glyph.start - pen) / em;
            if !(-1.5..=WORD_GAP).contains(&gap) {
                let spaces = if line.is_fixed { (gap * em / line.cell).round().clamp(1.0, 40.0) } else { 1.0 };
                pieces.extend(std::iter::repeat_n(" ", spaces as usize));
            }
            pieces.push(glyph.letters.as_str());
            pen = if (-1.5..0.0).contains(&gap) { pen.max(glyph.end) } else { glyph.end };
        }
        if has_leftward {
            reorder(&mut pieces);
        }
        line.text = compose(pieces.concat().trim());
        self.done.push(line);
    }
}

fn is_leftward(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}') && !letter.is_numeric()
}

/// Hebrew and Arabic are drawn as they are seen. This gives the order in which they are typed.
fn reorder(pieces: &mut [&str]) {
    let leftward = |piece: &str| piece.contains(is_leftward);
    let rightward = |piece: &str| !leftward(piece) && piece.contains(char::is_alphanumeric);
    let count = |is: &dyn Fn(&str) -> bool| pieces.iter().filter(|piece| is(piece)).count();
    let is_mostly_leftward = count(&leftward) >= count(&rightward);
    if is_mostly_leftward {
        pieces.reverse();
    }
    let is_main = |piece: &str| if is_mostly_leftward { leftward(piece) } else { rightward(piece) };
    for run in pieces.split_mut(|piece| is_main(piece)) {
        let is_other = |piece: &&str| leftward(piece) || rightward(piece);
        if let (Some(first), Some(last)) = (run.iter().position(is_other), run.iter().rposition(is_other)) {
            run[first..=last].reverse();
        }
    }
}

/// TeX draws an accent, and then its letter beneath it.
fn compose(text: &str) -> String {
    const ACCENTS: [(char, char); 5] =
        [('´', '\u{301}'), ('¨', '\u{308}'), ('ˆ', '\u{302}'), ('˜', '\u{303}'), ('ˇ', '\u{30c}')];
    let (mut composed, mut letters) = (String::with_capacity(text.len()), text.chars().peekable());
    while let Some(letter) = letters.next() {
        let accent = ACCENTS.iter().find(|(alone, _)| *alone == letter);
        match accent
            .and_then(|(_, mark)| Some([letters.next_if(|next| "aeiouyncszrAEIOUNCSZR".contains(*next))?, *mark]))
        {
            Some(pair) => composed.extend(pair),
            None => composed.push(letter),
        }
    }
    composed
}

/// The size in which most of the text is set, if there is any text.
pub(super) fn body_size<'a>(lines: impl Iterator<Item = &'a Line>) -> Option<f32> {
    let mut sizes = BTreeMap::<u32, usize>::new();
    for line in lines {
        *sizes.entry((line.sizes.1 * 10.0).round() as u32).or_default() += line.text.len();
    }
    sizes.into_iter().max_by_key(|(_, bytes)| *bytes).map(|(size, _)| size as f32 / 10.0)
}

pub(super) fn write(lines: &[Line], body: f32, out: &mut Builder) {
    let mut steps: Vec<_> = lines.windows(2).map(|pair| step(&pair[0], &pair[1])).filter(|step| *step > 0.9).collect();
    steps.sort_by(f32::total_cmp);
    let leading = steps.get(steps.len() / 4).map_or(1.2, |step| step.min(2.4));
    for block in lines.chunk_by(|above, below| continues(above, below, leading)) {
        if block[0].is_fixed {
            let left = block.iter().map(|line| line.start).fold(f32::MAX, f32::min);
            let indent = |line: &Line| " ".repeat(((line.start - left) / line.cell).round().min(60.0) as usize);
            let lines: Vec<_> = block.iter().map(|line| indent(line) + &line.text).collect();
            out.wrap(Kind::Code, &lines.join("\n"));
            continue;
        }
        let (scale, is_short) =
            (block[0].sizes.0 / body, block.len() <= 3 && block[0].text.contains(char::is_alphabetic));
        let level = [1.6, 1.3, 1.15].iter().position(|least| is_short && scale >= *least);
        out.open("block", level.map_or(Kind::Paragraph, |at| Kind::Heading { level: at as u8 + 1 }));
        for (at, line) in block.iter().enumerate() {
            let goes_on = block.get(at + 1).is_some_and(|next| next.text.starts_with(char::is_lowercase));
            match line
                .text
                .strip_suffix(['-', '\u{ad}', '‐'])
                .filter(|stem| goes_on && stem.ends_with(char::is_alphabetic))
            {
                Some(stem) => out.linking(stem, Builder::words),
                None => out.linking(&format!("{}\n", line.text), Builder::words),
            }
        }
        out.close("block");
    }
}

/// In ems.
fn step(above: &Line, below: &Line) -> f32 {
    (above.base - below.base).abs() / below.sizes.1
}

fn continues(above: &Line, below: &Line, leading: f32) -> bool {
    let em = below.sizes.1;
    let is_alike = (above.sizes.1 / em - 1.0).abs() < 0.1 && above.is_fixed == below.is_fixed;
    if below.is_fixed {
        return is_alike && step(above, below) < leading * 2.3;
    }
    if above.text.ends_with(['-', '\u{ad}', '‐']) && below.text.starts_with(char::is_lowercase) {
        return is_alike;
    }
    let ends_sentence = above.text.ends_with(['.', '!', '?', ':', '。', '”', '"']);
    let is_indented = ends_sentence && below.start - above.start > 0.8 * em;
    let stops_short =
        (below.end - below.start) - (above.end - above.start) > if ends_sentence { 5.0 } else { 12.0 } * em;
    let has_leader = |line: &Line| line.text.contains(". . . .") || line.text.contains(".....");
    let is_listed = below.text.starts_with(['•', '◦', '▪', '●']) || has_leader(above) || has_leader(below);
    is_alike && step(above, below) < leading * 1.18 && !is_indented && !stops_short && !is_listed
}
