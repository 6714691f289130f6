//! One scene as several files: a set of maps, tiles, or the faces of a cube.

use super::{Map, Mode, Sampling, Scene};
use crate::{
    error::{Error, Result, excerpt},
    geometry::{Region, Size},
    param::MAX_SERIES,
    planet::{Place, Projection},
    view::{MAX_SIDE, STEPS_PER_SECOND},
};

/// In OpenGL's order, with north as +Y and longitude 0 as +Z. Each with the longitude and latitude that it faces.
const FACES: [(&str, [f64; 2]); 6] = [
    ("px", [90.0, 0.0]),
    ("nx", [-90.0, 0.0]),
    ("py", [0.0, 90.0]),
    ("ny", [0.0, -90.0]),
    ("pz", [0.0, 0.0]),
    ("nz", [180.0, 0.0]),
];

/// With what is added to the name of its file.
type Part = (Scene, String);

impl Scene {
    pub(crate) fn has_parts(&self) -> bool {
        let export = &self.export;
        !export.maps.is_empty() || export.faces || export.tile.is_empty() && export.tile_grid().is_some()
    }

    /// `None` if it is one file.
    pub(crate) fn parts(&self) -> Result<Option<Vec<Part>>> {
        let export = &self.export;
        let tiles = export.tile_grid().filter(|_| export.tile.is_empty());
        if !self.has_parts() {
            return Ok(None);
        }
        if export.faces && (self.mode != Mode::Planet || self.canvas.width != self.canvas.height) {
            return Err(Error::invalid("export.faces is for a planet on a square canvas, such as --size 1024x1024"));
        }
        let faces = if export.faces { FACES.len() } else { 1 };
        let count = tiles.into_iter().flatten().fold(export.maps.len().max(1) * faces, usize::saturating_mul);
        if count > MAX_SERIES {
            return Err(Error::invalid(format!("that would be {count} files, and an export can have {MAX_SERIES}")));
        }
        let mut whole = self.clone();
        whole.export.maps.clear();
        whole.export.faces = false;

        let mut parts = vec![(whole, String::new())];
        let mut split = |count: usize, change: &dyn Fn(&mut Scene, usize) -> String| {
            let each = |(scene, ending): &Part, number| {
                let mut scene = scene.clone();
                let ending = format!("{ending}{}", change(&mut scene, number));
                (scene, ending)
            };
            if count > 0 {
                parts = parts.iter().flat_map(|part| (0..count).map(move |number| each(part, number))).collect();
            }
        };
        split(export.maps.len(), &|scene, number| {
            scene.export.map_name = export.maps[number].to_lowercase();
            scene.export.channels.retain(|_| scene.export.map_name == Map::Channels.name());
            format!("-{}", scene.export.map_name)
        });
        split(if export.faces { FACES.len() } else { 0 }, &|scene, number| {
            scene.planet.projection = Projection::CubeFace;
            scene.remove_track("planet.facing");
            // The faces are those of the sphere itself, however far it has spun.
            let spin = 360.0 * scene.timeline().phase_at(scene.shown_step());
            scene.planet.facing = [Place::new(FACES[number].1[0], 0.0).turned(spin).lon, FACES[number].1[1]];
            format!("-{}", FACES[number].0)
        });
        let [columns, rows] = tiles.unwrap_or_default();
        split(columns * rows, &|scene, number| {
            scene.export.tile = vec![(number % columns) as f64, (number / columns) as f64];
            format!("_x{}_y{}", number % columns, number / columns)
        });
        Ok(Some(parts))
    }

    /// The picture that its tiles are cut from, and the part that `export.tile` takes. Vertices are shared along the borders.
    pub(crate) fn uncut(&self) -> (Self, Region) {
        let tile = self.canvas.size();
        let Some([columns, rows]) = self.export.tile_grid() else { return (self.clone(), tile.whole()) };
        let has_ink = self.mode == Mode::Flow && self.export.map() == Map::Color;
        let shared = usize::from(self.export.sampling == Sampling::Vertices && !has_ink);
        let pitch = Size::new(tile.width - shared, tile.height - shared);
        let mut whole = self.clone();
        whole.canvas.width = columns * pitch.width + shared;
        whole.canvas.height = rows * pitch.height + shared;
        whole.export.tiles = [0.0; 2];
        whole.export.tile.clear();
        let [column, row] = <[f64; 2]>::try_from(&self.export.tile[..]).unwrap_or_default().map(|index| index as usize);
        (whole, Region { left: (column * pitch.width) as isize, top: (row * pitch.height) as isize, ..tile.whole() })
    }

    /// What only an export reads.
    pub(crate) fn check_parts(&self) -> Result<()> {
        let export = &self.export;
        let whole = self.uncut().0;
        if whole.canvas.width.max(whole.canvas.height) > MAX_SIDE {
            return Err(Error::invalid(format!("all the tiles together can have {MAX_SIDE} pixels a side")));
        }
        let is_a_tile = matches!((export.tile_grid(), &export.tile[..]), (Some([columns, rows]), &[x, y]) if x < columns as f64 && y < rows as f64);
        if !export.tile.is_empty() && !is_a_tile {
            return Err(Error::invalid("export.tile must be a column and a row of export.tiles, counted from 0"));
        }
        if export.map() == Map::Channels && !(3..=4).contains(&export.channels.len()) {
            return Err(Error::invalid("export.channels takes three or four names, such as height,slope,0"));
        }
        for name in export.channels.iter().filter(|name| Self::constant_channel(name).is_none()) {
            self.output(name).map_err(|error| {
                error.at(format_args!("the channel \"{}\" is no number from 0 to 1", excerpt(name)))
            })?;
        }
        if export.map() == Map::Flow && self.mode == Mode::Planet {
            return Err(Error::invalid("a planet has no flow to map"));
        }
        whole.check()
    }

    pub(crate) fn constant_channel(name: &str) -> Option<f32> {
        name.trim().parse().ok().filter(|level| (0.0..=1.0).contains(level))
    }

    /// Makes the frames the slices of a cube of noise, which tiles along all three axes.
    pub(crate) fn make_volume(&mut self, side: usize) -> Result<()> {
        if self.mode == Mode::Planet {
            return Err(Error::invalid("a volume is cut from a flat noise, and this is a planet"));
        }
        self.mode = Mode::Texture;
        self.noise.tile = true;
        self.view.step = 0.0;
        self.export.sampling = Sampling::Pixels;
        // Each slice is a second after the last.
        let steps = side as f64 * STEPS_PER_SECOND;
        for (key, value) in [
            ("canvas.width", side as f64),
            ("canvas.height", side as f64),
            ("view.loop", steps),
            ("view.rate", self.view.span / side as f64),
            ("export.frames", side as f64),
        ] {
            self.set_value(key, value)?;
        }
        Ok(())
    }
}
