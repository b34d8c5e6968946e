//! A server that the test starts on a free port of loopback, and raw requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::Folder;

pub struct Viewer {
    child: Child,
    pub port: u16,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Viewer {
    pub fn start(folder: &Folder, args: &[&str]) -> Self {
        let mut command = folder.command(&["view", "--no-open"]);
        let child =
            command.args(args).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut viewer, mut line) = (Self { child, port: 0 }, String::new());
        BufReader::new(viewer.child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let port = line.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.strip_suffix("/\n"));
        viewer.port = port.expect("the address, on a line of its own").parse().unwrap();
        viewer
    }

    pub fn host(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    pub fn connect(&self) -> TcpStream {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap()
    }

    pub fn send(&self, request: &str) -> Reply {
        let (mut stream, mut text) = (self.connect(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    /// A request with the right Host. Each of `headers` ends in a line break.
    pub fn request(&self, line: &str, headers: &str, body: &str) -> Reply {
        self.send(&format!("{line} HTTP/1.1\r\nHost: {}\r\n{headers}\r\n{body}", self.host()))
    }

    pub fn post(&self, call: &str, body: &str) -> Reply {
        let headers =
            format!("Content-Type: application/json\r\nContent-Length: {}\r\n", body.len());
        self.request(&format!("POST /api/{call}"), &headers, body)
    }

    pub fn ask(&self, call: &str, question: &Value) -> Value {
        let reply = self.post(call, &question.to_string());
        assert_eq!(reply.status, 200, "{question}: {}", reply.body);
        serde_json::from_str(&reply.body).unwrap()
    }

    /// The text of the scene that a view is saved as.
    pub fn save(&self, view: &Value) -> String {
        self.ask("save", view)["text"].as_str().unwrap().into()
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The ids of the units that a frame marks as hit.
pub fn hits(frame: &Value) -> Vec<&str> {
    const HIT: u64 = 5;
    let units = frame["units"].as_array().unwrap().iter();
    units.filter(|unit| unit["stage"] == HIT).map(|unit| unit["id"].as_str().unwrap()).collect()
}
