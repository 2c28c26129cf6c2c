//! Each target checks what must hold of a parser for any input. Its seeds are in the file of its name in `seeds`,
//! and any words that the fuzzer would not come upon by itself are in `words`.

mod code;
mod documents;
mod lab;
mod library;
mod sheets;
mod sql;
mod typed;
mod web;
mod wire;

use std::{env, fs, sync::LazyLock};

#[derive(Clone, Copy)]
pub struct Target {
    name: &'static str,
    /// With a line of `====` between them.
    seeds: &'static str,
    pub check: fn(&[u8]),
}

macro_rules! targets {
    ($($module:ident: $($name:ident)+;)+) => {
        &[$($(Target {
            name: stringify!($name),
            seeds: include_str!(concat!("../../seeds/", stringify!($name), ".txt")),
            check: $module::$name,
        },)+)+]
    };
}

const ALL: &[Target] = targets! {
    code: tsx hunk;
    documents: markdown html source pdf epub skill;
    lab: experiment answer;
    library: search symbols secrets;
    sheets: csv json ods xlsx export paste;
    sql: sql like;
    typed: number date cadence due site;
    web: page feed;
    wire: wire;
};

pub static CHOSEN: LazyLock<Target> = LazyLock::new(|| {
    let name = env::var("WHITTLE_FUZZ").unwrap_or_default();
    *ALL.iter().find(|target| target.name == name).expect("WHITTLE_FUZZ names a target")
});

impl Target {
    pub fn sow(&self) {
        fs::create_dir_all("corpus").unwrap();
        for (number, seed) in self.seeds.trim_end().split("\n====\n").enumerate() {
            fs::write(format!("corpus/seed-{number}"), seed).unwrap();
        }
    }
}
