//! Pictures as the window shows them. It gets only pixels that the host has decoded and encoded again, so no SVG, no
//! metadata and no address ever reaches it.

use std::{
    f32::consts::TAU,
    fs,
    io::Cursor,
    path::{Path, PathBuf},
};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Rgb, RgbImage};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use whittle_gate::Caller;
use whittle_store::{AppId, Code, Error, Result, content_hash, files::replace};

use crate::{Apps, Target};

const MAX_MEGAPIXELS: u64 = 64;

/// One picture is decoded at a time, which bounds the memory and leaves the other cores to the apps.
static DECODING: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PictureSize {
    Small,
    Card,
    Large,
}

impl PictureSize {
    /// The longest side, in pixels.
    fn side(self) -> u32 {
        match self {
            Self::Small => 128,
            Self::Card => 560,
            Self::Large => 2048,
        }
    }
}

impl Apps {
    /// An attached picture, upright and no larger than `size`: a PNG if it has transparency, and otherwise a JPEG.
    pub fn picture<'a>(
        &self,
        caller: Caller,
        app: impl Into<Target<'a>>,
        value: &str,
        size: PictureSize,
    ) -> Result<Vec<u8>> {
        let app = app.into();
        let id = self.read(caller, app, "file:read", &json!(value), |running| running.data.attachment_id(value))?;
        let folder = self.thumbnail_folder(app.app);
        let file = |size: PictureSize| folder.join(format!("{id}-{}", size.side()));
        if let Ok(kept) = fs::read(file(size)) {
            return Ok(kept);
        }
        // The app is held only while the bytes are read, and never while they are decoded.
        let _turn = DECODING.lock();
        let (name, bytes) = self.attachment(caller, app, value)?;
        if size == PictureSize::Large {
            return encode(&decode(&name, &bytes, size)?);
        }
        let card = decode(&name, &bytes, PictureSize::Card)?;
        let (small, card) = (encode(&shrink(card.clone(), PictureSize::Small))?, encode(&card)?);
        for (size, bytes) in [(PictureSize::Small, &small), (PictureSize::Card, &card)] {
            // A full disk should not hide the picture.
            if let Err(error) = keep(&folder, &file(size), bytes) {
                tracing::warn!("A thumbnail was not kept: {error}");
            }
        }
        Ok(if size == PictureSize::Small { small } else { card })
    }

    /// Inside the app's own folder, so that they are deleted with it. Any of them can be made again.
    pub(crate) fn thumbnail_folder(&self, app: &AppId) -> PathBuf {
        self.store.root.app(app).join("thumbnails")
    }
}

/// Any other picture, at the largest size. It is read only when its turn comes, so that a queue holds no bytes.
pub fn redraw(name: &str, read: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let _turn = DECODING.lock();
    encode(&decode(name, &read()?, PictureSize::Large)?)
}

fn keep(folder: &Path, path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    if !folder.exists() {
        fs::create_dir(folder)?;
    }
    replace(path, bytes)
}

fn decode(name: &str, bytes: &[u8], size: PictureSize) -> Result<DynamicImage> {
    let too_large =
        || Error::new(Code::Limit, format!("{name} has over {MAX_MEGAPIXELS} megapixels. Save it at a smaller size."));
    let unreadable = |error: ImageError| match error {
        ImageError::Limits(_) => too_large(),
        _ => Error::new(Code::Invalid, format!("{name} cannot be read as a picture. Use a JPEG, PNG, WebP or GIF.")),
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).map_err(unreadable)?);
    reader.limits(Limits::default());
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_MEGAPIXELS * 1_000_000 {
        return Err(too_large());
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut picture = shrink(DynamicImage::from_decoder(decoder).map_err(unreadable)?, size);
    picture.apply_orientation(orientation);
    Ok(picture)
}

fn shrink(picture: DynamicImage, size: PictureSize) -> DynamicImage {
    let side = size.side();
    if picture.width().max(picture.height()) > side { picture.thumbnail(side, side) } else { picture }
}

fn encode(picture: &DynamicImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    let see_through = picture.has_alpha().then(|| picture.to_rgba8()).filter(|all| all.pixels().any(|p| p[3] < 255));
    match see_through {
        Some(pixels) => pixels.write_to(&mut bytes, ImageFormat::Png),
        None => picture.to_rgb8().write_to(&mut bytes, ImageFormat::Jpeg),
    }
    .map_err(|error| Error::new(Code::Internal, format!("The picture could not be encoded: {error}")))?;
    Ok(bytes.into_inner())
}

/// What `sample/NAME` holds: a landscape in colours of its own if the name is a picture's, and otherwise a line of text.
pub(crate) fn stand_in(name: &str) -> Result<Vec<u8>> {
    if ImageFormat::from_path(name).is_err() {
        return Ok(format!("This stands in for {name}.\n").into_bytes());
    }
    let seed: Vec<_> = content_hash([name.as_bytes()]).bytes().map(|digit| f32::from(digit % 16) / 15.0).collect();
    let tint = [0.0, 1.0, 2.0].map(|third| 80.0 + 38.0 * (TAU * (seed[0] + seed[1] + third / 3.0)).cos());
    let shade = |light: f32| Rgb(tint.map(|dark| (dark + light * 125.0) as u8));
    encode(&DynamicImage::from(RgbImage::from_fn(480, 360, |x, y| {
        let (x, y) = (x as f32 / 360.0, y as f32 / 360.0);
        let is_below = |level: f32, at: usize| y > level + 0.07 * (x * (3.0 + 3.0 * seed[at]) + 6.0 * seed[at]).sin();
        shade(match () {
            () if is_below(0.8, 3) => 0.0,
            () if is_below(0.62, 4) => 0.3,
            () if (x - 0.25 - 0.8 * seed[5]).hypot(y - 0.28) < 0.09 => 1.15,
            () => 0.7 + 0.4 * y,
        })
    })))
}
