//! Recipes for new layers. Each sets up its layer to look good at once in the scene that it joins.

use glam::dvec2;
use noisefield_engine::{
    base::{error::Result, geometry::Size},
    model::{
        flow::FlowSettings,
        noise::{Fractal, Hashing, NoiseSettings},
        source::Sea,
        stack::{Blend, Kind, Layer, LayerId, SIZE},
    },
    scene::{Mode, Named, Scene},
    values::{
        color::{Palette, Rgb, Rgba, Stop},
        curve::Curve,
        media::{Artwork, Font, Imported},
        param::{NOISE_VALUE, split_names, suits_a_name},
    },
};

use super::{heights, land_recipes, placing, survey};
use crate::app::actions::layer_edit::Recipe;

/// A recipe as the Add menu and the search offer it.
#[derive(Clone, Copy)]
pub struct Offer {
    pub recipe: Recipe,
    pub name: &'static str,
    pub help: &'static str,
}

const fn offer(recipe: Recipe, name: &'static str, help: &'static str) -> Offer {
    Offer { recipe, name, help }
}

const NOISE: Offer =
    offer(Recipe::Plain(Kind::Noise), "Another noise", "Adds a noise with octaves and a seed of its own.");
const TITLE: Offer = offer(Recipe::Title, "Title", "Adds words, in our typeface or in a font of yours.");
const ELLIPSE: Offer =
    offer(Recipe::Plain(Kind::Ellipse), "Ellipse", "Adds a round shape, which you can move and resize.");
const BOX: Offer = offer(Recipe::Plain(Kind::Box), "Box", "Adds a rectangle, which you can move and resize.");
const RAMP: Offer = offer(Recipe::Plain(Kind::Ramp), "Ramp", "Adds a slope that rises from one side to the other.");
const ISLAND: Offer = offer(Recipe::Island, "Island", "Raises land in the middle of the picture, with sea around it.");
const MOUNTAINS: Offer = offer(Recipe::Mountains, "Mountains", "Adds ridges where the land is high already.");
const MESAS: Offer = offer(Recipe::Plain(Kind::Below), "Plains and mesas", "Flattens the land into steps.");
const CLIFFS: Offer = offer(Recipe::Cliffs, "Rock on cliffs", "Paints rock wherever the slope is steep.");
const SNOW: Offer = offer(Recipe::Snow, "Snow", "Paints snow on the highest land, except on its cliffs.");
const STREAMS: Offer = offer(Recipe::Streams, "Streams", "Paints water wherever much of it drains through.");
const GULLIES: Offer =
    offer(Recipe::Plain(Kind::Gullies), "Gullies", "Carves branching ridges and gullies into slopes.");
const PEN: Offer = offer(Recipe::Pen, "Pen", "Draws a line or a shape through the points that you click.");
const RIDGE: Offer = offer(Recipe::Ridge, "Ridge", "Raises a ridge along the points that you click.");
const RIVER: Offer = offer(Recipe::River, "River", "Cuts a river along the points that you click.");
const CLOUDS: Offer = offer(Recipe::Clouds, "Clouds", "Paints clouds that drift above everything else.");

/// Returns all the recipes: those that suit the scene's view, and then the others.
pub fn for_menu(scene: &Scene) -> [Vec<Offer>; 2] {
    let shapes = vec![TITLE, ELLIPSE, BOX, PEN, NOISE, RAMP];
    let land = vec![MOUNTAINS, GULLIES, ISLAND, RIDGE, RIVER, SNOW, STREAMS, CLIFFS, MESAS, CLOUDS];
    let shows_land = match scene.mode {
        Mode::Planet | Mode::Terrain => true,
        Mode::Texture => scene.sea().is_some(),
        Mode::Flow => false,
    };
    if shows_land { [land, shapes] } else { [shapes, land] }
}

