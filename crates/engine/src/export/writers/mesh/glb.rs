//! Writes a mesh as binary glTF 2.0: a JSON chunk, and then one buffer with all the arrays and pictures.

use std::io::Write;

use super::{Material, Mesh};
use crate::base::{error::Result, progress::Progress};

// These are OpenGL's numbers.
const U16: u32 = 5123;
const U32: u32 = 5125;
const F32: u32 = 5126;
const ARRAY_BUFFER: u32 = 34_962;
const ELEMENT_ARRAY_BUFFER: u32 = 34_963;
const REPEAT: u32 = 10_497;
const CLAMP_TO_EDGE: u32 = 33_071;

/// Converts an sRGB level to the linear 16-bit level that glTF expects.
fn linear(level: u8) -> u16 {
    let level = f64::from(level) / 255.0;
    (65_535.0 * if level <= 0.040_45 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }).round() as u16
}

/// A file's buffer, with the JSON of the views and the accessors that describe it.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<String>,
    accessors: Vec<String>,
}

impl Buffer {
    /// Appends bytes, and returns the index of their view. `more` holds further fields of the view.
    fn add_view(&mut self, bytes: &[u8], more: &str) -> usize {
        let (offset, length) = (self.bytes.len(), bytes.len());
        self.views.push(format!(r#"{{"buffer":0,"byteOffset":{offset},"byteLength":{length}{more}}}"#));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    /// Appends an array of vectors, and returns the index of its accessor. `more` holds further fields of that.
    fn add_array<T: bytemuck::Pod, const N: usize>(
        &mut self,
        component_type: u32,
        items: impl Iterator<Item = [T; N]>,
        more: &str,
    ) -> usize {
        let numbers: Vec<T> = items.flatten().collect();
        let (shape, target) =
            if N == 1 { ("SCALAR".into(), ELEMENT_ARRAY_BUFFER) } else { (format!("VEC{N}"), ARRAY_BUFFER) };
        let view = self.add_view(bytemuck::cast_slice(&numbers), &format!(r#","target":{target}"#));
        let count = numbers.len() / N;
        self.accessors.push(format!(
            r#"{{"bufferView":{view},"componentType":{component_type},"type":"{shape}","count":{count}{more}}}"#
        ));
        self.accessors.len() - 1
    }
}

/// Writes a mesh with its material or, without one, with the colors of its corners.
pub fn write_glb(mesh: &Mesh, material: Option<&Material>, progress: &Progress, file: &mut impl Write) -> Result<()> {
    let mut buffer = Buffer::default();
    let [low, high] = mesh.bounds().map(|bound| format!("{:?}", bound.as_dvec3().to_array()));
    let bounds = format!(r#","min":{low},"max":{high}"#);
    let positions = buffer.add_array(F32, mesh.positions.iter().map(glam::Vec3::to_array), &bounds);
    let uvs = mesh.uvs();
    let surface = if material.is_some() {
        // The normal map has the full slopes, so the corners' own normals must be level.
        let frames = || uvs.iter().map(|&uv| mesh.up_and_tangent(uv));
        let normals = buffer.add_array(F32, frames().map(|[up, _]| up.to_array()), "");
        let tangents = buffer.add_array(F32, frames().map(|[_, tangent]| tangent.extend(1.0).to_array()), "");
        format!(r#""NORMAL":{normals},"TANGENT":{tangents}"#)
    } else {
        let normals = buffer.add_array(F32, mesh.normals().iter().map(glam::Vec3::to_array), "");
        let levels: [u16; 256] = std::array::from_fn(|level| linear(level as u8));
        let colors = mesh.colors.iter().map(|&[r, g, b, _]| [r, g, b, u8::MAX].map(|level| levels[usize::from(level)]));
        format!(r#""NORMAL":{normals},"COLOR_0":{}"#, buffer.add_array(U16, colors, r#","normalized":true"#))
    };
    progress.check()?;
    let indices = buffer.add_array(U32, mesh.triangles.as_flattened().iter().map(|&corner| [corner]), "");
    let uvs = buffer.add_array(F32, uvs.iter().map(glam::Vec2::to_array), "");

    let [base_color, normal_map, textures] = material.map_or_else(Default::default, |material| {
        let images = [&material.albedo, &material.normals]
            .map(|png| format!(r#"{{"bufferView":{},"mimeType":"image/png"}}"#, buffer.add_view(png, "")));
        let wrap_across = if mesh.is_planet { REPEAT } else { CLAMP_TO_EDGE };
        let textures = format!(
            r#""images":[{}],"samplers":[{{"wrapS":{wrap_across},"wrapT":{CLAMP_TO_EDGE}}}],
"textures":[{{"source":0,"sampler":0}},{{"source":1,"sampler":0}}],"#,
            images.join(",")
        );
        [r#""baseColorTexture":{"index":0},"#.into(), r#""normalTexture":{"index":1},"#.into(), textures]
    });
    let total = buffer.bytes.len();
    let mut json = format!(
        r#"{{"asset":{{"version":"2.0","generator":"noisefield"}},
"scene":0,"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0,"name":"land"}}],
"meshes":[{{"primitives":[{{"attributes":{{"POSITION":{positions},{surface},"TEXCOORD_0":{uvs}}},
"indices":{indices},"material":0}}]}}],{textures}
"materials":[{{"name":"ground",{normal_map}
"pbrMetallicRoughness":{{{base_color}"metallicFactor":0,"roughnessFactor":0.9}}}}],
"accessors":[{}],"bufferViews":[{}],"buffers":[{{"byteLength":{total}}}]}}"#,
        buffer.accessors.join(","),
        buffer.views.join(","),
    );
    json.push_str(&" ".repeat(json.len().next_multiple_of(4) - json.len()));

    let word = |number: usize| (number as u32).to_le_bytes();
    file.write_all([*b"glTF", word(2), word(28 + json.len() + total), word(json.len()), *b"JSON"].as_flattened())?;
    file.write_all(json.as_bytes())?;
    file.write_all([word(total), *b"BIN\0"].as_flattened())?;
    let blocks: Vec<_> = buffer.bytes.chunks(256).collect();
    super::files::write_each(&blocks, progress, [0.5, 1.0], |block| file.write_all(block))
}
