//! The `[noise]` table.

use crate::param::{Rule, choice, range, table};

choice! {
    /// The noise of one octave.
    Basis {
        Perlin = "perlin", "Perlin";
        PerlinClassic = "perlin-classic", "Perlin, classic table";
        UnitGradient = "unit-gradient", "Unit gradients";
        Pnoise2 = "pnoise2", "Python pnoise2";
        Pnoise3 = "pnoise3", "Python pnoise3";
        Value = "value", "Value";
        Simplex = "simplex", "Simplex";
        Worley = "worley", "Worley cells";
    }
}

choice! {
    /// What Worley noise reports of the points near a sample.
    WorleyOutput {
        Nearest = "nearest", "Nearest point";
        Second = "second", "Second nearest";
        Edges = "edges", "Edges";
        Cell = "cell", "Cell value";
    }
}

choice! {
    /// What is done to each octave before it joins the sum.
    Fractal {
        Fbm = "fbm", "Plain";
        Billow = "billow", "Billow";
        Ridged = "ridged", "Ridged";
        Worn = "worn", "Worn";
    }
}

choice! {
    /// A pattern that the sum of the octaves disturbs.
    Shape {
        None = "none", "None";
        Marble = "marble", "Marble veins";
        Wood = "wood", "Wood rings";
        Terraces = "terraces", "Terraces";
    }
}

choice! {
    /// Where a corner's random numbers come from.
    Hash {
        Table = "table", "Table";
        Integer = "integer", "Endless";
    }
}

pub const MAX_OCTAVES: usize = 16;

table! {
    /// Which noise, and how its octaves are summed and shaped.
    NoiseSettings {
        "basis" => basis: Basis = Basis::Perlin, Basis::RULE,
            "Basis", "The kind of noise that each octave is made of.";
        "seed" => seed: u32 = 0, Rule::Whole(range(0.0, u32::MAX as f64).slider(0.0, 999.0)),
            "Seed", "Another seed draws another picture of the same character.";
        "hash" => hash: Hash = Hash::Table, Hash::RULE,
            "Hash", "Perlin's table repeats after 256 units. The integer hash never does, and lets the warp push through time.";
        "octaves" => octaves: f64 = 6.0, Rule::Count(range(1.0, MAX_OCTAVES as f64).slider(1.0, 12.0)),
            "Octaves", "How many octaves are summed. Each adds finer detail, and a fraction fades the last one in.";
        "persistence" => persistence: f64 = 0.5, Rule::Real(range(0.0, 2.0).slider(0.0, 1.0)),
            "Persistence", "How strong each octave is beside the one before. Higher is rougher.";
        "lacunarity" => lacunarity: f64 = 2.0, Rule::Real(range(1.0, 4.0)),
            "Lacunarity", "How much finer each octave is than the one before.";
        "normalize" => normalize: bool = true, Rule::Flag,
            "Normalize", "Divides by the sum of the amplitudes, so that more octaves don't widen the range.";
        "fractal" => fractal: Fractal = Fractal::Fbm, Fractal::RULE,
            "Fractal", "Billow folds each octave into puffs, and ridged into sharp crests. Worn damps it on slopes, which looks eroded.";
        "worley" => worley: WorleyOutput = WorleyOutput::Nearest, WorleyOutput::RULE,
            "Cells show", "Which distance, or whose value, Worley noise reports.";
        "warp" => warp: f64 = 0.0, Rule::Real(range(0.0, 16.0).slider(0.0, 4.0)),
            "Warp", "Pushes every point aside by more noise, which folds the picture like stirred paint.";
        "warp_octaves" => warp_octaves: usize = 3, Rule::Whole(range(1.0, 8.0)),
            "Warp detail", "The octaves of the noise that pushes. Fewer give broad swirls.";
        "elongation" => elongation: f64 = 1.0, Rule::Real(range(0.05, 20.0).logarithmic()),
            "Elongation", "Above 1 draws features out sideways, and below 1 squeezes them upright.";
        "tile" => tile: bool = false, Rule::Flag,
            "Tile", "Makes the picture repeat exactly at its edges.";
        "stagger" => stagger: bool = false, Rule::Flag,
            "Stagger", "Shifts each octave, so that their lattices don't line up.";
        "shape" => shape: Shape = Shape::None, Shape::RULE,
            "Pattern", "Turns the noise into veins, rings or steps.";
        "repeats" => repeats: f64 = 4.0, Rule::Real(range(0.1, 64.0).slider(0.5, 32.0).logarithmic()),
            "Repeats", "How many veins, rings or terraces one unit of the noise's value crosses.";
        "veins" => veins: f64 = 1.0, Rule::Real(range(0.0, 16.0).slider(0.0, 4.0)),
            "Veins", "How many straight veins lie in one noise unit, before the noise bends them.";
        "equalize" => equalize: bool = false, Rule::Flag,
            "Equalize", "Spreads the values evenly from -1 to 1, so that every color gets the same area.";
        "power" => power: f64 = 1.0, Rule::Real(range(0.2, 5.0).logarithmic()),
            "Power", "Above 1 widens the lowlands, and below 1 the highlands.";
    }
}

impl NoiseSettings {
    /// With one that is fading in.
    pub fn octave_count(&self) -> usize {
        self.octaves.ceil() as usize
    }

    pub fn has_grid_kernel(&self) -> bool {
        self.basis.blends_corners() && self.warp == 0.0 && self.fractal != Fractal::Worn
    }

    /// Whether a draft of a grid of it would be any quicker.
    pub fn gains_by_drafts(&self) -> bool {
        self.basis.is_smooth() && !self.has_grid_kernel() && self.fractal != Fractal::Worn
    }

    pub fn is_endless(&self) -> bool {
        self.hash == Hash::Integer && self.basis.takes_any_hash()
    }
}

impl Basis {
    /// Worley noise has creases at every scale.
    pub fn is_smooth(self) -> bool {
        self != Self::Worley
    }

    /// The others are ports of other programs, with their tables.
    pub fn takes_any_hash(self) -> bool {
        matches!(self, Self::Perlin | Self::Value | Self::Simplex | Self::Worley)
    }

    /// Whether each lattice corner adds a ramp or a constant that is blended by the fade curve.
    pub fn blends_corners(self) -> bool {
        !matches!(self, Self::Simplex | Self::Worley)
    }
}

impl Fractal {
    pub fn fold(self, value: f64) -> f64 {
        match self {
            Self::Fbm | Self::Worn => value,
            Self::Billow => 2.0 * value.abs() - 1.0,
            Self::Ridged => 2.0 * (1.0 - value.abs()).powi(2) - 1.0,
        }
    }
}
