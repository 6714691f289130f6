//! An OpenGL context without a window, and the views that the tests and the benchmark draw in it.

#![allow(unsafe_code, reason = "creating a context is unsafe")]

use glutin::{
    api::egl::{context::PossiblyCurrentContext, device::Device, display::Display},
    config::{ConfigSurfaceTypes, ConfigTemplateBuilder},
    context::{ContextApi, ContextAttributesBuilder},
    prelude::*,
};
use noisefield_engine::{
    plan::Plan,
    render::{Renderer, TerrainView},
    scene::Scene,
};
use noisefield_terrain_gl::glow::{self, HasContext};

/// A context on the first device that EGL lists, which is current on the thread that made it.
pub struct Headless {
    pub gl: glow::Context,
    /// A texture to draw into.
    pub target: glow::Texture,
    /// The name of the card, or of the software renderer.
    #[allow(dead_code, reason = "only the benchmark prints it")]
    pub renderer: String,
    _context: PossiblyCurrentContext,
}

impl Headless {
    pub fn new(api: ContextApi) -> Self {
        let device = Device::query_devices().unwrap().next().expect("EGL has a device");
        let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
        let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
        // SAFETY: There is no native display or window whose handle could dangle. The context is made current before
        // its functions are loaded, and stays so: this struct owns it, and can't leave its thread.
        unsafe {
            let display = Display::with_device(&device, None).unwrap();
            let config = display.find_configs(template).unwrap().next().unwrap();
            let context = display.create_context(&config, &attributes).unwrap().make_current_surfaceless().unwrap();
            let gl = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            let renderer = gl.get_parameter_string(glow::RENDERER);
            Self { target: gl.create_texture().unwrap(), gl, renderer, _context: context }
        }
    }
}

/// Bakes the maps of a scene's exact frame, and returns the scene's view of them.
pub fn view_of(scene: &Scene) -> TerrainView {
    let plan = Plan::on_screen(scene);
    let size = scene.canvas.size();
    let mut renderer = Renderer::default();
    renderer.bake(&plan, size, &|| false);
    TerrainView::new(renderer.terrain_maps(size).unwrap().0, &plan, size).unwrap()
}
