use std::fs;
use std::path::PathBuf;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use tempfile::TempDir;
use tsurara_engine::network::Network;
use tsurara_engine::network::training::{SCORE_ONE, Weights};
use tsurara_engine::{Color, Evaluation, Freezes, Game, Position};

use super::corpus::Corpus;
use super::data;
use super::schedule::Schedule;
use super::{Error, NETWORK_FILE, Site, Training, curve, descent, fit, model, prior};
use tsurara_arena::folder;
use tsurara_engine::search::Limits;
use tsurara_selfplay::samples::{Ply, SampleGame};
use tsurara_selfplay::{SelfPlay, extra};

fn play(games: u64, format: &'static str, freezes: &[Freezes]) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let mut job = folder::Job::new(folder.path().join("games"), games);
    job.extras.push(format);
    let mut settings = SelfPlay::new(Limits::nodes(30));
    settings.freezes = freezes.to_vec();
    settings.evaluation.file = Some(tsurara_usi::HANDWRITTEN.into());
    settings.run(&job, |_| ()).unwrap();
    (folder, job.folder)
}

pub(super) fn samples(games: u64) -> (TempDir, Vec<PathBuf>) {
    let freezes = [Freezes::NONE, Freezes { sente: 5, gote: 2 }];
    let (folder, path) = play(games, extra::SAMPLES, &freezes);
    (folder, vec![path])
}

#[test]
fn targets_run_from_the_scores_to_the_result() {
    let game: Game = "startpos moves 7g7f 3c3d 2g2f".parse().unwrap();
    let plies = game
        .turns()
        .iter()
        .map(|&turn| Ply {
            turn,
            score: Some(0),
        })
        .collect();
    let mut game = SampleGame {
        start: game.start().clone(),
        plies,
        winner: Some(Color::Sente),
    };
    assert_eq!(data::targets(&game, 0.0), [0.5, 0.5, 0.5]);
    assert_eq!(data::targets(&game, 0.5), [0.5625, 0.375, 0.75]);
    assert_eq!(data::targets(&game, 1.0), [1.0, 0.0, 1.0]);
    game.plies[1].score = None;
    assert_eq!(data::targets(&game, 0.5), [0.5, 0.5, 0.75]);
}

#[test]
fn a_pass_takes_each_position_once() {
    let (_folder, paths) = samples(6);
    let corpus = Corpus::open(&paths).unwrap();
    let schedule = Schedule::FOR_NEW;
    let (mut expected, mut found) = (Vec::new(), Vec::new());
    for entry in corpus.games().unwrap().map(Result::unwrap) {
        let mut targets = data::targets(&entry.game, schedule.lookahead).into_iter();
        entry.game.for_each(|position, ply| {
            let wanted = |_: &f32| !entry.is_held_out && data::is_quiet(position, ply);
            expected.extend(targets.next().filter(wanted));
        });
    }
    let take = |batch: &[data::Sample]| {
        found.extend(batch.iter().map(|sample| sample.target));
        Ok(())
    };
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    data::for_each_batch(&corpus, 4, &schedule, &mut rng, take).unwrap();
    expected.sort_by(f32::total_cmp);
    found.sort_by(f32::total_cmp);
    assert!(expected.len() > 50);
    assert_eq!(found, expected);
}

#[test]
fn only_whole_games_that_overflow_the_buffer_are_read_again() {
    assert_eq!(data::sweeps_for(100_000, 4_000), 1);
    assert_eq!(data::sweeps_for(1_000_000, 1_000_000), 1);
    assert_eq!(data::sweeps_for(1_000_000, 40_000), 4);
}

