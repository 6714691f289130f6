//! What the window feels like.

fn main() {}
