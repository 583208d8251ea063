"""This package operates a machine as the panel does, but with no window.

    Controller -> command_queue -> Operator.apply -> a new Work -> undo, autosave
        ^------------------------ Snapshot <-------------+

`Operator` makes every change, and returns when it is made. `Controller` runs an operator on a
second thread at a pace that can be watched, and holds what the panel draws.
"""
