//! A server's program, and the last of what it wrote to standard error, which is often the only word of why it failed.

use std::{collections::VecDeque, io::Read, process::ChildStderr, sync::Arc, thread, time::Duration};

use parking_lot::Mutex;
use tokio::{task::spawn_blocking, time::timeout};
use tokio_util::sync::CancellationToken;
use whittle_programs::Child;

/// Far more than is shown, so that a secret that the edge cuts in two is never among the lines that are.
const KEPT_BYTES: usize = 32 << 10;
const SHOWN_BYTES: usize = 2000;
const SHOWN_LINES: usize = 20;
/// A program's pipes close a moment before its end can be seen.
const MOMENT: Duration = Duration::from_secs(2);

pub(super) struct Program {
    child: Arc<Child>,
    tail: Arc<Mutex<VecDeque<u8>>>,
    drained: CancellationToken,
}

impl Program {
    pub(super) fn watch(child: Child, mut stderr: ChildStderr) -> Self {
        let program = Self { child: Arc::new(child), tail: Arc::default(), drained: CancellationToken::new() };
        let (tail, drained) = (program.tail.clone(), program.drained.clone());
        thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = stderr.read(&mut chunk) {
                let mut tail = tail.lock();
                tail.extend(&chunk[..length]);
                let excess = tail.len().saturating_sub(KEPT_BYTES);
                tail.drain(..excess);
            }
            drained.cancel();
        });
        program
    }

    /// How it ended, if it has.
    pub(super) async fn ending(&self) -> Option<String> {
        let child = self.child.clone();
        let status = spawn_blocking(move || child.wait(MOMENT)).await.ok()??;
        let _ = timeout(MOMENT, self.drained.cancelled()).await;
        let code = status.code().map(|code| format!(" with exit code {code}")).unwrap_or_default();
        Some(format!("Its program ended{code} before it answered. Check its command and its environment."))
    }

    pub(super) fn last_words(&self, hide: impl Fn(&str) -> String) -> Option<String> {
        let text = String::from_utf8_lossy(self.tail.lock().make_contiguous()).into_owned();
        let text = hide(&text);
        let text = &text[text.ceil_char_boundary(text.len().saturating_sub(SHOWN_BYTES))..];
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        (!lines.is_empty()).then(|| lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n"))
    }
}
