//! What the person pastes into each client to connect it.

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use whittle_platform::shell;
use whittle_store::AppId;

/// Longer than an approval lasts, so that the client does not give up first.
const PATIENCE_SECONDS: u32 = 660;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "McpSnippet")]
pub struct Snippet {
    pub client: String,
    /// Where it goes, as a sentence.
    pub place: String,
    pub text: String,
}

/// For all apps, or for the operations of one.
pub fn snippets(program: &str, root: &str, app: Option<&AppId>) -> Vec<Snippet> {
    let name = app.map_or_else(|| "whittle".to_owned(), crate::app_server);
    let args: Vec<_> = ["--root", root, "mcp"].into_iter().chain(app.map(AppId::as_str)).collect();
    let words: Vec<_> = [program].iter().chain(&args).map(|word| shell::quoted(word)).collect();
    let json = format!("{:#}", json!({ "mcpServers": { &name: { "command": program, "args": args } } }));
    let (command, list) = (toml::Value::from(program), toml::Value::from(args));
    let toml =
        format!("[mcp_servers.{name}]\ncommand = {command}\nargs = {list}\ntool_timeout_sec = {PATIENCE_SECONDS}");
    let shell = format!("claude mcp add --scope user {name} -- {}", words.join(" "));
    [
        ("Claude Code", "Run this in a terminal.", shell),
        ("Claude Desktop", "Add this to claude_desktop_config.json (Settings, Developer, Edit Config).", json.clone()),
        ("Cursor", "Add this to ~/.cursor/mcp.json.", json),
        ("Codex", "Add this to ~/.codex/config.toml.", toml),
    ]
    .map(|(client, place, text)| Snippet { client: client.into(), place: place.into(), text })
    .into()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_awkward_path_survives_the_shell_json_and_toml() {
        let (program, root) = ("/opt/my apps/whittle", r#"/home/o'neil/$HOME "a" \b `c`"#);
        let [shell, json, _, toml] = snippets(program, root, None).try_into().unwrap();
        let words = shell.text.split_once(" -- ").unwrap().1;
        let mut sh = std::process::Command::new("/bin/sh");
        let printed = sh.env_clear().args(["-c", &format!(r"printf '%s\n' {words}")]).output().unwrap().stdout;
        assert_eq!(String::from_utf8(printed).unwrap(), format!("{program}\n--root\n{root}\nmcp\n"));

        let json: serde_json::Value = serde_json::from_str(&json.text).unwrap();
        let toml: serde_json::Value = toml::from_str(&toml.text).unwrap();
        for server in [&json["mcpServers"]["whittle"], &toml["mcp_servers"]["whittle"]] {
            assert_eq!([&server["command"], &server["args"]], [&json!(program), &json!(["--root", root, "mcp"])]);
        }
    }
}
