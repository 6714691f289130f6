//! The tools for a planet: the ruler that measures distances, and the legend of heights.

use egui::{Align2, Area, DragValue, FontId, Frame, Grid, Id, Rect, Ui, vec2};
use glam::DVec2;
use noisefield_engine::model::planet::{Chart, Place, PlanetSettings};

use crate::app::{
    widgets::fields::parse_number,
    widgets::{
        color32,
        marks::{self, screen_from_uv},
    },
    window::theme,
};

/// The Earth's mean radius, in kilometers.
const EARTH_RADIUS: f64 = 6371.0;
const ARC_SEGMENTS: u32 = 720;

/// Formats a place as its longitude and latitude, padded to a fixed width.
pub fn coordinates(Place { lon, lat }: Place) -> String {
    format!(
        "{:6.2}° {}  {:5.2}° {}",
        lon.abs(),
        if lon < 0.0 { 'W' } else { 'E' },
        lat.abs(),
        if lat < 0.0 { 'S' } else { 'N' }
    )
}

/// A tool that measures the distance between two places on a planet.
pub struct Ruler {
    /// The places that the user has clicked: at most two.
    places: Vec<Place>,
    /// The planet's radius, in the unit in which distances are shown.
    radius: f64,
}

impl Default for Ruler {
    fn default() -> Self {
        Self { places: Vec::new(), radius: EARTH_RADIUS }
    }
}

impl Ruler {
    /// Returns the two ends of the measurement, once both have been clicked.
    pub fn ends(&self) -> Option<[Place; 2]> {
        self.places[..].try_into().ok()
    }

    /// Adds the clicked place, and shows the arc and its readings. A third click starts a new measurement.
    pub fn show(&mut self, ui: &Ui, rect: Rect, chart: &Chart, clicked: Option<DVec2>) {
        if let Some(place) = clicked.and_then(|uv| chart.place_from_uv(uv)) {
            if self.places.len() == 2 {
                self.places.clear();
            }
            self.places.push(place);
        }
        let painter = ui.painter_at(rect);
        if let Some([from, to]) = self.ends() {
            let arc = (0..=ARC_SEGMENTS)
                .map(|segment| chart.uv_from_position(from.toward(to, f64::from(segment) / f64::from(ARC_SEGMENTS))));
            marks::broken_line(&painter, rect, arc, 2.0);
        }
        for (&place, name) in self.places.iter().zip(["A", "B"]) {
            if let Some(screen_pos) = chart.uv_from_position(place).map(|uv| screen_from_uv(rect, uv)) {
                marks::handle(&painter, screen_pos);
                marks::handle_name(&painter, screen_pos, name);
            }
        }
        let card = Area::new(Id::unique("ruler")).fixed_pos(ui.max_rect().left_top() + vec2(8.0, 8.0));
        card.show(ui.ctx(), |ui| Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| self.show_readings(ui)));
    }

    fn show_readings(&mut self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = 18.0;
        Grid::new("readings").show(ui, |ui| {
            ui.label("Radius");
            ui.add(
                DragValue::new(&mut self.radius)
                    .range(1e-6..=1e12)
                    .update_while_editing(false)
                    .custom_parser(|text| parse_number(text, false)),
            )
            .accessible_name("Radius")
            .on_hover_text("The planet's radius, in any unit. The Earth's is 6371 km.");
            ui.end_row();
            for (index, name) in ["A", "B"].into_iter().enumerate() {
                ui.label(name);
                match self.places.get(index) {
                    Some(&place) => ui.monospace(coordinates(place).trim_start()),
                    None => ui.weak("Click a place"),
                };
                ui.end_row();
            }
            if let Some([from, to]) = self.ends() {
                let decimals = (4.0 - self.radius.log10().floor()).clamp(0.0, 10.0) as usize;
                for (name, length) in
                    [("Arc", from.arc(to, self.radius)), ("Chord", from.chord(self.radius, to, self.radius))]
                {
                    ui.label(name);
                    ui.label(theme::title(format!("{length:.decimals$}"), 14.0));
                    ui.end_row();
                }
            }
        });
    }
}

/// Paints the legend: the color bands from the peaks down to the depths, labeled with the heights between them.
pub fn paint_legend(ui: &Ui, planet: &PlanetSettings, sea_level: f64) {
    let bands = planet.bands;
    let colors = planet.land.swatches(bands).into_iter().rev().chain(planet.sea.swatches(bands));
    let row_height = (220.0 / (2 * bands) as f32).min(16.0);
    let card =
        Align2::RIGHT_BOTTOM.align_size_within_rect(vec2(78.0, row_height * (2 * bands) as f32 + 42.0), ui.max_rect());
    let painter = ui.painter();
    let font = FontId::monospace(10.5);
    let ink = ui.visuals().text_color();
    painter.rect_filled(card, theme::RADIUS, ui.visuals().window_fill.gamma_multiply(0.92));
    painter.text(card.left_top() + vec2(10.0, 7.0), Align2::LEFT_TOP, "Height", theme::bold(11.5), ink);
    let edge = |index: usize| card.left_top() + vec2(10.0, 30.0 + row_height * index as f32);
    for (index, color) in colors.enumerate() {
        painter.rect_filled(Rect::from_min_max(edge(index), edge(index + 1) + vec2(14.0, 0.0)), 0, color32(color));
    }
    for index in (0..=2 * bands).filter(|index| index.abs_diff(bands) % (13.0 / row_height).ceil() as usize == 0) {
        let fraction = 1.0 - index as f64 / bands as f64;
        let height = sea_level + fraction * if fraction > 0.0 { planet.peaks } else { planet.depths };
        painter.text(edge(index) + vec2(20.0, 0.0), Align2::LEFT_CENTER, format!("{height:+.2}"), font.clone(), ink);
    }
}
