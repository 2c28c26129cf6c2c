//! Tells what a file is, and turns it into untyped rows.

mod delimited;
mod dialect;
mod json;
mod ods;
mod xlsx;
mod zipped;

use std::{
    cell::Cell,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    time::SystemTime,
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_8859_2, UTF_8, WINDOWS_1250, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use whittle_store::{Code, Error, Result};

use crate::{
    Format, Options,
    block::{Event, Sink},
    excerpt, invalid, limits,
};

const CHUNK: usize = 1 << 16;

#[derive(Clone, Debug)]
pub(crate) struct Source {
    path: PathBuf,
    stamp: (u64, Option<SystemTime>),
    pub format: Format,
    pub encoding: &'static Encoding,
    pub delimiter: Option<u8>,
    hidden_sheets: bool,
}

impl Source {
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        let stamp = stamp(path)?;
        let mut source = Self {
            path: path.to_owned(),
            stamp,
            format: Format::of(path).unwrap_or(Format::Csv),
            encoding: UTF_8,
            delimiter: None,
            hidden_sheets: options.hidden_sheets,
        };
        if stamp.0 > limits::FILE_BYTES {
            return Err(limits::passed(format!(
                "{} is larger than 2 GB, which is the limit. Split it into smaller files.",
                source.name()
            )));
        }
        let magic = source.start(source.file()?)?;
        if magic.starts_with(b"PK\x03\x04") {
            source.format = zipped::examine(&source)?;
            return Ok(source);
        }
        if magic.starts_with(b"\xd0\xcf\x11\xe0") {
            let name = source.name();
            return Err(invalid(format!(
                "{name} is an old Excel file, or has a password. Save it as XLSX with no password, or as CSV."
            )));
        }
        if matches!(source.format, Format::Xlsx | Format::Ods) || magic.starts_with(b"%PDF") {
            return Err(source.foreign());
        }
        source.encoding = match (&options.encoding, Encoding::for_bom(&magic)) {
            (_, Some((encoding, _))) => encoding,
            (Some(label), _) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                invalid(format!("“{}” is not an encoding. Name one such as windows-1252.", excerpt(label)))
            })?,
            (None, None) => source.detect_encoding().map_err(source.unreadable())?,
        };
        let start = source.start(source.text(&Cell::default())?)?;
        let first_line = start.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_markup = [&b"<?xml"[..], b"<html", b"<!doc", b"<tabl"]
            .iter()
            .any(|tag| first_line.to_ascii_lowercase().starts_with(tag));
        if is_markup {
            return Err(source.foreign());
        }
        if first_line.contains(&0) {
            let foreign = source.foreign().message;
            return Err(invalid(format!("{foreign} If it is UTF-16, name its encoding (--encoding utf-16le).")));
        }
        if source.format == Format::Json || (Format::of(path).is_none() && json::is_start(&start)) {
            source.format = Format::Json;
        } else {
            source.delimiter = dialect::delimiter(&start, start.len() < CHUNK);
            source.format = if source.delimiter == Some(b'\t') { Format::Tsv } else { Format::Csv };
        }
        Ok(source)
    }

    pub fn scan(&self, sink: &mut Sink) -> Result<()> {
        match self.format {
            Format::Csv | Format::Tsv => delimited::scan(self, sink),
            Format::Json => json::scan(self, sink),
            Format::Xlsx => xlsx::scan(self, sink),
            Format::Ods => ods::scan(self, sink),
        }?;
        sink.done = 1.0;
        sink.flush()
    }

    pub fn check_unchanged(&self) -> Result<()> {
        let changed =
            || Error::new(Code::Conflict, format!("{} has changed since it was opened. Open it again.", self.name()));
        (stamp(&self.path)? == self.stamp).then_some(()).ok_or_else(changed)
    }

    pub fn name(&self) -> String {
        excerpt(&self.path.file_name().unwrap_or_default().to_string_lossy())
    }

    fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Starts a sheet of a workbook, and says whether its rows are wanted.
    fn sheet(&self, sink: &mut Sink, name: &str, is_hidden: bool) -> Result<bool> {
        if is_hidden && !self.hidden_sheets {
            return sink
                .tell(Event::Skipped(format!("The sheet “{}” is hidden, and is left out.", excerpt(name))))
                .map(|()| false);
        }
        sink.sheet(name)
    }

    fn file(&self) -> Result<File> {
        File::open(&self.path).map_err(self.unreadable())
    }

    fn start(&self, reader: impl Read) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        reader.take(CHUNK as u64).read_to_end(&mut start).map_err(self.unreadable())?;
        Ok(start)
    }

    /// The file as UTF-8. A file that is UTF-8 already is not checked here, so that a fault can be told by its row.
    fn text<'a>(&self, count: &'a Cell<u64>) -> Result<impl Read + use<'a>> {
        let encoding = Some(self.encoding).filter(|&encoding| encoding != UTF_8);
        let file = Counted { inner: self.file()?, count };
        Ok(DecodeReaderBytesBuilder::new().encoding(encoding).utf8_passthru(true).strip_bom(true).build(file))
    }

    fn fraction(&self, count: &Cell<u64>) -> f32 {
        count.get() as f32 / self.stamp.0.max(1) as f32
    }

    /// The first accent may be far down, so this reads on until the detector has had some.
    fn detect_encoding(&self) -> io::Result<&'static Encoding> {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let (mut file, mut chunk, mut telling) = (File::open(&self.path)?, vec![0; CHUNK], 0);
        let mut has_pounds = false;
        while telling < 2 {
            let count = file.read(&mut chunk)?;
            telling += usize::from(detector.feed(&chunk[..count], count == 0));
            has_pounds |= memchr::memchr_iter(0xa3, &chunk[..count])
                .any(|at| matches!(chunk.get(at + 1), Some(b'0'..=b'9' | b')')));
            if count == 0 {
                break;
            }
        }
        let guess = detector.guess(None, Utf8Detection::Allow);
        // The detector weighs letters, not signs, so it takes a British bank's £6.60 for Polish: Ł6.60.
        Ok(if has_pounds && [WINDOWS_1250, ISO_8859_2].contains(&guess) { WINDOWS_1252 } else { guess })
    }

    fn unreadable(&self) -> impl FnOnce(io::Error) -> Error {
        Error::file("read", &self.path)
    }

    fn foreign(&self) -> Error {
        invalid(format!(
            "{} is not a CSV, TSV, XLSX, ODS or JSON file that can be read. Save it as XLSX, or as CSV in UTF-8.",
            self.name()
        ))
    }

    fn damaged(&self, cause: impl ToString) -> Error {
        let (name, cause) = (self.name(), excerpt(&cause.to_string()));
        invalid(format!("{name} is damaged ({cause}). Open it in a spreadsheet and save it again."))
    }
}

fn stamp(path: &Path) -> Result<(u64, Option<SystemTime>)> {
    let found = fs::metadata(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => {
            Error::new(Code::NotFound, format!("There is no file at {}. Check the path.", path.display()))
        }
        _ => Error::file("read", path)(cause),
    })?;
    let not_a_file =
        || invalid(format!("{} is not a file. Choose a saved CSV, TSV, XLSX, ODS or JSON file.", path.display()));
    found.is_file().then(|| (found.len(), found.modified().ok())).ok_or_else(not_a_file)
}

/// Counts bytes for progress, while a parser owns the reader.
struct Counted<'a, R> {
    inner: R,
    count: &'a Cell<u64>,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&count| self.count.set(self.count.get() + count as u64))
    }
}

/// Ends in an error once `left` is spent, which keeps a parser from holding a row of any size.
struct Rationed<'a, R> {
    inner: R,
    left: &'a Cell<usize>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left.get() == 0 {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        self.inner.read(buffer).inspect(|&count| self.left.set(self.left.get().saturating_sub(count)))
    }
}
