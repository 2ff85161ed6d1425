//! Kills at random moments while the bucket changes. The seed fixes the changes and the delays.

use std::{collections::BTreeMap, thread, time::Duration};

use headwater_services::TestBucket;

use super::Follower;
use crate::{
    support::chaos::Dice,
    support::{text, until},
};

const KILLS: usize = 10;
const WRITERS: usize = 8;
const KEYS_EACH: usize = 3;
/// In one round.
const CHANGES_EACH: usize = 5;

/// It has keys of its own, and knows what they hold.
struct Writer {
    number: usize,
    dice: Dice,
    objects: BTreeMap<String, String>,
}

impl Writer {
    fn change(&mut self, bucket: &TestBucket) {
        let key = format!("{}/part {}+.txt", self.number, self.dice.below(KEYS_EACH));
        if self.dice.below(3) == 0 && self.objects.remove(&key).is_some() {
            return bucket.delete(&key);
        }
        let words = format!("Gasket item{}.", self.dice.below(1_000_000));
        bucket.put(&key, &words);
        self.objects.insert(key, words);
    }
}

fn start_round<'a>(scope: &'a thread::Scope<'a, '_>, writers: &'a mut [Writer], bucket: &'a TestBucket) {
    for writer in writers {
        scope.spawn(move || (0..CHANGES_EACH).for_each(|_| writer.change(bucket)));
    }
}

#[test]
fn the_library_ends_equal_to_the_bucket_after_kills_during_some_hundred_changes() {
    kill_during(800);
}

#[test]
#[ignore = "slow: run scripts/soak"]
fn the_library_ends_equal_to_the_bucket_after_kills_during_ten_thousand_changes() {
    kill_during(10_000);
}

fn kill_during(changes: usize) {
    let f = Follower::notified(3);
    let (bucket, mut dice) = (&f.user.bucket, Dice(8));
    let mut writers: Vec<Writer> =
        (0..WRITERS).map(|number| Writer { number, dice: Dice(number as u64), objects: BTreeMap::new() }).collect();
    for _ in 0..KILLS {
        let watching = f.start();
        // moto slows down with the length of a queue, so it is left to empty between the rounds.
        for _ in 1..changes / (KILLS * WRITERS * CHANGES_EACH) {
            thread::scope(|scope| start_round(scope, &mut writers, bucket));
            f.drain();
        }
        f.user.downloads();
        thread::scope(|scope| {
            let _watching = watching;
            start_round(scope, &mut writers, bucket);
            // Counted from here, the delay ends in the midst of work however slow the machine is.
            until("a download", || (f.user.downloads() > 0).then_some(()));
            thread::sleep(Duration::from_millis(dice.below(1500) as u64));
        });
    }
    // A start lists the bucket, so these last changes show that events alone keep up too.
    let _watching = f.watch();
    writers.iter_mut().for_each(|writer| writer.change(bucket));
    f.drain();

    let objects: BTreeMap<_, _> = writers.into_iter().flat_map(|writer| writer.objects).collect();
    let hits = f.user.run(&["search", "gasket", "--limit", "1000"]).rows;
    let found = hits.iter().map(|hit| (text(&hit["name"]).to_owned(), text(&hit["text"]).trim().to_owned()));
    assert_eq!((hits.len(), found.collect::<BTreeMap<_, _>>()), (bucket.keys().len(), objects));
    f.user.run(&["doctor", "--verify"]).succeeded();
}
