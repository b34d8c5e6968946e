//! The server answers only its own page, and only with its own assets.

use std::io::Write;

use crate::client::Viewer;
use crate::{CLEAVE, Folder};

fn start() -> (Viewer, Folder) {
    let folder = Folder::with_scene(CLEAVE);
    (Viewer::start(&folder, &["scene.toml", "--port", "0"]), folder)
}

#[test]
fn only_its_own_host_is_answered() {
    let (viewer, _folder) = start();
    let status = |host: &str| viewer.send(&format!("GET / HTTP/1.1\r\n{host}\r\n")).status;
    let port = viewer.port;
    for name in ["127.0.0.1", "localhost", "LocalHost"] {
        assert_eq!(status(&format!("Host: {name}:{port}\r\n")), 200, "{name}");
    }
    for name in ["other.example", "localhost.example", "127.0.0.1.example", ""] {
        assert_eq!(status(&format!("Host: {name}:{port}\r\n")), 403, "{name}");
    }
    for forwarded in ["localhost:1", "127.0.0.1", "[::1]:8080"] {
        assert_eq!(status(&format!("Host: {forwarded}\r\n")), 200, "{forwarded}");
    }
    assert_eq!(status("Host: localhost:1@other.example\r\n"), 403);
    assert_eq!(status(""), 403);
    assert_eq!(status(&format!("Host: localhost:{port}\r\nHost: other.example\r\n")), 400);
}

#[test]
fn only_its_own_origin_is_answered() {
    let (viewer, _folder) = start();
    let from = |origin: &str, media_type: &str| {
        let headers =
            format!("Origin: {origin}\r\nContent-Type: {media_type}\r\nContent-Length: 2\r\n");
        viewer.request("POST /api/frame", &headers, "{}").status
    };
    let own = format!("http://{}", viewer.host());
    assert_eq!(from(&own, "application/json"), 200);
    assert_eq!(from(&own, "text/plain"), 415);
    for origin in ["http://other.example", "null", "http://127.0.0.1", &format!("{own}.example")] {
        assert_eq!(from(origin, "application/json"), 403, "{origin}");
    }
    let preflight = viewer.request("OPTIONS /api/frame", "", "");
    assert_eq!(preflight.status, 405);
    assert!(!preflight.head.contains("Access-Control"));
}

#[test]
fn a_forwarded_page_may_ask_but_no_page_of_another_port() {
    let (viewer, _folder) = start();
    let from = |origin: &str| {
        let head = format!("Host: localhost:9000\r\nOrigin: {origin}\r\nContent-Length: 2");
        let line = "POST /api/frame HTTP/1.1\r\nContent-Type: application/json";
        viewer.send(&format!("{line}\r\n{head}\r\n\r\n{{}}")).status
    };
    assert_eq!(["http://localhost:9000", "http://localhost:9001"].map(from), [200, 403]);
}

#[test]
fn head_is_answered_as_get_is_but_without_a_body() {
    let (viewer, _folder) = start();
    for path in ["/", "/main.js", "/nothing", "/api/frame"] {
        let [get, head] =
            ["GET", "HEAD"].map(|verb| viewer.request(&format!("{verb} {path}"), "", ""));
        assert_eq!((head.head, &head.body[..]), (get.head, ""), "{path}");
    }
    assert!(viewer.request("PUT /", "", "").head.contains("Allow: GET, HEAD"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_browser_with_arguments_gets_the_address() {
    use std::process::Stdio;
    let folder = Folder::new();
    std::fs::write(folder.path("browser.sh"), r#"echo "$@" > draft; mv draft opened"#).unwrap();
    let mut command = folder.command(&["view"]);
    command.env("BROWSER", "sh browser.sh --new-tab").stdout(Stdio::null()).stderr(Stdio::null());
    let mut server = command.spawn().unwrap();
    let opened = (0..600).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        std::fs::read_to_string(folder.path("opened")).ok()
    });
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(opened.unwrap().starts_with("--new-tab http://127.0.0.1:"));
}

#[test]
fn no_file_is_served() {
    let (viewer, _folder) = start();
    for path in ["/scene.toml", "/../scene.toml", "/%2e%2e/scene.toml", "/./main.js", "//"] {
        assert_eq!(viewer.request(&format!("GET {path}"), "", "").status, 404, "{path}");
    }
    assert_eq!(viewer.post("open", "{}").status, 404);
    assert_eq!(viewer.request("PUT /main.js", "", "").status, 405);
    let page = viewer.request("GET /?from=bookmark", "", "");
    assert!(page.body.starts_with("<!doctype html>"));
    assert!(page.head.contains("Content-Security-Policy: default-src 'none'"));
}

#[test]
fn large_and_malformed_requests_are_refused_and_serving_goes_on() {
    let (viewer, _folder) = start();
    let claiming = |header: &str| {
        viewer
            .request("POST /api/frame", &format!("Content-Type: application/json\r\n{header}"), "")
            .status
    };
    for length in ["1048577", "1000000000000000", "99999999999999999999999"] {
        assert_eq!(claiming(&format!("Content-Length: {length}\r\n")), 413, "{length}");
    }
    assert_eq!(claiming("Transfer-Encoding: chunked\r\n"), 411);
    assert_eq!(claiming(&format!("Cookie: {}\r\n", "a".repeat(40_000))), 431);
    assert_eq!(claiming(&"A: b\r\n".repeat(100)), 431);
    assert_eq!(viewer.send("\u{1}\u{2}\r\n\r\n").status, 400);
    for body in ["", "{", &"[".repeat(5000), r#"{"document": 1}"#, r#"{"tick": 1}"#] {
        assert_eq!(viewer.post("frame", body).status, 422);
    }
    let largest = format!("{{}}{}", " ".repeat((1 << 20) - 2));
    assert_eq!(viewer.post("frame", &largest).status, 200);
}

#[test]
fn a_stalled_request_holds_up_no_other() {
    let (viewer, _folder) = start();
    let mut stalled = viewer.connect();
    stalled.write_all(b"GET / HT").unwrap();
    assert_eq!(viewer.post("frame", "{}").status, 200);
    stalled.set_nonblocking(true).unwrap();
    assert!(stalled.peek(&mut [0]).is_err(), "the first was still waiting");
}

#[test]
fn a_port_in_use_is_named() {
    let (viewer, folder) = start();
    let port = viewer.port.to_string();
    let message = folder.fails(&["view", "--no-open", "--port", &port]);
    assert!(message.contains(&format!("cannot listen on port {port}")), "{message}");
}
