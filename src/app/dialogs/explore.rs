//! Explore: the scene with other values of one or two keys, to choose from, star and export.

use egui::{Align, Button, Key, Layout, Modifiers, TextEdit, Ui, vec2};

use super::{
    controls::button_row,
    series_grid::{Click, SeriesGrid},
};
use crate::{
    app::{
        action::Action,
        suggestions,
        widgets::{icons::Icon, key_menu::KeyMenu, preview::ScenePreview, primary_button},
    },
    error::Result,
    export::Series,
    jobs::Jobs,
    memo::Memo,
    noise::Basis,
    param::path,
    scene::{Scene, Variation},
};

const SEED: &str = "noise.seed";
/// About how many values a key starts with: alone, and beside another.
const COUNTS: [usize; 2] = [24, 4];
/// What the dialog needs above and below the pictures.
const HEIGHT_BESIDE_GRID: f32 = 200.0;

struct Axis {
    key: String,
    values: String,
    menu: KeyMenu,
}

/// The text of each key's value, which holds whatever the other pictures are.
type Star = Vec<String>;

pub struct Explore {
    scene: Scene,
    axes: Vec<Axis>,
    second_menu: KeyMenu,
    series: Memo<Vec<String>, Result<Series>>,
    stars: Vec<Star>,
    grid: SeriesGrid,
    enlarged: Option<u32>,
    enlarged_picture: ScenePreview,
}

fn star_of(series: &Series, number: u32) -> Star {
    series.values(number).into_iter().map(|(variation, place)| variation.text_of(place)).collect()
}

impl Explore {
    /// It goes on from the last one as far as that suits the scene, or else from the series that the scene holds.
    pub fn new(scene: &Scene, last: Option<Box<Self>>) -> Self {
        let mut explore = Self {
            scene: scene.clone(),
            axes: Vec::new(),
            second_menu: KeyMenu::default(),
            series: Memo::default(),
            stars: Vec::new(),
            grid: SeriesGrid::default(),
            enlarged: None,
            enlarged_picture: ScenePreview::default(),
        };
        explore.scene.export.clear_series();
        let held = scene.export.vary.iter().filter_map(|text| text.split_once('='));
        explore.axes.extend(held.map(|(key, values)| Axis {
            key: key.trim().into(),
            values: values.into(),
            menu: KeyMenu::default(),
        }));
        if let Some(last) =
            last.filter(|last| last.scene.mode == scene.mode && (explore.axes.is_empty() || last.is_about(scene)))
        {
            explore.stars = if last.is_about(scene) { last.stars } else { Vec::new() };
            explore.axes = last.axes;
        }
        explore.axes.retain(|axis| path::get(scene, &axis.key).is_some());
        if explore.axes.is_empty() {
            explore.choose(0, SEED.into());
        }
        explore
    }

    /// Whether a scene differs from its own only in what it varies.
    fn is_about(&self, scene: &Scene) -> bool {
        self.scene.differences(scene).iter().all(|difference| self.axes.iter().any(|axis| axis.key == difference.key))
    }

    /// Says whether a picture was enlarged.
    pub fn shrink(&mut self) -> bool {
        self.enlarged.take().is_some()
    }

    fn choose(&mut self, place: usize, key: String) {
        let axis = Axis { key, values: String::new(), menu: KeyMenu::default() };
        let is_new = place == self.axes.len();
        if is_new && place == 1 {
            self.axes[0].values = self.few_of_the_first().join(", ");
        }
        self.axes.splice(place..place + usize::from(!is_new), [axis]);
        self.suggest(place);
    }

    /// The starred values, or else a few from all along them.
    fn few_of_the_first(&self) -> Vec<String> {
        if !self.stars.is_empty() {
            return self.stars.concat();
        }
        let Axis { key, values, .. } = &self.axes[0];
        let Ok(variation) = Variation::parse(&self.scene, &format!("{key}={values}")) else {
            return vec![values.clone()];
        };
        let count = variation.values.len();
        let stride = if key == SEED { 1 } else { (count / COUNTS[1]).max(1) };
        (0..count)
            .step_by(stride)
            .take(COUNTS[1] + usize::from(key != SEED))
            .map(|place| variation.text_of(place))
            .collect()
    }

    fn suggest(&mut self, place: usize) {
        let count = COUNTS[self.axes.len() - 1];
        self.axes[place].values = suggestions::values(&self.scene.at_playhead(), &self.axes[place].key, count);
        self.stars.clear();
    }

    fn varied_by(&self, vary: Vec<String>) -> Scene {
        let mut scene = self.scene.clone();
        if self.axes.iter().any(|axis| axis.key == SEED) && !scene.uses_seed() {
            scene.noise.basis = Basis::Perlin;
        }
        scene.export.vary = vary;
        scene
    }

    fn starred(&self) -> Scene {
        let distinct = |axis: usize| {
            let mut values: Vec<&str> = Vec::new();
            for star in &self.stars {
                values.extend((!values.contains(&star[axis].as_str())).then_some(star[axis].as_str()));
            }
            values
        };
        let values: Vec<_> = (0..self.axes.len()).map(distinct).collect();
        let mut scene = self.varied_by(
            self.axes.iter().zip(&values).map(|(axis, values)| format!("{}={}", axis.key, values.join(","))).collect(),
        );
        let pick = |star: &Star| {
            let place = |(own, all): (&String, &Vec<&str>)| {
                (all.iter().position(|value| value == own).unwrap_or_default(), all.len())
            };
            star.iter().zip(&values).map(place).fold(0, |pick, (place, count)| pick * count + place) as f64
        };
        scene.export.picks = self.stars.iter().map(pick).collect();
        scene
    }

