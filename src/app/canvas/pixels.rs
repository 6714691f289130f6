//! Defines the pixel buffer that carries a picture from a worker to the screen.

use std::{ops::Deref, sync::Arc};

use egui::{Color32, ColorImage};
use noisefield_engine::{
    base::{geometry::Size, platform::wire},
    work::live::FrameBuffer,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A picture with premultiplied alpha. egui uploads it without a copy, and then drops its reference to it.
#[derive(Clone)]
pub struct Pixels(pub Arc<ColorImage>);

impl Pixels {
    pub fn from_colors(size: Size, colors: Vec<Color32>) -> Self {
        Self(Arc::new(ColorImage::new([size.width, size.height], colors)))
    }
}

impl Deref for Pixels {
    type Target = ColorImage;

    fn deref(&self) -> &ColorImage {
        &self.0
    }
}

impl FrameBuffer for Pixels {
    fn new(size: Size) -> Self {
        Self::from_colors(size, vec![Color32::TRANSPARENT; size.area()])
    }

    fn pixels(&mut self, size: Size) -> Option<&mut [u32]> {
        let image = Arc::get_mut(&mut self.0).filter(|image| image.resolution() == [size.width, size.height])?;
        Some(bytemuck::cast_slice_mut(image.pixels_mut()))
    }
}

/// The serialized form of [`Pixels`]: the size and the bytes. The bytes are borrowed, so only the receiver copies them.
#[derive(Serialize, Deserialize)]
struct SerializedPixels<'a>([usize; 2], #[serde(serialize_with = "wire::block::serialize")] &'a [u8]);

impl Serialize for Pixels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SerializedPixels(self.resolution(), self.as_raw()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pixels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SerializedPixels([width, height], bytes) = SerializedPixels::deserialize(deserializer)?;
        Ok(Self::from_colors(Size::new(width, height), bytemuck::pod_collect_to_vec(bytes)))
    }
}
