//! Starts and tracks the background jobs that read and write files and the clipboard.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{self, Receiver, TryRecvError},
    },
};

use egui::{ColorImage, Context, Rect};
use noisefield_engine::{
    base::{
        error::{Error, Result},
        platform::{self, Work, wire::Wire},
    },
    export::{Estimate, Export, Forecast},
    link::Link,
    model::stack::LayerId,
    scene::Scene,
    values::media::Font,
    work::jobs::{Jobs, Priority, Ticket},
};

use super::{
    file_tasks::{self, Outcome},
    listing::OwnCard,
};
use crate::app::canvas::pixels::Pixels;

struct FileJob {
    ticket: Ticket<Result<Outcome>>,
    /// The first file that the job will write, if it writes any.
    file: Option<PathBuf>,
    forecast: Forecast,
    estimate: Estimate,
    /// Whether the job reads the link in the page's address.
    reads_link: bool,
}

/// The progress of a file job, for its progress bar.
#[derive(Clone, Copy)]
pub struct JobStatus {
    /// The fraction of the work that is done, from 0 to 1.
    pub fraction: f64,
    pub estimate: Estimate,
}

/// The window's unfinished file jobs.
pub struct FileJobs {
    jobs: Jobs,
    /// The jobs whose outcomes have not been taken yet, oldest first.
    unfinished: Vec<FileJob>,
    /// A figure that is waiting for its screenshot: the path to save it to, and the channel that delivers its pixels.
    pending_figure: Option<(PathBuf, Receiver<Pixels>)>,
}

impl FileJob {
    fn new(ticket: Ticket<Result<Outcome>>, file: Option<PathBuf>) -> Self {
        Self { ticket, file, forecast: Forecast::default(), estimate: Estimate::default(), reads_link: false }
    }
}

impl FileJobs {
    pub fn new(jobs: Jobs) -> Self {
        Self { jobs, unfinished: Vec::new(), pending_figure: None }
    }

    fn start<K: Wire>(&mut self, priority: Priority, file: Option<PathBuf>, input: K, work: Work<K, Result<Outcome>>) {
        self.unfinished.push(FileJob::new(self.jobs.submit(priority, input, work), file));
    }

    pub fn export(&mut self, export: &Export, priority: Priority) {
        self.start(priority, export.files().next(), export.order().clone(), file_tasks::export);
    }

    pub fn open(&mut self, path: &Path) {
        self.start(Priority::Answer, None, path.to_owned(), |path, _| file_tasks::open(path));
    }

    pub fn open_card(&mut self, card: OwnCard, then_saves: bool) {
        self.start(Priority::Answer, None, (card, then_saves), |(card, then_saves), _| {
            file_tasks::open_card(card, *then_saves)
        });
    }

    /// Starts to read a font for the text layer `layer_id`.
    pub fn open_font(&mut self, path: PathBuf, layer_id: LayerId) {
        self.start(Priority::Answer, None, (path, layer_id), |(path, layer_id), _| {
            Ok(Outcome::OpenedFont(Font::open(path)?, *layer_id))
        });
    }

    pub fn read_link(&mut self, address: String) {
        let read = |address: &String, _: &_| Link::find_in(address).transpose().map(Outcome::ReadLink);
        let job = FileJob::new(self.jobs.submit(Priority::Answer, address, read), None);
        self.unfinished.push(FileJob { reads_link: true, ..job });
    }

    pub fn is_reading_link(&self) -> bool {
        self.unfinished.iter().any(|job| job.reads_link)
    }

    pub fn paste_text(&mut self, text: String) {
        self.start(Priority::Answer, None, text, |text, _| {
            file_tasks::read_pasted(text).map_err(|error| error.at("The clipboard"))
        });
    }

    pub fn save_text(&mut self, path: PathBuf, text: String) {
        self.start(Priority::Answer, Some(path.clone()), (path, text), |(path, text), _| {
            file_tasks::save(path, text.as_bytes())
        });
    }

    /// Starts to read artwork for the layer `layer_id`, or for a new layer if that is `None`.
    pub fn import(&mut self, path: &Path, layer_id: Option<LayerId>) {
        self.start(Priority::Answer, None, (path.to_owned(), layer_id), |(path, layer_id), _| {
            file_tasks::import(path, *layer_id)
        });
    }

    pub fn paste_picture(&mut self, picture: Arc<ColorImage>) {
        self.start(Priority::Answer, None, Pixels(picture), |picture, _| file_tasks::import_pasted(picture));
    }

    pub fn copy_picture(&mut self, scene: Scene) {
        self.start(Priority::Snapshot, None, scene, file_tasks::copy_picture);
    }

    /// Saves the part `rect` of the screen as a PNG file.
    ///
    /// A lesson's figure has text and lines as well as pixels, so it is taken from a screenshot.
    pub fn save_figure(&mut self, ctx: &Context, rect: Rect, path: PathBuf) {
        let (sender, receiver) = mpsc::channel();
        self.pending_figure = Some((path, receiver));
        let ctx_to_wake = ctx.clone();
        let scale = ctx.pixels_per_point();
        ctx.request_screenshot(move |screen| {
            _ = sender.send(Pixels(screen.region(&rect, Some(scale)).into()));
            ctx_to_wake.request_repaint();
        });
    }

    /// Returns the paths that unfinished jobs will write, so that a new file can avoid their names.
    pub fn reserved_paths(&self) -> Vec<PathBuf> {
        let figure_path = self.pending_figure.iter().map(|(path, _)| path.clone());
        self.unfinished.iter().filter_map(|job| job.file.clone()).chain(figure_path).collect()
    }

    /// Returns the progress of the oldest unfinished job.
    pub fn status(&self) -> Option<JobStatus> {
        self.unfinished
            .first()
            .map(|job| JobStatus { fraction: job.ticket.progress().fraction(), estimate: job.estimate })
    }

    pub fn cancel_oldest(&self) {
        if let Some(job) = self.unfinished.first() {
            job.ticket.progress().cancel();
        }
    }

    /// Starts to save a figure whose screenshot has arrived, and updates the estimate of each job.
    pub fn update(&mut self) {
        self.save_figure_if_captured();
        for job in &mut self.unfinished {
            job.estimate = job.forecast.update(self.jobs.now(), job.ticket.progress());
        }
    }

    fn save_figure_if_captured(&mut self) {
        let Some((path, receiver)) = self.pending_figure.take() else { return };
        let figure = match receiver.try_recv() {
            Err(TryRecvError::Empty) => {
                self.pending_figure = Some((path, receiver));
                return;
            }
            received => received.ok(),
        };
        self.start(Priority::Snapshot, Some(path.clone()), (path, figure), |(path, figure), _| {
            file_tasks::save_figure(path, figure.as_ref().ok_or_else(|| Error::system("The screen could not be read"))?)
        });
    }

    /// Removes one finished job from the list, and returns its outcome.
    pub fn take_finished(&mut self) -> Option<Result<Outcome>> {
        let finished = |(index, job): (usize, &FileJob)| Some((index, job.ticket.take()?));
        let (index, outcome) = self.unfinished.iter().enumerate().find_map(finished)?;
        self.unfinished.remove(index);
        Some(outcome.flatten())
    }

    /// Cancels all jobs, and waits for each one to clean up.
    pub fn cancel_all(&mut self) {
        for job in &self.unfinished {
            job.ticket.progress().cancel();
        }
        for job in self.unfinished.drain(..) {
            // A browser page can't block, and its workers end when it closes.
            if !platform::IS_PAGE {
                job.ticket.wait();
            }
        }
    }
}
