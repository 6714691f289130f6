//! A picture inside a scene. It is decoded once, and its clones share the pixels.

use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    io::Cursor,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use glam::DVec2;
use image::{DynamicImage, codecs::png::PngEncoder, imageops::FilterType};
use serde::{Deserialize, Serialize};

use super::{Allocation, decode::decode_embedded, pixel_runs::PixelRuns, raster::Raster};
use crate::base::{
    error::{Error, Result},
    geometry::Size,
    platform::wire,
};

/// The longest side of a stored picture that has color or alpha, in pixels.
pub const MAX_COLOR_SIDE: usize = 2048;
/// The longest side of a stored picture that is gray and opaque, as a height map is. It then takes the same memory.
pub const MAX_GRAY_SIDE: usize = 4097;
/// The weights of red, green and blue in Rec. 709.
const LUMA: glam::Vec3 = glam::vec3(0.2126, 0.7152, 0.0722);

/// A picture that a scene stores. The default is empty.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Image(Option<Shared>);

#[derive(Clone, Serialize, Deserialize)]
struct Shared(#[serde(with = "wire::shared")] Arc<Stored>);

/// A picture's encoded file, with the hash of that file and the decoded pixels.
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(with = "wire::block")]
    file: Vec<u8>,
    fingerprint: u64,
    /// The lowest and the highest level, if the picture is gray and opaque.
    gray_bounds: Option<[u16; 2]>,
    raster: Raster,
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
    /// Stores a picture as a PNG, shrunk to fit the limits. Also returns a note if it was shrunk.
    ///
    /// A PNG decodes to exactly the same pixels everywhere, which a JPEG does not. Encoding the picture again also
    /// drops its metadata, such as where a photo was taken.
    pub fn take(picture: DynamicImage) -> Result<(Self, Option<String>)> {
        Self::take_converted(picture, |picture| picture)
    }

    /// Works as [`Self::take`] does, but stores what `convert` makes of the shrunk picture.
    pub(super) fn take_converted(
        mut picture: DynamicImage,
        convert: impl FnOnce(DynamicImage) -> DynamicImage,
    ) -> Result<(Self, Option<String>)> {
        let [width, height] = [picture.width(), picture.height()];
        let side = max_side(is_gray(&picture)) as u32;
        let mut note = None;
        if width.max(height) > side {
            picture = shrunk(picture, side);
            note = Some(format!(
                "the picture was shrunk from {width}x{height} to {}x{}",
                picture.width(),
                picture.height()
            ));
        }
        let picture = convert(picture);
        let mut file = Cursor::new(Vec::new());
        picture.write_with_encoder(PngEncoder::new(&mut file)).map_err(Error::system)?;
        Ok((Self::stored(file.into_inner(), picture), note))
    }

    /// Decodes the bytes of a picture file and stores them unchanged. Fails if a side is too long.
    pub fn from_file(file: Vec<u8>) -> Result<Self> {
        if let Some(known) = Self::alive(&file) {
            return Ok(known);
        }
        let picture = decode_embedded(&file, &|Size { width, height }, is_gray| match max_side(is_gray) {
            side if width.max(height) > side => Err(Error::invalid(format!(
                "the picture is {width}x{height}, which is over {side} a side; --image or the window would shrink it"
            ))),
            _ => Ok(()),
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
        let pixels = if is_gray(&picture) {
            PixelRuns::new(&picture.into_luma16(), 1)
        } else {
            PixelRuns::new(&picture.into_rgba16(), 4)
        };
        let gray_bounds = pixels.is_gray().then(|| pixels.bounds());
        let raster = Raster::new(size, pixels);
        let stored = Arc::new(Stored { file, fingerprint: hasher.finish(), gray_bounds, raster });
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
        Allocation {
            address,
            bytes: self.contents().map_or(0, |stored| stored.file.len() + stored.raster.pixels.bytes()),
        }
    }

    pub fn size(&self) -> Option<Size> {
        self.contents().map(|stored| stored.raster.size)
    }

    /// Returns the lowest and the highest value of a picture that is gray and opaque, and `None` for any other.
    pub fn gray_bounds(&self) -> Option<[f64; 2]> {
        Some(self.contents()?.gray_bounds?.map(|level| f64::from(level) / 32_767.5 - 1.0))
    }

    /// Blends the four pixels around a position, which is in pixels from the top left corner.
    #[inline]
    pub fn at(&self, position: DVec2) -> Texel {
        self.mean_around(position, 0.0)
    }

    /// Returns about the mean of a square around a position. The square's `side` is in pixels.
    #[inline]
    pub fn mean_around(&self, position: DVec2, side: f64) -> Texel {
        let Some(Stored { raster, .. }) = self.contents() else { return Texel::default() };
        // The margin keeps a picture exact that is drawn at its own size.
        let blended = if side > 1.02 { raster.mean_around(position, side) } else { raster.at(position) };
        Texel { color: blended.truncate() / blended.w.max(1e-9), alpha: blended.w }
    }
}

fn is_gray(picture: &DynamicImage) -> bool {
    picture.color().channel_count() == 1
}

fn max_side(is_gray: bool) -> usize {
    if is_gray { MAX_GRAY_SIDE } else { MAX_COLOR_SIDE }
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
