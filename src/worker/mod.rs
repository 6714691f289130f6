//! The live loop. The window posts the newest scene, and one thread renders it and posts frames back.

mod chores;
mod pace;
mod studio_loop;
#[cfg(test)]
mod tests;

use std::{
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

pub use chores::{Chores, Latest};

use crate::{error::Result, geometry::Size, scene::Scene};

/// Tells the window that there is something new to show.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Memory that a frame is painted into, in the form that the window uploads.
pub trait Surface: Send + 'static {
    fn new(size: Size) -> Self;
    /// Premultiplied RGBA. `None` if it has another size, or is still being read.
    fn pixels(&mut self, size: Size) -> Option<&mut [u32]>;
}

#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    pub scene: Scene,
    pub size: Size,
    /// While playing, an edit bends fading trails. Otherwise it redraws them.
    pub is_playing: bool,
    /// Raising this redraws trails that edits have bent.
    pub replays: u32,
    /// Shows one octave alone.
    pub solo: Option<usize>,
    pub wants_arrows: bool,
}

/// What is known of a frame, besides its pixels.
#[derive(Debug, Clone)]
pub struct FrameFacts {
    pub request: Arc<Request>,
    /// Whether a flow has reached its step.
    pub is_complete: bool,
    /// Whether it has the size that was asked for.
    pub is_sharp: bool,
    pub took: Duration,
    pub sea_level: Option<f64>,
    /// Places on a flow's canvas, and the velocity at each.
    pub arrows: Vec<[[f64; 2]; 2]>,
}

pub struct Frame<S> {
    pub surface: S,
    pub facts: FrameFacts,
}

/// One slot each way: whatever is newer replaces what has not been taken.
struct Slots<S> {
    request: Option<Arc<Request>>,
    frame: Option<Result<Frame<S>>>,
    spares: Vec<S>,
}

struct Mailbox<S> {
    slots: Mutex<Slots<S>>,
    has_mail: Condvar,
    /// Whether the waiting request differs by more than its playhead.
    has_edit: AtomicBool,
    is_closed: AtomicBool,
}

impl<S> Mailbox<S> {
    fn slots(&self) -> MutexGuard<'_, Slots<S>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Worker<S> {
    mailbox: Arc<Mailbox<S>>,
    posted: Option<Arc<Request>>,
    /// Chores wait their turn while this is set.
    is_busy: Arc<AtomicBool>,
    wake: Wake,
}

impl<S: Surface> Worker<S> {
    pub fn start(wake: Wake) -> Self {
        let slots = Mutex::new(Slots { request: None, frame: None, spares: Vec::new() });
        let mailbox =
            Arc::new(Mailbox { slots, has_mail: Condvar::new(), has_edit: false.into(), is_closed: false.into() });
        let worker = Self { mailbox, posted: None, is_busy: Arc::default(), wake };
        let mailbox = worker.mailbox.clone();
        let is_busy = worker.is_busy.clone();
        let wake = worker.wake.clone();
        let run = move || studio_loop::run(&mailbox, &is_busy, &*wake);
        thread::Builder::new().name("canvas".into()).spawn(run).expect("a thread can be started");
        worker
    }

    pub fn chores(&self) -> Chores {
        Chores::start(self.is_busy.clone(), self.wake.clone())
    }

    /// Does nothing if it is the same as the last.
    pub fn post(&mut self, request: Request) {
        if self.posted.as_deref() == Some(&request) {
            return;
        }
        let is_edit = self.posted.as_ref().is_none_or(|posted| request.is_edit_of(posted));
        self.posted = Some(Arc::new(request));
        let mut slots = self.mailbox.slots();
        slots.request.clone_from(&self.posted);
        self.mailbox.has_edit.fetch_or(is_edit, Relaxed);
        self.mailbox.has_mail.notify_one();
    }

    pub fn take_frame(&self) -> Option<Result<Frame<S>>> {
        self.mailbox.slots().frame.take()
    }

    /// Hands back a surface that has been shown, to be painted again.
    pub fn recycle(&self, surface: S) {
        self.mailbox.slots().spares.push(surface);
    }
}

impl<S> Drop for Worker<S> {
    fn drop(&mut self) {
        let _slots = self.mailbox.slots();
        self.mailbox.is_closed.store(true, Relaxed);
        self.mailbox.has_mail.notify_one();
    }
}

impl Request {
    pub fn new(scene: Scene, size: Size) -> Self {
        Self { scene, size, is_playing: false, replays: 0, solo: None, wants_arrows: false }
    }

    fn is_edit_of(&self, earlier: &Self) -> bool {
        self.size != earlier.size || self.solo != earlier.solo || self.scene.timeless() != earlier.scene.timeless()
    }
}
