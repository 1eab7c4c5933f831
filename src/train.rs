//! `tsurara train`: fits networks, and runs the loop of self-play, training and gating.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tsurara_arena::folder::Shard;
use tsurara_engine::Evaluation;
use tsurara_files::{Job, Output};
use tsurara_selfplay::samples::file_at;
use tsurara_training::network::generations::{
    BEST_FILE, Contest, End, Event, Generation, Loop, Trial,
};
use tsurara_training::network::prior::{self, Fitted};
use tsurara_training::network::refine;
use tsurara_training::network::{self as train, Site, Training, curve};
use tsurara_usi::load_evaluation;

use crate::output::{print_json, progress_bar};
use crate::selfplay::values;
use tsurara_arena::{cores, stop_on_ctrl_c};

#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    after_help = "Example:\n  tsurara selfplay --games 20000 --nodes 1500 --freezes 0,3 --samples --out games\n  \
                  tsurara train games --out net\n\nGive the same command again to resume."
)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Self-play folders, or files of samples
    #[arg(required = true)]
    samples: Vec<PathBuf>,
    #[command(flatten)]
    training: TrainingArgs,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Repeat self-play, training and a gating match, generation after generation
    Loop(LoopArgs),
    /// Fit the prior, by which the search orders its moves
    Prior {
        /// Self-play folders, or files of samples
        #[arg(required = true)]
        samples: Vec<PathBuf>,
        /// Instead go on from the built-in prior, by searching up to N of the samples' positions
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
        refine: Option<u64>,
        /// The file to write
        #[arg(long, short, value_name = "FILE")]
        out: PathBuf,
        /// Replace the file even if it is someone else's work
        #[arg(long)]
        force: bool,
        /// Report as JSON
        #[arg(long)]
        json: bool,
    },
    /// Fit the curves that turn scores into win rates
    Curve {
        /// Self-play folders, or files of samples
        #[arg(required = true)]
        samples: Vec<PathBuf>,
        /// Report as JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(clap::Args)]
struct TrainingArgs {
    /// The folder to write, or to resume
    #[arg(long, short, value_name = "DIR", required = true)]
    out: Option<PathBuf>,
    /// A network to go on from; `handwritten` starts a new one [default: the built-in network]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Lanes in each view of a new network, a multiple of 128 [default: 128]
    #[arg(long, value_name = "N", requires = "from")]
    width: Option<usize>,
    /// Passes over the samples [default: 1; 2 from 4 million positions; 4 for a new network]
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,
    /// Positions in each step [default: 4096, or 2048 for a new network]
    #[arg(long, value_name = "N")]
    batch_size: Option<usize>,
    /// The first learning rate; it falls along a cosine [default: 0.0001; 0.0004 from 4 million positions; 0.002 for a new network]
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f32>,
    /// How fast weights shrink, relative to the learning rate; fewer samples need more [default: 0.7; 0.3 from 4 million positions; 1 for a new network]
    #[arg(long, value_name = "RATE")]
    weight_decay: Option<f32>,
    /// From 0, to learn each position's own score, to 1, to learn the game's result [default: 0.78, or 0.85 for a new network]
    #[arg(long, value_name = "SHARE")]
    lookahead: Option<f32>,
    /// Picks the first weights, the order of positions and the loop's openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Threads [default: one for each core]
    #[arg(long, short = 'j', value_name = "N", value_parser = values::threads)]
    threads: Option<usize>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

fn loop_defaults() -> Loop {
    Loop::new(PathBuf::new())
}

#[derive(clap::Args)]
struct LoopArgs {
    /// The last generation
    #[arg(long, value_name = "N", default_value_t = loop_defaults().generations)]
    generations: u32,
    /// Self-play games in each generation
    #[arg(long, value_name = "N", value_parser = values::count, default_value_t = loop_defaults().games)]
    games: u64,
    /// Nodes a move in self-play
    #[arg(long, value_name = "N", value_parser = values::count, default_value_t = loop_defaults().nodes)]
    nodes: u64,
    /// How many of the latest generations' games each network learns from; each failed gate in a row adds one
    #[arg(long, value_name = "N", default_value_t = loop_defaults().window)]
    window: usize,
    /// Games in each half of a gate, ordinary and Freeze
    #[arg(long, value_name = "N", value_parser = values::count, default_value_t = loop_defaults().gate.games)]
    gate_games: u64,
    /// Nodes a move in a gate
    #[arg(long, value_name = "N", value_parser = values::count, default_value_t = loop_defaults().gate.nodes)]
    gate_nodes: u64,
    /// Generations from one check in long searches to the next
    #[arg(long, value_name = "N", default_value_t = loop_defaults().check_every)]
    check_every: u32,
    /// Games in each half of a check
    #[arg(long, value_name = "N", value_parser = values::count, default_value_t = loop_defaults().check.games)]
    check_games: u64,
    /// Nodes a move in a check
    #[arg(long, value_name = "N", value_parser = values::count, default_value_t = loop_defaults().check.nodes)]
    check_nodes: u64,
    /// Play part I of N of the games, in a folder that all parts share; part 1 also trains and gates
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    #[command(flatten)]
    training: TrainingArgs,
}

impl TrainingArgs {
    fn training(&self) -> Result<Training> {
        let from = self
            .from
            .as_deref()
            .map(load_evaluation)
            .transpose()?
            .unwrap_or_default();
        ensure!(
            !matches!(from, Evaluation::Classic(_)),
            "an nn.bin cannot be trained further"
        );
        Ok(Training {
            start: from.network(),
            width: self.width,
            epochs: self.epochs,
            batch_size: self.batch_size,
            learning_rate: self.learning_rate,
            weight_decay: self.weight_decay,
            lookahead: self.lookahead,
            seed: self.seed,
        })
    }

    fn site(&self) -> Result<Site> {
        let mut site = Site::new(self.out.as_ref().context("--out is required")?);
        (site.threads, site.stop) = (self.threads.unwrap_or_else(cores), stop_on_ctrl_c()?);
        Ok(site)
    }
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        None => fit(&args.samples, &args.training),
        Some(Command::Loop(args)) => run_loop(&args),
        Some(Command::Prior {
            samples,
            refine,
            out,
            force,
            json,
        }) => {
            let job = Job::new("train prior").inputs(samples.iter().map(|path| file_at(path)));
            let output = Output::claim(&out, &job, force)?;
            match refine {
                None => fit_prior(&samples, output, json),
                Some(searches) => refine_prior(&samples, searches, output, json),
            }
        }
        Some(Command::Curve { samples, json }) => {
            let curves = curve::fit(&samples)?;
            if json {
                return print_json(&curves);
            }
            for (name, curve) in [("ordinary", curves.ordinary), ("freeze", curves.freeze)] {
                let text = curve.map_or("no positions".into(), |curve| {
                    format!(
                        "scale {:.0} from {} positions",
                        curve.scale, curve.positions
                    )
                });
                writeln!(io::stdout(), "{name}: {text}")?;
            }
            Ok(())
        }
    }
}

fn fit(samples: &[PathBuf], args: &TrainingArgs) -> Result<()> {
    let (training, site, bar) = (args.training()?, args.site()?, progress_bar(0));
    let outcome = train::fit(samples, &training, &site, |progress| {
        bar.set_length(progress.total);
        bar.set_position(progress.done);
        if let Some(epoch) = progress.epochs.last() {
            bar.set_message(format!("validation loss {:.5}", epoch.validation_loss));
        }
    });
    bar.finish_and_clear();
    let progress = outcome?;
    if args.json {
        return print_json(&progress);
    }
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "{} positions an epoch\nepoch  training  validation",
        progress.positions
    )?;
    for (number, epoch) in (1..).zip(&progress.epochs) {
        writeln!(
            out,
            "{number:5}  {:8.5}  {:10.5}",
            epoch.training_loss, epoch.validation_loss
        )?;
    }
    Ok(writeln!(
        out,
        "{}",
        site.folder.join(train::NETWORK_FILE).display()
    )?)
}