/// Adds a recipe's layer to the stack, and returns the layer's id.
pub fn add(scene: &mut Scene, recipe: Recipe) -> Result<LayerId> {
    if recipe == Recipe::Island && matches!(scene.mode, Mode::Texture | Mode::Terrain) && scene.color.water == 0.0 {
        color_as_land(scene)?;
    }
    let mut layer = match recipe {
        Recipe::Island => island(scene),
        Recipe::Mountains => mountains(scene),
        Recipe::Clouds => clouds(scene),
        Recipe::Cliffs | Recipe::Snow | Recipe::Streams => ground_cover(scene, recipe),
        Recipe::Pen => land_recipes::curve(scene),
        Recipe::Ridge => land_recipes::ridge(scene),
        Recipe::River => land_recipes::river(scene),
        Recipe::Plain(Kind::Gullies) => land_recipes::gullies(scene),
        Recipe::Title => title(scene),
        Recipe::Plain(Kind::Noise) => Layer { amount: 0.5, ..noise(scene, "detail", 8.0) },
        Recipe::Plain(Kind::Below) => mesas(scene),
        Recipe::Plain(Kind::Ramp) => {
            Layer { size: size_from_fractions(scene, 0.9, 0.5), ..shape(scene, "ramp", Kind::Ramp, 0.5) }
        }
        Recipe::Plain(kind) if scene.mode == Mode::Flow => {
            Layer { size: size_from_fractions(scene, 0.25, 0.35), ..lettering(scene, kind.name(), kind) }
        }
        Recipe::Plain(kind) => Layer { soft: 30.0, curve: raising_curve(), ..shape(scene, kind.name(), kind, 0.3) },
    };
    if matches!(recipe, Recipe::Title | Recipe::Plain(Kind::Ellipse | Kind::Box)) {
        if layer.kind == Kind::Text {
            layer.typeset_in(Font::builtin())?;
        }
        placing::make_room(scene, &mut layer);
    }
    // A layer that shapes the land has to lie beneath the paint, for the paint to follow it.
    let shapes_land = matches!(recipe, Recipe::Ridge | Recipe::River | Recipe::Plain(Kind::Gullies));
    let before = scene.clone();
    let mut layer_id = add_to_stack(scene, layer)?;
    if shapes_land {
        let index = before.layers.iter().rposition(|layer| layer.blend.changes_values()).map_or(0, |last| last + 1);
        scene.layers[index..].rotate_right(1);
        scene.follow_items(&before, "layers", |old_index| Some(old_index + usize::from(old_index >= index)));
        layer_id = LayerId::of_item(index);
    }
    let water = if recipe == Recipe::River { land_recipes::add_water(scene, layer_id).map(drop) } else { Ok(()) };
    if let Err(error) = water.and_then(|()| scene.check()) {
        *scene = before;
        return Err(error);
    }
    Ok(layer_id)
}

/// Adds a photo or a drawing as a layer, and returns the layer's id.
///
/// A photo replaces most of each value, so that the scene's mode shows it in its own style. A flow engraves the photo,
/// and reuses the layer of any photo that it engraves already.
pub fn add_artwork(scene: &mut Scene, name: &str, Imported { artwork, scale, .. }: Imported) -> Result<LayerId> {
    let name: String =
        name.chars().map(|character| if suits_a_name(character) { character } else { '-' }).take(24).collect();
    if scene.mode == Mode::Terrain
        && let Artwork::Picture(image) = &artwork
        && image.gray_bounds().is_some()
    {
        return heights::make_land(scene, name.trim(), image.clone(), scale);
    }
    if scene.mode == Mode::Flow
        && let Artwork::Picture(image) = &artwork
    {
        fit_canvas_to(scene, image.size());
        let full_size = size_from_fractions(scene, 1.0, 1.0);
        if let Some(Named::Layer(layer_id)) = scene.look_up(&scene.flow.thickness)
            && let Some(layer) = scene.layer_mut(layer_id)
            && layer.kind == Kind::Image
        {
            layer.size = full_size;
            layer.smooth = true;
            layer.take_artwork(artwork);
            return Ok(layer_id);
        }
    }
    let mut layer = lettering(scene, name.trim(), Kind::Path);
    if matches!(artwork, Artwork::Picture(_)) {
        let [low, high] = value_range(scene);
        let curve = curve(&[[-1.0, low], [1.0, high]]);
        layer = Layer {
            name: layer.name,
            blend: Blend::Mix,
            amount: 0.85,
            curve,
            smooth: true,
            size: size_from_fractions(scene, 1.0, 1.0),
            ..Layer::default()
        };
        layer.palette = Palette::own();
        if scene.mode == Mode::Flow {
            layer = Layer { blend: Blend::None, amount: 1.0, curve: Curve::default(), invert: true, ..layer };
        }
    }
    layer.take_artwork(artwork);
    add_to_stack(scene, layer)
}

/// Adds a layer under an unused name, and returns its id. A flow then engraves the layer if it is an image, or avoids
/// it if it is a painted shape.
fn add_to_stack(scene: &mut Scene, layer: Layer) -> Result<LayerId> {
    let layer_id = scene.add_layer(Layer { name: scene.free_name(&layer.name), ..layer })?;
    scene.typeset_changed_texts();
    let Layer { name, kind, blend, .. } = scene.layer(layer_id).expect("the layer has just been added").clone();
    if scene.mode == Mode::Flow && kind == Kind::Image {
        engrave(scene, name)?;
    } else if scene.mode == Mode::Flow && kind.lies_on_canvas() && blend.paints() {
        scene.flow.avoid = split_names(&scene.flow.avoid).chain([&*name]).collect::<Vec<_>>().join(", ");
        scene.flow.clearance = scene.flow.clearance.max(3.0);
    }
    Ok(layer_id)
}

