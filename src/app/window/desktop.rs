//! The window on a desktop, with its file dialogs and its clipboard.

use std::{
    panic,
    path::{Path, PathBuf},
    sync::Once,
};

use egui::{Context, ViewportBuilder};
use noisefield_engine::base::{
    error::{Error, Result, catch_panic},
    geometry::Size,
};

use super::{Arrival, Folders};
use crate::app::canvas::graphics_card::GraphicsCard;

/// Opens the window, and returns when it is closed.
pub fn open(viewport: ViewportBuilder, create: impl FnOnce(&Context) -> Box<dyn eframe::App>) -> Result<()> {
    static HAS_OPENED: Once = Once::new();

    // A missing system library panics while the window opens. That gets a plain message instead.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if HAS_OPENED.is_completed() {
            report(info);
        }
    }));
    let create = Box::new(|context: &eframe::CreationContext| {
        HAS_OPENED.call_once(|| {});
        GraphicsCard::of(&context.egui_ctx).connect();
        Ok(create(&context.egui_ctx))
    });
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../../assets/icon.png")).unwrap_or_default();
    let viewport = viewport.with_app_id("noisefield").with_icon(icon);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let outcome = catch_panic(|| eframe::run_native("noisefield", options, create).map_err(Error::system));
    outcome.flatten().map_err(|error| if HAS_OPENED.is_completed() { error } else { advice(&error) }).inspect_err(
        |error| {
            // A program that was started by a double click has no console for the message.
            if cfg!(windows) && !std::io::IsTerminal::is_terminal(&std::io::stderr()) {
                rfd::MessageDialog::new().set_title("noisefield").set_description(error.to_string()).show();
            }
        },
    )
}

/// Turns a failure to open the window into advice for the user.
fn advice(error: &Error) -> Error {
    const WITHOUT: &str = "`noisefield render -o picture.png` needs no display";
    // The text before the cause is a location in a library's source.
    let text = error.to_string();
    let cause = text.lines().next().and_then(|line| line.rsplit(": ").next()).unwrap_or_default().trim_end_matches('.');
    let has_display =
        ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    Error::system(match (cfg!(target_os = "linux"), has_display) {
        (true, false) => format!("there is no display to open a window on; run noisefield on a desktop. {WITHOUT}"),
        (true, true) => format!(
            "the window can't open ({cause}). Check that the display is running, and install libx11-xcb1, \
             libxcursor1, libxi6, libxkbcommon-x11-0 and libgl1. {WITHOUT}"
        ),
        (false, _) => format!("the window can't open ({cause}). It needs a driver for OpenGL 2. {WITHOUT}"),
    })
}

pub fn folders() -> Folders {
    let here = std::env::current_dir().unwrap_or_default();
    let data = dirs::data_dir().unwrap_or_else(|| here.clone()).join("noisefield");
    Folders { data, pictures: dirs::picture_dir().filter(|folder| folder.is_dir()).unwrap_or(here) }
}

/// Returns the address of the page, which a desktop does not have.
pub fn address() -> Option<String> {
    None
}

/// Returns whether files can be dropped on the window. winit delivers none on Wayland.
pub fn takes_drops() -> bool {
    std::env::var_os("WAYLAND_DISPLAY").is_none_or(|name| name.is_empty())
}

pub fn take_arrivals(ctx: &Context) -> Vec<Arrival> {
    ctx.input(|input| input.raw.dropped_files.iter().map(|file| Arrival::File(file.path().to_owned())).collect())
}

/// Asks for a file to open or, with a `suggestion`, for one to save to. Returns at once, and calls `answer` later.
pub fn ask_for_file(suggestion: Option<PathBuf>, answer: impl FnOnce(Option<PathBuf>) + Send + 'static) {
    std::thread::spawn(move || {
        let dialog = rfd::FileDialog::new();
        answer(match suggestion.as_deref().and_then(|path: &Path| path.parent().zip(path.file_name())) {
            Some((folder, name)) => dialog.set_directory(folder).set_file_name(name.to_string_lossy()).save_file(),
            None => dialog.pick_file(),
        });
    });
}

/// Does nothing, because a desktop has no history of pages.
pub fn mark_history(_: &str) {}

/// Does nothing, because a desktop may copy at any time.
pub fn set_enter_copies(_: bool) {}

/// Does nothing, because a desktop may copy at any time.
pub fn promise_picture() {}

/// Puts a text on the clipboard, and returns the `notice` that says so.
#[allow(clippy::unnecessary_wraps, reason = "a page has to wait for the outcome")]
pub fn copy_text(ctx: &Context, text: String, notice: &'static str) -> Option<&'static str> {
    ctx.copy_text(text);
    Some(notice)
}

/// Puts a picture on the clipboard. egui's own method takes premultiplied bytes, which lose the colors of faint pixels.
pub fn copy_picture(Size { width, height }: Size, rgba: &[u8]) -> Result<()> {
    let image = arboard::ImageData { width, height, bytes: rgba.into() };
    arboard::Clipboard::new().and_then(|mut clipboard| clipboard.set_image(image)).map_err(Error::system)
}
