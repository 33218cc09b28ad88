"""How many calls a provider has at once from this replica, and whose turn is next."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable


class Slots:
    """Chat goes first and has a quarter to itself. Among workspaces, the one holding fewest goes first."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.busy = 0
        self._other_work = 0
        self._held: Counter[str] = Counter()
        self._queues: dict[bool, dict[str, deque[asyncio.Future[None]]]] = {True: {}, False: {}}

    @property
    def waiting(self) -> int:
        return sum(not turn.done() for lane in self._queues.values() for queue in lane.values() for turn in queue)

    async def acquire(self, workspace: str, chat: bool, on_wait: Callable[[], None]) -> None:
        if self._has_room(chat):
            self._count(workspace, chat, 1)
            return
        on_wait()
        turn = asyncio.get_running_loop().create_future()
        self._queues[chat].setdefault(workspace, deque()).append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.release(workspace, chat)
            raise

    def release(self, workspace: str, chat: bool) -> None:
        self._count(workspace, chat, -1)
        for is_chat, lane in self._queues.items():
            while lane and self._has_room(is_chat):
                chosen = min(lane, key=self._held.__getitem__)
                queue = lane.pop(chosen)
                turn = queue.popleft()
                if queue:
                    lane[chosen] = queue
                if not turn.done():
                    self._count(chosen, is_chat, 1)
                    turn.set_result(None)

    def _has_room(self, chat: bool) -> bool:
        reserved = max(self.size // 4, 1) if self.size > 1 else 0
        return self.busy < self.size and (chat or self._other_work < self.size - reserved)

    def _count(self, workspace: str, chat: bool, change: int) -> None:
        self.busy += change
        self._other_work += 0 if chat else change
        self._held[workspace] += change
        if not self._held[workspace]:
            del self._held[workspace]
