//! Exports and other work on files, each on threads of its own, so that the canvas stays alive.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
};

use crate::{
    error::{Error, Result, catch_panic},
    export::{Export, Progress},
    scene::Scene,
};

pub enum Outcome {
    Said(String),
    Opened(Box<Scene>, PathBuf),
}

struct Task {
    progress: Arc<Progress>,
    outcome: mpsc::Receiver<Result<Outcome>>,
    thread: JoinHandle<()>,
}

pub struct Tasks {
    ctx: egui::Context,
    running: Vec<Task>,
}

impl Tasks {
    pub fn new(ctx: &egui::Context) -> Self {
        Self { ctx: ctx.clone(), running: Vec::new() }
    }

    pub fn start(&mut self, work: impl FnOnce(&Progress) -> Result<Outcome> + Send + 'static) {
        let progress = Arc::new(Progress::default());
        let (sender, outcome) = mpsc::channel();
        let ctx = self.ctx.clone();
        let watched = progress.clone();
        let thread = thread::spawn(move || {
            let pool = rayon::ThreadPoolBuilder::new().thread_name(|_| "export".into()).build();
            let pool = pool.map_err(Error::system);
            _ = sender.send(pool.and_then(|pool| catch_panic(|| pool.install(|| work(&watched))).flatten()));
            ctx.request_repaint();
        });
        self.running.push(Task { progress, outcome, thread });
    }

    pub fn export(&mut self, export: Export) {
        self.start(move |progress| {
            let report = export.run(progress)?;
            let saved = match &report.files[..] {
                [first, _, ..] => format!("Saved {} files, from {} on", report.files.len(), first.display()),
                files => format!("Saved {}", files[0].display()),
            };
            Ok(Outcome::Said([vec![saved], report.warnings].concat().join(". Note: ")))
        });
    }

    pub fn open(&mut self, path: &Path) {
        let path = path.to_owned();
        self.start(move |_| {
            let scene = Scene::open(&path)?;
            scene.check().map_err(|error| error.in_file(&path))?;
            Ok(Outcome::Opened(Box::new(scene), path))
        });
    }

    /// How far the oldest running task is.
    pub fn fraction(&self) -> Option<f32> {
        self.running.first().map(|task| task.progress.fraction() as f32)
    }

    /// Cancels the task whose progress is shown.
    pub fn cancel(&self) {
        self.running.iter().take(1).for_each(|task| task.progress.cancel());
    }

    pub fn take_finished(&mut self) -> Option<Result<Outcome>> {
        let (index, outcome) =
            self.running.iter().enumerate().find_map(|(index, task)| Some((index, task.outcome.try_recv().ok()?)))?;
        self.running.remove(index);
        Some(outcome)
    }
}

/// Closing the window lets each task clean up after itself.
impl Drop for Tasks {
    fn drop(&mut self) {
        self.running.iter().for_each(|task| task.progress.cancel());
        for task in self.running.drain(..) {
            _ = task.thread.join();
        }
    }
}
