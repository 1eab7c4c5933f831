//! A built-in bot as a program for other controllers.

use std::io::{self, BufRead, Write};
use std::time::Instant;

use super::{Dialect, result};
use crate::duel::text::{normalize, quote, read_line};
use crate::duel::{Bot, Game, Paint, Side};

const COMMANDS: [&str; 16] = [
    "all_legal",
    "clear_board",
    "cputime",
    "final_score",
    "genmove",
    "known_command",
    "list_commands",
    "name",
    "play",
    "protocol_version",
    "quit",
    "reg_genmove",
    "set_game",
    "showboard",
    "undo",
    "version",
];
const PASS: &str = "pass";

struct Server<R: Dialect> {
    game: Game<R>,
    bot: Bot<R>,
    seconds_thought: f64,
}

/// Answers commands about a game that begins at `start`, until `quit` or the end of `input`.
pub fn serve<R: Dialect>(
    start: R,
    bot: Bot<R>,
    input: &mut dyn BufRead,
    output: &mut dyn Write,
) -> io::Result<()> {
    let mut server = Server {
        game: Game::new(start),
        bot,
        seconds_thought: 0.0,
    };
    while let Some(line) = read_line(input)? {
        let line = normalize(line.split('#').next().unwrap_or_default());
        let mut words = line.split_whitespace().peekable();
        let id = words.next_if(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        let Some(command) = words.next() else {
            continue;
        };
        let id = id.unwrap_or_default();
        match server.obey(command, &words.collect::<Vec<_>>()) {
            Ok(text) => write!(output, "={id} {text}\n\n")?,
            Err(text) => write!(output, "?{id} {text}\n\n")?,
        }
        output.flush()?;
        if command == "quit" {
            break;
        }
    }
    Ok(())
}

impl<R: Dialect> Server<R> {
    fn obey(&mut self, command: &str, arguments: &[&str]) -> Result<String, String> {
        match (command, arguments) {
            ("protocol_version", []) => return Ok("2".to_owned()),
            ("name", []) => return Ok("Tsurara".to_owned()),
            ("version", []) => return Ok(env!("CARGO_PKG_VERSION").to_owned()),
            ("list_commands", []) => return Ok(COMMANDS.join("\n")),
            ("known_command", [name]) => return Ok(COMMANDS.contains(name).to_string()),
            ("cputime", []) => return Ok(format!("{:.3}", self.seconds_thought)),
            ("final_score", []) => return Ok(result(self.game.position())),
            ("showboard", []) => return Ok(self.board()),
            ("all_legal", [colour]) => return Ok(self.all_legal(side::<R>(colour)?)),
            ("genmove" | "reg_genmove", [colour]) => {
                return self.generate(command, side::<R>(colour)?);
            }
            ("play", [colour, mv @ ..]) => self.play(side::<R>(colour)?, &mv.join(" "))?,
            ("set_game", [_, ..]) => self.set_game(&arguments.join(" "))?,
            ("clear_board", []) => self.game.truncate(0),
            ("undo", []) if self.game.undo_where(|_| true) => {}
            ("undo", []) => return Err("cannot undo".to_owned()),
            ("quit", _) => {}
            _ if COMMANDS.contains(&command) => return Err("wrong number of arguments".to_owned()),
            _ => return Err("unknown command".to_owned()),
        }
        Ok(String::new())
    }

    /// An empty line would end the response.
    fn board(&self) -> String {
        let diagram = self
            .game
            .position()
            .diagram(self.game.last_move(), Paint::Plain);
        let lines = diagram.lines().filter(|line| !line.trim().is_empty());
        lines.map(|line| format!("\n{line}")).collect()
    }

    fn set_game(&mut self, name: &str) -> Result<(), String> {
        let present = self.game.positions()[0].clone();
        let others = R::RULE_SETS.iter().filter_map(|rules| R::start(rules));
        let start = ([present].into_iter().chain(others))
            .find(|start| start.gtp_name().eq_ignore_ascii_case(name))
            .ok_or_else(|| format!("unknown game {}", quote(name)))?;
        self.game = Game::new(start);
        Ok(())
    }

    fn placements(&self, side: Side) -> Vec<R::Move> {
        let position = self.game.position().with_turn(side);
        let able = position.filter(|position| position.forced_pass().is_none());
        able.map(|position| position.legal_moves())
            .unwrap_or_default()
    }

    fn all_legal(&self, side: Side) -> String {
        let moves: Vec<_> = self.placements(side).into_iter().map(R::gtp_move).collect();
        moves.join("\n")
    }

    /// The game with `side` to move, after the other's pass if that is forced.
    fn turn_of(&self, side: Side) -> Result<Game<R>, String> {
        let mut game = self.game.clone();
        if game.position().side_to_move() != side {
            let out_of_turn = || format!("it is the turn of {}", R::SIDES[(!side).index()]);
            game.play(game.position().forced_pass().ok_or_else(out_of_turn)?);
        }
        Ok(game)
    }

    fn play(&mut self, side: Side, text: &str) -> Result<(), String> {
        // Passes are implied, so one that is due changes nothing.
        if R::PASS_WORDS.contains(&text) && self.placements(side).is_empty() {
            return Ok(());
        }
        if self.game.position().outcome().is_some() {
            return Err("the game is over".to_owned());
        }
        let mut game = self.turn_of(side)?;
        game.play(
            game.position()
                .parse_move(text)
                .map_err(|error| error.to_string())?,
        );
        self.game = game;
        Ok(())
    }

    fn generate(&mut self, command: &str, side: Side) -> Result<String, String> {
        let position = self.game.position();
        let stuck = position.with_turn(side).is_some() && self.placements(side).is_empty();
        if stuck || position.outcome().is_some() {
            return Ok(PASS.to_owned());
        }
        let mut game = self.turn_of(side)?;
        let start = Instant::now();
        let mv = self.bot.choose(&game).ok_or("no move was found")?;
        self.seconds_thought += start.elapsed().as_secs_f64();
        if command == "genmove" {
            game.play(mv);
            self.game = game;
        }
        Ok(R::gtp_move(mv))
    }
}

fn side<R: Dialect>(colour: &str) -> Result<Side, String> {
    let names = [
        ["b", "black", "1", R::SIDES[0]],
        ["w", "white", "2", R::SIDES[1]],
    ];
    let is_named = |side: &Side| {
        names[side.index()]
            .iter()
            .any(|name| name.eq_ignore_ascii_case(colour))
    };
    (Side::BOTH.into_iter().find(is_named))
        .ok_or_else(|| format!("the colour {} is neither b nor w", quote(colour)))
}
