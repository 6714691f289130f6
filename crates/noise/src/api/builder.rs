//! The builder that checks a noise's settings.

use core::{error::Error, fmt};

use crate::{Basis, Domain, Fractal, Hashing, Noise, NoiseSettings, Shape, WorleyOutput, limits};

/// The least and the greatest period or radius.
const LENGTHS: [f64; 2] = [1e-12, 1e15];

/// The settings of a [`Noise`]. Each method that is named after a key of a scene's `[noise]` table has that key's
/// meaning, default and range.
///
/// With the feature `serde`, a builder can be deserialized from that table. An unknown key is an error, because it
/// might have changed the values.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(from = "NoiseSettings"))]
#[must_use]
pub struct NoiseBuilder {
    settings: NoiseSettings,
    periods: [Option<f64>; 3],
    equalized_z: Option<f64>,
    radius: Option<f64>,
}

impl Default for NoiseBuilder {
    fn default() -> Self {
        NoiseSettings::default().into()
    }
}

#[doc(hidden)]
impl From<NoiseSettings> for NoiseBuilder {
    fn from(settings: NoiseSettings) -> Self {
        Self { settings, periods: [None; 3], equalized_z: Some(0.0), radius: None }
    }
}

impl NoiseBuilder {
    /// Sets the kind of noise that each octave is made of. The default is [`Basis::Perlin`].
    pub fn basis(mut self, basis: Basis) -> Self {
        self.settings.basis = basis;
        self
    }

    /// Sets the number from which all the random choices follow. The default is 0.
    pub fn seed(mut self, seed: u32) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Sets where the lattice's random numbers come from. A scene calls this `hash`. The default is [`Hashing::Table`].
    ///
    /// Only Perlin, value, simplex and Worley noise heed it. The other bases keep their own tables.
    pub fn hashing(mut self, hashing: Hashing) -> Self {
        self.settings.hash = hashing;
        self
    }

    /// Sets how many octaves are summed, from 1 to 16. A fraction fades the last one in. The default is 6.
    pub fn octaves(mut self, octaves: f64) -> Self {
        self.settings.octaves = octaves;
        self
    }

    /// Sets how strong each octave is beside the one before, from 0 to 2. Higher is rougher. The default is 0.5.
    pub fn persistence(mut self, persistence: f64) -> Self {
        self.settings.persistence = persistence;
        self
    }

    /// Sets how much finer each octave is than the one before, from 1 to 4. The default is 2.
    pub fn lacunarity(mut self, lacunarity: f64) -> Self {
        self.settings.lacunarity = lacunarity;
        self
    }

    /// Sets whether the sum is divided by the sum of the amplitudes, which keeps it near ±1. The default is `true`.
    pub fn normalize(mut self, normalize: bool) -> Self {
        self.settings.normalize = normalize;
        self
    }

    /// Sets what is done to each octave before it joins the sum. The default is [`Fractal::Fbm`].
    pub fn fractal(mut self, fractal: Fractal) -> Self {
        self.settings.fractal = fractal;
        self
    }

    /// Sets what Worley noise reports. The default is [`WorleyOutput::Nearest`].
    pub fn worley(mut self, worley: WorleyOutput) -> Self {
        self.settings.worley = worley;
        self
    }

    /// Sets how far more noise pushes each point aside, from 0 to 16. The default is 0.
    ///
    /// With the table hash it pushes along z only on a [sphere](Self::sphere).
    pub fn warp(mut self, warp: f64) -> Self {
        self.settings.warp = warp;
        self
    }

    /// Sets the octaves of the noise that pushes, from 1 to 8. Fewer give broad swirls. The default is 3.
    pub fn warp_octaves(mut self, warp_octaves: usize) -> Self {
        self.settings.warp_octaves = warp_octaves;
        self
    }

    /// Sets the factor by which features are stretched along x, from 0.05 to 20. The default is 1.
    pub fn elongation(mut self, elongation: f64) -> Self {
        self.settings.elongation = elongation;
        self
    }

    /// Sets whether each octave is shifted, so that their lattices don't line up. The default is `false`.
    pub fn stagger(mut self, stagger: bool) -> Self {
        self.settings.stagger = stagger;
        self
    }

    /// Sets the pattern that the sum is turned into. The default is [`Shape::None`].
    pub fn shape(mut self, shape: Shape) -> Self {
        self.settings.shape = shape;
        self
    }

    /// Sets how many veins, rings or terraces one unit of the sum crosses, from 0.1 to 64. The default is 4.
    pub fn repeats(mut self, repeats: f64) -> Self {
        self.settings.repeats = repeats;
        self
    }

    /// Sets how many of marble's straight veins lie in one unit of x, from 0 to 16. The default is 1.
    pub fn veins(mut self, veins: f64) -> Self {
        self.settings.veins = veins;
        self
    }

