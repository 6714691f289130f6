//! The languages that a scene can be written in, and the words in which they differ.

use crate::values::param::choice;

choice! {
    /// A language that code can be generated in.
    Language {
        Glsl = "glsl", "GLSL";
        Hlsl = "hlsl", "HLSL";
        Wgsl = "wgsl", "WGSL";
        Python = "python", "Python";
        JavaScript = "javascript", "JavaScript";
        Rust = "rust", "Rust";
        P5 = "p5", "p5";
    }
}

impl Language {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Glsl | Self::Hlsl | Self::Wgsl => self.name(),
            Self::Python => "py",
            Self::JavaScript | Self::P5 => "js",
            Self::Rust => "rs",
        }
    }

    /// Names some programs that take this language, for the user to choose by.
    pub fn used_in(self) -> &'static str {
        match self {
            Self::Glsl => "Shadertoy, three.js, OpenGL",
            Self::Hlsl => "Unity, Unreal",
            Self::Wgsl => "Bevy, WebGPU",
            Self::Python => "notebooks, with NumPy",
            Self::JavaScript => "p5.js, Node",
            Self::Rust => "games, with our crates",
            Self::P5 => "beginners, in p5.js",
        }
    }

    /// Returns whether the code can have a prefix and uniforms.
    pub fn has_own_names(self) -> bool {
        self.dialect().is_some()
    }

    pub fn comment_mark(self) -> &'static str {
        self.dialect().map_or("//", Dialect::comment_mark)
    }

    /// Returns what the library is translated into for this language. Rust and p5 have none, because they call a
    /// noise that is there already.
    pub(super) fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Glsl => Some(Dialect::Glsl),
            Self::Hlsl => Some(Dialect::Hlsl),
            Self::Wgsl => Some(Dialect::Wgsl),
            Self::Python => Some(Dialect::Python),
            Self::JavaScript => Some(Dialect::JavaScript),
            Self::Rust | Self::P5 => None,
        }
    }
}

/// A language that the library is translated into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Glsl,
    Hlsl,
    Wgsl,
    Python,
    JavaScript,
}

/// The marker for a built-in function that the language spells as the library does.
const SAME: &str = "=";
/// The marker for a function that the language lacks. The library's own definition is used in its place.
const MISSING: &str = "";

/// The functions that the library calls as built-ins, and how each [`Dialect`] spells a call.
///
/// `#0` is the first argument, and `@0` is that argument in brackets if it needs them as an operand. `cell` is the
/// floor as an int, and `plus` and `times` wrap at 32 bits. `clamped` and `mixed` have these names because p5.js 2
/// won't start a sketch that defines a `clamp` or a `mix`.
#[rustfmt::skip]
const BUILTINS: [(&str, [&str; 5]); 20] = [
    ("abs",    [SAME, SAME, SAME, SAME, "Math.abs(#0)"]),
    ("atan2",  ["atan(#0, #1)", SAME, SAME, "np.arctan2(#0, #1)", "Math.atan2(#0, #1)"]),
    ("ceiling", ["int(ceil(#0))", "int(ceil(#0))", "i32(ceil(#0))", "int(np.ceil(#0))", "Math.ceil(#0)"]),
    ("cell",   ["int(floor(#0))", "int(floor(#0))", "i32(floor(#0))", "np.int64(np.floor(#0))", "Math.floor(#0)"]),
    ("choose", ["#0 ? #1 : #2", "#0 ? #1 : #2", "select(#2, #1, #0)", "np.where(#0, #1, #2)", "#0 ? #1 : #2"]),
    ("clamped", ["clamp(#0, #1, #2)", "clamp(#0, #1, #2)", "clamp(#0, #1, #2)", "np.clip(#0, #1, #2)", MISSING]),
    ("cos",    [SAME, SAME, SAME, "np.cos(#0)", "Math.cos(#0)"]),
    ("float",  [SAME, SAME, "f32(#0)", "#0", "#0"]),
    ("floor",  [SAME, SAME, SAME, "np.floor(#0)", "Math.floor(#0)"]),
    ("fract",  [SAME, "frac(#0)", SAME, MISSING, MISSING]),
    ("int",    [SAME, SAME, "i32(#0)", "#0", "#0"]),
    ("max",    [SAME, SAME, SAME, "np.maximum(#0, #1)", "Math.max(#0, #1)"]),
    ("min",    [SAME, SAME, SAME, "np.minimum(#0, #1)", "Math.min(#0, #1)"]),
    ("mixed",  ["mix(#0, #1, #2)", "lerp(#0, #1, #2)", "mix(#0, #1, #2)", MISSING, MISSING]),
    ("plus",   ["@0 + @1", "@0 + @1", "@0 + @1", "(@0 + @1) & 0xffffffff", "@0 + @1"]),
    ("pow",    [SAME, SAME, SAME, "@0 ** @1", "@0 ** @1"]),
    ("sin",    [SAME, SAME, SAME, "np.sin(#0)", "Math.sin(#0)"]),
    ("sqrt",   [SAME, SAME, SAME, "np.sqrt(#0)", "Math.sqrt(#0)"]),
    ("times",  ["@0 * @1", "@0 * @1", "@0 * @1", "np.multiply(#0, #1, dtype=np.int64) & 0xffffffff", "Math.imul(#0, #1)"]),
    ("uint",   [SAME, SAME, "u32(#0)", "#0", "#0"]),
];

impl Dialect {
    /// Returns whether this is a shading language. The other languages compute in doubles, and declare no types.
    pub fn is_shader(self) -> bool {
        matches!(self, Self::Glsl | Self::Hlsl | Self::Wgsl)
    }

    pub fn comment_mark(self) -> &'static str {
        if self == Self::Python { "#" } else { "//" }
    }

    /// Returns the line that must come before all definitions, if the language needs one.
    pub(super) fn preamble(self) -> Option<&'static str> {
        match self {
            Self::Glsl => Some("precision highp float; precision highp int;"),
            Self::Python => Some("import numpy as np"),
            _ => None,
        }
    }

    /// Returns the line that lets a function of x, y and z take arrays too, if the language has one.
    pub(super) fn broadcast_line(self) -> Option<&'static str> {
        (self == Self::Python).then_some("x, y, z = np.broadcast_arrays(*map(np.float64, (x, y, z)));")
    }

    fn spelling_of(self, name: &str) -> Option<&'static str> {
        BUILTINS.iter().find(|(builtin, _)| *builtin == name).map(|(_, spellings)| spellings[self as usize])
    }

    pub(super) fn has_builtin(self, name: &str) -> bool {
        self.spelling_of(name).is_some_and(|spelling| spelling != MISSING)
    }

    /// Returns the pattern for a call of a built-in function, or `None` if the call stays as the library writes it.
    pub(super) fn pattern_of(self, name: &str) -> Option<&'static str> {
        self.spelling_of(name).filter(|&spelling| spelling != SAME && spelling != MISSING)
    }
}
