"""The field, motion and striker that Gwardar, ReflexBall and Arkanoid share."""
