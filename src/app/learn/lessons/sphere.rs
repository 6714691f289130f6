//! Lesson 6: why a flat texture fails on a sphere, how sampling in 3D fixes it, and how maps distort the result.

use egui::{Color32, Ui};
use glam::dvec2;
use noisefield_engine::{
    base::geometry::Size,
    model::planet::{Chart, Place, Projection},
    plan::Plan,
    scene::{Scene, keys},
    values::color::Palette,
};

use super::{
    figure::{Figure, columns, image_from, pixel_uv},
    lesson::{Handover, Lesson, StepText, noise_of, parse_scene},
};
use crate::app::{
    actions::gestures::facing_after_drag,
    canvas::pixels::Pixels,
    widgets::{
        color32,
        form::Form,
        marks::{self, Tone, screen_from_uv},
        preview::{Preview, ScenePreview, pixels_in},
    },
};

const STEPS: &[StepText] = &[
    StepText {
        title: "A flat texture has a seam",
        text: "The easy way to cover a globe is to use longitude and latitude as x and y. But the left and right edges of that texture are far apart in the noise. Where they meet on the globe, nothing matches.",
        task: "drag a globe to turn it, and follow the seam from pole to pole.",
    },
    StepText {
        title: "And it pinches the poles",
        text: "Near a pole, a whole row of the texture is squeezed into a tiny circle. At the pole itself one place has all of that row's values. Making the texture tile would mend the seam, but not this.",
        task: "raise Scale. The spokes get finer, and never go away.",
    },
    StepText {
        title: "Sample the space it sits in",
        text: "Noise fills 3D space, so put the sphere into it and read the value at each point of the surface. Places that are near on the globe are near in the noise. There is no edge to meet, and no pole is special.",
        task: "turn the globes, and try to find the pole on the right-hand one.",
    },
    StepText {
        title: "Every map distorts",
        text: "To lay the sphere flat, something has to stretch. These circles are all the same size on the globe. Mollweide and sinusoidal maps keep their area but shear them, and the equirectangular map swells them toward the poles.",
        task: "drag the point toward a pole in each projection, and watch its area and shape.",
    },
];

/// The longitude and latitude that the globes face when each of the first three steps opens.
const FACINGS: [[f64; 2]; 3] = [[165.0, 15.0], [150.0, 70.0], [170.0, 45.0]];
/// The radius of the circles that show a map's distortion, in degrees.
const CIRCLE_RADIUS: f64 = 7.0;

/// The state of lesson 6. Its first three steps show two globes, and the last shows a map.
pub struct Sphere {
    /// The scene of the two globes.
    scene: Scene,
    map: Scene,
    /// The step whose entry in [`FACINGS`] was applied last.
    facing_step: usize,
    /// The place on the map that the user drags.
    probe: Place,
    globes: [Preview<(Scene, Size, bool)>; 2],
    map_picture: ScenePreview,
}

impl Default for Sphere {
    fn default() -> Self {
        let common = "mode = 'planet'\nnoise = { octaves = 5, seed = 11, stagger = true }\nplanet.stretch = 2\n";
        Self {
            scene: parse_scene(&format!("{common}canvas.height = 1280\nplanet.facing = {:?}", FACINGS[0])),
            map: parse_scene(&format!(
                "{common}canvas.height = 640\nplanet.projection = 'mollweide'\nplanet.graticule = 3\n\
                 planet.land = '#5f7d6a'\nplanet.sea = '#1f3a5c'"
            )),
            facing_step: 0,
            probe: Place::new(45.0, 45.0),
            globes: Default::default(),
            map_picture: ScenePreview::default(),
        }
    }
}

/// Returns the position at which a place samples the noise: on a flat sheet if `is_flat`, and otherwise on the sphere.
fn noise_pos_of(place: Place, stretch: f64, is_flat: bool) -> [f64; 3] {
    if is_flat {
        [place.lon.to_radians() * stretch, place.lat.to_radians() * stretch, 0.0]
    } else {
        place.point(stretch).into()
    }
}

fn chart_of(scene: &Scene) -> Chart {
    *Plan::of(scene).values.surface.chart().expect("this lesson's scenes are planets")
}

