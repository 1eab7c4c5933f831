//! `info` lines, read leniently: what is unknown or malformed is skipped.

/// A score as an engine reported it, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// `cp`, in the engine's own scale.
    Centipawns(i32),
    /// The side to move mates, in this many plies unless the engine wrote only `mate +`.
    Mating(Option<u32>),
    /// The side to move is mated, in this many plies unless the engine wrote only `mate -`.
    Mated(Option<u32>),
}

impl Score {
    fn parse(unit: &str, amount: &str) -> Option<Self> {
        match (unit, amount, amount.strip_prefix('-')) {
            ("cp", ..) => amount.parse().ok().map(Self::Centipawns),
            ("mate", "+", _) => Some(Self::Mating(None)),
            ("mate", "-", _) => Some(Self::Mated(None)),
            ("mate", "0", _) => Some(Self::Mated(Some(0))),
            ("mate", _, Some(plies)) => Some(Self::Mated(Some(plies.parse().ok()?))),
            ("mate", _, None) => Some(Self::Mating(Some(amount.parse().ok()?))),
            _ => None,
        }
    }
}

/// How a reported score relates to the true one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bound {
    /// It is the score.
    #[default]
    Exact,
    /// The true score is at least this.
    Lower,
    /// The true score is at most this.
    Upper,
}

/// One `info` line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The variation's rank, from 1.
    pub multipv: u32,
    /// The depth in plies.
    pub depth: Option<u32>,
    /// The nodes searched so far.
    pub nodes: Option<u64>,
    /// The score.
    pub score: Option<Score>,
    /// Whether the score is only a bound.
    pub bound: Bound,
    /// The words after `pv`. Some engines end them with a remark that is no move.
    pub pv: Vec<String>,
}

impl Info {
    /// Reads what follows the word `info`.
    pub fn parse(text: &str) -> Self {
        let mut info = Self {
            multipv: 1,
            ..Self::default()
        };
        let mut words = text.split_ascii_whitespace();
        while let Some(word) = words.next() {
            let mut next = || words.next().unwrap_or_default();
            match word {
                "multipv" => info.multipv = next().parse().unwrap_or(1).max(1),
                "depth" => info.depth = next().parse().ok(),
                "nodes" => info.nodes = next().parse().ok(),
                "score" => info.score = Score::parse(next(), next()),
                "lowerbound" => info.bound = Bound::Lower,
                "upperbound" => info.bound = Bound::Upper,
                "pv" => info.pv = words.by_ref().map(str::to_owned).collect(),
                "string" => break,
                _ => {}
            }
        }
        info
    }
}
