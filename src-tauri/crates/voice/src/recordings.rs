//! The recordings whose words have not been taken yet: one WAV file for each text box. Its classification is in
//! the file's name, so no crash can part the two.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::BufWriter,
    path::{Path, PathBuf},
};

use hound::{SampleFormat, WavSpec, WavWriter};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use ts_rs::TS;
use whittle_store::{Classification, Code, Error, Result, Root, files::remove_file};

/// What speech models listen at. Some servers take nothing else.
const SPEC: WavSpec =
    WavSpec { channels: 1, sample_rate: 16_000, bits_per_sample: 16, sample_format: SampleFormat::Int };
/// The window stops at ten, and a little more may be on its way.
const MAX_MINUTES: usize = 11;
/// 50 dB below the loudest sample.
const QUIETEST: u16 = 100;
/// Highest first, so that is the one found if a crash has left two.
const CLASSIFICATIONS: [Option<Classification>; 4] =
    [Some(Classification::PrivateSensitive), Some(Classification::Internal), Some(Classification::LowSensitive), None];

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
    /// It is never sent at a lower one. None, if the person has not chosen yet.
    pub classification: Option<Classification>,
    /// For the person to find it by.
    pub path: String,
}

pub struct Recordings(PathBuf);

impl Recordings {
    pub(crate) fn of(root: &Root) -> Self {
        Self(root.path().join("recordings"))
    }

    /// The file to send at this classification, which it carries from now on.
    pub fn to_send(&self, name: &RecordingName, classification: Classification) -> Result<PathBuf> {
        let gone = || Error::new(Code::NotFound, "The recording is no longer kept. Record it again.");
        let (kept, path) = self.find(name).ok_or_else(gone)?;
        if let Some(kept) = kept.filter(|&kept| kept > classification) {
            let message = format!("This recording is {kept}, and cannot be sent as {classification}. Record it again.");
            return Err(Error::new(Code::Denied, message));
        }
        let raised = self.path(name, Some(classification));
        fs::rename(&path, &raised).map_err(Error::file("rename", &path))?;
        Ok(raised)
    }

    /// By name.
    pub fn list(&self) -> Vec<Recording> {
        let names = fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(|entry| {
            entry.file_name().to_str()?.strip_suffix(".wav")?.split('.').next()?.to_owned().try_into().ok()
        });
        names.collect::<BTreeSet<_>>().into_iter().filter_map(|name| self.get(name)).collect()
    }

    /// `sound` is little-endian samples of 16 bits, 16,000 to the second.
    pub fn keep(&self, name: &RecordingName, classification: Option<Classification>, sound: &[u8]) -> Result<()> {
        let samples = || sound.as_chunks().0.iter().copied().map(i16::from_le_bytes);
        if samples().len() > MAX_MINUTES * 60 * SPEC.sample_rate as usize {
            return Err(Error::new(Code::Limit, "A recording lasts ten minutes at most. Record it in parts."));
        }
        // Given silence, a model makes words up.
        if samples().all(|sample| sample.unsigned_abs() < QUIETEST) {
            return Err(Error::new(Code::Invalid, "Nothing was heard. Check that the microphone is not muted."));
        }
        let path = self.path(name, classification);
        let write = || -> hound::Result<()> {
            fs::create_dir_all(&self.0)?;
            let file = NamedTempFile::new_in(&self.0)?;
            let mut writer = WavWriter::new(BufWriter::new(file.as_file()), SPEC)?;
            samples().try_for_each(|sample| writer.write_sample(sample))?;
            writer.finalize()?;
            file.as_file().sync_all()?;
            Ok(file.persist(&path).map(drop).map_err(|failure| failure.error)?)
        };
        write().map_err(Error::file("write", &path))?;
        let mut replaced = CLASSIFICATIONS.into_iter().filter(|&other| other != classification);
        replaced.try_for_each(|other| remove(&self.path(name, other)))
    }

    pub fn discard(&self, name: &RecordingName) -> Result<()> {
        CLASSIFICATIONS.into_iter().try_for_each(|classification| remove(&self.path(name, classification)))
    }

    fn path(&self, RecordingName(name): &RecordingName, classification: Option<Classification>) -> PathBuf {
        self.0.join(classification.map_or_else(|| format!("{name}.wav"), |it| format!("{name}.{it}.wav")))
    }

    fn find(&self, name: &RecordingName) -> Option<(Option<Classification>, PathBuf)> {
        CLASSIFICATIONS.into_iter().map(|it| (it, self.path(name, it))).find(|(_, path)| path.exists())
    }

    fn get(&self, name: RecordingName) -> Option<Recording> {
        let (classification, path) = self.find(&name)?;
        let seconds = crate::file::seconds(File::open(&path).ok()?, path.metadata().ok()?.len())?;
        Some(Recording { name, seconds, classification, path: path.display().to_string() })
    }
}

fn remove(path: &Path) -> Result<()> {
    remove_file(path).map_err(Error::file("remove", path))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Classification::*;

    #[test]
    fn a_recording_is_never_sent_below_the_highest_classification_that_it_has_had() {
        let folder = tempfile::tempdir().unwrap();
        let (recordings, name) = (Recordings(folder.path().into()), RecordingName("idea".into()));
        let kept = || Vec::from_iter(recordings.list().into_iter().map(|recording| recording.classification));
        let sound = [64; 32_000];
        recordings.keep(&name, None, &sound).unwrap();
        assert_eq!(kept(), [None]);
        for classification in [Internal, Internal, PrivateSensitive] {
            assert!(recordings.to_send(&name, classification).unwrap().exists());
            assert_eq!(kept(), [Some(classification)]);
            assert_eq!(recordings.to_send(&name, LowSensitive).unwrap_err().code, Code::Denied);
        }

        recordings.keep(&name, Some(LowSensitive), &sound).unwrap();
        assert_eq!(kept(), [Some(LowSensitive)], "another take is another recording");
        recordings.discard(&name).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
