//! The status bar's text about the position and the value under the pointer.

use egui::RichText;
use noisefield_engine::{
    model::{planet::Projection, stack::Kind},
    plan::{Plan, Surface},
    scene::{Mode, Scene},
};

use super::{Inspector, planet};

impl Inspector {
    /// Returns the position and the value under the pointer or, if there are none, a hint at what the mouse can do.
    pub fn readout(&self, scene: &Scene) -> RichText {
        let surface = Plan::on_screen(scene).values.surface;
        let reading = || {
            let (uv, value) = self.pointer_reading?;
            let [x, y, z] = surface.point_at(uv)?;
            Some(match surface.chart() {
                Some(chart) => format!("{}  height {value:+.4}", planet::coordinates(chart.place_from_uv(uv)?)),
                None if scene.mode == Mode::Terrain && !scene.terrain.overhead => {
                    let meters = (value - scene.terrain.sea_level) * scene.terrain.height / 2.0;
                    format!(
                        "{:.0} m {} sea level  value {value:+.4}",
                        meters.abs(),
                        if meters < 0.0 { "below" } else { "above" }
                    )
                }
                None => format!("x {x:+.3}  y {y:+.3}  z {z:.2}  value {value:+.4}"),
            })
        };
        reading()
            .map_or_else(|| RichText::new(self.hint(scene, &surface)).weak(), |text| RichText::new(text).monospace())
    }

    fn hint(&self, scene: &Scene, surface: &Surface) -> String {
        let drag = match surface.chart() {
            None if scene.mode == Mode::Terrain => "Drag to orbit, with Shift to move, scroll to come near",
            None => "Drag to pan, scroll to zoom",
            Some(chart) if chart.projection == Projection::Globe => "Drag to turn, scroll to zoom",
            Some(_) => "Drag to turn",
        };
        let is_measuring = surface.chart().is_some() && self.ruler.is_some();
        let click = if is_measuring {
            "two places to measure"
        } else if scene.layers.iter().any(|layer| layer.kind == Kind::Text) {
            "a title to select it, or twice to type"
        } else {
            "to explain a pixel"
        };
        format!("{drag}, click {click}")
    }
}
