//! The recordings whose words have not been taken yet: one WAV file for each text box.

use std::{
    fs::{self, File},
    io::{BufWriter, ErrorKind},
    path::PathBuf,
};

use hound::{SampleFormat, WavSpec, WavWriter};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use ts_rs::TS;
use whittle_store::{Code, Error, Result, Root};

/// What speech models listen at. Some servers take nothing else.
const SPEC: WavSpec =
    WavSpec { channels: 1, sample_rate: 16_000, bits_per_sample: 16, sample_format: SampleFormat::Int };
/// The window stops at ten, and a little more may be on its way.
const MAX_MINUTES: usize = 11;
/// 50 dB below the loudest sample.
const QUIETEST: u16 = 100;

/// The text box that a recording was made for, such as `idea` or `build-3`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(try_from = "String")]
pub struct RecordingName(String);

impl TryFrom<String> for RecordingName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let is_plain = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        let fits = is_plain && (1..=40).contains(&name.len());
        fits.then_some(Self(name)).ok_or("a recording's name is up to 40 small letters, digits and hyphens")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Recording {
    pub name: RecordingName,
    pub seconds: u32,
    /// For the person to find it by.
    pub path: String,
}

pub struct Recordings(PathBuf);

impl Recordings {
    pub(crate) fn of(root: &Root) -> Self {
        Self(root.path().join("recordings"))
    }

    pub fn path(&self, name: &RecordingName) -> PathBuf {
        self.0.join(&name.0).with_extension("wav")
    }

    /// By name.
    pub fn list(&self) -> Vec<Recording> {
        let names = fs::read_dir(&self.0)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().to_str()?.strip_suffix(".wav")?.to_owned().try_into().ok());
        let mut recordings: Vec<_> = names.filter_map(|name| self.get(name)).collect();
        recordings.sort_by(|a, b| a.name.cmp(&b.name));
        recordings
    }

    /// `sound` is little-endian samples of 16 bits, 16,000 to the second.
    pub fn keep(&self, name: &RecordingName, sound: &[u8]) -> Result<()> {
        let samples = || sound.as_chunks().0.iter().copied().map(i16::from_le_bytes);
        if samples().len() > MAX_MINUTES * 60 * SPEC.sample_rate as usize {
            return Err(Error::new(Code::Limit, "A recording lasts ten minutes at most. Record it in parts."));
        }
        // Given silence, a model makes words up.
        if samples().all(|sample| sample.unsigned_abs() < QUIETEST) {
            return Err(Error::new(Code::Invalid, "Nothing was heard. Check that the microphone is not muted."));
        }
        let path = self.path(name);
        let write = || -> hound::Result<()> {
            fs::create_dir_all(&self.0)?;
            let file = NamedTempFile::new_in(&self.0)?;
            let mut writer = WavWriter::new(BufWriter::new(file.as_file()), SPEC)?;
            samples().try_for_each(|sample| writer.write_sample(sample))?;
            writer.finalize()?;
            file.as_file().sync_all()?;
            Ok(file.persist(&path).map(drop).map_err(|failure| failure.error)?)
        };
        write().map_err(Error::file("write", &path))
    }

    pub fn discard(&self, name: &RecordingName) -> Result<()> {
        let path = self.path(name);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::file("remove", &path)(cause)),
            _ => Ok(()),
        }
    }

    fn get(&self, name: RecordingName) -> Option<Recording> {
        let path = self.path(&name);
        let seconds = crate::file::seconds(File::open(&path).ok()?, path.metadata().ok()?.len())?;
        Some(Recording { name, seconds, path: path.display().to_string() })
    }
}
