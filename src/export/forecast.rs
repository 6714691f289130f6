//! How long an export will take, and how large it will be.

use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};

use crate::progress::Progress;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub seconds: Option<f64>,
    pub bytes: Option<u64>,
}

impl Estimate {
    /// Such as "2 h 5 min".
    pub fn time(self) -> Option<String> {
        let seconds = self.seconds?.ceil() as u64;
        Some(match seconds {
            ..90 => format!("{} s", seconds.max(1)),
            90..3570 => format!("{} min", (seconds + 30) / 60),
            3570..172_800 => format!("{} h {} min", (seconds + 30) / 3600, (seconds + 30) / 60 % 60),
            _ => format!("{} days", (seconds + 43_200) / 86_400),
        })
    }

    /// To two digits, such as "1.2 GB".
    pub fn size(self) -> Option<String> {
        let bytes = self.bytes?.max(1000) as f64;
        let unit = 10f64.powf(bytes.log10().floor() - 1.0);
        let rounded = (bytes / unit).round() * unit;
        let thousands = (rounded.log10() as usize / 3).min(4);
        Some(format!("{} {}", rounded / 1000f64.powi(thousands as i32), ["", "kB", "MB", "GB", "TB"][thousands]))
    }
}

/// As it reads beside a progress bar.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = self.time().map(|time| format!("{time} left"));
        let size = self.size().map(|size| format!("about {size}"));
        f.write_str(&[time, size].into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// Watches an export. The pace is that of the later half or more of its time, so a slow start is forgotten.
#[derive(Debug, Default)]
pub struct Forecast {
    /// The first sign of progress, and two later readings, of which the second is twice as far from the first.
    readings: Option<[Reading; 3]>,
}

#[derive(Debug, Clone, Copy)]
struct Reading {
    time: Duration,
    fraction: f64,
}

impl Forecast {
    /// `now` is the time since any fixed moment.
    pub fn update(&mut self, now: Duration, progress: &Progress) -> Estimate {
        const LEAST_WATCHED: Duration = Duration::from_secs(1);
        let latest = Reading { time: now, fraction: progress.fraction() };
        if latest.fraction == 0.0 {
            return Estimate::default();
        }
        let [first, older, newer] = self.readings.get_or_insert([latest; 3]);
        let watched = |reading: &Reading| reading.time.saturating_sub(first.time);
        if watched(&latest) >= LEAST_WATCHED.max(2 * watched(newer)) && latest.fraction > newer.fraction {
            *older = std::mem::replace(newer, latest);
        }
        let pace = (latest.fraction - older.fraction) / now.saturating_sub(older.time).as_secs_f64();
        let is_known = watched(&latest) >= LEAST_WATCHED && pace > 0.0;
        Estimate { seconds: is_known.then(|| (1.0 - latest.fraction) / pace), bytes: progress.expected_bytes() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(seconds: u64, fraction_at: impl Fn(f64) -> f64) -> String {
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
        assert_eq!(after(0, |seconds| seconds / 9000.0), "");
        assert_eq!(after(2, |seconds| seconds / 9000.0), "2 h 30 min left, about 1.2 GB");
    }

    #[test]
    fn a_slow_start_is_forgotten() {
        let slow_start = |seconds: f64| if seconds < 4.0 { seconds / 1e5 } else { seconds / 640.0 };
        assert!(after(40, slow_start).starts_with("10 min left"));
    }

    #[test]
    fn sizes_have_two_digits() {
        let size = |bytes| Estimate { seconds: None, bytes: Some(bytes) }.size().unwrap();
        assert_eq!([size(12), size(34_560), size(999_000), size(7_250_001)], ["1 kB", "35 kB", "1 MB", "7.3 MB"]);
    }
}
