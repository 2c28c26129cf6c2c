//! The one way out of the sandbox. The host supplies it to live apps, and the check supplies stubs.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use url::Url;
use whittle_gate::{Caller, Permit};
use whittle_store::{AppId, Result, RunId};

/// The most that one response, or one file, may hold.
pub const MAX_BODY_BYTES: usize = 10 << 20;

/// Each method blocks, with no lock or transaction held, and asks what is granted at that moment.
///
/// The app's code can catch an error and read its sentence, unless its code is `Limit` or `Cancelled`.
pub trait Capabilities: Send + Sync {
    /// Any status is an answer. Only the lack of one is an error.
    fn fetch(&self, outing: &Outing<'_>, request: FetchRequest) -> Result<FetchResponse>;

    /// `folder` is a name from `app.toml`, and `path` is whatever the code gave.
    fn read_file(&self, outing: &Outing<'_>, folder: &str, path: &str) -> Result<Vec<u8>>;

    /// Replaces the file, and makes the folders above it.
    fn write_file(&self, outing: &Outing<'_>, folder: &str, path: &str, bytes: &[u8]) -> Result<()>;

    /// What lies directly in `path`, by name. An empty path is the folder itself.
    fn list_files(&self, outing: &Outing<'_>, folder: &str, path: &str) -> Result<Vec<FolderEntry>>;

    fn notify(&self, outing: &Outing<'_>, title: &str, body: &str) -> Result<()>;

    /// Gives the answer's text.
    fn ask_model(&self, outing: &Outing<'_>, question: ModelQuestion) -> Result<String>;

    /// Gives the result as JSON. Once the grant is confirmed, [`crate::Apps::call_for`] makes the call.
    fn call_app(&self, outing: &Outing<'_>, app: &AppId, operation: &str, input: &Value) -> Result<String>;
}

/// One call of an `external` that has passed the gate. Only this crate makes one.
#[derive(Debug)]
pub struct Outing<'a> {
    pub app: AppId,
    pub caller: Caller,
    /// Where its outside calls are recorded. An example has none.
    pub run: Option<RunId>,
    /// No wait may last beyond this.
    pub deadline: Instant,
    /// Ends any wait, with `Code::Cancelled`.
    pub stop: CancellationToken,
    /// The apps whose calls led to this one, the first first.
    pub within: Vec<AppId>,
    pub(super) permit: Option<&'a Permit<'a>>,
}

#[derive(Clone, Debug)]
pub struct FetchRequest {
    /// Its scheme is http or https.
    pub url: Url,
    /// In capitals.
    pub method: String,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct FetchResponse {
    /// Where the redirects ended, without any secret.
    pub url: String,
    pub status: u16,
    pub headers: Vec<(String, String)>,
    /// Uncompressed, in the encoding that it was sent in.
    pub body: Vec<u8>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FolderEntry {
    pub name: String,
    pub is_folder: bool,
    pub size: u64,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ModelQuestion {
    pub prompt: String,
    pub system: Option<String>,
    pub max_tokens: Option<u32>,
}
