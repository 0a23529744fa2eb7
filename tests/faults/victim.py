"""Runs a command, and does harm just before its Nth transaction commits.

Usage: victim.py N client|server|interrupt|stall ARGUMENT...
"""

import itertools
import os
import signal
import sys

from graphtrust.cli.main import main
from graphtrust.server.local import LocalServer
from graphtrust.store import writer
from graphtrust.store.database import Database

HARMS = {
    "client": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "server": lambda: LocalServer().process().kill(),
    "interrupt": lambda: os.kill(os.getpid(), signal.SIGINT),
    "stall": lambda: os.kill(os.getpid(), signal.SIGSTOP),
}

if __name__ == "__main__":
    nth, harm = int(sys.argv.pop(1)), HARMS[sys.argv.pop(1)]
    transactions, transact = itertools.count(1), Database.transact

    def harmful_transact(database, work, **metadata):
        def harmful_work(transaction):
            outcome = work(transaction)
            if next(transactions) == nth:
                print("harmed", file=sys.stderr, flush=True)
                harm()
            return outcome

        return transact(database, harmful_work, **metadata)

    Database.transact = harmful_transact
    writer.BATCH = 400  # Many transactions, even for the demo's data.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    main()
