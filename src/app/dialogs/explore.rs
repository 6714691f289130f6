//! The Explore dialog. It shows the scene with other values of one or two keys, to choose from, star and export.

use egui::{Align, Button, Key, Label, Layout, Modifiers, RichText, TextEdit, Ui};
use noisefield_engine::{
    base::{error::Result, memo::Memo},
    export::Series,
    model::noise::Basis,
    scene::{Scene, Variation, differences, keys},
    values::param::path,
    work::jobs::Jobs,
};

use super::{
    common::{body, button_row, is_one_column},
    series_grid::{Click, SeriesGrid},
};
use crate::app::{
    actions::action::Action,
    widgets::{icons::Icon, key_menu::KeyMenu, preview::ScenePreview, primary_button, suggestions},
};

/// The approximate number of values that a key starts with: when it varies alone, and when two keys vary.
const INITIAL_VALUE_COUNTS: [usize; 2] = [24, 4];

/// One key that is varied.
struct Axis {
    key: String,
    /// The values as the user types them, such as `1..20` or `a, b, c`.
    values: String,
    menu: KeyMenu,
}

/// A starred picture, identified by the text of each varied key's value. Unlike a picture's number, this stays valid
/// when the other pictures change.
type Star = Vec<String>;

/// The state of the Explore dialog.
pub struct Explore {
    scene: Scene,
    /// The one or two keys that are varied. With two, the first gives the rows and the second the columns.
    axes: Vec<Axis>,
    /// The menu that adds a second key.
    second_menu: KeyMenu,
    series: Memo<Vec<String>, Result<Series>>,
    stars: Vec<Star>,
    grid: SeriesGrid,
    /// The number of the picture that is shown in place of the grid.
    enlarged: Option<u32>,
    enlarged_picture: ScenePreview,
}

fn star_of(series: &Series, number: u32) -> Star {
    series.values(number).into_iter().map(|(variation, index)| variation.text_of(index)).collect()
}

impl Explore {
    /// Opens the dialog for a scene. It continues from the `previous` dialog as far as that suits the scene, or else
    /// from the series that the scene holds. If neither gives a key, it varies the seed.
    pub fn new(scene: &Scene, previous: Option<Box<Self>>) -> Self {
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
        let variations = scene.export.vary.iter().filter_map(|text| text.split_once('='));
        explore.axes.extend(variations.map(|(key, values)| Axis {
            key: key.trim().into(),
            values: values.into(),
            menu: KeyMenu::default(),
        }));
        if let Some(previous) = previous
            && previous.scene.mode == scene.mode
            && (explore.axes.is_empty() || previous.explores(scene))
        {
            explore.stars = if previous.explores(scene) { previous.stars } else { Vec::new() };
            explore.axes = previous.axes;
        }
        explore.axes.retain(|axis| path::get(scene, &axis.key).is_some());
        if explore.axes.is_empty() {
            explore.set_axis_key(0, keys::noise::SEED.to_string());
        }
        explore
    }

    /// Returns whether `scene` differs from the explored scene only in the keys that are varied.
    fn explores(&self, scene: &Scene) -> bool {
        differences(&self.scene, scene).iter().all(|difference| self.axes.iter().any(|axis| axis.key == difference.key))
    }

    /// Goes back from an enlarged picture to the grid. Returns whether a picture was enlarged.
    pub fn close_enlarged(&mut self) -> bool {
        self.enlarged.take().is_some()
    }

    /// Makes the axis at `index` vary `key`, with suggested values. An index just past the last axis adds an axis.
    fn set_axis_key(&mut self, index: usize, key: String) {
        let axis = Axis { key, values: String::new(), menu: KeyMenu::default() };
        let is_new = index == self.axes.len();
        if is_new && index == 1 {
            self.axes[0].values = self.few_values_of_first_axis().join(", ");
        }
        if is_new {
            self.axes.push(axis);
        } else {
            self.axes[index] = axis;
        }
        self.suggest_values(index);
    }

