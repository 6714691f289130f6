//! The purposes that an exported file can have, and what each of them changes in the scene.

use noisefield_engine::{
    base::{geometry::Size, platform::IS_PAGE},
    export::{
        Format,
        paper::{PAPERS, pixels_for},
    },
    model::page::{CanvasSettings, MAX_SIDE},
    scene::{Map, Mode, Sampling, Scene},
};

use super::{
    engine_assets::Asset,
    plotter,
    series_layout::{self, SeriesLayout},
};
use crate::app::document::key_edits::apply_overrides;

/// The use that an exported file is for. It decides which formats and controls the export dialog offers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Picture,
    Print,
    Engine,
    Animation,
    Plotter,
    Code,
    /// The pictures of a series. The user reaches this purpose only from Explore.
    Series,
    /// The two sides of a comparison. The user reaches this purpose only from a comparison.
    Comparison,
    /// A film of a deck. The user reaches this purpose only from a deck.
    Slides,
}

const USUAL_PICTURE_SIZE: Size = Size::new(1920, 1080);
const PRINT_DPI: f64 = 300.0;
/// The index of A4 in [`PAPERS`].
const A4: usize = 1;

/// The choices in the export dialog that are not keys of the scene.
pub struct Choices {
    pub purpose: Purpose,
    pub format: Format,
    /// The index of the paper in [`PAPERS`], or `None` for a custom size.
    pub paper: Option<usize>,
    /// A size whose aspect ratio the canvas keeps when its width or height is edited.
    pub locked_shape: Option<Size>,
    pub asset: Asset,
    /// The canvas of the drawing that the user chose in the studio.
    pub chosen_canvas: CanvasSettings,
    /// Whether a page of another shape gets a new drawing, and not the chosen one.
    pub redraws: bool,
    /// The size of the picture by itself. It is restored when the user leaves a sheet, whose cells are smaller.
    pub full_size: Size,
}

impl Purpose {
    /// The purposes that any scene offers, with their labels, in the order of the enum.
    pub const ALL: [(Self, &str); 6] = [
        (Self::Picture, "Picture"),
        (Self::Print, "Print"),
        (Self::Engine, "Game engine"),
        (Self::Animation, "Animation"),
        (Self::Plotter, "Pen plotter"),
        (Self::Code, "Code"),
    ];

