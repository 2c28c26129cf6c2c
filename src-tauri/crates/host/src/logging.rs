//! The host's log: two files of bounded size in the data root, which hold no secret and none of the person's values.

use std::{
    fmt::Debug,
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
    sync::Mutex,
};

use tracing::{Level, Subscriber, field::Field};
use tracing_subscriber::{
    field::MakeExt,
    filter::Targets,
    fmt::format::{Writer, debug_fn},
    layer::SubscriberExt,
};
use whittle_store::{Result, Root};

use whittle_locale::line;

/// Past this size the log is set aside, in place of the one set aside before.
const MAX_BYTES: u64 = 2 << 20;
const MAX_FIELD: usize = 400;

pub(crate) fn start(root: &Root) -> Result<()> {
    if tracing::subscriber::set_global_default(subscriber(root)?).is_ok() {
        std::panic::set_hook(Box::new(|panic| {
            // A message that was put together as the program ran can hold anything.
            let fixed = panic.payload().downcast_ref::<&'static str>().unwrap_or(&"");
            let at = panic.location().map(ToString::to_string).unwrap_or_default();
            tracing::error!("panicked at {at} {fixed}");
        }));
    }
    Ok(())
}

/// Libraries are not heard, as they log addresses, headers and bodies.
fn subscriber(root: &Root) -> Result<impl Subscriber + Send + Sync + use<>> {
    let log = Mutex::new(Log { file: whittle_api::log::open(root)?, path: whittle_api::log::path(root) });
    let all = tracing_subscriber::fmt().fmt_fields(debug_fn(field).delimited(" ")).with_writer(log).finish();
    Ok(all.with(Targets::new().with_target("whittle", Level::INFO)))
}

fn field(writer: &mut Writer<'_>, field: &Field, value: &dyn Debug) -> std::fmt::Result {
    let text = format!("{value:?}");
    match field.name() {
        "message" => write!(writer, "{}", line(&unquoted(&text), MAX_FIELD)),
        name @ ("error" | "fault") => write!(writer, "{name}={}", line(&unquoted(&text), MAX_FIELD)),
        name => write!(writer, "{name}={}", line(&text, MAX_FIELD)),
    }
}

/// An error quotes the value that it is about. A value can hold quotes itself, so all from the first to the last goes.
fn unquoted(text: &str) -> String {
    let is_word = |at: usize| text[..at].ends_with(char::is_alphanumeric);
    let opens = |&(at, mark): &(usize, char)| matches!(mark, '"' | '“' | '‘') || (mark == '\'' && !is_word(at));
    let Some((first, mark)) = text.char_indices().find(opens) else { return text.into() };
    let after = text[first + mark.len_utf8()..].rsplit_once(['"', '”', '’', '\'']).map_or("", |(_, after)| after);
    format!("{}[…]{after}", &text[..first])
}

struct Log {
    file: File,
    path: PathBuf,
}

impl Write for Log {
    /// The file is copied and emptied, not renamed, because the process's error output goes to it too.
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        if self.file.metadata()?.len() + event.len() as u64 > MAX_BYTES {
            // On a full disk, the bound matters more than the old lines.
            let _ = fs::copy(&self.path, self.path.with_extension("old.log"));
            File::create(&self.path)?;
        }
        self.file.write(event)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The present log, and the one set aside.
    fn logs_of(work: impl FnOnce()) -> [String; 2] {
        let folder = tempfile::tempdir().unwrap();
        let root = Root::locate(Some(folder.path().into())).unwrap();
        tracing::subscriber::with_default(subscriber(&root).unwrap(), work);
        assert!(fs::read_dir(root.path()).unwrap().count() <= 2);
        ["host.log", "host.old.log"].map(|name| fs::read_to_string(root.path().join(name)).unwrap_or_default())
    }

    #[test]
    fn a_running_host_keeps_only_the_newest_of_its_log() {
        let filler = "x".repeat(300);
        let [present, old] = logs_of(|| (0..20_000).for_each(|number| tracing::info!(number, "{filler}")));
        assert!([&present, &old].iter().all(|log| (1..=MAX_BYTES).contains(&(log.len() as u64))));
        assert!(present.ends_with("number=19999\n") && !old.contains("number=0\n"));
    }

    #[test]
    fn quoted_values_forged_lines_and_what_libraries_say_stay_out() {
        let [log, _] = logs_of(|| {
            tracing::warn!(error = %"The app's date “hunter2” or 'O'hunter2' is wrong", "it failed\nERROR forged");
            tracing::error!(target: "hyper", "Authorization: hunter2");
        });
        assert!(log.ends_with("it failed ERROR forged error=The app's date […] is wrong\n"), "{log}");
        assert_eq!((log.lines().count(), log.contains("hunter2")), (1, false));
    }
}
