//! A column of text that sorts rows into groups.

use std::collections::{BTreeMap, HashMap};

use super::text::trimmed;

pub struct Labels {
    pub name: String,
    /// Each distinct value, in the order of first appearance.
    pub values: Vec<String>,
    /// For each row, its value's place in `values`.
    pub of_row: Vec<u32>,
    places: HashMap<Vec<u8>, u32>,
}

impl Labels {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            values: Vec::new(),
            of_row: Vec::new(),
            places: HashMap::new(),
        }
    }

    /// Adds a row.
    pub fn push(&mut self, cell: &[u8]) {
        // Bytes are compared, because unlike values in another encoding can decode alike.
        let cell = str::from_utf8(cell).map_or(cell, |text| trimmed(text).as_bytes());
        let place = self.places.get(cell).copied().unwrap_or_else(|| {
            let place = self.values.len() as u32;
            self.places.insert(cell.into(), place);
            self.values.push(String::from_utf8_lossy(cell).into());
            place
        });
        self.of_row.push(place);
    }

    pub fn value(&self, row: u32) -> &str {
        &self.values[self.of_row[row as usize] as usize]
    }

    /// Divides rows by their value, and keeps their order.
    pub fn split(&self, rows: &[u32]) -> Vec<Vec<u32>> {
        let mut parts = BTreeMap::<u32, Vec<u32>>::new();
        for &row in rows {
            parts
                .entry(self.of_row[row as usize])
                .or_default()
                .push(row);
        }
        parts.into_values().collect()
    }
}
