//! The `celtis` command.

use tsurara_aux_games::celtis::Position;

use crate::duel::GtpCommand;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: GtpCommand,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.command.run::<Position>()
}
