//! The window's jobs that read and write files and the clipboard.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    time::Duration,
};

use egui::{ColorImage, Context, Rect};
use image::{ExtendedColorType::Rgba8, ImageEncoder, RgbaImage, codecs::png::PngEncoder};

use crate::{
    deck::Deck,
    error::{Error, Result},
    export::{Estimate, Export, Forecast},
    geometry::Size,
    jobs::{Jobs, Priority, Ticket},
    media::{self, Image, Imported},
    plan::Plan,
    progress::Progress,
    render::{Alpha, Renderer},
    safe_write,
    scene::Scene,
};

/// A clipboard is no place for a poster.
const LARGEST_COPY: Size = Size::new(4096, 4096);

pub enum Outcome {
    Said(String),
    Opened(Box<Scene>, PathBuf),
    OpenedDeck(Deck, PathBuf),
    /// For the layer at a place, or else for a new one.
    Imported {
        imported: Imported,
        name: String,
        place: Option<usize>,
    },
}

fn import(path: &Path, place: Option<usize>) -> Result<Outcome> {
    Ok(Outcome::Imported {
        imported: media::import(path)?,
        name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
        place,
    })
}

struct FileJob {
    ticket: Ticket<Outcome>,
    /// The first file that it will write.
    file: Option<PathBuf>,
    forecast: Forecast,
    estimate: Estimate,
}

/// How far a job is.
#[derive(Clone, Copy)]
pub struct JobStatus {
    pub fraction: f64,
    pub estimate: Estimate,
}

pub struct FileJobs {
    jobs: Jobs,
    unfinished: Vec<FileJob>,
}

impl FileJobs {
    pub fn new(jobs: Jobs) -> Self {
        Self { jobs, unfinished: Vec::new() }
    }

    fn start(
        &mut self,
        priority: Priority,
        file: Option<PathBuf>,
        work: impl FnOnce(&Progress) -> Result<Outcome> + Send + 'static,
    ) {
        let ticket = self.jobs.submit(priority, work);
        self.unfinished.push(FileJob { ticket, file, forecast: Forecast::default(), estimate: Estimate::default() });
    }

    pub fn export(&mut self, export: Export, priority: Priority) {
        let first_file = export.files().next();
        self.start(priority, first_file, move |progress| {
            let report = export.run(progress)?;
            let saved = match &report.files[..] {
                [first, _, ..] => format!("Saved {} files, from {} on", report.files.len(), first.display()),
                files => format!("Saved {}", files[0].display()),
            };
            Ok(Outcome::Said(
                [vec![saved], report.notes.into_iter().take(1).collect(), report.warnings].concat().join(". Note: "),
            ))
        });
    }

    /// A picture that holds no scene becomes a layer.
    pub fn open(&mut self, path: &Path) {
        let path = path.to_owned();
        self.start(Priority::Answer, None, move |_| {
            if let Some(deck) = Deck::find_in(&path)? {
                return Ok(Outcome::OpenedDeck(deck, path));
            }
            let scene = match Scene::find_in(&path)? {
                Some(scene) => scene,
                None if media::is_artwork_file(&path) => return import(&path, None),
                None => Scene::open(&path)?,
            };
            scene.check().map_err(|error| error.in_file(&path))?;
            Ok(Outcome::Opened(Box::new(scene), path))
        });
    }

    pub fn import(&mut self, path: &Path, place: Option<usize>) {
        let path = path.to_owned();
        self.start(Priority::Answer, None, move |_| import(&path, place));
    }

    pub fn paste_picture(&mut self, picture: Arc<ColorImage>) {
        self.start(Priority::Answer, None, move |_| {
            let [width, height] = picture.resolution().map(|side| side as u32);
            let pixel = |x: u32, y: u32| {
                picture.pixels()[y as usize * width as usize + x as usize].to_srgba_unmultiplied().into()
            };
            let imported = Imported::picture(Image::take(RgbaImage::from_fn(width, height, pixel).into())?);
            Ok(Outcome::Imported { imported, name: "pasted".into(), place: None })
        });
    }

    pub fn copy_picture(&mut self, scene: Scene) {
        self.start(Priority::Snapshot, None, move |progress| {
            let full = scene.canvas.size();
            let fitted = full.fitted_in(LARGEST_COPY);
            let size = if fitted.width < full.width { fitted } else { full };
            let abort = || progress.is_cancelled();
            let pixels = Renderer::default().picture(&Plan::of(&scene), size, size.whole(), Alpha::Straight, &abort);
            progress.check()?;
            // egui's own way to the clipboard is through premultiplied bytes, which lose the colors of faint pixels.
            let image = arboard::ImageData {
                width: size.width,
                height: size.height,
                bytes: bytemuck::cast_slice(&pixels).into(),
            };
            let copied = arboard::Clipboard::new().and_then(|mut clipboard| clipboard.set_image(image));
            copied.map_err(|error| Error::system(error).at("The clipboard"))?;
            Ok(Outcome::Said(format!("Copied the picture, {} × {}", size.width, size.height)))
        });
    }

    /// A figure is type and lines as well as pixels, so it is taken from the screen.
    pub fn save_figure(&mut self, ctx: &Context, rect: Rect, path: PathBuf) {
        let (sender, screenshot) = mpsc::channel();
        ctx.request_screenshot(move |screen| _ = sender.send(screen));
        let scale = ctx.pixels_per_point();
        self.start(Priority::Snapshot, Some(path.clone()), move |_| {
            let screen = screenshot.recv_timeout(Duration::from_secs(5));
            let figure = screen.map_err(|_| Error::system("the screen could not be read"))?.region(&rect, Some(scale));
            let [width, height] = figure.resolution().map(|side| side as u32);
            let mut bytes = Vec::new();
            PngEncoder::new(&mut bytes).write_image(figure.as_raw(), width, height, Rgba8).map_err(Error::system)?;
            safe_write::replace(&path, &bytes)?;
            Ok(Outcome::Said(format!("Saved {}", path.display())))
        });
    }

    /// Files that are not there yet, and will be.
    pub fn promised(&self) -> Vec<PathBuf> {
        self.unfinished.iter().filter_map(|job| job.file.clone()).collect()
    }

    /// That of the oldest unfinished job.
    pub fn status(&self) -> Option<JobStatus> {
        self.unfinished
            .first()
            .map(|job| JobStatus { fraction: job.ticket.progress().fraction(), estimate: job.estimate })
    }

    pub fn cancel_oldest(&self) {
        self.unfinished.iter().take(1).for_each(|job| job.ticket.progress().cancel());
    }

    /// Brings the estimates up to date.
    pub fn forecast(&mut self) {
        for job in &mut self.unfinished {
            job.estimate = job.forecast.update(self.jobs.now(), job.ticket.progress());
        }
    }

    pub fn take_finished(&mut self) -> Option<Result<Outcome>> {
        let finished = |(index, job): (usize, &FileJob)| Some((index, job.ticket.take()?));
        let (index, outcome) = self.unfinished.iter().enumerate().find_map(finished)?;
        self.unfinished.remove(index);
        Some(outcome)
    }

    /// Cancels all, and lets each clean up after itself.
    pub fn abandon(&mut self) {
        self.unfinished.iter().for_each(|job| job.ticket.progress().cancel());
        self.unfinished.drain(..).for_each(|job| job.ticket.wait());
    }
}