/// Returns a layer of cliffs, snow or streams. It paints above a certain height, masked by the slope or the drainage.
fn ground_cover(scene: &Scene, recipe: Recipe) -> Layer {
    let [low, high] = value_range(scene);
    let sea = if let Some(Sea::AtHeight(level)) = scene.sea() { level } else { low };
    let slope_from_degrees =
        |degrees: [f64; 2]| degrees.map(|degrees| (100.0 * (degrees / 45.0 - 1.0)).round() / 100.0);
    let (name, color, mask, mask_range, start_height) = match recipe {
        Recipe::Cliffs => ("cliffs", [0x7d, 0x72, 0x69], "slope", slope_from_degrees([26.0, 38.0]), sea),
        Recipe::Snow => {
            ("snow", [0xf7, 0xf9, 0xfc], "slope", slope_from_degrees([74.0, 56.0]), survey::snow_line(scene, sea))
        }
        _ => ("streams", [0x3f, 0x7f, 0xae], "drainage", [-0.12, 0.1], sea),
    };
    let fade_height = (0.03 * (high - low).abs()).max(1e-3);
    let stops = [0, u8::MAX].map(|alpha| Rgba(Rgb(color), alpha));
    Layer {
        name: name.into(),
        kind: Kind::Below,
        blend: Blend::Paint,
        mask: mask.into(),
        mask_range,
        curve: curve(&[[NOISE_VALUE.clamp(start_height), -1.0], [NOISE_VALUE.clamp(start_height + fade_height), 1.0]]),
        palette: Palette::even(&stops),
        ..Layer::default()
    }
}

/// Gives the canvas a photo's aspect ratio, so that the photo fills a print. Ratios beyond 4 to 1 are ignored.
pub fn fit_canvas_to(scene: &mut Scene, photo: Option<Size>) {
    let Some(photo) = photo.filter(|photo| (0.25..=4.0).contains(&photo.height_over_width())) else { return };
    let longer_side = scene.canvas.width.max(scene.canvas.height);
    let size = photo.fitted_in(Size::new(longer_side, longer_side));
    scene.canvas.reshape(size);
}

/// Makes the flow engrave the layer named `photo`. Few flows are even enough to show tones, so this takes the flow and
/// the noise of the engraving preset.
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
    // Snow, rivers or clouds from the picture before would lie across the photo.
    for layer in scene.layers.iter_mut().filter(|layer| layer.blend.paints() && !layer.kind.lies_on_canvas()) {
        layer.hidden = true;
    }
    scene.view.span = engraving.view.span;
    scene.view.rate = 0.0;
    Ok(())
}

/// Returns the range of values that the scene's colors span.
fn value_range(scene: &Scene) -> [f64; 2] {
    let planet = &scene.planet;
    match scene.mode {
        Mode::Planet => {
            [planet.sea_level - planet.depths, planet.sea_level + planet.peaks].map(|end| NOISE_VALUE.clamp(end))
        }
        Mode::Texture | Mode::Flow | Mode::Terrain => scene.color.range,
    }
}

/// Returns a fraction of the width of [`value_range`], rounded to two decimals for use as a layer's amount.
pub(super) fn part_of_range(scene: &Scene, fraction: f64) -> f64 {
    let [low, high] = value_range(scene);
    ((fraction * (high - low).abs()).clamp(0.01, 16.0) * 100.0).round() / 100.0
}

/// Converts a width and a height from fractions of the canvas to canvas units.
fn size_from_fractions(scene: &Scene, width: f64, height: f64) -> [f64; 2] {
    (scene.canvas_extent() * dvec2(width, height)).to_array().map(|side| SIZE.clamp(side.round()))
}

fn curve(points: &[[f64; 2]]) -> Curve {
    Curve::through(points.to_vec()).unwrap_or_default()
}

/// Returns the curve with which a shape raises what lies inside it, and leaves the rest of the picture alone.
pub(super) fn raising_curve() -> Curve {
    curve(&[[-1.0, 0.0], [1.0, 1.0]])
}

/// Returns a shape layer in the middle of the view. `size` is a fraction of the canvas.
fn shape(scene: &Scene, name: &str, kind: Kind, size: f64) -> Layer {
    // A globe shows less than half of its map, so a shape must be smaller there.
    let size = if scene.mode == Mode::Planet {
        size_from_fractions(scene, 0.35 * size, 0.5 * size)
    } else {
        size_from_fractions(scene, size, size)
    };
    let facing = dvec2(
        0.5 + scene.planet.facing[0] / 360.0 - scene.timeline().phase_at(scene.playhead()),
        0.5 - scene.planet.facing[1] / 180.0,
    );
    let at = if scene.mode == Mode::Planet { [facing.x.rem_euclid(1.0), facing.y] } else { [0.5; 2] };
    Layer { name: name.into(), kind, amount: part_of_range(scene, 0.25), at, size, ..Layer::default() }
}

