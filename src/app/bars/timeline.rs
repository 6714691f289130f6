//! Draws the timeline, which has one lane for each track, with stops that the user can drag.

use egui::{
    Align, Align2, Button, CursorIcon, FontId, Label, Layout, Pos2, Rangef, Rect, Response, Role, ScrollArea, Sense,
    Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};
use noisefield_engine::{
    model::view::STEPS_PER_SECOND,
    scene::{Ease, Scene, Track, keys},
    values::param::{Key, Rule, STOP_STEP, Value, range},
};

use crate::app::{
    actions::action::{Action, TrackEdit},
    document::track_edits::loop_or_drawing_steps,
    widgets::{
        color32,
        fields::{drop_down, field},
        form::{Form, LOOP_SECONDS, set_loop},
        icons::Icon,
        marks::round_step,
    },
    window::theme,
};

const NAME_WIDTH: f32 = 150.0;
/// The width of the controls at the right end of a lane: its ease menu, its repeat button and its delete button.
const BUTTONS_WIDTH: f32 = 188.0;
const LANE_HEIGHT: f32 = 28.0;
const MAX_VISIBLE_LANES: f32 = 3.5;
/// The number of steps by which the lanes grow at a time, when the scene has no loop to fix their length.
const LENGTH_INCREMENT: f64 = 240.0;

/// The state of the timeline panel.
#[derive(Default)]
pub struct Timeline {
    is_folded: bool,
    /// The selected stop, as the index of its track and its index in that track.
    selected: Option<(usize, usize)>,
}

/// The mapping between steps and x coordinates on the screen.
#[derive(Clone, Copy)]
struct Ruler {
    x_range: Rangef,
    /// The number of steps that `x_range` covers.
    steps: f64,
    /// The step of the playhead within the loop.
    playhead: f64,
}

impl Ruler {
    fn x_from_step(self, step: f64) -> f32 {
        egui::lerp(self.x_range, (step / self.steps).min(1.0) as f32)
    }

    fn step_from_x(self, x: f32) -> f64 {
        (f64::from(egui::remap_clamp(x, self.x_range, 0.0..=1.0)) * self.steps).round()
    }

