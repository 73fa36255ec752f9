//! How shared code pays for its work, and how it fails.

/// An exception that an operation raises, with its message.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    ZeroDivision(&'static str),
    Overflow(&'static str),
    /// The `OverflowError` for C's `ERANGE`.
    OutOfRange,
    Type(&'static str),
    Value(&'static str),
}

/// The limits of whoever asks for the work: a run's fuel and memory, or the size up to which constants are folded.
pub trait Budget {
    type Error: From<Failure>;

    /// Pays for work, about one unit for each machine word handled.
    fn charge(&self, fuel: usize) -> Result<(), Self::Error>;

    /// Asks before allocating and filling `count` items.
    fn reserve<T>(&self, count: usize) -> Result<(), Self::Error>;
}

/// The budget of the unit tests.
#[cfg(test)]
pub struct Unlimited;

#[cfg(test)]
impl Budget for Unlimited {
    type Error = Failure;

    fn charge(&self, _: usize) -> Result<(), Failure> {
        Ok(())
    }

    fn reserve<T>(&self, _: usize) -> Result<(), Failure> {
        Ok(())
    }
}