/// Renders a globe with an antialiased rim, on a transparent background.
fn render_globe(scene: &Scene, size: Size, is_flat: bool) -> Pixels {
    let chart = chart_of(scene);
    let colors = Palette::builtin("cividis").swatches(256);
    let point = |index| {
        let place = chart.place_from_uv(pixel_uv(size, index));
        place.map_or([0.0; 3], |place| noise_pos_of(place, scene.planet.stretch, is_flat))
    };
    let points: Vec<_> = (0..size.area()).map(point).collect();
    let mut values = vec![0.0; size.area()];
    noise_of(scene).fill_points(&points, &mut values);
    image_from(size, |index, uv| {
        let pixels_inside_rim = (0.5 - (uv - 0.5).length()) * size.width as f64;
        if pixels_inside_rim > 0.0 {
            color32(colors[usize::from((values[index] * 360.0 + 128.0) as u8)])
                .gamma_multiply(pixels_inside_rim.min(1.0) as f32)
        } else {
            Color32::TRANSPARENT
        }
    })
}

/// Measures how a projection distorts a small circle at `place`.
///
/// Returns the circle's area relative to one in the middle of the map, and the ratio of its long axis to its short one.
fn distortion(projection: Projection, place: Place) -> [f64; 2] {
    const NUDGE: f64 = 1e-4;
    let axes = |place: Place| {
        // A map is twice as wide as it is tall, and a globe is round.
        let width_over_height = if projection == Projection::Globe { 1.0 } else { 2.0 };
        let on_map = |lon: f64, lat: f64| {
            projection.project(Place::new(place.lon + lon, place.lat + lat), Place::new(0.0, 0.0)).unwrap_or_default()
        };
        let change = |lon: f64, lat: f64| (on_map(lon, lat) - on_map(0.0, 0.0)) * dvec2(width_over_height, 1.0);
        let east = change(NUDGE / place.lat.to_radians().cos(), 0.0);
        let north = change(0.0, NUDGE);
        let sum = (east - north.perp()).length();
        let difference = (east + north.perp()).length();
        [sum + difference, (sum - difference).abs()]
    };
    let [long, short] = axes(place);
    let middle = axes(Place::new(0.0, 0.0));
    [long * short / (middle[0] * middle[1]), long / short.max(1e-12)]
}

impl Sphere {
    fn draw_globes(&mut self, figure: &Figure, step: usize) {
        if self.facing_step != step {
            self.facing_step = step;
            self.scene.planet.facing = FACINGS[step];
        }
        for (index, (area, name)) in
            columns::<2>(figure.rect).into_iter().zip(["A flat texture, wrapped", "Sampled in 3D"]).enumerate()
        {
            let rect = figure.titled_picture(area, Size::new(1, 1), name);
            let drag = marks::uv_from_drag(rect, figure.drag_area(rect, name).drag_delta());
            self.scene.planet.facing = facing_after_drag(self.scene.planet.facing, &chart_of(&self.scene), drag);
            let side = pixels_in(figure.ui, rect).width.min(560);
            self.globes[index].paint(
                figure.ui,
                rect,
                figure.jobs,
                &(self.scene.clone(), Size::new(side, side), index == 0),
                |(scene, size, is_flat), _| render_globe(scene, *size, *is_flat),
            );
            let (place, name) =
                if step == 0 { (Place::new(180.0, -25.0), "180°") } else { (Place::new(0.0, 90.0), "pole") };
            if step < 2
                && let Some(uv) = chart_of(&self.scene).uv_from_position(place)
            {
                let spot = screen_from_uv(rect, uv);
                let offset = egui::vec2(34.0, 34.0) * figure.scale;
                Tone::ON_PICTURE.arrow(figure.painter(), spot + offset, -offset * 0.75, 2.0 * figure.scale);
                marks::label(figure.painter(), spot + offset, egui::Align2::LEFT_TOP, name, figure.text_size());
            }
        }
    }

