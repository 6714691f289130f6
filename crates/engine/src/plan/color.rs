//! The inputs of the last stage, which turns values and ink into pixels.

use crate::{
    model::{
        land::TerrainSettings,
        noise::Tolerance,
        planet::PlanetSettings,
        stack::{Blend, Kind, LayerId},
    },
    scene::{ColorSettings, Mode, Normals, Scene, Variant},
    values::color::{Palette, Rgb, Rgba, Stop},
};

/// The way in which a picture's values become colors.
#[derive(Debug, Clone, PartialEq)]
pub enum ColorPlan {
    Texture(TextureColors),
    Planet(PlanetColors),
    Normals(NormalsPlan),
    Terrain(TerrainColors),
}

/// The inputs for coloring a terrain in perspective.
#[derive(Debug, Clone, PartialEq)]
pub struct TerrainColors {
    /// The colors of the ground, before any light falls on it.
    pub ground: TextureColors,
    pub settings: TerrainSettings,
    /// Whether the land repeats, out to the horizon.
    pub tiles: bool,
}

/// The inputs for coloring a texture, or the backdrop of a flow.
#[derive(Debug, Clone, PartialEq)]
pub struct TextureColors {
    pub settings: ColorSettings,
    /// The opacity of the texture on the paper, from 0 to 1.
    pub strength: f32,
    /// The paper beneath the texture. It is used only if there is ink above.
    pub paper: Paper,
    pub paints: Vec<PaintPlan>,
}

/// The inputs for one layer that paints.
#[derive(Debug, Clone, PartialEq)]
pub struct PaintPlan {
    pub layer_id: LayerId,
    /// The layer's palette, or `None` if it paints an image's own colors.
    pub palette: Option<Palette>,
    /// Whether the paint lies above the lighting and the ink.
    pub is_above: bool,
    /// Whether the paint only brightens what lies beneath it.
    pub is_light: bool,
}

/// The background of a flow.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Paper {
    Clear,
    Solid(Rgb),
}

/// The inputs for coloring a planet.
#[derive(Debug, Clone, PartialEq)]
pub struct PlanetColors {
    pub settings: PlanetSettings,
    pub dither: bool,
    pub star_seed: u32,
    pub paints: Vec<PaintPlan>,
    /// Whether the paints beneath the light are all that is drawn, on a clear ground.
    pub is_paint_alone: bool,
}

/// The inputs for a normal map.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NormalsPlan {
    /// The factor that the slopes are multiplied by.
    pub strength: f32,
    /// Whether green points up, as in OpenGL, or down, as in DirectX.
    pub is_green_up: bool,
}

impl ColorPlan {
    /// Returns whether the pixels depend on the source's values. Only ink on bare paper does not.
    pub fn shows_values(&self) -> bool {
        !matches!(self, Self::Texture(colors) if colors.strength == 0.0 && colors.paints.is_empty())
    }

    /// Returns the error in the values that keeps a picture within two levels of the exact one, as a root mean square.
    /// Returns `None` if the values must be exact.
    pub(super) fn tolerance(&self) -> Option<Tolerance> {
        /// The allowed error, as a fraction of the range of values that a palette spans.
        const FRACTION: f64 = 1.0 / 500.0;
        let (span, keeps_slopes) = match self {
            Self::Texture(TextureColors { settings, .. }) => {
                // An error moves the edges of bands and contours, where it shows more. A contour has two sharp edges.
                let sharpness = ((1 + settings.bands) as f64).sqrt() + settings.contours as f64;
                ((settings.range[1] - settings.range[0]).abs() / sharpness, settings.relief > 0.0)
            }
            Self::Planet(PlanetColors { settings, .. }) => {
                (settings.peaks.min(settings.depths) / ((1 + settings.bands) as f64).sqrt(), settings.relief > 0.0)
            }
            Self::Normals(_) | Self::Terrain(_) => return None,
        };
        Some(Tolerance { value: (FRACTION * span) as f32, keeps_slopes, is_enlarged: false })
    }

    /// Returns whether colors are dithered when they are rounded to bytes.
    pub fn dithers(&self) -> bool {
        match self {
            Self::Texture(colors) => colors.settings.dither,
            Self::Planet(colors) => colors.dither,
            Self::Normals(_) => false,
            Self::Terrain(colors) => colors.ground.settings.dither,
        }
    }
}

/// Returns the plans of the layers that paint, from the bottom up.
fn paints(scene: &Scene) -> Vec<PaintPlan> {
    let plans = scene.painting_layers().map(|(layer_id, layer)| {
        let has_own_colors = layer.kind == Kind::Image && layer.palette.is_own();
        let palette = if has_own_colors { None } else { Some(layer.palette.in_space(scene.color.space)) };
        PaintPlan { layer_id, palette, is_above: layer.above, is_light: layer.blend == Blend::Light }
    });
    plans.collect()
}

pub(super) fn texture(scene: &Scene) -> ColorPlan {
    ColorPlan::Texture(TextureColors {
        settings: scene.blended_colors(),
        strength: 1.0,
        paper: Paper::Clear,
        paints: paints(scene),
    })
}

