//! Converts a picture from the colors of its ICC profile to sRGB.

use image::DynamicImage;
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};

/// Returns the picture in sRGB, or `None` if the profile is damaged or is not one for RGB.
pub fn to_srgb(picture: &DynamicImage, profile: &[u8]) -> Option<DynamicImage> {
    let profile = ColorProfile::new_from_slice(profile).ok()?;
    if profile.color_space != DataColorSpace::Rgb {
        return None;
    }
    let srgb = ColorProfile::new_srgb();
    let transform =
        profile.create_transform_16bit(Layout::Rgba, &srgb, Layout::Rgba, TransformOptions::default()).ok()?;
    let original = picture.to_rgba16();
    let mut converted = original.clone();
    transform.transform(&original, &mut converted).ok()?;
    // The many profiles of sRGB differ by less than a level, and a picture that has one stays exactly as it is.
    if original.iter().zip(&*converted).all(|(before, after)| before.abs_diff(*after) <= 257) {
        return Some(picture.clone());
    }
    let converted = DynamicImage::from(converted);
    Some(match (picture.as_flat_samples_u16().is_some(), picture.has_alpha()) {
        (true, true) => converted,
        (true, false) => converted.into_rgb16().into(),
        (false, true) => converted.into_rgba8().into(),
        (false, false) => converted.into_rgb8().into(),
    })
}
