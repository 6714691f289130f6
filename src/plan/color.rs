//! The inputs of the last stage, which turns values and ink into pixels.

use crate::{
    color::{Palette, Rgb, Rgba, Stop},
    land::TerrainSettings,
    noise::Tolerance,
    planet::PlanetSettings,
    scene::{ColorSettings, Mode, Normals, Scene},
    stack::{Blend, Kind},
};

#[derive(Debug, Clone, PartialEq)]
pub enum ColorPlan {
    Texture(TextureColors),
    Planet(PlanetColors),
    Normals(NormalsPlan),
    Terrain(TerrainColors),
}

#[derive(Debug, Clone, PartialEq)]
pub struct TerrainColors {
    /// With no light on them.
    pub ground: TextureColors,
    pub settings: TerrainSettings,
    /// Whether the land repeats, out to the horizon.
    pub tiles: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TextureColors {
    pub settings: ColorSettings,
    /// How strongly the texture shows on the paper.
    pub strength: f32,
    /// What lies beneath the texture, if there is ink above it.
    pub paper: Paper,
    pub paints: Vec<PaintPlan>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PaintPlan {
    /// The layer's, in the stack.
    pub place: usize,
    /// `None` for an image's own colors.
    pub palette: Option<Palette>,
    pub is_above: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Paper {
    Clear,
    Solid(Rgb),
}

#[derive(Debug, Clone, PartialEq)]
pub struct PlanetColors {
    pub settings: PlanetSettings,
    pub dither: bool,
    pub star_seed: u32,
    pub paints: Vec<PaintPlan>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NormalsPlan {
    pub strength: f32,
    pub is_green_up: bool,
}

impl ColorPlan {
    /// Bare paper does not.
    pub fn shows_values(&self) -> bool {
        !matches!(self, Self::Texture(colors) if colors.strength == 0.0 && colors.paints.is_empty())
    }

    /// What keeps a picture within a level of the exact one, as a root mean square.
    pub(super) fn tolerance(&self) -> Option<Tolerance> {
        /// Of the values that a palette spans.
        const FRACTION: f64 = 1.0 / 1000.0;
        let (span, keeps_slopes) = match self {
            Self::Texture(TextureColors { settings, .. }) => {
                // A line moves by the error, and is a sharp edge on both its sides.
                let sharpness = ((1 + settings.bands) as f64).sqrt() + settings.contours as f64;
                ((settings.range[1] - settings.range[0]).abs() / sharpness, settings.relief > 0.0)
            }
            Self::Planet(PlanetColors { settings, .. }) => {
                (settings.peaks.min(settings.depths) / ((1 + settings.bands) as f64).sqrt(), settings.relief > 0.0)
            }
            Self::Normals(_) | Self::Terrain(_) => return None,
        };
        Some(Tolerance { value: (FRACTION * span) as f32, keeps_slopes })
    }

    pub fn dithers(&self) -> bool {
        match self {
            Self::Texture(colors) => colors.settings.dither,
            Self::Planet(colors) => colors.dither,
            Self::Normals(_) => false,
            Self::Terrain(colors) => colors.ground.settings.dither,
        }
    }
}

fn paints(scene: &Scene) -> Vec<PaintPlan> {
    let painting = (1..).zip(&scene.layers).filter(|(_, layer)| layer.is_blended() && layer.blend == Blend::Paint);
    let plans = painting.map(|(place, layer)| {
        let has_own_colors = layer.kind == Kind::Image && layer.palette.is_own();
        PaintPlan { place, palette: (!has_own_colors).then(|| layer.palette.clone()), is_above: layer.above }
    });
    plans.collect()
}

pub(super) fn texture(scene: &Scene) -> ColorPlan {
    ColorPlan::Texture(TextureColors {
        settings: scene.color.clone(),
        strength: 1.0,
        paper: Paper::Clear,
        paints: paints(scene),
    })
}

fn unlit(scene: &Scene) -> TextureColors {
    let ColorSettings { light, water, .. } = ColorSettings::default();
    let settings = ColorSettings { relief: 0.0, light, water, ..scene.color.clone() };
    TextureColors { settings, strength: 1.0, paper: Paper::Clear, paints: paints(scene) }
}

pub(super) fn terrain(scene: &Scene) -> ColorPlan {
    ColorPlan::Terrain(TerrainColors { ground: unlit(scene), settings: scene.terrain.clone(), tiles: scene.noise.tile })
}

pub(super) fn albedo(scene: &Scene) -> ColorPlan {
    if scene.mode != Mode::Planet {
        return ColorPlan::Texture(unlit(scene));
    }
    let settings = PlanetSettings { relief: 0.0, night: 0.0, atmosphere: 0.0, ..scene.planet.clone() };
    planet(&Scene { planet: settings, ..scene.clone() })
}

/// The first three layers that paint are red, green and blue on black. Any later ones count as the third.
pub(super) fn splat(scene: &Scene) -> ColorPlan {
    let black = Palette::even(&[Rgb([0; 3])]);
    let primary = |(number, paint): (usize, PaintPlan)| {
        let color = Rgb([0, 1, 2].map(|channel| if channel == number.min(2) { u8::MAX } else { 0 }));
        let own = paint.palette.unwrap_or_else(|| black.clone());
        let stops = own.stops().iter().map(|stop| Stop { color: Rgba(color, stop.color.1), ..*stop });
        PaintPlan { palette: Some(Palette::from_stops(stops.collect())), is_above: false, ..paint }
    };
    let mut paints = paints(scene);
    paints.sort_by_key(|paint| paint.is_above);
    let paints = paints.into_iter().enumerate().map(primary).collect();
    if scene.mode == Mode::Planet {
        let settings = PlanetSettings { land: black.clone(), sea: black, night: 0.0, ..PlanetSettings::default() };
        return ColorPlan::Planet(PlanetColors { settings, dither: false, star_seed: 0, paints });
    }
    let settings = ColorSettings { palette: black, dither: false, ..ColorSettings::default() };
    ColorPlan::Texture(TextureColors { settings, strength: 1.0, paper: Paper::Clear, paints })
}

pub(super) fn beneath_ink(scene: &Scene) -> ColorPlan {
    let (strength, paper) = if scene.export.transparent {
        (0.0, Paper::Clear)
    } else {
        (scene.flow.backdrop as f32, Paper::Solid(scene.flow.paper))
    };
    ColorPlan::Texture(TextureColors { settings: scene.color.clone(), strength, paper, paints: paints(scene) })
}

pub(super) fn planet(scene: &Scene) -> ColorPlan {
    let settings = scene.planet.clone();
    ColorPlan::Planet(PlanetColors {
        settings,
        dither: scene.color.dither,
        star_seed: scene.noise.seed,
        paints: paints(scene),
    })
}

pub(super) fn normals(scene: &Scene) -> ColorPlan {
    let export = &scene.export;
    let strength =
        if scene.mode == Mode::Terrain { scene.terrain.steepness() * scene.view.span } else { export.strength };
    ColorPlan::Normals(NormalsPlan { strength: strength as f32, is_green_up: export.normals == Normals::OpenGl })
}
