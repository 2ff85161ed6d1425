//! Changes a folder at random, and kills syncs at random moments. The seed fixes the changes and the delays.

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use super::{Scratch, samples};

pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}

pub(crate) struct Chaos<'a> {
    s: &'a Scratch,
    pub(crate) dice: Dice,
    files: Vec<String>,
    /// There are at most eight times as many files of each kind.
    names: usize,
    /// It follows how long a sync takes here, so that kills fall in every part of one.
    longest_delay_us: usize,
}

impl<'a> Chaos<'a> {
    pub(crate) fn new(s: &'a Scratch, seed: u64, names: usize) -> Self {
        Self { s, dice: Dice(seed), files: Vec::new(), names, longest_delay_us: 160_000 }
    }

    /// Makes `changes`, starts syncs until one is still running when its time has come, and kills that.
    pub(crate) fn kill_one(&mut self, changes: usize, sync: impl Fn() -> Command) {
        loop {
            (0..changes).for_each(|_| self.change());
            let mut sync = sync().stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            for _ in 0..2 {
                thread::sleep(Duration::from_micros(self.dice.below(self.longest_delay_us) as u64));
                self.change();
            }
            let is_running = sync.try_wait().unwrap().is_none();
            self.longest_delay_us = self.longest_delay_us * if is_running { 11 } else { 7 } / 10 + 100;
            sync.kill().and_then(|()| sync.wait()).unwrap();
            if is_running {
                return;
            }
        }
    }

    fn change(&mut self) {
        let Self { s, dice, files, names, .. } = self;
        let (roll, at) = (dice.below(10), dice.below(files.len().max(1)));
        let mut new_name =
            |like: &str| format!("{}/{}.{}", dice.below(8), dice.below(*names), like.rsplit('.').next().unwrap());
        let name = match roll {
            0 if files.len() > 10 => return s.delete(&files.swap_remove(at)),
            1 | 2 if files.len() > 10 => {
                let old = files.swap_remove(at);
                let new = new_name(&old);
                fs::create_dir_all(s.path(&new).parent().unwrap()).unwrap();
                s.rename(&old, &new);
                files.retain(|file| *file != new);
                return files.push(new);
            }
            3..=5 if !files.is_empty() => files[at].clone(),
            _ => new_name(["md", "html", "pdf", "zip", "eml"][(at + roll) % 5]),
        };
        // Few enough texts that copies and returns to an old text happen.
        let mut words = || format!("Gasket item{} is kept in order. ", dice.below(300));
        let (one, other) = (words(), words());
        let members: [(&str, &[u8]); 2] = [("a.txt", one.as_bytes()), (&format!("b{}.md", roll % 2), other.as_bytes())];
        match name.rsplit('.').next() {
            Some("pdf") => s.write(&name, samples::pdf(&[&one, "The second page says the same for all."])),
            Some("html") => s.write(&name, samples::html(&one.repeat(100))),
            Some("zip") => s.write(&name, samples::zip(&members)),
            Some("eml") => s.write(&name, samples::mail(&other, &[("inner.zip", &samples::zip(&members))])),
            _ => s.write(&name, one.repeat(100)),
        }
        files.retain(|file| *file != name);
        files.push(name);
    }
}
