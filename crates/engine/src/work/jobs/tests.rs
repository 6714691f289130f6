use std::time::Duration;

use super::{Priority::*, manual::Manual, *};
use crate::base::{error::ErrorKind, progress::Progress};

thread_local! {
    // These are global because a job captures nothing. Each job runs on its test's thread.
    static HOST: Manual = Manual::default();
    static JOBS: Jobs = Jobs::new(HOST.with(Clone::clone));
}

fn jobs() -> (Jobs, Manual) {
    (JOBS.with(Clone::clone), HOST.with(Clone::clone))
}

/// Takes `TENTHS` tenths of a second unless it is cancelled, and returns its key.
#[allow(clippy::trivially_copy_pass_by_ref)]
fn taking<const TENTHS: u32>(key: &u32, progress: &Progress) -> u32 {
    for _ in (0..TENTHS).take_while(|_| !progress.is_cancelled()) {
        jobs().1.pass(Duration::from_millis(100));
    }
    *key
}

#[test]
fn jobs_start_by_priority_and_one_of_each_at_a_time() {
    let (jobs, host) = jobs();
    let order = [Export, Export, Preview, Preview, Snapshot, Snapshot, Answer];
    let tickets: Vec<_> = order.into_iter().map(|priority| jobs.submit(priority, (), |(), _| ())).collect();
    assert_eq!(host.running(), [Export, Preview, Snapshot]);
    host.finish(Export);
    assert_eq!(host.running(), [Preview, Snapshot, Answer]);
    host.finish(Preview);
    assert_eq!(host.running(), [Snapshot, Answer, Preview]);
    let finished: Vec<_> = tickets.iter().map(|ticket| ticket.take().is_some()).collect();
    assert_eq!(finished, [true, false, true, false, false, false, false]);
}

#[test]
fn a_cancelled_job_never_runs_and_a_panic_is_an_error() {
    let (jobs, host) = jobs();
    let [cancelled, panicking] = [(); 2].map(|()| jobs.submit::<(), ()>(Export, (), |(), _| panic!("it ran")));
    cancelled.progress().cancel();
    host.finish_all();
    assert_eq!(cancelled.take().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(panicking.take().unwrap().unwrap_err().to_string(), "internal error: it ran");
}

#[test]
fn a_view_shows_its_last_value_until_the_next_and_reports_a_panic() {
    let (jobs, host) = jobs();
    let mut latest = Latest::default();
    let mut halved = |key: u32| latest.get(&jobs, &key, |key, _| key.checked_sub(1).expect("above 0") / 2).copied();
    assert_eq!(halved(9), None);
    host.finish_all();
    assert_eq!([halved(9), halved(21)], [Some(4); 2]);
    host.finish_all();
    assert_eq!([halved(21), halved(0)], [Some(10); 2]);
    host.finish_all();
    assert_eq!(halved(0), None);
    assert!(host.running().is_empty());
    assert_eq!(jobs.take_failure().unwrap().to_string(), "internal error: above 0");
}

/// The loupe's key changes like this while a heavy stream plays.
#[test]
fn slow_work_for_a_key_that_never_rests_still_shows() {
    let (jobs, host) = jobs();
    let mut latest = Latest::default();
    for step in (0..12).step_by(2) {
        latest.get(&jobs, &step, taking::<30>);
        latest.get(&jobs, &(step + 1), taking::<30>);
        host.finish_all();
    }
    assert_eq!(latest.last(), Some(&8));
}

#[test]
fn slow_work_is_cancelled_for_a_newer_key() {
    let (jobs, host) = jobs();
    let mut latest = Latest::default();
    latest.get(&jobs, &1, taking::<200>);
    for _ in 0..2 {
        latest.get(&jobs, &2, taking::<1>);
        host.finish_all();
    }
    assert_eq!(latest.get(&jobs, &2, taking::<1>), Some(&2));
    assert_eq!(jobs.now(), Duration::from_millis(400));
}

/// A dialog's preview is left like this when the gallery opens.
#[test]
fn work_for_a_view_that_is_no_longer_drawn_holds_up_nothing() {
    let (jobs, host) = jobs();
    let mut preview = Latest::default();
    let mut thumbnail = Latest::default();
    preview.get(&jobs, &1, |key, progress| {
        JOBS.with(Jobs::end_frame);
        JOBS.with(Jobs::end_frame);
        taking::<200>(key, progress)
    });
    host.finish_all();
    thumbnail.get(&jobs, &2, taking::<1>);
    host.finish_all();
    assert_eq!(thumbnail.get(&jobs, &2, taking::<1>), Some(&2));
    assert_eq!(jobs.now(), Duration::from_millis(100));
    assert_eq!(preview.get(&jobs, &1, taking::<1>), None);
}
