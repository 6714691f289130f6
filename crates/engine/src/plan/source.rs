//! Resolves a scene's noise and its layers into the inputs of a source.

use std::{
    f64::consts::{PI, TAU},
    sync::Arc,
};

use glam::{DVec2, dvec2};

use crate::{
    base::geometry::{CANVAS_WIDTH, Size},
    model::{
        land::{Erosion, ErosionSettings, Routing},
        noise::{Cycle, Domain, Motion, NoiseSettings},
        planet::Projection,
        source::Sea,
        stack::{
            Blend, Blending, Canvas, Content, Derived, Figure, FormPlan, GulliesPlan, ImageExtent, ImagePlan, Input,
            Kind, LandPlan, Layer, LayerId, LayerPlan, Mask, NoisePlan, Push, SourcePlan,
        },
        view::STEPS_PER_SECOND,
    },
    scene::{Mode, Named, Sampling, Scene},
};

/// Plans the source that gives `output`. The layers that paint are included only if `has_paint` is set.
pub fn of(scene: &Scene, output: Named, has_paint: bool) -> SourcePlan {
    let bottom = LayerPlan::bottom(Content::Noise(noise(scene, LayerId::NOISE)));
    let layers =
        LayerId::items().zip(&scene.layers).map(|(layer_id, layer)| layer_plan(scene, layer_id, layer, has_paint));
    let mut plan = SourcePlan {
        layers: [bottom].into_iter().chain(layers).map(Some).collect(),
        output: Input::Sum(sum_beneath(scene, id_above_top(scene))),
        canvas: Some(canvas(scene)),
        sea: Some(scene.sea().unwrap_or(Sea::AtHeight(0.0))),
    };
    if scene.uses_land() || matches!(output, Named::Derived(_)) {
        add_lands(scene, &mut plan);
    }
    plan.output = input(scene, output, id_above_top(scene));
    plan.pruned()
}

/// Plans the source of an export's heights, in which the sea is flat if `export.flat_sea` is set.
pub fn of_exported_heights(scene: &Scene) -> SourcePlan {
    let plan = of(scene, Named::Height, false);
    match scene.sea() {
        Some(sea) if scene.export.flat_sea => {
            SourcePlan { output: Input::Flooded(plan.output.layer_id()), sea: Some(sea), ..plan }
        }
        _ => plan,
    }
}

/// Returns the first id above the scene's top layer. All of the scene's layers lie beneath it.
fn id_above_top(scene: &Scene) -> LayerId {
    LayerId::of_item(scene.layers.len())
}

/// Returns the id of the layer that [`add_lands`] adds for a map of the eroded land, or of the finished one.
fn id_of_derived(scene: &Scene, derived: Derived, is_finished: bool) -> LayerId {
    LayerId::of_item(scene.layers.len() + usize::from(is_finished) * Derived::ALL.len() + derived as usize)
}

/// Adds a layer for each map that is derived from the heights. These layers lie above the scene's own.
///
/// One land is baked from the layers that are eroded. If others are laid on that, a second is baked from the finished
/// heights, so that paint follows their slopes too.
fn add_lands(scene: &Scene, plan: &mut SourcePlan) {
    // A flow replays its steps, so its land must not depend on the playhead.
    let moment = scene.timeline().at(if scene.mode == Mode::Flow { 0.0 } else { scene.view.step });
    let steepness = scene.terrain.steepness();
    let ErosionSettings { amount, sediment, talus, routing, lakes, .. } = scene.erosion;
    let lakes = if routing == Routing::Winding { lakes } else { 0.0 };
    let talus = talus.to_radians().tan() / steepness;
    let erosion = (amount > 0.0).then_some(Erosion { amount, sediment, talus, routing, lakes });
    let mask_input = erosion.and(scene.erosion_mask()).map(Input::Layer);
    let eroded = last_change_beneath(scene, scene.first_after_erosion());
    let stages = [(Input::Sum(eroded), erosion, mask_input), (plan.output, None, None)];

    for (heights, erosion, mask_input) in stages.into_iter().take(1 + usize::from(has_changes_after_erosion(scene))) {
        let part = |output: Input| SourcePlan { output, ..plan.clone() }.without_paint();
        let (heights, mask) = (part(heights), mask_input.map(part));
        // Land that stands still is the same at every step, so a flight over it bakes it once.
        let moves = heights.moves() || mask.as_ref().is_some_and(SourcePlan::moves);
        let land = Arc::new(LandPlan {
            seconds: if moves { moment.seconds } else { 0.0 },
            heights,
            mask,
            canvas: canvas(scene),
            z: if scene.mode == Mode::Planet { 0.0 } else { moment.z },
            nodes: scene.land_nodes(),
            erosion,
            routing,
            steepness,
            sea: scene.sea(),
        });
        for &derived in Derived::ALL {
            let mut layer = LayerPlan { blending: None, ..LayerPlan::bottom(Content::Baked(land.clone(), derived)) };
            if derived == Derived::Erosion && erosion.is_some() {
                layer.blending = Some(Blending { blend: Blend::Add, amount: 1.0, onto: Some(eroded) });
                layer.mask = mask_input.map(|input| Mask { input, range: [-1.0, 1.0] });
            }
            plan.layers.push(Some(layer));
        }
    }
}

