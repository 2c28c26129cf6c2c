//! Parsing untrusted source without overflowing the stack. oxc recurses and has no depth limit of its own.

use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast::ast::{Expression, Program};
use oxc::ast_visit::Visit;
use oxc::diagnostics::Diagnostics;
use oxc::parser::{ParseOptions, Parser};
use oxc::span::{GetSpan, SourceType};

use crate::position::{Diagnostic, Lines};

/// The largest source file, in bytes.
pub const MAX_SOURCE: usize = 256 << 10;
/// The most brackets that may be open at once.
pub const MAX_NESTING: usize = 200;
/// The most `name<` that may be open at once. Each is parsed as type arguments and then again as a comparison.
const MAX_ANGLES: usize = 16;
/// The same of any `<`. With a space before it, it is most often a comparison, and a query may hold many.
const MAX_SPACED_ANGLES: usize = 200;
/// The deepest syntax tree, which also bounds nesting that needs no brackets, such as `a + b + c + …`.
const MAX_TREE_DEPTH: usize = 1000;

/// Only a parser can tell a bracket from a character in a string, so the count of brackets can be misled. What makes
/// parsing safe is a stack with room for every token to open a level. Its pages cost nothing until they are touched.
const STACK_PER_TOKEN: usize = if cfg!(debug_assertions) { 4 << 10 } else { 2 << 10 };
const STACK_BASE: usize = 1 << 20;

/// Hands the tree and its recoverable syntax errors to `inspect`, on a stack that is large enough to walk it.
pub fn with_tree<T>(
    path: &str,
    source: &str,
    lines: &Lines,
    inspect: impl for<'a> FnOnce(&'a Allocator, &mut Program<'a>, Vec<Diagnostic>) -> T,
) -> Result<T, Vec<Diagnostic>> {
    if source.len() > MAX_SOURCE {
        let message = format!("This file is larger than {} KB.", MAX_SOURCE >> 10);
        return Err(vec![lines.diagnostic(0, message, "Split it into smaller files.")]);
    }
    let too_deep = |offset| {
        vec![lines.diagnostic(offset, "This code is nested too deeply.", "Give its parts names of their own.")]
    };
    let stack = STACK_BASE + count_tokens(source).map_err(too_deep)? * STACK_PER_TOKEN;
    stacker::maybe_grow(stack, stack, || {
        let allocator = Allocator::default();
        let kind = SourceType::from_path(path).unwrap_or(SourceType::ts()).with_module(true);
        let options = ParseOptions { parse_regular_expression: true, ..ParseOptions::default() };
        let mut parsed = Parser::new(&allocator, source, kind).with_options(options).parse();
        let diagnostics = located(&parsed.diagnostics, lines);
        if parsed.panicked {
            return Err(diagnostics);
        }
        let mut depth = Depth::default();
        depth.visit_program(&parsed.program);
        match depth.passed_at {
            Some(offset) => Err(too_deep(offset)),
            None => Ok(inspect(&allocator, &mut parsed.program, diagnostics)),
        }
    })
}

pub fn located(diagnostics: &Diagnostics, lines: &Lines) -> Vec<Diagnostic> {
    let errors = diagnostics.errors().map(|error| {
        // Without a primary label, the last one is the mistake and the others are what it conflicts with.
        let label = error.labels.iter().max_by_key(|label| (label.primary(), label.offset()));
        let number = error.code.number.as_ref().filter(|_| error.code.scope.as_deref() == Some("TS"));
        Diagnostic {
            at: lines.at(label.map_or(0, |label| label.offset())),
            message: error.message.to_string(),
            help: error.help.as_ref().map(|help| help.to_string()),
            code: number.and_then(|number| number.parse().ok()),
        }
    });
    errors.collect()
}

/// The text of a string, or of a template without holes.
pub fn literal_text<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression.get_inner_expression() {
        Expression::StringLiteral(text) => Some(text.value.as_str()),
        Expression::TemplateLiteral(text) => text.single_quasi().map(|text| text.as_str()),
        _ => None,
    }
}

/// An upper bound on the tokens in `source`, or the offset at which too many brackets are open.
fn count_tokens(source: &str) -> Result<usize, u32> {
    let (mut tokens, mut open, mut angles, mut in_word) = (0, 0usize, 0usize, false);
    let mut spaced = 0usize;
    for (offset, byte) in source.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' if open == MAX_NESTING => return Err(offset as u32),
            b'(' | b'[' | b'{' => open += 1,
            b')' | b']' | b'}' => (open, angles, spaced) = (open.saturating_sub(1), 0, 0),
            b'<' if in_word && angles == MAX_ANGLES => return Err(offset as u32),
            b'<' if in_word => angles += 1,
            b'<' if spaced == MAX_SPACED_ANGLES => return Err(offset as u32),
            b'<' => spaced += 1,
            b'>' => (angles, spaced) = (angles.saturating_sub(1), spaced.saturating_sub(1)),
            b';' => (angles, spaced) = (0, 0),
            _ => {}
        }
        let letter = byte.is_ascii_alphabetic();
        tokens += usize::from(!(byte.is_ascii_whitespace() || letter && in_word));
        in_word = letter;
    }
    Ok(tokens)
}

#[derive(Default)]
struct Depth {
    now: usize,
    passed_at: Option<u32>,
}

impl<'a> Visit<'a> for Depth {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.now += 1;
        if self.now > MAX_TREE_DEPTH {
            self.passed_at.get_or_insert(node.span().start);
        }
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.now -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_of_angles_is_refused_however_it_is_spaced() {
        for link in ["a<", "a < ", "a1<"] {
            assert!(count_tokens(&link.repeat(1000)).is_err(), "{link}");
        }
        assert!(count_tokens(&"when a < 1 then 2 ".repeat(100)).is_ok());
        assert!(count_tokens(&"<p>a <b>c</b></p>".repeat(1000)).is_ok());
    }
}
