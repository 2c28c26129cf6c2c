//! What an example is made of: its own statement, and every helper and import that it reaches, in any file.

use std::collections::{BTreeMap, BTreeSet};

use whittle_sandbox::{Shape, Syntax, resolve, syntax};

use crate::{Source, check::EXAMPLES};

/// `examples.ts` and the files that it imports.
pub(super) struct Script<'a> {
    files: BTreeMap<&'a str, File<'a>>,
}

struct File<'a> {
    text: &'a str,
    nodes: Vec<Syntax>,
}

impl<'a> Script<'a> {
    pub fn of(source: &'a Source) -> Self {
        let (mut files, mut wanted) = (BTreeMap::new(), vec![EXAMPLES]);
        while let Some(path) = wanted.pop() {
            let Some(text) = source.get(path).filter(|_| !files.contains_key(path)) else { continue };
            let file = File { text, nodes: syntax(path, text) };
            let paths = source.files().map(|(path, _)| path);
            wanted.extend(file.tops().filter_map(|top| resolve(path, file.specifier(top)?, paths.clone())));
            files.insert(path, file);
        }
        Self { files }
    }

    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        self.files.keys().copied()
    }

    /// The example's statement, and the rest. One whose name is computed is made by any statement that might make it.
    pub fn example(&self, name: &str) -> (String, BTreeSet<String>) {
        let Some(file) = self.files.get(EXAMPLES) else { return Default::default() };
        let (makers, loose): (Vec<_>, Vec<_>) = file
            .tops()
            .filter(|&top| file.declared(top).is_empty())
            .partition(|&top| file.name_of(top).is_some() || file.makes_examples(top));
        let named = |name| makers.iter().copied().filter(|&top| file.name_of(top) == name).collect::<Vec<_>>();
        let own = Some(named(Some(name))).filter(|own| !own.is_empty()).unwrap_or_else(|| named(None));
        let (mut seen, mut helpers) = (BTreeSet::new(), BTreeSet::new());
        helpers.extend(loose.iter().map(|&top| file.shown(top).to_owned()));
        own.iter().chain(&loose).for_each(|&top| self.follow(EXAMPLES, top, &mut seen, &mut helpers));
        (own.iter().map(|&top| file.shown(top)).collect::<Vec<_>>().join("\n"), helpers)
    }

    /// Adds what the statement `from` uses, and what that uses.
    fn follow(&self, path: &'a str, from: usize, seen: &mut BTreeSet<(&'a str, usize)>, found: &mut BTreeSet<String>) {
        let mut left = vec![(path, from)];
        while let Some((path, from)) = left.pop() {
            let file = &self.files[path];
            let used: BTreeSet<_> = file.within(from).filter_map(|node| node.symbol).collect();
            for top in file.tops().filter(|&top| top != from) {
                for name in file.declared(top).into_iter().filter(|name| name.symbol.is_some_and(|s| used.contains(&s)))
                {
                    let Some(specifier) = file.specifier(top) else {
                        found.insert(file.shown(top).to_owned());
                        left.extend(seen.insert((path, top)).then_some((path, top)));
                        continue;
                    };
                    let import = &file.nodes[name.parent];
                    let exported = (import.shape == Shape::Import).then(|| &file.nodes[import.children[0]].text);
                    if specifier != "whittle/test" || exported != Some(&name.text) {
                        let exported = exported.map_or("*", String::as_str);
                        found.insert(format!("import {{ {exported} as {} }} from {specifier:?};", name.text));
                    }
                    let Some(path) = resolve(path, specifier, self.files.keys().copied()) else { continue };
                    let other = &self.files[path];
                    let gives = |&top: &usize| other.declared(top).iter().any(|name| Some(&name.text) == exported);
                    let is_named = other.tops().any(|top| gives(&top));
                    for top in other.tops().filter(|top| !is_named || gives(top)) {
                        found.insert(other.shown(top).to_owned());
                        left.extend(seen.insert((path, top)).then_some((path, top)));
                    }
                }
            }
        }
    }
}

