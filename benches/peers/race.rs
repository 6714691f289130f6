//! Lets contestants take turns at the same work, and prints their speeds.

use std::time::Instant;

use crate::common::seconds;

/// The time for which the contestants of one case take turns.
const CASE_SECONDS: f64 = 3.5;

/// A name, and a function that does the work once and returns its seconds. If several share a name, the best counts.
pub type Contestant<'a> = (&'static str, Box<dyn FnMut() -> f64 + 'a>);

/// Returns a contestant that does `work` on this thread.
pub fn timed<'a>(name: &'static str, mut work: impl FnMut() + 'a) -> Vec<Contestant<'a>> {
    vec![(name, Box::new(move || seconds(&mut work)))]
}

/// Prints millions of items a second, and last the first contestant's speed over that of the best other one.
pub fn race(case: &str, items: usize, teams: Vec<Vec<Contestant>>) {
    let mut contestants: Vec<_> = teams.into_iter().flatten().collect();
    // The first run of all also allocates, and starts a stream.
    for (_, run) in &mut contestants {
        run();
    }
    let mut best = Vec::<(&str, f64)>::new();
    let started = Instant::now();
    while started.elapsed().as_secs_f64() < CASE_SECONDS {
        for (name, run) in &mut contestants {
            // The first run brings the contestant's memory back into cache.
            let speed = items as f64 / run().min(run()) / 1e6;
            match best.iter_mut().find(|(known, _)| known == name) {
                Some((_, record)) => *record = record.max(speed),
                None => best.push((name, speed)),
            }
        }
    }
    let figures: Vec<String> = best.iter().map(|(name, speed)| format!("{name} {speed:.1}")).collect();
    let rival = best[1..].iter().max_by(|a, b| a.1.total_cmp(&b.1));
    let ratio = rival.map(|(name, speed)| format!("; over {name}: {:.2}x", best[0].1 / speed));
    println!("{case:<18} {} M/s{}", figures.join(", "), ratio.unwrap_or_default());
}
