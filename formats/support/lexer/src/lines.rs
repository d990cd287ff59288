use bstr::ByteSlice;

/// Finds the line of many offsets without counting from the start each time.
#[derive(Debug, Clone, Default)]
pub struct Lines(Vec<usize>);

impl Lines {
    /// Indexes a text.
    pub fn of(text: &[u8]) -> Self {
        Self(text.find_iter("\n").collect())
    }

    /// The line that holds an offset, counted from 1.
    pub fn number(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&newline| newline < offset)
    }
}
