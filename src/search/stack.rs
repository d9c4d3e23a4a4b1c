//! A stack for entries that are wanted by a coin toss, which no processor predicts.

/// An entry is always written above the top, and only the height depends on whether it is wanted.
#[derive(Debug, Default)]
pub(super) struct Stack<T> {
    entries: Vec<T>,
    height: usize,
}

impl<T: Copy + Default> Stack<T> {
    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, entry: T) {
        while self.height >= self.entries.len() {
            self.entries = grown(std::mem::take(&mut self.entries));
        }
        self.entries[self.height] = entry;
        self.height += usize::from(is_wanted);
    }

    /// As [`Self::push_if`] for each, with one test for room.
    #[inline(always)]
    pub fn push_wanted(&mut self, entries: [(bool, T); 4]) {
        while self.height + 4 > self.entries.len() {
            self.entries = grown(std::mem::take(&mut self.entries));
        }
        let room = &mut self.entries[self.height..][..4];
        let mut count = 0;
        for (is_wanted, entry) in entries {
            room[count] = entry;
            count += usize::from(is_wanted);
        }
        self.height += count;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.height = self.height.checked_sub(1)?;
        Some(self.entries[self.height])
    }

    #[inline(always)]
    pub fn entries(&self) -> &[T] {
        &self.entries[..self.height]
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.height == 0
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.height = 0;
    }

    #[inline(always)]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..])
    }
}

/// Taking the entries by value lets the caller keep its stack in registers.
#[cold]
#[inline(never)]
fn grown<T: Copy + Default>(mut entries: Vec<T>) -> Vec<T> {
    entries.resize(entries.len() + 256, T::default());
    entries
}