    /// Sets whether the values are spread evenly from -1 to 1. The default is `false`.
    ///
    /// Building then samples 16,384 points. [`Self::equalize_at`] says where.
    pub fn equalize(mut self, equalize: bool) -> Self {
        self.settings.equalize = equalize;
        self
    }

    /// Sets the exponent of the last curve, from 0.2 to 5. Above 1 it widens the lowlands. The default is 1.
    pub fn power(mut self, power: f64) -> Self {
        self.settings.power = power;
        self
    }

    /// Makes the noise repeat after `width` along x and `height` along y. In a scene, those are the picture's.
    ///
    /// Each octave's frequency is adjusted, so that a whole number of its cells fits.
    pub fn tile(mut self, width: f64, height: f64) -> Self {
        self.periods = [Some(width), Some(height), self.periods[2]];
        self
    }

    /// Makes the noise repeat after `depth` along z, so that an animation through z loops.
    pub fn loop_after(mut self, depth: f64) -> Self {
        self.periods[2] = Some(depth);
        self
    }

    /// Sets the z at which [`Self::equalize`] measures the values, or with `None` measures them at every z. The default
    /// is `Some(0.0)`, which suits a 2D noise.
    pub fn equalize_at(mut self, z: Option<f64>) -> Self {
        self.equalized_z = z;
        self
    }

    /// Prepares the noise for a planet, which is sampled on the sphere of this radius about the origin.
    ///
    /// The warp and the worn fractal then work along all three axes, elongation stretches x and y, and equalizing
    /// measures the sphere.
    pub fn sphere(mut self, radius: f64) -> Self {
        self.radius = Some(radius);
        self
    }

    /// Checks the settings, and builds the noise.
    ///
    /// # Errors
    /// Fails if a number is out of its range, or if the settings don't go together.
    pub fn build(&self) -> Result<Noise, BuildError> {
        let Self { ref settings, periods, equalized_z, radius } = *self;
        let numbers = [
            ("octaves", Some(settings.octaves), limits::OCTAVES),
            ("persistence", Some(settings.persistence), limits::PERSISTENCE),
            ("lacunarity", Some(settings.lacunarity), limits::LACUNARITY),
            ("warp", Some(settings.warp), limits::WARP),
            ("warp_octaves", Some(settings.warp_octaves as f64), limits::WARP_OCTAVES),
            ("elongation", Some(settings.elongation), limits::ELONGATION),
            ("repeats", Some(settings.repeats), limits::REPEATS),
            ("veins", Some(settings.veins), limits::VEINS),
            ("power", Some(settings.power), limits::POWER),
            ("tile", periods[0], LENGTHS),
            ("tile", periods[1], LENGTHS),
            ("loop_after", periods[2], LENGTHS),
            ("sphere", radius, LENGTHS),
            ("equalize_at", equalized_z, [-crate::MAX_COORDINATE, crate::MAX_COORDINATE]),
        ];
        for (setting, value, [min, max]) in numbers {
            if let Some(value) = value.filter(|value| !(min..=max).contains(value)) {
                return Err(BuildError::OutOfRange { setting, value, min, max });
            }
        }
        let domain = match radius {
            Some(_) if periods != [None; 3] => return Err(BuildError::RepeatingSphere),
            Some(_) if settings.basis.traits().is_flat => return Err(BuildError::FlatBasisOnSphere),
            Some(radius) => Domain::Sphere { radius },
            None if settings.tile && periods[0].is_none() => return Err(BuildError::TileWithoutSize),
            None => Domain::Plane { periods, resting_z: equalized_z },
        };
        Ok(Noise::new(settings, domain))
    }
}

/// The reason why [`NoiseBuilder::build`] refuses its settings.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum BuildError {
    /// A number is NaN, or lies outside its range.
    #[non_exhaustive]
    OutOfRange {
        /// The name of the builder's method.
        setting: &'static str,
        /// The number that it was given.
        value: f64,
        /// The least number that it takes.
        min: f64,
        /// The greatest number that it takes.
        max: f64,
    },
    /// The settings were read with `tile = true`, and [`NoiseBuilder::tile`] has not given the tile a size.
    TileWithoutSize,
    /// A sphere was asked to tile or to loop.
    RepeatingSphere,
    /// A sphere was asked for with [`Basis::UnitGradient`], which has only two dimensions.
    FlatBasisOnSphere,
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfRange { setting, value, min, max } => {
                write!(f, "{setting} must be from {min:?} to {max:?}, but is {value:?}")
            }
            Self::TileWithoutSize => f.write_str("the noise tiles, so it needs a size: call tile(width, height)"),
            Self::RepeatingSphere => f.write_str("a noise on a sphere can't tile or loop"),
            Self::FlatBasisOnSphere => f.write_str("unit gradients have only two dimensions, and can't cover a sphere"),
        }
    }
}

impl Error for BuildError {}
