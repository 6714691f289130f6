//! A list of straight edges that stores each shared corner once.

use std::sync::Arc;

use kurbo::{Line, Point};

/// The mark between two chains of connected edges.
const GAP: Point = Point::new(f64::NAN, f64::NAN);

/// Straight edges, most of which start where the one before ends. Clones share the data.
#[derive(Debug, Clone, Default)]
pub struct Edges {
    /// The corners of each chain in turn, with a [`GAP`] between two chains.
    corners: Arc<[Point]>,
    count: usize,
}

impl FromIterator<Line> for Edges {
    fn from_iter<T: IntoIterator<Item = Line>>(lines: T) -> Self {
        let mut corners = Vec::new();
        let mut count = 0;
        for line in lines {
            match corners.last() {
                None => corners.push(line.p0),
                Some(&last) if last != line.p0 => corners.extend([GAP, line.p0]),
                Some(_) => {}
            }
            corners.push(line.p1);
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

    #[inline]
    pub fn get(&self, index: u32) -> Line {
        Line::new(self.corners[index as usize], self.corners[index as usize + 1])
    }

    /// Returns the corners of each chain of connected edges. A closed chain ends with its first corner.
    pub fn chains(&self) -> impl Iterator<Item = &[Point]> {
        self.corners.split(|corner| corner.is_nan()).filter(|chain| !chain.is_empty())
    }
}
