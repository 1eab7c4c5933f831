//! A position as ASCII text for people.

use super::Position;
use crate::{Color, Kind, Square};

impl Position {
    /// The board, hands and freeze state on several lines of ASCII.
    pub fn diagram(&self) -> String {
        let mut text = self.player_line(Color::Gote);
        text += "  9  8  7  6  5  4  3  2  1\n";
        for (rank, letter) in (1..=9).zip('a'..) {
            for square in (1..=9).rev().filter_map(|file| Square::new(file, rank)) {
                text += &self
                    .piece_at(square)
                    .map_or("  .".into(), |piece| format!("{piece:>3}"));
            }
            text += &format!("  {letter}\n");
        }
        text + &self.player_line(Color::Sente)
    }

    fn player_line(&self, color: Color) -> String {
        let held: Vec<_> = Kind::IN_HAND
            .into_iter()
            .filter_map(|kind| match self.hand(color).count(kind) {
                0 => None,
                1 => Some(kind.letter().to_string()),
                count => Some(format!("{}{count}", kind.letter())),
            })
            .collect();
        let hand = if held.is_empty() {
            "-".into()
        } else {
            held.join(" ")
        };
        let mut line = format!("{color}: hand {hand}");
        if !self.is_ordinary() {
            line += &format!(", freezes {}", self.freezes()[color]);
        }
        if color == self.side {
            line += ", to move";
            if let Some(kind) = self.frozen() {
                line += &format!(", {kind} frozen");
            }
        }
        line + "\n"
    }
}