#[test]
fn files_of_two_formats_share_a_limited_validation() {
    let (_packed_folder, packed) = play(200, extra::PSV, &[Freezes::NONE]);
    let (_own_folder, own) = play(200, extra::SAMPLES, &[Freezes { sente: 9, gote: 9 }]);
    let corpus = Corpus::mixed(&[packed.join("samples.psv"), own]).unwrap();
    let ordinary = data::Sample::new(&Position::startpos(), 0.5).output;
    let packed_share = |samples: &[data::Sample]| {
        let packed = samples.iter().filter(|sample| sample.output == ordinary);
        packed.count() as f64 / samples.len() as f64
    };
    let all = data::validation(&corpus, 0.5, usize::MAX).unwrap();
    let half = data::validation(&corpus, 0.5, all.len() / 2).unwrap();
    assert!(half.len() < all.len());
    let shares = [packed_share(&all), packed_share(&half)];
    assert!((shares[0] - shares[1]).abs() < 0.1, "{shares:?}");
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    let (_folder, paths) = samples(2);
    let corpus = Corpus::open(&paths).unwrap();
    let batch = data::validation(&corpus, 0.9, usize::MAX).unwrap();
    let mut weights = model::first_weights(None, &Schedule::FOR_NEW).unwrap();
    let mut gradient = Weights::zero(weights.width).unwrap();
    model::add_gradient(&weights, &batch, &mut gradient);
    for (part, slopes) in descent::parts(&mut gradient).into_iter().enumerate() {
        let steepest = (0..slopes.len())
            .max_by(|&a, &b| slopes[a].abs().total_cmp(&slopes[b].abs()))
            .unwrap();
        let mut loss_after = |change: f32| {
            descent::parts(&mut weights)[part][steepest] += change;
            model::mean_loss(&weights, &batch) * batch.len() as f64
        };
        let measured = (loss_after(0.01) - loss_after(-0.02)) / 0.02;
        loss_after(0.01);
        let slope = f64::from(slopes[steepest]);
        assert!(
            slope != 0.0 && (measured / slope - 1.0).abs() < 0.05,
            "part {part}: {measured} against {slope}"
        );
    }
}

#[test]
fn training_learns_resumes_exactly_and_matches_the_engine() {
    let (folder, paths) = samples(40);
    let settings = Training {
        epochs: Some(3),
        batch_size: Some(256),
        ..Training::default()
    };
    let job = |name: &str| Site {
        threads: 2,
        ..Site::new(folder.path().join(name))
    };
    let network = |name: &str| fs::read(job(name).folder.join(NETWORK_FILE)).unwrap();
    let whole = fit(&paths, &settings, &job("whole"), |_| ()).unwrap();
    assert!(
        whole.epochs[2].training_loss < whole.epochs[0].training_loss * 0.8,
        "{whole:?}"
    );

    let broken = job("broken");
    let stopped = fit(&paths, &settings, &broken, |progress| {
        if progress.done > progress.positions {
            broken.stop.stop();
            assert!(matches!(
                fit(&paths, &settings, &job("broken"), |_| ()),
                Err(Error::Files(tsurara_files::Error::InUse(_)))
            ));
        }
    });
    assert!(matches!(stopped, Err(Error::Interrupted)));
    let other = Training {
        seed: 1,
        ..settings.clone()
    };
    assert!(matches!(
        fit(&paths, &other, &job("broken"), |_| ()),
        Err(Error::Refused(..))
    ));
    // What is left open is taken from the checkpoint.
    fit(&paths, &Training::default(), &job("broken"), |progress| {
        assert!(!progress.epochs.is_empty())
    })
    .unwrap();
    assert!(network("broken") == network("whole"));

    let network = Network::from_bytes(&network("whole")).unwrap();
    // The engine drops the finest bits of each sum, so these weights have none.
    let mut weights = Weights::from(&network);
    for weight in &mut weights.rows {
        *weight = (*weight * 255.0).round() / 255.0;
    }
    let network = weights.quantise();
    let mut compared = 0;
    for entry in Corpus::open(&paths).unwrap().games().unwrap() {
        entry.unwrap().game.for_each(|position, _| {
            let predicted =
                model::predict(&weights, &data::Sample::new(position, 0.0), &mut [0.0; 256])
                    * SCORE_ONE;
            assert!(
                (network.evaluate(position) as f32 - predicted).abs() < 2.5,
                "{position}"
            );
            compared += 1;
        });
    }
    assert!(compared > 1000);
}

