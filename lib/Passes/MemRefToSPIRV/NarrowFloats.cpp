// Rounds the 16-bit floats that are kept as `f32`.