    /// Draws the map, with circles that all have the same size on the globe. One of them follows the probe.
    fn draw_map(&mut self, figure: &Figure) {
        let rect = self.map_picture.paint_scene(figure.ui, figure.rect, figure.jobs, &self.map);
        let chart = chart_of(&self.map);
        if let Some(place) = figure.pressed_uv(rect, "The map").and_then(|uv| chart.place_from_uv(uv)) {
            self.probe = Place::new(place.lon.clamp(-179.0, 179.0), place.lat.clamp(-88.0, 88.0));
        }
        let circle = |center: Place, width: f64| {
            let bearings = (0..=48).map(|piece| (f64::from(piece) * 7.5).to_radians());
            let rim =
                bearings.map(|bearing| chart.uv_from_position(center.walked(bearing, CIRCLE_RADIUS.to_radians())));
            marks::broken_line(figure.painter(), rect, rim, width as f32 * figure.scale);
        };
        for index in 0..30 {
            circle(Place::new(f64::from(index % 6) * 60.0 - 150.0, f64::from(index / 6) * 30.0 - 60.0), 1.5);
        }
        circle(self.probe, 3.0);
        if let Some(uv) = chart.uv_from_position(self.probe) {
            marks::handle(figure.painter(), screen_from_uv(rect, uv));
        }
    }
}

impl Lesson for Sphere {
    fn title(&self) -> &'static str {
        "6. Wrapping a sphere"
    }

    fn steps(&self) -> &'static [StepText] {
        STEPS
    }

    fn formula(&mut self, step: usize) -> String {
        let noise = noise_of(&self.scene);
        let stretch = self.scene.planet.stretch;
        let facing @ Place { lon, lat } = chart_of(&self.scene).facing;
        let flat_and_3d_values = |lon: f64, lat: f64| {
            [true, false]
                .map(|is_flat| format!("{:+8.3}", noise.sample(noise_pos_of(Place::new(lon, lat), stretch, is_flat))))
                .concat()
        };
        match step {
            0 => format!(
                "flat: n(r·lon, r·lat)\nat latitude {lat:+3.0}°   flat      3D\nfrom the west  {}\nfrom the east  {}",
                flat_and_3d_values(180.0, lat),
                flat_and_3d_values(-180.0, lat)
            ),
            1 => format!(
                "at the pole        flat      3D\n{}",
                [0.0, 90.0, 180.0]
                    .map(|lon| format!("longitude {lon:3}° {}", flat_and_3d_values(lon, 90.0)))
                    .join("\n")
            ),
            2 => {
                let point @ [x, y, z] = facing.point(stretch).into();
                format!(
                    "at lon {lon:+.0}°, lat {lat:+.0}°\nx = r·cos lat·cos lon = {x:+.2}\ny = r·cos lat·sin lon = {y:+.2}\nz = r·sin lat         = {z:+.2}\nn(x, y, z) = {:+.3}",
                    noise.sample(point)
                )
            }
            _ if chart_of(&self.map).uv_from_position(self.probe).is_none() => "The point is on the far side.".into(),
            _ => {
                let [area, shape] = distortion(self.map.planet.projection, self.probe);
                format!(
                    "at lon {:+.0}°, lat {:+.0}°\narea  = {area:.2} × that in the middle\nshape = long / short = {shape:.2}",
                    self.probe.lon, self.probe.lat
                )
            }
        }
    }

    fn controls(&mut self, ui: &mut Ui, step: usize) {
        match step {
            3 => Form::edit(ui, &mut self.map, |form| form.controls(&[keys::planet::PROJECTION])),
            _ => Form::edit(ui, &mut self.scene, |form| form.controls(&[keys::noise::SEED, keys::planet::STRETCH])),
        };
    }

    fn figure(&mut self, figure: &mut Figure, step: usize) {
        if step == 3 { self.draw_map(figure) } else { self.draw_globes(figure, step) }
    }

    fn hand_over(&self, step: usize) -> Handover {
        let scene = if step == 3 { &self.map } else { &self.scene };
        scene.clone().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use noisefield_engine::testing::assert_close;

    #[test]
    fn distortion_matches_the_known_values() {
        let [area, shape] = distortion(Projection::Equirectangular, Place::new(20.0, 60.0));
        assert_close(area, 2.0, 1e-4);
        assert_close(shape, 2.0, 1e-4);
        for projection in [Projection::Mollweide, Projection::Sinusoidal] {
            assert_close(distortion(projection, Place::new(120.0, 50.0))[0], 1.0, 1e-4);
        }
    }
}
