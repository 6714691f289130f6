//! New layers, set up to look good at once in the scene that they join.

use glam::dvec2;

use crate::{
    app::layer_edit::Recipe,
    color::{Palette, Rgb, Rgba, Stop},
    curve::Curve,
    error::Result,
    flow::FlowSettings,
    geometry::Size,
    media::Artwork,
    noise::{Fractal, Hash, NoiseSettings},
    param::{NOISE_VALUE, suits_a_name},
    scene::{Mode, Named, Scene},
    source::Sea,
    stack::{Blend, Kind, Layer, SIZE},
};

/// With their names, and what they do.
pub const BY_PURPOSE: [(Recipe, &str, &str); 7] = [
    (Recipe::Island, "Island", "Raises the middle and sinks the rest"),
    (Recipe::Mountains, "Mountains", "Ridges, where the land is high already"),
    (Recipe::Cliffs, "Rock on cliffs", "Paints wherever the slope is steep"),
    (Recipe::Snow, "Snow", "Paints what is high, and flat enough to hold it"),
    (Recipe::Rivers, "Rivers", "Paints wherever much water drains through"),
    (Recipe::Clouds, "Clouds", "They drift above all else"),
    (Recipe::Title, "Title", "Words, in our typeface or in a font of yours"),
];
pub const PLAIN: [(Recipe, &str, &str); 5] = [
    (Recipe::Plain(Kind::Noise), "Another noise", "With octaves and a seed of its own"),
    (Recipe::Plain(Kind::Ellipse), "Ellipse", "High inside, and low outside"),
    (Recipe::Plain(Kind::Box), "Box", "High inside, and low outside"),
    (Recipe::Plain(Kind::Ramp), "Ramp", "Rises from one side to the other"),
    (Recipe::Plain(Kind::Below), "Plains and mesas", "A curve over all that is beneath it"),
];

/// Gives the new layer's place.
pub fn add(scene: &mut Scene, recipe: Recipe) -> Result<usize> {
    if recipe == Recipe::Island && matches!(scene.mode, Mode::Texture | Mode::Terrain) && scene.color.water == 0.0 {
        color_as_land(scene)?;
    }
    let layer = match recipe {
        Recipe::Island => island(scene),
        Recipe::Mountains => mountains(scene),
        Recipe::Clouds => clouds(scene),
        Recipe::Cliffs | Recipe::Snow | Recipe::Rivers => ground_cover(scene, recipe),
        Recipe::Title => Layer { text: "Title".into(), ..lettering(scene, "title", Kind::Text) },
        Recipe::Plain(Kind::Noise) => Layer { amount: 0.5, ..noise(scene, "detail", 8.0) },
        Recipe::Plain(Kind::Below) => mesas(scene),
        Recipe::Plain(Kind::Ramp) => Layer { size: sized(scene, 0.9, 0.5), ..shape(scene, "ramp", Kind::Ramp, 0.5) },
        Recipe::Plain(kind) if lacks_obstacle(scene) => {
            Layer { size: sized(scene, 0.25, 0.35), ..lettering(scene, kind.name(), kind) }
        }
        Recipe::Plain(kind) => Layer { soft: 60.0, ..shape(scene, kind.name(), kind, 0.5) },
    };
    push(scene, layer)
}

/// A picture takes over most of the values, so that the mode shows it in its own way. A flow engraves it,
/// in place of any that it has engraved before.
pub fn add_artwork(scene: &mut Scene, name: &str, artwork: Artwork) -> Result<usize> {
    if scene.mode == Mode::Flow
        && let Artwork::Picture(image) = &artwork
    {
        fit_canvas_to(scene, image.size());
        if let Some(Named::Layer(place)) = scene.look_up(&scene.flow.thickness)
            && scene.layer(place).is_some_and(|layer| layer.kind == Kind::Image)
        {
            scene.layers[place - 1].size = sized(scene, 1.0, 1.0);
            scene.layers[place - 1].take_artwork(artwork);
            return Ok(place);
        }
    }
    let name: String = name.chars().map(|letter| if suits_a_name(letter) { letter } else { '-' }).take(24).collect();
    let mut layer = lettering(scene, name.trim(), Kind::Path);
    if matches!(artwork, Artwork::Picture(_)) {
        let [low, high] = value_range(scene);
        let curve = curve(&[[-1.0, low], [1.0, high]]);
        layer = Layer {
            name: layer.name,
            blend: Blend::Mix,
            amount: 0.85,
            curve,
            size: sized(scene, 1.0, 1.0),
            ..Layer::default()
        };
        layer.palette = Palette::own();
        if scene.mode == Mode::Flow {
            layer = Layer { blend: Blend::None, amount: 1.0, curve: Curve::default(), invert: true, ..layer };
        }
    }
    layer.take_artwork(artwork);
    push(scene, layer)
}

