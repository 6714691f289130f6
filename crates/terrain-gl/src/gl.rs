//! Safe wrappers for the calls of OpenGL that the preview makes.
//!
//! glow marks every call as unsafe, for two reasons. Its context must be current on the calling thread, which whoever
//! creates a [`glow::Context`] has promised. And a driver trusts the lengths of the memory that it is given. Any other
//! mistake, such as a stale handle, only sets OpenGL's error flag, which [`Gl::check`] reads.

use std::fmt;

use egui_glow::{
    ShaderVersion,
    glow::{self, HasContext, PixelPackData, PixelUnpackData},
};
use glam::{DVec2, Vec3};
use noisefield_engine::base::geometry::Size;

/// The reason why the graphics card can't draw the preview.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// The contents of a texture.
#[derive(Clone, Copy)]
pub enum Texels<'a> {
    /// Integers, which a shader fetches one at a time.
    Integers(&'a [u16]),
    Colors(&'a [[u8; 4]]),
    /// Colors that a pass will draw.
    Blank,
}

/// The value of a uniform.
#[derive(Clone, Copy, PartialEq)]
pub enum Uniform {
    Flag(bool),
    Integer(usize),
    Sides(Size),
    Number(f64),
    Pair(DVec2),
    Triple(Vec3),
    Texture(glow::Texture),
}

/// A list of triangles whose vertices have no attributes. A shader places each one by its index.
#[derive(Clone, Copy)]
pub struct Triangles {
    vertex_array: glow::VertexArray,
    /// The number of indices in the buffer.
    count: usize,
}

/// A framebuffer with a depth buffer that grows and shrinks with its target.
pub struct Canvas {
    framebuffer: glow::Framebuffer,
    depth: glow::Renderbuffer,
    depth_size: Size,
}

/// An OpenGL context.
#[derive(Clone, Copy)]
pub struct Gl<'a>(pub &'a glow::Context);

