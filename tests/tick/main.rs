//! The one step, the builders, and ticks whose cost must follow their job.

mod builders;
mod circles;
mod each;
mod pages;
mod shielding;
mod spin;
mod starts;
mod step;
#[cfg(feature = "rayon")]
mod threads;
mod waiting;

#[global_allocator]
static HEAP: test_support::heap::Counting = test_support::heap::Counting;
