//! The server on loopback. It answers only its own page, and opens no file.

mod http;

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use http::{Exchange, Head, Response, Status};

use super::api::Api;
use super::files::Outdated;

/// A browser opens six.
const MOST_CONNECTIONS: usize = 64;

macro_rules! assets {
    ($($media_type:literal: $($name:literal)*;)*) => {
        [$($((concat!("/", $name), $media_type, include_str!(concat!("../page/", $name))),)*)*]
    };
}

const ASSETS: &[(&str, &str, &str)] = &assets! {
    "text/html": "index.html";
    "text/css": "style.css";
    "text/javascript": "abilities.js" "address.js" "api.js" "board.js" "camera.js" "decimal.js" "desync.js" "dom.js" "editor.js"
        "errors.js" "fields.js" "follow.js" "inspector.js" "kinds.js" "main.js" "painter.js"
        "pointer.js" "rim.js" "save.js" "session.js" "timeline.js" "toolbar.js" "units.js";
};

pub struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    /// Port 0 takes a free one.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Self { port: listener.local_addr()?.port(), listener })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until the process is ended.
    pub fn run(&self, api: &Api) {
        let open = &AtomicUsize::new(0);
        thread::scope(|scope| {
            for stream in self.listener.incoming() {
                match stream {
                    Ok(stream) if open.load(Ordering::Relaxed) < MOST_CONNECTIONS => {
                        open.fetch_add(1, Ordering::Relaxed);
                        scope.spawn(move || {
                            self.converse(stream, api);
                            open.fetch_sub(1, Ordering::Relaxed);
                        });
                    }
                    _ => thread::sleep(Duration::from_millis(10)),
                }
            }
        });
    }

    fn converse(&self, stream: TcpStream, api: &Api) {
        let mut exchange = Exchange::new(stream);
        let Some(head) = exchange.head().transpose() else { return };
        let (Ok(response) | Err(response)) = head.and_then(|head| {
            self.admit(&head)?;
            match head.path.strip_prefix("/api/") {
                Some(name) => call(api, name, &head, &mut exchange),
                None => asset(&head),
            }
        });
        // A browser that has left needs no answer.
        let _ = exchange.respond(&response);
    }

    /// Host keeps out a site whose name has been pointed at loopback, and Origin any other page.
    /// The port may be any, since a tunnel gives the page another.
    fn admit(&self, head: &Head) -> Result<(), Response> {
        let host = head.header("Host")?.unwrap_or_default().to_ascii_lowercase();
        let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        if !matches!(name.map_or(&host[..], |(name, _)| name), "127.0.0.1" | "localhost" | "[::1]")
        {
            return Err(Status::Forbidden.because(format!("wrong Host: open {}", self.url())));
        }
        match head.header("Origin")? {
            Some(origin) if origin.strip_prefix("http://") != Some(&host) => {
                Err(Status::Forbidden.because("wrong Origin: only the viewer's own page may ask"))
            }
            _ => Ok(()),
        }
    }
}

fn asset(head: &Head) -> Result<Response, Response> {
    let path = if head.path == "/" { "/index.html" } else { &head.path };
    let found = ASSETS.iter().find(|(own, ..)| *own == path);
    let &(_, media_type, text) = found.ok_or_else(|| Status::NotFound.because("no such page"))?;
    if !matches!(&head.method[..], "GET" | "HEAD") {
        return Err(Response::allowing("GET, HEAD"));
    }
    Ok(Response::ok(media_type, text))
}

fn call(api: &Api, name: &str, head: &Head, exchange: &mut Exchange) -> Result<Response, Response> {
    if head.method != "POST" {
        return Err(Response::allowing("POST"));
    }
    // No other site can send this type without asking first, and asking is refused.
    let media_type = head.header("Content-Type")?.and_then(|value| value.split(';').next());
    if media_type != Some("application/json") {
        return Err(Status::WrongType.because("send application/json"));
    }
    match api.call(name, exchange.body(head)?) {
        Some(Ok(json)) => Ok(Response::ok("application/json", json)),
        Some(Err(error)) if error.is::<Outdated>() => {
            Err(Status::Conflict.because(error.to_string()))
        }
        Some(Err(refusal)) => Err(Status::Refused.because(refusal.to_string())),
        None => Err(Status::NotFound.because("no such call")),
    }
}
