//! Connected-component labelling of runs of walkable cells, by union-find.

/// A run of adjacent walkable cells, from `start` inclusive to `end` exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellRun {
    pub start: i32,
    pub end: i32,
    pub region: u32,
}

/// The runs of a sorted list that overlap the span from `start` to `end`. Touching it is not enough.
pub(super) fn overlapping(runs: &[CellRun], start: i32, end: i32) -> impl Iterator<Item = CellRun> {
    runs[runs.partition_point(|run| run.end <= start)..]
        .iter()
        .copied()
        .take_while(move |run| run.start < end)
}

/// Appends a run, or extends the last one if they touch.
pub(super) fn push_run(runs: &mut Vec<CellRun>, run: CellRun) {
    match runs.last_mut() {
        Some(last) if last.end == run.start => last.end = run.end,
        _ => runs.push(run),
    }
}

/// Disjoint sets with path halving. Each set's root is its smallest member.
pub(super) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(count: u32) -> Self {
        Self((0..count).collect())
    }

    fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    /// Joins the regions of overlapping runs in two adjacent rows. Each row comes with an offset for its region
    /// numbers.
    pub fn union_adjacent(
        &mut self,
        (one, one_offset): (&[CellRun], u32),
        (other, other_offset): (&[CellRun], u32),
    ) {
        for run in one {
            for facing in overlapping(other, run.start, run.end) {
                let (a, b) = (self.find(one_offset + run.region), self.find(other_offset + facing.region));
                self.0[a.max(b) as usize] = a.min(b);
            }
        }
    }

    /// Returns each member's set, numbered from 0, and the number of sets.
    pub fn into_labels(mut self) -> (Vec<u32>, u32) {
        let mut count = 0;
        for member in 0..self.0.len() {
            let parent = self.0[member] as usize;
            self.0[member] = if parent == member { count } else { self.0[parent] };
            count += u32::from(parent == member);
        }
        (self.0, count)
    }
}
