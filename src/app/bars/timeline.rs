//! Draws the timeline, which has one lane for each track, with stops that the user can drag. The window calls a stop a
//! key, as animators do.

use egui::{Align, Align2, FontId, Label, Layout, Panel, Rangef, Rect, RichText, Shape, Stroke, Ui, pos2, vec2};
use noisefield_engine::{
    model::view::STEPS_PER_SECOND,
    scene::{Scene, Track, keys},
    values::param::{Ease, Key, STOP_STEP, TrackStop, range},
};

use super::lane::{Ruler, paint_values, stop_handle};
use crate::app::{
    actions::action::{Action, TrackEdit},
    document::track_edits::loop_or_drawing_steps,
    widgets::{
        fields::{drop_down, field},
        form::{Form, LOOP_SECONDS, set_loop},
        icons::Icon,
        marks::round_step,
        menu,
        toolbar::{Entry, show_in_menu},
        touch,
    },
    window::{focus, theme},
};

const LANE_HEIGHT: f32 = 30.0;
const NAME_SIZE: f32 = 12.0;
const ROW_GAP: f32 = 3.0;
/// The height of the panel's margins, its heading and its time scale.
const HEADING_HEIGHT: f32 = 58.0;
/// The most lanes that the panel has room for until the user resizes it.
const USUAL_LANES: usize = 4;
/// The width at the right end of a lane, which holds its two buttons.
const BUTTONS_WIDTH: f32 = 2.0 * Icon::BUTTON_WIDTH + 16.0;
/// The least width in which a stop's time and its value fit on one line.
const ONE_LINE_WIDTH: f32 = 570.0;
/// The number of steps by which the lanes grow at a time, when the scene has no loop to fix their length.
const LENGTH_INCREMENT: f64 = 240.0;

/// The state of the timeline panel.
#[derive(Default)]
pub struct Timeline {
    is_folded: bool,
    /// The selected stop, as the index of its track and its index in that track.
    selected: Option<(usize, usize)>,
}

/// Returns the key that a track animates, and its label.
fn subject_of(scene: &Scene, track: &Track) -> Option<(Key, String)> {
    let key = Key::find(scene, track.key.trim())?;
    let label = scene.label_of(&key);
    Some((key, label))
}

