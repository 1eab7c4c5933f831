//! The `quoridor` command.

mod network;

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use clap::error::ErrorKind;
use tsurara_aux_games::duel::AfterWin;
use tsurara_aux_games::quoridor::{self, Position};

use crate::duel::{BotArgs, ColourArg, JudgeArgs, PerftArgs, Shared, with_console};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Shared(Shared),
    /// Speak the bot protocol on stdin and stdout
    #[command(
        after_help = "The kinds of bot are bot, negascout, negascout-deterministic, \
                            negascout-fast, negascout-fast-deterministic and random."
    )]
    Bot(BotArgs),
    /// Play two programs or built-in bots against each other, or referee over named pipes
    Judge {
        /// Two players, each a built-in bot such as bot:time=0.5 or a command line in quotes; or
        /// four named pipes, OUT1 IN1 OUT2 IN2
        #[arg(num_args = 2..=4, required = true, value_name = "PLAYER", action = clap::ArgAction::Set)]
        players: Vec<String>,
        /// Stay after a win, and wait for the loser's UNDO
        #[arg(short, long)]
        stay: bool,
        #[command(flatten)]
        judge: JudgeArgs,
    },
    /// Play at the terminal under a judge, through two named pipes
    #[command(alias = "interactive")]
    Human {
        /// The pipe that brings the judge's positions
        input: PathBuf,
        /// The pipe that takes your moves
        output: PathBuf,
        #[command(flatten)]
        colour: ColourArg,
    },
    /// Be the judge server of one game over TCP
    Serve(network::ServeArgs),
    /// Connect a program or a built-in bot to a judge server
    Bridge(network::BridgeArgs),
    /// Count the lines of play to a depth
    Perft {
        #[command(flatten)]
        perft: PerftArgs,
        /// Count from these 70 numbers of the bot protocol
        #[arg(long, value_name = "NUMBERS", conflicts_with = "record")]
        state: Option<String>,
    },
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Shared(command) => command.run::<Position>(),
        Command::Bot(bot) => {
            let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
            Ok(quoridor::serve_bot(bot.build()?, &mut input, &mut output)?)
        }
        Command::Judge {
            players,
            stay,
            mut judge,
        } => {
            judge.after_win = if stay {
                AfterWin::Stay
            } else {
                AfterWin::Leave
            };
            referee(&players, &judge)
        }
        Command::Human {
            input,
            output,
            colour,
        } => Ok(with_console(&colour, |console| {
            quoridor::serve_person(console, &input, &output)
        })?),
        Command::Serve(args) => args.run(),
        Command::Bridge(args) => args.run(),
        Command::Perft { perft, state } => {
            let start = state.as_deref().map(Position::from_state).transpose();
            perft.run(start.context("cannot read --state")?.unwrap_or_default())
        }
    }
}

fn referee(players: &[String], judge: &JudgeArgs) -> Result<()> {
    match players {
        [first, second] => judge.run::<Position>([first, second]),
        [out1, in1, out2, in2] => {
            ensure!(judge.games == 1, "named pipes carry only one game");
            judge.referee.host(judge.start()?, judge.after_win, || {
                let players = quoridor::piped_players([out1, in1, out2, in2].map(Path::new))?;
                Ok(([out1.clone(), out2.clone()], players))
            })
        }
        _ => {
            let problem = "give two players or four named pipes\n";
            clap::Error::raw(ErrorKind::WrongNumberOfValues, problem).exit()
        }
    }
}
