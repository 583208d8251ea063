"""The front panel draws what a `Controller` holds, and turns events into calls of it.

events -> input.py -> a view's or dialog's controls -> Controller (in operating/)
                               Controller.snapshot -> views/ -> scene.py -> window.py
"""
