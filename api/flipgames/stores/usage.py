"""An upper bound on the memory that some records take."""

from collections import Counter

from flipgames.engine.pack import Pack
from flipgames.stores.base import Receipt, Record

# These sizes are measured and rounded up. The tests hold them above what tracemalloc sees.
_RECORD = 1024
_ACTION = 12
_RECEIPT = 320
_LEVEL = 2048
_SOURCE_BYTE = 4


class MemoryUsage:
    def __init__(self) -> None:
        self.total = 0
        self._users: Counter[Pack[object]] = Counter()

    def add(self, record: Record) -> None:
        pack = record.run.pack
        self._users[pack] += 1
        self.total += _size_of(record) + (_size_of_pack(pack) if self._users[pack] == 1 else 0)

    def remove(self, record: Record) -> None:
        pack = record.run.pack
        self._users[pack] -= 1
        self.total -= _size_of(record)
        if not self._users[pack]:
            del self._users[pack]
            self.total -= _size_of_pack(pack)

    def replace(self, old: Record, new: Record) -> None:
        if new.run.pack is old.run.pack and new.receipts is old.receipts:
            # This is an ordinary move, which is common enough to be worth a short cut.
            self.total += _ACTION * (len(new.run.history) - len(old.run.history))
        else:
            self.add(new)
            self.remove(old)


def _size_of(record: Record) -> int:
    receipts = (*record.receipts, record.creation) if record.creation else record.receipts
    return _RECORD + _ACTION * len(record.run.history) + sum(map(_size_of_receipt, receipts))


def _size_of_receipt(receipt: Receipt) -> int:
    return _RECEIPT + len(receipt.key) + len(receipt.answer)


def _size_of_pack(pack: Pack[object]) -> int:
    return _LEVEL * len(pack.levels) + _SOURCE_BYTE * len(pack.source)
