//! AdaGrad, by which the prior is fitted and refined.

/// Numbers whose steps shrink as their slopes add up.
pub(super) struct AdaGrad {
    pub(super) values: Vec<f32>,
    /// Each one's sum of squared slopes.
    squares: Vec<f32>,
    rate: f32,
}

impl AdaGrad {
    /// Each sum begins at `first_squares`, which keeps a rare number's first steps short.
    pub(super) fn new(values: Vec<f32>, rate: f32, first_squares: f32) -> Self {
        Self {
            squares: vec![first_squares; values.len()],
            values,
            rate,
        }
    }

    pub(super) fn step(&mut self, index: usize, slope: f32) {
        self.squares[index] += slope * slope;
        self.values[index] -= self.rate * slope / self.squares[index].sqrt();
    }
}
