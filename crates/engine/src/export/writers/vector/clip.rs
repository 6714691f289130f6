//! Cuts a plotter's paths to a rectangle.

use glam::DVec2;

use super::route::Path;

/// Returns the pieces of a path that lie within a rectangle, which is given by its lowest and its highest corner.
pub fn clipped(path: &[DVec2], [low, high]: [DVec2; 2]) -> Vec<Path> {
    let mut pieces: Vec<Path> = Vec::new();
    for &[from, to] in path.array_windows() {
        // These are the fractions of the segment at which it crosses the lines of the rectangle's sides. Along an axis
        // on which the segment does not move, they are infinite.
        let [at_low, at_high] = [low, high].map(|corner| (corner - from) / (to - from));
        let enters = at_low.min(at_high).max_element().max(0.0);
        let leaves = at_low.max(at_high).min_element().min(1.0);
        if enters >= leaves {
            continue;
        }
        let [start, end] = [enters, leaves].map(|fraction| from.lerp(to, fraction).clamp(low, high));
        match pieces.last_mut() {
            Some(piece) if piece.last() == Some(&start) => piece.push(end),
            _ => pieces.push(vec![start, end]),
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_leaves_and_comes_back_gives_two_pieces() {
        let points = |points: &[[f64; 2]]| points.iter().copied().map(DVec2::from).collect::<Vec<_>>();
        let path = points(&[[1.0, 1.0], [2.0, 1.0], [6.0, 1.0], [6.0, 3.0], [-2.0, 3.0]]);
        let pieces = clipped(&path, [DVec2::ZERO, DVec2::splat(4.0)]);
        assert_eq!(pieces, [points(&[[1.0, 1.0], [2.0, 1.0], [4.0, 1.0]]), points(&[[4.0, 3.0], [0.0, 3.0]])]);
    }
}
