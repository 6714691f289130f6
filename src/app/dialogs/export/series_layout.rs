//! The layouts in which a series can be written, and the settings that each starts with.

use noisefield_engine::{
    base::geometry::Size,
    export::{Format, Series},
    scene::{ExportSettings, Scene},
};

const DEFAULT_GAP: usize = 12;
const DEFAULT_CELL: Size = Size::new(480, 480);
const FLIPBOOK_CELL: Size = Size::new(256, 256);
/// The frame rate for a film of unrelated pictures, each of which needs time to be seen.
const SLIDESHOW_FPS: f64 = 4.0;

/// The form in which a series is written: as one film, as numbered files, or as one sheet of cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SeriesLayout {
    Film,
    Numbered,
    Sheet,
}

impl SeriesLayout {
    pub const ALL: [Self; 3] = [Self::Film, Self::Numbered, Self::Sheet];

    /// Returns the layout that a scene's export settings and a format amount to.
    pub fn of(scene: &Scene, format: Format) -> Self {
        match scene.export.sheet_grid() {
            Some(_) => Self::Sheet,
            None if format.abilities().is_animated => Self::Film,
            None => Self::Numbered,
        }
    }

    /// Gives the scene the initial settings of this layout. `size` is the size of the scene's picture by itself.
    pub fn prepare(self, scene: &mut Scene, size: Size) {
        let is_varied = !scene.export.vary.is_empty();
        scene.export =
            ExportSettings { sheet: [0.0; 2], gap: 0, labels: false, captions: false, ..scene.export.clone() };
        let size = match self {
            Self::Sheet => size.fitted_in(if is_varied { DEFAULT_CELL } else { FLIPBOOK_CELL }),
            Self::Film | Self::Numbered => size,
        };
        scene.canvas.resize(size);
        match (self, is_varied) {
            (Self::Film, true) => {
                scene.export.fps = SLIDESHOW_FPS;
                scene.export.captions = true;
            }
            (Self::Sheet, true) => {
                scene.export.sheet = Series::of(scene).map_or([1; 2], |series| series.grid()).map(|count| count as f64);
                add_labels_and_gaps(scene);
            }
            (Self::Sheet, false) => {
                scene.export.sheet = [8.0; 2];
                scene.export.frames = 0;
            }
            _ => {}
        }
    }
}

/// Turns on the labels and the gaps that make a sheet easy for people to read.
pub fn add_labels_and_gaps(scene: &mut Scene) {
    scene.export.gap = DEFAULT_GAP;
    scene.export.labels = true;
}

/// Keeps a cell for each picture of a varied series. If the user has changed the sheet's columns since `before`, it
/// adjusts the rows, and if only the rows, it adjusts the columns.
pub fn fit_grid_to_series(before: &Scene, draft: &mut Scene) {
    if let Some(([columns, rows], [old_columns, old_rows])) = draft.export.sheet_grid().zip(before.export.sheet_grid())
        && [columns, rows] != [old_columns, old_rows]
        && let Ok(series @ Series::Varied { .. }) = Series::of(draft)
    {
        let count = series.count() as usize;
        let grid =
            if columns == old_columns { [count.div_ceil(rows), rows] } else { [columns, count.div_ceil(columns)] };
        draft.export.sheet = grid.map(|count| count as f64);
    }
}
