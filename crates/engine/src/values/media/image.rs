//! A picture inside a scene. It is decoded once, and its clones share the pixels.

use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    io::{BufReader, Cursor},
    path::Path,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use glam::{DVec2, Vec4};
use image::{DynamicImage, codecs::png::PngEncoder, imageops::FilterType};
use serde::{Deserialize, Serialize};

use super::{Allocation, decode::decode, pixel_runs::PixelRuns};
use crate::base::{
    error::{Error, Result},
    geometry::Size,
    platform::{files, wire},
};

/// The longest side of a stored picture, in pixels.
pub const MAX_IMAGE_SIDE: usize = 2048;
/// The largest PNG that is stored. In base64 it still fits in a scene. Only a grainy 16-bit picture is larger.
const MAX_FILE_BYTES: usize = 21_000_000;
/// The size of the largest picture that is decoded for an import.
const MAX_MEGAPIXELS: u64 = 200;
/// The weights of red, green and blue in Rec. 709.
const LUMA: glam::Vec3 = glam::vec3(0.2126, 0.7152, 0.0722);

/// A picture that a scene stores. The default is empty.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Image(Option<Shared>);

#[derive(Clone, Serialize, Deserialize)]
struct Shared(#[serde(with = "wire::shared")] Arc<Stored>);

/// A picture's encoded file, with the hash of that file and the decoded RGBA pixels.
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(with = "wire::block")]
    file: Vec<u8>,
    fingerprint: u64,
    size: Size,
    pixels: PixelRuns,
}

/// Every picture that may still be alive, so that one file is decoded and held once however often it is read.
static ALIVE: Mutex<Vec<Weak<Stored>>> = Mutex::new(Vec::new());

/// The color and alpha of a picture at one position.
#[derive(Debug, Clone, Copy, Default)]
pub struct Texel {
    /// The red, green and blue, from 0 to 1 and not premultiplied.
    pub color: glam::Vec3,
    pub alpha: f32,
}

impl Texel {
    /// Returns the brightness, from -1 for black to 1 for white.
    pub fn value(self) -> f32 {
        2.0 * self.color.dot(LUMA) - 1.0
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Image").field(&self.size()).finish()
    }
}

impl Image {
    /// Reads a picture from a file and prepares it for storing. Also returns a note if it had to be changed.
    pub fn open(path: &Path) -> Result<(Self, Option<String>)> {
        let (picture, changed) = decode(&mut BufReader::new(files::open(path)?), &|size| {
            let is_too_large = size.area() as u64 > MAX_MEGAPIXELS * 1_000_000;
            is_too_large.then(|| format!("over the limit of {MAX_MEGAPIXELS} megapixels"))
        })?;
        let (image, shrunk) = Self::take(picture)?;
        Ok((image, changed.into_iter().chain(shrunk).reduce(|first, second| format!("{first}, and {second}"))))
    }

    /// Stores a picture as a PNG, shrunk until it fits the limits. Also returns a note if it was shrunk.
    ///
    /// A PNG decodes to exactly the same pixels everywhere, which a JPEG does not. Encoding the picture again also
    /// drops its metadata, such as where a photo was taken.
    pub fn take(mut picture: DynamicImage) -> Result<(Self, Option<String>)> {
        let [width, height] = [picture.width(), picture.height()];
        let mut side = MAX_IMAGE_SIDE as u32;
        loop {
            if picture.width().max(picture.height()) > side {
                picture = shrunk(picture, side);
            }
            let mut file = Cursor::new(Vec::new());
            picture.write_with_encoder(PngEncoder::new(&mut file)).map_err(Error::system)?;
            if file.get_ref().len() <= MAX_FILE_BYTES {
                let note =
                    format!("the picture was shrunk from {width}x{height} to {}x{}", picture.width(), picture.height());
                let note = (width.max(height) > side).then_some(note);
                return Ok((Self::stored(file.into_inner(), picture), note));
            }
            side = side * 7 / 8;
        }
    }

    /// Decodes the bytes of a picture file and stores them unchanged. Fails if a side is too long.
    pub fn from_file(file: Vec<u8>) -> Result<Self> {
        if let Some(known) = Self::alive(&file) {
            return Ok(known);
        }
        let (picture, _) = decode(&mut Cursor::new(&file), &|size| {
            let is_too_large = size.width.max(size.height) > MAX_IMAGE_SIDE;
            is_too_large.then(|| format!("over {MAX_IMAGE_SIDE} a side; --image or the window would shrink it"))
        })?;
        Ok(Self::stored(file, picture))
    }

