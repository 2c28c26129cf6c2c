//! Prompt mode against the real Ollama.

use std::{
    env,
    net::{TcpListener, TcpStream},
};

use whittle_e2e::{Running, World, wait_until};

const TEMPLATE: &str =
    "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n";
const EXPERIMENT: &str = r#"
models = ["ollama:smol", "ollama:missing"]
repeats = 3
inputs = ["What is the capital of France?"]
variants = [{ name = "plain", text = "Answer the question." }, { name = "brief", text = "Answer briefly." }]
checks = [
  { name = "knows", kind = "text_matches", pattern = "Paris" },
  { name = "wrong", kind = "text_matches", pattern = "Ouagadougou" },
]
"#;

#[test]
#[ignore = "set WHITTLE_TEST_OLLAMA to the program, and WHITTLE_TEST_WEIGHTS to a download of SmolLM2-135M-Instruct"]
fn the_real_ollama_answers_and_a_model_that_it_lacks_is_not_run() {
    let [program, weights] = ["WHITTLE_TEST_OLLAMA", "WHITTLE_TEST_WEIGHTS"].map(|name| env::var(name).expect(name));
    let (mut world, address) = (World::headless(), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    world.set("OLLAMA_HOST", address.to_string());
    world.set("OLLAMA_NO_CLOUD", "1");
    let _ollama = Running::start(world.command(&program).arg("serve"));
    wait_until("Ollama to listen", || TcpStream::connect(address).is_ok());
    // Its threads spin while they wait for each other, which on a busy machine takes minutes.
    let parameters = ["num_thread 1", "num_predict 40", "temperature 0", "stop <|im_end|>"];
    let parameters = parameters.map(|parameter| format!("PARAMETER {parameter}")).join("\n");
    world.write("Modelfile", &format!("FROM {weights}\nTEMPLATE \"\"\"{TEMPLATE}\"\"\"\n{parameters}\n"));
    Running::start(world.command(&program).args(["create", "smol"])).finish().exited(0);
    world.configure(&format!("[routes.ollama]\nkind = 'ollama'\nbase_url = 'http://{address}'\nlocation = 'local'"));
    world.write("capitals.toml", EXPERIMENT);

    let ended = world.whittle(&["lab", "run", "capitals.toml"]).exited(1);
    println!("{}{}", ended.stderr, ended.stdout);
    assert!(ended.stdout.contains("6 of 12 runs answered. Checks: 6 passed, 6 failed, 12 not run. Cost: local."));
    assert!(world.json(&["costs"])["total"]["outputTokens"].as_u64() > Some(6));
}
