//! The transposition table.
//!
//! It is probed linearly from a slot that depends on the board alone, so one scan meets every
//! stock stored for a board. It starts small enough for the processor's cache, grows in place to
//! its limit, and from then on collects the entries that took the least work.

use tsurara_engine::cpu;

use super::budget::{Budget, Stopped};

use super::node::{INFINITE, Numbers};
use super::stock::Stock;

/// The key of a slot that ends a scan.
const VACANT: u64 = 0;
/// The key of a slot whose entry a stronger result has replaced.
const ERASED: u64 = 1;
/// Slots after the last home slot, so that a scan never wraps round.
const TAIL: usize = 256;
const MIN_HOMES: usize = 1024;
/// Each growth multiplies the home slots by two to this power.
const GROWTH_SHIFT: u32 = 2;
/// The percentages of used slots at which the table grows and, at its limit, collects.
const GROW_LOAD: usize = 35;
const COLLECT_LOAD: usize = 60;
/// Long passes over the table look at the limits once in this many slots.
const CHUNK: usize = 1 << 14;
/// How many entries a collection samples to find the median worth.
const SAMPLE: usize = 4096;
/// A result is worth this many times the work of an unfinished search.
const RESULT_WORTH: u32 = 4;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Entry {
    key: u64,
    stock: Stock,
    numbers: Numbers,
    work: u32,
    /// The least depth at which the node has been searched.
    depth: u16,
    looped: bool,
}

impl Entry {
    fn is_live(&self) -> bool {
        self.key > ERASED
    }

    fn worth(&self) -> u32 {
        let factor = if self.numbers.is_decided() {
            RESULT_WORTH
        } else {
            1
        };
        self.work.saturating_mul(factor)
    }
}

/// What the table knows of a node.
pub(super) enum Probe {
    /// Mate, with the stock that the shortest known proof needs.
    Proved(Stock),
    /// No mate, even with this stock.
    Disproved(Stock),
    /// Searched without a result. The numbers are raised to the bounds that other stocks give.
    Seen {
        numbers: Numbers,
        depth: u16,
        /// It has been disproved on some path by a repetition.
        looped: bool,
    },
    /// Never searched. The numbers are lower bounds from other stocks on the same board.
    New(Numbers),
}

/// One search of a node, to be stored.
pub(super) struct Record {
    pub(super) key: u64,
    pub(super) stock: Stock,
    pub(super) numbers: Numbers,
    pub(super) work: u32,
    pub(super) depth: u16,
    pub(super) looped: bool,
}

pub(super) struct Table {
    entries: Vec<Entry>,
    max_homes: usize,
    /// `max_homes` shifted right by this much is the present number of home slots.
    shift: u32,
    homes: usize,
    /// How many more vacant slots may be filled before [`Table::make_room`] is due.
    room: isize,
}

impl Table {
    /// Reserves up to `bytes`, or as much as the system grants. Pages are touched only as it grows.
    pub(super) fn new(bytes: usize) -> Self {
        let mut slots = (bytes / size_of::<Entry>()).max(MIN_HOMES + TAIL);
        let mut entries = Vec::new();
        while entries.try_reserve_exact(slots).is_err() && slots > 2 * (MIN_HOMES + TAIL) {
            slots /= 2;
        }
        cpu::prefer_huge_pages(entries.spare_capacity_mut());
        Self {
            entries,
            max_homes: slots - TAIL,
            shift: 0,
            homes: 0,
            room: 0,
        }
    }

    /// Forgets everything and returns to the smallest size.
    pub(super) fn reset(&mut self) {
        self.shift = (self.max_homes / MIN_HOMES).ilog2() / GROWTH_SHIFT * GROWTH_SHIFT;
        self.homes = self.max_homes >> self.shift;
        self.entries.clear();
        self.entries.resize(self.homes + TAIL, Entry::default());
        self.set_room(0);
    }

