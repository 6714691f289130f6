//! The window in a browser, which is the page's canvas.

use std::path::PathBuf;

use egui::{Context, Event, FullOutput, ViewportBuilder, ViewportCommand};
use noisefield_engine::base::{
    error::{Error, Result},
    geometry::Size,
};
use wasm_bindgen::prelude::*;

use super::{Arrival, Folders};
use crate::app::canvas::graphics_card::GraphicsCard;

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    /// Returns the address of the page, with its fragment, or `None` in a worker.
    pub fn address() -> Option<String>;
    #[wasm_bindgen(js_name = isEmbed)]
    fn is_embed() -> bool;
    fn canvas() -> web_sys::HtmlCanvasElement;
    fn opened(wake: JsValue, close: JsValue);
    fn fail(cause: &str);
    /// Returns the arrivals as a flat list, in which each has two entries: its kind and its text.
    #[wasm_bindgen(js_name = takeArrivals)]
    fn take_pairs() -> Vec<String>;
    fn pick(answer: JsValue);
    #[wasm_bindgen(js_name = setTitle)]
    fn set_title(title: &str);
    #[wasm_bindgen(js_name = setFullscreen)]
    fn set_fullscreen(is_on: bool);
    /// Notes in the current entry of the browser's history which work it shows.
    #[wasm_bindgen(js_name = markHistory)]
    pub fn mark_history(mark: &str);
}

#[wasm_bindgen(raw_module = "./clipboard.js")]
extern "C" {
    /// Says whether Enter means Copy now. The page then passes it on as Copy, within the user's gesture.
    #[wasm_bindgen(js_name = setEnterCopies)]
    pub fn set_enter_copies(is_on: bool);
    /// Starts a write to the clipboard within the user's gesture. A job's picture completes it later.
    #[wasm_bindgen(js_name = promisePicture)]
    pub fn promise_picture();
    #[wasm_bindgen(js_name = copyText)]
    fn write_text(text: String, notice: &str);
}

#[wasm_bindgen(raw_module = "./protocol.js")]
extern "C" {
    #[wasm_bindgen(js_name = copyPicture)]
    fn copy_pixels(width: usize, rgba: &[u8]) -> bool;
}

/// A plugin that carries out the viewport commands that eframe supports only on a desktop.
struct Commands;

impl egui::Plugin for Commands {
    fn debug_name(&self) -> &'static str {
        "page"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        for viewport in output.viewport_output.values_mut() {
            viewport.commands.retain(|command| {
                match command {
                    ViewportCommand::Title(title) => set_title(title),
                    ViewportCommand::Fullscreen(is_on) => set_fullscreen(*is_on),
                    _ => {}
                }
                matches!(command, ViewportCommand::Screenshot(_))
            });
        }
    }
}

/// Starts the window, which opens after this has returned. A failure is shown on the page.
#[allow(clippy::unnecessary_wraps, reason = "it stands in for a desktop's")]
pub fn open(_: ViewportBuilder, create: impl FnOnce(&Context) -> Box<dyn eframe::App> + 'static) -> Result<()> {
    std::panic::set_hook(Box::new(|panic| fail(&Error::from_panic(panic.payload()).to_string())));
    let runner = eframe::WebRunner::new();
    let closing = runner.clone();
    let create = Box::new(move |context: &eframe::CreationContext| {
        let ctx = context.egui_ctx.clone();
        ctx.add_plugin(Commands);
        GraphicsCard::of(&context.egui_ctx).connect();
        let app = create(&ctx);
        let wake = Closure::<dyn Fn()>::new(move || ctx.request_repaint());
        opened(wake.into_js_value(), Closure::once_into_js(move || closing.destroy()));
        Ok(app)
    });
    wasm_bindgen_futures::spawn_local(async move {
        // The browser scrolls the page around an embed only if the start and the moves of a touch are left to it.
        let is_embed = is_embed();
        let should_prevent_default = Box::new(move |event: &Event| {
            !(is_embed && matches!(event, Event::PointerMoved(_) | Event::PointerButton { pressed: true, .. }))
        });
        let options = eframe::WebOptions { dithering: false, should_prevent_default, ..Default::default() };
        if let Err(cause) = runner.start(canvas(), options, create).await {
            fail(&cause.as_string().unwrap_or_default());
        }
    });
    Ok(())
}

pub fn folders() -> Folders {
    Folders { data: "/state".into(), pictures: "/downloads".into() }
}

pub fn takes_drops() -> bool {
    true
}

pub fn take_arrivals(_: &Context) -> Vec<Arrival> {
    let arrival = |[kind, text]: &[String; 2]| match kind.as_str() {
        "file" => Arrival::File(text.into()),
        "link" => Arrival::Link(text.clone()),
        "return" => Arrival::Return(text.clone()),
        "windowed" => Arrival::LeftFullScreen,
        "notice" => Arrival::Notice(text.clone()),
        _ => Arrival::Complaint(text.clone()),
    };
    take_pairs().as_chunks().0.iter().map(arrival).collect()
}

pub fn ask_for_file(_: Option<PathBuf>, answer: impl FnOnce(Option<PathBuf>) + Send + 'static) {
    pick(Closure::once_into_js(move |path: Option<String>| answer(path.map(PathBuf::from))));
}

/// Starts to put a text on the clipboard. The `notice` arrives later, unless the browser refuses.
pub fn copy_text(_: &Context, text: String, notice: &'static str) -> Option<&'static str> {
    write_text(text, notice);
    None
}

pub fn copy_picture(size: Size, rgba: &[u8]) -> Result<()> {
    let refusal = || Error::system("the browser keeps it from a page that is not on https; take a snapshot instead");
    copy_pixels(size.width, rgba).then_some(()).ok_or_else(refusal)
}
