//! Refers to cases by their lane and index, so that the schedule can group them without borrowing
//! them while they are timed.

use patternbench_results::Case;

use crate::Lane;

/// Where a case is.
#[derive(Clone, Copy)]
pub struct CasePosition {
    /// The index of its lane.
    pub lane: usize,
    /// Its index among the cases of that lane.
    pub index: usize,
}

/// Some of the cases of each lane.
pub struct CaseSet {
    indices_by_lane: Vec<Vec<usize>>,
}

impl CasePosition {
    pub fn case<'a>(self, lanes: &'a [Lane]) -> &'a Case {
        &lanes[self.lane].cases[self.index]
    }

    pub fn case_mut<'a>(self, lanes: &'a mut [Lane]) -> &'a mut Case {
        &mut lanes[self.lane].cases[self.index]
    }
}

impl CaseSet {
    pub fn empty(lane_count: usize) -> Self {
        Self {
            indices_by_lane: vec![Vec::new(); lane_count],
        }
    }

    pub fn every_case(lanes: &[Lane]) -> Self {
        let indices_by_lane = lanes
            .iter()
            .map(|lane| (0..lane.cases.len()).collect())
            .collect();
        Self { indices_by_lane }
    }

    pub fn add(&mut self, position: CasePosition) {
        self.indices_by_lane[position.lane].push(position.index);
    }

    /// Those of one lane's `cases` that are in this set, in the lane's order.
    pub fn pick_from<'a>(&self, lane: usize, mut cases: &'a mut [Case]) -> Vec<&'a mut Case> {
        let mut indices = self.indices_by_lane[lane].clone();
        indices.sort_unstable();
        let mut picked = Vec::new();
        for &index in indices.iter().rev() {
            let (earlier, from_index) = cases.split_at_mut(index);
            picked.push(&mut from_index[0]);
            cases = earlier;
        }
        picked.reverse();
        picked
    }

    /// The positions in one lane, in the order in which they were added.
    pub fn positions_on(&self, lane: usize) -> impl Iterator<Item = CasePosition> {
        self.indices_by_lane[lane]
            .iter()
            .map(move |&index| CasePosition { lane, index })
    }

    /// The positions in the first lane, then those in the second, and so on.
    pub fn positions(&self) -> impl Iterator<Item = CasePosition> {
        (0..self.indices_by_lane.len()).flat_map(|lane| self.positions_on(lane))
    }

    pub fn cases<'a>(&self, lanes: &'a [Lane]) -> Vec<&'a Case> {
        self.positions()
            .map(|position| position.case(lanes))
            .collect()
    }

    pub fn cases_on<'a>(&self, lane: usize, lanes: &'a [Lane]) -> Vec<&'a Case> {
        self.positions_on(lane)
            .map(|position| position.case(lanes))
            .collect()
    }

    pub fn cases_by_lane<'a>(&self, lanes: &'a [Lane]) -> Vec<Vec<&'a Case>> {
        (0..lanes.len())
            .map(|lane| self.cases_on(lane, lanes))
            .collect()
    }
}