    /// Says what can be written for this purpose.
    pub fn help(self) -> &'static str {
        match self {
            Self::Picture | Self::Series | Self::Comparison => "A PNG, JPEG or WebP for a screen, such as a wallpaper.",
            Self::Print => "A PNG, TIFF, JPEG or PDF at the size of a paper, such as a poster.",
            Self::Engine => {
                "Height maps, normal maps, materials, meshes and volumes, for Unity, Unreal, Godot or Blender."
            }
            Self::Animation | Self::Slides => {
                "A video or a loop, as APNG, GIF, MP4, WebM or ProRes, or as numbered frames."
            }
            Self::Plotter => "An SVG or a PDF of paths, with one layer for each pen.",
            Self::Code => {
                "The same noise as a shader in GLSL, HLSL or WGSL, in Python, JavaScript or Rust, or as a p5 sketch."
            }
        }
    }

    /// Returns the purpose whose page has the control for a key of `[export]`, if one has.
    pub fn with_control(key: &str) -> Option<Self> {
        Some(match key.strip_prefix("export.")? {
            "transparent" | "scene" => Self::Picture,
            "dpi" | "bleed" => Self::Print,
            "pen" => Self::Plotter,
            "frames" | "fps" | "sheet" | "gap" | "labels" | "captions" => Self::Animation,
            // Explore sets these two, and only the command line writes a single tile.
            "vary" | "picks" | "tile" => return None,
            _ => Self::Engine,
        })
    }

    /// Changes a copy of the studio's scene as this purpose needs, and returns the dialog's initial choices.
    pub fn prepare(self, scene: &mut Scene) -> Choices {
        let full_size = scene.canvas.size();
        let chosen_canvas = scene.canvas.clone();
        // The default canvas suits the window, and is too small for a picture that is kept.
        if matches!(self, Self::Picture | Self::Slides) && full_size == CanvasSettings::default().size() {
            scene.canvas.resize(USUAL_PICTURE_SIZE);
        }
        scene.export.clear_parts();
        scene.export.set_map(if self == Self::Engine { Map::Height } else { Map::Color });
        apply_overrides(scene);
        match self {
            Self::Series => SeriesLayout::Sheet.prepare(scene, full_size),
            _ => scene.export.clear_series(),
        }
        if self == Self::Comparison {
            series_layout::add_labels_and_gaps(scene);
        }
        // An animation of tracks that don't loop begins at their first step.
        if self == Self::Animation && !scene.tracks.is_empty() && scene.view.period == 0 {
            scene.view.step = 0.0;
        }
        if scene.mode == Mode::Flow && scene.map() == Map::Color {
            scene.export.sampling = Sampling::Pixels;
        }
        scene.export.transparent &= self != Self::Engine;
        let mut paper = None;
        if matches!(self, Self::Print | Self::Plotter) {
            paper = (0..PAPERS.len()).find(|&index| paper_size(scene, index) == scene.canvas.size());
            if paper.is_none() {
                paper = Some(A4);
                scene.export.dpi = PRINT_DPI;
                scene.canvas.resize(paper_size(scene, A4));
            }
        }
        let asset = Asset::default_for(scene);
        if self == Self::Engine {
            asset.prepare(scene);
        }
        if self == Self::Plotter {
            plotter::prepare(scene);
        } else {
            scene.export.pen = 0.0;
        }
        if self != Self::Print {
            scene.export.bleed = 0.0;
        }
        let format = match self {
            Self::Animation => Format::Apng,
            Self::Slides if IS_PAGE => Format::Apng,
            Self::Slides => Format::Mp4,
            Self::Plotter => Format::Svg,
            _ => Format::Png,
        };
        Choices {
            purpose: self,
            format,
            paper,
            locked_shape: Some(scene.canvas.size()),
            asset,
            full_size,
            chosen_canvas,
            redraws: matches!(self, Self::Engine | Self::Slides),
        }
    }
}

/// Returns a paper's size in pixels, in the same orientation as the canvas.
fn paper_size(scene: &Scene, paper: usize) -> Size {
    let [short, long] = PAPERS[paper].1;
    let sides = if scene.canvas.width >= scene.canvas.height { [long, short] } else { [short, long] };
    within_limits(pixels_for(sides, scene.export.dpi))
}

fn within_limits(size: Size) -> Size {
    Size::new(size.width.min(MAX_SIDE), size.height.min(MAX_SIDE))
}

impl Choices {
    /// Makes `draft` keep its paper size or its locked aspect ratio, and the chosen drawing, after the edits that led to
    /// it from `before`.
    pub fn constrain(&self, before: &Scene, draft: &mut Scene) {
        let [old, new] = [before.canvas.size(), draft.canvas.size()];
        series_layout::fit_grid_to_series(before, draft);
        let size = match (self.paper, self.locked_shape) {
            (Some(paper), _) => paper_size(draft, paper),
            (None, Some(shape)) if new != old => {
                let factors = new.as_vector() / shape.as_vector();
                within_limits(shape.scaled(if new.width == old.width { factors.y } else { factors.x }))
            }
            (None, _) => new,
        };
        // Tiles, faces and volumes have a drawing of their own, whatever their shape.
        let is_own_drawing = draft.export.tile_grid().is_some() || draft.export.faces || self.asset == Asset::Volume;
        if is_own_drawing || self.redraws && !self.chosen_canvas.has_shape_of(size) {
            draft.canvas.reshape(size);
        } else {
            draft.canvas =
                CanvasSettings { samples: draft.canvas.samples, fit: draft.canvas.fit, ..self.chosen_canvas };
            draft.canvas.resize(size);
        }
        apply_overrides(draft);
    }
}