#[test]
fn a_run_resumes_when_the_built_in_network_has_changed() {
    let (folder, paths) = samples(2);
    let site = Site::new(folder.path().join("net"));
    let from = |start| {
        let training = Training {
            start,
            ..Training::default()
        };
        fit(&paths, &training, &site, |_| ()).map(|progress| progress.epochs)
    };
    let blank = |width| Some(Weights::zero(width).unwrap().quantise().into());
    let epochs = from(blank(128)).unwrap();
    assert_eq!(from(Evaluation::BuiltIn.network()).unwrap(), epochs);
    assert!(matches!(from(blank(256)), Err(Error::Refused(..))));
}

#[test]
fn the_prior_predicts_moves_that_it_has_not_seen() {
    let (_folder, paths) = samples(40);
    let fitted = prior::fit(&paths).unwrap();
    assert!(
        fitted.moves > 500 && fitted.loss < 0.9 * fitted.uniform_loss,
        "{} {}",
        fitted.loss,
        fitted.uniform_loss
    );
    assert!(fitted.bytes.starts_with(b"TSRPRIO\x01"));
}

#[test]
fn the_curve_recovers_a_known_scale() {
    let mut tally = curve::Tally::new();
    assert!(tally.fit().is_none());
    for score in (-5000..5000_i16).step_by(50) {
        tally.add(score, 1.0 / (1.0 + (-f64::from(score) / 730.0).exp()));
    }
    assert!((tally.fit().unwrap().scale - 730.0).abs() < 0.01);
}

#[test]
fn the_defaults_follow_the_start_and_the_data_and_then_the_checkpoint() {
    let pace = |training: &Training, resumed, positions| {
        let schedule = training.schedule(resumed, positions).unwrap();
        (schedule.epochs, schedule.learning_rate)
    };
    let (few, many) = (1_000_000, 5_000_000);
    let mut training = Training::default();
    assert_eq!(pace(&training, None, many), (4, 0.002));
    training.start = Evaluation::BuiltIn.network();
    assert_eq!(pace(&training, None, few), (1, 0.0001));
    assert_eq!(pace(&training, None, many), (2, 0.0004));
    training.epochs = Some(3);
    assert_eq!(pace(&training, Some(Schedule::FOR_NEW), many), (3, 0.002));
}

#[test]
fn files_of_different_formats_are_read_side_by_side() {
    let folder = tempfile::tempdir().unwrap();
    let play = |name: &str, freezes: Freezes, output| {
        let mut job = folder::Job::new(folder.path().join(name), 20);
        job.extras.push(output);
        let mut settings = SelfPlay::new(Limits::nodes(30));
        settings.freezes = vec![freezes];
        settings.run(&job, |_| ()).unwrap();
        job.folder
    };
    let ours = play("ours", Freezes::STANDARD, extra::SAMPLES);
    let packed = play("packed", Freezes::NONE, extra::PSV).join("samples.psv");
    let corpus = Corpus::mixed(&[ours, packed]).unwrap();
    let entries = corpus.games().unwrap().map(Result::unwrap);
    let is_packed: Vec<_> = entries
        .map(|entry| entry.game.start.is_ordinary())
        .collect();
    let early = is_packed[..20].iter().filter(|&&packed| packed).count();
    assert!((5..=15).contains(&early), "{is_packed:?}");
}

#[test]
fn a_new_run_replaces_no_file_of_a_persons() {
    let (folder, paths) = samples(2);
    for name in [
        NETWORK_FILE,
        super::PLOT_FILE,
        super::generations::BEST_FILE,
    ] {
        let site = Site::new(folder.path().join(format!("with-{name}")));
        let path = site.folder.join(name);
        fs::create_dir(&site.folder).unwrap();
        fs::write(&path, "mine").unwrap();
        let refusal = match name {
            super::generations::BEST_FILE => super::generations::Loop::new("unused")
                .run(&site, |_| ())
                .err(),
            _ => fit(&paths, &Training::default(), &site, |_| ()).err(),
        };
        let is_foreign = matches!(
            refusal,
            Some(Error::Files(tsurara_files::Error::Foreign(_)))
        );
        assert!(is_foreign, "{name}: {refusal:?}");
        assert_eq!(fs::read(path).unwrap(), b"mine");
    }
}
