//! What a strategy can show of its thinking.

use std::sync::Arc;

use crate::world::{Cell, Probability, Route, Size};

/// A strategy's view of its situation. Each part is optional.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Insight {
    /// Where it means to go after the move that it has just chosen.
    pub route: Option<Route>,
    /// Its estimate of the chance that it escapes.
    pub chance: Option<Probability>,
    /// Where it expects the fire to be.
    #[serde(with = "shared")]
    pub forecast: Option<Arc<Forecast>>,
    /// A few words on its decision.
    #[serde(with = "shared")]
    pub note: Option<Arc<str>>,
    /// It knows only the cells beside those on which it has stood.
    pub blind: bool,
}

/// For each cell, the chance that it is alight by the time that the agent could first get there.
/// A bot may send any other value to be drawn in the same way.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Forecast {
    pub(super) size: Size,
    /// In reading order, out of 255.
    pub(crate) risks: Vec<u8>,
}

impl Forecast {
    /// From a value for each cell, in reading order. Unless all lie from 0 to 1, they are scaled to fit.
    pub(super) fn of_values(size: Size, values: &[Option<f64>]) -> Self {
        let known = || values.iter().flatten().copied();
        let least = known().fold(0.0, f64::min);
        let most = known().fold(1.0, f64::max);
        let level = |value: f64| ((value - least) / (most - least) * 255.0).round() as u8;
        let risks = values.iter().map(|value| value.map_or(0, level));
        Self {
            size,
            risks: risks.collect(),
        }
    }

    /// The risk at `cell`, from 0 to 1.
    pub fn risk(&self, cell: Cell) -> f32 {
        f32::from(self.risks[self.size.index(cell)]) / 255.0
    }
}

/// A shared value is written as a plain one.
mod shared {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Serialize + ?Sized, S: Serializer>(
        value: &Option<Arc<T>>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        value.as_deref().serialize(serializer)
    }

    pub fn deserialize<'de, T: ?Sized, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Arc<T>>, D::Error>
    where
        Box<T>: Deserialize<'de>,
    {
        Option::<Box<T>>::deserialize(deserializer).map(|value| value.map(Arc::from))
    }
}
