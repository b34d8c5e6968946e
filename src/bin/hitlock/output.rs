//! Standard output and standard error, and text that is fit for a terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
pub use hitlock::text::{is_unprintable, printable};
use hitlock::{Fx, Vec2};

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// Buffered standard output. Once its reader has gone it drops what is written, so that a command
/// can still finish its checks and give their exit code.
pub struct Out {
    stream: BufWriter<Box<dyn Write>>,
    has_colour: bool,
    is_closed: bool,
    /// Whether JSON has its ids as strings.
    pub quotes_ids: bool,
}

impl Out {
    pub fn new(quotes_ids: bool) -> Self {
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let stream: Box<dyn Write> =
            if has_colour { Box::new(anstream::stdout()) } else { Box::new(io::stdout()) };
        Self { stream: BufWriter::new(stream), has_colour, is_closed: false, quotes_ids }
    }

    /// Whether nobody reads it any more, as after `| head`.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Writes a line, in a style if there is colour, with its control characters escaped.
    pub fn line(&mut self, style: Style, text: impl Display) -> io::Result<()> {
        let style = if self.has_colour { style } else { PLAIN };
        writeln!(self, "{style}{}{style:#}", printable(&text.to_string()))
    }

    fn attempt(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        if self.is_closed {
            return Ok(());
        }
        let result = write(&mut self.stream);
        self.is_closed = result.as_ref().is_err_and(|e| e.kind() == io::ErrorKind::BrokenPipe);
        if self.is_closed { Ok(()) } else { result }
    }
}

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|stream| stream.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|stream| stream.flush())
    }
}

/// Writes `label: text` to standard error. If that fails, there is nowhere left to say so.
pub fn message(style: Style, label: &str, text: &str) {
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", printable(text));
}

pub fn warn(text: impl Display) {
    message(WARNING, "warning", &text.to_string());
}

/// Up to three decimals, or all of them if that would show zero.
pub fn brief(number: Fx) -> String {
    match format!("{number:.3}").trim_end_matches('0').trim_end_matches('.') {
        "0" | "-0" => number.to_string(),
        rounded => rounded.into(),
    }
}

/// `tick 3`, or `ticks 3 to 5`.
pub fn tick_range((first, last): (u64, u64)) -> String {
    if first == last { format!("tick {first}") } else { format!("ticks {first} to {last}") }
}

pub fn brief_point(point: Vec2) -> String {
    format!("({}, {})", brief(point.x), brief(point.y))
}

/// `1 tick`, `2 ticks`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few of some items, as `a, b, 5 more`. `None` if there are none.
pub fn listed(
    mut items: impl Iterator<Item = String>,
    most: usize,
    separator: &str,
) -> Option<String> {
    let mut shown: Vec<_> = items.by_ref().take(most).collect();
    shown.extend(Some(items.count()).filter(|&rest| rest > 0).map(|rest| format!("{rest} more")));
    (!shown.is_empty()).then(|| shown.join(separator))
}