fn has_changes_after_erosion(scene: &Scene) -> bool {
    last_change_beneath(scene, id_above_top(scene)) >= scene.first_after_erosion()
}

/// Returns the plane or the sphere that the scene's layers lie on.
pub fn canvas(scene: &Scene) -> Canvas {
    match scene.mode {
        Mode::Planet => Canvas::Sphere { radius: scene.planet.stretch },
        Mode::Texture | Mode::Flow | Mode::Terrain => {
            Canvas::Plane { viewport: scene.viewport(), tiles: scene.noise.tile }
        }
    }
}

/// Returns the id of the highest of the scene's layers beneath `layer_id` that changes the stack's value.
fn last_change_beneath(scene: &Scene, layer_id: LayerId) -> LayerId {
    let changes_value = |layer: &Layer| layer.is_blended() && layer.blend.changes_values();
    scene.layers_beneath(layer_id).iter().rposition(changes_value).map_or(LayerId::NOISE, LayerId::of_item)
}

/// Returns the id of the sum that a layer lies on. That is the erosion's, for the first layers that come after it.
fn sum_beneath(scene: &Scene, layer_id: LayerId) -> LayerId {
    let last = last_change_beneath(scene, layer_id);
    let first_after = scene.first_after_erosion();
    let is_on_erosion = scene.erosion.amount > 0.0 && last < first_after && first_after <= layer_id;
    if is_on_erosion { id_of_derived(scene, Derived::Erosion, false) } else { last }
}

/// Resolves a name into the input that it means to a layer.
fn input(scene: &Scene, named: Named, layer_id: LayerId) -> Input {
    let top = sum_beneath(scene, id_above_top(scene));
    match named {
        Named::Derived(derived) => {
            let is_finished =
                has_changes_after_erosion(scene) && !derived.is_left_by_erosion() && !scene.feeds_heights(layer_id);
            Input::Layer(id_of_derived(scene, derived, is_finished))
        }
        Named::Layer(named) => Input::Layer(named),
        Named::Below => Input::Sum(sum_beneath(scene, layer_id)),
        Named::Height => Input::Sum(top),
        Named::Land => Input::Land(top),
    }
}

/// Plans one of the scene's layers.
fn layer_plan(scene: &Scene, layer_id: LayerId, layer: &Layer, has_paint: bool) -> LayerPlan {
    // A scene that is being edited may have names that its check would refuse.
    let input = |name: &str| {
        let named = scene.look_up(name)?;
        if scene.objection_to(layer_id, name).is_some() {
            return None;
        }
        Some(input(scene, named, layer_id))
    };
    let mask = input(&layer.mask).map(|input| Mask { input, range: layer.mask_range });
    let hides_all = layer.blend == Blend::Mix && layer.amount == 1.0 && mask.is_none() && layer.kind != Kind::Image;
    let onto = (layer.blend.changes_values() && !hides_all).then(|| sum_beneath(scene, layer_id));
    let is_blended = layer.is_blended() && (has_paint || !layer.blend.paints());
    let push_input = if layer.is_pushed() { input(&layer.push) } else { None };
    LayerPlan {
        content: content(scene, layer_id, layer),
        push: push_input.map(|input| Push { input, by: layer.push_by.into() }),
        curve: layer.curve.clone(),
        invert: layer.invert,
        mask,
        blending: is_blended.then_some(Blending { blend: layer.blend, amount: layer.amount, onto }),
    }
}

/// Plans what gives a layer its own values.
fn content(scene: &Scene, layer_id: LayerId, layer: &Layer) -> Content {
    let figure = match layer.kind {
        Kind::Noise => return Content::Noise(noise(scene, layer_id)),
        Kind::Below => return Content::Sum(sum_beneath(scene, layer_id)),
        Kind::Gullies => return Content::Gullies(gullies(scene, layer_id, layer)),
        Kind::Ellipse => Figure::Ellipse,
        Kind::Box => Figure::Box,
        Kind::Ramp => Figure::Ramp,
        Kind::Path | Kind::Text => Figure::Outline(layer.path.clone()),
        Kind::Image => Figure::Image(image_plan(scene, layer)),
    };
    let soft = if layer.kind == Kind::Ramp { 0.0 } else { layer.soft };
    let stroke = if matches!(figure, Figure::Outline(_)) { layer.stroke } else { 0.0 };
    let mut form = FormPlan { figure, at: layer.at.into(), size: layer.size.into(), angle: layer.angle, soft, stroke };
    if !layer.has_frame() {
        let extent = scene.canvas_extent();
        let bounds = layer.path.bounds();
        form.angle = 0.0;
        (form.at, form.size) = match layer.kind {
            Kind::Image => (DVec2::splat(0.5), extent),
            _ => (
                dvec2(bounds.center().x, bounds.center().y) / extent,
                dvec2(bounds.width(), bounds.height()).max(DVec2::splat(1e-9)),
            ),
        };
    }
    Content::Form(form)
}

