//! Lays out the panels around the studio's picture, and handles the clicks and the handles on that picture.

use egui::{Panel, PointerButton, Rect, Ui};
use noisefield_engine::{
    model::stack::Kind,
    scene::{Scene, keys},
    values::param::Key,
};

use super::Studio;
use crate::app::{
    actions::{
        action::Action,
        layer_edit::{LayerEdit, Selected},
    },
    bars::{comparison_bar, status_bar::StatusBar},
    canvas::{live_view::Placement, stage::Stage},
    inspect::Tool,
    layers::{LayersPanel, forces, handles, pen, placing},
    sidebar::{PanelInput, Sidebar},
    widgets::drawer,
    window::{
        screen::{self, Setting},
        theme,
    },
};

const LAYERS_WIDTH: f32 = 316.0;
const PRESENTED_SIDEBAR_WIDTH: f32 = 280.0;

impl Studio {
    /// Draws the studio's panels and its picture, and returns the area that the picture has.
    ///
    /// Each panel's actions are applied before the next one is drawn, so an edit reaches the picture in the same frame.
    pub(super) fn workspace(&mut self, ui: &mut Ui) -> Rect {
        if self.screen.setting() == Setting::Alone {
            return self.picture_alone(ui);
        }
        let is_narrow = screen::is_narrow(ui.ctx());
        self.status_bar(ui);
        // On a phone the sidebar takes its share of what the bars leave, and gives way to an explanation.
        if is_narrow {
            self.timeline_and_comparison(ui);
        }
        if !(is_narrow && self.viewer.inspector.is_explaining()) {
            self.side_panels(ui);
        }
        if !is_narrow {
            self.timeline_and_comparison(ui);
        }
        self.viewer.inspector.follow(&self.document.scene, self.document.selection());
        self.viewer.inspector.panels(ui, &self.document.scene.at_playhead(), &self.jobs);
        let area = ui.available_rect_before_wrap();
        let surround = egui::Frame::new().fill(theme::surround_fill(ui.visuals()));
        let frame = surround.inner_margin(if is_narrow { 6 } else { 14 });
        Stage::show(ui, frame, false, |ui, stage| self.picture(ui, stage));
        area
    }

    /// Draws nothing but the picture, with the main sliders in a drawer. Returns the picture's area.
    fn picture_alone(&mut self, ui: &mut Ui) -> Rect {
        let area = ui.available_rect_before_wrap();
        Stage::show(ui, egui::Frame::NONE, true, |ui, stage| self.picture(ui, stage));
        let scene = self.document.scene.at_playhead();
        let input = PanelInput::new(&scene, &self.document, &self.viewer.live, &self.jobs);
        let actions = drawer::show(ui.ctx(), area, |ui| {
            let mut actions = Sidebar::show_main_sliders(ui, input);
            actions.extend(drawer::leave_button(ui));
            actions
        });
        self.apply(ui.ctx(), actions.unwrap_or_default());
        area
    }

    fn status_bar(&mut self, ui: &mut Ui) {
        let is_presenting = self.screen.is_presenting();
        let status_bar = StatusBar {
            document: &self.document,
            timed_frame: if is_presenting { None } else { self.viewer.live.timed_frame() },
            file_job: if self.dialog.is_some() { None } else { self.file_jobs.status() },
            shows_layers: (LayersPanel::fits(ui.ctx()) && !is_presenting).then_some(self.layers_panel.is_open),
        };
        let panel = Panel::bottom("status").frame(theme::panel(ui.visuals(), 10, 6));
        let action = panel.show(ui, |ui| status_bar.show(ui, &self.viewer.inspector)).inner;
        self.apply(ui.ctx(), action);
    }

    /// Draws the sidebar, and the panel of the layers if that is open.
    fn side_panels(&mut self, ui: &mut Ui) {
        let scene = self.document.scene.at_playhead();
        let input = PanelInput::new(&scene, &self.document, &self.viewer.live, &self.jobs);
        let frame = theme::panel(ui.visuals(), 0, 0);
        let mut actions;
        if self.screen.is_presenting() {
            let panel = screen::side_panel(ui, "sidebar", PRESENTED_SIDEBAR_WIDTH).frame(frame);
            actions = panel.show(ui, |ui| Sidebar::show_main_sliders(ui, input)).inner;
        } else {
            let width = (0.26 * ui.available_width()).clamp(312.0, 380.0).round();
            let panel = screen::side_panel(ui, "sidebar", width).frame(frame);
            actions = panel.show(ui, |ui| self.sidebar.show(ui, input, &mut self.layers_panel)).inner;
            if self.layers_panel.is_shown(ui.ctx()) {
                let panel = Panel::right("layers").resizable(false).exact_size(LAYERS_WIDTH).frame(frame);
                actions.extend(panel.show(ui, |ui| self.layers_panel.show(ui, input)).inner);
            }
        }
        // A click that moves or deletes a layer also ends the typing in its field, and that text has to arrive first.
        actions.sort_by_key(|action| matches!(action, Action::EditLayers(_)));
        self.apply(ui.ctx(), actions);
    }

