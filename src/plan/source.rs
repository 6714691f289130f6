//! A scene's noise and its layers, resolved into the inputs of a source.

use std::{f64::consts::TAU, sync::Arc};

use glam::DVec2;

use crate::{
    land::{Erosion, ErosionSettings},
    noise::{Cycle, Domain, Hash, Motion, NoiseSettings},
    scene::{Mode, Named, Scene},
    source::Sea,
    stack::{
        Blend, Blending, Canvas, Content, Derived, Figure, FormPlan, Input, Kind, LandPlan, Layer, LayerPlan, Mask,
        NoisePlan, Push, SourcePlan,
    },
    view::STEPS_PER_SECOND,
};

/// With the layers that paint, if they are wanted.
pub fn of(scene: &Scene, output: Named, has_paint: bool) -> SourcePlan {
    let bottom = LayerPlan::bottom(Content::Noise(noise(scene, 0)));
    let layers = (1..).zip(&scene.layers).map(|(place, layer)| layer_plan(scene, place, layer, has_paint));
    let mut plan = SourcePlan {
        layers: [bottom].into_iter().chain(layers).map(Some).collect(),
        output: Input::Sum(sum_beneath(scene, scene.layers.len() + 1)),
        canvas: Some(canvas(scene)),
        sea: Some(scene.sea().unwrap_or(Sea::AtHeight(0.0))),
    };
    if scene.uses_land() || matches!(output, Named::Derived(_)) {
        add_land(scene, &mut plan);
    }
    plan.output = input(scene, output, scene.layers.len() + 1);
    plan.pruned()
}

/// What an export's heights are.
pub fn of_exported_heights(scene: &Scene) -> SourcePlan {
    let plan = of(scene, Named::Height, false);
    match scene.sea().filter(|_| scene.export.flat_sea) {
        None => plan,
        sea => SourcePlan { output: Input::Flooded(plan.output.place()), sea, ..plan },
    }
}

fn place_of(scene: &Scene, derived: Derived) -> usize {
    scene.layers.len() + 1 + derived as usize
}

/// All that is derived from the heights lies above the layers, as if it were more of them.
fn add_land(scene: &Scene, plan: &mut SourcePlan) {
    // A flow replays its steps, so its land must not depend on the playhead.
    let moment = scene.timeline().at(if scene.mode == Mode::Flow { 0.0 } else { scene.view.step });
    let steepness = scene.terrain.steepness();
    let ErosionSettings { amount, sediment, talus, .. } = scene.erosion;
    let erosion = (amount > 0.0).then(|| Erosion { amount, sediment, talus: talus.to_radians().tan() / steepness });
    let land = Arc::new(LandPlan {
        heights: plan.without_paint(),
        canvas: canvas(scene),
        z: if scene.mode == Mode::Planet { 0.0 } else { moment.z },
        seconds: moment.seconds,
        nodes: scene.land_nodes(),
        erosion,
        steepness,
        sea: scene.sea(),
    });
    let onto_heights = Blending { blend: Blend::Add, amount: 1.0, onto: Some(plan.output.place()) };
    for &derived in Derived::ALL {
        let blending = (derived == Derived::Erosion && erosion.is_some()).then_some(onto_heights);
        plan.layers.push(Some(LayerPlan { blending, ..LayerPlan::bottom(Content::Baked(land.clone(), derived)) }));
    }
}

pub fn canvas(scene: &Scene) -> Canvas {
    match scene.mode {
        Mode::Planet => Canvas::Sphere { radius: scene.planet.stretch },
        Mode::Texture | Mode::Flow | Mode::Terrain => {
            Canvas::Plane { viewport: scene.viewport(), tiles: scene.noise.tile }
        }
    }
}

/// The place of the highest layer beneath `place` that changes the stack's value.
fn sum_beneath(scene: &Scene, place: usize) -> usize {
    let changes_it = |layer: &Layer| layer.is_blended() && layer.blend.changes_values();
    scene.layers[..place - 1].iter().rposition(changes_it).map_or(0, |number| number + 1)
}

/// As the layer at `place` reads it.
fn input(scene: &Scene, named: Named, place: usize) -> Input {
    let top = if scene.erosion.amount > 0.0 {
        place_of(scene, Derived::Erosion)
    } else {
        sum_beneath(scene, scene.layers.len() + 1)
    };
    match named {
        Named::Derived(derived) => Input::Layer(place_of(scene, derived)),
        Named::Layer(named) => Input::Layer(named),
        Named::Below => Input::Sum(sum_beneath(scene, place)),
        Named::Height => Input::Sum(top),
        Named::Land => Input::Land(top),
    }
}

