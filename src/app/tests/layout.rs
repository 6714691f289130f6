//! Checks through the accessibility tree that every view, tab and dialog fits every width of window.

use egui::{Rect, WidgetRect, accessibility::is_input};
use egui_kittest::kittest::{NodeT, by};
use noisefield_engine::{
    deck::Step,
    scene::Mode,
    testing::{case_step, cases, with_track},
};

use super::*;
use crate::app::{
    actions::{
        action::Action,
        command::Command,
        layer_edit::{LayerEdit, Selected},
    },
    dialogs::Purpose,
    inspect::Tool,
    sidebar::Tab,
};

/// The sizes of phones, tablets, laptops and a large monitor. The tightest ones come first.
const SIZES: [[f32; 2]; 8] = [
    [360.0, 640.0],
    [768.0, 1024.0],
    [1280.0, 720.0],
    [390.0, 844.0],
    [600.0, 800.0],
    [900.0, 560.0],
    [960.0, 600.0],
    [2560.0, 1440.0],
];

/// A control that the user can reach now.
struct Control {
    name: String,
    widget: WidgetRect,
}

impl Control {
    /// Returns whether this is a text of many lines, which scrolls.
    fn is_long_text(&self) -> bool {
        self.name == "The link"
    }

    fn is_whole(&self, screen: Rect) -> bool {
        self.widget.interact_rect.intersect(screen).expand(1.0).contains_rect(self.widget.rect)
    }
}

/// A window that is being checked, with the faults that have been found in it.
struct Survey {
    window: Window,
    faults: Vec<String>,
}

