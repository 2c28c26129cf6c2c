//! The socket's framing.

// Its crate would bring every feature into the build.
#[expect(dead_code, reason = "only the framing is used")]
#[path = "../../../../src-tauri/crates/api/src/wire.rs"]
mod framing;

use std::io::{Cursor, ErrorKind};

use framing::{Request, Wire};

/// Each line arrives whole or is refused whole, and a request that is sent on is one line again.
pub fn wire(bytes: &[u8]) {
    const LIMIT: usize = 80;
    let mut wire = Wire::new(Cursor::new(bytes.to_vec()));
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        let expected = match line.strip_suffix(b"\n") {
            bare if bare.unwrap_or(line).len() > LIMIT => Err(ErrorKind::FileTooLarge),
            Some(_) => Ok(line),
            None => Err(ErrorKind::UnexpectedEof),
        };
        assert_eq!(wire.receive(LIMIT).map_err(|error| error.kind()), expected);
    }
    if let Ok(request) = serde_json::from_slice::<Request>(bytes) {
        let mut sent = Cursor::new(Vec::new());
        Wire::new(&mut sent).send(&request).unwrap();
        sent.set_position(0);
        let mut wire = Wire::new(sent);
        let again: Request = serde_json::from_slice(wire.receive(usize::MAX).unwrap()).unwrap();
        let args = |request: &Request| serde_json::from_str::<serde_json::Value>(request.args.get()).ok();
        assert_eq!((&again.command, args(&again)), (&request.command, args(&request)));
    }
}
