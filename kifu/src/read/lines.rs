//! The numbered lines of a text, whatever ends them.

pub(super) struct Lines<'a> {
    rest: &'a str,
    number: usize,
}

/// The lines come with their numbers, from 1, and without their indentation.
pub(super) fn lines(text: &str) -> Lines<'_> {
    Lines {
        rest: text,
        number: 0,
    }
}

impl<'a> Lines<'a> {
    /// The text from the start of the next line.
    #[inline(always)]
    pub(super) fn rest(&self) -> &'a [u8] {
        self.rest.as_bytes()
    }

    /// If the next line has a line break at `length`, moves past it and returns its number.
    #[inline(always)]
    pub(super) fn skip_if_length(&mut self, length: usize) -> Option<usize> {
        let ending = match self.rest().get(length..)? {
            [b'\r', b'\n', ..] => 2,
            [b'\n' | b'\r', ..] => 1,
            _ => return None,
        };
        self.rest = &self.rest[length + ending..];
        self.number += 1;
        Some(self.number)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = (usize, &'a str);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let first = *self.rest().first()?;
        let length = memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest.len());
        let line = &self.rest[..length];
        if self.skip_if_length(length).is_none() {
            (self.rest, self.number) = ("", self.number + 1);
        }
        if first.is_ascii_graphic() {
            return Some((self.number, line));
        }
        let invisible = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
        Some((
            self.number,
            line.trim_ascii_start().trim_start_matches(invisible),
        ))
    }
}
