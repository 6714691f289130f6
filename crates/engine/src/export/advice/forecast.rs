//! How long an export will take, and how large it will be.

use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};

use crate::base::progress::Progress;

/// The time that an export still needs and the size of its files, as far as they are known.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub seconds: Option<f64>,
    pub bytes: Option<u64>,
}

impl Estimate {
    /// Returns the time as text, such as "2 h 5 min".
    pub fn time(self) -> Option<String> {
        let seconds = self.seconds?.ceil() as u64;
        Some(match seconds {
            ..90 => format!("{} s", seconds.max(1)),
            90..3570 => format!("{} min", (seconds + 30) / 60),
            3570..172_800 => format!("{} h {} min", (seconds + 30) / 3600, (seconds + 30) / 60 % 60),
            _ => format!("{} days", (seconds + 43_200) / 86_400),
        })
    }

    /// Returns the size as text with two significant digits, such as "1.2 GB".
    pub fn size(self) -> Option<String> {
        let bytes = self.bytes?.max(1000) as f64;
        let unit = 10f64.powf(bytes.log10().floor() - 1.0);
        let rounded = (bytes / unit).round() * unit;
        let thousands = (rounded.log10() as usize / 3).min(4);
        Some(format!("{} {}", rounded / 1000f64.powi(thousands as i32), ["", "kB", "MB", "GB", "TB"][thousands]))
    }
}

/// Writes the estimate as it appears beside a progress bar.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = self.time().map(|time| format!("{time} left"));
        let size = self.size().map(|size| format!("about {size}"));
        f.write_str(&[time, size].into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// Estimates the rest of an export from its progress. The pace is measured over at least the later half of the time so
/// far, so a slow start is forgotten.
#[derive(Debug, Default)]
pub struct Forecast {
    /// The first sign of progress, and two later readings. The newer is at least twice as long after the first as the
    /// older is.
    readings: Option<[Reading; 3]>,
}

/// The fraction of the work that was done at one time.
#[derive(Debug, Clone, Copy)]
struct Reading {
    time: Duration,
    fraction: f64,
}

impl Forecast {
    /// Takes a reading, and returns the new estimate. `now` is the time since any fixed moment.
    pub fn update(&mut self, now: Duration, progress: &Progress) -> Estimate {
        const MIN_WATCH_TIME: Duration = Duration::from_secs(1);
        let latest = Reading { time: now, fraction: progress.fraction() };
        if latest.fraction == 0.0 {
            return Estimate::default();
        }
        let [first, older, newer] = self.readings.get_or_insert([latest; 3]);
        let watched = |reading: &Reading| reading.time.saturating_sub(first.time);
        if watched(&latest) >= MIN_WATCH_TIME.max(2 * watched(newer)) && latest.fraction > newer.fraction {
            *older = *newer;
            *newer = latest;
        }
        let pace = (latest.fraction - older.fraction) / now.saturating_sub(older.time).as_secs_f64();
        let is_known = watched(&latest) >= MIN_WATCH_TIME && pace > 0.0;
        Estimate { seconds: is_known.then(|| (1.0 - latest.fraction) / pace), bytes: progress.expected_bytes() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the estimate after watching an export for `seconds`.
    fn estimate_after(seconds: u64, fraction_at: impl Fn(f64) -> f64) -> String {
        let mut forecast = Forecast::default();
        let progress = Progress::default();
        progress.expect_bytes(1_249_000_000);
        let readings = (0..=10 * seconds).map(|tenths| {
            progress.report(fraction_at(tenths as f64 / 10.0));
            forecast.update(Duration::from_millis(100 * tenths), &progress).to_string()
        });
        readings.collect::<Vec<_>>().pop().unwrap()
    }

    #[test]
    fn a_render_of_hours_says_so_within_seconds() {
        assert_eq!(estimate_after(0, |seconds| seconds / 9000.0), "");
        assert_eq!(estimate_after(2, |seconds| seconds / 9000.0), "2 h 30 min left, about 1.2 GB");
    }

    #[test]
    fn a_slow_start_is_forgotten() {
        let slow_start = |seconds: f64| if seconds < 4.0 { seconds / 1e5 } else { seconds / 640.0 };
        assert!(estimate_after(40, slow_start).starts_with("10 min left"));
    }

    #[test]
    fn sizes_have_two_digits() {
        let size = |bytes| Estimate { seconds: None, bytes: Some(bytes) }.size().unwrap();
        assert_eq!([size(12), size(34_560), size(999_000), size(7_250_001)], ["1 kB", "35 kB", "1 MB", "7.3 MB"]);
    }
}