/// Returns the texture's colors without relief. The keys that only relief reads are reset.
fn unlit(scene: &Scene) -> TextureColors {
    let ColorSettings { light, water, .. } = ColorSettings::default();
    let settings = ColorSettings { relief: 0.0, light, water, ..scene.blended_colors() };
    TextureColors { settings, strength: 1.0, paper: Paper::Clear, paints: paints(scene) }
}

pub(super) fn terrain(scene: &Scene) -> ColorPlan {
    ColorPlan::Terrain(TerrainColors {
        ground: unlit(scene),
        settings: scene.terrain_as_seen(),
        tiles: scene.noise.tile,
    })
}

/// Plans an albedo map: the scene's colors without any lighting, or the part of them that `export.map` names.
pub(super) fn albedo(scene: &Scene) -> ColorPlan {
    let mut paints = paints(scene);
    match scene.map_variant() {
        Some(Variant::Ground) => paints.retain(|paint| !paint.is_above),
        Some(Variant::Paint(layer_id)) => {
            paints.retain(|paint| paint.layer_id == layer_id);
            return paints_on(scene, Rgba(Rgb([0; 3]), 0), paints);
        }
        Some(Variant::LaterSplat(_)) | None => {}
    }
    if scene.mode != Mode::Planet {
        return ColorPlan::Texture(TextureColors { paints, ..unlit(scene) });
    }
    let settings = PlanetSettings { relief: 0.0, night: 0.0, atmosphere: 0.0, ..scene.blended_planet() };
    let (dither, star_seed) = (scene.color.dither, scene.noise.seed);
    ColorPlan::Planet(PlanetColors { settings, dither, star_seed, paints, is_paint_alone: false })
}

/// Plans a picture of paints on one plain color, which is either opaque or clear.
fn paints_on(scene: &Scene, ground: Rgba, mut paints: Vec<PaintPlan>) -> ColorPlan {
    for paint in &mut paints {
        paint.is_above = false;
    }
    let palette = Palette::even(&[ground]);
    if scene.mode == Mode::Planet {
        let settings = PlanetSettings { land: palette.clone(), sea: palette, night: 0.0, ..PlanetSettings::default() };
        let is_paint_alone = ground.1 == 0;
        return ColorPlan::Planet(PlanetColors { settings, dither: false, star_seed: 0, paints, is_paint_alone });
    }
    let settings = ColorSettings { palette, dither: false, ..ColorSettings::default() };
    ColorPlan::Texture(TextureColors { settings, strength: 1.0, paper: Paper::Clear, paints })
}

/// Plans a splat map. The first three layers that paint become red, green and blue on black. Any later ones are blue.
pub(super) fn splat(scene: &Scene) -> ColorPlan {
    paint_shares(scene, |paint, channel| channel == paint.min(2))
}

/// Plans a picture in which each of red, green and blue holds the share that some of the paints have of a pixel.
/// `counts_in` is given a paint's number, from the bottom up, and a channel.
pub fn paint_shares(scene: &Scene, counts_in: impl Fn(usize, usize) -> bool) -> ColorPlan {
    let black = Rgb([0; 3]);
    let recolored = |(index, paint): (usize, PaintPlan)| {
        let color = Rgb([0, 1, 2].map(|channel| if counts_in(index, channel) { u8::MAX } else { 0 }));
        let own = paint.palette.unwrap_or_else(|| Palette::even(&[black]));
        let stops = own.stops().iter().map(|stop| Stop { color: Rgba(color, stop.color.1), ..*stop });
        PaintPlan { palette: Some(Palette::from_stops(stops.collect())), is_light: false, ..paint }
    };
    let mut paints = paints(scene);
    paints.sort_by_key(|paint| paint.is_above);
    paints_on(scene, Rgba(black, u8::MAX), paints.into_iter().enumerate().map(recolored).collect())
}

/// Plans what lies beneath a flow's ink: its paper, and the texture as a backdrop.
pub(super) fn beneath_ink(scene: &Scene) -> ColorPlan {
    let (strength, paper) = if scene.export.transparent {
        (0.0, Paper::Clear)
    } else {
        (scene.flow.backdrop as f32, Paper::Solid(scene.flow.paper))
    };
    ColorPlan::Texture(TextureColors { settings: scene.blended_colors(), strength, paper, paints: paints(scene) })
}

pub(super) fn planet(scene: &Scene) -> ColorPlan {
    let settings = scene.blended_planet();
    ColorPlan::Planet(PlanetColors {
        settings,
        dither: scene.color.dither,
        star_seed: scene.noise.seed,
        paints: paints(scene),
        is_paint_alone: false,
    })
}

/// Plans a normal map. A terrain's map has the true slopes of its land.
pub(super) fn normals(scene: &Scene) -> ColorPlan {
    let export = &scene.export;
    let strength =
        if scene.mode == Mode::Terrain { scene.terrain.steepness() * scene.view.span } else { export.strength };
    ColorPlan::Normals(NormalsPlan { strength: strength as f32, is_green_up: export.normals == Normals::OpenGl })
}