    /// Returns the values that the first key keeps when a second key is added: the starred ones, or else a few of them
    /// all. Those few are evenly spaced, except for seeds, where they are the first.
    fn few_values_of_first_axis(&self) -> Vec<String> {
        if !self.stars.is_empty() {
            return self.stars.concat();
        }
        let Axis { key, values, .. } = &self.axes[0];
        let Ok(variation) = Variation::parse(&self.scene, &format!("{key}={values}")) else {
            return vec![values.clone()];
        };
        let count = variation.values.len();
        let is_seed = key == keys::noise::SEED;
        let stride = if is_seed { 1 } else { (count / INITIAL_VALUE_COUNTS[1]).max(1) };
        (0..count)
            .step_by(stride)
            .take(INITIAL_VALUE_COUNTS[1] + usize::from(!is_seed))
            .map(|index| variation.text_of(index))
            .collect()
    }

    /// Replaces the values of an axis with suggested ones, and clears the stars.
    fn suggest_values(&mut self, index: usize) {
        let count = INITIAL_VALUE_COUNTS[self.axes.len() - 1];
        self.axes[index].values = suggestions::values(&self.scene.at_playhead(), &self.axes[index].key, count);
        self.stars.clear();
    }

    /// Returns the scene with `export.vary` set. If the seed varies but has no effect, the basis becomes Perlin.
    fn varied_by(&self, vary: Vec<String>) -> Scene {
        let mut scene = self.scene.clone();
        if self.axes.iter().any(|axis| axis.key == *keys::noise::SEED) && !scene.uses_seed() {
            scene.noise.basis = Basis::Perlin;
        }
        scene.export.vary = vary;
        scene
    }

