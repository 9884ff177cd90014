//! Which runs of open cells hang together.

/// Open cells side by side, from `start` to just before `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellRun {
    pub start: i32,
    pub end: i32,
    pub region: u32,
}

/// The runs of a sorted list that share a length with the span from `start` to `end`.
pub(super) fn overlapping(runs: &[CellRun], start: i32, end: i32) -> impl Iterator<Item = CellRun> {
    runs[runs.partition_point(|run| run.end <= start)..]
        .iter()
        .copied()
        .take_while(move |run| run.start < end)
}

/// Adds a run at a list's end, or lengthens the last if they meet.
pub(super) fn push_run(runs: &mut Vec<CellRun>, run: CellRun) {
    match runs.last_mut() {
        Some(last) if last.end == run.start => last.end = run.end,
        _ => runs.push(run),
    }
}

/// Numbers in disjoint sets, each of which is known by its least.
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

    /// Joins the regions of the runs that face each other. Each list's regions count from its own number.
    pub fn union_adjacent(&mut self, (one, first): (&[CellRun], u32), (other, second): (&[CellRun], u32)) {
        for run in one {
            for facing in overlapping(other, run.start, run.end) {
                let (a, b) = (self.find(first + run.region), self.find(second + facing.region));
                self.0[a.max(b) as usize] = a.min(b);
            }
        }
    }

    /// Each member's set, with the sets numbered from 0; and how many there are.
    pub fn into_labels(mut self) -> (Vec<u32>, u32) {
        let mut count = 0;
        for member in 0..self.0.len() {
            let lesser = self.0[member] as usize;
            self.0[member] = if lesser == member { count } else { self.0[lesser] };
            count += u32::from(lesser == member);
        }
        (self.0, count)
    }
}
