//! The sizes that compiled programs rely on. A new field takes its place from `reserved`.

use crate::defs::*;
use crate::results::*;

const _: () = {
    assert!(size_of::<Shape>() == 376);
    assert!(size_of::<Height>() == 24);
    assert!(size_of::<Chain>() == 16);
    assert!(size_of::<UnitDef>() == 552);
    assert!(size_of::<UnitChange>() == 688);
    assert!(size_of::<WalkerDef>() == 512);
    assert!(size_of::<QueryDef>() == 1008);
    assert!(size_of::<TaskDef>() == 2560);
    assert!(size_of::<WorldDef>() == 96);
    assert!(size_of::<RecorderDef>() == 96);
    assert!(size_of::<Contact>() == 40);
    assert!(size_of::<Hit>() == 96);
    assert!(size_of::<Verdict>() == 288);
    assert!(size_of::<Meeting>() == 72);
    assert!(size_of::<Overlap>() == 72);
    assert!(size_of::<Intercept>() == 40);
    assert!(size_of::<SimEvent>() == 232);
    assert!(size_of::<Strike>() == 160);
    assert!(size_of::<TaskState>() == 520);
    assert!(size_of::<VerifiedTicks>() == 96);
};
