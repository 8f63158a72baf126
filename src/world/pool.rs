//! Shared values that are written again once their readers have let go, so that a steady frame allocates nothing.

use std::sync::Arc;

/// More than a render thread needs. A host that hoards snapshots gets fresh values, which are not kept.
const MAX_KEPT: usize = 4;

#[derive(Debug)]
pub(super) struct Pool<T>(Vec<Arc<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Pool<T> {
    /// The values that nobody else holds.
    pub fn idle(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().filter_map(Arc::get_mut)
    }

    /// Fills an idle value, or else a new one, and shares it.
    pub fn write(&mut self, make: impl FnOnce() -> T, fill: impl FnOnce(&mut T)) -> Arc<T> {
        for shared in &mut self.0 {
            if let Some(value) = Arc::get_mut(shared) {
                fill(value);
                return shared.clone();
            }
        }
        let mut value = make();
        fill(&mut value);
        if self.0.len() == MAX_KEPT {
            self.0.remove(0);
        }
        let shared = Arc::new(value);
        self.0.push(shared.clone());
        shared
    }
}