    /// Adds an area along the ruler in which a press or a drag moves the playhead to the pointer.
    fn scrub(self, ui: &Ui, y_range: Rangef, name: &str, actions: &mut Vec<Action>) -> Response {
        let rect = Rect::from_x_y_ranges(self.x_range, y_range);
        let response = ui.interact(rect, ui.make_persistent_id(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
        if let Some(pointer) = response.interact_pointer_pos() {
            actions.extend([Action::Pause, Action::Seek(self.step_from_x(pointer.x))]);
        }
        response
    }
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene) -> Vec<Action> {
        let length_without_loop = ((scene.tracks_end() / LENGTH_INCREMENT).floor() + 1.0) * LENGTH_INCREMENT;
        let ruler = Ruler {
            x_range: Rangef::new(ui.max_rect().left() + NAME_WIDTH + 8.0, ui.max_rect().right() - BUTTONS_WIDTH - 14.0),
            steps: loop_or_drawing_steps(scene).unwrap_or(length_without_loop),
            playhead: match (scene.view.period, scene.tracks_round()) {
                (0, Some(round)) if !scene.is_drawing() => scene.playhead() % round,
                _ => scene.timeline().within_loop(scene.playhead()),
            },
        };
        let mut actions = Vec::new();
        ui.spacing_mut().item_spacing.y = 3.0;
        self.heading(ui, scene, ruler, &mut actions);
        if !self.is_folded {
            let height = (LANE_HEIGHT + 3.0) * MAX_VISIBLE_LANES;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                for index in 0..scene.tracks.len() {
                    ui.push_id(index, |ui| self.lane(ui, scene, index, ruler, &mut actions));
                }
            });
            self.selected_stop_editor(ui, scene, &mut actions);
        }
        // A click on a delete button takes the focus from a field, which then submits an edit for the deleted stop.
        // Only the deletion is kept.
        let deletion_index = actions
            .iter()
            .position(|action| matches!(action, Action::EditTracks(TrackEdit::Delete { .. } | TrackEdit::Toggle(_))));
        if let Some(deletion_index) = deletion_index {
            return vec![actions.swap_remove(deletion_index)];
        }
        actions
    }

    /// Draws the top row: the fold button, the time scale with the playhead's marker, and the loop's controls.
    fn heading(&mut self, ui: &mut Ui, scene: &Scene, ruler: Ruler, actions: &mut Vec<Action>) {
        let row = ui.horizontal(|ui| {
            let (icon, name) =
                if self.is_folded { (Icon::Up, "Unfold the timeline") } else { (Icon::Down, "Fold the timeline") };
            if icon.button(ui, name).on_hover_text(name).clicked() {
                self.is_folded = !self.is_folded;
            }
            ui.label(theme::title("Timeline", 13.0));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| actions.extend(loop_controls(ui, scene)));
        });
        let y_range = row.response.rect.y_range();
        ruler.scrub(ui, y_range, "Time", actions);
        let seconds = ruler.steps / STEPS_PER_SECOND;
        let min_gap = seconds / f64::from(ruler.x_range.span() / 48.0).max(1.0);
        let gap = round_step(min_gap);
        let tick_color = ui.visuals().weak_text_color();
        for time in (0..=(seconds / gap) as u32).map(|tick| f64::from(tick) * gap) {
            let x = ruler.x_from_step(time * STEPS_PER_SECOND);
            ui.painter().vline(x, y_range.max - 4.0..=y_range.max, Stroke::new(1.0, tick_color));
            ui.painter().text(
                pos2(x, y_range.max - 6.0),
                Align2::CENTER_BOTTOM,
                format!("{} s", time as f32),
                FontId::proportional(11.0),
                tick_color,
            );
        }
        let tip = pos2(ruler.x_from_step(ruler.playhead), y_range.max + 2.0);
        let marker = vec![tip, tip + vec2(-5.0, -8.0), tip + vec2(5.0, -8.0)];
        ui.painter().add(Shape::convex_polygon(marker, ui.visuals().strong_text_color(), Stroke::NONE));
    }

    /// Draws the lane of the track at `index`, with a handle for each stop.
    fn lane(&mut self, ui: &mut Ui, scene: &Scene, index: usize, ruler: Ruler, actions: &mut Vec<Action>) {
        let track = &scene.tracks[index];
        let Some(key) = Key::find(scene, track.key.trim()) else { return };
        let (param, _) = scene.param(&key);
        let row = ui.horizontal(|ui| {
            ui.set_height(LANE_HEIGHT);
            ui.allocate_ui(vec2(NAME_WIDTH, LANE_HEIGHT), |ui| ui.add(Label::new(&track.key).truncate()));
            ui.add_space(ruler.x_range.max + 14.0 - ui.cursor().left());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                actions.extend(lane_buttons(ui, track, index, &key));
            });
        });
        let rect = Rect::from_x_y_ranges(ruler.x_range, row.response.rect.y_range());
        ui.painter().rect_filled(rect.expand2(vec2(7.0, 0.0)), 4, ui.visuals().extreme_bg_color);
        let y_of = paint_values(ui, rect, track, &param.rule, ruler);
        ui.painter().vline(
            ruler.x_from_step(ruler.playhead),
            rect.y_range(),
            Stroke::new(1.5, ui.visuals().strong_text_color()),
        );

        let lane = ruler.scrub(ui, rect.y_range(), &format!("Lane of {}", track.key), actions);
        if lane.double_clicked()
            && let Some(pointer) = lane.interact_pointer_pos()
        {
            let step = ruler.step_from_x(pointer.x);
            if let Some(value) = track.value_at(step, &param.rule) {
                actions.push(Action::EditTracks(TrackEdit::Put { track: index, step, value }));
            }
            self.selected = Some((index, track.stops.partition_point(|(at, _)| *at < step)));
        }
        for (stop, (step, value)) in track.stops.iter().enumerate() {
            let name = format!("Stop {} of {}", stop + 1, track.key);
            let handle = stop_handle(
                ui,
                pos2(ruler.x_from_step(*step), y_of(value)),
                &name,
                self.selected == Some((index, stop)),
            );
            let Some(pointer) = handle.interact_pointer_pos() else { continue };
            // Without a loop, a stop at the very end would make the lane longer in the middle of the drag.
            let last_step = if loop_or_drawing_steps(scene).is_some() { ruler.steps } else { ruler.steps - 1.0 };
            let step = if handle.dragged() { ruler.step_from_x(pointer.x).min(last_step) } else { *step };
            self.selected = Some((index, stop));
            actions.extend([
                Action::Pause,
                Action::Seek(step),
                Action::EditTracks(TrackEdit::Move { track: index, stop, step }),
            ]);
        }
    }

    /// Draws the controls for the selected stop's time and value, or a hint if no stop is selected.
    fn selected_stop_editor(&mut self, ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
        let found =
            self.selected.and_then(|(track, stop)| Some((track, stop, scene.tracks.get(track)?.stops.get(stop)?)));
        let Some((track, stop, (step, value))) = found else {
            let hint = egui::RichText::new("Click a stop to edit it, or double-click a lane to add one.").weak();
            ui.horizontal(|ui| ui.add(Label::new(hint).truncate()));
            return;
        };
        let Some(key) = Key::find(scene, scene.tracks[track].key.trim()) else { return };
        // A form shows a scene's values, so it is given a copy of the scene in which the key has the stop's value.
        let mut scene_at_stop = scene.clone();
        _ = scene_at_stop.set_value(&key, scene.param(&key).0.rule.adopt(value));
        ui.horizontal_top(|ui| {
            ui.horizontal(|ui| {
                if Icon::Bin.button(ui, "Delete the stop").on_hover_text("Delete the stop").clicked() {
                    actions.push(Action::EditTracks(TrackEdit::Delete { track, stop }));
                    self.selected = None;
                }
                ui.label("Stop at");
                let mut seconds = step / STEPS_PER_SECOND;
                let seconds_range = range(0.0, STOP_STEP.max / STEPS_PER_SECOND).slider(0.0, 8.0);
                if field(ui, &mut seconds, seconds_range, false, "Stop at", 50.0).changed() {
                    let step = (seconds * STEPS_PER_SECOND).round();
                    actions.extend([Action::Seek(step), Action::EditTracks(TrackEdit::Move { track, stop, step })]);
                }
                ui.label("s");
                ui.add_space(12.0);
            });
            ui.vertical(|ui| {
                ui.set_max_width(ui.available_width().min(340.0));
                let edits = Form::show(ui, &scene_at_stop, |form| _ = form.control(&key));
                actions.extend(edits.into_iter().filter_map(|action| match action {
                    Action::Set(_, value) if !scene.param(&key).0.rule.admits(&value) => None,
                    Action::Set(_, value) => Some(Action::EditTracks(TrackEdit::Put { track, step: *step, value })),
                    other => Some(other),
                }));
            });
        });
    }
}

