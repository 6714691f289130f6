//! The window's jobs that read and write files and the clipboard.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{self, Receiver, TryRecvError},
    },
};

use egui::{ColorImage, Context, Rect};

use super::{
    file_work::{self, Outcome},
    pixels::Pixels,
};
use crate::{
    error::{Error, Result},
    export::{Estimate, Export, Forecast},
    jobs::{Jobs, Priority, Ticket},
    platform::{self, Work},
    scene::Scene,
    wire::Wire,
};

struct FileJob {
    ticket: Ticket<Result<Outcome>>,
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
    /// One that waits for the screen to be read.
    figure: Option<(PathBuf, Receiver<Pixels>)>,
}

impl FileJobs {
    pub fn new(jobs: Jobs) -> Self {
        Self { jobs, unfinished: Vec::new(), figure: None }
    }

    fn start<K: Wire>(&mut self, priority: Priority, file: Option<PathBuf>, input: K, work: Work<K, Result<Outcome>>) {
        let ticket = self.jobs.submit(priority, input, work);
        self.unfinished.push(FileJob { ticket, file, forecast: Forecast::default(), estimate: Estimate::default() });
    }

    pub fn export(&mut self, export: &Export, priority: Priority) {
        self.start(priority, export.files().next(), export.order().clone(), file_work::export);
    }

    pub fn open(&mut self, path: &Path) {
        self.start(Priority::Answer, None, path.to_owned(), |path, _| file_work::open(path));
    }

    pub fn import(&mut self, path: &Path, place: Option<usize>) {
        self.start(Priority::Answer, None, (path.to_owned(), place), |(path, place), _| {
            file_work::import(path, *place)
        });
    }

    pub fn paste_picture(&mut self, picture: Arc<ColorImage>) {
        self.start(Priority::Answer, None, Pixels(picture), |picture, _| file_work::take_pasted(picture));
    }

    pub fn copy_picture(&mut self, scene: Scene) {
        self.start(Priority::Snapshot, None, scene, file_work::copy_picture);
    }

    /// A figure is type and lines as well as pixels, so it is taken from the screen.
    pub fn save_figure(&mut self, ctx: &Context, rect: Rect, path: PathBuf) {
        let (sender, figure) = mpsc::channel();
        self.figure = Some((path, figure));
        let woken = ctx.clone();
        let scale = ctx.pixels_per_point();
        ctx.request_screenshot(move |screen| {
            _ = sender.send(Pixels(screen.region(&rect, Some(scale)).into()));
            woken.request_repaint();
        });
    }

    /// Files that are not there yet, and will be.
    pub fn promised(&self) -> Vec<PathBuf> {
        let figure = self.figure.iter().map(|(path, _)| path.clone());
        self.unfinished.iter().filter_map(|job| job.file.clone()).chain(figure).collect()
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

    /// Starts what was waiting, and brings the estimates up to date.
    pub fn update(&mut self) {
        self.save_figure_once_read();
        for job in &mut self.unfinished {
            job.estimate = job.forecast.update(self.jobs.now(), job.ticket.progress());
        }
    }

    fn save_figure_once_read(&mut self) {
        let Some((path, answer)) = self.figure.take() else { return };
        let figure = match answer.try_recv() {
            Err(TryRecvError::Empty) => {
                self.figure = Some((path, answer));
                return;
            }
            figure => figure.ok(),
        };
        self.start(Priority::Snapshot, Some(path.clone()), (path, figure), |(path, figure), _| {
            file_work::save_figure(path, figure.as_ref().ok_or_else(|| Error::system("The screen could not be read"))?)
        });
    }

    pub fn take_finished(&mut self) -> Option<Result<Outcome>> {
        let finished = |(index, job): (usize, &FileJob)| Some((index, job.ticket.take()?));
        let (index, outcome) = self.unfinished.iter().enumerate().find_map(finished)?;
        self.unfinished.remove(index);
        Some(outcome.flatten())
    }

    /// Cancels all, and lets each clean up after itself.
    pub fn abandon(&mut self) {
        self.unfinished.iter().for_each(|job| job.ticket.progress().cancel());
        // A page can't wait, and its workers end with it.
        self.unfinished.drain(..).filter(|_| !platform::IS_PAGE).for_each(|job| job.ticket.wait());
    }
}
