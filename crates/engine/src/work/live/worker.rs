//! Runs the live loop on a worker of its own, with the real clock.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{BakedMaps, Frame, FrameBuffer, Request, deadline::Deadline, live_loop::LiveLoop, states::Next};
use crate::base::{
    error::{ErrorKind, Result},
    platform::{Cores, Worker, wire::WorkerState},
    progress::Progress,
};

/// The time between two frames of the screen.
const FRAME_TIME: Duration = Duration::from_micros(16_500);
/// The time without edits after which the exact pass or the smooth pass begins.
pub(super) const REST: Duration = Duration::from_millis(120);

/// Everything that the worker needs for one tick.
#[derive(Serialize, Deserialize)]
#[serde(bound = "B: FrameBuffer")]
struct Tick<B> {
    live: WorkerState<LiveLoop<B>>,
    new_request: Option<Request>,
    #[serde(skip)]
    spare_buffers: WorkerState<Vec<B>>,
}

/// What one tick has made, and what the next one would do.
#[derive(Serialize, Deserialize)]
struct Outcome<B> {
    frame: Option<Frame<B>>,
    maps: Option<BakedMaps>,
    next: Next,
}

impl<B: FrameBuffer> Tick<B> {
    /// Runs one tick on the worker.
    fn run(&self, progress: &Progress) -> Outcome<B> {
        let mut live = self.live.lock();
        if let Some(request) = &self.new_request {
            live.post(Arc::new(request.clone()));
        }
        for buffer in self.spare_buffers.lock().drain(..) {
            live.recycle(buffer);
        }
        let started = Instant::now();
        let deadline =
            Deadline { frame_time: FRAME_TIME, elapsed: &|| started.elapsed(), is_superseded: &progress.abort() };
        let frame = live.tick(&deadline);
        Outcome { frame, maps: live.take_maps(), next: live.next() }
    }
}

/// The data that passes between the window and the ticks. There is one slot for each kind, so a newer request,
/// frame or set of maps replaces one that has not been taken.
struct Slots<B> {
    /// The request that the next tick will post to the loop.
    request: Option<Request>,
    /// The newest frame, or the error of a tick that failed.
    frame: Option<Result<Frame<B>>>,
    maps: Option<BakedMaps>,
    spare_buffers: Vec<B>,
    live: WorkerState<LiveLoop<B>>,
    /// The flag that tells the running tick that its work is out of date. `None` while no tick is running.
    superseded_flag: Option<Arc<AtomicBool>>,
    /// Whether the [`LiveWorker`] has been dropped.
    is_closed: bool,
}

/// The state that the [`LiveWorker`] shares with the callbacks of its ticks.
struct Mailbox<B> {
    slots: Mutex<Slots<B>>,
    worker: Worker,
    is_busy: Arc<AtomicBool>,
    /// The function that tells the window about a new frame.
    wake: Box<dyn Fn() + Send + Sync>,
}

/// The window's handle to a live loop that runs in the background.
pub struct LiveWorker<B> {
    mailbox: Arc<Mailbox<B>>,
    last_posted: Option<Request>,
}

impl<B: FrameBuffer> LiveWorker<B> {
    /// Starts an idle loop, which calls `wake` whenever there is a new frame or new maps.
    pub fn start(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let slots = Slots {
            request: None,
            frame: None,
            maps: None,
            spare_buffers: Vec::new(),
            live: WorkerState::default(),
            superseded_flag: None,
            is_closed: false,
        };
        let worker = Worker::new("live", Cores::Shared, None);
        let mailbox = Mailbox { slots: slots.into(), worker, is_busy: Arc::default(), wake: Box::new(wake) };
        Self { mailbox: mailbox.into(), last_posted: None }
    }

    /// Returns a flag that is set while a tick is running.
    pub fn busy_flag(&self) -> &Arc<AtomicBool> {
        &self.mailbox.is_busy
    }

