//! How a fresh Claude Code is let in.

use serde_json::json;
use whittle_api::commands::RouteKey;
use whittle_scripted_model::Turn;

use super::{CLAUDE, DONE, Trial, done, isolated, outcome};
use crate::grants::keyring;

#[test]
fn with_only_the_persons_login_it_is_not_run_until_the_route_has_a_token() {
    isolated(|scene| {
        scene.world.set("ANTHROPIC_API_KEY", "");
        let login = json!({ "claudeAiOauth": { "accessToken": "sk-ant-oat01-theirs", "scopes": ["user:inference"] } });
        scene.world.write("claude/.credentials.json", &login.to_string());
        scene.world.add_display();
        let (_keyring, _host) = (keyring(&scene.world), scene.world.serve());
        let trial = Trial { scene, model: CLAUDE };
        trial.write("rule", "Be brief.", &format!("checks = [{DONE}]"));
        let run = trial.run([], 1);
        assert!(outcome(&run) == "not_run" && run.to_string().contains("claude setup-token"), "{run}");
        assert_eq!(scene.model.connections(), 0);

        scene.call::<RouteKey>(json!({ "route": "claude", "key": "sk-ant-oat01-for-the-lab" }));
        trial.run([done()], 0);
        assert_eq!(scene.model.chats()[0].headers["authorization"], "Bearer sk-ant-oat01-for-the-lab");

        trial.write("rule", "Be terse.", &format!("checks = [{DONE}]"));
        scene.model.answer_with(|_| Turn::error(400, "No credit is left on sk-ant-oat01-for-the-lab"));
        let run = trial.run([], 1).to_string();
        assert!(run.contains("No credit is left on [key]") && !run.contains("for-the-lab"), "{run}");

        trial.write("rule", "Be short.", &format!("checks = [{DONE}]"));
        scene.model.answer_with(|_| Turn::error(401, "The token has expired"));
        let run = trial.run([], 1);
        assert!(outcome(&run) == "not_run" && run.to_string().contains("paste the new token"), "{run}");
    });
}
