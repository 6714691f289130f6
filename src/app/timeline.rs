//! The timeline: a lane for each track, with stops that can be dragged.

use egui::{
    Align, Align2, CursorIcon, FontId, Label, Layout, Pos2, Rangef, Rect, Response, Role, ScrollArea, Sense, Shape,
    Stroke, Ui, WidgetInfo, pos2, vec2,
};

use super::{
    action::{Action, TrackEdit},
    theme,
    track_edits::loop_or_drawing_steps,
    widgets::{
        color32,
        fields::{drop_down, field},
        form::{Form, LOOP_SECONDS, set_loop},
        icons::Icon,
        marks::round_step,
    },
};
use crate::{
    param::{Rule, STOP_STEP, Value, path, range},
    scene::{Ease, Scene, Track},
    view::STEPS_PER_SECOND,
};

const NAME_WIDTH: f32 = 150.0;
/// For a lane's ease and its bin.
const BUTTONS_WIDTH: f32 = 124.0;
const LANE_HEIGHT: f32 = 28.0;
const MOST_LANES_IN_SIGHT: f32 = 3.5;
/// Without a loop, the lanes grow by this many steps at a time.
const STRETCH: f64 = 240.0;

#[derive(Default)]
pub struct Timeline {
    is_folded: bool,
    /// A track, and one of its stops.
    selected: Option<(usize, usize)>,
}

/// Between steps and the screen.
#[derive(Clone, Copy)]
struct Ruler {
    across: Rangef,
    steps: f64,
    playhead: f64,
}

impl Ruler {
    fn x(self, step: f64) -> f32 {
        egui::lerp(self.across, (step / self.steps).min(1.0) as f32)
    }

    fn step(self, x: f32) -> f64 {
        (f64::from(egui::remap_clamp(x, self.across, 0.0..=1.0)) * self.steps).round()
    }