impl Gl<'_> {
    /// Compiles and links a program. Each shader is the text of its parts, under the driver's own version header.
    pub fn program(self, vertex_parts: &[&str], fragment_parts: &[&str]) -> Result<glow::Program, Error> {
        let gl = self.0;
        let version = ShaderVersion::get(gl);
        if !version.is_new_shader_interface() {
            return Err(Error("it needs OpenGL 3.1 or WebGL2".into()));
        }
        // SAFETY: glow passes each source with its own length, and sizes the logs' buffers as the driver asks.
        unsafe {
            let program = gl.create_program().map_err(Error)?;
            let mut log = String::new();
            for (kind, parts) in [(glow::VERTEX_SHADER, vertex_parts), (glow::FRAGMENT_SHADER, fragment_parts)] {
                let shader = gl.create_shader(kind).map_err(Error)?;
                gl.shader_source(shader, &(version.version_declaration().to_owned() + &parts.concat()));
                gl.compile_shader(shader);
                log += &gl.get_shader_info_log(shader);
                gl.attach_shader(program, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(program);
            if gl.get_program_link_status(program) {
                return Ok(program);
            }
            log += &gl.get_program_info_log(program);
            gl.delete_program(program);
            Err(Error(format!("a shader failed: {}", log.lines().next().unwrap_or_default())))
        }
    }

    pub fn texture(self) -> Result<glow::Texture, Error> {
        // SAFETY: The call takes no memory.
        unsafe { self.0.create_texture().map_err(Error) }
    }

    /// Gives a texture a size and contents. It is then filtered without mipmaps, and repeats if it `tiles`.
    pub fn store(self, texture: glow::Texture, size: Size, texels: Texels, tiles: bool) {
        let gl = self.0;
        let colors = (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE, glow::LINEAR);
        let ((internal_format, format, kind, filter), bytes) = match texels {
            Texels::Integers(integers) => {
                assert_eq!(integers.len(), size.area());
                (
                    (glow::R16UI, glow::RED_INTEGER, glow::UNSIGNED_SHORT, glow::NEAREST),
                    Some(bytemuck::cast_slice(integers)),
                )
            }
            Texels::Colors(pixels) => {
                assert_eq!(pixels.len(), size.area());
                (colors, Some(pixels.as_flattened()))
            }
            Texels::Blank => (colors, None),
        };
        let wrap = if tiles { glow::REPEAT } else { glow::CLAMP_TO_EDGE };
        let [width, height] = [size.width as i32, size.height as i32];
        // SAFETY: There is one texel of this format for each pixel, as asserted, and rows are read without padding.
        unsafe {
            gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            let data = PixelUnpackData::Slice(bytes);
            gl.tex_image_2d(glow::TEXTURE_2D, 0, internal_format as i32, width, height, 0, format, kind, data);
            for (name, value) in [
                (glow::TEXTURE_MIN_FILTER, filter),
                (glow::TEXTURE_MAG_FILTER, filter),
                (glow::TEXTURE_WRAP_S, wrap),
                (glow::TEXTURE_WRAP_T, wrap),
            ] {
                gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32);
            }
        }
    }

    /// Computes a texture's mipmaps, and makes it read the nearest one.
    pub fn add_mipmaps(self, texture: glow::Texture) {
        // SAFETY: These calls take no memory.
        unsafe {
            self.0.bind_texture(glow::TEXTURE_2D, Some(texture));
            self.0.generate_mipmap(glow::TEXTURE_2D);
            self.0.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_NEAREST as i32);
        }
    }

    /// Uploads a list of triangles, given as three indices each.
    pub fn triangles(self, indices: &[u16]) -> Result<Triangles, Error> {
        let gl = self.0;
        // SAFETY: glow passes the slice with its own length.
        unsafe {
            let vertex_array = gl.create_vertex_array().map_err(Error)?;
            gl.bind_vertex_array(Some(vertex_array));
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(gl.create_buffer().map_err(Error)?));
            gl.buffer_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(indices), glow::STATIC_DRAW);
            gl.bind_vertex_array(None);
            Ok(Triangles { vertex_array, count: indices.len() })
        }
    }

    pub fn canvas(self) -> Result<Canvas, Error> {
        // SAFETY: These calls take no memory.
        let (framebuffer, depth) = unsafe { (self.0.create_framebuffer(), self.0.create_renderbuffer()) };
        Ok(Canvas {
            framebuffer: framebuffer.map_err(Error)?,
            depth: depth.map_err(Error)?,
            depth_size: Size::new(0, 0),
        })
    }

    /// Directs the next draws to `target`, which must have this `size`. A pass that `has_depth` starts with a clear
    /// depth buffer, and hides what faces away or lies behind.
    pub fn begin_pass(self, canvas: &mut Canvas, target: glow::Texture, size: Size, has_depth: bool) {
        let gl = self.0;
        let [width, height] = [size.width as i32, size.height as i32];
        // SAFETY: These calls take no memory.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(canvas.framebuffer));
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, Some(target), 0);
            if has_depth && canvas.depth_size != size {
                canvas.depth_size = size;
                gl.bind_renderbuffer(glow::RENDERBUFFER, Some(canvas.depth));
                gl.renderbuffer_storage(glow::RENDERBUFFER, glow::DEPTH_COMPONENT24, width, height);
            }
            let depth = has_depth.then_some(canvas.depth);
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, glow::DEPTH_ATTACHMENT, glow::RENDERBUFFER, depth);
            gl.viewport(0, 0, width, height);
            gl.disable(glow::SCISSOR_TEST);
            gl.disable(glow::BLEND);
            gl.enable(glow::CULL_FACE);
            if has_depth {
                gl.enable(glow::DEPTH_TEST);
                gl.depth_func(glow::LEQUAL);
                gl.clear(glow::DEPTH_BUFFER_BIT);
            } else {
                gl.disable(glow::DEPTH_TEST);
            }
        }
    }

    /// Directs the next draws to the window again.
    pub fn end_passes(self) {
        // SAFETY: These calls take no memory.
        unsafe {
            self.0.bind_framebuffer(glow::FRAMEBUFFER, None);
            self.0.bind_vertex_array(None);
        }
    }

    /// Makes a program current, and sets its uniforms. Those that the program does not use are skipped.
    pub fn use_program(self, program: glow::Program, uniforms: &[(&str, Uniform)]) {
        let gl = self.0;
        let mut next_unit = 0;
        // SAFETY: glow terminates each name, and the values are passed by copy.
        unsafe {
            gl.use_program(Some(program));
            for &(name, value) in uniforms {
                let Some(location) = gl.get_uniform_location(program, name) else { continue };
                let location = Some(&location);
                match value {
                    Uniform::Flag(flag) => gl.uniform_1_i32(location, flag.into()),
                    Uniform::Integer(integer) => gl.uniform_1_i32(location, integer as i32),
                    Uniform::Sides(size) => gl.uniform_2_i32(location, size.width as i32, size.height as i32),
                    Uniform::Number(number) => gl.uniform_1_f32(location, number as f32),
                    Uniform::Pair(pair) => gl.uniform_2_f32(location, pair.x as f32, pair.y as f32),
                    Uniform::Triple(triple) => gl.uniform_3_f32(location, triple.x, triple.y, triple.z),
                    Uniform::Texture(texture) => {
                        gl.active_texture(glow::TEXTURE0 + next_unit);
                        gl.bind_texture(glow::TEXTURE_2D, Some(texture));
                        gl.uniform_1_i32(location, next_unit as i32);
                        next_unit += 1;
                    }
                }
            }
        }
    }

    /// Sets the start of an array of `vec4` in the current program.
    pub fn set_vectors(self, program: glow::Program, name: &str, vectors: &[[f32; 4]]) {
        // SAFETY: glow passes the slice with its own length, and OpenGL ignores what lies beyond the array's end.
        unsafe {
            self.0.uniform_4_f32_slice(self.0.get_uniform_location(program, name).as_ref(), vectors.as_flattened());
        }
    }

    /// Draws some copies of a list of triangles with the current program.
    pub fn draw(self, triangles: Triangles, copies: usize) {
        // SAFETY: The count is that of the array's own buffer, and the array has no attributes for an index to overrun.
        unsafe {
            self.0.bind_vertex_array(Some(triangles.vertex_array));
            self.0.draw_elements_instanced(
                glow::TRIANGLES,
                triangles.count as i32,
                glow::UNSIGNED_SHORT,
                0,
                copies as i32,
            );
        }
    }

    /// Waits for all drawing, and returns the first rows and columns of the current pass's target.
    pub fn read(self, size: Size) -> Vec<[u8; 4]> {
        let mut pixels = vec![[0; 4]; size.area()];
        let [width, height] = [size.width as i32, size.height as i32];
        // SAFETY: The buffer has four bytes for each pixel, and rows are written without padding.
        unsafe {
            self.0.finish();
            self.0.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            let data = PixelPackData::Slice(Some(pixels.as_flattened_mut()));
            self.0.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, data);
        }
        pixels
    }

    /// Returns the first error since the last check, such as a lack of memory or a lost context.
    pub fn check(self) -> Result<(), Error> {
        // SAFETY: The call takes no memory.
        match unsafe { self.0.get_error() } {
            glow::NO_ERROR => Ok(()),
            code => Err(Error(format!("OpenGL reported the error {code:#06x}"))),
        }
    }
}
