//! Drives the live loop on a helper of its own, by the real clock.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{
    Frame, FrameBuffer, Request,
    deadline::Deadline,
    live_loop::{LiveLoop, Next},
};
use crate::{
    error::{ErrorKind, Result},
    platform::{Cores, Helper},
    progress::Progress,
    wire::Kept,
};

const FRAME_TIME: Duration = Duration::from_millis(16);
/// How long the hand must rest before a draft is made exact.
const REST: Duration = Duration::from_millis(120);

/// All that the helper needs for one tick.
#[derive(Serialize, Deserialize)]
#[serde(bound = "B: FrameBuffer")]
struct Tick<B> {
    live: Kept<LiveLoop<B>>,
    new_request: Option<Request>,
    #[serde(skip)]
    spare_buffers: Kept<Vec<B>>,
}

impl<B: FrameBuffer> Tick<B> {
    fn run(&self, progress: &Progress) -> (Option<Frame<B>>, Next) {
        let mut live = self.live.lock();
        self.new_request.iter().for_each(|request| live.post(Arc::new(request.clone())));
        self.spare_buffers.lock().drain(..).for_each(|buffer| live.recycle(buffer));
        let started = Instant::now();
        let deadline =
            Deadline { allowed: FRAME_TIME, elapsed: &|| started.elapsed(), is_superseded: &progress.abort() };
        (live.tick(&deadline), live.next())
    }
}

/// One slot each way: whatever is newer replaces what has not been taken.
struct Slots<B> {
    request: Option<Request>,
    frame: Option<Result<Frame<B>>>,
    spare_buffers: Vec<B>,
    live: Kept<LiveLoop<B>>,
    /// Raised when the tick in hand is no longer wanted.
    is_superseded: Option<Arc<AtomicBool>>,
    is_closed: bool,
}

struct Mailbox<B> {
    slots: Mutex<Slots<B>>,
    helper: Helper,
    is_busy: Arc<AtomicBool>,
    wake: Box<dyn Fn() + Send + Sync>,
}

pub struct Worker<B> {
    mailbox: Arc<Mailbox<B>>,
    posted: Option<Request>,
}

impl<B: FrameBuffer> Worker<B> {
    /// It calls `wake` whenever there is a new frame.
    pub fn start(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let slots = Slots {
            request: None,
            frame: None,
            spare_buffers: Vec::new(),
            live: Kept::default(),
            is_superseded: None,
            is_closed: false,
        };
        let helper = Helper::new("live", Cores::Shared, None);
        let mailbox = Mailbox { slots: slots.into(), helper, is_busy: Arc::default(), wake: Box::new(wake) };
        Self { mailbox: mailbox.into(), posted: None }
    }

    /// Set while a frame is being made.
    pub fn busy_flag(&self) -> &Arc<AtomicBool> {
        &self.mailbox.is_busy
    }

    /// Does nothing if it is the same as the last.
    pub fn post(&mut self, request: Request) {
        if self.posted.as_ref() == Some(&request) {
            return;
        }
        // The last frame at rest may be a slow one, which no step or play should wait for.
        let is_edit = self.posted.as_ref().is_none_or(|posted| request.is_edit_of(posted) || !posted.is_playing);
        self.posted = Some(request.clone());
        let mut slots = self.mailbox.slots();
        slots.request = Some(request);
        match &slots.is_superseded {
            Some(is_superseded) => _ = is_superseded.fetch_or(is_edit, Relaxed),
            None => self.mailbox.begin_tick(&mut slots),
        }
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
        let mut slots = self.mailbox.slots();
        slots.is_closed = true;
        slots.is_superseded.iter().for_each(|is_superseded| is_superseded.store(true, Relaxed));
    }
}

impl<B> Mailbox<B> {
    fn slots(&self) -> MutexGuard<'_, Slots<B>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<B: FrameBuffer> Mailbox<B> {
    fn begin_tick(self: &Arc<Self>, slots: &mut Slots<B>) {
        let progress = Arc::new(Progress::default());
        slots.is_superseded = Some(progress.cancel_flag());
        let tick = Tick { live: slots.live.clone(), new_request: slots.request.take(), spare_buffers: Kept::default() };
        tick.spare_buffers.lock().append(&mut slots.spare_buffers);
        self.is_busy.store(true, Relaxed);
        let mailbox = self.clone();
        self.helper.run(Tick::run, tick, progress, move |outcome| mailbox.end_tick(outcome));
    }

    fn end_tick(self: &Arc<Self>, outcome: Result<(Option<Frame<B>>, Next)>) {
        self.is_busy.store(false, Relaxed);
        let mut slots = self.slots();
        slots.is_superseded = None;
        let (frame, next) = match outcome {
            Ok((frame, next)) => (frame.map(Ok), next),
            // It never began, because a newer request was there.
            Err(error) if error.kind() == ErrorKind::Cancelled => (None, Next::Draft),
            Err(error) => {
                slots.live = Kept::default();
                (Some(Err(error)), Next::Nothing)
            }
        };
        let has_frame = frame.is_some();
        if let Some(Ok(unseen)) = frame.and_then(|frame| slots.frame.replace(frame)) {
            slots.spare_buffers.push(unseen.buffer);
        }
        match if slots.request.is_some() { Next::Draft } else { next } {
            _ if slots.is_closed => {}
            Next::Nothing => {}
            Next::ExactAfterRest | Next::SmoothAfterRest => self.go_on_after_rest(),
            Next::Draft | Next::Exact | Next::Smooth => self.begin_tick(&mut slots),
        }
        drop(slots);
        if has_frame {
            (self.wake)();
        }
    }

    fn go_on_after_rest(self: &Arc<Self>) {
        let mailbox = Arc::downgrade(self);
        self.helper.after(REST, move || {
            let Some(mailbox) = mailbox.upgrade() else { return };
            let mut slots = mailbox.slots();
            if slots.is_superseded.is_none() {
                mailbox.begin_tick(&mut slots);
            }
        });
    }
}
