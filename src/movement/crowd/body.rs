//! How a member's motion stands, from its wish to the end of the tick.

use core::ops::{BitOr, BitOrAssign};

use super::member::{Member, NONE};
use super::xy::Xy;

/// What a member's links say of it, and what else each link needs to know of both its ends.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contacts(u8);

impl Contacts {
    pub(super) const LINKED: Self = Self(1);
    /// It starts deeper in a neighbour than those who stand put up with,
    pub(super) const SQUEEZED: Self = Self(2);
    /// or deeper than a crowd could have brought it.
    pub(super) const DEEP: Self = Self(4);
    /// The first two, by more than one link.
    pub(super) const SURROUNDED: Self = Self(Self::LINKED.0 << Self::AGAIN);
    pub(super) const WEDGED: Self = Self(Self::SQUEEZED.0 << Self::AGAIN);
    const AGAIN: u32 = 3;

    pub(super) const STANDS: Self = Self(64);
    pub(super) const PILED: Self = Self(Self::STANDS.0 | Self::DEEP.0);
    /// A push may reach it.
    pub(super) const AWAKE: Self = Self(128);

    #[inline(always)]
    pub(super) fn only_if(self, is_so: bool) -> Self {
        Self(self.0 * u8::from(is_so))
    }

    /// Takes what one more link says.
    #[inline(always)]
    pub(super) fn add(&mut self, link: Self) {
        self.0 |= link.0 | (self.0 & link.0) << Self::AGAIN;
    }

    #[inline(always)]
    pub(super) fn has(self, all: Self) -> bool {
        self.0 & all.0 == all.0
    }

    #[inline(always)]
    pub(super) fn shared_with(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Contacts {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Contacts {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Body {
    pub(super) motion: Xy,
    /// The motion that it would make with only walls in its way.
    pub(super) free: Xy,
    /// The greatest of its own and its pushers'.
    pub(super) drive: i64,
    /// Its member's, which the pushes then need not read.
    range: i64,
    parting_pace: i64,
    /// Its index among those near walls.
    pub(super) walled: u32,
    pub(super) contacts: Contacts,
    /// Whether it is wedged, and has set off or turned back in that squeeze.
    pub(super) is_crammed: bool,
    /// Whether its motion has been scaled, and so rounded, since the walls had their say.
    pub(super) is_shortened: bool,
    /// Whether it stands, and nothing but overlaps would move it.
    pub(super) is_settling: bool,
}

impl Body {
    /// One that makes its member's wish.
    #[inline(always)]
    pub(super) fn new(member: &Member, contacts: Contacts) -> Self {
        Self {
            motion: member.wish,
            free: member.wish,
            drive: member.drive(),
            range: member.range,
            parting_pace: member.parting_pace(),
            walled: NONE,
            contacts,
            is_crammed: false,
            is_shortened: false,
            is_settling: false,
        }
    }

    #[inline(always)]
    pub(super) fn has(&self, contacts: Contacts) -> bool {
        self.contacts.has(contacts)
    }

    /// How far pushes may take it.
    #[inline(always)]
    pub(super) fn pace(&self) -> i64 {
        let parts = self.has(Contacts::DEEP) | (self.drive == 0);
        self.drive.max(self.parting_pace & -i64::from(parts)).min(self.range)
    }
}
