//! The methods of floats that `core` lacks. With `std`, its own methods take their place.

macro_rules! from_libm {
    ($($method:ident = $function:ident;)*) => {
        pub trait Float: Copy {
            $(fn $method(self) -> Self;)*
            fn powf(self, exponent: Self) -> Self;
            fn powi(self, exponent: i32) -> Self;
            fn sin_cos(self) -> (Self, Self);
            fn rem_euclid(self, divisor: Self) -> Self;
        }

        impl Float for f32 { from_libm!(@methods $($method = $function;)*); }
        impl Float for f64 { from_libm!(@methods $($method = $function;)*); }
    };
    (@methods $($method:ident = $function:ident;)*) => {
        $(fn $method(self) -> Self {
            libm::Libm::<Self>::$function(self)
        })*

        fn powf(self, exponent: Self) -> Self {
            libm::Libm::<Self>::pow(self, exponent)
        }

        fn powi(self, exponent: i32) -> Self {
            (0..exponent).fold(1.0, |product, _| product * self)
        }

        fn sin_cos(self) -> (Self, Self) {
            libm::Libm::<Self>::sincos(self)
        }

        fn rem_euclid(self, divisor: Self) -> Self {
            let remainder = self % divisor;
            if remainder < 0.0 { remainder + divisor.abs() } else { remainder }
        }
    };
}

from_libm! {
    ceil = ceil;
    floor = floor;
    round = round;
    round_ties_even = rint;
    sin = sin;
    sqrt = sqrt;
}
