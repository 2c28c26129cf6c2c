//! Loading, calling, the channel to the host, promises, and where faults are said to be.

use whittle_sandbox::*;

use crate::support::*;

fn places(fault: &Fault) -> Vec<String> {
    fault.frames.iter().map(|at| format!("{}:{}", at.file, at.line)).collect()
}

#[test]
fn modules_import_each_other_and_the_callers_library() {
    let program = load(&[
        (
            "main.tsx",
            r#"import { even } from "./lib"; import { Hello } from "kit"; enum Size { Small = 4 }
               export default async (name: string) =>
                 [<><Hello name={name} /></>, even(Size.Small), (await import("./late.js")).word].join()"#,
        ),
        ("lib/index.ts", "import { odd } from './odd'; export const even = (n: number) => !n || odd(n - 1)"),
        ("lib/odd.ts", "import { even } from '.'; export const odd = (n: number) => !!n && even(n - 1)"),
        ("late.ts", "export const word = 'late'"),
        ("unused.ts", "throw 1"),
        ("@kit.ts", "export const Hello = (props: { name: string }) => `Hello ${props.name}`"),
        JSX_RUNTIME,
    ])
    .unwrap();
    for _ in 0..2 {
        assert_eq!(call(&program, "Ada").unwrap(), "Hello Ada,true,late");
    }
}

#[test]
fn loading_reports_what_is_missing_or_thrown() {
    let missing = load(&[("main.ts", "import './gone'")]).unwrap_err();
    assert_eq!(missing.message, r#"Cannot find the module "./gone", imported by main.ts."#);
    let unexported = load(&[("main.ts", "export { x } from './a'"), ("a.ts", "export {}")]).unwrap_err();
    assert_eq!(unexported.kind, thrown("SyntaxError", None));
    assert_eq!(load(&[("main.ts", "export default 1")]).unwrap_err().kind, thrown("TypeError", None));
    let threw =
        load(&[("main.ts", "import './a'"), ("a.ts", "type T = 1;\n\nthrow new RangeError('no')")]).unwrap_err();
    assert_eq!((places(&threw), threw.kind), (vec!["a.ts:3".into()], thrown("RangeError", None)));
}

#[test]
fn module_state_never_survives_a_call() {
    let program = program(
        "let count = 0; const zeros = new Uint8Array(200_000);
         export default (size: string) => {
           const seen = [count++, zeros[199_999]++, typeof [].extra].join();
           Array.prototype.extra = 'x'.repeat(+size);
           return seen;
         }",
    );
    for size in ["1", "1", "500000", "1", "5000000", "1"] {
        assert_eq!(call(&program, size).unwrap(), "0,0,undefined");
        assert_eq!(call(&program, size).unwrap(), "0,0,undefined");
        SANDBOX.tidy();
    }
}

#[test]
fn a_program_that_made_garbage_while_loading_is_frozen_whole() {
    let program = program(
        "let junk = new Uint8Array(3_000_000); const kept = new Uint8Array(2_000_000); junk = null;
         export default () => String(kept[1_999_999]++)",
    );
    assert_eq!([call(&program, "").unwrap(), call(&program, "").unwrap()], ["0", "0"]);
}

#[test]
fn more_programs_than_warm_instances_answer_from_many_threads() {
    let programs: Vec<_> = (0..12).map(|n| program(&format!("let n = {n}; export default () => `${{n++}}`"))).collect();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for (n, program) in programs.iter().enumerate().cycle().take(60) {
                    assert_eq!(call(program, "").unwrap(), n.to_string());
                }
            });
        }
    });
}

#[test]
fn the_clock_and_the_zone_are_the_hosts() {
    assert_eq!(run("export default () => `${Date.now()} ${new Date().getHours()}`").unwrap(), "1700000000000 0");
}

#[test]
fn random_numbers_differ_between_calls() {
    let program = program("const { random } = Math; export default () => String(random())");
    let [first, second] = [(); 2].map(|()| call(&program, "").unwrap().parse::<f64>().unwrap());
    assert!(first != second && (0.0..1.0).contains(&first));
}

#[test]
fn any_text_crosses_the_channel() {
    let echo = program("export default (text: string) => __host('echo', text)");
    for text in ["", "a\0b", "é😀한", r#""\\ud800 \ud83d\ude00 \é\"#] {
        assert_eq!(call(&echo, text).unwrap(), text);
    }
    assert_eq!(run(r"export default () => __host('echo', 'a\ud800b') + '\udc00'").unwrap(), "a\u{fffd}b\u{fffd}");
    let json = run("export default () => JSON.stringify('😀😀'.slice(1, 3))").unwrap();
    assert_eq!(serde_json::from_str::<String>(&json).unwrap(), "\u{fffd}\u{fffd}");
}

#[test]
fn only_strings_cross_the_channel() {
    for body in ["1", "__host('echo')", "__host('echo', {})"] {
        assert_eq!(run(&format!("export default () => {body}")).unwrap_err().kind, thrown("TypeError", None));
    }
}

