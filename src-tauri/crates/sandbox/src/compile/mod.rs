//! TypeScript and JSX to JavaScript, with what the source says about itself.

mod facts;
mod flow;
mod module;
pub(crate) mod parse;
mod syntax;

use std::path::Path;

use oxc::allocator::Allocator;
use oxc::ast::ast::Program;
use oxc::codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc::semantic::{Scoping, SemanticBuilder};
use oxc::transformer::{JsxOptions, TransformOptions, Transformer};

pub use facts::{Facts, Import, Mention, Template};
pub use module::Module;
pub use parse::{MAX_NESTING, MAX_SOURCE};
pub use syntax::{Shape, Syntax, syntax};

use crate::position::{Diagnostic, Lines};
use module::Mapping;

#[derive(Clone, Debug)]
pub struct Compiled {
    /// None exactly when there are diagnostics.
    pub module: Option<Module>,
    pub diagnostics: Vec<Diagnostic>,
    pub facts: Facts,
}

/// Compiles a `.ts` or `.tsx` file. JSX imports `jsx`, `jsxs` and `Fragment` from `{jsx_source}/jsx-runtime`, and
/// `createElement` from `jsx_source` itself where a `key` follows a spread.
pub fn compile(path: &str, source: &str, jsx_source: &str) -> Compiled {
    let lines = Lines::new(path, source);
    let compiled = parse::with_tree(path, source, &lines, |allocator, program, mut diagnostics| {
        let analysis = SemanticBuilder::new().with_check_syntax_error(true).with_enum_eval(true).build(program);
        diagnostics.extend(parse::located(&analysis.diagnostics, &lines));
        let scoping = analysis.semantic.into_scoping();
        let facts = facts::gather(program, &scoping, &lines);
        let module = if diagnostics.is_empty() {
            emit(allocator, program, scoping, path, jsx_source, &lines).map_err(|found| diagnostics = found).ok()
        } else {
            None
        };
        Compiled { module, diagnostics, facts }
    });
    compiled.unwrap_or_else(|diagnostics| Compiled { module: None, diagnostics, facts: Facts::default() })
}

fn emit<'a>(
    allocator: &'a Allocator,
    program: &mut Program<'a>,
    scoping: Scoping,
    path: &str,
    jsx_source: &str,
    lines: &Lines,
) -> Result<Module, Vec<Diagnostic>> {
    let jsx = JsxOptions { import_source: Some(jsx_source.into()), display_name_plugin: false, ..JsxOptions::enable() };
    let options = TransformOptions { jsx, ..TransformOptions::default() };
    let transformed = Transformer::new(allocator, Path::new(path), &options).build_with_scoping(scoping, program);
    let diagnostics = parse::located(&transformed.diagnostics, lines);
    if !diagnostics.is_empty() {
        return Err(diagnostics);
    }
    let options = CodegenOptions {
        source_map_path: Some(path.into()),
        comments: CommentOptions::disabled(),
        ..CodegenOptions::default()
    };
    let output = Codegen::new().with_options(options).build(program);
    let mappings = output.map.iter().flat_map(|map| map.get_tokens()).map(|token| Mapping {
        emitted: (token.get_dst_line(), token.get_dst_col()),
        original: (token.get_src_line(), token.get_src_col()),
    });
    let mappings = mappings.collect();
    Ok(Module::new(path, output.code, mappings))
}