    fn set_room(&mut self, used: usize) {
        let load = if self.shift == 0 {
            COLLECT_LOAD
        } else {
            GROW_LOAD
        };
        self.room = (self.homes / 100 * load) as isize - used as isize;
    }

    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        ((u128::from(key) * self.homes as u128) >> u64::BITS) as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        cpu::prefetch(&self.entries[self.home(key)]);
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: u64, stock: Stock) -> Probe {
        let mut proof: Option<Stock> = None;
        let mut seen = None;
        let mut floor = Numbers::default();
        for entry in &self.entries[self.home(key)..] {
            if entry.key != key {
                if entry.key == VACANT {
                    break;
                }
                continue;
            }
            let Numbers {
                proof: pn,
                disproof: dn,
            } = entry.numbers;
            if stock.covers(entry.stock) {
                if pn == 0 {
                    if proof.is_none_or(|best| entry.stock.span() < best.span()) {
                        proof = Some(entry.stock);
                    }
                } else if dn != 0 {
                    floor.disproof = floor.disproof.max(dn);
                }
            }
            if entry.stock.covers(stock) {
                if dn == 0 {
                    return Probe::Disproved(entry.stock);
                } else if pn != 0 {
                    floor.proof = floor.proof.max(pn);
                    if entry.stock == stock {
                        seen = Some(entry);
                    }
                }
            }
        }
        match (proof, seen) {
            (Some(stock), _) => Probe::Proved(stock),
            (None, Some(entry)) => Probe::Seen {
                numbers: floor,
                depth: entry.depth,
                looped: entry.looped,
            },
            (None, None) => Probe::New(floor),
        }
    }

    /// Stores `record` in place of the entries that it makes redundant.
    #[inline(always)]
    pub(super) fn store(&mut self, record: Record) {
        let Record {
            key,
            stock,
            numbers,
            work,
            depth,
            looped,
        } = record;
        let mut new = Entry {
            key,
            stock,
            numbers,
            work,
            depth,
            looped,
        };
        let home = self.home(key);
        let mut free = None;
        for (index, old) in (home..).zip(&mut self.entries[home..]) {
            if old.key == key {
                let redundant = match (numbers.proof, numbers.disproof) {
                    (0, _) => old.stock.covers(stock),
                    (_, 0) => stock.covers(old.stock),
                    _ => {
                        old.stock == stock && old.numbers.proof.max(old.numbers.disproof) < INFINITE
                    }
                };
                if redundant {
                    new.work = new.work.saturating_add(old.work);
                    new.depth = new.depth.min(old.depth);
                    new.looped |= old.looped;
                    old.key = ERASED;
                }
            }
            if old.key == VACANT {
                self.room -= isize::from(free.is_none());
                free.get_or_insert(index);
                break;
            } else if old.key == ERASED {
                free.get_or_insert(index);
            }
        }
        if free.is_none() {
            // The scan ran off the end.
            self.room = 0;
        }
        self.entries[free.unwrap_or(home)] = new;
    }

    #[inline(always)]
    pub(super) fn is_crowded(&self) -> bool {
        self.room <= 0
    }

    /// Grows or collects. An interrupted pass hides some entries but falsifies none.
    #[cold]
    pub(super) fn make_room(&mut self, budget: &Budget) -> Result<(), Stopped> {
        let used = if self.shift == 0 {
            self.collect(budget)?
        } else {
            self.grow(budget)?
        };
        self.set_room(used);
        Ok(())
    }

    fn grow(&mut self, budget: &Budget) -> Result<usize, Stopped> {
        let old_len = self.entries.len();
        let homes = self.max_homes >> (self.shift - GROWTH_SHIFT);
        while self.entries.len() < homes + TAIL {
            budget.poll()?;
            let len = (self.entries.len() + CHUNK).min(homes + TAIL);
            self.entries.resize(len, Entry::default());
        }
        self.shift -= GROWTH_SHIFT;
        self.homes = homes;
        // Homes keep their order, so working downwards moves entries only into finished slots.
        // The few at the very start that would move down wait until the end.
        let mut stragglers = Vec::new();
        let mut used = 0;
        for index in (0..old_len).rev() {
            if index % CHUNK == 0 {
                budget.poll()?;
            }
            let entry = std::mem::take(&mut self.entries[index]);
            if entry.is_live() {
                used += 1;
                if self.home(entry.key) < index {
                    stragglers.push(entry);
                } else {
                    self.place(entry);
                }
            }
        }
        stragglers.into_iter().for_each(|entry| self.place(entry));
        Ok(used)
    }

    fn collect(&mut self, budget: &Budget) -> Result<usize, Stopped> {
        let live = self.entries.iter().filter(|entry| entry.is_live());
        let mut sample: Vec<_> = live.take(SAMPLE).map(Entry::worth).collect();
        sample.sort_unstable();
        let median = sample.get(sample.len() / 2).copied().unwrap_or(0);
        let mut used = 0;
        for index in 0..self.entries.len() {
            if index % CHUNK == 0 {
                budget.poll()?;
            }
            let entry = std::mem::take(&mut self.entries[index]);
            if entry.is_live() && entry.worth() > median {
                used += 1;
                self.place(entry);
            }
        }
        Ok(used)
    }

    #[inline]
    fn place(&mut self, entry: Entry) {
        let home = self.home(entry.key);
        if let Some(slot) = self.entries[home..]
            .iter_mut()
            .find(|slot| slot.key == VACANT)
        {
            *slot = entry;
        }
    }
}
