use std::ops::RangeInclusive;

use tsurara_engine::perft::{Leaves, perft};

const QUICK: u64 = 600_000_000;

fn check(table: &str, sizes: RangeInclusive<u64>, leaves: Leaves) -> usize {
    let mut checked = 0;
    for row in table.lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        let expected = fields[2].parse().unwrap();
        if sizes.contains(&expected) {
            let count = perft(
                &fields[0].parse().unwrap(),
                fields[1].parse().unwrap(),
                leaves,
            );
            assert_eq!(count, expected, "{row}");
            checked += 1;
        }
    }
    checked
}

#[test]
fn ordinary_counts() {
    assert_eq!(
        check(
            include_str!("../data/perft.tsv"),
            0..=QUICK,
            Leaves::Counted
        ),
        13
    );
    assert_eq!(
        check(
            include_str!("../data/perft.tsv"),
            0..=QUICK / 10,
            Leaves::Listed
        ),
        11
    );
}

#[test]
#[ignore = "15 billion leaves take about a minute"]
fn the_deepest_ordinary_count() {
    assert_eq!(
        check(
            include_str!("../data/perft.tsv"),
            QUICK..=u64::MAX,
            Leaves::Counted
        ),
        1
    );
}

#[test]
fn freeze_counts() {
    for leaves in [Leaves::Counted, Leaves::Listed] {
        assert_eq!(
            check(
                include_str!("../data/freeze-perft.tsv"),
                0..=u64::MAX,
                leaves
            ),
            389
        );
    }
}