fn layer_plan(scene: &Scene, place: usize, layer: &Layer, has_paint: bool) -> LayerPlan {
    // A scene that is being edited may have names that its check would refuse.
    let input = |name: &str| {
        let named = scene.look_up(name).filter(|_| scene.objection_to(place, name).is_none())?;
        Some(input(scene, named, place))
    };
    let mask = input(&layer.mask).map(|input| Mask { input, range: layer.mask_range });
    let hides_all = layer.blend == Blend::Mix && layer.amount == 1.0 && mask.is_none() && layer.kind != Kind::Image;
    let onto = (layer.blend.changes_values() && !hides_all).then(|| sum_beneath(scene, place));
    let is_blended = layer.is_blended() && (has_paint || layer.blend != Blend::Paint);
    LayerPlan {
        content: content(scene, place, layer),
        push: input(&layer.push).filter(|_| layer.is_pushed()).map(|input| Push { input, by: layer.push_by.into() }),
        curve: layer.curve.clone(),
        invert: layer.invert,
        mask,
        blending: is_blended.then_some(Blending { blend: layer.blend, amount: layer.amount, onto }),
    }
}

fn content(scene: &Scene, place: usize, layer: &Layer) -> Content {
    let figure = match layer.kind {
        Kind::Noise => return Content::Noise(noise(scene, place)),
        Kind::Below => return Content::Sum(sum_beneath(scene, place)),
        Kind::Ellipse => Figure::Ellipse,
        Kind::Box => Figure::Box,
        Kind::Ramp => Figure::Ramp,
        Kind::Path | Kind::Text => Figure::Outline(layer.path.clone()),
        Kind::Image => Figure::Image(layer.image.clone()),
    };
    let soft = if layer.kind == Kind::Ramp { 0.0 } else { layer.soft };
    Content::Form(FormPlan { figure, at: layer.at.into(), size: layer.size.into(), angle: layer.angle, soft })
}

/// That of the layer at a place, whatever its kind.
pub fn noise(scene: &Scene, place: usize) -> NoisePlan {
    let layer = scene.layer(place);
    let own = layer.map_or(&scene.noise, |layer| &layer.noise);
    let frequency = layer.map_or(1.0, |layer| layer.frequency);
    let drift = layer.map_or(DVec2::ZERO, |layer| layer.drift.into());
    let settings = NoiseSettings {
        seed: layer.map_or(own.seed, |_| scene.noise.seed.wrapping_add(own.seed)),
        hash: if own.is_endless() { Hash::Integer } else { Hash::Table },
        // The domain says where it tiles.
        tile: false,
        ..*own
    };
    let loop_seconds = (scene.view.period > 0).then(|| f64::from(scene.view.period) / STEPS_PER_SECOND);
    let (domain, motion, spin) = if scene.mode == Mode::Planet {
        let radius = scene.planet.stretch;
        (Domain::Sphere { radius }, Motion::default(), whole_turns(drift.x / (TAU * radius), loop_seconds))
    } else {
        let view = &scene.view;
        let closes_itself = drift != DVec2::ZERO || settings.is_endless() && view.rate != 0.0;
        let cycle =
            loop_seconds.filter(|_| closes_itself).map(|seconds| Cycle { seconds, start: view.time, rate: view.rate });
        let [x, y] = scene.viewport().extent.to_array().map(|length| (scene.noise.tile || own.tile).then_some(length));
        let periods = [x, y, scene.timeline().z_period().filter(|_| cycle.is_none())];
        let resting_z = (view.rate == 0.0).then_some(view.time);
        (Domain::Plane { periods, resting_z }, Motion { drift: drift * frequency, cycle }, 0.0)
    };
    let offset = layer.map_or(DVec2::ZERO, |layer| layer.offset.into());
    NoisePlan { settings, domain: domain.scaled(frequency), motion, frequency, offset, spin, solo: None }
}

/// In a loop, a layer that turns at all makes one whole turn or more.
fn whole_turns(turns_a_second: f64, loop_seconds: Option<f64>) -> f64 {
    match loop_seconds {
        Some(seconds) if turns_a_second != 0.0 => {
            (turns_a_second * seconds).abs().round().max(1.0).copysign(turns_a_second) / seconds
        }
        _ => turns_a_second,
    }
}
