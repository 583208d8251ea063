"""The front panel. It shows and operates a `Machine`, and holds no learning logic.

events -> hands.py -> controls -> bench.py, workshop.py -> Machine
                                  bench.sight -> views/ -> scene.py -> window
"""
