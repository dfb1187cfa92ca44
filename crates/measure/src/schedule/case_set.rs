//! Refers to cases by their side and index, so that the schedule can group them without borrowing
//! them while they are timed.

use patternbench_results::Case;

use crate::Side;

/// Where a case is.
#[derive(Clone, Copy)]
pub struct CasePosition {
    /// The index of its side.
    pub side: usize,
    /// Its index among the cases of that side.
    pub index: usize,
}

/// Some of the cases of each side.
pub struct CaseSet {
    indices_by_side: Vec<Vec<usize>>,
}

impl CasePosition {
    pub fn case<'a>(self, sides: &'a [Side]) -> &'a Case {
        &sides[self.side].cases[self.index]
    }

    pub fn case_mut<'a>(self, sides: &'a mut [Side]) -> &'a mut Case {
        &mut sides[self.side].cases[self.index]
    }
}

impl CaseSet {
    pub fn empty(side_count: usize) -> Self {
        Self {
            indices_by_side: vec![Vec::new(); side_count],
        }
    }

    pub fn every_case(sides: &[Side]) -> Self {
        let indices_by_side = sides
            .iter()
            .map(|side| (0..side.cases.len()).collect())
            .collect();
        Self { indices_by_side }
    }

    pub fn add(&mut self, position: CasePosition) {
        self.indices_by_side[position.side].push(position.index);
    }

    pub fn contains(&self, position: CasePosition) -> bool {
        self.indices_by_side[position.side].contains(&position.index)
    }

    /// The positions on one side, in the order in which they were added.
    pub fn positions_on(&self, side: usize) -> impl Iterator<Item = CasePosition> {
        self.indices_by_side[side]
            .iter()
            .map(move |&index| CasePosition { side, index })
    }

    /// The positions on the first side, then those on the second, and so on.
    pub fn positions(&self) -> impl Iterator<Item = CasePosition> {
        (0..self.indices_by_side.len()).flat_map(|side| self.positions_on(side))
    }

    pub fn cases<'a>(&self, sides: &'a [Side]) -> Vec<&'a Case> {
        self.positions()
            .map(|position| position.case(sides))
            .collect()
    }

    pub fn cases_on<'a>(&self, side: usize, sides: &'a [Side]) -> Vec<&'a Case> {
        self.positions_on(side)
            .map(|position| position.case(sides))
            .collect()
    }

    pub fn cases_by_side<'a>(&self, sides: &'a [Side]) -> Vec<Vec<&'a Case>> {
        (0..sides.len())
            .map(|side| self.cases_on(side, sides))
            .collect()
    }
}
