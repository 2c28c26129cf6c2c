//! What commands show of a root, as it is recorded and compared.

use serde_json::Value;
use whittle_e2e::{Ended, Running, World, executable};

use super::lines;

/// The arguments are shell text.
pub fn run(world: &World, arguments: &str) -> Ended {
    let mut shell = world.command("/bin/sh");
    shell.arg("-c").arg(format!(r#""$0" {arguments}"#)).arg(executable("whittle"));
    Running::start(&mut shell).finish()
}

/// The JSON of a command, with one word for wherever the root is.
fn show(world: &World, command: &str, root: &str) -> Value {
    let ended = run(world, &format!("--json {command}"));
    serde_json::from_str(&ended.stdout.replace(root, "ROOT")).unwrap_or_else(|_| panic!("{command}: {ended:?}"))
}

/// Each command of `maker/shown.txt`, with what it shows of the root that its host has at `root`.
pub fn record(world: &World, root: &str) -> Value {
    let entry = |line: String| {
        let (command, passing) = line.split_once(" | ").unwrap_or((&line, ""));
        let mut value = show(world, command, root);
        assert!(value.get("error").is_none_or(Value::is_null), "{command}: {value}");
        leave_out(&mut value, &passing.split(' ').collect::<Vec<_>>());
        (command.to_owned(), value)
    };
    Value::Object(lines("maker/shown.txt").into_iter().map(entry).collect())
}

fn leave_out(value: &mut Value, keys: &[&str]) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| leave_out(item, keys)),
        Value::Object(fields) => {
            fields.retain(|key, _| !keys.contains(&key.as_str()));
            fields.values_mut().for_each(|field| leave_out(field, keys));
        }
        _ => {}
    }
}

pub fn differences(world: &World, record: &Value) -> Vec<String> {
    let root = world.root().path().to_str().unwrap().to_owned();
    let differ =
        |(command, was): (&String, _)| compare(&format!("whittle {command}: "), was, &show(world, command, &root));
    record.as_object().unwrap().iter().flat_map(differ).collect()
}

/// A later version may add keys.
fn compare(at: &str, was: &Value, now: &Value) -> Vec<String> {
    match (was, now) {
        (Value::Object(fields), Value::Object(_)) => {
            fields.iter().flat_map(|(key, was)| compare(&format!("{at}.{key}"), was, &now[key])).collect()
        }
        (Value::Array(was), Value::Array(now)) if was.len() == now.len() => {
            (0..was.len()).flat_map(|n| compare(&format!("{at}[{n}]"), &was[n], &now[n])).collect()
        }
        _ if was == now => Vec::new(),
        _ => vec![format!("{at} was {was}, and is {now}")],
    }
}