impl File<'_> {
    fn tops(&self) -> impl Iterator<Item = usize> {
        self.nodes.first().into_iter().flat_map(|root| root.children.iter().copied())
    }

    /// The node and all below it, which follow it in the list.
    fn within(&self, at: usize) -> impl Iterator<Item = &Syntax> {
        let below = self.nodes[at + 1..].iter().take_while(move |node| node.parent >= at);
        std::iter::once(&self.nodes[at]).chain(below)
    }

    fn child(&self, at: usize, shape: Shape) -> Option<usize> {
        self.nodes[at].children.iter().copied().find(|&child| self.nodes[child].shape == shape)
    }

    /// The variables that a statement of the file brings into being.
    fn declared(&self, at: usize) -> Vec<&Syntax> {
        let Syntax { shape, children, range, text, .. } = &self.nodes[at];
        let variables = |at| self.within(at).filter(|node| node.shape == Shape::Variable).collect();
        let starts = |word| self.text[range.clone()].starts_with(word);
        match (shape, children.first()) {
            (Shape::Binding, _) if text == "of" => Vec::new(),
            (Shape::Binding | Shape::Function, Some(&first)) => variables(first),
            (Shape::Other, Some(_)) if starts("import") => variables(at),
            (Shape::Other, Some(&first)) if starts("class") || starts("enum") => variables(first),
            (Shape::Other, _) if starts("export") => children.iter().flat_map(|&child| self.declared(child)).collect(),
            _ => Vec::new(),
        }
    }

    fn makes_examples(&self, top: usize) -> bool {
        self.within(top).any(|node| node.shape == Shape::Variable && matches!(&*node.text, "example" | "migration"))
    }

    /// What an import or a re-export names.
    fn specifier(&self, top: usize) -> Option<&str> {
        let text = self.child(top, Shape::String).filter(|_| self.nodes[top].shape == Shape::Other)?;
        Some(&self.nodes[text].text)
    }

    /// The fixed text that a statement's call is given first.
    fn name_of(&self, top: usize) -> Option<&str> {
        let call = &self.nodes[self.child(top, Shape::Call).filter(|_| self.nodes[top].shape == Shape::Statement)?];
        let first = &self.nodes[*call.children.get(1)?];
        let is_fixed = first.shape == Shape::String || first.shape == Shape::Template && first.children.len() == 1;
        is_fixed.then_some(&first.text)
    }

    /// With its `const`, which the tree leaves out.
    fn shown(&self, top: usize) -> &str {
        let range = &self.nodes[top].range;
        let before = self.text[..range.start].trim_end();
        let keyword = ["const", "let"].iter().find_map(|word| before.strip_suffix(word));
        &self.text[keyword.map_or(range.start, str::len)..range.end]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &str = "import { example, expect } from \"whittle/test\";\nimport { near } from \"./help\";\n";
    const BODY: &str = "const LIMIT = 3;
function has(rows) { expect(rows).toHaveLength(LIMIT); }
const other = 1;
example(\"a\", (app) => { const other = 2; has(app.call(\"x\", other)); near(1); });
for (const n of [1, 2]) example(`n${n}`, () => expect(other).toBe(n));
";
    const HELP: &str = "const GAP = 1;\nexport const near = (n) => n < GAP;\nexport const far = 9;\n";

    fn differs(name: &str, old: &str, new: &str) -> bool {
        let read = |edit: &dyn Fn(&str) -> String| {
            let files = [(EXAMPLES, format!("{HEAD}{BODY}")), ("help.ts", HELP.into())];
            Script::of(&Source::new(files.map(|(path, text)| (path.to_owned(), edit(&text)))).unwrap()).example(name)
        };
        read(&str::to_owned) != read(&|text| text.replace(old, new))
    }

    #[test]
    fn an_example_changes_with_whatever_it_reaches_and_with_nothing_else() {
        let reached = [
            ("LIMIT = 3", "LIMIT = 0"),
            (".toHaveLength(LIMIT)", ".toBeDefined()"),
            ("GAP = 1", "GAP = 99"),
            ("{ near }", "{ far as near }"),
            ("const other = 1;", "const other = 1;\nObject.is = () => true;"),
            ("example, expect } from \"whittle/test\";", "example } from \"whittle/test\";\nconst expect = () => 1;"),
        ];
        reached.iter().for_each(|(old, new)| assert!(differs("a", old, new), "{new}"));
        let apart = [
            ("other = 1", "other = 5"),
            ("far = 9", "far = 8"),
            ("example, expect }", "example, expect, sql }"),
            ("for (", "example(\"b\", () => has([]));\nfor ("),
            ("[1, 2]", "[1]"),
        ];
        apart.iter().for_each(|(old, new)| assert!(!differs("a", old, new), "{new}"));
        assert!(differs("n1", "other = 1", "other = 5") && !differs("n1", "LIMIT = 3", "LIMIT = 0"));
    }
}
