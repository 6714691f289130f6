//! What a file can be for, and what each purpose changes in its scene.

use super::{
    assets::Asset,
    layouts::{self, Way},
};
use crate::{
    app::editing::settle_overrides,
    export::{
        Format,
        paper::{PAPERS, millimeters_of, pixels_for},
    },
    geometry::{CANVAS_WIDTH, Size},
    scene::{Map, Mode, Sampling, Scene},
    view::MAX_SIDE,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Picture,
    Print,
    Engine,
    Animation,
    Plotter,
    Code,
    /// These two are reached from Explore and from a comparison.
    Series,
    Comparison,
}

const PRINT_DPI: f64 = 300.0;
const A4: usize = 1;

/// The choices of the dialog that are no keys of the scene.
pub struct Choices {
    pub purpose: Purpose,
    pub format: Format,
    pub(super) paper: Option<usize>,
    pub(super) keeps_shape: Option<Size>,
    pub asset: Asset,
    /// The size to go back to from a sheet's cells.
    pub(super) full_size: Size,
}

fn resize(scene: &mut Scene, size: Size) {
    scene.canvas.width = size.width.min(MAX_SIDE);
    scene.canvas.height = size.height.min(MAX_SIDE);
}

impl Purpose {
    pub const ALL: [(Self, &str); 6] = [
        (Self::Picture, "Picture"),
        (Self::Print, "Print"),
        (Self::Engine, "Game engine"),
        (Self::Animation, "Animation"),
        (Self::Plotter, "Pen plotter"),
        (Self::Code, "Code"),
    ];

    /// Starts from the studio's scene, and changes what this purpose calls for.
    pub fn begin(self, scene: &mut Scene) -> Choices {
        let full_size = scene.canvas.size();
        scene.export.clear_parts();
        scene.export.set_map(if self == Self::Engine { Map::Height } else { Map::Color });
        settle_overrides(scene);
        match self {
            Self::Series => Way::Sheet.begin(scene, full_size),
            _ => scene.export.clear_series(),
        }
        if self == Self::Comparison {
            layouts::label(scene);
        }
        // Tracks that don't loop are shown from their start.
        if self == Self::Animation && !scene.tracks.is_empty() && scene.view.period == 0 {
            scene.view.step = 0.0;
        }
        if scene.mode == Mode::Flow && scene.export.map() == Map::Color {
            scene.export.sampling = Sampling::Pixels;
        }
        scene.export.transparent &= self != Self::Engine;
        let on_paper = matches!(self, Self::Print | Self::Plotter);
        let current = |&paper: &usize| paper_size(scene, paper) == scene.canvas.size();
        let paper = on_paper.then(|| (0..PAPERS.len()).find(current));
        if paper == Some(None) {
            scene.export.dpi = PRINT_DPI;
            resize(scene, paper_size(scene, A4));
        }
        let asset = Asset::usual(scene);
        if self == Self::Engine {
            asset.begin(scene);
        }
        if self == Self::Plotter {
            // A plot has no backdrop, so its preview must have none.
            scene.flow.backdrop = 0.0;
        }
        scene.export.pen = if self == Self::Plotter { usual_pen(scene) } else { 0.0 };
        if self != Self::Print {
            scene.export.bleed = 0.0;
        }
        let format = match self {
            Self::Animation => Format::Apng,
            Self::Plotter => Format::Svg,
            _ => Format::Png,
        };
        Choices {
            purpose: self,
            format,
            paper: paper.map(|paper| paper.unwrap_or(A4)),
            keeps_shape: Some(scene.canvas.size()),
            asset,
            full_size,
        }
    }
}

pub(super) fn millimeters_per_unit(scene: &Scene) -> f64 {
    millimeters_of(scene)[0] / CANVAS_WIDTH
}

/// The scene's own, or one as wide as its lines, or a common fineliner to hatch with.
fn usual_pen(scene: &Scene) -> f64 {
    let line = (scene.flow.width * millimeters_per_unit(scene) * 20.0).round() / 20.0;
    match scene.export.pen {
        0.0 if line <= 0.8 && !scene.flow.has_many_widths() => line.max(0.05),
        0.0 => 0.4,
        own => own,
    }
}

/// The way round that the canvas is.
fn paper_size(scene: &Scene, paper: usize) -> Size {
    let [short, long] = PAPERS[paper].1;
    pixels_for(if scene.canvas.width >= scene.canvas.height { [long, short] } else { [short, long] }, scene.export.dpi)
}

impl Choices {
    /// Keeps the draft to its paper or its shape, after the edits that have led to it from `before`.
    pub fn follow(&self, before: &Scene, draft: &mut Scene) {
        let [old, new] = [before.canvas.size(), draft.canvas.size()];
        layouts::keep_room(before, draft);
        if let Some(paper) = self.paper {
            resize(draft, paper_size(draft, paper));
        } else if let Some(shape) = self.keeps_shape.filter(|_| new != old) {
            let factors = new.as_vector() / shape.as_vector();
            resize(draft, shape.scaled(if new.width == old.width { factors.y } else { factors.x }));
        }
        settle_overrides(draft);
    }
}