    /// Asks for a new picture. Does nothing if the request equals the last one.
    pub fn post(&mut self, request: Request) {
        if self.last_posted.as_ref() == Some(&request) {
            return;
        }
        // Any request interrupts the work on a paused scene, which may be slow and must not delay a step or playing.
        let interrupts = self.last_posted.as_ref().is_none_or(|last| request.is_edit_of(last) || !last.is_playing);
        self.last_posted = Some(request.clone());
        let mut slots = self.mailbox.slots();
        slots.request = Some(request);
        match &slots.superseded_flag {
            Some(flag) if interrupts => flag.store(true, Relaxed),
            // The running tick goes on, and the next one takes the request.
            Some(_) => {}
            None => self.mailbox.begin_tick(&mut slots),
        }
    }

    /// Takes the newest frame, or the error of a failed tick, if one has arrived since the last call.
    pub fn take_frame(&self) -> Option<Result<Frame<B>>> {
        self.mailbox.slots().frame.take()
    }

    /// Takes the newest maps of a terrain, if any have arrived since the last call.
    pub fn take_maps(&self) -> Option<BakedMaps> {
        self.mailbox.slots().maps.take()
    }

    /// Hands back a buffer that has been shown, to be painted again.
    pub fn recycle(&self, buffer: B) {
        self.mailbox.slots().spare_buffers.push(buffer);
    }
}

impl<B> Drop for LiveWorker<B> {
    fn drop(&mut self) {
        let mut slots = self.mailbox.slots();
        slots.is_closed = true;
        if let Some(flag) = &slots.superseded_flag {
            flag.store(true, Relaxed);
        }
    }
}

impl<B> Mailbox<B> {
    fn slots(&self) -> MutexGuard<'_, Slots<B>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<B: FrameBuffer> Mailbox<B> {
    /// Sends the waiting request and the spare buffers to the worker, and starts a tick there.
    fn begin_tick(self: &Arc<Self>, slots: &mut Slots<B>) {
        let progress = Arc::new(Progress::default());
        slots.superseded_flag = Some(progress.cancel_flag());
        let tick =
            Tick { live: slots.live.clone(), new_request: slots.request.take(), spare_buffers: WorkerState::default() };
        tick.spare_buffers.lock().append(&mut slots.spare_buffers);
        self.is_busy.store(true, Relaxed);
        let mailbox = self.clone();
        self.worker.run(Tick::run, tick, progress, move |outcome| mailbox.end_tick(outcome));
    }

    /// Stores what a tick has made, starts or schedules the next tick, and wakes the window if there is news.
    fn end_tick(self: &Arc<Self>, outcome: Result<Outcome<B>>) {
        self.is_busy.store(false, Relaxed);
        let mut slots = self.slots();
        slots.superseded_flag = None;
        let (frame, maps, next) = match outcome {
            Ok(Outcome { frame, maps, next }) => (frame.map(Ok), maps, next),
            // The tick never began, because a newer request was already waiting.
            Err(error) if error.kind() == ErrorKind::Cancelled => (None, None, Next::Draft),
            Err(error) => {
                // A panic may have left the loop in any state, so it is replaced.
                slots.live = WorkerState::default();
                (Some(Err(error)), None, Next::Nothing)
            }
        };
        let has_news = frame.is_some() || maps.is_some();
        if maps.is_some() {
            slots.maps = maps;
        }
        if let Some(frame) = frame {
            let replaced = slots.frame.replace(frame);
            if let Some(Ok(unseen)) = replaced {
                slots.spare_buffers.push(unseen.buffer);
            }
        }
        if !slots.is_closed {
            let next = if slots.request.is_some() { Next::Draft } else { next };
            match next {
                Next::Nothing => {}
                Next::ExactAfterRest | Next::SmoothAfterRest => self.begin_tick_after_rest(),
                Next::Draft | Next::Exact | Next::Smooth => self.begin_tick(&mut slots),
            }
        }
        drop(slots);
        if has_news {
            (self.wake)();
        }
    }

    /// Starts a tick after [`REST`], unless a new request starts one first.
    fn begin_tick_after_rest(self: &Arc<Self>) {
        let mailbox = Arc::downgrade(self);
        self.worker.after(REST, move || {
            let Some(mailbox) = mailbox.upgrade() else { return };
            let mut slots = mailbox.slots();
            if slots.superseded_flag.is_none() {
                mailbox.begin_tick(&mut slots);
            }
        });
    }
}
