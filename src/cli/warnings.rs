//! Prints the library's warnings on standard error.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use log::{LevelFilter, Log, Metadata, Record};

/// Holds the warnings printed so far, since one input may be compiled many times.
struct WarningPrinter(Mutex<BTreeSet<String>>);

impl Log for WarningPrinter {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("pixelproof")
    }

    fn log(&self, record: &Record) {
        let text = record.args().to_string();
        let mut printed = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if self.enabled(record.metadata()) && printed.insert(text.clone()) {
            _ = writeln!(std::io::stderr(), "{text}");
        }
    }

    fn flush(&self) {}
}

pub fn install_logger() {
    static PRINTER: WarningPrinter = WarningPrinter(Mutex::new(BTreeSet::new()));
    log::set_logger(&PRINTER).expect("no other logger is installed");
    log::set_max_level(LevelFilter::Warn);
}
