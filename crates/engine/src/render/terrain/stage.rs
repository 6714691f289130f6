//! The renderer's cache of a terrain: its height field, and the maps that are made from that.

use std::sync::Arc;

use super::{HeightField, HeightFieldInputs, TerrainMaps};
use crate::{base::progress::Abort, model::source::Source};

/// The last height field that was baked. It is absent or complete, because an aborted one is dropped.
#[derive(Default)]
pub struct TerrainStage {
    pub field: Option<Arc<HeightField>>,
    maps: Option<Arc<TerrainMaps>>,
}

impl TerrainStage {
    /// Returns the resolution at which `inputs` have to be baked, or `None` if the cached field will do.
    ///
    /// A draft keeps a field that is finer than `cells`, if that needs no new heights.
    pub fn cells_to_bake(&self, inputs: &HeightFieldInputs, cells: [usize; 2], is_draft: bool) -> Option<[usize; 2]> {
        let Some(field) = &self.field else { return Some(cells) };
        let may_keep_resolution = field.cells == cells || is_draft && field.cells[0] > cells[0];
        if may_keep_resolution && field.inputs == *inputs {
            None
        } else if may_keep_resolution && field.is_quick_to_recolor(inputs) {
            Some(field.cells)
        } else {
            Some(cells)
        }
    }

    /// Bakes a height field as [`HeightField::bake`] does, from the cached one. Returns `false` after an `abort`.
    pub fn bake(
        &mut self,
        inputs: HeightFieldInputs,
        source: Arc<dyn Source>,
        cells: [usize; 2],
        caches_layers: bool,
        abort: Abort,
    ) -> bool {
        self.maps = None;
        let old = self.field.take().and_then(Arc::into_inner);
        let field = HeightField::bake(old, inputs, source, cells, caches_layers, abort);
        if abort() {
            return false;
        }
        self.field = Some(Arc::new(field));
        true
    }

    /// Returns the maps of the height field, if there is one. They are the same `Arc` until the field changes.
    pub fn maps(&mut self) -> Option<Arc<TerrainMaps>> {
        let field = self.field.as_ref()?;
        Some(self.maps.get_or_insert_with(|| Arc::new(TerrainMaps::of(field))).clone())
    }
}