    /// Decodes a picture from base64, which may have line breaks and may be a `data:` URL.
    pub fn from_base64(text: &str) -> Result<Self> {
        let digits: String = text.split_once(";base64,").map_or(text, |(_, rest)| rest).split_whitespace().collect();
        if digits.is_empty() {
            return Ok(Self::default());
        }
        let not_base64 =
            |_| Error::invalid("this is not base64; a scene holds a picture itself, and never a file's name");
        Self::from_file(BASE64_STANDARD.decode(digits).map_err(not_base64)?)
    }

    /// Returns the picture in memory that was read from this file, if there is one.
    fn alive(file: &[u8]) -> Option<Self> {
        let alive = ALIVE.lock().unwrap_or_else(PoisonError::into_inner);
        let stored = alive.iter().filter_map(Weak::upgrade).find(|stored| stored.file == file)?;
        Some(Self(Some(Shared(stored))))
    }

    fn stored(file: Vec<u8>, picture: DynamicImage) -> Self {
        if let Some(known) = Self::alive(&file) {
            return known;
        }
        let mut hasher = DefaultHasher::new();
        file.hash(&mut hasher);
        let size = Size::new(picture.width() as usize, picture.height() as usize);
        let pixels = PixelRuns::new(picture.into_rgba16().as_chunks().0);
        let stored = Arc::new(Stored { file, fingerprint: hasher.finish(), size, pixels });
        let mut alive = ALIVE.lock().unwrap_or_else(PoisonError::into_inner);
        alive.retain(|other| other.strong_count() > 0);
        alive.push(Arc::downgrade(&stored));
        Self(Some(Shared(stored)))
    }

    #[inline]
    fn contents(&self) -> Option<&Stored> {
        self.0.as_ref().map(|shared| &*shared.0)
    }

    pub fn to_base64(&self) -> String {
        BASE64_STANDARD.encode(self.file())
    }

    /// Returns the bytes of the stored picture file.
    pub fn file(&self) -> &[u8] {
        self.contents().map_or(&[], |stored| &stored.file)
    }

    /// Returns a hash that identifies the picture, or `None` if it is empty. It may differ between builds.
    pub fn fingerprint(&self) -> Option<u64> {
        self.contents().map(|stored| stored.fingerprint)
    }

    /// Returns the memory that the picture holds, which its clones share.
    pub fn allocation(&self) -> Allocation {
        let address = self.contents().map_or(0, |stored| std::ptr::from_ref(stored).addr());
        Allocation { address, bytes: self.contents().map_or(0, |stored| stored.file.len() + stored.pixels.bytes()) }
    }

    pub fn size(&self) -> Option<Size> {
        self.contents().map(|stored| stored.size)
    }

    /// Blends the four pixels around a position, which is in pixels from the top left corner.
    #[inline]
    pub fn at(&self, position: DVec2) -> Texel {
        let Some(Stored { size, pixels, .. }) = self.contents() else { return Texel::default() };
        let last = size.as_vector() - 1.0;
        let clamped = (position - 0.5).max(DVec2::ZERO).min(last);
        let first = clamped.as_uvec2();
        let next = (first + 1).min(last.as_uvec2());
        let fraction = (clamped - first.as_dvec2()).as_vec2();
        let premultiplied = |column: u32, row: u32| {
            let pixel = Vec4::from(pixels.get(row as usize * size.width + column as usize).map(f32::from)) / 65_535.0;
            pixel.with_w(1.0) * pixel.w
        };
        let blend_row = |row| premultiplied(first.x, row).lerp(premultiplied(next.x, row), fraction.x);
        let blended = blend_row(first.y).lerp(blend_row(next.y), fraction.y);
        Texel { color: blended.truncate() / blended.w.max(1e-9), alpha: blended.w }
    }
}

/// Shrinks a picture to fit a square. Alpha is premultiplied meanwhile, so that the colors of transparent pixels
/// don't bleed into the others.
fn shrunk(picture: DynamicImage, side: u32) -> DynamicImage {
    if !picture.has_alpha() {
        return picture.resize(side, side, FilterType::Triangle);
    }
    let is_16_bit = picture.as_flat_samples_u16().is_some();
    let scaled = |picture: DynamicImage, factor: fn(f32) -> f32| {
        let mut pixels = picture.into_rgba16();
        for pixel in pixels.pixels_mut() {
            let factor = factor(f32::from(pixel[3]) / 65_535.0);
            for level in &mut pixel.0[..3] {
                *level = (f32::from(*level) * factor).round() as u16;
            }
        }
        DynamicImage::from(pixels)
    };
    let premultiplied = scaled(picture, |alpha| alpha);
    let small = scaled(premultiplied.resize(side, side, FilterType::Triangle), f32::recip);
    if is_16_bit { small } else { small.into_rgba8().into() }
}
