//! Shares the painting of one picture among the workers of a page, which have one core each and no memory in common.
//!
//! The worker that owns a [`Pool`] prepares the picture, and so does all the baking. It then cuts the picture into
//! strips, sends some of them to its **helpers**, paints the others itself, and waits. A desktop's threads share their
//! memory, so there a pool has no helpers.

mod order;
#[cfg(test)]
mod tests;

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver},
    },
    time::Duration,
};

pub use order::{Output, Shortcuts};

use super::{Renderer, renderer::SentBefore, tiles::Strip};
use crate::{
    base::{
        error::Result,
        geometry::Region,
        platform::{self, Cores, Worker, wire::WorkerState},
        progress::{Abort, Progress},
    },
    plan::Subject,
};
use order::{Order, Painted};

/// The fewest rows of values that are worth a worker.
const MIN_ROWS: usize = 16;
/// The rows of values in a strip, where a picture has enough for each worker to get several. Narrower strips would
/// spend too much on their borders.
const STRIP_ROWS: usize = 48;
/// The most strips that one worker gets.
const MAX_TURNS: usize = 8;
/// The time between two checks for an abort, while the owner waits for its helpers.
const CHECK_INTERVAL: Duration = Duration::from_millis(10);

/// The helpers of one worker. They are started when a picture first needs them, and end with the pool.
pub struct Pool {
    helpers: Vec<Helper>,
    /// The function that says how many helpers there may be.
    spare_cores: fn() -> usize,
}

struct Helper {
    worker: Worker,
    renderer: WorkerState<Renderer>,
    sent: SentBefore,
}

/// A picture whose strips have been handed out. [`Self::finish`] must follow, because a helper takes one order at a
/// time.
#[must_use]
pub struct Painting<'a> {
    pool: &'a mut Pool,
    region: Region,
    output: Output,
    own_strips: Vec<Strip>,
    /// The progress of all the helpers' orders, which cancels them.
    progress: Arc<Progress>,
    answers: Receiver<Answer>,
    helpers_at_work: usize,
}

/// The strips of one helper, with its result.
type Answer = (Vec<Strip>, Result<Painted>);

impl Default for Pool {
    fn default() -> Self {
        Self { helpers: Vec::new(), spare_cores: platform::spare_cores }
    }
}

/// Cuts `region` into strips, and deals them out in turn. Each worker so gets its share of a planet's disk or a
/// terrain's sky, and it gets the same strips in the next frame, whose values it may have cached.
fn deal(region: Region, value_rows: usize, workers: usize) -> Vec<Vec<Strip>> {
    let turns = if workers == 1 { 1 } else { (value_rows / (workers * STRIP_ROWS)).clamp(1, MAX_TURNS) };
    let count = turns * workers;
    let strip = |index: usize| {
        let [top, bottom] = [index, index + 1].map(|edge| edge * region.height / count);
        Strip { index, region: region.rows(top, bottom - top) }
    };
    (0..workers).map(|worker| (worker..count).step_by(workers).map(strip).collect()).collect()
}

impl Pool {
    /// Starts the helpers on `region` of the picture that `renderer` has prepared. That picture's plan must be the one
    /// that `subject` gives, after the `shortcuts`.
    pub fn begin(
        &mut self,
        renderer: &Renderer,
        subject: impl Fn() -> Subject,
        shortcuts: Shortcuts,
        region: Region,
        output: Output,
    ) -> Painting<'_> {
        let spare_cores = (self.spare_cores)();
        self.helpers.truncate(spare_cores);
        let value_rows = (region.height as f64 / shortcuts.value_spacing) as usize;
        // A flow's ink is laid by one worker, and is too large to send.
        let workers = if renderer.field().is_some() { 1 } else { (value_rows / MIN_ROWS).clamp(1, 1 + spare_cores) };
        let mut hands = deal(region, value_rows, workers);
        let own_strips = hands.remove(0);
        self.start_helpers(hands.len());

        let progress = Arc::<Progress>::default();
        let (sender, answers) = mpsc::channel();
        let mut planned = None;
        for (helper, strips) in self.helpers.iter_mut().zip(hands) {
            let order = Order {
                renderer: helper.renderer.clone(),
                subject: planned.get_or_insert_with(&subject).clone(),
                shortcuts,
                picture: renderer.describe(&mut helper.sent),
                strips: strips.clone(),
                output,
            };
            let sender = sender.clone();
            helper.worker.run(Order::paint, order, progress.clone(), move |painted| _ = sender.send((strips, painted)));
        }
        Painting { pool: self, region, output, own_strips, progress, answers, helpers_at_work: workers - 1 }
    }

    /// Starts helpers until there are `count`, and waits for each to answer. A browser starts a worker only while its
    /// owner is idle, so otherwise they would begin when the owner had finished its own strips.
    fn start_helpers(&mut self, count: usize) {
        let missing = count.saturating_sub(self.helpers.len());
        let (sender, answers) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, missing) {
            let worker = Worker::new("helper", Cores::One, None);
            worker.run(|(), _| (), (), Arc::default(), move |_| _ = sender.send(()));
            self.helpers.push(Helper { worker, renderer: WorkerState::default(), sent: SentBefore::default() });
        }
        for _ in 0..missing {
            while platform::receive(&answers, CHECK_INTERVAL).is_none() {}
        }
    }
}

impl Painting<'_> {
    /// Computes the values of the owner's strips. A draft that has fewer values than pixels needs this first.
    pub fn compute_coarse_values(&self, renderer: &mut Renderer, abort: Abort) {
        for &strip in &self.own_strips {
            renderer.compute_coarse_values(strip, abort);
        }
    }

    /// Paints the owner's strips, and waits for the others. `out` has one element for each pixel of the region.
    pub fn finish(self, renderer: &mut Renderer, out: &mut [u32], abort: Abort) {
        for &strip in &self.own_strips {
            self.output.fill(renderer, strip, &mut out[strip.range_in(self.region)], abort);
        }
        let mut failed_strips = Vec::new();
        for _ in 0..self.helpers_at_work {
            match self.next_answer(abort) {
                (strips, Ok(painted)) => painted.paste(&strips, self.region, out),
                (strips, Err(_)) => failed_strips.extend(strips),
            }
        }
        if failed_strips.is_empty() {
            return;
        }
        // What a failed helper has received is unknown, so the helpers are replaced.
        self.pool.helpers.clear();
        if self.progress.was_cancelled() {
            return;
        }
        // The helper has run out of memory, or could not be started. The owner works alone from now on.
        self.pool.spare_cores = || 0;
        for strip in failed_strips {
            renderer.compute_coarse_values(strip, abort);
            self.output.fill(renderer, strip, &mut out[strip.range_in(self.region)], abort);
        }
    }

    /// Waits for one helper, and passes an abort on to all of them.
    fn next_answer(&self, abort: Abort) -> Answer {
        loop {
            if abort() {
                self.progress.cancel();
            }
            if let Some(answer) = platform::receive(&self.answers, CHECK_INTERVAL) {
                return answer;
            }
        }
    }
}
