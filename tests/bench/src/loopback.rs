//! The least of an HTTP server, for a model whose own time must not count.

use std::{
    io::{self, BufRead, BufReader, Read},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::Arc,
    thread,
};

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
