//! An export of many pictures, described as a series of scenes.

pub mod animation;
pub mod frames;
pub mod label;
pub mod layout;
pub mod reel;
pub mod sheet;

use std::sync::Arc;

use reel::Reel;

use super::{Frames, advice::idle_keys::PictureInputs, parts::parts_of};
use crate::{
    base::{
        error::{Error, Result},
        geometry::Size,
    },
    model::view::{LAST_STEP, STEPS_PER_SECOND},
    scene::{Scene, Track, Variation, brief},
    values::param::{MAX_SERIES, Rule, Value},
};

/// The scenes of an export's pictures, in order.
#[derive(Debug, Clone)]
pub enum Series {
    /// The frames of one scene's animation.
    Frames(Box<Scene>),
    /// One scene with varied keys. `picks` are indices into all combinations of their values, in which the last
    /// variation changes fastest.
    Varied { scene: Box<Scene>, variations: Vec<Variation>, picks: Vec<usize> },
    /// Separate scenes, each with its label or with the suffix of its file's name.
    Listed(Vec<(Scene, String)>),
    /// The frames of a film of a deck.
    Slides(Arc<Reel>),
}

impl Series {
    /// Returns the scene's maps, faces or tiles if it has any, or else what `export.vary` asks for, or else its frames.
    pub fn of(scene: &Scene) -> Result<Self> {
        if let Some(parts) = parts_of(scene)? {
            return Ok(Self::Listed(parts));
        }
        let variations = Variation::all_of(scene)?;
        if variations.is_empty() {
            return Self::of_frames(scene);
        }
        let count: usize = variations.iter().map(|variation| variation.values.len()).product();
        let mut picks: Vec<usize> = scene.export.picks.iter().map(|&pick| pick as usize).collect();
        if let Some(pick) = picks.iter().find(|&&pick| pick >= count) {
            return Err(Error::invalid(format!(
                "export.picks has {pick}, and the series runs from 0 to {}",
                count - 1
            )));
        }
        if picks.is_empty() {
            picks.extend(0..count);
        }
        Ok(Self::Varied { scene: scene.clone().into(), variations, picks })
    }

    fn of_frames(scene: &Scene) -> Result<Self> {
        let frames = Frames::new(scene);
        if frames.scene(frames.count - 1).view.step > LAST_STEP {
            return Err(Error::invalid(format!("the frames would run past step {LAST_STEP:e}; lower view.step")));
        }
        Ok(Self::Frames(scene.clone().into()))
    }

    pub fn is_frames(&self) -> bool {
        matches!(self, Self::Frames(_))
    }

    /// Returns whether the pictures take about equally long to paint, which the estimate of effort assumes. The
    /// progress of other series is counted in frames.
    pub(super) fn has_even_effort(&self) -> bool {
        !matches!(self, Self::Slides(_))
    }

    pub fn count(&self) -> u32 {
        match self {
            Self::Frames(scene) => Frames::new(scene).count,
            Self::Varied { picks, .. } => picks.len() as u32,
            Self::Listed(scenes) => scenes.len() as u32,
            Self::Slides(reel) => reel.count,
        }
    }

    /// Returns the columns and rows of a sheet that suits the series.
    pub fn grid(&self) -> [usize; 2] {
        let count = self.count() as usize;
        match self {
            Self::Varied { variations, .. }
                if variations.len() == 2 && variations[0].values.len() * variations[1].values.len() == count =>
            {
                [variations[1].values.len(), variations[0].values.len()]
            }
            _ => best_grid(count, self.scene(0).canvas.size()),
        }
    }

    /// Returns each variation, with the index of the value that it has in picture `number`.
    pub fn values(&self, number: u32) -> Vec<(&Variation, usize)> {
        let Self::Varied { variations, picks, .. } = self else { return Vec::new() };
        let pick = picks[number as usize];
        let with_value_index = |index: usize| {
            let stride: usize = variations[index + 1..].iter().map(|variation| variation.values.len()).product();
            (&variations[index], pick / stride % variations[index].values.len())
        };
        (0..variations.len()).map(with_value_index).collect()
    }

