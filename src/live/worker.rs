//! Drives the live loop on a thread of its own, by the real clock.

use std::{
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use super::{
    Frame, FrameBuffer, Request,
    deadline::Deadline,
    live_loop::{LiveLoop, Next},
};
use crate::error::{Result, catch_panic};

const FRAME_TIME: Duration = Duration::from_millis(16);
/// How long the hand must rest before a draft is made exact.
const REST: Duration = Duration::from_millis(120);

/// One slot each way: whatever is newer replaces what has not been taken.
struct Slots<B> {
    request: Option<Arc<Request>>,
    frame: Option<Result<Frame<B>>>,
    spare_buffers: Vec<B>,
    is_closed: bool,
}

struct Mailbox<B> {
    slots: Mutex<Slots<B>>,
    has_mail: Condvar,
    /// Whether the work in hand is no longer wanted.
    is_superseded: AtomicBool,
    is_busy: Arc<AtomicBool>,
}

pub struct Worker<B> {
    mailbox: Arc<Mailbox<B>>,
    posted: Option<Arc<Request>>,
}

impl<B: FrameBuffer> Worker<B> {
    /// It calls `wake` whenever there is a new frame.
    pub fn start(wake: impl Fn() + Send + 'static) -> Self {
        let mailbox = Arc::new(Mailbox {
            slots: Mutex::new(Slots { request: None, frame: None, spare_buffers: Vec::new(), is_closed: false }),
            has_mail: Condvar::new(),
            is_superseded: false.into(),
            is_busy: Arc::default(),
        });
        let shared = mailbox.clone();
        thread::Builder::new().name("live".into()).spawn(move || shared.serve(wake)).expect("a thread can be started");
        Self { mailbox, posted: None }
    }

    /// Set while a frame is being made.
    pub fn is_busy(&self) -> Arc<AtomicBool> {
        self.mailbox.is_busy.clone()
    }

    /// Does nothing if it is the same as the last.
    pub fn post(&mut self, request: Request) {
        if self.posted.as_deref() == Some(&request) {
            return;
        }
        // The last frame at rest may be a slow one, which no step or play should wait for.
        let is_edit = self.posted.as_ref().is_none_or(|posted| request.is_edit_of(posted) || !posted.is_playing);
        self.posted = Some(Arc::new(request));
        let mut slots = self.mailbox.slots();
        slots.request.clone_from(&self.posted);
        self.mailbox.is_superseded.fetch_or(is_edit, Relaxed);
        self.mailbox.has_mail.notify_one();
    }

    pub fn take_frame(&self) -> Option<Result<Frame<B>>> {
        self.mailbox.slots().frame.take()
    }

    /// Hands back a buffer that has been shown, to be painted again.
    pub fn recycle(&self, buffer: B) {
        self.mailbox.slots().spare_buffers.push(buffer);
    }
}

impl<B> Drop for Worker<B> {
    fn drop(&mut self) {
        self.mailbox.slots().is_closed = true;
        self.mailbox.is_superseded.store(true, Relaxed);
        self.mailbox.has_mail.notify_one();
    }
}

impl<B> Mailbox<B> {
    fn slots(&self) -> MutexGuard<'_, Slots<B>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Until there is mail, or the loop's next tick is due.
    fn wait(&self, next: Next) -> MutexGuard<'_, Slots<B>> {
        let longest = match next {
            Next::Nothing => Duration::MAX,
            Next::ExactAfterRest | Next::SmoothAfterRest => REST,
            Next::Draft | Next::Exact | Next::Smooth => Duration::ZERO,
        };
        let is_empty = |slots: &mut Slots<B>| slots.request.is_none() && !slots.is_closed;
        self.has_mail.wait_timeout_while(self.slots(), longest, is_empty).unwrap_or_else(PoisonError::into_inner).0
    }
}

impl<B: FrameBuffer> Mailbox<B> {
    fn serve(&self, wake: impl Fn()) {
        let mut live = LiveLoop::default();
        loop {
            let mut slots = self.wait(live.next());
            if slots.is_closed {
                return;
            }
            slots.request.take().into_iter().for_each(|request| live.post(request));
            slots.spare_buffers.drain(..).for_each(|buffer| live.recycle(buffer));
            self.is_superseded.store(false, Relaxed);
            drop(slots);

            let Some(frame) = self.tick(&mut live).transpose() else { continue };
            if frame.is_err() {
                live = LiveLoop::default();
            }
            if let Some(Ok(unseen)) = self.slots().frame.replace(frame) {
                live.recycle(unseen.buffer);
            }
            wake();
        }
    }

    fn tick(&self, live: &mut LiveLoop<B>) -> Result<Option<Frame<B>>> {
        let started = Instant::now();
        let deadline = Deadline {
            allowed: FRAME_TIME,
            elapsed: &|| started.elapsed(),
            is_superseded: &|| self.is_superseded.load(Relaxed),
        };
        self.is_busy.store(true, Relaxed);
        // Stepping forks many times a frame, which is cheap only from inside the pool.
        let outcome = catch_panic(|| rayon::scope(|_| live.tick(&deadline)));
        self.is_busy.store(false, Relaxed);
        outcome
    }
}