/// Plans a layer of gullies. They drift with the noise that shows most, unless a loop has to bring them back.
fn gullies(scene: &Scene, layer_id: LayerId, layer: &Layer) -> GulliesPlan {
    let is_sphere = scene.mode == Mode::Planet;
    let land = noise(scene, scene.main_noise());
    GulliesPlan {
        settings: layer.gullies.clone(),
        below: sum_beneath(scene, layer_id),
        seed: scene.noise.seed.wrapping_add(layer.noise.seed),
        is_sphere,
        tile: (scene.noise.tile && !is_sphere).then(|| scene.viewport().extent),
        drift: if land.motion.cycle.is_none() { land.motion.drift / land.frequency } else { DVec2::ZERO },
    }
}

fn image_plan(scene: &Scene, layer: &Layer) -> ImagePlan {
    let on_edges = scene.export.sampling == Sampling::Vertices;
    let extent = if layer.has_frame() { ImageExtent::Inside } else { ImageExtent::Stretched { on_edges } };
    // The spacing of a planet's samples varies, so it is estimated from the number of pixels along the equator.
    let Size { width, height } = scene.canvas.drawing_size();
    let least_blur = match (scene.mode, scene.planet.projection) {
        (Mode::Planet, Projection::Globe) => CANVAS_WIDTH / (PI * width.min(height) as f64 * scene.planet.zoom),
        (Mode::Planet, Projection::CubeFace) => CANVAS_WIDTH / (4 * width) as f64,
        (Mode::Planet, _) => CANVAS_WIDTH / width as f64,
        _ => 0.0,
    };
    ImagePlan { image: layer.image.clone(), extent, smoothing: layer.smooth.then_some(least_blur) }
}

/// Plans the noise of a layer, whatever the layer's kind.
pub fn noise(scene: &Scene, layer_id: LayerId) -> NoisePlan {
    let layer = scene.layer(layer_id);
    let own = scene.noise_of(layer_id);
    let frequency = layer.map_or(1.0, |layer| layer.frequency);
    let drift = layer.map_or(DVec2::ZERO, |layer| layer.drift.into());
    let settings = NoiseSettings {
        // A layer's seed is relative to the scene's.
        seed: if layer.is_some() { scene.noise.seed.wrapping_add(own.seed) } else { own.seed },
        hash: own.hashing(),
        // The domain, below, says where the noise tiles.
        tile: false,
        ..*own
    };
    let loop_seconds = (scene.view.period > 0).then(|| f64::from(scene.view.period) / STEPS_PER_SECOND);
    let (domain, motion, spin) = if scene.mode == Mode::Planet {
        let radius = scene.planet.stretch;
        (Domain::Sphere { radius }, Motion::default(), looping_turn_rate(drift.x / (TAU * radius), loop_seconds))
    } else {
        let view = &scene.view;
        // A noise that drifts, or an endless one that moves along z, can't loop by repeating along z.
        let needs_cycle = drift != DVec2::ZERO || settings.is_endless() && view.rate != 0.0;
        let cycle = match loop_seconds {
            Some(seconds) if needs_cycle => Some(Cycle { seconds, start: view.time, rate: view.rate }),
            _ => None,
        };
        let [x, y] = scene.viewport().extent.to_array().map(|length| (scene.noise.tile || own.tile).then_some(length));
        let z_period = if cycle.is_none() { scene.timeline().z_period() } else { None };
        let periods = [x, y, z_period];
        let resting_z = (view.rate == 0.0).then_some(view.time);
        (Domain::Plane { periods, resting_z }, Motion { drift: drift * frequency, cycle }, 0.0)
    };
    let offset = layer.map_or(DVec2::ZERO, |layer| layer.offset.into());
    NoisePlan { settings, domain: domain.scaled(frequency), motion, frequency, offset, spin, solo: None }
}

/// Rounds a rate of spin so that a loop has an integer number of turns. A layer that turns at all makes at least one.
fn looping_turn_rate(turns_per_second: f64, loop_seconds: Option<f64>) -> f64 {
    match loop_seconds {
        Some(seconds) if turns_per_second != 0.0 => {
            (turns_per_second * seconds).abs().round().max(1.0).copysign(turns_per_second) / seconds
        }
        _ => turns_per_second,
    }
}
