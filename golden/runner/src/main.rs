//! Checks the golden files on the platform that it runs on, and adds new ones.

use std::path::Path;
use std::process::ExitCode;

fn check(folder: &str) -> Vec<String> {
    match hitlock_golden::check(Path::new(folder)) {
        Ok(report) => {
            println!("files {}\ndigest {:016x}", report.files, report.digest);
            report.faults
        }
        Err(error) => vec![format!("{folder}: {error}")],
    }
}

fn add(file: &str) -> Option<String> {
    hitlock_golden::add(Path::new(file)).err().map(|error| format!("{file}: {error}"))
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let faults = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["check", folder] => check(folder),
        ["add", ref files @ ..] if !files.is_empty() => {
            files.iter().copied().filter_map(add).collect()
        }
        _ => {
            eprintln!("usage: hitlock-golden check FOLDER\n       hitlock-golden add FILE...");
            return ExitCode::from(2);
        }
    };
    faults.iter().for_each(|fault| eprintln!("{fault}"));
    ExitCode::from(u8::from(!faults.is_empty()))
}
