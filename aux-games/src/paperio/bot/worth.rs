//! What points, time, risk, kills and bonuses are worth to a plan, as tuned in self-play.

use super::skirmish::Outcome;
use crate::paperio::player::{Bonus, BonusKind};
use crate::paperio::tick::{KILL_POINTS, THEFT_POINTS};

/// How many ticks ahead a plan may reach.
pub(super) const HORIZON: u16 = 400;

/// Points this many ticks away count for 1/e of points now.
const PATIENCE: f32 = 114.0;
/// What follows a plan is taken to pay this share of what recent plans promised.
const AFTERWARDS: f32 = 0.26;
/// That share grows by this much of itself as the cells around the plan's end go from none to all
/// the opponents', and stands as it is at `USUAL_PICKINGS`.
const PICKINGS: f32 = 0.77;
const USUAL_PICKINGS: f32 = 0.4;
/// Plans change, so a loop that is not begun at once counts for this share of its points.
const LATER_LOOP: f32 = 0.66;
/// Each loop of a plan counts for this share of the one before it.
pub(super) const NEXT_LOOP: f32 = 0.85;
/// A loop runs no risk until it takes this many times the opponents' distance.
const LEEWAY: f32 = 1.36;
/// A loop that is too long to be safe, by this many times the opponents' distance, pays 1/e.
const DARING: f32 = 3.9;
/// How much a loop's length counts in its risk, beside its distance from home.
const PURSUIT: f32 = 0.24;
/// After this many ticks, where the opponents are now says half as much about where they will be.
const MEMORY: f32 = 42.0;
/// An opponent further away than this many ticks counts as being this far.
const GREATEST_DISTANCE: f32 = 124.0;
/// The distance, in ticks, taken from a later loop to a single opponent. It is gloomy on purpose:
/// if later loops looked safer than the present one, the bot would keep putting its work off.
const USUAL_DISTANCE: f32 = 23.0;
/// Added to an opponent's distance where it scales a risk, so that the scale is never zero.
const LEAST_DISTANCE: f32 = 15.7;
/// A neutral cell pays 1, and also widens the base from which to steal.
const NEUTRAL_CELL: f32 = 1.08;
/// Land is worth more the longer it can be used: a neutral and a stolen cell gain this much with
/// twice `MIDGAME` ticks left, and lose as much at the end.
const EARLY_NEUTRAL_CELL: f32 = 0.27;
const EARLY_STOLEN_CELL: f32 = 0.62;
const MIDGAME: f32 = 1250.0;
/// What a loop and each cell of its trail are worth beyond their points, as ways to new land.
const LOOP: f32 = 1.0;
const TRAIL_CELL: f32 = 0.42;
/// A dead opponent scores no more. This is our share of that, for each tick left.
const KILL_PER_TICK_LEFT: f32 = 0.026;
/// A saw splits one or two players' land on average, for 30 points each.
const SAW: f32 = 49.0;
/// The ticks that a cell of each effect is worth. Speed also decides races.
const NITRO_TICKS: f32 = 0.79;
const SLOWDOWN_TICKS: f32 = -1.9;

/// The annealing temperature, as a share of a plan's worth.
const TEMPERATURE: f32 = 0.033;
/// What a tick of lateness costs, in points.
pub(super) const LATENESS_COST: f32 = 1000.0;
const TRADE_COST: f32 = 5.0 * LATENESS_COST;
const TRADE_ODDS_PER_TICK: f32 = 0.6;
const DEATH_COST: f32 = 100.0 * LATENESS_COST;

/// The values that hold for one turn.
pub(super) struct Worth {
    /// By tick, up to the end of the game or the horizon.
    discounts: Vec<f32>,
    final_discount: f32,
    /// What recent plans promised.
    prospects: f32,
    usual_distance: f32,
    neutral_cell: f32,
    stolen_cell: f32,
    pub kill: f32,
}

