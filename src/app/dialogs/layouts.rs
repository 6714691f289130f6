//! The ways to write a series, and what each starts with.

use crate::{
    export::{Format, Series},
    geometry::Size,
    scene::{ExportSettings, Scene},
};

const USUAL_GAP: usize = 12;
const USUAL_CELL: Size = Size::new(480, 480);
const FLIPBOOK_CELL: Size = Size::new(256, 256);
/// Pictures that don't lead into one another need time to be seen.
const SLIDESHOW_FPS: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Film,
    Numbered,
    Sheet,
}

impl Way {
    pub const ALL: [Self; 3] = [Self::Film, Self::Numbered, Self::Sheet];

    pub fn of(scene: &Scene, format: Format) -> Self {
        match scene.export.grid() {
            Some(_) => Self::Sheet,
            None if format.abilities().is_animated => Self::Film,
            None => Self::Numbered,
        }
    }

    /// `size` is that of the scene's picture by itself.
    pub fn begin(self, scene: &mut Scene, size: Size) {
        let is_varied = !scene.export.vary.is_empty();
        scene.export = ExportSettings { sheet: [0.0; 2], gap: 0, labels: false, ..scene.export.clone() };
        let size = match self {
            Self::Sheet => size.fitted_in(if is_varied { USUAL_CELL } else { FLIPBOOK_CELL }),
            Self::Film | Self::Numbered => size,
        };
        scene.canvas.width = size.width;
        scene.canvas.height = size.height;
        match (self, is_varied) {
            (Self::Film, true) => scene.export.fps = SLIDESHOW_FPS,
            (Self::Sheet, true) => {
                scene.export.sheet = Series::of(scene).map_or([1; 2], |series| series.grid()).map(|count| count as f64);
                label(scene);
            }
            (Self::Sheet, false) => {
                scene.export.sheet = [8.0; 2];
                scene.export.frames = 0;
            }
            _ => {}
        }
    }
}

/// As a sheet for people has it.
pub fn label(scene: &mut Scene) {
    scene.export.gap = USUAL_GAP;
    scene.export.labels = true;
}

/// A sheet of a series gets as many rows as its new columns call for, or the other way round.
pub fn keep_room(before: &Scene, draft: &mut Scene) {
    if let Some(([columns, rows], [old_columns, old_rows])) = draft.export.grid().zip(before.export.grid())
        && [columns, rows] != [old_columns, old_rows]
        && let Ok(series @ Series::Varied { .. }) = Series::of(draft)
    {
        let count = series.count() as usize;
        let grid =
            if columns == old_columns { [count.div_ceil(rows), rows] } else { [columns, count.div_ceil(columns)] };
        draft.export.sheet = grid.map(|count| count as f64);
    }
}
