//! Draws a terrain in three passes: its shadows, the light on its ground, and the picture.
//!
//! The first two draw maps of the land, and run only when the land or the light has changed. So a pixel of the picture
//! reads just one texture, which is what keeps a software renderer quick.

use std::sync::{Arc, Weak};

use egui_glow::glow;
use glam::DVec2;
use noisefield_engine::{
    base::geometry::Size,
    render::{TerrainMaps, TerrainView},
};
use web_time::Instant;

use crate::{
    Error, Pace, Quality,
    gl::{Canvas, Gl, Texels, Triangles, Uniform},
    mesh::{self, Mesh, Patch},
    uniforms::{self, LightSizes, Uniforms},
};

/// The number of patches in one draw call. `patch.vert` has the same number.
const BATCH: usize = 128;

const LAND: &str = include_str!("shaders/land.glsl");
const CAMERA: &str = include_str!("shaders/camera.glsl");
const AIR: &str = include_str!("shaders/air.glsl");
const SCREEN_VERTEX: &str = include_str!("shaders/screen.vert");
const PATCH_VERTEX: &str = include_str!("shaders/patch.vert");

/// The OpenGL objects that draw one terrain. They last as long as their context, so reuse a preview.
pub struct Preview {
    /// The choice of the quality that [`Self::draw`] uses.
    pub pace: Pace,
    shadows_program: glow::Program,
    light_program: glow::Program,
    /// The programs of the picture, with the features that they were compiled for.
    picture_programs: Vec<(Features, PicturePrograms)>,
    /// One triangle that covers the target.
    screen: Triangles,
    patch: Triangles,
    /// The cut side beneath one edge of a patch.
    wall: Triangles,
    canvas: Canvas,
    heights: glow::Texture,
    colors: glow::Texture,
    shadows: glow::Texture,
    lit_ground: glow::Texture,
    /// A texture of one pixel, which is read in order to wait for the card.
    probe: glow::Texture,
    /// The maps that the textures hold.
    uploaded: Weak<TerrainMaps>,
    /// The uniforms with which those maps were lit, or an empty list if they have not been.
    lit_with: Uniforms,
}

/// The parts of the picture's shaders that are compiled only if they are used. A software renderer pays for a branch
/// that it does not take.
#[derive(Clone, Copy, PartialEq)]
struct Features {
    is_fine: bool,
    has_wires: bool,
}

#[derive(Clone, Copy)]
struct PicturePrograms {
    ground: glow::Program,
    wall: glow::Program,
    background: glow::Program,
}

impl Preview {
    /// Creates a preview, or says why this context can't have one.
    pub fn new(context: &glow::Context) -> Result<Self, Error> {
        let gl = Gl(context);
        let map_program = |fragment| gl.program(&[SCREEN_VERTEX], &[LAND, fragment]);
        let preview = Self {
            pace: Pace::default(),
            shadows_program: map_program(include_str!("shaders/shadows.frag"))?,
            light_program: map_program(include_str!("shaders/light.frag"))?,
            picture_programs: Vec::new(),
            screen: gl.triangles(&[0, 1, 2])?,
            patch: gl.triangles(&mesh::patch_indices())?,
            wall: gl.triangles(&mesh::grid_indices(1))?,
            canvas: gl.canvas()?,
            heights: gl.texture()?,
            colors: gl.texture()?,
            shadows: gl.texture()?,
            lit_ground: gl.texture()?,
            probe: gl.texture()?,
            uploaded: Weak::new(),
            lit_with: Uniforms::new(),
        };
        gl.store(preview.probe, Size::new(1, 1), Texels::Blank, false);
        gl.check()?;
        Ok(preview)
    }

    /// Draws a view into `target` at the best quality that arrives in time. The texture is resized to suit.
    ///
    /// Afterward the window's framebuffer is bound. The caller has to restore any other state that it needs.
    pub fn draw(&mut self, context: &glow::Context, view: &TerrainView, target: glow::Texture) -> Result<(), Error> {
        let gl = Gl(context);
        let is_timed = self.pace.times_next_frame();
        if is_timed {
            self.finish(context);
        }
        let started = Instant::now();
        let outcome = self.run_passes(gl, view, self.pace.quality(), target);
        if is_timed {
            self.finish(context);
            self.pace.record(started.elapsed());
        }
        gl.end_passes();
        outcome
    }

    /// Draws a view as [`Self::draw`] does but at a given quality, and returns its pixels from the top row down.
    pub fn pixels(
        &mut self,
        context: &glow::Context,
        view: &TerrainView,
        quality: Quality,
        target: glow::Texture,
    ) -> Result<Vec<[u8; 4]>, Error> {
        let gl = Gl(context);
        let pixels =
            self.run_passes(gl, view, quality, target).map(|()| gl.read(view.size.scaled(1.0 / quality.shrink)));
        gl.end_passes();
        pixels
    }

    /// Waits until the card has drawn everything. In a browser, only reading a pixel does that.
    pub fn finish(&mut self, context: &glow::Context) {
        let gl = Gl(context);
        gl.begin_pass(&mut self.canvas, self.probe, Size::new(1, 1), false);
        gl.read(Size::new(1, 1));
        gl.end_passes();
    }