fn push(scene: &mut Scene, layer: Layer) -> Result<usize> {
    let place = scene.add_layer(Layer { name: scene.free_name(&layer.name), ..layer })?;
    scene.set_changed_texts();
    let Layer { name, kind, blend, .. } = scene.layers[place - 1].clone();
    if scene.mode == Mode::Flow && kind == Kind::Image {
        engrave(scene, name)?;
    } else if lacks_obstacle(scene) && kind.lies_on_canvas() && blend == Blend::Paint {
        scene.flow.avoid = name;
        scene.flow.clearance = scene.flow.clearance.max(3.0);
    }
    Ok(place)
}

/// Paint that goes by the height, under a mask that is derived from it.
fn ground_cover(scene: &Scene, recipe: Recipe) -> Layer {
    let [low, high] = value_range(scene);
    let sea = if let Some(Sea::AtHeight(level)) = scene.sea() { level } else { low };
    let of_degrees = |degrees: [f64; 2]| degrees.map(|degrees| (100.0 * (degrees / 45.0 - 1.0)).round() / 100.0);
    let (name, color, mask, mask_range, from) = match recipe {
        Recipe::Cliffs => ("cliffs", [0x7d, 0x72, 0x69], "slope", of_degrees([26.0, 38.0]), 0.0),
        Recipe::Snow => ("snow", [0xf7, 0xf9, 0xfc], "slope", of_degrees([46.0, 34.0]), 0.5),
        _ => ("rivers", [0x3f, 0x7f, 0xae], "drainage", [-0.12, 0.1], 0.0),
    };
    let line = sea + from * (high - sea);
    let band = (0.03 * (high - low).abs()).max(1e-3);
    let stops = [0, u8::MAX].map(|alpha| Rgba(Rgb(color), alpha));
    Layer {
        name: name.into(),
        kind: Kind::Below,
        blend: Blend::Paint,
        mask: mask.into(),
        mask_range,
        curve: curve(&[[NOISE_VALUE.clamp(line), -1.0], [NOISE_VALUE.clamp(line + band), 1.0]]),
        palette: Palette::even(&stops),
        ..Layer::default()
    }
}

/// Gives the canvas a photo's shape, within reason, so that a print of it is all photo.
fn fit_canvas_to(scene: &mut Scene, photo: Option<Size>) {
    let Some(photo) = photo.filter(|photo| (0.25..=4.0).contains(&photo.tallness())) else { return };
    let longest = scene.canvas.width.max(scene.canvas.height);
    Size { width: scene.canvas.width, height: scene.canvas.height } = photo.fitted_in(Size::new(longest, longest));
}

fn lacks_obstacle(scene: &Scene) -> bool {
    scene.mode == Mode::Flow && scene.flow.avoid.is_empty()
}

/// Few flows are even enough to show tones, so it takes the one that is made for them.
fn engrave(scene: &mut Scene, photo: String) -> Result<()> {
    let engraving = Scene::preset("engraving")?;
    let FlowSettings { avoid, clearance, .. } = scene.flow.clone();
    scene.flow = FlowSettings {
        thickness: photo,
        turns: 0.015,
        rotation: -25.0,
        margin: 0.0,
        avoid,
        clearance,
        ..engraving.flow
    };
    scene.noise = NoiseSettings { seed: scene.noise.seed, ..engraving.noise };
    scene.view.span = engraving.view.span;
    scene.view.rate = 0.0;
    Ok(())
}

/// The values that the scene's colors run between.
fn value_range(scene: &Scene) -> [f64; 2] {
    let planet = &scene.planet;
    match scene.mode {
        Mode::Planet => {
            [planet.sea_level - planet.depths, planet.sea_level + planet.peaks].map(|end| NOISE_VALUE.clamp(end))
        }
        Mode::Texture | Mode::Flow | Mode::Terrain => scene.color.range,
    }
}

/// A fraction of that range, as an amount that reads well.
fn part_of_range(scene: &Scene, fraction: f64) -> f64 {
    let [low, high] = value_range(scene);
    ((fraction * (high - low).abs()).clamp(0.01, 16.0) * 100.0).round() / 100.0
}

/// Fractions of the canvas, in canvas units.
fn sized(scene: &Scene, width: f64, height: f64) -> [f64; 2] {
    (scene.canvas_extent() * dvec2(width, height)).to_array().map(|side| SIZE.clamp(side.round()))
}

fn curve(points: &[[f64; 2]]) -> Curve {
    Curve::through(points.to_vec()).unwrap_or_default()
}