    /// Returns a scene that renders picture `number` by itself.
    pub fn scene(&self, number: u32) -> Scene {
        let mut picture = match self {
            Self::Frames(scene) => Frames::new(scene).scene(number),
            Self::Varied { scene, .. } => Scene::clone(scene),
            Self::Listed(scenes) => scenes[number as usize].0.clone(),
            Self::Slides(reel) => reel.scene(number),
        };
        for (variation, value_index) in self.values(number) {
            variation.apply(&mut picture, value_index);
        }
        picture.export.clear_series();
        picture
    }

    pub fn scenes(&self) -> impl Iterator<Item = Scene> {
        (0..self.count()).map(|number| self.scene(number))
    }

    /// Returns the varied keys whose first few values all draw the same picture.
    pub(super) fn idle_keys(&self) -> Vec<&str> {
        let Self::Varied { variations, .. } = self else { return Vec::new() };
        let is_idle = |variation: &&Variation| {
            [self.scene(0), self.scene(self.count() - 1)].iter().all(|scene| {
                let plan_with = |value_index: usize| {
                    let mut scene = scene.clone();
                    variation.apply(&mut scene, value_index);
                    if !scene.uses_seed() {
                        scene.noise.seed = 0;
                    }
                    scene.check().map(|()| PictureInputs::of(&scene))
                };
                (1..variation.values.len().min(8)).all(|value_index| plan_with(value_index) == plan_with(0))
            })
        };
        variations
            .iter()
            .filter(|variation| variation.values.len() > 1)
            .filter(is_idle)
            .map(|variation| variation.key.as_str())
            .collect()
    }

    /// Returns the label of picture `number`: its time, its values or its name.
    pub fn label(&self, number: u32) -> String {
        match self {
            Self::Frames(_) => format!("{:.2} s", self.scene(number).shown_step() / STEPS_PER_SECOND),
            Self::Varied { .. } => {
                let labels: Vec<_> = self
                    .values(number)
                    .into_iter()
                    .map(|(variation, value_index)| variation.label(value_index))
                    .collect();
                labels.join(", ")
            }
            Self::Listed(scenes) => scenes[number as usize].1.clone(),
            Self::Slides(reel) => reel.title(number).into(),
        }
    }

    /// Returns the text at the foot of a film's frame: the values of the first few tracks, or else the frame's label.
    pub fn caption(&self, number: u32) -> String {
        const MAX_TRACKS: usize = 3;
        let scene = self.scene(number);
        if !self.is_frames() || scene.tracks.is_empty() {
            return self.label(number);
        }
        let posed = scene.posed(scene.shown_step());
        let describe = |track: &Track| {
            let key = track.key.trim();
            let value = match posed.param(key) {
                // A fixed number of decimals keeps the text from jumping about.
                (param, Value::Number(number)) if !matches!(param.rule, Rule::Integer(_)) => format!("{number:.2}"),
                (param, value) => brief(&value, param),
            };
            format!("{} {value}", scene.label_of(key))
        };
        scene.tracks.iter().take(MAX_TRACKS).map(describe).collect::<Vec<_>>().join(", ")
    }
}

/// Returns the columns and rows that bring `count` cells nearest to a shape of 3 by 2, with few cells left empty.
/// The grid keeps within the limits of a sheet.
fn best_grid(count: usize, cell: Size) -> [usize; 2] {
    let penalty = |columns: usize| {
        let rows = count.div_ceil(columns);
        let aspect = columns as f64 / rows as f64 / cell.height_over_width();
        (aspect / 1.5).ln().abs() + 4.0 * (columns * rows - count) as f64 / count as f64
    };
    let is_within_limits = |&columns: &usize| {
        columns * count.div_ceil(columns) <= MAX_SERIES && cell.area().saturating_mul(columns) <= sheet::MAX_ROW_PIXELS
    };
    let columns = (1..=count).filter(is_within_limits).min_by(|&a, &b| penalty(a).total_cmp(&penalty(b))).unwrap_or(1);
    [columns, count.div_ceil(columns)]
}

/// Returns the columns and rows for a volume's slices. The grid is nearly square, and its columns are a power of two
/// unless they are limited by `side`.
pub fn volume_sheet(side: usize) -> [f64; 2] {
    let columns = ((side as f64).sqrt().ceil() as usize).next_power_of_two().min(side);
    [columns, side.div_ceil(columns)].map(|count| count as f64)
}
