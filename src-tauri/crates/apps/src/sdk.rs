//! The SDK that apps import, embedded: its declarations for the type check, and its code for the sandbox.

use std::sync::LazyLock;

use whittle_sandbox::{Module, compile};

/// Everything a model needs to know to write an app.
pub const REFERENCE: &str = include_str!("../sdk/reference.md");

pub(crate) const APP_ENTRY: &str = "@app.ts";
pub(crate) const EXAMPLES_ENTRY: &str = "@examples.ts";

pub(crate) const DECLARATIONS: [(&str, &str); 8] = [
    ("@whittle/types/collections.d.ts", include_str!("../sdk/types/collections.d.ts")),
    ("@whittle/types/fields.d.ts", include_str!("../sdk/types/fields.d.ts")),
    ("@whittle/types/figures.d.ts", include_str!("../sdk/types/figures.d.ts")),
    ("@whittle/types/reach.d.ts", include_str!("../sdk/types/reach.d.ts")),
    ("@whittle/types/table.d.ts", include_str!("../sdk/types/table.d.ts")),
    ("@whittle/whittle.d.ts", include_str!("../sdk/whittle.d.ts")),
    ("@whittle/test.d.ts", include_str!("../sdk/test.d.ts")),
    // SQLite checks an app's SQL. Asking its author to restate each row's type would only add ways to be wrong.
    ("@whittle/cell.d.ts", "export type Cell = any;"),
];

const RUNTIME: [(&str, &str); 19] = [
    (
        APP_ENTRY,
        r#"import "whittle/globals"; import { serve } from "whittle/serve"; import * as app from "./app.tsx";
           export default serve(app);"#,
    ),
    (
        EXAMPLES_ENTRY,
        r#"import "whittle/globals"; import "./examples.ts"; export { serve as default } from "whittle/test";"#,
    ),
    ("@whittle.ts", r#"export * from "whittle/index";"#),
    ("@whittle/components.ts", include_str!("../sdk/runtime/components.ts")),
    ("@whittle/define.ts", include_str!("../sdk/runtime/define.ts")),
    ("@whittle/expect.ts", include_str!("../sdk/runtime/expect.ts")),
    ("@whittle/globals.ts", include_str!("../sdk/runtime/globals.ts")),
    ("@whittle/host.ts", include_str!("../sdk/runtime/host.ts")),
    ("@whittle/index.ts", include_str!("../sdk/runtime/index.ts")),
    ("@whittle/inputs.ts", include_str!("../sdk/runtime/inputs.ts")),
    ("@whittle/jsx-runtime.ts", include_str!("../sdk/runtime/jsx-runtime.ts")),
    ("@whittle/reach.ts", include_str!("../sdk/runtime/reach.ts")),
    ("@whittle/reminder.ts", include_str!("../sdk/runtime/reminder.ts")),
    ("@whittle/rows.ts", include_str!("../sdk/runtime/rows.ts")),
    ("@whittle/serve.ts", include_str!("../sdk/runtime/serve.ts")),
    ("@whittle/sql.ts", include_str!("../sdk/runtime/sql.ts")),
    ("@whittle/test.ts", include_str!("../sdk/runtime/test.ts")),
    ("@whittle/time.ts", include_str!("../sdk/runtime/time.ts")),
    ("@whittle/url.ts", include_str!("../sdk/runtime/url.ts")),
];

pub(crate) static MODULES: LazyLock<Vec<Module>> = LazyLock::new(|| {
    RUNTIME.iter().map(|(path, text)| compile(path, text, "whittle").module.expect("the SDK compiles")).collect()
});

/// No file of an app can have such a path.
pub(crate) fn owns(path: &str) -> bool {
    path.starts_with('@')
}
