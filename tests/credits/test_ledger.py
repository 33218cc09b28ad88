"""The ledger against a plain model of the rules, on both databases."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, consumes, invariant, rule, run_state_machine_as_test

from roomy_core import ledger
from roomy_core.db import update
from roomy_core.errors import Conflict, OutOfCredits
from roomy_core.ids import new_id
from roomy_core.tables.ledger import credit_entries
from tests.support.accounts import found_workspace
from tests.support.ledger import audit_ledger

NEVER = datetime.max.replace(tzinfo=UTC)


async def test_any_sequence_of_grants_holds_settlements_and_days(db, monkeypatch):
    loop = asyncio.get_running_loop()

    class Credits(RuleBasedStateMachine):
        holds = Bundle("holds")

        def __init__(self):
            super().__init__()
            self.workspace_id, self.clock = new_id(), datetime(2030, 1, 1, tzinfo=UTC)
            self.lots, self.fates = {}, {}
            monkeypatch.setattr(ledger, "now", lambda: self.clock)
            self.do(found_workspace, "Ledger", new_id())

        def do(self, function, *arguments, **options):
            async def in_a_transaction():
                async with db.write(self.workspace_id) as tx:
                    return await function(tx, *arguments, **options)

            return asyncio.run_coroutine_threadsafe(in_a_transaction(), loop).result()

        def usable(self):
            live = {key: lot for key, lot in self.lots.items() if lot["until"] > self.clock and lot["left"]}
            return dict(sorted(live.items(), key=lambda item: (item[1]["until"], item[0])))

        @rule(amount=st.integers(1, 9), hours=st.sampled_from([None, 1, 5, 30]))
        def grant(self, amount, hours):
            expiry = hours and self.clock + timedelta(hours=hours)
            lot = {"left": amount, "until": expiry or NEVER, "expiry": expiry or NEVER}
            self.lots[self.do(ledger.grant, amount, expiry)] = lot

        @rule(hours=st.sampled_from([1, 6, 25]))
        def wait(self, hours):
            self.clock += timedelta(hours=hours)

        @rule(target=holds, price=st.integers(1, 8))
        def hold(self, price):
            run_id, shares = new_id(), {}
            if price > sum(lot["left"] for lot in self.usable().values()):
                with pytest.raises(OutOfCredits):
                    self.do(ledger.hold, run_id, "chat", price)
                return run_id, shares, self.clock
            self.do(ledger.hold, run_id, "chat", price)
            for key, lot in self.usable().items():
                if share := min(lot["left"], price - sum(shares.values())):
                    shares[key] = share
                    lot["left"] -= share
            self.fates[run_id] = "held"
            return run_id, shares, self.clock

        @rule(held=consumes(holds), charge=st.booleans())
        def settle(self, held, charge):
            run_id, shares, since = held
            self.do(ledger.settle, run_id, charge=charge)
            if not shares:
                return
            self.fates[run_id] = "charge" if charge else "refund"
            with pytest.raises(Conflict):
                self.do(ledger.settle, run_id, charge=not charge)
            for key, share in {} if charge else shares.items():
                lot = self.lots[key]
                lapsed = lot["until"] <= self.clock
                lot["left"] = share + (0 if lapsed else lot["left"])
                if lapsed or since < lot["expiry"] <= self.clock:
                    lot["until"] = self.clock + timedelta(days=1)

        @invariant()
        def agrees_with_the_model(self):
            async def look(tx):
                return await audit_ledger(tx), ledger.spending_order(await tx.all(ledger.USABLE, at=self.clock))

            fates, lots = self.do(look)
            assert fates == self.fates
            assert [(lot.id, lot.remaining) for lot in lots] == [(k, lot["left"]) for k, lot in self.usable().items()]

    await asyncio.to_thread(
        run_state_machine_as_test, Credits, settings=settings(max_examples=25, stateful_step_count=25)
    )


async def test_postgres_refuses_to_rewrite_the_ledger(new_database):
    db = await new_database("postgres")
    with pytest.raises(Exception, match="permission denied"):
        async with db.write(new_id()) as tx:
            await tx.run(update(credit_entries).values(amount=0))
