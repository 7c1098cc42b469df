//! A server under test. Its memory and processor time are read from Linux's /proc.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use serde_json::Value;

use crate::wire::Connection;

pub struct Process {
    child: Child,
    pub address: String,
}

impl Process {
    /// Returns once it has said where it listens.
    pub fn start(command: &mut Command) -> Self {
        let command = command.env_remove("TICKWRIGHT_BOTS_TOKEN").stdout(Stdio::piped());
        let (mut child, mut line) = (command.spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let started: Value = line.parse().unwrap();
        Self { child, address: started["url"].as_str().unwrap().replace("http://", "") }
    }

    pub async fn stats(&self) -> Value {
        serde_json::from_slice(Connection::open(&self.address).await.call("GET /stats", "").await)
            .unwrap()
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(format!("/proc/{}/{file}", self.child.id())).unwrap_or_default()
    }

    /// The most that it has had resident.
    pub fn peak_megabytes(&self) -> f64 {
        let status = self.read("status");
        let peak = status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next());
        peak.and_then(|kib| kib.parse().ok()).map_or(f64::NAN, |kib: f64| kib * 1024.0 / 1e6)
    }

    pub fn cpu_seconds(&self) -> f64 {
        let stat = self.read("stat");
        let fields = stat.rsplit_once(')').map_or("", |(_, fields)| fields).split_whitespace();
        fields.skip(11).take(2).filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>() / 100.0
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
