//! Reading several files of samples as one stream of games.

use std::fs::File;
use std::io::{Read, Take};
use std::path::PathBuf;

use tsurara_selfplay::samples::{self, Reader, SampleGame};

use super::Error;

/// One game in this many is held out.
const VALIDATION_EVERY: u64 = 32;

/// A file of samples, as long as it was when training began. Self-play may still be adding to it.
struct Source {
    path: PathBuf,
    length: u64,
    /// Known once measured. The length is a poor guide, as formats differ tenfold in a ply's bytes.
    plies: Option<u64>,
}

/// A game of the corpus.
pub(super) struct Entry {
    pub(super) game: SampleGame,
    pub(super) is_held_out: bool,
    /// The number of its source.
    source: usize,
}

/// A source that is being read.
struct Stream<'a> {
    number: usize,
    source: &'a Source,
    games: Reader<Take<File>>,
    read: u64,
    share_read: f64,
}

impl Stream<'_> {
    fn next(&mut self) -> Option<Result<Entry, Error>> {
        self.read += 1;
        match self.games.next()? {
            Ok(game) => {
                let size = self.source.plies.unwrap_or(self.source.length).max(1);
                self.share_read += game.plies.len() as f64 / size as f64;
                Some(Ok(Entry {
                    game,
                    is_held_out: self.read % VALIDATION_EVERY == 1,
                    source: self.number,
                }))
            }
            Err(samples::Error::Truncated(_)) => None,
            Err(error) => Some(Err(Error::Samples(self.source.path.clone(), error))),
        }
    }
}

/// The games that are still to be read, each from the source that is furthest behind.
pub(super) struct Games<'a>(Vec<Stream<'a>>);

impl Iterator for Games<'_> {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let streams = &mut self.0;
        loop {
            let index = (0..streams.len())
                .min_by(|&a, &b| streams[a].share_read.total_cmp(&streams[b].share_read))?;
            match streams[index].next() {
                None => drop(streams.remove(index)),
                entry => return entry,
            }
        }
    }
}

/// Files of samples, read side by side.
pub(super) struct Corpus {
    sources: Vec<Source>,
}

impl Corpus {
    pub(super) fn open(paths: &[PathBuf]) -> Result<Self, Error> {
        let source = |path: &PathBuf| {
            let path = samples::file_at(path);
            let length = path
                .metadata()
                .map_err(|error| Error::Io(path.clone(), error))?
                .len();
            Ok(Source {
                path,
                length,
                plies: None,
            })
        };
        Ok(Self {
            sources: paths.iter().map(source).collect::<Result<_, Error>>()?,
        })
    }

    /// Opens the files and measures them.
    pub(super) fn mixed(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut corpus = Self::open(paths)?;
        corpus.measure(|_| ())?;
        Ok(corpus)
    }

    pub(super) fn lengths(&self) -> Vec<u64> {
        self.sources.iter().map(|source| source.length).collect()
    }

    /// Ignores what has been added to the files since they had these lengths.
    pub(super) fn limit_to(&mut self, lengths: &[u64]) {
        self.sources
            .iter_mut()
            .zip(lengths)
            .for_each(|(source, &length)| source.length = length);
    }

    /// Every game. The files take turns in proportion to their sizes, so that each stretch of
    /// training sees them all.
    pub(super) fn games(&self) -> Result<Games<'_>, Error> {
        let mut streams = Vec::new();
        for (number, source) in self.sources.iter().enumerate() {
            let file =
                File::open(&source.path).map_err(|error| Error::Io(source.path.clone(), error))?;
            streams.push(Stream {
                number,
                source,
                games: Reader::for_file(&source.path, file.take(source.length)),
                read: 0,
                share_read: 0.0,
            });
        }
        Ok(Games(streams))
    }

    /// Shows `visit` every game, and counts each file's plies, by which later passes mix them evenly.
    pub(super) fn measure(&mut self, mut visit: impl FnMut(&Entry)) -> Result<(), Error> {
        let mut plies = vec![0; self.sources.len()];
        for entry in self.games()? {
            let entry = entry?;
            visit(&entry);
            plies[entry.source] += entry.game.plies.len() as u64;
        }
        for (source, plies) in self.sources.iter_mut().zip(plies) {
            source.plies = Some(plies);
        }
        Ok(())
    }
}