/// Draws the loop's checkbox and its length, from right to left. A drawing has neither, as `flow.steps` is its length.
fn loop_controls(ui: &mut Ui, scene: &Scene) -> Option<Action> {
    if scene.is_drawing() {
        return None;
    }
    let old_seconds = f64::from(scene.view.period) / STEPS_PER_SECOND;
    let mut seconds = old_seconds;
    let mut is_looping = old_seconds > 0.0;
    if is_looping {
        ui.label("s");
        field(ui, &mut seconds, LOOP_SECONDS, false, "Loop seconds", 44.0);
    }
    if ui.checkbox(&mut is_looping, "Loop").on_hover_text("The tracks stretch with the loop").changed() {
        seconds = if is_looping { LOOP_SECONDS.clamp(scene.tracks_end() / STEPS_PER_SECOND) } else { 0.0 };
    }
    (seconds != old_seconds).then(|| set_loop(seconds))
}

/// Draws a lane's buttons and its ease menu, from right to left. `key` is the key that the track animates.
fn lane_buttons(ui: &mut Ui, track: &Track, index: usize, key: &Key) -> Option<Action> {
    let bin = Icon::Bin.button(ui, &format!("Delete the track of {}", track.key)).on_hover_text("Delete the track");
    let repeat = ui.add(Button::selectable(track.repeats, "Repeat").frame_when_inactive(true));
    if repeat.on_hover_text("Start again after the last stop").clicked() {
        return Some(Action::set(&keys::tracks::REPEAT.at(index), !track.repeats));
    }
    let labels: Vec<_> = Ease::ALL.iter().map(|ease| ease.label()).collect();
    let ease = drop_down(ui, "Ease", track.ease.label(), &labels)
        .map(|chosen| Action::set(&keys::tracks::EASE.at(index), Ease::ALL[chosen]));
    if bin.clicked() { Some(Action::EditTracks(TrackEdit::Toggle(key.clone()))) } else { ease }
}

