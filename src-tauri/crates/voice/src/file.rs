//! Reads a sound file. Its kind is told from its first bytes, so a wrong name neither breaks it nor sends a document.

use std::{io::Read, path::Path};

use hound::WavReader;
use whittle_models::Audio;
use whittle_store::{Code, Error, Result, files::read_start};

/// The most that OpenAI and Groq take.
const MAX_BYTES: u64 = 25_000_000;
/// The shortest that one can be.
const WAV_HEADER: u64 = 44;

pub(crate) fn read(path: &Path) -> Result<Audio> {
    let refusal = |code, why: &str| Err(Error::new(code, format!("{} {why}", path.display())));
    let about = path.metadata().map_err(Error::file("read", path))?;
    if !about.is_file() {
        return refusal(Code::Invalid, "is not a file. Name a sound file.");
    }
    if about.len() > MAX_BYTES {
        return refusal(Code::Limit, "is larger than 25 MB. Split it, or save it as MP3.");
    }
    let bytes = read_start(path, MAX_BYTES).map_err(Error::file("read", path))?;
    let Some((extension, media_type)) = kind(&bytes) else {
        return refusal(Code::Invalid, "is not WAV, MP3, M4A, FLAC, Ogg or WebM. Save it as one of those.");
    };
    let seconds = seconds(bytes.as_slice(), about.len());
    if seconds == Some(0) {
        return refusal(Code::Invalid, "holds no sound. Record it again.");
    }
    Ok(Audio { extension, media_type, seconds, bytes: bytes.into() })
}

/// The length of a WAV file of `size` bytes, rounded up.
pub(crate) fn seconds(wav: impl Read, size: u64) -> Option<u32> {
    let reader = WavReader::new(wav).ok()?;
    let spec = reader.spec();
    // A recorder that writes to a pipe cannot go back to its header, and claims hours there, or nothing.
    let held =
        size.saturating_sub(WAV_HEADER).checked_div(u64::from(spec.channels) * u64::from(spec.bits_per_sample / 8))?;
    let claimed = if reader.duration() == 0 { held } else { reader.duration().into() };
    (spec.sample_rate > 0).then(|| held.min(claimed).div_ceil(spec.sample_rate.into()) as u32)
}

fn kind(bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    let has = |at: usize, mark: &[u8]| bytes.get(at..at + mark.len()) == Some(mark);
    // A frame of MPEG layer III. A looser test would take the mark of UTF-16 text for one.
    let is_frame = matches!(bytes, [0xFF, second, ..] if second & 0xE6 == 0xE2);
    // Photographs share the container.
    let is_picture = [b"heic", b"heix", b"mif1", b"avif"].iter().any(|brand| has(8, *brand));
    let kinds = [
        (has(0, b"RIFF") && has(8, b"WAVE"), ("wav", "audio/wav")),
        (has(0, b"ID3") || is_frame, ("mp3", "audio/mpeg")),
        (has(4, b"ftyp") && !is_picture, ("m4a", "audio/mp4")),
        (has(0, b"fLaC"), ("flac", "audio/flac")),
        (has(0, b"OggS"), ("ogg", "audio/ogg")),
        (has(0, b"\x1A\x45\xDF\xA3"), ("webm", "audio/webm")),
    ];
    kinds.into_iter().find_map(|(is_it, kind)| is_it.then_some(kind))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_known_by_its_first_bytes() {
        for (start, extension) in [
            (&b"RIFF\x24\0\0\0WAVEfmt "[..], Some("wav")),
            (b"ID3\x04", Some("mp3")),
            (b"\xFF\xF3\x84", Some("mp3")),
            (b"\0\0\0\x1CftypM4A ", Some("m4a")),
            (b"OggS\0", Some("ogg")),
            (b"RIFF\x24\0\0\0WEBPVP8 ", None),
            (b"\0\0\0\x18ftypheic", None),
            (b"\xFF\xFEh\0i\0", None),
            (b"\xFF\xD8\xFF", None),
            (b"", None),
        ] {
            assert_eq!(kind(start).map(|kind| kind.0), extension, "{start:?}");
        }
    }
}
