//! A list of straight edges that stores each shared corner once.

use std::sync::Arc;

use glam::DVec2;

/// The mark between two chains of connected edges.
const GAP: DVec2 = DVec2::NAN;

/// Straight edges, most of which start where the one before ends. Clones share the data.
#[derive(Debug, Clone, Default)]
pub struct Edges {
    /// The corners of each chain in turn, with a [`GAP`] between two chains.
    corners: Arc<[DVec2]>,
    count: usize,
}

impl FromIterator<[DVec2; 2]> for Edges {
    fn from_iter<T: IntoIterator<Item = [DVec2; 2]>>(edges: T) -> Self {
        let mut corners = Vec::new();
        let mut count = 0;
        for [from, to] in edges {
            match corners.last() {
                None => corners.push(from),
                Some(&last) if last != from => corners.extend([GAP, from]),
                Some(_) => {}
            }
            corners.push(to);
            count += 1;
        }
        Self { corners: corners.into(), count }
    }
}

impl Edges {
    pub fn count(&self) -> usize {
        self.count
    }

    /// Returns the memory that the edges take.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.corners)
    }

    /// Returns each edge's index, for [`Self::get`]. The indices rise, but are not consecutive.
    pub fn indices(&self) -> impl Iterator<Item = u32> {
        let pairs = (0..).zip(self.corners.array_windows());
        pairs.filter(|(_, [from, to])| !from.is_nan() && !to.is_nan()).map(|(index, _)| index)
    }

    /// Returns the two ends of an edge.
    #[inline]
    pub fn get(&self, index: u32) -> [DVec2; 2] {
        let ends = &self.corners[index as usize..index as usize + 2];
        [ends[0], ends[1]]
    }

    /// Returns the corners of each chain of connected edges. A closed chain ends with its first corner.
    pub fn chains(&self) -> impl Iterator<Item = &[DVec2]> {
        self.corners.split(|corner| corner.is_nan()).filter(|chain| !chain.is_empty())
    }
}