/// Paints a track's values along its lane: numbers as a graph, and colors as a band.
///
/// Returns a function that gives the y coordinate of a value in the lane.
fn paint_values(ui: &Ui, rect: Rect, track: &Track, rule: &Rule, ruler: Ruler) -> impl Fn(&Value) -> f32 + use<> {
    let plotted_number = |value: &Value| match value {
        Value::Number(number) => Some(*number),
        Value::Pair([x, y]) => Some(x - y / 2.0),
        _ => None,
    };
    let numbers = || track.stops.iter().filter_map(|(_, value)| plotted_number(value));
    let low = numbers().fold(f64::MAX, f64::min);
    let high = numbers().fold(f64::MIN, f64::max);
    let y_of = move |value: &Value| {
        let fraction = match plotted_number(value) {
            Some(number) if high > low => (number - low) / (high - low),
            _ => 0.5,
        };
        egui::lerp(rect.bottom() - 7.0..=rect.top() + 7.0, fraction as f32)
    };
    let is_palette = matches!(rule, Rule::Palette { .. } | Rule::Paint);
    let segment_count = if is_palette { 40 } else { 160 };
    let mut graph = Vec::new();
    for step in (0..=segment_count).map(|segment| f64::from(segment) / f64::from(segment_count) * ruler.steps) {
        let x = ruler.x_from_step(step);
        let band = Rect::from_x_y_ranges(
            x..=(x + rect.width() / segment_count as f32 + 0.5).min(rect.right()),
            rect.shrink(7.0).y_range(),
        );
        match track.value_at(step, rule) {
            Some(Value::Color(color)) => {
                ui.painter().rect_filled(band, 0, color32(color));
            }
            Some(Value::Palette(palette)) => {
                ui.painter().rect_filled(band, 0, color32(palette.color_at(0.75)));
            }
            Some(value) => graph.push(pos2(x, y_of(&value))),
            None => {}
        }
    }
    ui.painter().line(graph, Stroke::new(1.5, theme::accent_ink(ui.visuals())));
    y_of
}

/// Draws the diamond that stands for a stop, which the user can click or drag.
fn stop_handle(ui: &Ui, center: Pos2, name: &str, is_selected: bool) -> Response {
    let response = ui.interact(
        Rect::from_center_size(center, vec2(16.0, 18.0)),
        ui.make_persistent_id(name),
        Sense::CLICK | Sense::DRAG,
    );
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
    let radius = if is_selected || response.hovered() { 7.0 } else { 5.5 };
    let corners =
        [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)].map(|direction| center + direction * radius);
    let fill = if is_selected { theme::ACCENT } else { ui.visuals().panel_fill };
    ui.painter().add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.5, ui.visuals().strong_text_color())));
    response.on_hover_cursor(CursorIcon::ResizeHorizontal)
}