fn shape(scene: &Scene, name: &str, kind: Kind, size: f64) -> Layer {
    // A globe shows less than half of its map.
    let size =
        if scene.mode == Mode::Planet { sized(scene, 0.35 * size, 0.5 * size) } else { sized(scene, size, size) };
    let facing = dvec2(
        0.5 + scene.planet.facing[0] / 360.0 - scene.timeline().phase_at(scene.playhead()),
        0.5 - scene.planet.facing[1] / 180.0,
    );
    let at = if scene.mode == Mode::Planet { [facing.x.rem_euclid(1.0), facing.y] } else { [0.5; 2] };
    Layer { name: name.into(), kind, amount: part_of_range(scene, 0.25), at, size, ..Layer::default() }
}

/// On a flow it is painted, and the first such is avoided.
fn lettering(scene: &Scene, name: &str, kind: Kind) -> Layer {
    let layer = shape(scene, name, kind, 0.7);
    if scene.mode != Mode::Flow {
        return Layer { soft: 5.0, amount: part_of_range(scene, 0.3), ..layer };
    }
    let [red, green, blue] = scene.flow.paper.levels();
    let color = if red + green + blue > 384.0 { Rgb([0x17, 0x19, 0x2c]) } else { Rgb([0xff; 3]) };
    Layer { blend: Blend::Paint, amount: 1.0, soft: 0.8, above: true, palette: Palette::even(&[color]), ..layer }
}

/// `cells` of its first octave lie across the picture.
fn noise(scene: &Scene, name: &str, cells: f64) -> Layer {
    let across = if scene.mode == Mode::Planet { 2.0 * scene.planet.stretch } else { scene.view.span };
    let frequency = ((cells / across * 1000.0).round() / 1000.0).clamp(0.001, 1000.0);
    let seed = scene.layers.iter().map(|layer| layer.noise.seed).max().unwrap_or(0).wrapping_add(1000);
    let noise = NoiseSettings { hash: Hash::Integer, seed, stagger: true, ..NoiseSettings::default() };
    Layer { name: name.into(), frequency, noise, ..Layer::default() }
}

fn island(scene: &Scene) -> Layer {
    let base = shape(scene, "island", Kind::Ellipse, 0.64);
    // A continent must not drown all the others.
    let deepest = if scene.mode == Mode::Planet { 0.0 } else { -1.6 };
    let curve = curve(&[[-1.0, deepest], [0.0, 0.0], [1.0, 0.65]]);
    Layer { amount: part_of_range(scene, 0.3), soft: base.size[0].min(base.size[1]), curve, ..base }
}

fn mountains(scene: &Scene) -> Layer {
    let [low, high] = value_range(scene);
    let coast = if scene.mode == Mode::Planet || scene.color.water == 0.0 { 0.5 } else { scene.color.water };
    let along = |fraction: f64| NOISE_VALUE.clamp(((low + fraction * (high - low)) * 1000.0).round() / 1000.0);
    let mask_range =
        Some([along(coast + 0.02), along(coast + 0.24)]).filter(|[off, on]| off != on).unwrap_or([0.0, 1.0]);
    let base = noise(scene, "mountains", 7.0);
    let noise = NoiseSettings { fractal: Fractal::Ridged, octaves: 7.0, persistence: 0.46, ..base.noise };
    let curve = curve(&[[-0.4, 0.0], [0.3, 0.35], [1.0, 1.0]]);
    Layer { amount: part_of_range(scene, 0.36), mask: "below".into(), mask_range, curve, noise, ..base }
}

fn clouds(scene: &Scene) -> Layer {
    let stop = |position, alpha| Stop { position, color: Rgba(Rgb([0xff; 3]), alpha) };
    let palette = Palette::from_stops(vec![stop(0.52, 0), stop(0.6, 170), stop(0.7, 245)]);
    let base = noise(scene, "clouds", 4.0);
    let noise = NoiseSettings { persistence: 0.58, octaves: 7.0, warp: 0.4, ..base.noise };
    let drift = [(0.06 / base.frequency * 1000.0).round() / 1000.0, 0.0];
    Layer { blend: Blend::Paint, above: true, palette, drift, noise, ..base }
}

fn mesas(scene: &Scene) -> Layer {
    let [low, high] = value_range(scene);
    let steps = [[0.0, 0.2], [0.42, 0.28], [0.5, 0.56], [0.62, 0.6], [0.68, 0.84], [1.0, 0.9]];
    let curve =
        curve(&steps.map(|point| point.map(|fraction| ((low + fraction * (high - low)) * 1000.0).round() / 1000.0)));
    Layer { name: "mesas".into(), kind: Kind::Below, blend: Blend::Mix, curve, ..Layer::default() }
}

/// An island is only a bright blot until it has a sea, and a coast with some bays.
fn color_as_land(scene: &mut Scene) -> Result<()> {
    let island = Scene::preset("island")?;
    scene.color = island.color;
    scene.view.span = scene.view.span.max(island.view.span);
    scene.noise.octaves = scene.noise.octaves.max(8.0);
    scene.view.time = scene.timeline().at(scene.playhead()).z;
    scene.view.rate = 0.0;
    Ok(())
}
