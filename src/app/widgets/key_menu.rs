//! A menu of a scene's keys, which narrows as one types.

use egui::{Button, Popup, PopupCloseBehavior, Response, ScrollArea, TextEdit, vec2};

use crate::{app::suggestions, memo::Memo, scene::Scene};

#[derive(Default)]
pub struct KeyMenu {
    keys: Memo<Scene, Vec<String>>,
    typed: String,
}

impl KeyMenu {
    /// It opens from `button`. Gives the key that was chosen.
    pub fn show(&mut self, button: &Response, scene: &Scene, is_offered: impl Fn(&str) -> bool) -> Option<String> {
        let menu = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(240.0);
            ui.spacing_mut().button_padding = vec2(8.0, 3.0);
            let field = ui
                .add(TextEdit::singleline(&mut self.typed).hint_text("Find a key").margin(5))
                .accessible_name("Find a key");
            if button.clicked() {
                self.typed.clear();
                field.request_focus();
            }
            let typed = self.typed.trim().to_lowercase();
            let keys = self.keys.get(&scene.timeless(), suggestions::keys).iter();
            let found: Vec<_> = keys.filter(|key| key.to_lowercase().contains(&typed) && is_offered(key)).collect();
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            let mut chosen = found.first().filter(|_| is_entered).copied();
            ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0).auto_shrink([false, true]).show(
                ui,
                |ui| {
                    for key in &found {
                        if ui.add(Button::new(*key).truncate()).on_hover_text(scene.param(key).0.help).clicked() {
                            chosen = Some(key);
                        }
                    }
                },
            );
            if found.is_empty() {
                ui.weak("This picture depends on no such key.");
            }
            chosen.cloned().inspect(|_| ui.close())
        });
        menu?.inner
    }
}
