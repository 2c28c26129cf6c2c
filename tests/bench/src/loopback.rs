//! The least of an HTTP server, for a model whose own time must not count.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::Arc,
    thread,
};

use serde_json::{Value, json};

pub type Connection = BufReader<TcpStream>;

/// Gives each connection to `answer`, on a thread of its own.
pub fn serve(answer: impl Fn(&mut Connection) -> io::Result<()> + Send + Sync + 'static) -> SocketAddr {
    let (listener, answer) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(answer));
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = answer.clone();
            thread::spawn(move || stream.set_nodelay(true).and_then(|()| answer(&mut BufReader::new(stream))));
        }
    });
    address
}

/// The body of the next request, if there is one and it is a POST.
pub fn posted(connection: &mut Connection) -> io::Result<Option<Vec<u8>>> {
    let head: Vec<_> = connection.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    connection.read_exact(&mut body)?;
    Ok(head.first().is_some_and(|line| line.starts_with("POST ")).then_some(body))
}

/// A model that gives at once what `answer` makes of the request. It keeps its connections open, as a provider does.
pub fn model(answer: impl Fn(&Value) -> String + Send + Sync + 'static) -> SocketAddr {
    serve(move |stream| {
        while let Some(body) = posted(stream)? {
            let request: Value = serde_json::from_slice(&body)?;
            let text = answer(&request);
            let reply = |part: &str| {
                let choice =
                    json!({ "index": 0, part: { "role": "assistant", "content": text }, "finish_reason": "stop" });
                json!({ "choices": [choice], "usage": { "prompt_tokens": 12, "completion_tokens": 12, "total_tokens": 24 } })
            };
            let (kind, body) = match request["stream"] == true {
                true => ("text/event-stream", format!("data: {}\n\ndata: [DONE]\n\n", reply("delta"))),
                false => ("application/json", reply("message").to_string()),
            };
            let head = format!("HTTP/1.1 200 OK\r\ncontent-type: {kind}\r\ncontent-length: {}", body.len());
            stream.get_mut().write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
        }
        Ok(())
    })
}