    /// Pressing anywhere along it moves the playhead there.
    fn scrub(self, ui: &Ui, rows: Rangef, name: &str, actions: &mut Vec<Action>) -> Response {
        let rect = Rect::from_x_y_ranges(self.across, rows);
        let response = ui.interact(rect, ui.make_persistent_id(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
        if let Some(pointer) = response.interact_pointer_pos() {
            actions.extend([Action::Pause, Action::Seek(self.step(pointer.x))]);
        }
        response
    }
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene) -> Vec<Action> {
        let open_ended = ((scene.tracks_end() / STRETCH).floor() + 1.0) * STRETCH;
        let ruler = Ruler {
            across: Rangef::new(ui.max_rect().left() + NAME_WIDTH + 8.0, ui.max_rect().right() - BUTTONS_WIDTH - 14.0),
            steps: loop_or_drawing_steps(scene).unwrap_or(open_ended),
            playhead: scene.timeline().within_loop(scene.playhead()),
        };
        let mut actions = Vec::new();
        ui.spacing_mut().item_spacing.y = 3.0;
        self.heading(ui, scene, ruler, &mut actions);
        if !self.is_folded {
            let height = (LANE_HEIGHT + 3.0) * MOST_LANES_IN_SIGHT;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                for number in 0..scene.tracks.len() {
                    ui.push_id(number, |ui| self.lane(ui, scene, number, ruler, &mut actions));
                }
            });
            self.selected_stop(ui, scene, &mut actions);
        }
        // A field that loses the keyboard to a bin hands in its edit too, for a stop that is then gone.
        let deletion = actions
            .iter()
            .position(|action| matches!(action, Action::EditTracks(TrackEdit::Delete { .. } | TrackEdit::Toggle(_))));
        if let Some(deletion) = deletion {
            return vec![actions.swap_remove(deletion)];
        }
        actions
    }

    fn heading(&mut self, ui: &mut Ui, scene: &Scene, ruler: Ruler, actions: &mut Vec<Action>) {
        let row = ui.horizontal(|ui| {
            let (icon, name) =
                if self.is_folded { (Icon::Up, "Unfold the timeline") } else { (Icon::Down, "Fold the timeline") };
            self.is_folded ^= icon.button(ui, name).on_hover_text(name).clicked();
            ui.label(theme::title("Timeline", 13.0));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| actions.extend(loop_length(ui, scene)));
        });
        let rows = row.response.rect.y_range();
        ruler.scrub(ui, rows, "Time", actions);
        let seconds = ruler.steps / STEPS_PER_SECOND;
        let fewest = seconds / f64::from(ruler.across.span() / 48.0).max(1.0);
        let gap = round_step(fewest);
        let weak = ui.visuals().weak_text_color();
        for time in (0..=(seconds / gap) as u32).map(|tick| f64::from(tick) * gap) {
            let x = ruler.x(time * STEPS_PER_SECOND);
            ui.painter().vline(x, rows.max - 4.0..=rows.max, Stroke::new(1.0, weak));
            ui.painter().text(
                pos2(x, rows.max - 6.0),
                Align2::CENTER_BOTTOM,
                format!("{} s", time as f32),
                FontId::proportional(11.0),
                weak,
            );
        }
        let tip = pos2(ruler.x(ruler.playhead), rows.max + 2.0);
        let marker = vec![tip, tip + vec2(-5.0, -8.0), tip + vec2(5.0, -8.0)];
        ui.painter().add(Shape::convex_polygon(marker, ui.visuals().strong_text_color(), Stroke::NONE));
    }

    fn lane(&mut self, ui: &mut Ui, scene: &Scene, number: usize, ruler: Ruler, actions: &mut Vec<Action>) {
        let track = &scene.tracks[number];
        let Some((param, _)) = path::get(scene, track.key.trim()) else { return };
        let row = ui.horizontal(|ui| {
            ui.set_height(LANE_HEIGHT);
            ui.allocate_ui(vec2(NAME_WIDTH, LANE_HEIGHT), |ui| ui.add(Label::new(&track.key).truncate()));
            ui.add_space(ruler.across.max + 14.0 - ui.cursor().left());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| actions.extend(lane_buttons(ui, track, number)));
        });
        let rect = Rect::from_x_y_ranges(ruler.across, row.response.rect.y_range());
        ui.painter().rect_filled(rect.expand2(vec2(7.0, 0.0)), 4, ui.visuals().extreme_bg_color);
        let y_of = paint_values(ui, rect, track, &param.rule, ruler);
        ui.painter().vline(ruler.x(ruler.playhead), rect.y_range(), Stroke::new(1.5, ui.visuals().strong_text_color()));

        let lane = ruler.scrub(ui, rect.y_range(), &format!("Lane of {}", track.key), actions);
        if let Some(step) =
            lane.interact_pointer_pos().filter(|_| lane.double_clicked()).map(|pointer| ruler.step(pointer.x))
        {
            actions.extend(
                track
                    .value_at(step, &param.rule)
                    .map(|value| Action::EditTracks(TrackEdit::Put { track: number, step, value })),
            );
            self.selected = Some((number, track.stops.partition_point(|(at, _)| *at < step)));
        }
        for (stop, (step, value)) in track.stops.iter().enumerate() {
            let name = format!("Stop {} of {}", stop + 1, track.key);
            let handle = diamond(ui, pos2(ruler.x(*step), y_of(value)), &name, self.selected == Some((number, stop)));
            let Some(pointer) = handle.interact_pointer_pos() else { continue };
            // Without a loop, a stop at the very end would lengthen the lane under the hand.
            let last = if loop_or_drawing_steps(scene).is_some() { ruler.steps } else { ruler.steps - 1.0 };
            let step = if handle.dragged() { ruler.step(pointer.x).min(last) } else { *step };
            self.selected = Some((number, stop));
            actions.extend([
                Action::Pause,
                Action::Seek(step),
                Action::EditTracks(TrackEdit::Move { track: number, stop, step }),
            ]);
        }
    }

    fn selected_stop(&mut self, ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
        let found =
            self.selected.and_then(|(track, stop)| Some((track, stop, scene.tracks.get(track)?.stops.get(stop)?)));
        let Some((track, stop, (step, value))) = found else {
            ui.horizontal(|ui| {
                ui.add(
                    Label::new(
                        egui::RichText::new("Click a stop to edit it, or double-click a lane to add one.").weak(),
                    )
                    .truncate(),
                )
            });
            return;
        };
        let key = scene.tracks[track].key.trim();
        let mut at_stop = scene.clone();
        _ = at_stop.set_value(key, scene.param(key).0.rule.adopt(value));
        ui.horizontal_top(|ui| {
            ui.horizontal(|ui| {
                if Icon::Bin.button(ui, "Delete the stop").on_hover_text("Delete the stop").clicked() {
                    actions.push(Action::EditTracks(TrackEdit::Delete { track, stop }));
                    self.selected = None;
                }
                ui.label("Stop at");
                let mut seconds = step / STEPS_PER_SECOND;
                if field(
                    ui,
                    &mut seconds,
                    range(0.0, STOP_STEP.max / STEPS_PER_SECOND).slider(0.0, 8.0),
                    false,
                    "Stop at",
                    50.0,
                )
                .changed()
                {
                    let step = (seconds * STEPS_PER_SECOND).round();
                    actions.extend([Action::Seek(step), Action::EditTracks(TrackEdit::Move { track, stop, step })]);
                }
                ui.label("s");
                ui.add_space(12.0);
            });
            ui.vertical(|ui| {
                ui.set_max_width(ui.available_width().min(340.0));
                let edits = Form::show(ui, &at_stop, |form| _ = form.control(key));
                actions.extend(edits.into_iter().filter_map(|action| match action {
                    Action::Set(_, value) if !scene.param(key).0.rule.admits(&value) => None,
                    Action::Set(_, value) => Some(Action::EditTracks(TrackEdit::Put { track, step: *step, value })),
                    other => Some(other),
                }));
            });
        });
    }
}