#[test]
fn a_refusal_can_be_caught_and_keeps_its_token_only_if_rethrown() {
    let catching =
        |then| run(&format!("export default () => {{ try {{ __host('throw', 'no') }} catch (e) {{ {then} }} }}"));
    assert_eq!(catching("return e instanceof Error && e.message").unwrap(), "no");
    assert_eq!(catching("throw e").unwrap_err().kind, thrown("Error", Some(7)));
    assert_eq!(catching("return Promise.reject(e)").unwrap_err().kind, thrown("Error", Some(7)));
    assert_eq!(catching("throw Object.assign(new Error(e.message), e)").unwrap_err().kind, thrown("Error", None));
}

#[test]
fn nothing_reaches_the_host_after_an_abort() {
    let source = |prelude| {
        format!(
            "export default () => {{ {prelude}
               try {{ __host('abort', '') }} catch {{ __host('caught', '') }} finally {{ __host('finally', '') }} }}"
        )
    };
    for prelude in
        ["", "Error.prepareStackTrace = () => __host('traced', '');", "Error.prepareStackTrace = () => { for (;;); };"]
    {
        let mut host = Scripted::default();
        let fault = program(&source(prelude)).call("", LIMITS, &mut host).unwrap_err();
        assert_eq!((fault.kind, host.calls), (FaultKind::Aborted { token: 9 }, vec!["abort".into()]));
    }
    assert_eq!(places(&run(&source("")).unwrap_err()), ["main.ts:2"]);
}

#[test]
fn frames_name_the_original_source_innermost_first() {
    let program = load(&[
        ("main.ts", "import { read } from './my lib/main';\ninterface Gap {}\n\nexport default () => read(null)"),
        ("my lib/main.ts", "type A = 1;\n\nexport const read = (row: any): string => ['😀é', row.name][1]"),
    ]);
    let fault = call(&program.unwrap(), "").unwrap_err();
    assert_eq!(fault.kind, thrown("TypeError", None));
    assert_eq!(places(&fault), ["my lib/main.ts:3", "main.ts:4"]);
    assert_eq!(fault.frames[0].column, 51);
}

#[test]
fn any_value_may_be_thrown() {
    assert_eq!(run("export default () => { throw 'plain' }").unwrap_err().message, "plain");
    for value in ["null", "Symbol()", "Object.create(null)", "{ get message() { throw 1 } }"] {
        assert_eq!(run(&format!("export default () => {{ throw {value} }}")).unwrap_err().kind, thrown("Error", None));
    }
}

#[test]
fn a_pending_result_is_resumed_by_the_host_or_stalls() {
    let program = program(
        "const waiting = [];
         export const resume = (message: string) => waiting.shift()(message);
         const ask = (how: string, text: string) => new Promise((done) => { waiting.push(done); __host(how, text) });
         export default async (how: string) => (await ask(how, 'a')) + (await ask(how, 'b'))",
    );
    assert_eq!(call(&program, "never").unwrap_err().kind, FaultKind::Stalled);
    assert_eq!(call(&program, "later").unwrap(), "ab");
    assert_eq!(load(&[("main.ts", "await new Promise(() => {})")]).unwrap_err().kind, FaultKind::Stalled);
}

#[test]
fn a_rejection_is_a_fault_unless_it_is_handled_in_the_end() {
    let start = "export default async () => { const lost = Promise.reject(new RangeError('lost')); await 0;";
    assert_eq!(run(&format!("{start} return 'ok' }}")).unwrap_err().message, "lost");
    assert_eq!(run(&format!("{start} return lost.catch(() => 'ok') }}")).unwrap(), "ok");
}

#[test]
fn a_host_may_call_programs_from_a_small_stack() {
    struct Nesting<'a>(&'a Program);
    impl Host for Nesting<'_> {
        fn call(&mut self, _: &str, request: &str) -> Result<String, Refusal> {
            Ok(self.0.call(request, LIMITS, &mut Nesting(self.0)).unwrap())
        }
        fn now_ms(&self) -> i64 {
            0
        }
        fn utc_offset(&self, _: i64) -> i32 {
            0
        }
    }
    let reply = on_small_stack(|| {
        let program = program(
            "const deep = (n: number, then: () => string) => (n ? deep(n - 1, then) : then());
             export default (n: string) => deep(500, () => (+n ? n + __host('again', `${+n - 1}`) : '!'))",
        );
        program.call("9", LIMITS, &mut Nesting(&program))
    });
    assert_eq!(reply.unwrap(), "987654321!");
}

#[test]
fn a_panic_in_the_host_leaves_the_program_usable() {
    let program = program("export default (name: string) => __host(name, 'fine')");
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| call(&program, "panic"))).is_err());
    assert_eq!(call(&program, "echo").unwrap(), "fine");
}
