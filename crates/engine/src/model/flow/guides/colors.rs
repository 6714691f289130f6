//! The ink that a layer chooses at each node: from the palette, or from a few of an image's own colors.

use glam::Vec3;

use super::{Raster, cache::Reading};
use crate::{
    base::geometry::PlaneGrid,
    model::{
        flow::OwnColors,
        noise::CHUNK_WIDTH,
        source::{Patch, Points, Sites, Source, TileValues},
    },
    values::color::Rgb,
};

/// The shade that the `flow.ink_from` layer gives each node, and an image's own colors if the shades index those.
pub struct Tints {
    pub shades: Raster,
    pub own_inks: Option<Vec<Rgb>>,
}

impl Tints {
    pub fn new(reading: Reading, own_colors: Option<OwnColors>) -> Self {
        match own_colors {
            Some(plan) => own_inks(reading, plan),
            None => Self { shades: reading.raster().into_fractions(), own_inks: None },
        }
    }
}

/// Reduces an image to at most `plan.count` colors, by repeatedly splitting the cluster that varies most. Each node's
/// shade is the index of its color, divided by 255.
fn own_inks(Reading { source, nodes, z, .. }: Reading, plan: OwnColors) -> Tints {
    let colors = read_colors(source, nodes.grid(z), plan);
    let mut clusters = vec![Cluster::of((0..colors.len() as u32).collect(), &colors)];
    while clusters.len() < plan.count {
        let widest = (0..clusters.len()).max_by(|&a, &b| clusters[a].error().total_cmp(&clusters[b].error()));
        let Some(widest) = widest.filter(|&widest| clusters[widest].error() > 1.0) else { break };
        let halves = clusters.swap_remove(widest).split(&colors);
        clusters.extend(halves);
    }
    let mut shades = Raster::from_fn(nodes, |_| 0.0);
    for (number, cluster) in clusters.iter().enumerate() {
        cluster.nodes.iter().for_each(|&node| shades.values[node as usize] = number as f32 / 255.0);
    }
    let inks = clusters.iter().map(|cluster| Rgb(cluster.mean.to_array().map(|level| (level + 0.5) as u8)));
    Tints { shades, own_inks: Some(inks.collect()) }
}

/// Returns the image's color at each node of the grid, blended over `plan.elsewhere`.
fn read_colors(source: &dyn Source, PlaneGrid { axes, z, region: full }: PlaneGrid, plan: OwnColors) -> Vec<Vec3> {
    let mut colors = vec![Vec3::from(plan.elsewhere.levels()); full.size().area()];
    let mut values = TileValues::default();
    for left in (0..full.width).step_by(CHUNK_WIDTH) {
        let region = full.columns(left, CHUNK_WIDTH);
        source.fill_tile(&Sites { region, border: 0, points: Points::Grid { axes, z }, draft: None }, &mut values);
        let layer = &values.layers[plan.layer_id.slot()];
        for (row, colors) in colors.chunks_mut(full.width).enumerate() {
            for (column, color) in colors[left..][..region.width].iter_mut().enumerate() {
                let read = |patch: &Patch| patch.get([column, row]);
                *color = color.lerp(layer.colors.each_ref().map(read).into(), read(&layer.alpha));
            }
        }
    }
    colors
}

/// A set of nodes with similar colors.
struct Cluster {
    nodes: Vec<u32>,
    mean: Vec3,
    /// The sum of the squared differences from the mean, for each channel.
    errors: Vec3,
}

impl Cluster {
    fn of(nodes: Vec<u32>, colors: &[Vec3]) -> Self {
        let members = || nodes.iter().map(|&node| colors[node as usize].as_dvec3());
        let mean = members().sum::<glam::DVec3>() / nodes.len().max(1) as f64;
        let errors = members().map(|color| (color - mean) * (color - mean)).sum::<glam::DVec3>();
        Self { mean: mean.as_vec3(), errors: errors.as_vec3(), nodes }
    }

    fn error(&self) -> f32 {
        self.errors.max_element()
    }

    /// Splits the cluster at the mean of the channel that varies most.
    fn split(self, colors: &[Vec3]) -> [Self; 2] {
        let channel = self.errors.max_position();
        let (low, high) = self.nodes.into_iter().partition(|&node| colors[node as usize][channel] < self.mean[channel]);
        [Self::of(low, colors), Self::of(high, colors)]
    }
}
