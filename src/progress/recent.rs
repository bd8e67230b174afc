//! A map that forgets what has not been used for long.

use foldhash::HashMap;

/// Holds at least the last `N` keys that were used, and at most twice as many.
pub struct Recent<V, const N: usize> {
    young: HashMap<u64, V>,
    old: HashMap<u64, V>,
}

impl<V, const N: usize> Default for Recent<V, N> {
    fn default() -> Self {
        Self { young: HashMap::default(), old: HashMap::default() }
    }
}

impl<V: Default, const N: usize> Recent<V, N> {
    /// The value of `key`, which starts as the default.
    pub fn entry(&mut self, key: u64) -> &mut V {
        self.find(key).0
    }

    /// Remembers `key`, and says whether it was unknown.
    pub fn is_new(&mut self, key: u64) -> bool {
        self.find(key).1
    }

    fn find(&mut self, key: u64) -> (&mut V, bool) {
        if self.young.len() >= N {
            std::mem::swap(&mut self.young, &mut self.old);
            self.young.clear();
        }
        let mut new = false;
        let value = self.young.entry(key).or_insert_with(|| {
            let known = self.old.remove(&key);
            new = known.is_none();
            known.unwrap_or_default()
        });
        (value, new)
    }
}

#[test]
fn what_is_in_use_stays_and_the_rest_goes() {
    let mut recent = Recent::<(), 8>::default();
    assert!(recent.is_new(0));
    for key in 1..1000 {
        assert!(recent.is_new(key) && !recent.is_new(0));
        assert!(recent.young.len() + recent.old.len() <= 16);
    }
    assert!(recent.is_new(1));
}