impl Timeline {
    /// Shows the timeline in a panel at the bottom of `ui`. Only the user and the number of tracks change its height.
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene) -> Vec<Action> {
        let lanes = scene.tracks.len().min(USUAL_LANES);
        let panel = if self.is_folded {
            Panel::bottom("folded timeline").resizable(false).exact_size(HEADING_HEIGHT)
        } else {
            let editor_lines = if ui.available_width() < ONE_LINE_WIDTH + 28.0 { 2 } else { 1 };
            let height = HEADING_HEIGHT + (lanes + editor_lines) as f32 * (LANE_HEIGHT + ROW_GAP);
            let least = HEADING_HEIGHT + LANE_HEIGHT;
            let most = (0.45 * ui.available_height()).max(least);
            Panel::bottom(("timeline", lanes, editor_lines))
                .resizable(true)
                .default_size(height)
                .size_range(least..=most)
        };
        let mut actions = panel.frame(theme::panel(ui.visuals(), 14, 4)).show(ui, |ui| self.contents(ui, scene)).inner;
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

    fn contents(&mut self, ui: &mut Ui, scene: &Scene) -> Vec<Action> {
        let names = scene.tracks.iter().filter_map(|track| subject_of(scene, track));
        let font = FontId::proportional(NAME_SIZE);
        let widths = names.map(|(_, name)| ui.painter().layout_no_wrap(name, font.clone(), theme::ACCENT).size().x);
        // A name that is wider than this takes two lines.
        let name_width = widths.fold(40.0, f32::max).min(0.3 * ui.available_width()).ceil();
        let length_without_loop = ((scene.tracks_end() / LENGTH_INCREMENT).floor() + 1.0) * LENGTH_INCREMENT;
        let ruler = Ruler {
            x_range: Rangef::new(ui.max_rect().left() + name_width + 16.0, ui.max_rect().right() - BUTTONS_WIDTH),
            steps: loop_or_drawing_steps(scene).map_or(length_without_loop, |steps| steps.max(scene.tracks_end())),
            playhead: match (scene.view.period, scene.tracks_round()) {
                (0, Some(round)) if !scene.is_drawing() => scene.playhead() % round,
                _ => scene.timeline().within_loop(scene.playhead()),
            },
        };
        let mut actions = Vec::new();
        ui.spacing_mut().item_spacing.y = ROW_GAP;
        self.heading(ui, scene, &mut actions);
        time_scale(ui, ruler, &mut actions);
        if !self.is_folded {
            touch::scroll_area().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
                for index in 0..scene.tracks.len() {
                    ui.push_id(index, |ui| self.lane(ui, scene, index, ruler, &mut actions));
                }
                self.selected_stop_editor(ui, scene, &mut actions);
                focus::scroll_to_focused(ui);
            });
        }
        actions
    }

    /// Draws the top row: the fold button, the title and the loop's controls.
    fn heading(&mut self, ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| {
            let (icon, name) =
                if self.is_folded { (Icon::Up, "Unfold the timeline") } else { (Icon::Down, "Fold the timeline") };
            if icon.button(ui, name).on_hover_text(name).clicked() {
                self.is_folded = !self.is_folded;
            }
            ui.label(theme::title("Timeline", 13.0));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| actions.extend(loop_controls(ui, scene)));
        });
    }

    /// Draws the lane of the track at `index`, with a handle for each stop.
    fn lane(&mut self, ui: &mut Ui, scene: &Scene, index: usize, ruler: Ruler, actions: &mut Vec<Action>) {
        let track = &scene.tracks[index];
        let Some((key, name)) = subject_of(scene, track) else { return };
        let (param, _) = scene.param(&key);
        let row = ui.horizontal(|ui| {
            ui.set_height(LANE_HEIGHT);
            let name_size = vec2(ruler.x_range.min - 15.0 - ui.cursor().left(), LANE_HEIGHT);
            ui.allocate_ui(name_size, |ui| ui.add(Label::new(RichText::new(&name).size(NAME_SIZE)).wrap()));
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.add_space(ruler.x_range.max + 10.0 - ui.cursor().left());
            actions.extend(lane_buttons(ui, track, index, &key, &name));
        });
        let rect = Rect::from_x_y_ranges(ruler.x_range, row.response.rect.y_range());
        ui.painter().rect_filled(rect.expand2(vec2(7.0, 0.0)), 4, ui.visuals().extreme_bg_color);
        let y_of = paint_values(ui, rect, track, &param.rule, scene.color.space, ruler);
        // Beyond the timeline's end, a track that repeats still shows where in its round it is.
        let playhead = if ruler.playhead > ruler.steps { track.within_round(ruler.playhead) } else { ruler.playhead };
        ui.painter().vline(
            ruler.x_from_step(playhead),
            rect.y_range(),
            Stroke::new(1.5, ui.visuals().strong_text_color()),
        );

        let lane = ruler.scrub(ui, rect.y_range(), &format!("Lane of {name}"), actions);
        if lane.double_clicked()
            && let Some(pointer) = lane.interact_pointer_pos()
        {
            let step = ruler.step_from_x(pointer.x);
            if let Some(value) = track.value_at(step, &param.rule, scene.color.space) {
                actions.push(Action::EditTracks(TrackEdit::Put { track: index, step, value }));
            }
            self.selected = Some((index, track.stops.partition_point(|stop| stop.step < step)));
        }
        for (stop, TrackStop { step, value, .. }) in track.stops.iter().enumerate() {
            let center = pos2(ruler.x_from_step(*step), y_of(value));
            let is_selected = self.selected == Some((index, stop));
            let handle = stop_handle(ui, center, &format!("Key {} of {name}", stop + 1), is_selected);
            if !handle.clicked() && !handle.dragged() {
                continue;
            }
            // Without a loop, a stop at the very end would make the lane longer in the middle of the drag.
            let last_step = if loop_or_drawing_steps(scene).is_some() { ruler.steps } else { ruler.steps - 1.0 };
            let pointer = if handle.dragged() { handle.interact_pointer_pos() } else { None };
            let step = pointer.map_or(*step, |pointer| ruler.step_from_x(pointer.x).min(last_step));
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
        let Some((track, stop, selected @ TrackStop { step, value, .. })) = found else {
            let hint =
                RichText::new("Move the playhead and then the control, to set a key there. Click a key to edit it.")
                    .weak();
            ui.add(Label::new(hint).wrap());
            return;
        };
        let Some(key) = Key::find(scene, scene.tracks[track].key.trim()) else { return };
        // A form shows a scene's values, so it is given a copy of the scene in which the key has the stop's value.
        let mut scene_at_stop = scene.clone();
        _ = scene_at_stop.set_value(&key, scene.param(&key).0.rule.adopt(value));
        let is_one_line = ui.available_width() >= ONE_LINE_WIDTH;
        let layout = if is_one_line { Layout::left_to_right(Align::Min) } else { Layout::top_down(Align::Min) };
        ui.with_layout(layout, |ui| {
            ui.horizontal(|ui| {
                if Icon::Bin.button(ui, "Delete the key").on_hover_text("Delete the key").clicked() {
                    actions.push(Action::EditTracks(TrackEdit::Delete { track, stop }));
                    self.selected = None;
                }
                ui.label("Key at");
                let mut seconds = step / STEPS_PER_SECOND;
                let seconds_range = range(0.0, STOP_STEP.max / STEPS_PER_SECOND).slider(0.0, 8.0);
                if field(ui, &mut seconds, seconds_range, false, "Key at", 50.0).changed() {
                    let step = (seconds * STEPS_PER_SECOND).round();
                    actions.extend([Action::Seek(step), Action::EditTracks(TrackEdit::Move { track, stop, step })]);
                }
                ui.label("s");
                actions.extend(
                    ease_menu(ui, &scene.tracks[track], selected)
                        .map(|ease| Action::EditTracks(TrackEdit::SetEase { track, stop, ease })),
                );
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

/// Draws the choice of the ease that leads on from a stop. The last stop has none. Returns the user's choice, which is
/// `Some(None)` for the track's own ease.
#[allow(clippy::option_option, reason = "the choice itself is optional")]
fn ease_menu(ui: &mut Ui, track: &Track, stop: &TrackStop) -> Option<Option<Ease>> {
    if track.stops.last() == Some(stop) {
        return None;
    }
    let labels: Vec<_> = Ease::ALL.iter().map(|ease| ease.label()).collect();
    let size = vec2(92.0, ui.spacing().interact_size.y);
    let chosen =
        ui.allocate_ui(size, |ui| drop_down(ui, "Ease to the next key", track.ease_from(stop).label(), &labels));
    chosen.inner.map(|index| Some(Ease::ALL[index]).filter(|&ease| ease != track.ease))
}

/// Draws the time scale, with the playhead's marker. A press on it moves the playhead.
fn time_scale(ui: &mut Ui, ruler: Ruler, actions: &mut Vec<Action>) {
    let y_range = ui.allocate_space(vec2(ui.available_width(), 20.0)).1.y_range();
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
    if ui
        .checkbox(&mut is_looping, "Loop")
        .on_hover_text("Repeat the whole animation. Its keys stretch to the loop's length.")
        .changed()
    {
        seconds = if is_looping { LOOP_SECONDS.clamp(scene.tracks_end() / STEPS_PER_SECOND) } else { 0.0 };
    }
    (seconds != old_seconds).then(|| set_loop(seconds))
}

/// Draws the button that sets a key, and the menu of a track. The track animates `key`, whose label is `name`.
fn lane_buttons(ui: &mut Ui, track: &Track, index: usize, key: &Key, name: &str) -> Option<Action> {
    let set_key = Icon::Diamond.button(ui, &format!("Set a key of {name}")).on_hover_text("Set a key at the playhead");
    let more = Icon::More.button(ui, &format!("Track of {name}")).on_hover_text("Repeat, ease or delete the track");
    let chosen = menu(&more, |ui| {
        let ease = |&ease: &Ease| {
            Entry::new(ease.label(), "", Action::set(&keys::tracks::EASE.at(index), ease)).on(ease == track.ease)
        };
        let repeat = Action::set(&keys::tracks::REPEAT.at(index), !track.repeats);
        let entries = vec![
            Entry::new("Repeat", "Start the track again after its last key", repeat).on(track.repeats),
            Entry::new("Delete the track", "", Action::EditTracks(TrackEdit::Toggle(key.clone()))),
            Entry::menu("From key to key", Ease::ALL.iter().map(ease).collect()),
        ];
        show_in_menu(ui, entries)
    });
    chosen.flatten().or_else(|| set_key.clicked().then(|| Action::EditTracks(TrackEdit::SetKey(key.clone()))))
}
