//! One HTTP exchange on a socket, with limits on its size and time.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

/// Browsers send the cookies of every other program on this host too.
const MOST_HEAD_BYTES: usize = 32 << 10;
const MOST_HEADERS: usize = 64;
const MOST_BODY_BYTES: usize = 1 << 20;
const PATIENCE: Duration = Duration::from_secs(10);

const FIXED_HEADERS: &str = "Connection: close\r\n\
    Cache-Control: no-store\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'\r\n";

#[derive(Clone, Copy)]
pub enum Status {
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    NotFound = 404,
    MethodNotAllowed = 405,
    Timeout = 408,
    Conflict = 409,
    LengthRequired = 411,
    BodyTooLarge = 413,
    WrongType = 415,
    Refused = 422,
    HeadTooLarge = 431,
}

pub struct Response {
    status: Status,
    media_type: &'static str,
    body: Cow<'static, str>,
    /// The methods that would not have been refused.
    allowed: Option<&'static str>,
}

impl Response {
    pub fn ok(media_type: &'static str, body: impl Into<Cow<'static, str>>) -> Self {
        Self { media_type, ..Status::Ok.because(body) }
    }

    pub fn allowing(methods: &'static str) -> Self {
        Self {
            allowed: Some(methods),
            ..Status::MethodNotAllowed.because(format!("use {methods}"))
        }
    }
}

impl Status {
    pub fn because(self, why: impl Into<Cow<'static, str>>) -> Response {
        Response { status: self, media_type: "text/plain", body: why.into(), allowed: None }
    }
}

/// A request without its body.
pub struct Head {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
}

impl Head {
    /// A header that is given twice is refused, lest a check see another value than its user.
    pub fn header(&self, name: &str) -> Result<Option<&str>, Response> {
        let mut found = self.headers.iter().filter(|(own, _)| own.eq_ignore_ascii_case(name));
        match (found.next(), found.next()) {
            (first, None) => Ok(first.map(|(_, value)| value.as_str())),
            _ => Err(Status::BadRequest.because(format!("{name} is given twice"))),
        }
    }
}

pub struct Exchange {
    stream: TcpStream,
    /// What has been read, but not yet used.
    buffer: Vec<u8>,
    deadline: Instant,
    /// Unless the request is a HEAD.
    wants_body: bool,
}

impl Exchange {
    pub fn new(stream: TcpStream) -> Self {
        Self { stream, buffer: Vec::new(), deadline: Instant::now() + PATIENCE, wants_body: true }
    }

    /// `None` if nothing came: browsers open connections ahead of need.
    pub fn head(&mut self) -> Result<Option<Head>, Response> {
        if self.read_more().is_err() {
            return Ok(None);
        }
        loop {
            if let Some((head, length)) = parse(&self.buffer)? {
                self.buffer.drain(..length);
                self.wants_body = head.method != "HEAD";
                return Ok(Some(head));
            }
            self.read_more()?;
        }
    }

    pub fn body(&mut self, head: &Head) -> Result<&[u8], Response> {
        let (Some(length), None) =
            (head.header("Content-Length")?, head.header("Transfer-Encoding")?)
        else {
            return Err(Status::LengthRequired.because("a body needs a Content-Length"));
        };
        let length = length.parse().ok().filter(|&length| length <= MOST_BODY_BYTES);
        let length = length
            .ok_or_else(|| Status::BodyTooLarge.because("a request may have 1 MiB at most"))?;
        while self.buffer.len() < length {
            self.read_more()?;
        }
        Ok(&self.buffer[..length])
    }

    pub fn respond(mut self, response: &Response) -> io::Result<()> {
        let Response { status, media_type, body, allowed } = response;
        let allow = allowed.map(|methods| format!("Allow: {methods}\r\n")).unwrap_or_default();
        let head = format!(
            "HTTP/1.1 {} \r\nContent-Type: {media_type}; charset=utf-8\r\nContent-Length: {}\r\n{allow}{FIXED_HEADERS}\r\n",
            *status as u16,
            body.len(),
        );
        self.stream.set_nodelay(true)?;
        self.stream.set_write_timeout(Some(PATIENCE))?;
        self.stream.write_all(head.as_bytes())?;
        if self.wants_body {
            self.stream.write_all(body.as_bytes())?;
        }
        self.stream.shutdown(Shutdown::Write)?;
        // Closing with bytes unread would reset the connection, and the refusal would be lost.
        self.deadline = Instant::now() + Duration::from_secs(1);
        while self.read_more().is_ok() {
            self.buffer.clear();
        }
        Ok(())
    }

    fn read_more(&mut self) -> Result<(), Response> {
        let mut chunk = [0; 8192];
        let left = self.deadline.saturating_duration_since(Instant::now());
        // A timeout of zero is an error, which ends the wait too.
        match self.stream.set_read_timeout(Some(left)).and_then(|()| self.stream.read(&mut chunk)) {
            Ok(0) => Err(Status::BadRequest.because("the request is cut short")),
            Ok(count) => {
                self.buffer.extend_from_slice(&chunk[..count]);
                Ok(())
            }
            Err(_) => Err(Status::Timeout.because("the request took too long")),
        }
    }
}

/// The head and its length, once all of it is there.
fn parse(bytes: &[u8]) -> Result<Option<(Head, usize)>, Response> {
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    match request.parse(&bytes[..bytes.len().min(MOST_HEAD_BYTES)]) {
        Ok(httparse::Status::Complete(length)) => {
            let target = request.path.unwrap_or_default();
            let text = |header: &httparse::Header<'_>| {
                (header.name.into(), String::from_utf8_lossy(header.value).into())
            };
            let head = Head {
                method: request.method.unwrap_or_default().into(),
                path: target.split_once('?').map_or(target, |(path, _)| path).into(),
                headers: request.headers.iter().map(text).collect(),
            };
            Ok(Some((head, length)))
        }
        Ok(httparse::Status::Partial) if bytes.len() < MOST_HEAD_BYTES => Ok(None),
        Ok(httparse::Status::Partial) | Err(httparse::Error::TooManyHeaders) => {
            Err(Status::HeadTooLarge.because("the request's headers are too large"))
        }
        Err(error) => Err(Status::BadRequest.because(format!("this is not HTTP: {error}"))),
    }
}
