//! How much a seeded root holds.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Small,
    /// What a heavy user has after years.
    Large,
    TenTimes,
}

impl Size {
    pub const ALL: [Self; 3] = [Self::Small, Self::Large, Self::TenTimes];

    pub fn name(self) -> &'static str {
        ["small", "large", "tenfold"][self as usize]
    }

    /// How many there are of a thing of which a large root has `large`.
    pub fn of(self, large: usize) -> usize {
        match self {
            Self::Small => (large / 100).max(8),
            Self::Large => large,
            Self::TenTimes => large * 10,
        }
    }
}

// What a large root has. `history.sql` has the amounts that follow from these.
pub const APPS: usize = 200;
pub const ROWS: usize = 1_000_000;
pub const RUNS: usize = 100_000;
pub const MESSAGES: usize = 2_000;
pub const RELEASES: usize = 30;
pub const BOTS: usize = 20;
pub const SCHEDULES: usize = 50;
pub const WORKFLOWS: usize = 30;
pub const PROJECTS: usize = 100;
pub const SKILLS: usize = 50;
pub const FILES: usize = 5_000;
pub const EXPERIMENTS: usize = 20;
pub const CELLS: usize = 400;
pub const FEEDS: usize = 50;
pub const CLONES: usize = 30;
pub const CONNECTIONS: usize = 15;