    pub fn show(&mut self, ui: &mut Ui, jobs: &Jobs) -> Option<Action> {
        self.show_axes(ui);
        let vary: Vec<_> = self.axes.iter().map(|axis| format!("{}={}", axis.key, axis.values)).collect();
        let varied = self.varied_by(vary.clone());
        if !self.series.is_for(&vary) {
            self.enlarged = None;
        }
        let series = self.series.get(&vary, |_| Series::of(&varied)).clone();
        let size = vec2(ui.available_width(), ui.ctx().content_rect().height() - HEIGHT_BESIDE_GRID);
        let body = ui.allocate_ui(size, |ui| {
            ui.set_min_size(size);
            match (&series, self.enlarged) {
                (Err(error), _) => _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
                (Ok(series), None) => {
                    return self.grid.show(ui, series, |number| self.stars.contains(&star_of(series, number)), jobs);
                }
                (Ok(series), Some(number)) if series.scene(number).check().is_ok() => {
                    self.enlarged_picture.paint_scene(ui, ui.max_rect(), jobs, &series.scene(number));
                }
                (Ok(_), Some(_)) => {}
            }
            None
        });
        let Ok(series) = &series else { return button_row(ui, |_| None) };
        let mut click = body.inner;
        let export = button_row(ui, |ui| {
            let Some(number) = self.enlarged else { return self.export_buttons(ui, series, varied) };
            click = self.enlarged_buttons(ui, series, number);
            None
        });
        export.or_else(|| self.answer(ui, series, click?))
    }

    fn answer(&mut self, ui: &Ui, series: &Series, click: Click) -> Option<Action> {
        match click {
            Click::Enlarge(number) => self.enlarged = Some(number),
            Click::Star(number) => {
                let star = star_of(series, number);
                match self.stars.iter().position(|other| *other == star) {
                    Some(place) => _ = self.stars.remove(place),
                    None => self.stars.push(star),
                }
            }
            Click::Take(number) => {
                let scene = series.scene(number);
                return Some(scene.check().map_or_else(Action::Complain, |()| {
                    ui.close();
                    Action::Replace(scene.into())
                }));
            }
        }
        None
    }

    fn show_axes(&mut self, ui: &mut Ui) {
        let taken: Vec<String> = self.axes.iter().map(|axis| axis.key.clone()).collect();
        let is_free = |key: &str| !taken.iter().any(|taken| taken == key);
        let field_width = (ui.available_width() / 2.0 - 260.0).max(90.0);
        let mut chosen = None;
        ui.horizontal(|ui| {
            for (place, axis) in self.axes.iter_mut().enumerate() {
                ui.weak(if taken.len() == 1 { "Vary" } else { ["Rows", "Columns"][place] });
                let button =
                    ui.add_sized([150.0, 24.0], Button::new(&axis.key).truncate()).on_hover_text("Choose another key");
                chosen = axis.menu.show(&button, &self.scene, is_free).map(|key| (place, key)).or(chosen.take());
                let field = ui.add(TextEdit::singleline(&mut axis.values).desired_width(field_width).margin(4));
                field
                    .accessible_name(format!("Values of {}", axis.key))
                    .on_hover_text("Such as 1..20, or 0.2..0.8:7 for seven values, or a, b, c");
            }
            if taken.len() == 1 {
                chosen = self
                    .second_menu
                    .show(&ui.button("+ Second key"), &self.scene, is_free)
                    .map(|key| (1, key))
                    .or(chosen.take());
            } else if Icon::Close.button(ui, "Vary only the first key").clicked() {
                self.axes.pop();
                self.suggest(0);
            }
        });
        if let Some((place, key)) = chosen {
            self.choose(place, key);
        }
    }

    /// From right to left.
    fn export_buttons(&mut self, ui: &mut Ui, series: &Series, varied: Scene) -> Option<Action> {
        let all = ui.add(primary_button(&format!("Export all {}…", series.count()))).clicked().then_some(varied);
        let starred = (!self.stars.is_empty() && ui.button(format!("Export {} starred…", self.stars.len())).clicked())
            .then(|| self.starred());
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            if let Some((axis, (seeds, last))) =
                self.axes.iter_mut().zip(series.values(series.count() - 1)).find(|(axis, _)| axis.key == SEED)
                && ui.button("More seeds").clicked()
            {
                let mut from_the_last = self.scene.clone();
                seeds.apply(&mut from_the_last, last);
                axis.values = suggestions::values(&from_the_last, SEED, seeds.values.len());
            }
            ui.weak("Click a picture to take it.");
        });
        all.or(starred).map(|scene| Action::AskToExportSeries(scene.into()))
    }

    /// From right to left.
    fn enlarged_buttons(&mut self, ui: &mut Ui, series: &Series, number: u32) -> Option<Click> {
        let is_starred = self.stars.contains(&star_of(series, number));
        let takes = ui.add(primary_button("Take this")).clicked();
        let stars = ui.add(Button::selectable(is_starred, "Star")).clicked();
        let mut other = None;
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            self.enlarged.take_if(|_| ui.button("Show all").clicked());
            for (name, key, to) in
                [("← Previous", Key::ArrowLeft, number + series.count() - 1), ("Next →", Key::ArrowRight, number + 1)]
            {
                let is_pressed =
                    !ui.ctx().text_edit_focused() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
                other = other.or((ui.button(name).clicked() || is_pressed).then_some(to % series.count()));
            }
            ui.strong(series.label(number));
        });
        takes.then_some(Click::Take(number)).or(stars.then_some(Click::Star(number))).or(other.map(Click::Enlarge))
    }
}
