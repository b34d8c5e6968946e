//! From what a task and its what-ifs did to a unit, the one cause of its miss.

use alloc::vec::Vec;

use super::findings::{Finding, Findings, Sighting};
use super::what_if::WhatIf;
use super::{Cause, TaskVerdict};
use crate::id::UnitId;
use crate::math::Fx;
use crate::sim::EndReason;
use crate::world::{Reason, Stage};

pub(super) fn verdict_on(
    unit: UnitId,
    real: &Findings,
    what_ifs: &[WhatIf],
) -> Option<TaskVerdict> {
    let own = real.units.get(&unit)?;
    let verdict = TaskVerdict::of(unit, own);
    if own.hits > 0 {
        return Some(verdict);
    }
    let is_by_handler =
        |it: &Sighting| matches!(it.reason, Some(Reason::Declined | Reason::Dodged));
    let others = what_ifs.iter().filter_map(|it| Some((it, it.findings.units.get(&unit)?)));
    let hit = others.clone().find(|(_, finding)| finding.hits > 0);
    Some(match (own.refusal, hit) {
        (Some(refusal), _) if is_by_handler(&refusal) => verdict.refused(&refusal),
        (_, Some((what_if, finding))) => verdict.blaming(what_if, finding),
        (Some(refusal), None) => verdict.refused(&refusal),
        (None, None) => {
            let others = others.map(|(what_if, finding)| (&what_if.findings, finding));
            let all = [(real, own)].into_iter().chain(others);
            // If it flies on with more range and comes no nearer, the range was not at fault.
            let flies_on = |run: &Findings| run.is_stretched && run.outward_tick > 0;
            let (findings, best) =
                all.min_by_key(|(run, finding)| (finding.nearest.gap(), !flies_on(run)))?;
            let start = real.ticks.map(|(first, _)| (first, Fx::ZERO));
            let is_nearest_at_start =
                start == Some((best.nearest.tick, best.nearest.approach.time));
            TaskVerdict { is_nearest_at_start, ..verdict.missed(findings, best) }
        }
    })
}

impl TaskVerdict {
    /// As a hit.
    fn of(unit: UnitId, Finding { nearest, hits, .. }: &Finding) -> Self {
        Self {
            unit,
            cause: None,
            reason: None,
            hits: *hits,
            gap: nearest.approach.gap,
            tick: nearest.tick,
            time: nearest.approach.time,
            origin: nearest.approach.origin,
            position: nearest.approach.position,
            is_by_burst: nearest.is_by_burst,
            blockers: Vec::new(),
            would_hit_tick: None,
            best_gap: None,
            is_of_projectile: false,
            is_nearest_at_start: false,
        }
    }

    fn blaming(self, what_if: &WhatIf, finding: &Finding) -> Self {
        Self {
            cause: Some(what_if.cause),
            blockers: what_if.absent[..finding.absent].into(),
            would_hit_tick: Some(finding.nearest.tick),
            is_by_burst: finding.nearest.is_by_burst,
            ..self
        }
    }

    fn refused(self, &Sighting { stage, reason, blocker, is_by_burst, .. }: &Sighting) -> Self {
        let cause = match (stage, reason) {
            (Stage::Filter, _) => Cause::Filter,
            (Stage::Limit, _) => Cause::UsedUp,
            (_, Some(Reason::Occluded)) => Cause::Cover,
            (_, Some(Reason::TooShallow)) => Cause::Aim,
            _ => Cause::Skipped,
        };
        Self { cause: Some(cause), reason, blockers: Vec::from_iter(blocker), is_by_burst, ..self }
    }

    /// No run hit it, and this one came nearest.
    fn missed(self, findings: &Findings, Finding { nearest, refusal, .. }: &Finding) -> Self {
        let is_ruled_out = |it: &&Sighting| {
            it.stage == Stage::Filter
                || matches!(it.reason, Some(Reason::NotTarget | Reason::Interval))
        };
        if let Some(sighting) = refusal.iter().chain([nearest]).find(is_ruled_out) {
            return self.refused(&Sighting { blocker: None, ..*sighting });
        }
        let is_short = nearest.reason == Some(Reason::TooFar);
        let is_closing = is_short && nearest.tick == findings.outward_tick && !nearest.is_by_burst;
        let cause = match findings.outward_end {
            // Only a what-if touched it, and did not hit it either.
            _ if !nearest.is_wide() => return Self { cause: Some(Cause::Ended), ..self },
            _ if !findings.is_of_projectile && is_short => Cause::Range,
            _ if !findings.is_of_projectile || !is_closing => Cause::Aim,
            Some(EndReason::Range | EndReason::Duration) => Cause::Range,
            _ if findings.is_stretched => Cause::Range,
            Some(_) => Cause::Ended,
            None => Cause::InFlight,
        };
        Self {
            cause: Some(cause),
            reason: nearest.reason,
            best_gap: if findings.is_stretched && cause != Cause::Aim {
                self.gap
            } else {
                nearest.approach.gap
            },
            is_by_burst: nearest.is_by_burst,
            is_of_projectile: findings.is_of_projectile,
            ..self
        }
    }
}
