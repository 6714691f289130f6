//! Finishes one frame of a film: cross-fades between the slides of a deck, and writes the caption.

use super::{
    Series,
    run::{Painters, Run},
    series::{label, reel::Continuity},
};
use crate::{
    base::{error::Result, geometry::Size},
    render::{Alpha, OnEdit},
    scene::Scene,
};

/// The color around a slide that does not fill the film.
const BARS: [u8; 4] = [0, 0, 0, u8::MAX];
/// The height of a caption, as a fraction of the frame's shorter side.
const CAPTION_HEIGHT: f64 = 0.065;

/// A scene with its pixels.
type Picture = (Scene, Vec<[u8; 4]>);

/// What a run knows about the frame that it is writing, and keeps from the one before.
#[derive(Default)]
pub struct FilmState {
    pub has_captions: bool,
    caption: String,
    /// How the frame follows on from the one before, if the film is a deck's.
    continuity: Option<Continuity>,
    /// The last picture of the slide in view. A slide that stands still is rendered only once.
    picture: Option<Picture>,
    /// The painters and the picture of the slide before, which goes on moving while it fades out.
    previous: (Painters, Option<Picture>),
}

impl FilmState {
    /// Returns whether the frame needs more than its scene's picture.
    pub fn needs_finishing(&self) -> bool {
        self.continuity.is_some() || !self.caption.is_empty()
    }
}

impl Run<'_> {
    /// Prepares to render frame `number` of a series, and returns its scene.
    pub fn turn_to_frame(&mut self, series: &Series, number: u32) -> Scene {
        if self.film.has_captions {
            self.film.caption = series.caption(number);
        }
        if let Series::Slides(reel) = series {
            let continuity = reel.continuity(number);
            let goes_on = self.film.continuity.as_ref().is_some_and(|last| last.take == continuity.take);
            if !goes_on {
                self.swap_slides();
            }
            self.on_edit = if goes_on { OnEdit::Bend } else { OnEdit::Replay };
            self.film.continuity = Some(continuity);
        }
        series.scene(number)
    }

    /// Renders a frame that is a slide or has a caption. Such a frame is held whole, and not passed on in bands.
    pub(super) fn finished_frame(&mut self, scene: &Scene, alpha: Alpha) -> Result<Vec<[u8; 4]>> {
        let leaving = self.film.continuity.as_ref().and_then(|continuity| continuity.leaving.clone());
        let mut pixels = self.full_picture(scene, alpha)?.to_vec();
        if let Some((leaving, share)) = leaving {
            self.swap_slides();
            self.on_edit = OnEdit::Bend;
            for (pixel, old) in pixels.iter_mut().zip(self.full_picture(&leaving, alpha)?) {
                *pixel = cross_faded(*pixel, *old, share as f32, alpha);
            }
            self.swap_slides();
        }
        write_caption(&self.film.caption, &mut pixels, self.page.size);
        Ok(pixels)
    }

    /// Exchanges the slide in view with the one before it.
    fn swap_slides(&mut self) {
        let (painters, picture) = &mut self.film.previous;
        std::mem::swap(&mut self.painters, painters);
        std::mem::swap(&mut self.film.picture, picture);
    }

    fn full_picture(&mut self, scene: &Scene, alpha: Alpha) -> Result<&[[u8; 4]]> {
        let known = self.film.picture.take().filter(|(known, _)| known == scene);
        let mut pixels = known.map(|(_, pixels)| pixels).unwrap_or_default();
        if pixels.is_empty() {
            let paper = (self.film.continuity.is_some() && !self.page.has_alpha).then_some(BARS);
            self.picture_bands(scene, alpha, paper, &mut |band| {
                pixels.extend_from_slice(band);
                Ok(())
            })?;
        }
        self.progress.check()?;
        Ok(&self.film.picture.insert((scene.clone(), pixels)).1)
    }
}

/// Mixes two pixels, of which `old` has the share `old_share`.
fn cross_faded(new: [u8; 4], old: [u8; 4], old_share: f32, alpha: Alpha) -> [u8; 4] {
    let mix = |channel: usize, share: f32| f32::from(new[channel]) * (1.0 - share) + f32::from(old[channel]) * share;
    let opacity = mix(3, old_share);
    // Without premultiplication, the color of the more transparent pixel has to count for less.
    let is_weighted = matches!(alpha, Alpha::Straight) && opacity > 0.0;
    let share = if is_weighted { old_share * f32::from(old[3]) / opacity } else { old_share };
    [mix(0, share), mix(1, share), mix(2, share), opacity].map(|level| (level + 0.5) as u8)
}

/// Lays a label over the foot of a picture. The label's size does not depend on its text, so that it stays still.
fn write_caption(text: &str, pixels: &mut [[u8; 4]], picture: Size) {
    if text.is_empty() {
        return;
    }
    let height = ((CAPTION_HEIGHT * picture.width.min(picture.height) as f64) as usize).max(14).min(picture.height);
    let size = Size::new((12 * height).min(picture.width), height);
    let left = (picture.width - size.width) / 2;
    let top = picture.height.saturating_sub(height + height / 2);
    let rows = pixels.chunks_mut(picture.width).skip(top);
    for (row, label_row) in rows.zip(label::pixels(text, size).chunks(size.width)) {
        row[left..][..size.width].copy_from_slice(label_row);
    }
}