/// Returns a layer with crisp edges, as text and drawings need. In a flow the layer is painted in a color that
/// contrasts with the paper, and [`add_to_stack`] makes it an obstacle.
pub(super) fn lettering(scene: &Scene, name: &str, kind: Kind) -> Layer {
    let layer = shape(scene, name, kind, 0.7);
    if scene.mode != Mode::Flow {
        return Layer { soft: 5.0, amount: part_of_range(scene, 0.45), curve: raising_curve(), ..layer };
    }
    let [red, green, blue] = scene.flow.paper.levels();
    let color = if red + green + blue > 384.0 { Rgb([0x17, 0x19, 0x2c]) } else { Rgb([0xff; 3]) };
    Layer { blend: Blend::Paint, amount: 1.0, soft: 0.8, above: true, palette: Palette::even(&[color]), ..layer }
}

/// Returns a title. If the scene has one already, this is a smaller one in the same color.
fn title(scene: &Scene) -> Layer {
    let mut layer = Layer { text: "Title".into(), ..lettering(scene, "title", Kind::Text) };
    let [width, height] = layer.size;
    layer.size = [width, height.min((0.4 * width).round())];
    if let Some(first) = scene.layers.iter().find(|first| first.kind == Kind::Text && first.blend == layer.blend) {
        layer.size = layer.size.map(|side| (0.5 * side).round().max(1.0));
        layer.palette = first.palette.clone();
    }
    layer
}

/// Returns the number of noise units that the picture shows across.
pub(super) fn units_across(scene: &Scene) -> f64 {
    if scene.mode == Mode::Planet { 2.0 * scene.planet.stretch } else { scene.view.span }
}

/// Returns a noise layer with a new seed, whose first octave has `cells` lattice cells across the picture.
fn noise(scene: &Scene, name: &str, cells: f64) -> Layer {
    let frequency = ((cells / units_across(scene) * 1000.0).round() / 1000.0).clamp(0.001, 1000.0);
    let seed = scene.layers.iter().map(|layer| layer.noise.seed).max().unwrap_or(0).wrapping_add(1000);
    let noise = NoiseSettings { hash: Hashing::Quick, seed, stagger: true, ..NoiseSettings::default() };
    Layer { name: name.into(), frequency, noise, ..Layer::default() }
}

fn island(scene: &Scene) -> Layer {
    let base = shape(scene, "island", Kind::Ellipse, 0.64);
    let amount = part_of_range(scene, 0.3);
    let deepest = match scene.sea() {
        // On a planet the surroundings are not lowered, because that would sink all other continents.
        _ if scene.mode == Mode::Planet => 0.0,
        // The nearest edge gets only about two thirds of the full depth, and that has to put it under water.
        Some(Sea::AtHeight(sea)) => (-1.7 * (survey::highest_edge(scene) - sea) / amount).clamp(-100.0, -1.6),
        _ => -1.6,
    };
    let curve = curve(&[[-1.0, (deepest * 10.0).round() / 10.0], [0.0, 0.0], [1.0, 0.65]]);
    Layer { amount, soft: base.size[0].min(base.size[1]), curve, ..base }
}

fn mountains(scene: &Scene) -> Layer {
    let [low, high] = value_range(scene);
    let coast = if scene.mode == Mode::Planet || scene.color.water == 0.0 { 0.5 } else { scene.color.water };
    let value_at = |fraction: f64| NOISE_VALUE.clamp(((low + fraction * (high - low)) * 1000.0).round() / 1000.0);
    let [mask_off, mask_on] = [value_at(coast + 0.02), value_at(coast + 0.24)];
    let mask_range = if mask_off == mask_on { [0.0, 1.0] } else { [mask_off, mask_on] };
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

/// Gives the scene the island preset's colors, enough span and octaves for a coast with bays, and no motion. Without a
/// sea and such a coast, an island is only a bright blot.
fn color_as_land(scene: &mut Scene) -> Result<()> {
    let island = Scene::preset("island")?;
    scene.color = island.color;
    scene.view.span = scene.view.span.max(island.view.span);
    scene.noise.octaves = scene.noise.octaves.max(8.0);
    scene.view.time = scene.timeline().at(scene.playhead()).z;
    scene.view.rate = 0.0;
    Ok(())
}
