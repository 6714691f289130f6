//! Writes a mesh as binary glTF 2.0, Wavefront OBJ or binary STL.

use std::io::Write;

use glam::{Vec3, vec3};

use super::Mesh;
use crate::base::{error::Result, progress::Progress};

/// The longer side of a print, in millimeters.
const PRINT_WIDTH: f32 = 100.0;

/// Writes the items in chunks, so that the work can be cancelled. The progress moves from `start` to `end`.
fn write_each<T>(
    items: &[T],
    progress: &Progress,
    [start, end]: [f64; 2],
    mut write: impl FnMut(&T) -> std::io::Result<()>,
) -> Result<()> {
    const CHUNK_LENGTH: usize = 1 << 14;
    for (number, chunk) in items.chunks(CHUNK_LENGTH).enumerate() {
        progress.check()?;
        progress.report(start + (end - start) * (number * CHUNK_LENGTH) as f64 / items.len() as f64);
        chunk.iter().try_for_each(&mut write)?;
    }
    Ok(())
}

fn bytes(vector: Vec3) -> [[u8; 4]; 3] {
    vector.to_array().map(f32::to_le_bytes)
}

/// Converts an sRGB level to the linear 16-bit level that glTF expects.
fn linear(level: u8) -> u16 {
    let level = f64::from(level) / 255.0;
    (65_535.0 * if level <= 0.040_45 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }).round() as u16
}

/// Writes binary glTF: a JSON chunk, and then one buffer of positions, normals, colors and triangles.
pub fn write_glb(mesh: &Mesh, progress: &Progress, file: &mut impl Write) -> Result<()> {
    // These are OpenGL's numbers, as are the component types below: 5126 is f32, 5123 is u16 and 5125 is u32.
    const ARRAY_BUFFER: u32 = 34_962;
    const ELEMENT_ARRAY_BUFFER: u32 = 34_963;
    let count = mesh.positions.len();
    let lengths = [12 * count, 12 * count, 8 * count, 12 * mesh.triangles.len()];
    let view = |number: usize| {
        let offset: usize = lengths[..number].iter().sum();
        format!(
            r#"{{"buffer":0,"byteOffset":{offset},"byteLength":{},"target":{}}}"#,
            lengths[number],
            if number < 3 { ARRAY_BUFFER } else { ELEMENT_ARRAY_BUFFER }
        )
    };
    let [low, high] = mesh.bounds().map(|bound| format!("{:?}", bound.as_dvec3().to_array()));
    let total: usize = lengths.iter().sum();
    let asset = r#"{"version":"2.0","generator":"noisefield"}"#;
    let mut json = format!(
        r#"{{"asset":{asset},"scene":0,"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0,"name":"land"}}],
"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"NORMAL":1,"COLOR_0":2}},"indices":3,"material":0}}]}}],
"materials":[{{"name":"ground","pbrMetallicRoughness":{{"metallicFactor":0,"roughnessFactor":0.9}}}}],
"accessors":[{{"bufferView":0,"componentType":5126,"type":"VEC3","count":{count},"min":{low},"max":{high}}},
{{"bufferView":1,"componentType":5126,"type":"VEC3","count":{count}}},
{{"bufferView":2,"componentType":5123,"normalized":true,"type":"VEC4","count":{count}}},
{{"bufferView":3,"componentType":5125,"type":"SCALAR","count":{indices}}}],
"bufferViews":[{views}],"buffers":[{{"byteLength":{total}}}]}}"#,
        indices = 3 * mesh.triangles.len(),
        views = [0, 1, 2, 3].map(view).join(","),
    );
    json.push_str(&" ".repeat(json.len().next_multiple_of(4) - json.len()));

    let word = |number: usize| (number as u32).to_le_bytes();
    file.write_all([*b"glTF", word(2), word(28 + json.len() + total), word(json.len()), *b"JSON"].as_flattened())?;
    file.write_all(json.as_bytes())?;
    file.write_all([word(total), *b"BIN\0"].as_flattened())?;
    write_each(&mesh.positions, progress, [0.5, 0.6], |&position| file.write_all(bytes(position).as_flattened()))?;
    write_each(&mesh.normals(), progress, [0.6, 0.7], |&normal| file.write_all(bytes(normal).as_flattened()))?;
    let levels: [u16; 256] = std::array::from_fn(|level| linear(level as u8));
    write_each(&mesh.colors, progress, [0.7, 0.8], |&[r, g, b, _]| {
        file.write_all([r, g, b, u8::MAX].map(|level| levels[usize::from(level)].to_le_bytes()).as_flattened())
    })?;
    write_each(&mesh.triangles, progress, [0.8, 1.0], |triangle| {
        file.write_all(triangle.map(u32::to_le_bytes).as_flattened())
    })
}

/// Writes an OBJ. Each vertex has its color after its position, as Blender reads it.
pub fn write_obj(mesh: &Mesh, progress: &Progress, file: &mut impl Write) -> Result<()> {
    writeln!(file, "o land\ns 1")?;
    let mut colors = mesh.colors.iter();
    write_each(&mesh.positions, progress, [0.2, 0.7], |position| {
        let [r, g, b, _] = colors.next().unwrap_or(&[0; 4]).map(|level| f32::from(level) / 255.0);
        writeln!(file, "v {} {} {} {r:.3} {g:.3} {b:.3}", position.x, position.y, position.z)
    })?;
    write_each(&mesh.triangles, progress, [0.7, 1.0], |[a, b, c]| writeln!(file, "f {} {} {}", a + 1, b + 1, c + 1))
}

/// Writes a closed solid for a 3D printer: in millimeters, with z up, and standing on z = 0.
pub fn write_stl(mut mesh: Mesh, progress: &Progress, file: &mut impl Write) -> Result<()> {
    mesh.close();
    let [low, high] = mesh.bounds();
    let scale = PRINT_WIDTH / (high.x - low.x).max(high.z - low.z);
    write!(file, "{:<80}", "noisefield")?;
    file.write_all(&(mesh.triangles.len() as u32).to_le_bytes())?;
    write_each(&mesh.triangles, progress, [0.3, 1.0], |&triangle| {
        let [a, b, c] = mesh.corners(triangle).map(|corner| vec3(corner.x, -corner.z, corner.y - low.y) * scale);
        file.write_all([(b - a).cross(c - a).normalize_or_zero(), a, b, c].map(bytes).as_flattened().as_flattened())?;
        file.write_all(&[0; 2])
    })
}
