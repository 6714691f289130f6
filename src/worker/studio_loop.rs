//! What the worker's thread does.

use std::{
    sync::{
        Arc, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use super::{Frame, FrameFacts, Mailbox, Request, Slots, Surface, pace::Pace};
use crate::{
    error::catch_panic,
    flow::Field,
    geometry::Size,
    render::{Alpha, Edits, Renderer},
    scene::Mode,
};

/// How long painting may take under the hand, and while merely playing.
const EDIT_BUDGET: Duration = Duration::from_millis(13);
const PLAY_BUDGET: Duration = Duration::from_millis(16);
/// A flow is replayed when its size changes, so it goes coarse only as a last resort.
const FLOW_BUDGET: Duration = Duration::from_millis(60);
/// How long a drawing is stepped between the frames that show it growing.
const DRAWING_SLICE: Duration = Duration::from_millis(9);
/// The first part of a stream's replay lays no ink, and is not worth a frame.
const STREAM_SLICE: Duration = Duration::from_millis(60);
/// Work that has run this long gives way to a newer edit, or to a coarser try.
const PATIENCE: Duration = Duration::from_millis(100);
/// How long the hand must rest before a coarse picture is sharpened.
const REST: Duration = Duration::from_millis(120);
/// The gap between the field's arrows, in canvas units.
const ARROW_GAP: f64 = 30.0;

/// What is still owed for the request in hand.
#[derive(Clone, Copy, PartialEq)]
enum Owed {
    Nothing,
    Frame,
    SharpFrame,
    Sharpening,
}

#[derive(Default)]
struct Easel {
    renderer: Renderer,
    pace: Pace,
    replays: u32,
    solo: Option<usize>,
    /// The request of the last frame.
    shown: Option<Arc<Request>>,
}

pub(super) fn run<S: Surface>(mailbox: &Mailbox<S>, is_busy: &AtomicBool, wake: &(dyn Fn() + Sync)) {
    let mut easel = Easel::default();
    let mut owed = Owed::Nothing;
    let mut current = None::<Arc<Request>>;
    let mut last_edit = Instant::now();
    loop {
        let is_quiet = |slots: &mut Slots<S>| slots.request.is_none() && !mailbox.is_closed.load(Relaxed);
        let mut slots = match owed {
            Owed::Nothing => {
                mailbox.has_mail.wait_while(mailbox.slots(), is_quiet).unwrap_or_else(PoisonError::into_inner)
            }
            Owed::Sharpening => {
                mailbox
                    .has_mail
                    .wait_timeout_while(mailbox.slots(), REST, is_quiet)
                    .unwrap_or_else(PoisonError::into_inner)
                    .0
            }
            Owed::Frame | Owed::SharpFrame => mailbox.slots(),
        };
        if mailbox.is_closed.load(Relaxed) {
            return;
        }
        if let Some(request) = slots.request.take() {
            current = Some(request);
            owed = Owed::Frame;
        }
        if mailbox.has_edit.swap(false, Relaxed) {
            last_edit = Instant::now();
        }
        drop(slots);
        let Some(request) = &current else { continue };

        let budget = match request.scene.mode() {
            _ if owed != Owed::Frame => None,
            Mode::Flow => Some(FLOW_BUDGET),
            _ => Some(if last_edit.elapsed() < REST { EDIT_BUDGET } else { PLAY_BUDGET }),
        };
        is_busy.store(true, Relaxed);
        // Stepping forks many times a frame, which is cheap only from inside the pool.
        let outcome = catch_panic(|| rayon::scope(|_| easel.frame(mailbox, request, budget)));
        is_busy.store(false, Relaxed);

        let again = if budget.is_some() { Owed::Frame } else { Owed::SharpFrame };
        owed = match &outcome {
            Ok(None) => again,
            Ok(Some(frame)) if !frame.facts.is_complete => again,
            Ok(Some(frame)) if !frame.facts.is_sharp => Owed::Sharpening,
            Ok(Some(_)) => Owed::Nothing,
            Err(_) => {
                easel = Easel::default();
                Owed::Nothing
            }
        };
        if let Some(frame) = outcome.transpose() {
            let mut slots = mailbox.slots();
            if let Some(Ok(unseen)) = slots.frame.replace(frame) {
                slots.spares.push(unseen.surface);
            }
            drop(slots);
            wake();
        }
    }
}

impl Easel {
    /// With no budget, the frame is sharp however long it takes. `None` if it was given up.
    fn frame<S: Surface>(
        &mut self,
        mailbox: &Mailbox<S>,
        request: &Arc<Request>,
        budget: Option<Duration>,
    ) -> Option<Frame<S>> {
        let started = Instant::now();
        let size = budget.map_or(request.size, |budget| self.pace.size_within(request.size, budget));
        self.aim(request, size);

        let is_outdated = |since: Instant| {
            mailbox.is_closed.load(Relaxed) || (mailbox.has_edit.load(Relaxed) && since.elapsed() > PATIENCE)
        };
        let slice = if request.scene.is_drawing() { DRAWING_SLICE } else { STREAM_SLICE };
        // A request that has had a frame yields to an edit at once.
        let has_shown = self.shown.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, request));
        let yields = || has_shown && mailbox.has_edit.load(Relaxed);
        let is_complete =
            self.renderer.advance(&mut |_| started.elapsed() > slice || yields(), &|| is_outdated(started));
        if yields() {
            return None;
        }

        let mut surface = take_surface(mailbox, size);
        let painting = Instant::now();
        let was_cut = AtomicBool::new(false);
        let abort = || {
            let gives_up = match budget {
                Some(_) => !self.pace.is_coarsest() && painting.elapsed() > PATIENCE,
                None => mailbox.has_edit.load(Relaxed),
            };
            was_cut.fetch_or(gives_up, Relaxed) || gives_up
        };
        self.renderer.paint(size.whole(), surface.pixels(size)?, Alpha::Premultiplied, &abort);
        if was_cut.into_inner() {
            if budget.is_some() {
                self.pace.note_overrun(size, painting.elapsed());
            }
            mailbox.slots().spares.push(surface);
            return None;
        }
        self.pace.note(size, painting.elapsed());
        self.shown = Some(request.clone());

        let facts = FrameFacts {
            request: request.clone(),
            is_complete,
            is_sharp: size == request.size,
            sea_level: self.renderer.sea_level(),
            arrows: self.renderer.field().filter(|_| request.wants_arrows).map(arrows).unwrap_or_default(),
            took: started.elapsed(),
        };
        Some(Frame { surface, facts })
    }

    fn aim(&mut self, request: &Request, size: Size) {
        if std::mem::replace(&mut self.solo, request.solo) != request.solo {
            self.renderer = Renderer::default();
        }
        let edits = if request.is_playing { Edits::Bend } else { Edits::Replay };
        self.renderer.aim(&request.scene.so_far(), size, size.whole(), edits);
        if std::mem::replace(&mut self.replays, request.replays) != request.replays {
            self.renderer.settle();
        }
        if let Some(octave) = request.solo {
            self.renderer.substitute(request.scene.build_noise().solo(octave));
        }
    }
}

/// A spare that fits, or else a new one. The newest spare may still be uploading, so it is kept
/// either way.
fn take_surface<S: Surface>(mailbox: &Mailbox<S>, size: Size) -> S {
    let mut slots = mailbox.slots();
    if let Some(index) = slots.spares.iter_mut().position(|spare| spare.pixels(size).is_some()) {
        return slots.spares.remove(index);
    }
    let outdated = slots.spares.len().saturating_sub(1);
    slots.spares.drain(..outdated);
    drop(slots);
    S::new(size)
}

fn arrows(field: &Field) -> Vec<[[f64; 2]; 2]> {
    let canvas = field.setup().viewport.canvas_extent();
    let gap = ARROW_GAP * (canvas[1] / canvas[0]).max(1.0);
    let [columns, rows] = canvas.map(|side| (side / gap).round().max(1.0) as usize);
    let place = |index: usize| {
        [
            ((index % columns) as f64 + 0.5) * canvas[0] / columns as f64,
            ((index / columns) as f64 + 0.5) * canvas[1] / rows as f64,
        ]
    };
    (0..columns * rows).map(place).map(|place| [place, field.velocity(place)]).collect()
}
