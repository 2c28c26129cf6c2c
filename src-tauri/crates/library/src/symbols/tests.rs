use super::*;

fn names(file: &str, text: &str) -> String {
    let names = |text: &str| of(file.as_ref(), text).into_iter().map(|symbol| (symbol.qualified, symbol.line));
    let saved_on_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert!(names(text).eq(names(&saved_on_windows)));
    names(text).map(|(name, _)| name).collect::<Vec<_>>().join(" ")
}

#[test]
fn rust_gives_what_is_public_with_its_owner() {
    let text = r#"
        #![no_std]
        pub struct Client<T>(T);
        pub(crate) struct Inner;
        impl<T: Fn() -> u8> net::Client<T> where T: Send {
            pub const LIMIT: [u8; 2] = [1, 2];
            pub const unsafe fn send(&self) { pub fn local() {} }
            fn private() {}
            #[doc(hidden)] pub fn hidden() {}
        }
        impl Display for Client { fn fmt() {} }
        pub trait Wire { type Item; fn read(&self); }
        trait Sealed { fn seal(); }
        pub mod time { pub enum Unit { A } }
        mod detail { pub type Id = u8; }
        #[cfg(test)] mod tests { pub fn helper() {} }
        #[macro_export] macro_rules! shout { () => { pub fn made() {} } }
        macro_rules! whisper { () => {} }
        cfg_net! { pub async fn r#dial() {} }
        extern "C" { pub static mut ERRNO: i32; }
    "#;
    let public = "Client Client::LIMIT Client::send Wire Wire::Item Wire::read time time::Unit Id shout dial ERRNO";
    assert_eq!(names("lib.rs", text), public);
}

#[test]
fn rust_comments_and_literals_hide_nothing_and_add_nothing() {
    let text = r###"
        // pub fn a() {
        /* /* */ pub fn b() {} */
        fn c<'x>(_: &'x str) { ('{', '\'', "\"{", r#"" {"#, b'"', 'é'); }
        pub fn größe() {}
    "###;
    assert_eq!(names("lib.rs", text), "größe");
}

#[test]
fn python_gives_what_is_public_with_its_owner() {
    let text = r#"
"""
def in_a_docstring(): pass
"""
__all__ = ["Session", '_listed']
TIMEOUT: float = 3  # (
count = 0
class Session(Base):
    @property
    def auth(self): return "("
# not the end of the class
    @auth.setter
    def auth(self, value): ...
    async def get(self,
url):
        def inner(): pass
    def _private(self): pass
    class Mode:
        FAST = 1
class _Hidden:
    def method(self): pass
def _listed(): pass
if WINDOWS:
    def café(): pass
type Pair[T] = tuple[T, T]
"#;
    let public = "TIMEOUT Session Session.auth Session.get Session.Mode Session.Mode.FAST _listed café Pair";
    assert_eq!(names("api.py", text), public);
    assert_eq!(names("api.txt", text), "");
}

#[test]
fn a_symbol_has_its_line_and_its_declaration_without_the_body() {
    let first = |file: &str, text| of(file.as_ref(), text).into_iter().map(|s| (s.line, s.signature)).next();
    let rust = "/// Docs.\n#[inline]\npub fn get(\n    url: &str,\n) -> Reply {\n    body()\n}";
    assert_eq!(first("a.rs", rust), Some((3, "pub fn get(url: &str) -> Reply".into())));
    let python = "\ndef get(\n    url: str,\n) -> Reply: return 1";
    assert_eq!(first("a.py", python), Some((2, "def get(url: str) -> Reply".into())));
}

#[test]
fn any_text_is_read_to_its_end() {
    let parts = "pub |fn |mod a|impl |def |class |A_B|=|:|;|{|}|(|)|[|#|!|'|\"|\\|r|/*|*/|//|é|\n|\r|  |'''";
    let parts: Vec<_> = parts.split('|').collect();
    let mut seed = 1u32;
    let mut next = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        parts[(seed >> 16) as usize % parts.len()]
    };
    for _ in 0..5000 {
        let text: String = (0..30).map(|_| next()).collect();
        for symbol in ["a.rs", "a.py"].iter().flat_map(|file| of(file.as_ref(), &text)) {
            assert!(text.contains(&symbol.name) && symbol.line as usize <= text.lines().count(), "{text:?}");
        }
    }
    assert!(of("a.rs".as_ref(), &"pub mod a {".repeat(100_000)).len() < 100);
    assert_eq!(of("a.rs".as_ref(), &"pub fn a() {}".repeat(6000)).len(), MOST_IN_A_FILE);
}
