//! Pixels on their way from a helper to the screen.

use std::{ops::Deref, sync::Arc};

use egui::{Color32, ColorImage};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{geometry::Size, live::FrameBuffer, wire};

/// Premultiplied. egui uploads straight from them, and lets go of them afterward.
#[derive(Clone)]
pub struct Pixels(pub Arc<ColorImage>);

impl Pixels {
    pub fn of(size: Size, colors: Vec<Color32>) -> Self {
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
        Self::of(size, vec![Color32::TRANSPARENT; size.area()])
    }

    fn pixels(&mut self, size: Size) -> Option<&mut [u32]> {
        let image = Arc::get_mut(&mut self.0).filter(|image| image.resolution() == [size.width, size.height])?;
        Some(bytemuck::cast_slice_mut(image.pixels_mut()))
    }
}

/// Pixels as they cross. They are lent at one end, and copied only at the other.
#[derive(Serialize, Deserialize)]
struct Sent<'a>([usize; 2], #[serde(serialize_with = "wire::block::serialize")] &'a [u8]);

impl Serialize for Pixels {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Sent(self.resolution(), self.as_raw()).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Pixels {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let Sent([width, height], bytes) = Sent::deserialize(from)?;
        Ok(Self::of(Size::new(width, height), bytemuck::pod_collect_to_vec(bytes)))
    }
}