/// From right to left. A drawing is as long as its steps.
fn loop_length(ui: &mut Ui, scene: &Scene) -> Option<Action> {
    if scene.is_drawing() {
        return None;
    }
    let before = f64::from(scene.view.period) / STEPS_PER_SECOND;
    let mut seconds = before;
    let mut loops = before > 0.0;
    if loops {
        ui.label("s");
        field(ui, &mut seconds, LOOP_SECONDS, false, "Loop seconds", 44.0);
    }
    if ui.checkbox(&mut loops, "Loop").on_hover_text("The tracks stretch with the loop").changed() {
        seconds = if loops { LOOP_SECONDS.clamp(scene.tracks_end() / STEPS_PER_SECOND) } else { 0.0 };
    }
    (seconds != before).then(|| set_loop(seconds))
}

/// From right to left.
fn lane_buttons(ui: &mut Ui, track: &Track, number: usize) -> Option<Action> {
    let bin = Icon::Bin.button(ui, &format!("Delete the track of {}", track.key)).on_hover_text("Delete the track");
    let labels: Vec<_> = Ease::ALL.iter().map(|ease| ease.label()).collect();
    let ease = drop_down(ui, "Ease", track.ease.label(), &labels)
        .map(|chosen| Action::set(&format!("tracks.{number}.ease"), Ease::ALL[chosen]));
    bin.clicked().then(|| Action::EditTracks(TrackEdit::Toggle(track.key.clone()))).or(ease)
}

/// Numbers are a graph, and colors a band. Gives the height at which a value lies.
fn paint_values(ui: &Ui, rect: Rect, track: &Track, rule: &Rule, ruler: Ruler) -> impl Fn(&Value) -> f32 + use<> {
    let number = |value: &Value| match value {
        Value::Number(number) => Some(*number),
        Value::Pair([x, y]) => Some(x - y / 2.0),
        _ => None,
    };
    let numbers = || track.stops.iter().filter_map(|(_, value)| number(value));
    let low = numbers().fold(f64::MAX, f64::min);
    let high = numbers().fold(f64::MIN, f64::max);
    let y_of = move |value: &Value| {
        let fraction = number(value).filter(|_| high > low).map_or(0.5, |number| (number - low) / (high - low));
        egui::lerp(rect.bottom() - 7.0..=rect.top() + 7.0, fraction as f32)
    };
    let is_palette = matches!(rule, Rule::Palette { .. } | Rule::Paint);
    let pieces = if is_palette { 40 } else { 160 };
    let mut graph = Vec::new();
    for step in (0..=pieces).map(|piece| f64::from(piece) / f64::from(pieces) * ruler.steps) {
        let x = ruler.x(step);
        let band = Rect::from_x_y_ranges(
            x..=(x + rect.width() / pieces as f32 + 0.5).min(rect.right()),
            rect.shrink(7.0).y_range(),
        );
        match track.value_at(step, rule) {
            Some(Value::Color(color)) => _ = ui.painter().rect_filled(band, 0, color32(color)),
            Some(Value::Palette(palette)) => _ = ui.painter().rect_filled(band, 0, color32(palette.color_at(0.75))),
            other => graph.extend(other.map(|value| pos2(x, y_of(&value)))),
        }
    }
    ui.painter().line(graph, Stroke::new(1.5, theme::accent_ink(ui.visuals())));
    y_of
}

fn diamond(ui: &Ui, center: Pos2, name: &str, is_selected: bool) -> Response {
    let response = ui.interact(
        Rect::from_center_size(center, vec2(16.0, 18.0)),
        ui.make_persistent_id(name),
        Sense::CLICK | Sense::DRAG,
    );
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
    let radius = if is_selected || response.hovered() { 7.0 } else { 5.5 };
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)].map(|way| center + way * radius);
    let fill = if is_selected { theme::ACCENT } else { ui.visuals().panel_fill };
    ui.painter().add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.5, ui.visuals().strong_text_color())));
    response.on_hover_cursor(CursorIcon::ResizeHorizontal)
}