impl Worth {
    pub fn new(prospects: f32, ticks_left: u32, opponents: usize) -> Self {
        let per_tick = (-1.0 / PATIENCE).exp();
        let discounts = std::iter::successors(Some(1.0), |discount| Some(discount * per_tick));
        let earliness = (ticks_left as f32 / MIDGAME - 1.0).min(1.0);
        Self {
            discounts: discounts
                .take(1 + ticks_left.min(HORIZON.into()) as usize)
                .collect(),
            final_discount: (-(ticks_left as f32) / PATIENCE).exp(),
            prospects,
            usual_distance: match opponents {
                0 => HORIZON.into(),
                _ => USUAL_DISTANCE / (opponents as f32).sqrt(),
            },
            neutral_cell: NEUTRAL_CELL + EARLY_NEUTRAL_CELL * earliness,
            stolen_cell: (1 + THEFT_POINTS) as f32 + EARLY_STOLEN_CELL * earliness,
            kill: KILL_POINTS as f32 + KILL_PER_TICK_LEFT * ticks_left.min(2500) as f32,
        }
    }

    /// A loop that claims so many cells, of which `stolen` are an opponent's and `trail` its own.
    #[inline(always)]
    pub fn capture(&self, cells: u32, stolen: u32, trail: usize) -> f32 {
        let land = self.neutral_cell * (cells - stolen) as f32 + self.stolen_cell * stolen as f32;
        land + LOOP + TRAIL_CELL * trail as f32
    }

    /// What a point at `time` is worth now: nothing after the end of the game.
    #[inline(always)]
    pub fn discount(&self, time: u16) -> f32 {
        self.discounts
            .get(usize::from(time))
            .copied()
            .unwrap_or(0.0)
    }

    /// The rest of the game, for a plan that ends at `time` where opponents own a share
    /// `pickings` of the land.
    #[inline(always)]
    pub fn afterwards(&self, time: u16, pickings: f32) -> f32 {
        let share = (self.discount(time) - self.final_discount).max(0.0);
        AFTERWARDS * self.prospects * share * (1.0 + PICKINGS * (pickings - USUAL_PICKINGS))
    }

    /// The share of its points that a loop from `start` to `end` is expected to bring, if an
    /// opponent who set out now could cut it at `deadline`; it goes `depth` ticks from home.
    /// Opponents seldom do set out at once, and a loop that has to be closed early still pays
    /// something.
    #[inline(always)]
    pub fn chance(&self, (start, end): (u16, u16), depth: u16, deadline: u16) -> f32 {
        let wait = f32::from(start);
        let known = f32::from(deadline).min(GREATEST_DISTANCE);
        let distance = (known * MEMORY + self.usual_distance * wait) / (MEMORY + wait);
        let length = end - start;
        let there_and_back = length.min(2 * depth);
        let exposure = PURSUIT * f32::from(length) + (1.0 - PURSUIT) * f32::from(there_and_back);
        let excess = exposure - LEEWAY * distance;
        let share = if start > 0 { LATER_LOOP } else { 1.0 };
        if excess <= 0.0 {
            return share;
        }
        share * (-excess / (DARING * (distance + LEAST_DISTANCE))).exp()
    }

    /// A bonus that is `contested` is one that an opponent can reach first. It will not leave us a
    /// good one.
    pub fn bonus(&self, bonus: Bonus, contested: bool) -> f32 {
        let per_cell = f32::from(bonus.duration) * self.prospects / PATIENCE;
        match bonus.kind {
            BonusKind::Nitro | BonusKind::Saw if contested => 0.0,
            BonusKind::Nitro => NITRO_TICKS * per_cell,
            BonusKind::Slowdown => SLOWDOWN_TICKS * per_cell,
            BonusKind::Saw => SAW,
        }
    }

    /// On the scale of a candidate's merit, where lateness outweighs any points.
    pub fn outcome(&self, outcome: Outcome) -> f32 {
        match outcome {
            Outcome::Kill => self.kill,
            Outcome::Quiet => 0.0,
            // An opponent gains nothing by a trade, so it comes about only by accident, and the
            // less likely the more moves it takes.
            Outcome::Trade(ticks) => {
                -TRADE_COST * TRADE_ODDS_PER_TICK.powi(ticks.saturating_sub(6).into())
            }
            Outcome::Death(plies) => -DEATH_COST * (1.0 + 1.0 / f32::from(plies.max(1))),
        }
    }

    pub fn temperature(&self) -> f32 {
        TEMPERATURE * self.prospects
    }
}