fn refine_prior(samples: &[PathBuf], searches: u64, output: Output, json: bool) -> Result<()> {
    let refined = refine::refine(samples, searches)?;
    output.write(&refined.bytes)?;
    if json {
        return print_json(&refined);
    }
    Ok(writeln!(
        io::stdout(),
        "{} searches tried {} moves, of which {} refuted their nodes",
        refined.searches,
        refined.moves,
        refined.refutations
    )?)
}

fn fit_prior(samples: &[PathBuf], output: Output, json: bool) -> Result<()> {
    let fitted = prior::fit(samples)?;
    output.write(&fitted.bytes)?;
    if json {
        return print_json(&fitted);
    }
    let Fitted {
        moves,
        loss,
        uniform_loss,
        ..
    } = fitted;
    Ok(writeln!(
        io::stdout(),
        "{moves} moves: loss {loss:.3}, against {uniform_loss:.3} for a blind guess"
    )?)
}

fn describe(generation: &Generation) -> String {
    let scores = |contest: Contest| {
        let [ordinary, freeze] =
            [contest.ordinary, contest.freeze].map(|score| score.map(|share| 100.0 * share));
        format!("ordinary {ordinary:.1}%, freeze {freeze:.1}%")
    };
    let verdict = if generation.accepted {
        "accepted"
    } else {
        "rejected"
    };
    let check = generation.check.map_or_else(String::new, |check| {
        let verdict = if check.is_loss() { "withdrawn" } else { "kept" };
        format!("\nlong searches: {}, {verdict}", scores(check))
    });
    format!(
        "generation {}: {}, {verdict}{check}",
        generation.number,
        scores(generation.gate)
    )
}

/// Becomes the rebuilt `program`, with the same arguments.
fn start_again(program: &Path) -> Result<()> {
    let mut command = std::process::Command::new(program);
    command.args(std::env::args_os().skip(1));
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut command).into());
    #[cfg(not(unix))]
    std::process::exit(command.status()?.code().unwrap_or(1))
}

fn run_loop(args: &LoopArgs) -> Result<()> {
    let plan = Loop {
        program: std::env::current_exe()?,
        generations: args.generations,
        games: args.games,
        nodes: args.nodes,
        window: args.window,
        gate: Trial {
            games: args.gate_games,
            nodes: args.gate_nodes,
        },
        check: Trial {
            games: args.check_games,
            nodes: args.check_nodes,
        },
        check_every: args.check_every,
        shard: args.shard,
        training: args.training.training()?,
    };
    let (site, bar) = (args.training.site()?, progress_bar(0));
    let end = plan.run(&site, |event| match event {
        Event::Working { stage, done, total } => {
            if done < bar.position() {
                bar.reset();
            }
            bar.set_message(stage);
            bar.set_length(total);
            bar.set_position(done);
        }
        Event::Finished(_) if args.training.json => {}
        // A closed pipe is no reason to give up hours of work.
        Event::Finished(generation) => {
            drop(bar.suspend(|| writeln!(io::stdout(), "{}", describe(generation))));
        }
    });
    bar.finish_and_clear();
    let best = site.folder.join(BEST_FILE);
    match end? {
        End::Rebuilt => start_again(&plan.program),
        End::Done(generations) if args.training.json => print_json(&generations),
        End::Done(_) if best.exists() => Ok(writeln!(io::stdout(), "{}", best.display())?),
        End::Done(_) => Ok(()),
    }
}
