//! The change from one slide to the next: keys that glide, and pictures that fade out.

use egui::{Color32, Context, Rect, Ui, UiBuilder};
use noisefield_engine::{base::geometry::smoothstep, deck::Glide, scene::Scene, work::jobs::Jobs};

use crate::app::{
    actions::action::Action,
    canvas::{
        live_view::LiveView,
        viewer::{Placements, Viewer},
    },
    document::Document,
};

/// The most pictures that fade out at once. Each has a worker, so a further one takes the faintest one's place.
const MAX_LEAVING: usize = 3;
/// The seconds for which a fade waits for the first frame of the new slide.
const MAX_WAIT_SECONDS: f64 = 4.0;

/// The changes that are under way in a player. A glide can begin while a fade goes on.
#[derive(Default)]
pub struct Transition {
    glide: Option<(Glide, Timer)>,
    /// The pictures that fade out, the newest first.
    leaving: Vec<Leaving>,
    fade: Fade,
    /// A live view whose picture has faded out. The next fade uses its worker again.
    spare: Option<LiveView>,
}

/// The progress of the latest cross-fade.
#[derive(Default, Clone, Copy)]
enum Fade {
    #[default]
    Done,
    /// The new slide has no picture yet.
    Waiting(Timer),
    Running(Timer),
}

/// A span of time, in the seconds of egui's clock.
#[derive(Clone, Copy)]
struct Timer {
    start: f64,
    seconds: f64,
}

/// An earlier slide that is still on screen.
struct Leaving {
    viewer: Viewer,
    document: Document,
    /// The share that this picture had of the screen when the latest fade began.
    share: f64,
}

impl Timer {
    fn progress(self, ctx: &Context) -> f64 {
        if self.seconds > 0.0 { ((ctx.time() - self.start) / self.seconds).min(1.0) } else { 1.0 }
    }
}

impl Transition {
    pub fn is_under_way(&self) -> bool {
        self.glide.is_some() || !self.leaving.is_empty()
    }

    /// Ends all changes at once.
    pub fn cut(&mut self) {
        self.glide = None;
        self.end_fade();
    }

    fn end_fade(&mut self) {
        self.fade = Fade::Done;
        if let Some(leaving) = self.leaving.drain(..).next() {
            self.spare = Some(leaving.viewer.live);
        }
    }

    pub fn begin_glide(&mut self, ctx: &Context, glide: Glide, seconds: f64) {
        self.glide = Some((glide, Timer { start: ctx.time(), seconds }));
    }

    /// Leaves a key to the user, who has moved its control.
    pub fn release(&mut self, key: &str) {
        if let Some((glide, _)) = &mut self.glide {
            glide.release(key);
        }
    }

    /// Starts to fade out what is on screen, which `viewer` shows of `document`. Replaces `viewer` with one for the
    /// next slide.
    pub fn begin_fade(&mut self, ctx: &Context, viewer: &mut Viewer, document: Document, seconds: f64) {
        self.glide = None;
        let share = self.arrived_share(ctx);
        if share > 0.0 {
            for leaving in &mut self.leaving {
                leaving.share *= 1.0 - share;
            }
            if self.leaving.len() == MAX_LEAVING {
                let faintest =
                    (0..MAX_LEAVING).min_by(|&a, &b| self.leaving[a].share.total_cmp(&self.leaving[b].share));
                self.spare = faintest.map(|index| self.leaving.remove(index).viewer.live);
            }
            let live = self.spare.take().unwrap_or_else(|| LiveView::start(ctx));
            let viewer = std::mem::replace(viewer, Viewer::new(live, false));
            self.leaving.insert(0, Leaving { viewer, document, share });
        }
        self.fade = Fade::Waiting(Timer { start: ctx.time(), seconds });
    }

    /// Returns the share that the slide in view has of the screen.
    fn arrived_share(&self, ctx: &Context) -> f64 {
        match self.fade {
            Fade::Done => 1.0,
            Fade::Waiting(_) => 0.0,
            Fade::Running(timer) => smoothstep(timer.progress(ctx)),
        }
    }

    /// Moves the changes on to this frame. `has_picture` says whether the slide in view has been drawn yet.
    pub fn advance(&mut self, ctx: &Context, scene: &mut Scene, has_picture: bool) {
        if self.is_under_way() {
            ctx.request_repaint();
        }
        if let Some((glide, timer)) = &self.glide {
            let progress = timer.progress(ctx);
            glide.apply(scene, progress);
            if progress == 1.0 {
                self.glide = None;
            }
        }
        if let Fade::Waiting(timer) = self.fade
            && (has_picture || ctx.time() - timer.start > MAX_WAIT_SECONDS)
        {
            self.fade = Fade::Running(Timer { start: ctx.time(), ..timer });
        }
        if self.arrived_share(ctx) == 1.0 {
            self.end_fade();
        }
    }

    /// Lays out the pictures that fade out, and lets the newest of them play on. Call it before the slide in view is
    /// laid out, so that the user's gestures reach that one.
    pub fn lay_out(&mut self, ui: &mut Ui, is_bare: bool) -> Vec<(Ui, Placements)> {
        let lay_out = |(index, Leaving { viewer, document, .. }): (usize, &mut Leaving)| {
            let mut ui = ui.new_child(UiBuilder::new().id_salt(("leaving", index)));
            document.is_playing &= index == 0;
            viewer.is_bare = is_bare;
            let (placements, actions) = viewer.interact(&mut ui, document, document.is_playing);
            for action in actions {
                if let Action::Seek(step) = action {
                    document.scene.view.step = step;
                }
            }
            (ui, placements)
        };
        self.leaving.iter_mut().enumerate().map(lay_out).collect()
    }

    /// Paints the pictures that fade out over the slide in view. `backdrop` is the color around them.
    pub fn paint(&mut self, ctx: &Context, layouts: Vec<(Ui, Placements)>, backdrop: Color32, jobs: &Jobs) {
        let arrived_share = self.arrived_share(ctx);
        let mut painted_share = arrived_share;
        for (Leaving { viewer, document, share }, (mut ui, placements)) in self.leaving.iter_mut().zip(layouts) {
            let share = *share * (1.0 - arrived_share);
            painted_share += share;
            ui.set_opacity((share / painted_share.max(1e-9)) as f32);
            let right = placements.edited.rect;
            let picture = placements.pinned.as_ref().map_or(right, |left| left.rect.union(right));
            for bar in bars_around(picture, ui.max_rect()) {
                ui.painter().rect_filled(bar, 0, backdrop);
            }
            viewer.show(&mut ui, &placements, document, document.is_playing, ["", ""], jobs);
        }
    }
}

/// Returns the four parts of `area` that lie above, below, to the left of and to the right of `picture`.
fn bars_around(picture: Rect, area: Rect) -> [Rect; 4] {
    let picture = picture.intersect(area);
    let beside = area.with_min_y(picture.top()).with_max_y(picture.bottom());
    [
        area.with_max_y(picture.top()),
        area.with_min_y(picture.bottom()),
        beside.with_max_x(picture.left()),
        beside.with_min_x(picture.right()),
    ]
}
