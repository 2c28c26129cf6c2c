//! A file's syntax as a plain tree of byte ranges, for a caller that rewrites source.

use std::ops::Range;

use oxc::ast::AstKind;
use oxc::ast_visit::Visit;
use oxc::semantic::{Scoping, SemanticBuilder};
use oxc::span::GetSpan;

use super::parse;
use crate::position::Lines;

#[derive(Clone, Debug)]
pub struct Syntax {
    pub shape: Shape,
    pub range: Range<usize>,
    /// An index into the same list. The first node is the file, and its own parent.
    pub parent: usize,
    pub children: Vec<usize>,
    /// A name, or the value of a string.
    pub text: String,
    /// What a variable is bound to, numbered within the file.
    pub symbol: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A JSX element or fragment.
    Element,
    /// Its name, then its attributes.
    Opening,
    Attribute,
    String,
    /// A template. Its text is that before the first hole.
    Template,
    Tagged,
    /// A literal, a pattern or a type.
    Object,
    /// A key and its value.
    Property,
    Array,
    /// An object and a key.
    Member,
    Name,
    Variable,
    Call,
    Function,
    Parameters,
    Return,
    Import,
    /// Gives its first child the value or the type of the others.
    Binding,
    /// `a ? b : c`.
    Conditional,
    /// Has the value of one of its children: `a ?? b`, `...a`, `a as B`.
    Either,
    Equality,
    Statement,
    Other,
}

/// Parents come before their children. Nothing, if it does not parse.
pub fn syntax(path: &str, source: &str) -> Vec<Syntax> {
    let built = parse::with_tree(path, source, &Lines::new(path, source), |_, program, _| {
        let scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
        let mut builder = Builder { scoping: &scoping, nodes: Vec::new(), open: Vec::new() };
        builder.visit_program(program);
        builder.nodes
    });
    built.unwrap_or_default()
}

struct Builder<'s> {
    scoping: &'s Scoping,
    nodes: Vec<Syntax>,
    open: Vec<usize>,
}

impl<'a> Visit<'a> for Builder<'_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        use AstKind as A;
        let parent = self.open.last().copied().unwrap_or(0);
        let mut symbol = None;
        let (shape, text) = match node {
            // These only wrap their child, which takes their place.
            A::ParenthesizedExpression(_)
            | A::JSXExpressionContainer(_)
            | A::ChainExpression(_)
            | A::TSNonNullExpression(_)
            | A::TSTypeAnnotation(_)
            | A::TSTypeReference(_)
            | A::TSArrayType(_)
            | A::VariableDeclaration(_) => return self.open.push(parent),
            A::JSXElement(_) | A::JSXFragment(_) => (Shape::Element, ""),
            A::JSXOpeningElement(_) => (Shape::Opening, ""),
            A::JSXAttribute(_) => (Shape::Attribute, ""),
            A::StringLiteral(it) => (Shape::String, it.value.as_str()),
            A::TemplateLiteral(it) => (Shape::Template, it.quasis[0].value.raw.as_str()),
            A::TaggedTemplateExpression(_) => (Shape::Tagged, ""),
            A::ObjectExpression(_) | A::ObjectPattern(_) | A::TSTypeLiteral(_) | A::TSInterfaceBody(_) => {
                (Shape::Object, "")
            }
            A::ObjectProperty(_) | A::BindingProperty(_) | A::TSPropertySignature(_) => (Shape::Property, ""),
            A::ArrayExpression(_) | A::ArrayPattern(_) => (Shape::Array, ""),
            A::StaticMemberExpression(_) | A::ComputedMemberExpression(_) => (Shape::Member, ""),
            A::IdentifierName(it) => (Shape::Name, it.name.as_str()),
            A::JSXIdentifier(it) => (Shape::Name, it.name.as_str()),
            A::IdentifierReference(it) => {
                symbol = it.reference_id.get().and_then(|id| self.scoping.get_reference(id).symbol_id());
                (Shape::Variable, it.name.as_str())
            }
            A::BindingIdentifier(it) => {
                symbol = it.symbol_id.get();
                (Shape::Variable, it.name.as_str())
            }
            A::CallExpression(_) => (Shape::Call, ""),
            A::Function(_) | A::ArrowFunctionExpression(_) => (Shape::Function, ""),
            A::FormalParameters(_) => (Shape::Parameters, ""),
            A::ReturnStatement(_) => (Shape::Return, ""),
            A::ImportSpecifier(_) => (Shape::Import, ""),
            A::VariableDeclarator(_)
            | A::FormalParameter(_)
            | A::AssignmentPattern(_)
            | A::AssignmentExpression(_)
            | A::TSTypeAliasDeclaration(_)
            | A::TSInterfaceDeclaration(_) => (Shape::Binding, ""),
            A::ForOfStatement(_) => (Shape::Binding, "of"),
            A::ConditionalExpression(_) => (Shape::Conditional, ""),
            A::LogicalExpression(it) => (Shape::Either, it.operator.as_str()),
            A::SpreadElement(_) | A::BindingRestElement(_) | A::TSAsExpression(_) => (Shape::Either, ""),
            A::BinaryExpression(it) if it.operator.is_equality() => (Shape::Equality, ""),
            A::ExpressionStatement(_) => (Shape::Statement, ""),
            A::FunctionBody(_) => (Shape::Other, "body"),
            _ => (Shape::Other, ""),
        };
        let (at, span) = (self.nodes.len(), node.span());
        if at > 0 {
            self.nodes[parent].children.push(at);
        }
        let (range, symbol) = (span.start as usize..span.end as usize, symbol.map(|symbol| symbol.index()));
        self.nodes.push(Syntax { shape, range, parent, children: Vec::new(), text: text.to_owned(), symbol });
        self.open.push(at);
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.open.pop();
    }
}