impl Survey {
    /// Runs `visit` once for each size, and fails with all the faults that it has found.
    fn at_each_size(scene: &Scene, visit: impl Fn(&mut Self)) {
        let mut faults = Vec::new();
        for [width, height] in SIZES.into_iter().take(cases(SIZES.len()).max(2)) {
            let window = Window::open_in(Arc::new(TempDir::new().unwrap()), at_rest_on(scene.clone()));
            window.harness.ctx.all_styles_mut(|style| style.scroll_animation = egui::style::ScrollAnimation::none());
            let mut survey = Self { window, faults: Vec::new() };
            survey.window.resize(width, height);
            visit(&mut survey);
            faults.extend(survey.faults.into_iter().map(|fault| format!("{width} wide, {fault}")));
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    fn apply(&mut self, action: Action) {
        let ctx = self.window.harness.ctx.clone();
        self.window.harness.state_mut().apply(&ctx, [action]);
        self.window.settle();
    }

    fn controls(&self) -> Vec<Control> {
        let ctx = &self.window.harness.ctx;
        let widgets: Vec<WidgetRect> = ctx
            .viewport(|viewport| viewport.prev_pass.widgets.layers().flat_map(|(_, layer)| layer).copied().collect());
        let nodes = self
            .window
            .harness
            .query_all(by().predicate(|node| is_input(node.role()) && node.role() != Role::Splitter));
        let control = |node: egui_kittest::Node| {
            let is_this = |widget: &&WidgetRect| widget.id.accesskit_id() == node.accesskit_node().locate().0;
            let widget = *widgets.iter().find(is_this)?;
            let is_reachable = ctx.memory(|memory| memory.allows_interaction(widget.layer_id));
            is_reachable.then(|| Control { name: node.accesskit_node().label().unwrap_or_default(), widget })
        };
        nodes.filter_map(control).collect()
    }

    /// Records each control that has no label, is cut off, overlaps another or is out of the keyboard's reach.
    fn check(&mut self, place: &str) {
        let screen = self.window.harness.ctx.content_rect();
        let controls = self.controls();
        assert!(!controls.is_empty(), "{place}");
        let mut faults = Vec::new();
        for (index, Control { name, widget }) in controls.iter().enumerate() {
            let visible = widget.interact_rect.intersect(screen);
            if name.is_empty() {
                faults.push(format!("a control at {:?} has no label", widget.rect));
            }
            if visible.left() > widget.rect.left() + 1.0 || visible.right() < widget.rect.right() - 1.0 {
                faults.push(format!("{name} is cut off at the side"));
            }
            if widget.enabled && !widget.sense.is_focusable() {
                faults.push(format!("{name} can't take the focus"));
            }
            for other in controls[..index].iter().filter(|other| other.widget.layer_id == widget.layer_id) {
                if visible.intersect(other.widget.interact_rect).size().min_elem() > 1.0 {
                    faults.push(format!("{name} overlaps {}", other.name));
                }
            }
        }
        // A control may lie above or below the visible part of a list, if the focus scrolls it into view.
        let hidden: Vec<_> = controls
            .iter()
            .filter(|control| control.widget.enabled && !control.is_whole(screen) && !control.is_long_text())
            .collect();
        for Control { name, widget } in hidden.first().into_iter().chain(hidden.last()) {
            self.window.harness.ctx.memory_mut(|memory| memory.request_focus(widget.id));
            self.window.harness.run_steps(4);
            if self.controls().iter().any(|control| control.widget.id == widget.id && !control.is_whole(screen)) {
                faults.push(format!("{name} is cut off above or below"));
            }
            self.window.harness.ctx.memory_mut(|memory| memory.surrender_focus(widget.id));
        }
        self.faults.extend(faults.into_iter().map(|fault| format!("{place}: {fault}")));
    }

    fn click_and_check(&mut self, label: &str) {
        self.window.click(label);
        self.check(label);
    }

    /// Checks the menu that a button opens, if the window has that button at this size.
    fn check_menu(&mut self, label: &str) {
        if self.window.harness.query_all_by_label(label).next().is_some() {
            self.click_and_check(label);
            self.window.press(Modifiers::NONE, Key::Escape);
        }
    }

    /// Records a fault unless a control is wholly in sight without any scrolling.
    fn expect_in_sight(&mut self, place: &str, label: &str) {
        let screen = self.window.harness.ctx.content_rect();
        if !self.controls().iter().any(|control| control.name == label && control.is_whole(screen)) {
            self.faults.push(format!("{place}: {label} is out of sight"));
        }
    }
}

/// Returns a preset that is quick to draw.
fn light(preset: &str) -> Scene {
    scene(preset, "erosion.grid=65 flow.particles=200 canvas.samples=1")
}

#[test]
fn every_tab_of_every_view_fits() {
    for preset in ["island", "poster", "embers", "living-earth", "alps"] {
        let scene = light(preset);
        Survey::at_each_size(&scene, |survey| {
            survey.expect_in_sight(preset, "Export…");
            survey.click_and_check("Edit Palette");
            survey.window.click("Edit Palette");
            for tab in Tab::all_for(scene.mode) {
                survey.click_and_check(tab.name());
            }
            survey.click_and_check("Layers");
            for layer_id in scene.layer_ids().skip(1) {
                survey.apply(Action::EditLayers(LayerEdit::Select(Selected::Layer(layer_id))));
                survey.check(&scene.name_of(layer_id));
            }
            if scene.has_forces() {
                survey.apply(Action::EditLayers(LayerEdit::Select(Selected::Force(0))));
                survey.check("a force");
            }
            survey.check_menu("Choose a layer");
        });
    }
}

#[test]
fn the_menus_the_tools_the_timeline_and_a_comparison_fit() {
    let tracked = with_track(light("melting-title"), "layers.title.push_by", "[[0, [0, 0]], [240, [9, 9]]]");
    Survey::at_each_size(&tracked, |survey| {
        for menu in ["More", "More tools", "File", "Palette", "Animate Seed", "Track of Push (title)"] {
            survey.check_menu(menu);
        }
        survey.click_and_check("Key 2 of Push (title)");
        survey.apply(Action::Run(Command::Layers));
        survey.check_menu("Add");
        survey.apply(Action::Run(Command::Compare));
        survey.apply(Action::Run(Command::RollSeed));
        survey.check("Compare");
        survey.apply(Action::Run(Command::Compare));
        survey.window.click("Fold the timeline");
        for tool in [Tool::Octaves, Tool::Plots] {
            survey.apply(Action::ToggleTool(tool));
            survey.check(tool.name_and_help().0);
            survey.apply(Action::ToggleTool(tool));
        }
        let picture = survey.window.harness.get_by_label("The picture").rect();
        survey.window.click_at(picture.lerp_inside([0.5, 0.9]));
        survey.expect_in_sight("Explain", "Close the explanation");
        survey.check("Explain");
        survey.apply(Action::Run(Command::Present));
        survey.check("Present");
    });
}

#[test]
fn every_dialog_fits_with_its_main_button_in_sight() {
    Survey::at_each_size(&light("contour-plot"), |survey| {
        for (command, button) in [
            (Command::Gallery, "Close"),
            (Command::Explore, "Export all 24…"),
            (Command::Share, "Copy"),
            (Command::Open, "Open"),
            (Command::SaveAs, "Save"),
            (Command::Search, "Search for"),
            (Command::Help, "Close"),
        ] {
            survey.apply(Action::Run(command));
            survey.expect_in_sight(command.name(), button);
            survey.check(command.name());
            survey.apply(Action::CloseDialog);
        }
        for mode in [Mode::Flow, Mode::Terrain] {
            survey.apply(Action::Run(Command::Show(mode)));
            for (purpose, name) in Purpose::ALL {
                survey.apply(Action::AskToExportFor(purpose));
                survey.expect_in_sight(name, "Write the file");
                if purpose == Purpose::Picture {
                    survey.expect_in_sight(name, "Size");
                }
                survey.check(name);
                survey.apply(Action::CloseDialog);
            }
        }
    });
}

#[test]
fn every_lesson_and_the_editor_of_slides_fit() {
    Survey::at_each_size(&light("marble"), |survey| {
        survey.apply(Action::Run(Command::Compare));
        survey.apply(Action::Run(Command::AddSlide));
        survey.check("the editor");
        survey.check_menu("Lesson");
        survey.check_menu("More for this step");
        for step in Step::all().step_by(case_step()) {
            survey.apply(Action::GoToLesson(step));
            survey.expect_in_sight("Learn", "Next →");
            survey.check(&format!("step {step}"));
        }
    });
}

#[test]
fn the_tab_key_reaches_every_control() {
    Survey::at_each_size(&light("poster"), |survey| {
        survey.window.click("Layers");
        survey.window.click("Layer title");
        let mut unreached: Vec<_> = survey.controls().into_iter().filter(|control| control.widget.enabled).collect();
        for _ in 0..unreached.len() + 20 {
            survey.window.harness.key_press(Key::Tab);
            survey.window.harness.step();
            let focused = survey.window.harness.ctx.memory(egui::Memory::focused);
            unreached.retain(|control| Some(control.widget.id) != focused);
        }
        survey.faults.extend(unreached.iter().map(|control| format!("Tab never reaches {}", control.name)));
    });
}