    fn run_passes(&mut self, gl: Gl, view: &TerrainView, quality: Quality, target: glow::Texture) -> Result<(), Error> {
        let maps = &view.maps;
        if !std::ptr::eq(self.uploaded.as_ptr(), Arc::as_ptr(maps)) {
            gl.store(self.heights, maps.size, Texels::Integers(&maps.heights), maps.tiles);
            gl.store(self.colors, maps.size, Texels::Colors(&maps.colors), maps.tiles);
            self.uploaded = Arc::downgrade(maps);
            self.lit_with.clear();
        }
        let mut uniforms = uniforms::of_land(view, quality);
        let textures = [
            ("heights", self.heights),
            ("colors", self.colors),
            ("shadows", self.shadows),
            ("lit_ground", self.lit_ground),
        ];
        uniforms.extend(textures.map(|(name, texture)| (name, Uniform::Texture(texture))));
        if uniforms != self.lit_with {
            self.light_ground(gl, &uniforms, LightSizes::new(view, quality), maps.tiles);
            self.lit_with.clone_from(&uniforms);
        }
        self.draw_picture(gl, view, quality, uniforms, target)?;
        gl.check()
    }

    /// Draws the maps of the shadows and of the light on the ground.
    fn light_ground(&mut self, gl: Gl, uniforms: &Uniforms, sizes: LightSizes, tiles: bool) {
        for (program, target, size) in [
            (self.shadows_program, self.shadows, sizes.shadows),
            (self.light_program, self.lit_ground, sizes.lit_ground),
        ] {
            gl.store(target, size, Texels::Blank, tiles);
            gl.begin_pass(&mut self.canvas, target, size, false);
            gl.use_program(program, uniforms);
            gl.draw(self.screen, 1);
        }
        gl.add_mipmaps(self.lit_ground);
    }

    /// Draws the land, its cut sides, and then the sky and the open sea wherever those have left a gap.
    fn draw_picture(
        &mut self,
        gl: Gl,
        view: &TerrainView,
        quality: Quality,
        mut uniforms: Uniforms,
        target: glow::Texture,
    ) -> Result<(), Error> {
        let programs =
            self.programs_for(gl, Features { is_fine: quality.is_fine, has_wires: view.settings.wireframe > 0 })?;
        let size = view.size.scaled(1.0 / quality.shrink);
        let (camera, origin) = view.camera_on_maps();
        let mesh = Mesh::new(view, &camera, quality.cell_pixels * camera.right.length() / size.width as f64);
        uniforms.extend(uniforms::of_picture(view, &camera, origin, &mesh, size));

        gl.store(target, size, Texels::Blank, false);
        gl.begin_pass(&mut self.canvas, target, size, true);
        gl.use_program(programs.ground, &uniforms);
        draw_patches(gl, programs.ground, self.patch, &mesh.patches);
        if !view.maps.tiles {
            let texels = view.maps.size.as_vector();
            gl.use_program(programs.wall, &uniforms);
            for (axis, position, outward) in
                [(0, 0.0, DVec2::NEG_X), (0, texels.x, DVec2::X), (1, 0.0, DVec2::NEG_Y), (1, texels.y, DVec2::Y)]
            {
                gl.use_program(programs.wall, &[("outward", Uniform::Pair(outward))]);
                draw_patches(gl, programs.wall, self.wall, &mesh.edges_at(axis, position));
            }
        }
        gl.use_program(programs.background, &uniforms);
        gl.draw(self.screen, 1);
        Ok(())
    }

    /// Returns the picture's programs for some features, and compiles them on first use.
    fn programs_for(&mut self, gl: Gl, features: Features) -> Result<PicturePrograms, Error> {
        if let Some((_, programs)) = self.picture_programs.iter().find(|(known, _)| *known == features) {
            return Ok(*programs);
        }
        let defines =
            format!("#define FINE {}\n#define WIRES {}\n", u8::from(features.is_fine), u8::from(features.has_wires));
        let program = |vertex: &[&str], fragment| gl.program(vertex, &[&defines, LAND, CAMERA, AIR, fragment]);
        let programs = PicturePrograms {
            ground: program(&["#define WALL 0\n", LAND, CAMERA, PATCH_VERTEX], include_str!("shaders/ground.frag"))?,
            wall: program(&["#define WALL 1\n", LAND, CAMERA, PATCH_VERTEX], include_str!("shaders/wall.frag"))?,
            background: program(&[SCREEN_VERTEX], include_str!("shaders/background.frag"))?,
        };
        self.picture_programs.push((features, programs));
        Ok(programs)
    }
}

/// Draws one copy of some triangles for each patch.
fn draw_patches(gl: Gl, program: glow::Program, triangles: Triangles, patches: &[Patch]) {
    for batch in patches.chunks(BATCH) {
        let vectors: Vec<_> =
            batch.iter().map(|patch| patch.corner.extend(patch.side).as_vec3().extend(0.0).to_array()).collect();
        gl.set_vectors(program, "patches", &vectors);
        gl.draw(triangles, batch.len());
    }
}
