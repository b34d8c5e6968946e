//! "Crowds": from the wishes of all units to their motions.

mod fences;
mod fractions;
mod links;
mod members;
mod steering;
mod walking;

pub use members::{Allied, Mover, radius};
pub use walking::{Gait, Route, remember};

use crate::bodies::Walker;
use links::Link;

/// Gives each mover its `m` and its `bump`.
pub fn advance(movers: &mut [Mover], walkers: &[Walker], allied: Allied) {
    members::enrol(movers);
    let ends = members::neighbours(movers, allied).into_iter().flat_map(|[i, j]| [(i, j), (j, i)]);
    let mut links: Vec<Link> = ends.filter_map(|(i, j)| Link::new(movers, i, j, allied)).collect();
    movers.iter_mut().for_each(|a| a.is_deep = a.is_lost);
    for link in &links {
        movers[link.one].links += 1;
        movers[link.one].squeezes += usize::from(link.squeezes());
        movers[link.one].is_deep |= -link.gap > link.depth(200);
    }
    for i in 0..movers.len() {
        let Some(walk) = movers[i].walk else { continue };
        let own = links.iter().filter(|link| link.one == i);
        let own: Vec<_> = own.map(|link| (link, &movers[link.other])).collect();
        let (walk, wish) = steering::steer(&movers[i], walk, &own, allied);
        (movers[i].walk, movers[i].wish) = (Some(walk), wish);
    }
    movers.iter_mut().zip(walkers).for_each(|(a, walker)| a.set_out(walker));
    links.retain_mut(|link| link.settle(movers));
    fences::resolve(movers, &links, walkers);
}
