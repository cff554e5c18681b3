"""Follows one tenant's log: takes suspicious sessions into the window, and keeps its campaigns."""

from collections.abc import Iterable

from crosstrace.attributor.evidence import gather, leading_signal, suspicion_of
from crosstrace.attributor.findings import update_for
from crosstrace.attributor.fingerprint import Reading, read_evidence
from crosstrace.attributor.groups import Group
from crosstrace.attributor.indicators import Hold
from crosstrace.attributor.links import campaign_id
from crosstrace.attributor.memory import Memory
from crosstrace.attributor.records import Campaign, Member
from crosstrace.runtime.settings.attributor import AttributorSettings
from crosstrace.trace.ids import stable_id
from crosstrace.v1.finding_pb2 import (
    ACTION_CONFIRM,
    ACTION_DISMISS,
    ACTION_ERASE,
    ACTION_REOPEN,
    Feedback,
    Finding,
)
from crosstrace.v1.signal_pb2 import Report

_HOUR_MS = 3_600_000
# An update must fit in one message of the bus.
_MEMBERS_AN_UPDATE = 50
_MAX_CLEARED = 10_000


class Tenant:
    def __init__(self, name: str, settings: AttributorSettings) -> None:
        self.memory = Memory(name, settings)
        self._settings = settings

    def take_report(self, report: Report) -> list[Finding]:
        memory, floor = self.memory, self._settings.min_suspicion
        time_ms = self._advance(report.time_ms)
        known = memory.window.get(report.session)
        if known is None and suspicion_of(report) < floor and not memory.groups.knows_destination(report):
            return []
        if time_ms <= memory.decisions.tombstones.get(stable_id(report.account), -1):
            return []
        evidence = gather(known.evidence if known else None, report)
        is_new = memory.seen.add(leading_signal(evidence).id)
        if evidence == known.evidence if known else not is_new:
            return []
        reading = read_evidence(evidence)
        if self._is_cleared(reading):
            return []
        memory.clock.ticks += 1
        if known and self._is_same_attack(known.reading, reading):
            member, known.evidence, known.reading = known, evidence, reading
            group, merged = memory.groups.revise(member.number, reading.fingerprint)
        else:
            if known:
                self._drop(known, withdraw=True)
            member = Member(memory.clock.ticks, evidence, reading, memory.clock.watermark.now_ms)
            memory.members[member.number] = memory.window[evidence.session] = member
            group, merged = memory.groups.place(member.number, reading.fingerprint)
        memory.mark("members", member.number)
        return self._after_change(group, merged, member)

    def take_feedback(self, feedback: Feedback) -> list[Finding]:
        memory = self.memory
        if feedback.id and not memory.seen.add(stable_id("feedback", feedback.id)):
            return []
        if feedback.action == ACTION_ERASE:
            self._erase(feedback.account, feedback.time_ms)
        if feedback.action not in (ACTION_DISMISS, ACTION_REOPEN, ACTION_CONFIRM):
            return []
        for number, campaign in memory.campaigns.items():
            if feedback.finding_id == campaign.id or feedback.finding_id in campaign.aliases:
                group = memory.groups.by_number[number]
                group.dismissed = feedback.action == ACTION_DISMISS
                memory.mark("groups", number)
                return self._announce(group, group.members, [])
        self._clear_indicators(feedback)
        return []

    def _advance(self, time_ms: int) -> int:
        """Move the clock on, and return the event's time. What came before any time gets the first one."""
        memory = self.memory
        if time_ms and not memory.clock.watermark.now_ms:
            for member in memory.members.values():
                member.arrived_ms = time_ms
                memory.mark("members", member.number)
            for number, campaign in memory.campaigns.items():
                campaign.touched_ms = time_ms
                memory.mark("groups", number)
        time_ms = memory.clock.watermark.advance(time_ms)
        memory.mark("clock")
        self._expire()
        return time_ms

    def _is_same_attack(self, before: Reading, after: Reading) -> bool:
        """A live session may first be noted for a harmless passage, and meet the real attack later."""
        if before.order == after.order:
            return True
        match = self.memory.groups.match(before.fingerprint, after.fingerprint)
        return match.score >= self._settings.link_threshold

    def _after_change(self, group: Group, merged: list[Group], member: Member) -> list[Finding]:
        memory = self.memory
        for changed in (group, *merged):
            memory.mark("groups", changed.number)
        if not group.is_campaign:
            return []
        is_new = group.number not in memory.campaigns
        if is_new:
            founder = leading_signal(memory.members[min(group.members)].evidence)
            memory.campaigns[group.number] = Campaign(campaign_id(memory.tenant, founder.id))
        campaign = memory.campaigns[group.number]
        campaign.touched, campaign.touched_ms = memory.clock.ticks, memory.clock.watermark.now_ms
        memory.campaigns.move_to_end(group.number)
        merged_ids = [
            name
            for other in merged
            if other.is_campaign
            for name in campaign.absorb(memory.campaigns.pop(other.number))
        ]
        vouched, campaign.vouched = campaign.vouched, group.vouches_for_all()
        looks_back = is_new or merged or campaign.vouched > vouched
        updates = self._announce(group, group.members if looks_back else [member.number], merged_ids)
        for number in sorted(group.retired.difference(group.exemplars)):
            self._drop(memory.members[number])
        return updates

    def _announce(self, group: Group, numbers: Iterable[int], merged_ids: list[str]) -> list[Finding]:
        """Return the updates for those of these members whose leading step no finding lists yet."""
        memory, campaign = self.memory, self.memory.campaigns[group.number]
        if group.dismissed:
            return []
        untold = []
        for number in sorted(filter(memory.groups.is_listed, numbers)):
            member = memory.members[number]
            if member.told != (leading := leading_signal(member.evidence).id):
                campaign.sessions += not member.told
                campaign.add_agents([member.evidence.agent])
                member.told = leading
                memory.mark("members", number)
                untold.append(member)
        updates = []
        for start in range(0, len(untold) or len(merged_ids[:1]), _MEMBERS_AN_UPDATE):
            campaign.revision += 1
            updates.append(update_for(memory, group, untold[start : start + _MEMBERS_AN_UPDATE], merged_ids))
        return updates

    def _expire(self) -> None:
        memory, settings = self.memory, self._settings
        now_ms = memory.clock.watermark.now_ms
        while memory.window:
            member = next(iter(memory.window.values()))
            is_recent = now_ms - member.arrived_ms <= settings.window_hours * _HOUR_MS
            if is_recent and len(memory.window) <= settings.window_sessions:
                break
            group = memory.groups.of_member[member.number]
            if group.is_campaign and member.number in group.exemplars:
                del memory.window[member.evidence.session]
                group.retired.add(member.number)
                memory.mark("groups", group.number)
            else:
                self._drop(member)
        while memory.campaigns:
            number, campaign = next(iter(memory.campaigns.items()))
            is_recent = now_ms - campaign.touched_ms <= settings.campaign_days * 24 * _HOUR_MS
            if is_recent and len(memory.campaigns) <= settings.max_campaigns:
                break
            for member_number in sorted(memory.groups.by_number[number].members):
                self._drop(memory.members[member_number])

    def _drop(self, member: Member, *, withdraw: bool = False) -> None:
        memory = self.memory
        group = memory.groups.of_member[member.number]
        if member.number not in group.retired:
            del memory.window[member.evidence.session]
        del memory.members[member.number]
        if withdraw and member.told:
            memory.campaigns[group.number].sessions -= 1
        (memory.groups.withdraw if withdraw else memory.groups.forget)(member.number)
        if not group.members:
            memory.campaigns.pop(group.number, None)
        memory.mark("members", member.number)
        memory.mark("groups", group.number)

    def _erase(self, account: str, until_ms: int) -> None:
        memory = self.memory
        tombstones, name = memory.decisions.tombstones, stable_id(account)
        tombstones[name] = max(tombstones.get(name, 0), until_ms)
        memory.mark("decisions")
        for member in list(memory.members.values()):
            if (
                member.evidence.account == account
                and (member.evidence.time_ms or member.arrived_ms) <= until_ms
            ):
                self._drop(member, withdraw=True)

    def _clear_indicators(self, feedback: Feedback) -> None:
        decisions = self.memory.decisions
        entries = [entry for entry in decisions.cleared.items() if entry[1] != feedback.finding_id]
        if feedback.action == ACTION_DISMISS:
            entries += [(f"{artifact.digest:x}", feedback.finding_id) for artifact in feedback.indicators]
        decisions.cleared = dict(entries[-_MAX_CLEARED:])
        self.memory.mark("decisions")

    def _is_cleared(self, reading: Reading) -> bool:
        """Say whether the session has indicators, and an analyst has dismissed them all."""
        holds = reading.fingerprint.artifacts
        indicators = [f"{digest:x}" for digest, hold in holds.items() if hold >= Hold.LIKELY]
        return bool(indicators) and all(name in self.memory.decisions.cleared for name in indicators)
