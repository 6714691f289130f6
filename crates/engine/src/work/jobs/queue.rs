//! The queue that decides which job starts next.

/// The urgency of a job, most urgent first. Jobs of one priority run one at a time, in the order in which they came.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Short work that a click is waiting for.
    Answer,
    Snapshot,
    /// Thumbnails, previews, plots and figures.
    Preview,
    Export,
}

impl Priority {
    pub const ALL: [Self; 4] = [Self::Answer, Self::Snapshot, Self::Preview, Self::Export];
}

/// The most jobs that run at once. It is enough that no long job holds up a short one.
const MAX_RUNNING: usize = 3;

pub struct Queue<T> {
    waiting: Vec<(Priority, T)>,
    running: Vec<Priority>,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { waiting: Vec::new(), running: Vec::new() }
    }
}

impl<T> Queue<T> {
    pub fn push(&mut self, priority: Priority, job: T) {
        let index = self.waiting.partition_point(|(earlier, _)| *earlier <= priority);
        self.waiting.insert(index, (priority, job));
    }

    /// Takes the next job that may start. It counts as running until [`Self::finish`].
    pub fn start_next(&mut self) -> Option<(Priority, T)> {
        if self.running.len() == MAX_RUNNING {
            return None;
        }
        let index = self.waiting.iter().position(|(priority, _)| !self.running.contains(priority))?;
        self.running.push(self.waiting[index].0);
        Some(self.waiting.remove(index))
    }

    /// Returns whether any job of this priority is waiting or running.
    #[cfg(any(test, feature = "testing"))]
    pub fn has_jobs(&self, priority: Priority) -> bool {
        self.running.contains(&priority) || self.waiting.iter().any(|(waiting, _)| *waiting == priority)
    }

    pub fn finish(&mut self, priority: Priority) {
        self.running.retain(|&running| running != priority);
    }
}