    fn timeline_and_comparison(&mut self, ui: &mut Ui) {
        if !self.document.scene.tracks.is_empty() && !self.screen.is_presenting() {
            let actions = self.timeline.show(ui, &self.document.scene);
            self.apply(ui.ctx(), actions);
        }
        if let Some(pinned) = self.document.pinned_scene() {
            let panel = Panel::top("comparison").resizable(false).frame(theme::panel(ui.visuals(), 14, 6));
            let actions =
                panel.show(ui, |ui| comparison_bar::bar(ui, pinned, &self.document.scene, self.document.wipe)).inner;
            self.apply(ui.ctx(), actions);
        }
    }

    /// Draws the picture, with the handles of the selected layer and of the forces.
    fn picture(&mut self, ui: &mut Ui, stage: &Stage) {
        self.viewer.is_bare = stage.is_bare;
        // Playback pauses while a dialog is open, because the dialog has its own pictures to compute.
        let is_playing = self.document.is_playing && self.dialog.is_none();
        let (mut placements, actions) = self.viewer.interact(ui, &self.document, is_playing);
        self.apply(ui.ctx(), actions);
        let is_editable = !self.screen.is_presenting();
        let scene = self.document.scene.at_playhead().into_owned();
        // A click on a picture that is alone explains nothing, because there is no room for the explanation.
        placements.edited.is_click_taken = self.screen.setting() == Setting::Alone;
        let is_drawing =
            is_editable && scene.layer(self.document.selection().layer_id()).and_then(pen::curve_of).is_some();
        if is_drawing {
            placements.edited.is_click_taken = true;
        } else if is_editable && let Some(key) = self.double_clicked_text(&placements.edited, &scene) {
            placements.edited.is_click_taken = true;
            self.apply(ui.ctx(), [Action::GoToControl(key)]);
        } else if is_editable && let Some(item) = self.selection_after_click(&placements.edited, &scene) {
            placements.edited.is_click_taken = true;
            self.apply(ui.ctx(), [Action::EditLayers(LayerEdit::Select(item))]);
            self.sidebar.choose_layers(item != Selected::Nothing);
        }
        self.viewer.show(ui, &placements, &self.document, is_playing, comparison_bar::NAMES, &self.jobs);
        stage.mirror(ui);
        if !is_editable {
            return;
        }
        let Placement { rect, response, .. } = &placements.edited;
        let selection = self.document.selection();
        let mut actions = Vec::from_iter(handles::show(ui, *rect, &scene, selection.layer_id()));
        if is_drawing {
            actions.extend(pen::show(ui, &placements.edited, &scene, selection.layer_id()));
        }
        let shows_layers = self.layers_panel.is_shown(ui.ctx()) || self.sidebar.is_on_layers();
        actions.extend(forces::dropped(ui, &placements.edited));
        // The forces are left out while a shape is selected, because their handles would cover its own.
        let shows_forces = !is_shape(&scene, selection.item);
        if shows_forces && (shows_layers || selection.item != Selected::Nothing) {
            actions.extend(forces::handles(ui, *rect, &scene, selection.item));
        } else if shows_forces && response.hovered() {
            forces::paint_marks(ui, *rect, &scene);
        }
        self.apply(ui.ctx(), actions);
    }

    /// Returns the key of a title's text, if the user has just double-clicked that title.
    fn double_clicked_text(&self, Placement { rect, response, .. }: &Placement, scene: &Scene) -> Option<Key> {
        // The first click has selected the title, so the second may land on one of its handles.
        let is_double_click = response.ctx.input(|input| input.pointer.button_double_clicked(PointerButton::Primary));
        if !is_double_click || !response.contains_pointer() || self.viewer.inspector.is_explaining() {
            return None;
        }
        let layer_id = placing::layer_at(*rect, scene, response.ctx.pointer_interact_pos()?)?;
        (scene.layer(layer_id)?.kind == Kind::Text).then(|| layer_id.key(keys::layers::TEXT))
    }

    /// Returns what a click on the picture selects in this frame. Returns `None` if there is no click, or if it is for
    /// the inspector, as a click on bare noise or on the selected shape is.
    fn selection_after_click(&self, Placement { rect, response, .. }: &Placement, scene: &Scene) -> Option<Selected> {
        let is_measuring = Tool::all_for(scene).any(|tool| tool == Tool::Measure && self.viewer.inspector.is_on(tool));
        if !response.clicked() || is_measuring || self.viewer.inspector.is_explaining() {
            return None;
        }
        let pointer = response.interact_pointer_pos()?;
        let selected = self.document.selection().item;
        let force = if is_shape(scene, selected) { None } else { forces::force_at(*rect, scene, pointer) };
        let clicked =
            force.or_else(|| placing::layer_at(*rect, scene, pointer).map(Selected::Layer)).unwrap_or_default();
        // A selection that has handles is let go by a click beside it.
        let has_handles = is_shape(scene, selected) || matches!(selected, Selected::Force(_));
        (clicked != selected && (clicked != Selected::Nothing || has_handles)).then_some(clicked)
    }
}

/// Returns whether an item is a layer that has handles on the picture.
fn is_shape(scene: &Scene, item: Selected) -> bool {
    matches!(item, Selected::Layer(id) if scene.layer(id).is_some_and(|layer| layer.has_frame() || pen::curve_of(layer).is_some()))
}
