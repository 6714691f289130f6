//! The window. Only this module knows egui.

mod action;
mod clock;
mod command;
mod comparison;
mod dialogs;
mod document;
mod editing;
mod file_jobs;
mod focus;
mod forces;
mod fresh_name;
mod gestures;
mod history;
mod input;
mod inspect;
mod layer_edit;
mod layers;
mod learn;
mod live_view;
mod notices;
mod origin;
mod saved_state;
mod screen;
mod sidebar;
mod status_bar;
mod store;
mod studio;
mod suggestions;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod top_bar;
mod track_edits;
mod viewer;
mod widgets;

use std::{panic, sync::Once};

use egui::ViewportBuilder;

use crate::error::{Error, Result, catch_panic};
use saved_state::Folders;
use store::Store;
use studio::Studio;
pub use studio::{Opening, Start};

pub fn open_window(start: Start) -> Result<()> {
    static HAS_OPENED: Once = Once::new();

    let store = Store::open(Folders::of_user());
    let window = &store.state.window;
    let mut viewport = ViewportBuilder::default()
        .with_app_id("noisefield")
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png")).unwrap_or_default())
        .with_inner_size(window.size)
        .with_maximized(window.is_maximized);
    viewport.position = window.position.map(Into::into);

    // A missing system library panics while the window opens. That gets a plain message instead.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if HAS_OPENED.is_completed() {
            report(info);
        }
    }));
    let create = Box::new(|context: &eframe::CreationContext| {
        HAS_OPENED.call_once(|| {});
        Ok(Box::new(Studio::new(&context.egui_ctx, store, start)) as Box<dyn eframe::App>)
    });
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let outcome = catch_panic(|| eframe::run_native("noisefield", options, create).map_err(Error::system));
    outcome.flatten().map_err(|error| if HAS_OPENED.is_completed() { error } else { advice(&error) })
}

fn advice(error: &Error) -> Error {
    const WITHOUT: &str = "`noisefield render -o picture.png` needs no display";
    // What comes before the cause is a place in a library's source.
    let text = error.to_string();
    let cause = text.lines().next().and_then(|line| line.rsplit(": ").next()).unwrap_or_default().trim_end_matches('.');
    let has_display =
        ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    Error::system(match (cfg!(target_os = "linux"), has_display) {
        (true, false) => format!("there is no display to open a window on; run noisefield on a desktop. {WITHOUT}"),
        (true, true) => format!(
            "the window can't open ({cause}). Check that the display is running, and install libx11-xcb1, libxcursor1, libxi6, \
             libxkbcommon-x11-0 and libgl1. {WITHOUT}"
        ),
        (false, _) => format!("the window can't open ({cause}). It needs a driver for OpenGL 2. {WITHOUT}"),
    })
}
