//! A menu of a scene's keys, with a search field that filters them.

use egui::{Button, Popup, PopupCloseBehavior, Response, TextEdit, vec2};
use noisefield_engine::{base::memo::Memo, scene::Scene};

use super::{suggestions, touch};

#[derive(Default)]
pub struct KeyMenu {
    keys: Memo<Scene, Vec<String>>,
    search_text: String,
}

impl KeyMenu {
    /// Shows the menu, which `button` opens. Returns the key that the user chose.
    pub fn show(&mut self, button: &Response, scene: &Scene, is_offered: impl Fn(&str) -> bool) -> Option<String> {
        let menu = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(240.0);
            ui.spacing_mut().button_padding = vec2(8.0, 3.0);
            let field = ui
                .add(TextEdit::singleline(&mut self.search_text).hint_text("Find a setting").margin(5))
                .accessible_name("Find a setting");
            if button.clicked() {
                self.search_text.clear();
                field.request_focus();
            }
            let search_text = self.search_text.trim().to_lowercase();
            let keys = self.keys.get(&scene.without_playhead(), suggestions::keys).iter();
            let matches = |key: &str| format!("{} {key}", scene.label_of(key)).to_lowercase().contains(&search_text);
            let matching_keys: Vec<_> = keys.filter(|key| matches(key) && is_offered(key)).collect();
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            let mut chosen = if is_entered { matching_keys.first().copied() } else { None };
            touch::scroll_area().max_height(300.0).min_scrolled_height(300.0).auto_shrink([false, true]).show(
                ui,
                |ui| {
                    for key in &matching_keys {
                        let entry = ui.add(Button::new(scene.label_of(key)).truncate());
                        if entry.on_hover_text(scene.param(key).0.help).clicked() {
                            chosen = Some(key);
                        }
                    }
                },
            );
            if matching_keys.is_empty() {
                ui.weak("This picture depends on no such setting.");
            }
            if chosen.is_some() {
                ui.close();
            }
            chosen.cloned()
        });
        menu?.inner
    }
}
