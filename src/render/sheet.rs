//! A flow's particles and ink, brought from the last picture to the next by the shortest way.

use rayon::prelude::*;

use crate::{
    flow::{Abort, Field, FlowSetup, InkLayer, Particles, Style, lines},
    geometry::{Region, Size},
};

/// What an edit does to fading trails.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edits {
    /// They are drawn again from the start.
    Replay,
    /// The running particles go on in the new field. In time they settle into what a replay draws.
    Bend,
}

#[derive(Default)]
pub struct Sheet {
    ink: InkLayer,
    run: Option<Run>,
}

struct Run {
    work: Work,
    size: Size,
    region: Region,
    /// The step at which it started, and the one to reach.
    start: i64,
    goal: i64,
    /// The step from which on it is what a replay draws.
    true_from: i64,
    /// Whether a step was cut short.
    is_torn: bool,
}

enum Work {
    Trails(Particles),
    Lines { field: Field, are_drawn: bool },
}

/// The first step that has a bearing on the picture at `goal`.
fn first_step(setup: &FlowSetup, goal: i64) -> i64 {
    if setup.settings.is_stream() { Particles::earliest_cause(setup, goal - i64::from(setup.settings.fade)) } else { 0 }
}

impl Sheet {
    /// `edit` is `None` if only the goal or the region has changed since the last call.
    pub fn aim(&mut self, setup: FlowSetup, edit: Option<Edits>, goal: i64, size: Size, region: Region) {
        let first = first_step(&setup, goal);
        if let Some(run) = self.run.as_mut().filter(|run| run.size == size && run.region == region && !run.is_torn) {
            match (&mut run.work, edit) {
                (Work::Lines { .. }, None) if setup.view.z_at(goal) == setup.view.z_at(run.goal) => return,
                (Work::Trails(particles), None) if (first..=goal).contains(&particles.next_step()) => {
                    run.goal = goal;
                    return;
                }
                (Work::Trails(particles), Some(Edits::Bend))
                    if setup.settings.is_stream()
                        && particles.field().setup().settings.is_stream()
                        && (first..=goal).contains(&particles.next_step()) =>
                {
                    run.goal = goal;
                    run.true_from = goal + (goal - first);
                    self.ink.set_pen(&setup, size);
                    particles.bend(setup);
                    return;
                }
                _ => {}
            }
        }
        self.restart(setup, goal, size, region);
    }

    pub fn settle(&mut self) {
        if let Some(Run { work: Work::Trails(particles), goal, size, region, .. }) =
            self.run.take_if(|run| run.goal < run.true_from)
        {
            self.restart(particles.field().setup().clone(), goal, size, region);
        }
    }

    fn restart(&mut self, setup: FlowSetup, goal: i64, size: Size, region: Region) {
        self.run = None;
        self.ink.cover(region);
        self.ink.set_pen(&setup, size);
        let start = first_step(&setup, goal);
        let work = match setup.settings.style {
            Style::Trails => {
                self.ink.wipe();
                Work::Trails(Particles::new(setup, start))
            }
            Style::Lines => Work::Lines { field: Field::new(setup, goal), are_drawn: false },
        };
        self.run = Some(Run { work, size, region, start, goal, true_from: i64::MIN, is_torn: false });
    }

    pub fn advance(&mut self, pause: &mut dyn FnMut(f64) -> bool, abort: Abort) -> bool {
        let Some(run) = &mut self.run else { return true };
        match &mut run.work {
            Work::Lines { are_drawn: true, .. } => {}
            Work::Lines { field, are_drawn } => {
                // Tracing takes one thread, so the others wipe meanwhile.
                let (lines, ()) = rayon::join(|| lines::trace(field, abort), || self.ink.wipe());
                draw_lines(&lines, &mut self.ink, abort);
                *are_drawn = true;
                run.is_torn = abort();
            }
            Work::Trails(particles) => {
                let fade = i64::from(particles.field().setup().settings.fade);
                while particles.next_step() < run.goal && !run.is_torn {
                    // Strokes that will have faded by the goal need not be laid.
                    let shows = fade == 0 || particles.next_step() >= run.goal - fade;
                    self.ink.age();
                    particles.step(shows.then_some(&mut self.ink), abort);
                    run.is_torn = abort();
                    let progress = (particles.next_step() - run.start) as f64 / (run.goal - run.start) as f64;
                    if pause(progress) && particles.next_step() < run.goal {
                        return false;
                    }
                }
            }
        }
        !run.is_torn
    }

    pub fn ink(&self) -> Option<&InkLayer> {
        self.run.as_ref().map(|_| &self.ink)
    }

    pub fn field(&self) -> Option<&Field> {
        self.run.as_ref().map(|run| match &run.work {
            Work::Trails(particles) => particles.field(),
            Work::Lines { field, .. } => field,
        })
    }
}

fn draw_lines(lines: &[lines::Streamline], ink: &mut InkLayer, abort: Abort) {
    const LINES_PER_TASK: usize = 32;
    for wave in lines.chunks(16 * LINES_PER_TASK).take_while(|_| !abort()) {
        let tasks = wave.par_chunks(LINES_PER_TASK);
        let bins = ink.empty_bins(tasks.len());
        tasks
            .zip(bins)
            .for_each(|(lines, bins)| bins.add(&lines.iter().flat_map(lines::Streamline::strokes).collect::<Vec<_>>()));
        ink.draw_bins(abort);
    }
}