    /// Returns a scene whose series holds only the starred pictures.
    fn starred_scene(&self) -> Scene {
        let distinct_values = |axis_index: usize| {
            let mut values: Vec<&str> = Vec::new();
            for star in &self.stars {
                let value = star[axis_index].as_str();
                if !values.contains(&value) {
                    values.push(value);
                }
            }
            values
        };
        let values_by_axis: Vec<_> = (0..self.axes.len()).map(distinct_values).collect();
        let vary =
            self.axes.iter().zip(&values_by_axis).map(|(axis, values)| format!("{}={}", axis.key, values.join(",")));
        let mut scene = self.varied_by(vary.collect());
        // A pick is a picture's index among all combinations of the values, where the last axis changes fastest.
        let pick_of = |star: &Star| {
            let mut pick = 0;
            for (starred_value, values) in star.iter().zip(&values_by_axis) {
                let index = values.iter().position(|value| value == starred_value).unwrap_or_default();
                pick = pick * values.len() + index;
            }
            pick as f64
        };
        scene.export.picks = self.stars.iter().map(pick_of).collect();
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
        let mut click = body(ui, f32::INFINITY, |ui| {
            match (&series, self.enlarged) {
                (Err(error), _) => {
                    ui.colored_label(
                        ui.visuals().error_fg_color,
                        error.sentence_with(|message| varied.with_labels(message)),
                    );
                }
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
        let export = button_row(ui, |ui| {
            let Some(number) = self.enlarged else { return self.export_buttons(ui, series, varied) };
            click = self.enlarged_buttons(ui, series, number);
            None
        });
        if export.is_some() {
            return export;
        }
        self.handle_click(ui, series, click?)
    }

    fn handle_click(&mut self, ui: &Ui, series: &Series, click: Click) -> Option<Action> {
        match click {
            Click::Enlarge(number) => self.enlarged = Some(number),
            Click::Star(number) => {
                let star = star_of(series, number);
                match self.stars.iter().position(|other| *other == star) {
                    Some(index) => _ = self.stars.remove(index),
                    None => self.stars.push(star),
                }
            }
            Click::Adopt(number) => {
                let scene = series.scene(number);
                if let Err(error) = scene.check() {
                    return Some(Action::ShowError(error));
                }
                ui.close();
                return Some(Action::ReplaceScene(scene.into()));
            }
        }
        None
    }

    fn show_axes(&mut self, ui: &mut Ui) {
        let used_keys: Vec<String> = self.axes.iter().map(|axis| axis.key.clone()).collect();
        let is_unused = |key: &str| !used_keys.iter().any(|used_key| used_key == key);
        let mut chosen = None;
        let mut drops_second = false;
        for (index, axis) in self.axes.iter_mut().enumerate() {
            let label = self.scene.label_of(&axis.key);
            let is_narrow = is_one_column(ui);
            ui.horizontal(|ui| {
                if !is_narrow {
                    let role = if used_keys.len() == 1 { "Vary" } else { ["Rows", "Columns"][index] };
                    ui.add_sized([56.0, 24.0], Label::new(RichText::new(role).weak()));
                }
                let button = Button::new(&label).truncate();
                let button = ui.add_sized([if is_narrow { 110.0 } else { 180.0 }, 24.0], button);
                let button = button.accessible_name(format!("Vary {label}")).on_hover_text("Vary another setting");
                chosen = axis.menu.show(&button, &self.scene, is_unused).map(|key| (index, key)).or(chosen.take());
                let width = (ui.available_width() - if is_narrow { 96.0 } else { 150.0 }).min(480.0);
                ui.add_sized([width, 24.0], TextEdit::singleline(&mut axis.values).margin(4))
                    .accessible_name(format!("Values of {label}"))
                    .on_hover_text("The values to try, such as 1..20, or 0.2..0.8:7 for seven values, or a, b, c");
                if used_keys.len() == 1 {
                    let button = ui.button("+ Second").on_hover_text("Vary a second setting, in columns");
                    chosen =
                        self.second_menu.show(&button, &self.scene, is_unused).map(|key| (1, key)).or(chosen.take());
                } else if index == 1 {
                    drops_second = Icon::Close.button(ui, "Vary only the first setting").clicked();
                }
            });
        }
        if drops_second {
            self.axes.pop();
            self.suggest_values(0);
        }
        if let Some((index, key)) = chosen {
            self.set_axis_key(index, key);
        }
    }

    /// Shows the buttons beneath the grid, from right to left. Returns the export that the user asked for.
    fn export_buttons(&mut self, ui: &mut Ui, series: &Series, varied: Scene) -> Option<Action> {
        let exports_all = ui.add(primary_button(&format!("Export all {}…", series.count()))).clicked();
        let exports_starred = !self.stars.is_empty() && ui.button(format!("{} starred…", self.stars.len())).clicked();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            if let Some((axis, (seeds, last))) = self
                .axes
                .iter_mut()
                .zip(series.values(series.count() - 1))
                .find(|(axis, _)| axis.key == *keys::noise::SEED)
                && ui.button("More seeds").clicked()
            {
                let mut last_seed_scene = self.scene.clone();
                seeds.apply(&mut last_seed_scene, last);
                axis.values = suggestions::values(&last_seed_scene, keys::noise::SEED, seeds.values.len());
            }
            if ui.available_width() > 160.0 {
                ui.weak("Click a picture to take it.");
            }
        });
        if exports_all {
            Some(Action::AskToExportSeries(varied.into()))
        } else if exports_starred {
            Some(Action::AskToExportSeries(self.starred_scene().into()))
        } else {
            None
        }
    }

    /// Shows the buttons beneath an enlarged picture, from right to left.
    fn enlarged_buttons(&mut self, ui: &mut Ui, series: &Series, number: u32) -> Option<Click> {
        let is_starred = self.stars.contains(&star_of(series, number));
        let is_take_clicked = ui.add(primary_button("Take this")).clicked();
        let is_star_clicked = ui.add(Button::selectable(is_starred, "Star")).clicked();
        let mut neighbor = None;
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            if ui.button("Show all").clicked() {
                self.enlarged = None;
            }
            let previous = number + series.count() - 1;
            for (arrow, name, key, to) in
                [("←", "Previous", Key::ArrowLeft, previous), ("→", "Next", Key::ArrowRight, number + 1)]
            {
                let is_pressed =
                    !ui.ctx().text_edit_focused() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
                let is_clicked = ui.button(arrow).accessible_name(name).on_hover_text(name).clicked();
                if (is_clicked || is_pressed) && neighbor.is_none() {
                    neighbor = Some(to % series.count());
                }
            }
            if ui.available_width() > 60.0 {
                ui.add(Label::new(RichText::new(series.label(number)).strong()).truncate());
            }
        });
        if is_take_clicked {
            Some(Click::Adopt(number))
        } else if is_star_clicked {
            Some(Click::Star(number))
        } else {
            neighbor.map(Click::Enlarge)
        }
    }
}
