//! Whatever makes many pictures is a series of scenes.

use super::Frames;
use crate::{
    error::{Error, Result},
    geometry::Size,
    plan::Plan,
    scene::{Scene, Variation},
    view::{LAST_STEP, STEPS_PER_SECOND},
};

#[derive(Debug, Clone)]
pub enum Series {
    Frames(Box<Scene>),
    /// The last variation changes fastest. `picks` are places among all their combinations.
    Varied {
        scene: Box<Scene>,
        variations: Vec<Variation>,
        picks: Vec<usize>,
    },
    /// With their labels, or with what is added to the names of their files.
    Listed(Vec<(Scene, String)>),
}

impl Series {
    /// What `export.vary` asks for, or else the frames.
    pub fn of(scene: &Scene) -> Result<Self> {
        if let Some(parts) = scene.parts()? {
            return Ok(Self::Listed(parts));
        }
        let variations = scene.variations()?;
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

    pub fn count(&self) -> u32 {
        match self {
            Self::Frames(scene) => Frames::new(scene).count,
            Self::Varied { picks, .. } => picks.len() as u32,
            Self::Listed(scenes) => scenes.len() as u32,
        }
    }

    /// The columns and rows of a sheet that suits it.
    pub fn grid(&self) -> [usize; 2] {
        let count = self.count() as usize;
        match self {
            Self::Varied { variations, .. }
                if variations.len() == 2 && variations[0].values.len() * variations[1].values.len() == count =>
            {
                [variations[1].values.len(), variations[0].values.len()]
            }
            _ => squarest_grid(count, self.scene(0).canvas.size()),
        }
    }

    /// Each variation, and the place of its value in one picture.
    pub fn values(&self, number: u32) -> Vec<(&Variation, usize)> {
        let Self::Varied { variations, picks, .. } = self else { return Vec::new() };
        let pick = picks[number as usize];
        let place = |index: usize| {
            let faster: usize = variations[index + 1..].iter().map(|variation| variation.values.len()).product();
            (&variations[index], pick / faster % variations[index].values.len())
        };
        (0..variations.len()).map(place).collect()
    }

    /// A scene that renders one picture by itself.
    pub fn scene(&self, number: u32) -> Scene {
        let mut one = match self {
            Self::Frames(scene) => Frames::new(scene).scene(number),
            Self::Varied { scene, .. } => Scene::clone(scene),
            Self::Listed(scenes) => scenes[number as usize].0.clone(),
        };
        self.values(number).into_iter().for_each(|(variation, place)| variation.apply(&mut one, place));
        one.export.clear_series();
        one
    }

    pub fn scenes(&self) -> impl Iterator<Item = Scene> {
        (0..self.count()).map(|number| self.scene(number))
    }

    /// The keys whose first few values all draw the same picture.
    pub(super) fn idle_keys(&self) -> Vec<&str> {
        let Self::Varied { variations, .. } = self else { return Vec::new() };
        let is_idle = |variation: &&Variation| {
            [self.scene(0), self.scene(self.count() - 1)].iter().all(|scene| {
                let plan_with = |place: usize| {
                    let mut scene = scene.clone();
                    variation.apply(&mut scene, place);
                    scene.noise.seed *= u32::from(scene.uses_seed());
                    scene.check().map(|()| Plan::of(&scene))
                };
                (1..variation.values.len().min(8)).all(|place| plan_with(place) == plan_with(0))
            })
        };
        variations
            .iter()
            .filter(|variation| variation.values.len() > 1)
            .filter(is_idle)
            .map(|variation| variation.key.as_str())
            .collect()
    }

    pub fn label(&self, number: u32) -> String {
        match self {
            Self::Frames(_) => format!("{:.2} s", self.scene(number).shown_step() / STEPS_PER_SECOND),
            Self::Varied { .. } => {
                let labels: Vec<_> =
                    self.values(number).into_iter().map(|(variation, place)| variation.label(place)).collect();
                labels.join(", ")
            }
            Self::Listed(scenes) => scenes[number as usize].1.clone(),
        }
    }
}

/// The columns and rows that bring `count` cells nearest to a screen's shape, with few of them empty.
fn squarest_grid(count: usize, cell: Size) -> [usize; 2] {
    let badness = |columns: usize| {
        let rows = count.div_ceil(columns);
        let wideness = columns as f64 / rows as f64 / cell.tallness();
        (wideness / 1.5).ln().abs() + 4.0 * (columns * rows - count) as f64 / count as f64
    };
    let columns = (1..=count).min_by(|&a, &b| badness(a).total_cmp(&badness(b))).unwrap_or(1);
    [columns, count.div_ceil(columns)]
}

/// The slices of a volume, in as square a grid as a power of two across allows.
pub fn volume_sheet(side: usize) -> [f64; 2] {
    let columns = ((side as f64).sqrt().ceil() as usize).next_power_of_two().min(side);
    [columns, side.div_ceil(columns)].map(|count| count as f64)
}
