//! Lays a land's lakes over the nodes of its height field.
//!
//! A lake becomes level ground in the color of water. The rays and the graphics card then need to know nothing of it.

use std::sync::Arc;

use glam::{DVec2, Vec3};

use super::lighting::squared;
use crate::{
    base::progress::Abort,
    model::{
        land::TerrainSettings,
        stack::{Derived, Land, SourcePlan},
    },
    values::color::Rgb,
};

/// The share of a lake's color that is the sky's reflection.
const REFLECTION: f32 = 0.16;
/// The factor by which a lake is murkier than the sea. Lakes are shallow, and would otherwise hardly show.
const MURKINESS: f64 = 4.0;

/// The settings that a lake's color depends on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LakeColors {
    deep_water: Rgb,
    sky: Rgb,
    /// The rate at which light fades with depth, per unit of value.
    murkiness: f32,
}

impl LakeColors {
    /// Returns the colors of a source's lakes, or `None` if its erosion leaves none.
    pub fn of(source: &SourcePlan, settings: &TerrainSettings) -> Option<Self> {
        let murkiness = (MURKINESS * settings.height / 2.0 / settings.clarity) as f32;
        let has_lakes = source.baked().any(|(land, _)| land.has_lakes());
        has_lakes.then_some(Self { deep_water: settings.water_color, sky: settings.sky_color, murkiness })
    }
}

/// The lakes of a baked land.
pub struct Lakes {
    land: Arc<Land>,
    colors: LakeColors,
}

impl Lakes {
    /// Finds the lakes of a source whose land is baked. Returns `None` if it has none, or after an `abort`.
    pub fn of(source: &SourcePlan, colors: LakeColors, abort: Abort) -> Option<Self> {
        let land = Land::cached(source.baked().find(|(land, _)| land.has_lakes())?.0)?;
        land.derive(Derived::Lake, abort)?;
        Some(Self { land, colors })
    }

    /// Returns the value and the color of what is on top at a `uv` of the land, given those of the ground.
    pub fn cover(&self, uv: DVec2, ground: f32, color: [u8; 3]) -> (f32, [u8; 3]) {
        let Some(level) = self.land.lake_level(uv).filter(|&level| level > ground) else { return (ground, color) };
        let light = |color: [u8; 3]| squared(Vec3::from(color.map(f32::from)));
        let transmittance = (-(level - ground) * self.colors.murkiness).exp();
        let depths = light(self.colors.deep_water.0).lerp(light(color), transmittance);
        (level, depths.lerp(light(self.colors.sky.0), REFLECTION).to_array().map(|part| part.sqrt().round() as u8))
    }
}
