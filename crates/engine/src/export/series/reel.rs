//! Lays the slides of a deck out in time, as the frames of one film.

use super::frames::DEFAULT_SECONDS;
use crate::{
    base::{
        error::{Error, Result},
        geometry::smoothstep,
    },
    deck::{Deck, Entry, Glide},
    export::Format,
    model::{
        page::Fit,
        view::{LAST_STEP, MAX_STEPS, STEPS_PER_SECOND},
    },
    scene::{ExportSettings, Scene},
};

/// The slides of a deck, each with its time in a film.
#[derive(Debug, Clone)]
pub struct Reel {
    shots: Vec<Shot>,
    fps: f64,
    /// The number of frames.
    pub count: u32,
    /// Says what of the deck the film leaves out.
    pub warnings: Vec<String>,
}

/// One slide in the film.
#[derive(Debug, Clone)]
struct Shot {
    scene: Scene,
    title: String,
    /// The second at which the change to this slide begins.
    start: f64,
    /// The seconds that the change takes.
    transition: f64,
    /// The glide from the slide before, or `None` if the two cross-fade.
    glide: Option<Glide>,
    /// The index of the shot whose clock this one goes on with. Slides that glide into each other share one.
    clock_of: usize,
}

/// What one frame of a reel shows besides its own scene.
#[derive(Debug, Clone)]
pub struct Continuity {
    /// A number that consecutive frames share if their particles go on from one to the next.
    pub take: usize,
    /// The scene that is fading out, and its share of the picture.
    pub leaving: Option<(Scene, f64)>,
}

impl Reel {
    /// Lays out a deck. `film` gives the size and the export settings.
    pub fn new(deck: &Deck, film: &Scene, format: Format) -> Result<Self> {
        let mut shots: Vec<Shot> = Vec::new();
        let mut end = 0.0;
        for (index, entry) in deck.entries.iter().enumerate() {
            let Entry::Slide(slide) = entry else { continue };
            let scene = fitted(&slide.scene, film, format);
            let previous = shots.last();
            let transition = if previous.is_some() { deck.transition_to(index) } else { 0.0 };
            let glide = match previous {
                Some(previous) if transition > 0.0 => Glide::between(&previous.scene, &scene),
                _ => None,
            };
            let clock_of = match previous {
                Some(previous) if glide.is_some() => previous.clock_of,
                _ => shots.len(),
            };
            shots.push(Shot { scene, title: slide.title.clone(), start: end, transition, glide, clock_of });
            end += transition + deck.stay_on(index).unwrap_or(DEFAULT_SECONDS);
        }
        let fps = film.export.exact_fps();
        let count = (end * fps).round().max(1.0);
        if shots.is_empty() {
            return Err(Error::invalid("a film needs a slide with a scene, and this deck has none"));
        }
        if count > MAX_STEPS {
            return Err(Error::invalid(format!(
                "a film can have {MAX_STEPS} frames, and this deck takes {count}; shorten its stays"
            )));
        }
        let omissions = [
            (shots.len() < deck.entries.len(), "the film leaves out the slides that are steps of lessons"),
            (deck.slides().any(|slide| slide.beside.is_some()), "the film shows only each slide's main scene"),
        ];
        let warnings = omissions.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.into()).collect();
        Ok(Self { shots, fps, count: count as u32, warnings })
    }

    /// Returns the scene of each slide, at the film's size.
    pub fn slides(&self) -> impl Iterator<Item = &Scene> {
        self.shots.iter().map(|shot| &shot.scene)
    }

    /// Returns the numbers of the frames that show each slide halfway through its arrival, and at its end.
    pub fn key_frames(&self) -> impl Iterator<Item = u32> {
        let frame_at = |seconds: f64| ((seconds * self.fps).ceil() as u32).min(self.count);
        let ends = self.shots.iter().skip(1).map(move |next| frame_at(next.start)).chain([self.count]);
        let middles = self.shots.iter().map(move |shot| frame_at(shot.start + shot.transition / 2.0) + 1);
        middles.zip(ends).flat_map(|(middle, end)| [middle.min(end), end]).map(|count| count.saturating_sub(1))
    }

    /// Returns the time of a frame in seconds, and the index of the last shot that has begun by then.
    fn locate(&self, number: u32) -> (f64, usize) {
        let seconds = f64::from(number) / self.fps;
        (seconds, self.shots.partition_point(|shot| shot.start <= seconds + 1e-9) - 1)
    }

    /// Returns the scene of a frame. During a cross-fade, that is the one which is arriving.
    pub fn scene(&self, number: u32) -> Scene {
        let (seconds, index) = self.locate(number);
        self.scene_at(index, seconds)
    }

    pub fn title(&self, number: u32) -> &str {
        &self.shots[self.locate(number).1].title
    }

    pub fn continuity(&self, number: u32) -> Continuity {
        let (seconds, index) = self.locate(number);
        let shot = &self.shots[index];
        let share = 1.0 - smoothstep(shot.progress_at(seconds));
        let is_fading = shot.glide.is_none() && share > 0.0;
        Continuity { take: shot.clock_of, leaving: is_fading.then(|| (self.scene_at(index - 1, seconds), share)) }
    }

    fn scene_at(&self, index: usize, seconds: f64) -> Scene {
        let shot = &self.shots[index];
        let mut scene = shot.scene.clone();
        if let Some(glide) = &shot.glide {
            glide.apply(&mut scene, shot.progress_at(seconds));
        }
        if scene.moves() {
            let first = &self.shots[shot.clock_of];
            // The rounding keeps an integer number of steps from falling just short of it.
            let steps = ((seconds - first.start) * STEPS_PER_SECOND * 1e6).round() / 1e6;
            scene.view.step = (first.scene.view.step + steps).clamp(0.0, LAST_STEP);
        }
        scene.up_to_playhead()
    }
}

impl Shot {
    /// Returns the fraction of the change to this slide that is done at a second of the film.
    fn progress_at(&self, seconds: f64) -> f64 {
        if self.transition > 0.0 { ((seconds - self.start) / self.transition).clamp(0.0, 1.0) } else { 1.0 }
    }
}

/// Returns a slide's scene with the film's size and export settings. Its drawing stays the same.
fn fitted(slide: &Scene, film: &Scene, format: Format) -> Scene {
    let size = film.canvas.size();
    let transparent = slide.export.transparent && format.abilities().is_translucent_film();
    let export = ExportSettings { transparent, fps: film.export.fps, ..ExportSettings::default() };
    let mut scene = Scene { export, ..slide.clone() };
    scene.canvas.fit = Fit::on_screen(scene.canvas.height_over_width(), size.height_over_width());
    scene.canvas.resize(size);
    scene
}
