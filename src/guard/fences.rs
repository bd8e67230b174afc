//! Code fences. They are looked for only when a verdict hangs on them, and no line is read twice.

#[derive(Default)]
pub struct Fences {
    read: usize,
    line_start: usize,
    /// The mark and width of the fence that is open.
    open: Option<(u8, usize)>,
    /// Where the last fence closed.
    closed: usize,
}

impl Fences {
    /// Whether `text`, which only grows from call to call, is in a fence anywhere from `start` on.
    pub fn cover(&mut self, text: &str, start: usize) -> bool {
        let from = std::mem::replace(&mut self.read, text.len());
        for (offset, _) in text[from..].match_indices('\n') {
            let start = std::mem::replace(&mut self.line_start, from + offset + 1);
            self.take(text.as_bytes()[start..from + offset].trim_ascii());
        }
        self.open.is_some() || self.closed > start
    }

    fn take(&mut self, line: &[u8]) {
        // An opening fence may follow a list marker or a lead-in, so it is found from the right.
        let is_info = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+#-_".contains(byte);
        let bare = &line[..line.len() - line.iter().rev().take_while(is_info).count()];
        let fence = width(line.iter()).or_else(|| width(bare.iter().rev()));
        let Some((mark, width)) = fence else { return };
        let marks = line.iter().filter(|&&byte| byte == mark).count();
        match self.open {
            Some((open, least)) if open == mark && width >= least && line.ends_with(&[mark]) => {
                (self.open, self.closed) = (None, self.line_start);
            }
            None if marks == width && (mark == b'`' || line[0] == mark) => {
                self.open = Some((mark, width));
            }
            _ => {}
        }
    }
}

fn width<'a>(mut bytes: impl Iterator<Item = &'a u8>) -> Option<(u8, usize)> {
    let mark = *bytes.next().filter(|byte| matches!(byte, b'`' | b'~'))?;
    let width = 1 + bytes.take_while(|&&byte| byte == mark).count();
    (width >= 3).then_some((mark, width))
}
