//! Keys that are known by their shape, wherever they stand.

use std::sync::LazyLock;

use regex::Regex;

/// Each shape has a literal start, by which a long text is searched quickly.
pub static KEY_SHAPES: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = [
        // Its end is looked for only as far as the next five dashes, or each key with none would cost the whole text.
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?u:-{0,4}[^-])*-{5,}END [A-Z ]*-----|[A-Za-z0-9+/=\s]*)",
        r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
        r"\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk_live_|rk_live_|AIza|pypi-AgE)[\w-]{20,}",
        r"\b(?:hf_|npm_)[A-Za-z0-9]{30,}",
        r"\bsk-(?:ant-|proj-|[A-Za-z0-9]{16})[\w-]{4,}",
        r"\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}",
        r"hooks\.slack\.com/services/[\w/]{20,}",
    ];
    Regex::new(&format!("(?-u){}", shapes.join("|"))).expect("the pattern is fixed")
});
