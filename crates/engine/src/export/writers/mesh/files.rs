//! Writes a mesh as Wavefront OBJ or binary STL.

use std::io::Write;

use glam::{Vec3, vec3};

use super::Mesh;
use crate::base::{error::Result, progress::Progress};

/// The longer side of a print, in millimeters.
const PRINT_WIDTH: f32 = 100.0;

/// Writes the items in chunks, so that the work can be cancelled. The progress moves from `start` to `end`.
pub(super) fn write_each<T>(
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

/// Writes an OBJ. Each vertex has its color after its position, as Blender reads it. A planet's seam has one vertex with
/// two UVs, so the mesh stays closed.
pub fn write_obj(mesh: &Mesh, progress: &Progress, file: &mut impl Write) -> Result<()> {
    writeln!(file, "o land\ns 1")?;
    let corners = 0..mesh.positions.len() as u32;
    let vertices: Vec<u32> = corners.filter(|&corner| mesh.welded(corner) == corner).collect();
    write_each(&vertices, progress, [0.2, 0.5], |&corner| {
        let position = mesh.positions[corner as usize];
        let [r, g, b, _] = mesh.colors[corner as usize].map(|level| f32::from(level) / 255.0);
        writeln!(file, "v {} {} {} {r:.3} {g:.3} {b:.3}", position.x, position.y, position.z)
    })?;
    // An OBJ's v runs from the bottom of a picture up.
    write_each(&mesh.uvs(), progress, [0.5, 0.65], |uv| writeln!(file, "vt {} {}", uv.x, 1.0 - uv.y))?;
    write_each(&mesh.triangles, progress, [0.65, 1.0], |triangle| {
        let [a, b, c] = triangle.map(|corner| vertices.partition_point(|&vertex| vertex <= mesh.welded(corner)));
        writeln!(file, "f {a}/{} {b}/{} {c}/{}", triangle[0] + 1, triangle[1] + 1, triangle[2] + 1)
    })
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
