//! The states of the live loop.
//!
//! A request goes through up to three passes, and each pass gives a better picture than the one before:
//!
//! 1. The **draft** pass has nearly exact values, and is as coarse as it must be to arrive in time. Its values get
//!    coarse before its pixels do.
//! 2. The **exact** pass has exact values at full size, with one sample for each pixel.
//! 3. The **smooth** pass has all the samples that the scene asks for.
//!
//! [`Next`] is the state of the loop. Each tick works on one pass, and these events change the state:
//!
//! | Event | New state |
//! |---|---|
//! | A request is posted, in any state. | `Draft`, or `Exact` if it wants no draft |
//! | A tick begins in `ExactAfterRest` or in `SmoothAfterRest`. | `Exact` or `Smooth` |
//! | A tick gives no frame, or a frame with only part of its ink. | unchanged, so the pass goes on |
//! | A pass ends with a frame that is [`Quality::Approximate`]. | `ExactAfterRest` |
//! | A pass ends with a frame that is [`Quality::Unsmoothed`]. | `SmoothAfterRest` |
//! | A pass ends with a frame that is [`Quality::Final`]. | `Nothing` |
//!
//! A pass is therefore skipped if an earlier one has already given its picture. A request for a terrain's maps goes
//! through the first two passes, and each gives maps in place of a frame.
//!
//! Two more states outlive a tick. [`RequestState`] says whether the user still waits for a first frame, and
//! [`InkMethod`] says whether a draft starts with the real ink or with a sketch of it.

use serde::{Deserialize, Serialize};

/// The state of the loop: what its next tick does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Next {
    /// The loop is idle until a request is posted.
    Nothing,
    /// The draft pass begins or goes on.
    Draft,
    /// The exact pass begins. The caller should first wait for the user to stop editing.
    ExactAfterRest,
    /// The exact pass goes on.
    Exact,
    /// The smooth pass begins. The caller should first wait for the user to stop editing.
    SmoothAfterRest,
    /// The smooth pass goes on.
    Smooth,
}

/// The pass that a tick works on. The module's comment describes each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    Draft,
    Exact,
    Smooth,
}

/// Whether the current request has had a frame, and if not, what the user is waiting to see.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RequestState {
    /// An edit has had no frame yet. It came with this request, or with one that this request replaced.
    NewEdit,
    /// The request has had no frame yet, but is no edit. Usually only the playhead has moved.
    NewStep,
    /// The request has had a frame, so all further work on it stops at once for a newer edit.
    Shown,
}

/// How the draft of an edit gets its ink.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InkMethod {
    /// The real ink is tried first, and a sketch is the fallback.
    Real,
    /// A sketch is drawn at once, because the last replay was too slow to follow the user's edits. For trails this lasts
    /// until the real ink shows, and for lines until they are traced in time.
    Sketch,
}

/// The ink that a frame shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FrameInk {
    /// A quick stand-in for ink that is too slow to replay.
    Sketch,
    /// The real ink, as far as it has been laid.
    Partial,
    /// The real ink, all of it. A picture that has no flow counts as complete too.
    Complete,
}

/// How close a frame is to the picture that was requested, apart from ink that is still being laid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    /// The frame is too small, or has draft values, a coarse land or a sketch.
    Approximate,
    /// The frame is exact, except that the scene asks for more samples.
    Unsmoothed,
    /// The frame is the requested picture.
    Final,
}
