//! The ink that a layer chooses at each node: from the palette, or from a few of an image's own colors.

use glam::Vec3;

use super::{Raster, guide::Reading};
use crate::{
    color::Rgb,
    flow::OwnColors,
    geometry::Grid,
    noise::CHUNK_WIDTH,
    source::{Patch, Points, Sites, Source, TileValues},
};

pub struct Tints {
    pub shades: Raster,
    pub own_inks: Option<Vec<Rgb>>,
}

impl Tints {
    pub fn new(reading: Reading, own_colors: Option<OwnColors>) -> Self {
        own_colors.map_or_else(
            || Self { shades: reading.raster().into_fractions(), own_inks: None },
            |plan| own_inks(reading, plan),
        )
    }
}

/// Each node's shade is the number of its ink, over 255.
fn own_inks(Reading { source, nodes, z }: Reading, plan: OwnColors) -> Tints {
    let colors = read(source, nodes.grid(z), plan);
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

fn read(source: &dyn Source, Grid { axes, z, region: whole }: Grid, plan: OwnColors) -> Vec<Vec3> {
    let mut colors = vec![Vec3::from(plan.elsewhere.levels()); whole.size().area()];
    let mut values = TileValues::default();
    for left in (0..whole.width).step_by(CHUNK_WIDTH) {
        let region = whole.columns(left, CHUNK_WIDTH);
        source.fill_tile(&Sites { region, border: 0, points: Points::Grid { axes, z }, draft: None }, &mut values);
        let layer = &values.layers[plan.place];
        for (row, colors) in colors.chunks_mut(whole.width).enumerate() {
            for (column, color) in colors[left..][..region.width].iter_mut().enumerate() {
                let read = |patch: &Patch| patch.get([column, row]);
                *color = color.lerp(layer.colors.each_ref().map(read).into(), read(&layer.alpha));
            }
        }
    }
    colors
}

/// Nodes of like colors.
struct Cluster {
    nodes: Vec<u32>,
    mean: Vec3,
    /// For each channel, the sum of the squared differences from the mean.
    errors: Vec3,
}

impl Cluster {
    fn of(nodes: Vec<u32>, colors: &[Vec3]) -> Self {
        let own = || nodes.iter().map(|&node| colors[node as usize].as_dvec3());
        let mean = own().sum::<glam::DVec3>() / nodes.len().max(1) as f64;
        let errors = own().map(|color| (color - mean) * (color - mean)).sum::<glam::DVec3>();
        Self { mean: mean.as_vec3(), errors: errors.as_vec3(), nodes }
    }

    fn error(&self) -> f32 {
        self.errors.max_element()
    }

    /// At the mean of the channel that varies most.
    fn split(self, colors: &[Vec3]) -> [Self; 2] {
        let channel = self.errors.max_position();
        let (low, high) = self.nodes.into_iter().partition(|&node| colors[node as usize][channel] < self.mean[channel]);
        [Self::of(low, colors), Self::of(high, colors)]
    }
}
