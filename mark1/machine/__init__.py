"""`Machine`, which joins the hardware to the camera, and trains, scores and saves it."""
